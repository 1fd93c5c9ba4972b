import pytest
from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc import InputError, WordTokenizer
from allennlp_srl_tc.text.words import MAX_TEXT_CHARACTERS, _spacy_tokenizer, split_words


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Ida  can't\tcome.", "Ida ca n't come ."),
        ("Ida can’t say “no”.", "Ida ca n’t say “ no ” ."),
        ("IDA DIDN'T SEE THE U.S. FLAG.", "IDA DID N'T SEE THE U.S. FLAG ."),
        ("Ida \u200b ran \u00ad home\u200bagain", "Ida ran home again"),
        ("Zoe\u0308-Ann", "Zoe\u0308 - Ann"),
        ("", ""),
    ],
)
def test_words(text, expected):
    assert split_words(text)[0] == expected.split()


@given(st.text(st.sampled_from("aZé😀 .,'’-\n\t\u00a0(1")))
def test_offsets_slice_the_words_and_only_space_is_dropped(text):
    words, offsets = split_words(text)
    assert [text[start:end] for start, end in offsets] == words
    assert "".join(words) == "".join(text.split())


def test_a_long_run_is_one_word_and_a_huge_text_is_refused():
    assert split_words("(" * 100_000)[1] == [(0, 100_000)]
    with pytest.raises(InputError, match="past the limit"):
        split_words("a" * (MAX_TEXT_CHARACTERS + 1))


def test_the_tokenizer_spells_quotes_and_accents_one_way():
    tokens = WordTokenizer().tokenize("Zoe\u0308 can’t")
    assert [(token.text, token.idx) for token in tokens] == [("Zoë", 0), ("ca", 5), ("n't", 7)]


@given(
    st.sampled_from("cannot gonna Mr etc im id well a vs Wed km www com".split())
    | st.from_regex(r"[A-Za-z]{0,5}[a-z]", fullmatch=True),
    st.sampled_from(["", *".,;?!"]),
)
def test_plain_words_are_split_as_spacy_splits_them(word, mark):
    assert split_words(word + mark)[0] == [token.text for token in _spacy_tokenizer()(word + mark)]
