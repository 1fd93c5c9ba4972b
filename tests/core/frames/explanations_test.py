"""Heads, negation, meanings, subjects and objects, on the default labeler's frames."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_tc.frames.frame import Frame
from srl_tc.frames.heads import Heads
from srl_tc.frames.meanings import MODIFIERS, base_role


def frame_of(labeler, text, verb):
    [record] = labeler.label([text])
    [frame] = [frame for frame in record["verbs"] if frame["verb"] == verb]
    return frame, {argument["role"]: argument for argument in frame["arguments"]}


@pytest.mark.parametrize(
    "text, verb, heads",
    [
        ("Ida sold her aunt's old mill to a neighbour.", "sold", "Ida mill neighbour"),
        ("The man who sang paid more than 300 workers in Leeds.", "paid", "man workers"),
        ("Leo said that the firm would close two plants.", "said", "Leo close"),
        ("Leo said the plan is very risky.", "said", "Leo risky"),
        ("The book I read describes a well-known method.", "describes", "book method"),
        ("She left without signing the deal.", "left", "She signing"),
    ],
)
def test_heads(labeler, text, verb, heads):
    found = [argument["head"] for argument in frame_of(labeler, text, verb)[0]["arguments"]]
    assert found[: len(heads.split())] == heads.split()


@given(st.data())
def test_any_span_has_a_head_inside_it(data):
    choices = "the of to that who 's - , \" Ida sold 3 $ very is more than and if".split()
    words = data.draw(st.lists(st.sampled_from(choices), min_size=1, max_size=9))
    places = st.integers(0, len(words) - 1)
    frames = [
        Frame(
            at,
            (("ARG1", 0, at), ("V", at, at + 1), ("ARG2", at + 1, len(words)))[
                not at : 2 + (at + 1 < len(words))
            ],
            sense="be.01",
        )
        for at in sorted(data.draw(st.sets(places)))
    ]
    start, last = sorted([data.draw(places), data.draw(places)])
    assert start <= Heads(words, frames).of(start, last + 1) <= last


@pytest.mark.parametrize(
    "text, verb, negated",
    [
        ("Ida didn’t sign.", "sign", True),
        ("Ida never signed.", "signed", True),
        ("Nobody signed.", "signed", True),
        ("No one signed the deal.", "signed", True),
        ("Neither side signed.", "signed", True),
        ("Ida signed no deal.", "signed", True),
        ("They left without signing.", "signing", True),
        ("They left without ever being told.", "told", True),
        ("She did not make a decision.", "decision", True),
        ("They left without signing.", "left", False),
        ("Ida said nothing happened.", "said", False),
        ("Ida said nothing happened.", "happened", True),
        ("Ida not only signed it but paid.", "signed", False),
        ("It costs no more than a pound.", "costs", False),
        ("A man without money signed.", "signed", False),
        ("Ida did not sing, but she danced.", "danced", False),
    ],
)
def test_negation(labeler, text, verb, negated):
    assert frame_of(labeler, text, verb)[0]["negated"] is negated


def test_meanings(labeler):
    frame, roles = frame_of(labeler, "Ida sold the mill to Leo on Monday.", "sold")
    assert "commerce" in frame["meaning"] and 0.9 < frame["confidence"] <= 1
    assert (roles["ARG2"]["meaning"].lower(), roles["ARGM-TMP"]["meaning"]) == ("buyer", "time")
    modifiers = {base_role(role) for role in labeler.engine.roles if "ARGM" in role}
    assert modifiers <= MODIFIERS.keys()


@pytest.mark.parametrize("text", ["The board made a decision.", "The board reached a decision."])
def test_a_deed_gets_the_subject_of_its_light_verb(labeler, text):
    assert frame_of(labeler, text, "decision")[1]["ARG0"]["text"] == "The board"
    assert labeler.rows([text], kinds=["verb"])[0]["subject"] == "The board"


@pytest.mark.parametrize(
    "text, subject, direct_object",
    [
        ("Ida sold the mill.", "Ida", "mill"),
        ("The mill was sold by Ida.", "Ida", "mill"),
        ("The mill was quickly sold.", None, "mill"),
        ("Prices have fallen.", "Prices", None),
        ("The mills sold last year are old.", None, "mills"),
    ],
)
def test_rows_and_events_agree_on_subject_and_object(labeler, text, subject, direct_object):
    from allennlp_srl_tc import EventExtractor

    row = labeler.rows([text], kinds=["verb"])[0]
    assert (row["subject_head"], row["object_head"]) == (subject, direct_object)
    event = EventExtractor(device="cpu").events([text])[0][0]
    heads = [entity and entity.head for entity in (event.subject, event.object)]
    assert heads == [name and name.lower() for name in (subject, direct_object)]
