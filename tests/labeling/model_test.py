import json
import math
import shutil

import pytest
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from allennlp_srl_tc import Labeler
from allennlp_srl_tc.distillation.recipe import pack
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.frame import Frame
from srl_tc.frames.stored import from_record
from tests import CONFIGS, CONLL, FIXTURES, load_predictor, train, write_json_lines

TEACHER = CONFIGS / "srl" / "teacher.jsonnet"
GOLD = list(read_corpus(CONLL))


def frames_of(archive):
    records = Labeler.load(archive, "cpu").label([sentence.words for sentence in GOLD])
    return [from_record(record).frames for record in records]


def test_what_training_learned_comes_out_of_the_int8_path(tiny_labeler, tmp_path):
    metrics = json.loads((tiny_labeler.parent / "metrics.json").read_text())
    for name in ("span_f1", "span_f1_own_predicates", "predicate_f1", "sense_accuracy"):
        assert metrics[f"best_validation_{name}"] == 1
    pack(tiny_labeler.parent, tmp_path / "small.tar.gz")
    for archive in (tiny_labeler, tiny_labeler.parent, tmp_path / "small.tar.gz"):
        assert frames_of(archive) == [sentence.frames for sentence in GOLD]


def test_pytorch_gives_the_same_frames_alone_and_in_a_padded_batch(tiny_labeler):
    archive = load_archive(tiny_labeler)
    model, instances = archive.model.eval(), list(archive.dataset_reader.read(CONLL))
    together = [output["frames"] for output in model.forward_on_instances(instances)]
    assert together == [model.forward_on_instance(instance)["frames"] for instance in instances]
    assert [[f._replace(confidences=(), confidence=None) for f in own] for own in together] == [
        s.frames for s in GOLD
    ]


def test_the_default_predictor_gives_the_labelers_records(tiny_labeler):
    predictor = Predictor.from_path(tiny_labeler, import_plugins=False)
    record = predictor.predict(sentence="Leo picked it up.")
    assert record["verbs"][0]["description"] == "[ARG0: Leo] [V: picked] [ARG1: it] [C-V: up] ."
    assert predictor.predict_tokenized(record["words"])["verbs"][0]["sense"] == "pick_up.04"


def test_the_stock_predictors_name_works_and_a_record_chooses_its_kinds(tiny_labeler):
    predictor = load_predictor(tiny_labeler, "semantic_role_labeling")
    record = {"tokens": GOLD[5].words}
    answers = predictor.predict_batch_json([record, record | {"kinds": ["noun"]}])
    assert [[verb["kind"] for verb in answer["verbs"]] for answer in answers] == [
        ["noun", "verb", "adjective"],
        ["noun"],
    ]


def test_an_archive_needs_neither_its_encoder_nor_its_frame_files(
    tmp_path, tiny_bert, tiny_labeler_overrides
):
    sources = tmp_path / "sources"
    overrides = tiny_labeler_overrides | {
        "model.backbone.pretrained_file": str(shutil.copytree(tiny_bert, sources / "bert")),
        "model.lexicon.pretrained_file": str(
            shutil.copytree(FIXTURES / "frame_files", sources / "frames")
        ),
        "data_loader.batches_per_epoch": 1,
    }
    archive = shutil.move(train(TEACHER, sources / "run", overrides), tmp_path)
    shutil.rmtree(sources)
    lexicon = load_archive(archive).model.lexicon
    assert [lexicon.senses[c.sense] for c in lexicon.candidates(["arrivals"], 0, "noun")] == [
        "arrive.01"
    ]


def test_blank_tokens_and_batches_without_predicates_train(tmp_path, tiny_labeler_overrides):
    tags = ["B-ARG0", "O", "B-V", "O", "O"]
    records = [
        {"words": ["Ida", "", "sang", "\u200b", "."], "verbs": [{"tags": tags}]},
        {"words": ["Hello"], "verbs": []},
    ]
    overrides = tiny_labeler_overrides | {
        "train_data_path": str(write_json_lines(tmp_path / "odd.jsonl", records)),
        "data_loader.batch_sampler.max_tokens": 5,
        "data_loader.batches_per_epoch": 4,
    }
    train(TEACHER, tmp_path / "run", overrides)
    metrics = json.loads((tmp_path / "run" / "metrics.json").read_text())
    assert math.isfinite(metrics["training_loss"]) and math.isfinite(metrics["validation_loss"])


@pytest.mark.parametrize(
    "word, kind, particles, expected",
    [
        ("Polishes", "verb", [], "polish.03"),
        ("polished", "verb", ["off"], "polish_off.02"),
        ("picking", "verb", ["UP"], "pick_up.04"),
        ("picking", "noun", [], "pick.01"),
        ("defenestrated", "verb", [], "defenestrate.01"),
        ("frobbing", "verb", [], "frob.01"),
    ],
)
def test_a_sense_belongs_to_the_words_own_lemma(tiny_labeler, word, kind, particles, expected):
    lexicon = load_archive(tiny_labeler).model.lexicon
    words, frame = [word, *particles], Frame(0, (("V", 0, 1 + len(particles)),), kind)
    scored = [(candidate, 0.0) for candidate in lexicon.candidates(words, 0, kind)]
    assert lexicon.choose(words, frame, scored) == expected
