import pytest

from allennlp_srl_tc import InputError, PropBankReader
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.frame import Frame
from tests import CONLL, write_json_lines


def test_words_spans_kinds_and_senses():
    sentences = list(read_corpus(CONLL))
    assert len(sentences) == 8
    spans = (("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 3), ("C-V", 3, 4))
    assert sentences[3].frames == [Frame(1, spans, "verb", "pick_up", "pick_up.04")]
    assert [frame.kind for frame in sentences[1].frames] == ["auxiliary", "verb"]
    assert [frame.kind for frame in sentences[5].frames] == ["noun", "verb", "adjective"]
    assert sentences[7].syntax == [("JJ", "(TOP", ")"), ("NN", "(", ")"), ("NFP", "(", "TOP)")]
    assert (sentences[7].words, sentences[7].frames) == (["Good", "morning", ":)"], [])


def test_ontonotes_has_lemmas_without_frames_nested_roles_and_escaped_periods(tmp_path):
    (tmp_path / "a.v4_gold_conll").write_text(
        "bc/x 0 0 Rain NN (TOP* rain - 1 Speaker#1 * (ARG1(C-ARG0*) (3)\n"
        "bc/x 0 1 clouds NNS * - - - Speaker#1 (LOC) *) -\n"
        "bc/x 0 2 gather VBP * gather 03 2 Speaker#1 * (V*) -\n"
        "bc/x 0 3 /. . *) - - - Speaker#1 * * -\n"
    )
    [sentence] = read_corpus(tmp_path)
    assert sentence.words == ["Rain", "clouds", "gather", "."]
    assert [frame.spans for frame in sentence.frames] == [(("ARG1", 0, 2), ("V", 2, 3))]


@pytest.mark.parametrize("name", ["x.conll", "deep/X.CONLL"])
def test_a_folder_of_files_saved_on_windows(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(CONLL.read_text(), encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "._x.conll").write_bytes(b"\0\5")
    assert list(read_corpus(tmp_path)) == list(read_corpus(CONLL))


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("\tfence\tNN", "\tfence", "line 5: expected 13 CoNLL-2012 columns, got 12"),
        ("(ARGM-TMP*)", "(ARGM-TMP*", "line 6: the bracket of ARGM-TMP is never closed"),
        ("(ARG1*\t", "*\t", "line 5: malformed or unmatched role"),
        ("(V*)", "*", "line 2: column 12 has roles but no"),
        ("\t2\tthe", "\t0\tthe", "line 4: expected word number 2"),
    ],
)
def test_a_malformed_line_is_named(tmp_path, old, new, message):
    (tmp_path / "bad.conll").write_text(CONLL.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=f"bad.conll, {message}"):
        list(read_corpus(tmp_path))


def test_missing_and_empty_data_sets(tmp_path):
    with pytest.raises(InputError, match="absent: no such file"):
        list(read_corpus(tmp_path / "absent"))
    with pytest.raises(InputError, match="empty data set"):
        list(read_corpus(tmp_path))
    (tmp_path / "a.conll").write_text("#begin document\n\n")
    with pytest.raises(InputError, match="a.conll: empty data set"):
        list(read_corpus(tmp_path / "a.conll"))


def test_a_very_long_training_sentence_is_windowed(tmp_path):
    tags = ["O"] * 448 + ["B-ARG0", "B-V"]
    record = {"words": [str(number) for number in range(450)], "verbs": [{"tags": tags}]}
    instances = PropBankReader().read(write_json_lines(tmp_path / "long.jsonl", [record]))
    parts = [instance["sentences"].metadata for instance in instances]
    assert {word for part in parts for word in part.words} == set(record["words"])
    assert {part.words[frame.predicate] for part in parts for frame in part.frames} == {"449"}
