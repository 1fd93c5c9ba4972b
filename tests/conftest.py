import multiprocessing
import os
import sys

import pytest
import torch
import transformers
from allennlp import commands
from allennlp.common import Tqdm
from hypothesis import settings

from tests import CONFIGS, CONLL, FES, FIXTURES, ROOT, train

settings.register_profile("quick", max_examples=150, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

_WHOLE_WORDS = (
    "ida leo the a fence paint ##ed yesterday was by pick up stone and threw it colour her "
    "decision wise man who sang did not stay good morning didn"
)


@pytest.fixture(scope="session", autouse=True)
def _own_cache_and_working_folder(tmp_path_factory):
    os.environ["SRL_TC_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.chdir(ROOT)


@pytest.fixture(scope="session")
def labeler():
    from allennlp_srl_tc import Labeler

    return Labeler.load(device="cpu")


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of a BERT with random weights."""
    folder = tmp_path_factory.mktemp("encoders") / "tiny-uncased"
    folder.mkdir()
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_WHOLE_WORDS.split(), *".,'-:)"]
    pieces += [*letters[1:], *(f"##{letter}" for letter in letters)]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    transformers.BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(pieces), num_hidden_layers=2, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_labeler_overrides(tiny_bert):
    """Makes teacher.jsonnet learn the fixture by heart."""
    return {
        "train_data_path": str(CONLL),
        "validation_data_path": str(CONLL),
        "model.backbone.pretrained_file": str(tiny_bert),
        "model.backbone.changes": {},
        "trainer.no_grad": [],
        "model.lexicon.pretrained_file": str(FIXTURES / "frame_files"),
        "model.role_encoder.input_size": 32,
        "model.role_encoder.hidden_size": 32,
        "model.role_encoder.dropout": 0.0,
        "model.dropout": 0.0,
        "data_loader.batches_per_epoch": 150,
        "trainer.optimizer": {"type": "adam", "lr": 0.01},
        "trainer.learning_rate_scheduler.warmup_steps": 10,
        "trainer.num_epochs": 1,
    }


@pytest.fixture(scope="session")
def tiny_labeler(tmp_path_factory, tiny_labeler_overrides):
    """The archive of a labeler trained here."""
    folder = tmp_path_factory.mktemp("tiny_labeler")
    return train(CONFIGS / "srl" / "teacher.jsonnet", folder, tiny_labeler_overrides)


@pytest.fixture
def labeled_sentences(monkeypatch):
    """Collects the sentences that any engine is given."""
    from srl_tc.labeler.engine import Engine

    seen = []
    run = Engine.__call__

    def record(engine, queries):
        seen.extend(query.words for query in queries)
        return run(engine, queries)

    monkeypatch.setattr(Engine, "__call__", record)
    return seen


@pytest.fixture
def emulated_bfloat16(monkeypatch):
    from allennlp_srl_tc.layers import precision

    monkeypatch.setattr(precision, "has_bfloat16", lambda device: True)
    # Without the hardware, oneDNN has no bfloat16 LSTM. PyTorch's own emulates it.
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)


@pytest.fixture
def run(monkeypatch):
    def command(*words):
        monkeypatch.setattr(sys, "argv", ["allennlp", *map(str, words)])
        commands.main()

    return command


@pytest.fixture
def start(run):
    """Starts a command in a fork, which is spared AllenNLP's import. `prepare` runs there first."""
    processes = []

    def in_fork(words, prepare):
        torch.set_num_threads(1)
        # Killed while it held the inherited lock, it would block every later progress bar.
        Tqdm.set_lock(multiprocessing.RLock())
        prepare()
        run(*words)

    def command(*words, prepare=lambda: None):
        process = multiprocessing.get_context("fork").Process(target=in_fork, args=(words, prepare))
        processes.append(process)
        process.start()
        return process

    yield command
    for process in processes:
        process.kill()


@pytest.fixture(scope="session")
def fes_lm(tmp_path_factory):
    """The archive of an FES-LM that knows the fixture's stories by heart."""
    return train(FES, tmp_path_factory.mktemp("fes_lm"))
