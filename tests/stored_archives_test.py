"""Archives that earlier releases wrote. They are never made again; a new format adds its own."""

import pytest

from tests import FIXTURES, load_predictor, read_json_lines

FOLDER = FIXTURES / "archives"


@pytest.mark.parametrize(
    "case", read_json_lines(FOLDER / "answers.jsonl"), ids=lambda c: c["archive"]
)
def test_a_stored_archive_answers_as_it_did(case):
    found = load_predictor(FOLDER / case["archive"]).predict_json(case["input"])[case["key"]]
    if case["key"] == "next":
        found = {entry["event"]: entry["probability"] for entry in found}
    assert found == pytest.approx(case["expected"], abs=1e-4)
