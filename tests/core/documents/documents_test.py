import csv
import json
import shutil
import textwrap
import zipfile

import pytest

from srl_tc import InputError, read_documents
from srl_tc.documents.splitting import requests_of_document
from srl_tc.documents.wrapping import first_wrapped_line
from srl_tc.frames.records import Analysis
from tests import FIXTURES, read_json_lines, write_json_lines

ARTICLE = "Mill sold\n\nIda sold the old mill to a\nneighbour. Leo did not sign."
PROSE = """The council met on Tuesday to discuss the bridge, which has been closed since the flood
of last spring. Several residents said that the detour had doubled the time that it takes them to
reach the station. The mayor promised an answer by the end of the month, but gave no figure for the
cost of the repairs. Work is not expected to begin before the autumn."""


@pytest.fixture
def label(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def label(*words, output="out.jsonl"):
        run("srl-label", *words, "--output-file", output)
        if output.endswith(".jsonl"):
            return read_json_lines(tmp_path / output)
        with open(output, newline="", encoding="utf-8") as table:
            return list(csv.DictReader(table, delimiter="," if output == "out.csv" else "\t"))

    return label


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "news" / "local").mkdir(parents=True)
    (tmp_path / "news" / "local" / "mill.txt").write_text(ARTICLE)
    (tmp_path / "news" / "a.txt").write_bytes("\ufeffZoë sang.\r\n".encode())
    return tmp_path / "news"


def test_a_document_gets_a_record_for_each_sentence_with_its_own_offsets(labeler):
    records = labeler.label([{"id": 7, "text": ARTICLE, "start": "May", "tags": []}])
    assert [record["sentence"] for record in records] == [
        "Mill sold",
        "Ida sold the old mill to a\nneighbour.",
        "Leo did not sign.",
    ]
    for number, record in enumerate(records):
        assert (record["id"], record["sentence_index"]) == (7, number)
        assert (record["input_start"], record["input_tags"]) == ("May", []) and "text" not in record
        assert [ARTICLE[start:end] for start, end in record["offsets"]] == record["words"]
        for part in (argument for verb in record["verbs"] for argument in verb["arguments"]):
            assert ARTICLE[part["start"] : part["end"]] == part["text"]
    [whole] = labeler.label([ARTICLE])
    assert [tag for record in records for tag in record["tags"]] == whole["tags"]


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_a_folder_is_read_alike_packed_or_not_by_command_and_from_python(
    label, labeler, folder, packing
):
    source = shutil.make_archive("packed", packing, folder) if packing else folder
    records = label(source)
    assert [record["id"] for record in records] == ["a.txt", *["local/mill.txt"] * 3]
    assert records == labeler.label(folder) == labeler.label(read_documents(source))


def test_a_bad_file_is_named_as_the_user_knows_it_and_can_be_skipped(label, folder):
    (folder / "b.txt").write_bytes("Caf\xe9 shut.".encode("latin-1"))
    shutil.make_archive("packed", "zip", folder)
    with pytest.raises(SystemExit, match="packed.zip!b.txt, line 1: not UTF-8"):
        label("packed.zip")
    assert len(label("packed.zip", "--skip-unreadable")) == 4
    with pytest.raises(SystemExit, match="or lie within it"):
        label(folder, output="news/out.jsonl")


def test_tables_named_columns_and_several_files(label, tmp_path):
    (tmp_path / "a.csv").write_text('Export\nID;Text;label\n4;"Ida sang. Leo left.";1\n5;;0\n')
    found = [(r["id"], r["sentence"], r["label"]) for r in label("a.csv")]
    assert found == [("4", "Ida sang.", "1"), ("4", "Leo left.", "1"), ("5", "", "0")]

    (tmp_path / "b.tsv").write_text('idx\tsentence1\tSentence2\n0\t"Ida sang.\tLeo left.\n')
    with pytest.raises(SystemExit, match="b.tsv, line 2: .*--text-column"):
        label("b.tsv")
    records = label("b.tsv", "--text-column", "sentence1", "--text-column", "sentence2")
    assert [(r["column"], r["sentence"], r["idx"]) for r in records] == [
        ("sentence1", '"Ida sang.', "0"),
        ("sentence2", "Leo left.", "0"),
    ]
    for name in "cd":
        (tmp_path / f"{name}.txt").write_text("\nIda sang.\n")
    assert [record["id"] for record in label("c.txt", "d.txt")] == ["c.txt:2", "d.txt:2"]
    stories = label(FIXTURES / "fes" / "stories.csv")
    assert [record["sentence_index"] for record in stories[:6]] == [0, 1, 2, 3, 4, 0]


@pytest.mark.parametrize("width", [40, 60, 72, 80, 100])
def test_wrapped_prose_is_not_labeled_in_fragments(label, tmp_path, width):
    (tmp_path / "in.txt").write_text(textwrap.fill(PROSE, width))
    with pytest.raises(
        SystemExit, match="in.txt, line .: .*wrapped.*--format document.*--format text"
    ):
        label("in.txt")
    assert len(label("in.txt", "--format", "document")) == 4
    assert len(label("in.txt", "--format", "text")) == len(textwrap.wrap(PROSE, width))


@pytest.mark.parametrize(
    "lines",
    [
        ["Council shuts the old bridge after flood", "Mayor promises an answer within a month"] * 5,
        ["a dog runs along the beach with a red ball", "two men sit on a bench in a city park"] * 5,
        ["Book a flight to Oslo for Monday morning", "play some jazz", "stop it.", "turn it up"]
        * 3,
        PROSE.replace("\n", " ").replace(". ", ".\n").splitlines(),
    ],
)
def test_lines_without_full_stops_are_no_wrapped_prose(lines):
    assert first_wrapped_line(lines) is None


def test_a_long_record_is_written_in_pieces_and_points_to_documents(
    label, labeler, tmp_path, caplog
):
    text = "Ida sold the mill. " * 450
    write_json_lines(tmp_path / "in.jsonl", [{"sentence": text, "verbs": 1}])
    assert label("in.jsonl") == labeler.label([{"sentence": text, "verbs": 1}])
    assert "--format document" in caplog.text
    [analysis] = labeler.analyses([text])
    assert max(map(len, analysis.json_pieces())) < (tmp_path / "out.jsonl").stat().st_size / 50


def test_a_document_may_be_far_longer_than_a_record_and_need_no_punctuation():
    assert sum(1 for _ in requests_of_document({"text": "Ida sang.\n\n" * 100_000}, 1)) == 100_000
    assert [len(r.words) for r in requests_of_document({"text": "la " * 900}, 1)] == [400, 400, 100]


def test_a_stopped_job_goes_on_within_a_document(
    label, folder, tmp_path, labeled_sentences, monkeypatch
):
    expected = label(folder)
    pieces = Analysis.json_pieces

    def fail_at_the_last(analysis):
        if analysis.request.words[0] == "Leo":
            raise OSError("disk full")
        return pieces(analysis)

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="disk full"):
        patch.setattr(Analysis, "json_pieces", fail_at_the_last)
        label(folder)
    labeled_sentences.clear()
    assert label(folder) == expected and [words[0] for words in labeled_sentences] == ["Leo"]


@pytest.mark.parametrize("output", ["out.csv", "out.TSV"])
def test_a_table_has_a_row_for_each_frame_and_its_text_stays_text(label, labeler, tmp_path, output):
    texts = [
        {"id": "=A1", "text": "@ida sold the\tmill to Leo on Monday.", "note": 'a\rb,"c'},
        {"text": "The mill was not sold.", "later": [1]},
    ]
    first, second = label(
        write_json_lines(tmp_path / "in.jsonl", texts), "--kinds", "verb", output=output
    )
    assert {
        key: first[key] for key in ("document", "subject", "object", "ARG2", "ARGM-TMP", "note")
    } == {
        "document": "'=A1",
        "subject": "'@ida",
        "object": "the mill",
        "ARG2": "to Leo",
        "ARGM-TMP": "on Monday",
        "note": 'a\nb,"c',
    }
    assert (second["document"], second["subject"], second["object_head"]) == ("2", "", "mill")
    assert second["negated"] == "True" and json.loads(second["other_fields"]) == {"later": [1]}
    row, _ = labeler.rows(texts, kinds=["verb"])
    assert (row["subject"], row["negated"], row["sense"]) == ("@ida", False, "sell.01")


def test_a_bad_format_is_named():
    with pytest.raises(InputError, match="expected a format among"):
        read_documents("news", format="csv")


def test_a_zip_loses_no_file_and_a_table_no_column(label, tmp_path):
    with zipfile.ZipFile("in.zip", "w") as packed:
        packed.writestr("Wait...txt", "Ida sang.")
        packed.writestr("rows.csv", "text,tokens,predicates\nLeo left.,3,1\n")
    assert [record["id"] for record in label("in.zip")] == ["Wait...txt", "rows.csv:2"]
    _, row = label("in.zip", output="out.csv")
    assert json.loads(row["other_fields"]).items() >= {"tokens": "3", "predicates": "1"}.items()


def test_a_short_wrapped_report_under_a_headline_is_caught():
    lines = [
        "MILL CHANGES HANDS",
        "Ida Brandt said she sold",
        "the old mill beside the river to a neighbour for a total of",
        "90,000 dollars, and that she would leave the valley before the",
        "end of the summer.",
        "The buyer had run the bakery across the road from it for some",
        "years.",
    ]
    assert first_wrapped_line(lines) == 2
