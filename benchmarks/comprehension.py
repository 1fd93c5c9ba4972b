"""Times reading, training and `allennlp predict`, ours with roles beside allennlp-models' own."""

import argparse
import importlib
import itertools
import json
import logging
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.data import DatasetReader

from allennlp_srl_tc.entailment.pairs import pair_of, read_rows
from allennlp_srl_tc.layers.devices import resolve_device
from allennlp_srl_tc.layers.precision import has_bfloat16
from allennlp_srl_tc.reading.squad import question_and_passage, read_questions
from benchmarks.texts import forget_words

CONFIGS = Path(__file__).parents[1] / "training_configs"
VECTORS = "model.text_field_embedder.token_embedders.tokens.pretrained_file"
PACKAGES = {"snli": "allennlp_models.pair_classification", "squad": "allennlp_models.rc"}
BATCH_SIZE = 64


def load_config(name, data):
    """Word vectors are random, which costs the same as GloVe's."""
    changes = {VECTORS: None, "train_data_path": data, "validation_data_path": None}
    config = Params.from_file(CONFIGS / f"{name}.jsonnet", changes).as_dict(quiet=True)
    config["dataset_reader"].pop("training_excerpt_words", None)
    config.pop("validation_data_loader", None)
    config["trainer"] |= {"run_confidence_checks": False, "moving_average": None, "patience": None}
    return config


def as_stock(task, baseline):
    """The stock reader, model and optimizer, with the same encoders, sizes and batches."""
    text = json.dumps(baseline).replace("padded_", "").replace("fixed_vectors", "embedding")
    text = text.replace("joint_bucket", "bucket")
    config = json.loads(text.replace("fused_adamw", "adam").replace("srl_esim", "esim"))
    indexers, model = config["dataset_reader"]["token_indexers"], config["model"]
    config["dataset_reader"] = {"type": task.replace("squad", "squad1"), "token_indexers": indexers}
    if task == "snli":
        model.pop("mixed_precision", None)
        last = model["output_feedforward"]
        model["output_logit"] = last | {"input_dim": last["hidden_dims"], "hidden_dims": 3}
        model["output_logit"] |= {"activations": "linear", "dropout": 0}
    else:
        embedders = model["text_field_embedder"]["token_embedders"]
        embedders["tokens"]["trainable"] = False
        indexers["characters"] = {"type": "characters", "min_padding_length": 5}
        embedding = {"embedding_dim": 20, "vocab_namespace": "token_characters"}
        embedders["characters"] |= {"type": "character_encoding", "embedding": embedding}
        encoder = model["residual_encoder"]
        width = encoder["input_size"]
        # Four recurrent layers, as in ours. In the place of self-attention it has wider inputs.
        config["model"] = {
            **{key: model[key] for key in ("text_field_embedder", "phrase_layer", "dropout")},
            "type": "bidaf",
            "num_highway_layers": 0,
            "matrix_attention": {
                "type": "linear",
                "combination": "x,y,x*y",
                "tensor_1_dim": width,
                "tensor_2_dim": width,
            },
            "modeling_layer": encoder | {"input_size": 4 * width, "num_layers": 2},
            "span_end_encoder": encoder | {"input_size": 7 * width},
        }
    return config


def reading_speed(config, count):
    forget_words()
    reader = DatasetReader.from_params(
        Params(config["dataset_reader"] | {"max_instances": count}).duplicate()
    )
    start = time.perf_counter()
    return len(list(reader.read(config["train_data_path"]))) / (time.perf_counter() - start)


def training_speed(config, count, batches, folder):
    """Over some batches drawn from `count` instances. It leaves a model in `folder`."""
    params = Params(config).duplicate()
    params["dataset_reader"]["max_instances"] = count
    folder.mkdir()
    params.to_file(str(folder / "config.json"))
    job = TrainModel.from_params(params, serialization_dir=str(folder), local_rank=0)
    for job.trainer.data_loader.batches_per_epoch in (2, batches):  # The first warm up.
        start = time.perf_counter()
        job.trainer._train_epoch(0)
    seconds = time.perf_counter() - start
    torch.save(job.model.state_dict(), folder / "best.th")
    return batches * config["data_loader"]["batch_sampler"]["batch_size"] / seconds


def predicting_speed(folder, package, questions, count):
    """The whole command, start-up included, with an empty cache."""
    command = [sys.executable, "-m", "allennlp", "predict", folder, questions, "--silent"]
    command += ["--output-file", folder / "answers", f"--batch-size={BATCH_SIZE}"]
    command += [
        f"--include-package={package}",
        f"--cuda-device={0 if torch.cuda.is_available() else -1}",
    ]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, cwd=folder)
    return count / (time.perf_counter() - start)


def write_questions(task, path, count, output):
    if task == "snli":
        keys, texts = ("premise", "hypothesis"), (pair_of(row) for _, row in read_rows(path))
    else:
        keys = ("question", "passage")
        texts = (question_and_passage(record) for _, record in read_questions(path))
    lines = [
        json.dumps(dict(zip(keys, pair, strict=True))) for pair in itertools.islice(texts, count)
    ]
    output.write_text("\n".join(lines))
    return len(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", help="such as snli/esim_glove or squad/bidaf_glove")
    parser.add_argument("train_file")
    parser.add_argument("new_file", help="what to predict")
    parser.add_argument("--read", type=int, default=4000, help="instances to read and train on")
    parser.add_argument("--batches", type=int, default=40, help="how many are trained on")
    parser.add_argument("--predict", type=int, default=10_000, help="instances; 0 skips it")
    args = parser.parse_args()
    logging.disable(logging.INFO)
    task = args.config.split("/")[0]
    importlib.import_module(PACKAGES[task])
    ours = load_config(args.config, args.train_file)
    stock = as_stock(task, load_config(f"{args.config}_baseline", args.train_file))
    is_mixed = ours["model"].get("mixed_precision") and has_bfloat16(resolve_device())
    systems = {"stock": stock, "bfloat16" if is_mixed else "float32": ours}

    def report(step, speeds):
        for name, speed in list(speeds.items())[1:]:
            ratio = speed / speeds["stock"]
            print(
                f"| {step}, {name} | {speeds['stock']:,.0f} | {speed:,.0f} | {ratio:.1f} |",
                flush=True,
            )

    print("| Instances/s | Stock | Ours | Ratio |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["SRL_TC_CACHE"] = str(folder / "cache")
        reads = {"stock": stock, "empty cache": ours, "warm cache": ours}
        report("Reading", {k: reading_speed(config, args.read) for k, config in reads.items()})
        report(
            "Training",
            {k: training_speed(c, args.read, args.batches, folder / k) for k, c in systems.items()},
        )
        if args.predict:
            file = folder / "questions.jsonl"
            count = write_questions(task, args.new_file, args.predict, file)
            packages = dict.fromkeys(systems, "allennlp_srl_tc") | {"stock": PACKAGES[task]}
            report(
                "Predicting",
                {k: predicting_speed(folder / k, p, file, count) for k, p in packages.items()},
            )


if __name__ == "__main__":
    main()
