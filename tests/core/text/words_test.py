import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from allennlp_srl_tc import InputError, WordTokenizer
from srl_tc.text.affixes import english_rules
from srl_tc.text.words import MAX_TEXT_CHARACTERS, split_words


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


SPACY = spacy.blank("en").tokenizer
PARTS = (
    "cannot gonna Mr etc im id well a vs Wed km www com e.g. U.S. can't 's n't 3 10 am :) :-( <3"
)
MARKS = [*".,;:?!()[]\"'“”’-–—/$%°*&@#=+<>_…é", "--", "...", "://"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from([*PARTS.split(), *MARKS]), min_size=1, max_size=7).map("".join))
def test_the_rules_split_as_spacy_does(run):
    assert english_rules().split(run) == [token.text for token in SPACY(run)]
    assert run.isupper() or split_words(run)[0] == english_rules().split(run)


def test_every_exception_is_split_as_by_spacy_among_marks():
    for run in english_rules().exceptions:
        for text in (run, f"({run}),", f"a-{run}-b"):
            assert english_rules().split(text) == [token.text for token in SPACY(text)]
