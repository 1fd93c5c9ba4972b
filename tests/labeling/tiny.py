import json

from tests import CONFIGS, CONLL, FIXTURES, write_config


def adapted_config(folder, bert, name="accurate", backbone=None, batches=150):
    """The config of a ready labeler over the tiny BERT, which learns the fixture by heart."""
    bert, data, frames = (json.dumps(str(path)) for path in (bert, CONLL, FIXTURES / "frame_files"))
    adapters = "adapters: { rank: 8, layers: 2 }" if name == "accurate" else ""
    changes = f"""{{
        train_data_path: {data}, validation_data_path: {data},
        model+: {{
            backbone: {{ {backbone or f"pretrained_file: {bert}"}, {adapters} }},
            lexicon+: {{ pretrained_file: {frames}, describer: {{ pretrained_file: {bert} }} }},
            word_encoder: $.bilstm(32, 8), role_encoder: $.bilstm(32, 32),
            dropout: 0, case_noise: 0,
        }},
        data_loader+: {{ batches_per_epoch: {batches} }},
        warmup_steps:: 10,
        trainer+: {{ num_epochs: 1, use_amp: false, optimizer: {{ type: 'adam', lr: 0.01 }} }},
    }}"""
    return write_config(folder, CONFIGS / "srl" / f"{name}.jsonnet", changes)
