import pytest

from allennlp_srl_tc import InputError
from srl_tc.frames.frame import Frame, choose_spans, tags_to_spans

EARLY = Frame(1, (("ARG0", 0, 1), ("V", 1, 2)))
LATE = Frame(2, (("V", 2, 3), ("ARG1", 3, 4)))
WIDE_NOUN = Frame(3, (("ARG0", 0, 3), ("V", 3, 4)), "noun")
NEXT_SENTENCE = Frame(5, (("V", 5, 6),))


def test_each_sentence_gets_its_widest_verb_frame_and_the_earliest_wins_a_tie():
    frames = [NEXT_SENTENCE, LATE, WIDE_NOUN, EARLY]
    sentences = [(0, 4), (4, 6), (6, 8)]
    assert choose_spans(frames, sentences, ["verb"]) == [*EARLY.spans, *NEXT_SENTENCE.spans]
    assert choose_spans(frames, sentences[:1], ["noun"]) == [*WIDE_NOUN.spans]


@pytest.mark.parametrize("tags", [["I-A"], ["B-A", "I-B"], ["B-A", "O", "I-A"], ["A"], [3], ["B-"]])
def test_invalid_bio_is_refused(tags):
    with pytest.raises(InputError, match="invalid BIO"):
        tags_to_spans(tags)
