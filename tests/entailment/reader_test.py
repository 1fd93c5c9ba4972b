import gzip

import pytest

from allennlp_srl_tc import InputError, SrlSnliReader
from tests import FIXTURES

EXPECTED = [('Ida said " hi " , once .', "Ida spoke .", "entailment"), ("No .", "Sí .", "neutral")]
JSON_LINES = (
    '{"sentence1": "Ida said \\"hi\\", once.", "sentence2": "Ida spoke.", '
    '"gold_label": "entailment"}\n'
    '\n{"sentence1": "A", "sentence2": "B", "gold_label": "-"}\n'
    '{"Premise": "No.", "hypothesis": "Sí.", "label": "Neutral"}'
)
FILES = {
    "a.jsonl": JSON_LINES,
    "json.txt": JSON_LINES,
    "bare.txt": "gold_label\tsentence1\tsentence2\tlabel1\n"
    'entailment\tIda said "hi", once.\tIda spoke.\t\n'
    '-\t"A\tB\t\nneutral\tNo.\tSí.\n',
    "quoted.tsv": 'sentence1\tsentence2\tlabel\n"Ida said ""hi"", once."\tIda spoke.\tentailment\n'
    "No.\tSí.\tneutral\n",
    "sheet.CSV": "My pairs;;\n;;\nPremise;Hypothesis;Gold Label\n"
    '"Ida said ""hi"",\nonce.";Ida spoke.;'
    "ENTAILMENT\n;;\nNo.; Sí.; neutral \n",
    "plain.csv": 'premise,hypothesis,label\n"Ida said ""hi"", once.",Ida spoke.,entailment\n'
    "No.,Sí.,neutral\n",
}


def read(path, **options):
    return [
        (
            *(" ".join(token.text for token in pair[side]) for side in ("premise", "hypothesis")),
            pair["label"].label,
        )
        for pair in SrlSnliReader(srl=False, **options).read(path)
    ]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_every_format_gives_the_same_pairs(tmp_path, name, encoding, newline):
    (tmp_path / name).write_text(FILES[name], encoding=encoding, newline=newline)
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress((tmp_path / name).read_bytes()))
    assert read(tmp_path / name) == read(tmp_path / f"{name}.gz") == EXPECTED


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.jsonl", JSON_LINES + "\n{oops", ", line 5: expected one JSON object"),
        ("a.jsonl", "[1]", ", line 1: expected a JSON object"),
        ("a.jsonl", '{"premise": "a", "label": "neutral"}', ", line 1: missing field 'hypothesis'"),
        ("a.jsonl", '{"premise": "a", "hypothesis": "b"}', ", line 1: missing field 'gold_label'"),
        ("a.jsonl", "\n", ": empty data set"),
        ("a.csv", "premise,hypothesis,label\n", ": empty data set"),
        ("a.jsonl.gz", gzip.compress(JSON_LINES.encode())[:-9], r", line \d: cannot be read"),
        ("a.csv", "", ", line 1: empty data set"),
        ("a.csv", "a,b,neutral\n", ", line 1: found no header"),
        ("a.csv", "premise,hypothesis,label\na, too,b,neutral", ", line 2: 4 cells"),
        ("a.csv", 'premise,hypothesis,label\n"a,b,neutral\nc,d,neutral', ", line 2: malformed row"),
        ("a.csv", "premise,hypothesis,label\n ,b,neutral", ", line 2: expected the premise"),
        ("a.csv", "premise,hypothesis,label\na,b,3", ", line 2: unknown label '3'"),
        ("a.csv", "premise,hypothesis,label\na,é,neutral".encode("latin-1"), ", line 2: not UTF-8"),
        ("a.csv", "premise,hypothesis,label\n".encode("utf-16"), ", line 1: not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_bad_input_names_file_line_and_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError, match=name + message):
        read(tmp_path / name)


def test_other_labels_can_be_named(tmp_path):
    (tmp_path / "a.csv").write_text("premise,hypothesis,label\na,b,1\n")
    assert read(tmp_path / "a.csv", labels=["0", "1"]) == [("a", "b", "1")]


def test_both_sides_are_tagged_by_default():
    pairs = list(SrlSnliReader().read(FIXTURES / "snli" / "train.jsonl"))
    assert len(pairs) == 60
    tags = {side: [token.srl_tag for token in pairs[0][side]] for side in ("premise", "hypothesis")}
    assert tags["premise"] == ["B-ARG0", "I-ARG0", "O", "B-V", "B-ARG1", "I-ARG1", "O"]
    assert tags["hypothesis"] == ["B-ARG0", "I-ARG0", "O", "B-V", "B-ARG1", "O"]
