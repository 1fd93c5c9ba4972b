import io
import itertools
import pickle
import random
import tarfile

import numpy
import pytest
import torch
from allennlp_models.structured_prediction import SemanticRoleLabelerPredictor
from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc import InputError, Labeler
from srl_tc.files.paths import DEFAULT_LABELER, local_path
from srl_tc.frames.frame import tags_to_spans
from srl_tc.frames.requests import MAX_RECORD_WORDS

PLAIN_WORDS = "Ida Leo DIDN'T sent gave up the a letter to who was and . ? ,"
WORDS = [*PLAIN_WORDS.split(), "“", "”", "😀", "\u200b", "", "é"]


def roles(verb):
    return {argument["role"]: argument["text"] for argument in verb["arguments"]}


def test_a_whole_record(labeler):
    tags = ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"]
    sure = {"confidence": pytest.approx(0.96, abs=0.05)}
    assert labeler.label(["Ida  wrote a letter."]) == [
        {
            "words": ["Ida", "wrote", "a", "letter", "."],
            "offsets": [[0, 3], [5, 10], [11, 12], [13, 19], [19, 20]],
            "tags": tags,
            "verbs": [
                {
                    "verb": "wrote",
                    "index": 1,
                    "kind": "verb",
                    "lemma": "write",
                    "sense": "write.01",
                    "meaning": "set pen to paper",
                    "negated": False,
                    **sure,
                    "tags": tags,
                    "description": "[ARG0: Ida] [V: wrote] [ARG1: a letter] .",
                    "arguments": [
                        {
                            "role": "ARG0",
                            "meaning": "writer",
                            "text": "Ida",
                            "head": "Ida",
                            "start": 0,
                            "end": 3,
                        }
                        | sure,
                        {
                            "role": "ARG1",
                            "meaning": "thing written",
                            "text": "a letter",
                            "head": "letter",
                            "start": 11,
                            "end": 19,
                        }
                        | sure,
                    ],
                }
            ],
        }
    ]


def test_the_bundled_archive_is_small():
    assert local_path(DEFAULT_LABELER).stat().st_size <= 30_000_000


@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join))
def test_any_text_gets_valid_tags_and_offsets(labeler, text):
    [record] = labeler.label([text])
    words = record["words"]
    assert [text[start:end] for start, end in record["offsets"]] == words
    assert len(record["tags"]) == len(words)
    tags_to_spans(record["tags"])
    for verb in record["verbs"]:
        own = [start for role, start, _ in tags_to_spans(verb["tags"]) if role == "V"]
        assert own == [verb["index"]] and len(verb["tags"]) == len(words)
        assert verb["sense"].startswith(verb["lemma"] + ".")
        assert verb["description"] == SemanticRoleLabelerPredictor.make_srl_string(
            words, verb["tags"]
        )
        for argument in verb["arguments"]:
            assert text[argument["start"] : argument["end"]] == argument["text"]


def test_frames_do_not_depend_on_the_batch(labeler):
    draw = random.Random(0)
    texts = [" ".join(draw.choices(WORDS, k=draw.randint(3, 14))) for _ in range(200)]
    together = labeler.label(texts)
    assert together == labeler.label(texts[::-1])[::-1]
    assert together == [labeler.label([text])[0] for text in texts]


def test_case_changes_no_frame(labeler):
    text = "The farmers didn't accept the offer. Ida was told to wait."
    records = labeler.label([text, text.upper(), text.lower()])
    assert len({str([(v["sense"], v["tags"]) for v in r["verbs"]]) for r in records}) == 1


def test_each_sentence_has_its_own_outer_frame(labeler):
    [record] = labeler.label(["Ida wrote it. Good morning! Leo read it."])
    frame = ["B-ARG0", "B-V", "B-ARG1", "O"]
    assert record["tags"] == frame + ["O"] * 3 + frame


def test_a_sentence_of_thousands_of_pieces_is_labeled_to_its_end(labeler):
    clause = "Xqzvjkwpf wrote a letter , and "
    [record] = labeler.label([clause * 150 + "Leo opened the door"], kinds=["verb"])
    assert [verb["verb"] for verb in record["verbs"]] == ["wrote"] * 150 + ["opened"]
    assert roles(record["verbs"][-1]) == {"ARG0": "Leo", "ARG1": "the door"}


def test_blank_tokens_get_a_tag_each(labeler):
    [record] = labeler.label([["Ida", "", "sang", "\u200b", "."]])
    assert len(record["tags"]) == 5 and [verb["verb"] for verb in record["verbs"]] == ["sang"]


def test_kinds_and_named_predicates(labeler):
    text = "Ida has announced her decision."
    [everything], [nouns] = labeler.label([text]), labeler.label([text], kinds=["noun"])
    assert [verb["kind"] for verb in everything["verbs"]] == ["auxiliary", "verb", "noun"]
    assert everything["tags"] == everything["verbs"][1]["tags"]
    assert nouns["verbs"] == everything["verbs"][2:] and nouns["tags"] == nouns["verbs"][0]["tags"]
    for indices in ([2], [4], []):
        [named] = labeler.label([{"tokens": everything["words"], "predicates": indices}])
        expected = [verb["tags"] for verb in everything["verbs"] if verb["index"] in indices]
        assert [verb["tags"] for verb in named["verbs"]] == expected


def test_the_callers_keys_are_kept_even_where_they_collide(labeler):
    [record] = labeler.label([{"id": 7, "tags": ["news"], "sentence": "Hello"}])
    assert (record["id"], record["input_tags"], record["tags"]) == (7, ["news"], ["O"])


@pytest.mark.parametrize(
    "text, message",
    [
        ({"tokens": ["a", "b"], "predicates": [2]}, "index 2 is out of range"),
        ({"tokens": ["a", "b"], "predicates": [-1]}, "index -1 is out of range"),
        ({"tokens": ["a", "b"], "predicates": ["2.0"]}, "index 2 is out of range"),
        ({"tokens": ["a", "b"], "predicates": [True]}, "to be a whole number"),
        (["a", "\ud83d"], "half of a surrogate pair"),
        ({"tokens": "a b"}, "'tokens' to be a list of strings"),
        ({"body": "a"}, "missing field 'text'"),
        ({"sentence": 3}, "'sentence' to be a string"),
        ({"sentence": "a b", "tokens": ["b", "a"]}, "the token 'a' is not in"),
        (None, "a text to be a string"),
        pytest.param("a " * (MAX_RECORD_WORDS + 1), "past the limit", id="too long"),
    ],
)
def test_bad_input_is_named(labeler, text, message):
    with pytest.raises(InputError, match=rf"texts\[1\]: .*{message}"):
        labeler.label(["Fine.", text])


def test_a_bare_string_is_not_taken_for_its_characters(labeler):
    with pytest.raises(TypeError, match="list of texts"):
        labeler.label("Ida sang.")


def test_an_endless_stream_gives_results(labeler):
    assert next(labeler.stream(itertools.repeat("Ida sang.")))["words"] == ["Ida", "sang", "."]


def test_a_labeler_in_use_can_be_pickled(labeler):
    expected = labeler.label(["Ida sang."])
    assert pickle.loads(pickle.dumps(labeler)).label(["Ida sang."]) == expected


def test_loading_and_labeling_draw_no_global_random_numbers(tmp_path, monkeypatch, tiny_labeler):
    def states():
        return (
            random.getstate(),
            numpy.random.get_state()[1].tolist(),
            torch.get_rng_state().tolist(),
        )

    monkeypatch.setenv("SRL_TC_CACHE", str(tmp_path))
    before = states()
    Labeler.load(tiny_labeler, min_confidence=0.123).label(["Ida sang."])  # Not yet loaded.
    assert states() == before


def test_what_is_not_a_labeler_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    with tarfile.open(tmp_path / "escape.tar.gz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("../outside"), io.BytesIO())
    for name in ("notes.txt", "escape.tar.gz", "."):
        with pytest.raises(InputError, match="not a model"):
            Labeler.load(tmp_path / name)


def test_a_labeler_without_meanings_can_be_pickled(tiny_labeler):
    labeler = Labeler.load(tiny_labeler, "cpu")
    assert pickle.loads(pickle.dumps(labeler)).label(["Leo sang."]) == labeler.label(["Leo sang."])
