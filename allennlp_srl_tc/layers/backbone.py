"""The labeler's pretrained transformer and tokenizer, which its archive carries."""

import json
from typing import Any, Optional

import torch
import transformers
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError

from allennlp_srl_tc.archives.carried import carried_folder
from allennlp_srl_tc.compatibility.versions import OLD_TRANSFORMERS
from allennlp_srl_tc.layers.adapters import Adapters
from allennlp_srl_tc.layers.published_encoder import PublishedEncoder
from srl_tc.files.storage import written_whole
from srl_tc.labeler.wordpieces import WINDOW_WORDS, WordPieces


class Backbone(FromParams):
    """Loads a transformer from Hugging Face for training, or rebuilds it inside an archive.

    # Parameters

    pretrained_file : A model's name on the hub, or its folder. AllenNLP drops a key of this name
        when it loads an archive, so loading needs no network.
    changes : Settings of the transformer to replace. With fewer `num_hidden_layers` or a smaller
        `intermediate_size`, it starts from the leading part of the pretrained weights.
    special_tokens : Whether to surround each sentence with tokens such as `[CLS]` and `[SEP]`.
    closing_token : Whether to keep the one that ends a sentence. MiniLM does as well without.
    attention : `eager` exports to ONNX; `sdpa` is quicker on long inputs, where a model has it.
    adapters : Freezes the transformer, and trains low-rank changes to it.
    published : With `adapters`, in the place of `pretrained_file`: an encoder that the archive
        names and does not hold.
    """

    def __init__(
        self,
        pretrained_file: str | None = None,
        changes: dict[str, Any] | None = None,
        special_tokens: bool = True,
        serialization_dir: str | None = None,
        attention: str = "eager",
        closing_token: bool = True,
        adapters: Optional[Adapters] = None,
        published: Optional[PublishedEncoder] = None,
    ) -> None:
        file = carried_folder(serialization_dir) / "backbone.json" if serialization_dir else None
        if published is not None:
            if adapters is None or pretrained_file is not None:
                raise ConfigurationError("'published' needs 'adapters', and no 'pretrained_file'.")
            pretrained_file, file = str(published.folder(serialization_dir)), None
        if pretrained_file is not None:
            self.transformer = _load_pretrained(pretrained_file, changes or {}, attention)
            tokenizer = transformers.AutoTokenizer.from_pretrained(pretrained_file)
            config = self.transformer.config.to_dict()
            del config["_name_or_path"]
            saved = {"config": config, "tokenizer": tokenizer.backend_tokenizer.to_str()}
            if file is not None:
                with written_whole(file) as scratch:
                    scratch.write_text(json.dumps(saved))
        elif file is not None and file.exists():
            saved = json.loads(file.read_text())
            config = transformers.CONFIG_MAPPING[saved["config"]["model_type"]].from_dict(
                saved["config"]
            )
            with transformers.modeling_utils.no_init_weights():
                self.transformer = _build(config, attention)
        else:
            raise ConfigurationError(
                "The backbone needs a 'pretrained_file', such as roberta-base."
            )

        if adapters is not None:
            adapters.attach(self.transformer, stored=published is None)

        # RoBERTa keeps two positions for itself.
        self.max_pieces = self.transformer.config.max_position_embeddings - 2
        if self.max_pieces < WINDOW_WORDS + 2:
            raise ConfigurationError(
                f"The backbone must take {WINDOW_WORDS + 4} or more positions."
            )
        self.wordpieces = WordPieces(
            saved["tokenizer"], self.max_pieces, special_tokens, closing_token
        )


def _build(config: Any, attention: str) -> Any:
    # Given none, the library takes `sdpa` for the models that have it.
    chosen = None if attention == "sdpa" else attention
    options = {} if OLD_TRANSFORMERS else {"attn_implementation": chosen}
    transformer = transformers.AutoModel.from_config(config, torch_dtype=torch.float32, **options)
    for module in transformer.modules():
        # Old releases store this counter among the weights, and new ones would refuse it.
        if hasattr(module, "position_ids"):
            module.register_buffer("position_ids", module.position_ids, persistent=False)
    transformer.pooler = None  # It would get no gradient, which distributed training refuses.
    return transformer


def _load_pretrained(name: str, changes: dict[str, Any], attention: str) -> Any:
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # It warns of the pooler, which is dropped below.
    try:
        pretrained = transformers.AutoModel.from_pretrained(name)
    finally:
        transformers.logging.set_verbosity(verbosity)
    unknown = [key for key in changes if not hasattr(pretrained.config, key)]
    if unknown:
        raise ConfigurationError(f"{name} has no settings named {unknown}.")
    pretrained.config.update(changes)
    with transformers.modeling_utils.no_init_weights():
        transformer = _build(pretrained.config, attention)
    weights = pretrained.state_dict()
    transformer.load_state_dict(
        {
            key: weights[key][tuple(slice(size) for size in weight.shape)]
            for key, weight in transformer.state_dict().items()
        }
    )
    return transformer
