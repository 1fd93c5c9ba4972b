import csv
import tarfile

import pytest

from allennlp_srl_tc import FesReader, InputError, StoryClozeReader
from tests import CONLL, FIXTURES, read_json_lines, write_json_lines

STORIES = FIXTURES / "fes" / "stories.csv"


def events(path, **options):
    return [list(instance["sequences"].events) for instance in FesReader(**options).read(path)]


def test_every_layout_of_a_corpus_gives_the_same_events(run, tmp_path):
    stories = [row[2:] for row in csv.reader(STORIES.read_text().splitlines()[1:])]
    folder = tmp_path / "texts"
    folder.mkdir()
    for number, story in enumerate([*stories, [""]]):
        (folder / f"{number:02}").write_text("\ufeff" + "\n\n".join(story), newline="\r\n")
    (folder / ".DS_Store").write_bytes(b"\0")
    with tarfile.open(tmp_path / "texts.tar.xz", "w:xz") as packed:
        packed.add(folder, "texts")
    lines = write_json_lines(tmp_path / "in.jsonl", [{"sentences": story} for story in stories])
    run("fes-annotate", STORIES, "--output-file", tmp_path / "events.jsonl")
    expected = events(STORIES)
    assert len(expected) == 12
    for path in (folder, tmp_path / "texts.tar.xz", lines, tmp_path / "events.jsonl"):
        assert events(path) == expected


@pytest.mark.parametrize(
    ("version", "flips", "expected"), [(1, True, "NEG"), (1, False, "POS"), (2, True, "POS")]
)
def test_negation_flips_only_what_version_1_left_unturned(tmp_path, version, flips, expected):
    [line] = read_json_lines(FIXTURES / "fes" / "events_v1.jsonl")
    for event in line["events"][::2]:
        event["sentiment"] = ["POS", "NEU"]
    file = write_json_lines(tmp_path / "events.jsonl", [line | {"format_version": version}])
    [[negated, _, plain]] = events(file, negation_flips=flips)
    assert (negated.sentiment, plain.sentiment) == ((expected, "NEU"), ("POS", "NEU"))


def test_gold_frames_need_no_labeler(labeled_sentences):
    [document] = events(CONLL)
    assert document[0].frame.startswith("paint.") and not labeled_sentences


def test_an_unreadable_file_is_named_and_the_run_goes_on_where_it_stopped(
    run, tmp_path, labeled_sentences
):
    folder, output = tmp_path / "texts", tmp_path / "events.jsonl"
    folder.mkdir()
    for name, content in ("a", b"Ida left."), ("b", b"Zo\xeb came."), ("c", b""), ("d", b"We ate."):
        (folder / name).write_bytes(content)
    with pytest.raises(SystemExit, match="b, line 1: not UTF-8"):
        run("fes-annotate", folder, "--output-file", output)
    assert [line["id"] for line in read_json_lines(output)] == ["a"]
    with pytest.raises(InputError, match="unfinished"):
        events(output)

    output.write_bytes(output.read_bytes() + b'{"format_version": 1, "id": "b", "te')
    labeled_sentences.clear()
    run("fes-annotate", folder, "--output-file", output, "--encoding", "latin-1")
    assert [len(line["events"]) for line in read_json_lines(output)] == [1, 1, 0, 1]
    assert len(labeled_sentences) == 2 and len(events(output)) == 3
    run("fes-annotate", folder, "--output-file", tmp_path / "rest", "--skip-unreadable")
    assert [line["id"] for line in read_json_lines(tmp_path / "rest")] == ["a", "c", "d"]


@pytest.mark.parametrize("content", ["My notes", "My notes\n", '{"id": "story-0"}\n'])
def test_an_output_that_holds_something_else_is_left_alone(run, tmp_path, content):
    (tmp_path / "notes").write_text(content)
    with pytest.raises(SystemExit, match="notes, line 1: not from this corpus"):
        run("fes-annotate", STORIES, "--output-file", tmp_path / "notes")
    with pytest.raises(SystemExit, match="would overwrite the input"):
        run("fes-annotate", tmp_path, "--output-file", tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == content


def test_a_corpus_of_format_version_1_opens():
    [[want, marker, leave]] = events(FIXTURES / "fes" / "events_v1.jsonl", words="clause")
    assert str(want) == "PER[new]-(not)want.01-stay.01(NEU)" and want.subject.head == "ida"
    assert (
        want.subject.entity is None
        and marker.is_marker
        and (leave.start, leave.end, leave.words) == (32, 36, ("party",))
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 3}, "line 1: .*upgrade"),
        ({"events": [{"parts": "x"}]}, "line 1: not an event"),
        ({"settings": {"frames": "framenet"}}, "annotated with framenet as frames"),
    ],
)
def test_events_that_would_be_misread_are_refused(tmp_path, change, message):
    [line] = read_json_lines(FIXTURES / "fes" / "events_v1.jsonl")
    with pytest.raises(InputError, match=message):
        events(write_json_lines(tmp_path / "events.jsonl", [line | change]))


def test_events_from_another_rule_are_refused_and_from_another_labeler_named(tmp_path, caplog):
    stored = FIXTURES / "fes" / "events_v1.jsonl"
    [line] = read_json_lines(stored)
    for key, value in ("pronoun_rule", False), ("coreference", "archive"):
        changed = line | {"settings": line["settings"] | {key: value}}
        with pytest.raises(InputError, match=f"with {value} as {key}"):
            events(write_json_lines(tmp_path / "events.jsonl", [changed]))
    line["settings"]["labeler"] = "another"
    assert events(write_json_lines(tmp_path / "events.jsonl", [line] * 2))
    assert caplog.text.count("with the labeler 'another'") == 1


def test_output_from_other_contents_of_a_lexicon_is_not_kept(run, tmp_path):
    lexicon = tmp_path / "clues.tff"
    command = [
        "fes-annotate",
        STORIES,
        "--mpqa-lexicon",
        lexicon,
        "--output-file",
        tmp_path / "out",
    ]
    lexicon.write_text("word1=happy priorpolarity=positive")
    run(*command)
    lexicon.write_text("word1=happy priorpolarity=negative")
    with pytest.raises(SystemExit, match="not from this corpus with these settings"):
        run(*command)


def test_story_cloze_items_have_endings_and_answers(tmp_path):
    cloze = FIXTURES / "fes" / "cloze.csv"
    fields = [instance["sequences"] for instance in StoryClozeReader().read(cloze)]
    assert [field.answer for field in fields] == [1, 0] * 3
    assert [event.frame for event in fields[0].endings[1]] == ["be.01[happy]"]
    with pytest.raises(InputError, match="has no endings"):
        list(StoryClozeReader().read(STORIES))
    (tmp_path / "bad.csv").write_text(cloze.read_text().replace(",1\n", ",0\n"))
    with pytest.raises(InputError, match="line 3: expected AnswerRightEnding to be 1 or 2"):
        list(StoryClozeReader().read(tmp_path / "bad.csv"))
