import pytest
from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc import SrlSnliReader
from srl_tc.text.sentences import split_sentences, windows
from srl_tc.text.words import split_words


@pytest.mark.parametrize(
    "marked",
    [
        "Ida ran. | Leo hid! | Why?",
        "ida ran. | leo hid! | why?",
        "IDA MET DR. LEO. | HE WAVED.",
        "Dr. Leo lives at No. 5 in the U.S. now.",
        '"Stop!" she said. | "Go home." | He went.',
        "“Is it you?” asked Leo. | (It was.) | They left.",
        "Well... maybe not.",
        "Ida ate a fig. | Leo saw Fig. 3 and fig. 4.",
        "Ida met the rep. | Rep. Lee waved.",
        "Ida moved to the U.S. | Leo sold the boat.",
        "It shut at 5 p.m. | We left Acme Inc. | The end.",
        "Ida wrote to the U.S. Army last week.",
        "Ida said the U.S. Senate voted on a book by J.K. Lee.",
    ],
)
def test_sentences(marked):
    words, _ = split_words(marked.replace("|", ""))
    found = [words[start:end] for start, end in split_sentences(words)]
    assert found == [split_words(part)[0] for part in marked.split("|")]


@pytest.mark.parametrize("gap", ["\n\n", "\r\n \r\n"])
def test_a_blank_line_ends_a_sentence_for_the_labeler_and_for_readers(
    labeler, labeled_sentences, gap
):
    text = f"Town wins prize{gap}The mayor thanked\nthem"
    labeler.label([text])
    instance = SrlSnliReader().text_to_instance(text, text)
    parts = [("Town", "wins", "prize"), ("The", "mayor", "thanked", "them")]
    assert [tuple(w for w in words if w.strip()) for words in labeled_sentences] == parts * 2
    tags = [token.srl_tag for token in instance["premise"]]
    assert tags[3:] == ["B-ARG0", "I-ARG0", "B-V", "B-ARG1"]


@given(
    st.lists(
        st.sampled_from(
            ["A", "b", ".", "!", '"', ")", ",", "", "no", "Dr", "1", "U.S.", "to", "the", "\n\n"]
        )
    )
)
def test_sentences_cover_every_word_once(words):
    sentences = split_sentences(words)
    assert [n for start, end in sentences for n in range(start, end)] == list(range(len(words)))
    assert all(start < end for start, end in sentences)


@given(st.integers(1, 100), st.integers(4, 20))
def test_each_word_is_owned_by_one_window_with_context_around_it(length, size):
    found = windows(length, size)
    assert [word for window in found for word in window.owned] == list(range(length))
    for start, end, owned in found:
        assert 0 <= start < end <= length and end - start <= size
        assert start <= max(0, owned[0] - size // 4)
        assert end >= min(length, owned[-1] + 1 + size // 4)
