import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc import InputError, SrlSquadReader
from tests import FIXTURES, write_json_lines

PASSAGE = "Ida  painted the well-known fence. Leo sang at noon. Nora sells bread in Oslo."


def question(name, text, start=None, asked="Who?", passage=PASSAGE):
    answers = [{"text": text, "answer_start": passage.find(text) if start is None else start}]
    return {"id": name, "question": asked, "context": passage, "answers": answers}


def answer_words(instance):
    start, end = (instance[name].sequence_index for name in ("span_start", "span_end"))
    return [token.text for token in instance["passage"].tokens[start : end + 1]]


def test_a_passage_is_labeled_once_sentence_by_sentence(tmp_path, labeled_sentences):
    records = [question(n, "Leo") for n in range(3)]
    instances = list(SrlSquadReader(cache=False).read(write_json_lines(tmp_path / "q", records)))
    assert len(labeled_sentences) == 4
    verbs = [token.text for token in instances[2]["passage"] if token.srl_tag == "B-V"]
    assert verbs == ["painted", "sang", "sells"]


@given(st.integers(0, len(PASSAGE) - 1), st.integers(1, 30), st.sampled_from([None, 1, 9]))
def test_the_span_is_the_words_that_the_answer_touches(start, length, excerpt):
    text = PASSAGE[start : start + length]
    if text.strip():
        reader = SrlSquadReader(srl=False, training_excerpt_words=excerpt)
        instance = reader.text_to_instance("Who?", PASSAGE, [text], (start, start + len(text)))
        tokens = reader._tokenizer.tokenize(PASSAGE)
        touched = [t.text for t in tokens if t.idx < start + len(text) and start < t.idx_end]
        assert answer_words(instance) == touched


def test_an_excerpt_keeps_the_likeliest_distraction_and_predictions_see_everything():
    reader = SrlSquadReader(srl=False, training_excerpt_words=9)
    short = reader.text_to_instance("Who sells bread?", PASSAGE, ["Ida"], (0, 3))
    words = [token.text for token in short["passage"]]
    assert "sells" in words and "sang" not in words
    assert len(reader.text_to_instance("Who sells bread?", PASSAGE)["passage"]) == 19


def test_faulty_questions_are_named_counted_and_left_out(tmp_path, caplog):
    rescued = question("second-answer", "Leo", 3)
    rescued["answers"] += question("", "Nora", f"{PASSAGE.index('Nora')}.0")["answers"]
    faulty = [
        question("shifted", "Leo", 34),
        question("negative", "Oslo", -5),
        question("no-question", "Leo", asked=" "),
        question("no-passage", "Leo", passage=""),
        question("no-answer", "", 0),
        question("contradiction", "") | {"answers": [], "is_impossible": False},
    ]
    reader = SrlSquadReader(srl=False)
    [instance] = reader.read(write_json_lines(tmp_path / "q.jsonl", [*faulty, rescued]))
    assert answer_words(instance) == ["Nora"] and reader.skipped == len(faulty)
    for line, record in enumerate(faulty, 1):
        assert f"q.jsonl, line {line}: left out question {record['id']}:" in caplog.text
    assert "6 faulty questions" in caplog.text


def test_every_layout_gives_the_same_instances(tmp_path):
    original = FIXTURES / "squad" / "unanswerable.json"
    document = json.loads(original.read_text())
    (tmp_path / "one-line.json").write_text(json.dumps(document))
    pretty = "\ufeff\n" + json.dumps(document, indent=1)
    (tmp_path / "windows.json").write_text(pretty, newline="\r\n")
    columns = [
        entry
        | {"context": paragraph["context"]}
        | {"answers": {key: [a[key] for a in entry["answers"]] for key in ("text", "answer_start")}}
        for paragraph in document["data"][0]["paragraphs"]
        for entry in paragraph["qas"]
    ]
    write_json_lines(tmp_path / "columns.json", columns)

    def read(path):
        return [
            (i["metadata"]["id"], answer_words(i)) for i in SrlSquadReader(srl=False).read(path)
        ]

    expected = read(original)
    assert len(expected) == 36 and expected[2][1] == []
    assert read(tmp_path / "*.json") == expected * 3 == read([original] * 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty data set"),
        ('\n{"data": [\n{]}', "line 3: expected SQuAD's JSON"),
        ('{"data": [{"title": "x"}]}', r"data\[0\] to have a list of objects named 'paragraphs'"),
    ],
)
def test_a_broken_file_is_refused_with_its_place(tmp_path, content, message):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(InputError, match=f"bad.json.*{message}"):
        list(SrlSquadReader(srl=False).read(tmp_path / "bad.json"))
