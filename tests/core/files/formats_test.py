"""Files as people have them give what the clean file gives, or an error that names the cause."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc import InputError, SrlSnliReader
from allennlp_srl_tc.discourse.relations import read_relations, relation_of
from allennlp_srl_tc.entailment.pairs import pair_of
from allennlp_srl_tc.events.stories import documents_of
from srl_tc.documents.entries import CorpusReader
from srl_tc.files.errors import error_at
from srl_tc.files.lines import read_json_lines
from srl_tc.files.tables import parse_table
from srl_tc.frames.annotated import read_corpus
from tests import CONLL, FIXTURES, write_json_lines

STORY = ["Ida woke.", "She ran.", "It rained.", "She hid.", "It stopped."]
RELS = FIXTURES / "discourse" / "invented.rels"


def documents(path):
    return list(CorpusReader().read(path, documents_of))


def rows_of(text):
    lines = enumerate(text.split("\n"), 1)
    return [[*row.values()] for _, row in parse_table("a.tsv", lines, ["a", "b"])]


CELLS = st.text('xy "\n,', max_size=6).map("x{}y".format) | st.sampled_from(['"x"', '"x', "x\ty"])


@given(st.lists(st.lists(CELLS, min_size=2, max_size=2), max_size=4))
def test_a_spreadsheets_tsv_reads_back_whole(rows):
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([["a", "b"], *rows])
    assert rows_of(text.getvalue()) == rows


def test_bare_quotation_marks_swallow_no_row():
    rows = [["x", '"Stop'], ['"Go', "y"], ["z", 'now"'], ['"a" and "b"', "w"]]
    assert rows_of("\n".join(map("\t".join, [["a", "b"], *rows]))) == rows


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.csv", 'text\n"{}"'),
        ("a.csv", "Text\n{}"),
        ("a.csv", 'title,text,label\nT,"{}",1'),
        ("a.txt", "id\ttext\n1\t{}"),
        ("a.json", '[\n  {{\n    "text": "{}"\n  }}\n]'),
    ],
)
@pytest.mark.parametrize(
    "cell", ["Ida sang, and left.", "word, " * 30_000 + "end"], ids=["short", "long"]
)
def test_tables_and_arrays_of_texts(tmp_path, name, text, cell):
    (tmp_path / name).write_text(text.format(cell))
    assert [document.text for document in documents(tmp_path / name)] == [cell]


def test_an_error_in_an_array_names_its_line(tmp_path):
    (tmp_path / "a.json").write_text('\n[{"a": 1},\n\n {"a":\n 2}, 3]')
    records = read_json_lines(tmp_path / "a.json")
    assert [next(records), next(records)] == [(2, {"a": 1}), (4, {"a": 2})]
    with pytest.raises(InputError, match="line 5: expected a JSON object"):
        next(records)


@pytest.mark.parametrize("name, separator", [("a.csv", ","), ("a.txt", "\t")])
def test_a_story_keeps_every_sentence(tmp_path, name, separator):
    rows = [[f"sentence{n}" for n in range(1, 7)], [*STORY, "The end."]]
    (tmp_path / name).write_text("\n".join(map(separator.join, rows)))
    assert documents(tmp_path / name)[0].text.split("\n\n") == rows[1]


def test_stories_between_tabs_need_a_header(tmp_path):
    (tmp_path / "a.txt").write_text("\t".join(["id7", *STORY]))
    with pytest.raises(InputError, match="looks like a table"):
        documents(tmp_path / "a.txt")


def test_hugging_faces_story_cloze(tmp_path):
    row = {f"input_sentence_{n}": text for n, text in enumerate(STORY[:4], 1)}
    row |= {
        "story_id": "s",
        "sentence_quiz1": "A.",
        "sentence_quiz2": "B.",
        "answer_right_ending": 2,
    }
    (tmp_path / "a.csv").write_text(",".join(row) + "\n" + ",".join(map(str, row.values())))
    for file in (tmp_path / "a.csv", write_json_lines(tmp_path / "a.jsonl", [row])):
        [story] = documents(file)
        assert (story.id, story.endings, story.answer) == ("s", ["A.", "B."], 1)


def test_a_text_column_does_not_hide_a_storys_endings(tmp_path):
    cloze = FIXTURES / "fes" / "cloze.csv"
    header, *rows = cloze.read_text().splitlines()
    (tmp_path / "a.csv").write_text("\n".join([f"{header},text", *(f"{row},Hi" for row in rows)]))
    assert documents(tmp_path / "a.csv") == documents(cloze)


def test_linked_folders_are_read_and_loops_are_not(tmp_path):
    for name in ("corpus", "elsewhere"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text(name)
    (tmp_path / "corpus" / "more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "back").symlink_to(tmp_path / "corpus")
    assert [d.id for d in documents(tmp_path / "corpus")] == ["a.txt", "more/a.txt"]


def test_hugging_faces_snli_labels_but_not_those_of_a_task_with_two(tmp_path):
    def labels(numbers):
        pairs = [{"premise": "a", "hypothesis": "b", "label": number} for number in numbers]
        instances = SrlSnliReader(srl=False).read(write_json_lines(tmp_path / "a.jsonl", pairs))
        return [instance["label"].label for instance in instances]

    assert labels([0, 1, -1, 2]) == ["entailment", "neutral", "contradiction"]
    with pytest.raises(InputError, match="0 and 1 alone"):
        labels([0, 1] * 20)


def test_two_texts_with_too_many_words_between_them_are_refused():
    long = "a , " * 12_400
    assert pair_of({"premise": long, "hypothesis": "Ida sang. " * 30})[0] == long
    with pytest.raises(InputError, match="24,800 and 24,800 words are past the limit"):
        pair_of({"premise": long, "hypothesis": long})


def test_conll_without_its_last_column_keeps_every_frame(tmp_path):
    lines = [line.removesuffix("\t-") for line in CONLL.read_text().splitlines()]
    (tmp_path / "a.conll").write_text("\n".join(lines))
    assert list(read_corpus(tmp_path / "a.conll")) == list(read_corpus(CONLL))


@pytest.mark.parametrize(
    "name, line, format_name",
    [
        ("a.conllu", "1 Ida Ida PROPN NNP _ 2 nsubj _ _", "CoNLL-U"),
        ("a.conll", "1 Ida ida ida NNP NNP _ _ 2 2 SBJ SBJ _ _ A0", "CoNLL-2009"),
    ],
)
def test_other_conll_formats_are_named(tmp_path, name, line, format_name):
    (tmp_path / name).write_text(line)
    for read in (read_corpus, documents):
        with pytest.raises(InputError, match=f"line 1: this is {format_name}"):
            list(read(tmp_path))


def test_stock_output_with_a_stray_inside_tag(tmp_path):
    record = {
        "words": ["Ida", "sang", "well"],
        "verbs": [{"tags": ["I-ARG0", "B-V", "I-ARGM-MNR"]}],
    }
    [sentence] = read_corpus(write_json_lines(tmp_path / "a.jsonl", [record]))
    assert sentence.frames[0].spans == (("ARG0", 0, 1), ("V", 1, 2), ("ARGM-MNR", 2, 3))


def test_rels_files_quoted_masked_or_without_types(tmp_path):
    records = [record for *_, record in read_relations(RELS)]
    with (tmp_path / "a.rels").open("w", newline="") as file:
        rows = [line.split("\t") for line in RELS.read_text().splitlines()]
        csv.writer(file, delimiter="\t", quoting=csv.QUOTE_ALL).writerows(rows)
    assert [record for *_, record in read_relations(tmp_path / "a.rels")] == records
    with pytest.raises(InputError, match="masked"):
        relation_of(records[0] | {"unit1_txt": "___ _", "unit2_txt": "__ <*> _"})
    with pytest.raises(InputError, match="rel_type"):
        relation_of({key: value for key, value in records[0].items() if key != "rel_type"})


def test_an_error_holds_no_escape_character():
    assert str(error_at("a\x1b[2J", 1, json.dumps("b"))) == 'a\\x1b[2J, line 1: "b"'
