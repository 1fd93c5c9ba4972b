import json
import pickle
import shutil

import numpy
import pytest
import torch
from allennlp.models import load_archive

from allennlp_srl_tc import Labeler
from allennlp_srl_tc.distillation import recipe, unlabeled_text
from allennlp_srl_tc.distillation.doubts import most_doubtful
from allennlp_srl_tc.distillation.fragments import fragments
from allennlp_srl_tc.distillation.lessons import Lesson, Teacher, as_headline
from allennlp_srl_tc.distillation.student import SrlStudent
from allennlp_srl_tc.distillation.variations import variations
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.frame import Annotated, Frame
from srl_tc.labeler.pipeline import Query
from tests import CONLL, FIXTURES, train
from tests.labeling.tiny import adapted_config

STARTS = [("teacher", "accurate"), ("student", "fast")]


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


def test_a_variation_exchanges_words_only_for_others_of_their_slot():
    treebank = list(read_corpus(CONLL))
    tags = {(w, labels[0]) for s in treebank for w, labels in zip(s.words, s.syntax, strict=True)}
    long = [sentence for sentence in treebank if len(sentence.words) >= 4] * 5
    varied = list(variations(treebank, copies=5))
    assert {*varied} - {tuple(sentence.words) for sentence in treebank}
    for words, sentence in zip(varied, long, strict=True):
        assert {*zip(words, (labels[0] for labels in sentence.syntax), strict=True)} <= tags


def test_a_copy_of_the_teacher_has_only_the_teachers_doubt_as_its_loss(tiny_labeler):
    model = load_archive(tiny_labeler).model
    texts = [tuple(sentence.words) for sentence in read_corpus(CONLL)]
    lessons = Teacher(model, "cpu")([Query(words) for words in texts])
    soft = [kept.probabilities for lesson in lessons for kept in lesson.likeliest.values()]
    entropy = sum(-(p * numpy.log(p + 1e-9)).sum() for p in map(numpy.float32, soft))
    gold = list(read_corpus(CONLL))
    hard = model(gold)["loss"].item()
    model.make_batch = SrlStudent._batch_maker(**vars(model.make_batch))
    assert model(lessons)["loss"].item() == pytest.approx(entropy / sum(map(len, texts)), abs=0.1)
    assert model(gold)["loss"].item() == pytest.approx(hard, rel=1e-4)


def test_text_that_overlaps_a_held_out_sentence_is_never_drawn():
    held_out = ["Leo did n't stay", "The man who sang threw the stone at the fence ."]
    texts = [
        "LEO didn't stay",
        "Leo painted it",
        "leo painted it!",
        "A man who sang threw the stone at the door",
    ]
    sources = {"texts": [tuple(text.split()) for text in texts]}
    known = [Annotated(text.split(), []) for text in held_out]
    [drawn] = unlabeled_text.draw_sentences(sources, known)
    assert drawn[1] == "painted"


def test_the_doubtful_sentences_are_kept_in_their_order():
    texts = [
        "Hi",
        "Buffalo police fish man time flies ship",
        "She sang .",
        "cuts fear rise hit aid",
    ]
    lines = [text.replace(" ", "\t") for text in texts]
    assert most_doubtful(Labeler.load(min_confidence=0), lines, 2) == lines[1::2]


def test_the_recipe_makes_two_ordinary_labelers(tmp_path, tiny_bert, monkeypatch):
    for name in ("accurate", "fast"):
        adapted_config(tmp_path, tiny_bert, name, batches=30).rename(tmp_path / f"{name}.jsonnet")
    data = tmp_path / "data"
    shutil.copytree(FIXTURES / "frame_files", data / recipe.FRAME_FILES)
    for name in [*recipe.GOLD, *recipe.DEV, recipe.NEWS_DEV]:
        (data / name).mkdir(parents=True, exist_ok=True)
        shutil.copy(CONLL, data / name)
    texts = [
        ("Leo", "sand", "-", "blasted", "it"),
        ("Ida", "polished", "the", "stone", "."),
        ("Hi",),
    ]
    monkeypatch.setattr(unlabeled_text, "sources", lambda *_: {"texts": texts})
    monkeypatch.setattr(recipe, "train", train)  # In this process, which is quicker.
    (tmp_path / "accurate.jsonnet").write_text(
        (tmp_path / "accurate.jsonnet").read_text()
        + "{ train_data_path: ['data/propbank_ewt/train'] }"
    )
    (tmp_path / "accurate_again.jsonnet").write_text(
        f"""(import 'accurate.jsonnet') {{
            local stage = import {json.dumps(str(recipe.CONFIGS / "accurate_again.jsonnet"))},
            vocabulary: stage.vocabulary,
            model+: {{ initializer: stage.model.initializer }},
            data_loader+: {{ batches_per_epoch: 1 }},
        }}"""
    )
    shutil.copy(recipe.CONFIGS / "accurate_last.jsonnet", tmp_path)
    with (tmp_path / "accurate_last.jsonnet").open("a") as config:
        config.write("{ data_loader+: { batches_per_epoch: 1 } }")
    recipe.main(
        [
            f"--{name}={path}"
            for name, path in [("data", data), ("configs", tmp_path), ("folder", tmp_path)]
        ]
    )

    sentences = pickle.loads((tmp_path / "lessons" / "0.pickle").read_bytes())
    taught = [sentence.words for sentence in sentences if isinstance(sentence, Lesson)]
    assert len(taught) == len(texts) and ("Leo", "sand-blasted", "it") in taught
    assert sentences.count(next(iter(read_corpus(CONLL)))) == 4
    for name in ("accurate", "fast"):
        archive = tmp_path / f"{name}.tar.gz"
        assert str(tmp_path.parent) not in json.dumps(
            load_archive(archive).config.as_dict(quiet=True)
        )
        [labeled] = Labeler.load(archive).label([{"tokens": texts[0], "predicates": [1]}])
        assert (labeled["verbs"][0]["verb"], labeled["verbs"][0]["sense"]) == (
            "sand-blasted",
            "sandblast.01",
        )

    again = [f"--{name}={tmp_path / f'{own}.tar.gz'}" for name, own in STARTS]
    again += [f"--data={data}", f"--configs={tmp_path}", f"--folder={tmp_path / 'again'}"]
    recipe.main([*again, "--doubtful=2", "--overrides={'data_loader.batches_per_epoch': 1}"])
    sentences = pickle.loads((tmp_path / "again" / "lessons" / "0.pickle").read_bytes())
    assert sum(isinstance(sentence, Lesson) for sentence in sentences) == 2
    first, second = (
        load_archive(folder / "fast.tar.gz").model.roles.tags.weight
        for folder in (tmp_path, tmp_path / "again")
    )
    assert torch.allclose(first, second, atol=0.02)
