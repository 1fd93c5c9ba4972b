import shutil

import pytest
from allennlp.models import load_archive
from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc import Labeler
from srl_tc.frames.frame import Annotated, Frame
from srl_tc.frames.hyphens import Joined, hyphenated_runs, join_annotated, widen_verbs
from tests import train
from tests.labeling.tiny import adapted_config


@pytest.fixture(scope="module")
def archive(tmp_path_factory, tiny_bert):
    """Trained over an encoder that is gone by the time it is loaded."""
    folder = tmp_path_factory.mktemp("described")
    bert = shutil.copytree(tiny_bert, folder / "bert")
    trained = train(adapted_config(folder, bert), folder / "run")
    shutil.rmtree(bert)
    return trained


@pytest.fixture(scope="module")
def lexicon(archive):
    return load_archive(archive).model.lexicon


def test_what_was_learned_comes_out_of_the_int8_path(archive):
    [record] = Labeler.load(archive, "cpu").label(["Leo picked it up."])
    [verb] = record["verbs"]
    assert verb["description"] == "[ARG0: Leo] [V: picked] [ARG1: it] [C-V: up] ."
    assert verb["sense"] == "pick_up.04"


@pytest.mark.parametrize(
    "text, senses",
    [
        ("Polishes it", ["polish.03"]),
        ("polished it off", ["polish.03", "polish_off.02"]),
        ("polished it up", ["polish.03"]),
        ("arrivals", ["arrive.01"]),
        ("sandblasting", ["sandblast.01"]),
        ("Sand-Blasted", ["sandblast.01"]),
        ("frobbed", []),
    ],
)
def test_a_roleset_needs_a_form_of_its_alias_and_its_particle(lexicon, text, senses):
    assert [lexicon.senses[c.sense] for c in lexicon.candidates(text.split(), 0, "verb")] == senses


@pytest.mark.parametrize("role, sense", [("ARGM-TMP", "paint.01"), ("ARG1", "paint.02")])
def test_a_roleset_that_lacks_a_role_which_was_found_loses_a_close_call(lexicon, role, sense):
    words = ["paints", "it"]
    scored = list(zip(lexicon.candidates(words, 0, "verb"), [1.0, 0.0], strict=True))
    assert lexicon.choose(words, Frame(0, (("V", 0, 1), (role, 1, 2))), scored) == sense


def test_prefixes_and_known_compounds_are_one_word(lexicon):
    words = "re - tried , sand - blasted , state - owned , 3 - 4".split()
    assert lexicon.compounds(words) == [(0, 3), (4, 7)]


def test_a_named_part_of_a_compound_keeps_its_index(archive):
    tokens = "Leo sand - blasted it".split()
    records = Labeler.load(archive, "cpu").label(
        {"tokens": tokens, "predicates": [n]} for n in (1, 3, 4)
    )
    found = [(verb["index"], verb["verb"]) for record in records for verb in record["verbs"]]
    assert found == [(1, "sand-blasted"), (3, "blasted"), (4, "it")]


@given(st.lists(st.sampled_from(["a", "bc", "-", "1"]), min_size=1, max_size=12))
def test_joining_and_splitting_are_inverses(words):
    joined = Joined(words, hyphenated_runs(words))
    for place, word in enumerate(joined.words):
        frame = Frame(place, (("V", place, place + 1),))
        [(_, start, end)] = joined.split(frame).spans
        assert "".join(words[start:end]) == word
        assert joined.split(frame).moved(joined.places) == frame


def test_gold_roles_inside_a_compound_keep_it_apart():
    sentence = Annotated("state - owned".split(), [Frame(2, (("ARG0", 0, 1), ("V", 2, 3)))])
    assert join_annotated(sentence, [(0, 3)]) == sentence


def test_an_unknown_compound_verb_gets_one_frame():
    spans = (("ARG0", 0, 1), ("ARGM-MNR", 1, 2), ("V", 3, 4), ("ARG1", 4, 5))
    frames = [
        Frame(1, (("V", 1, 2),), lemma="spot", confidences=(1,)),
        Frame(3, spans, confidences=(0.9, 0.5, 1, 0.8)),
    ]
    [whole] = widen_verbs(frames, "She spot - checked it".split())
    assert (whole.predicate, whole.confidences) == (1, (0.9, 1, 0.8))
    assert whole.spans == (("ARG0", 0, 1), ("V", 1, 4), ("ARG1", 4, 5))
    assert widen_verbs(frames, "She spotted - checked it".split()) == frames


@pytest.mark.parametrize(
    "text",
    [
        "It was over - he left.",
        "He left - nobody knew why.",
        "They waited - hoping for rain.",
        "She sold it today - said her son.",
        "It is a state-owned firm.",
    ],
)
def test_a_dash_or_an_argument_does_not_join_a_verb(labeler, text):
    [record] = labeler.label([text])
    assert record["verbs"] and not any("-" in verb["verb"] for verb in record["verbs"])
