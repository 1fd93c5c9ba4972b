import json
import pickle

import numpy
import pytest
import torch
from allennlp.models import load_archive

from allennlp_srl_tc import Labeler
from allennlp_srl_tc.labeling.corpus import read_corpus
from allennlp_srl_tc.labeling.frames import Annotated, Frame
from allennlp_srl_tc.labeling.pipeline import Query
from scripts import build_labeler, unlabeled_text
from scripts.fragments import fragments
from scripts.lessons import Lesson, Teacher, as_headline
from scripts.pruning import Curvature
from scripts.student import SrlStudent
from tests import CONFIGS, CONLL, FIXTURES, train, write_json_lines


def test_a_headline_keeps_the_full_sentences_roles():
    frame = Frame(2, (("ARG0", 0, 2), ("V", 2, 3), ("ARG1", 3, 5)))
    assert as_headline(
        Annotated(["The", "mayor", "opens", "a", "bridge", "."], [frame])
    ) == Annotated(
        ["mayor", "opens", "bridge"], [Frame(1, (("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 3)))]
    )


def test_imperatives_and_headlines_keep_the_roles_that_they_still_have():
    later = Frame(2, (("ARG0", 0, 1), ("ARGM-MOD", 1, 2), ("V", 2, 3), ("ARG1", 3, 5)))
    past = Frame(1, (("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 4)))
    imperative, headline, pair = fragments(
        [
            Annotated("Ida will paint the fence .".split(), [later]),
            Annotated("Leo sold a boat .".split(), [past]),
        ]
    )
    assert imperative == Annotated(["paint", "fence"], [Frame(0, (("V", 0, 1), ("ARG1", 1, 2)))])
    assert headline.words == ["Leo", "sells", "boat"]
    assert pair.frames[1] == Frame(5, (("ARG0", 4, 5), ("V", 5, 6), ("ARG1", 6, 7)))


def test_pruning_drops_inputs_that_are_ignored_or_repeated_and_keeps_the_output():
    torch.manual_seed(0)
    layer = torch.nn.Linear(8, 3)
    layer.weight.data[:, 2:4] = 0
    inputs = torch.randn(500, 8)
    inputs[:, 6:] = 1 - inputs[:, :2]
    curvature = Curvature(layer)
    layer(inputs).backward(torch.randn(500, 3))
    kept, narrow = curvature.narrowed(groups=2, size=2)
    assert kept in ([0, 2], [2, 3])
    own = inputs.view(500, 4, 2)[:, kept].flatten(1)
    assert torch.allclose(narrow(own), layer(inputs), atol=0.05)


def test_a_copy_of_the_teacher_has_only_the_teachers_doubt_as_its_loss(tiny_labeler):
    model = load_archive(tiny_labeler).model
    texts = [tuple(sentence.words) for sentence in read_corpus(CONLL)]
    lessons = Teacher(model, "cpu")([Query(words) for words in texts])
    soft = [kept.probabilities for lesson in lessons for kept in lesson.likeliest.values()]
    entropy = sum(-(p * numpy.log(p + 1e-9)).sum() for p in map(numpy.float32, soft))
    gold = list(read_corpus(CONLL))
    hard = model(gold)["loss"].item()
    model.__class__ = SrlStudent
    assert model(lessons)["loss"].item() == pytest.approx(entropy / sum(map(len, texts)), abs=0.1)
    assert model(gold)["loss"].item() == pytest.approx(hard, rel=1e-4)


def test_the_recipe_makes_an_ordinary_labeler_and_never_learns_held_out_text(
    tmp_path, tiny_bert, monkeypatch
):
    for name in ("teacher", "small", "student", "finish"):
        (tmp_path / f"{name}.jsonnet").write_text(
            f"""(import {json.dumps(str(CONFIGS / "srl" / f"{name}.jsonnet"))}) {{
                model+: {{
                    backbone+: {{ pretrained_file: {json.dumps(str(tiny_bert))}, changes: {{}} }},
                    word_encoder: $.bilstm(32, 4),
                }},
                trainer+: {{ num_epochs: 1 }},
            }}"""
        )
    texts = ["LEO didn't stay", "Leo painted it", "Leo painted it"]
    monkeypatch.setattr(unlabeled_text, "sources", lambda *files: {"texts": (texts, 100)})
    monkeypatch.setattr(build_labeler, "train", train)  # In this process, which is quicker.
    record = {"words": ["Leo", "did", "n't", "stay"], "verbs": []}
    options = {
        "train": CONLL,
        "dev": write_json_lines(tmp_path / "dev.jsonl", [record]),
        "frame-files": FIXTURES / "frame_files",
        "configs": tmp_path,
        "folder": tmp_path,
    } | {"snli": "", "squad": "", "heads": 1, "neurons": 8}
    build_labeler.main([f"--{name}={value}" for name, value in options.items()])

    [lesson] = pickle.loads((tmp_path / "lessons" / "0.pickle").read_bytes())
    assert isinstance(lesson, Lesson) and lesson.words == ("Leo", "painted", "it")
    archive = load_archive(tmp_path / "model.tar.gz")
    layer = archive.model.words.transformer.encoder.layer[0]
    assert (layer.attention.self.num_attention_heads, layer.output.dense.in_features) == (1, 8)
    assert str(tmp_path.parent) not in json.dumps(archive.config.as_dict(quiet=True))
    named = {"tokens": lesson.words, "predicates": [1]}
    [labeled] = Labeler.load(tmp_path / "model.tar.gz").label([named])
    assert labeled["verbs"][0]["sense"].startswith("paint.")
