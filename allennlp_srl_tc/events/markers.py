"""Explicit discourse markers, told apart from other uses of the same words."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from allennlp_srl_tc.events.sentence import Sentence

_COORDINATORS = "and, but, or, nor, yet"
_SUBORDINATORS = """after, although, as, as if, as long as, as soon as, as though, because, before,
    by the time, even if, even though, even when, except, given that, if, in case, in order to,
    insofar as, lest, now that, once, only if, provided that, rather than, since, so, so that,
    though, till, unless, until, when, whenever, whereas, while, whilst"""
_ADVERBIALS = """accordingly, additionally, after all, after that, afterward, afterwards, also,
    alternatively, as a result, at the same time, besides, by comparison, by contrast, by then,
    consequently, conversely, earlier, even so, eventually, finally, for example, for instance,
    for this reason, furthermore, hence, however, in addition, in contrast, in fact,
    in other words, in particular, in short, in the end, in the meantime, in turn, indeed, instead,
    later, likewise, meanwhile, moreover, nevertheless, next, nonetheless, on the contrary,
    on the other hand, otherwise, previously, similarly, simultaneously, specifically, still,
    subsequently, then, thereafter, thereby, therefore, thus, ultimately"""
_COORDINATOR, _SUBORDINATOR, _ADVERBIAL = range(3)
_KINDS = {
    tuple(marker.split()): kind
    for kind, markers in enumerate((_COORDINATORS, _SUBORDINATORS, _ADVERBIALS))
    for marker in markers.split(",")
}
_OPENINGS = {marker[0] for marker in _KINDS}
_LONGEST = max(map(len, _KINDS))
# Within a clause these mostly tell a time or a place, and link nothing.
_ONLY_AT_THE_START = {("earlier",), ("next",), ("still",), ("in", "turn"), ("in", "short")}


def find_markers(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """The word ranges of the markers, in order."""
    return candidate_markers(sentence.lowered, partial(_links_clauses, sentence))


def candidate_markers(
    words: Sequence[str], accept: Callable[[int, int], bool] = lambda start, end: True
) -> Iterator[tuple[int, int]]:
    """The longest stretches of these lower-case words that are on the list and are accepted."""
    end = 0
    for start, word in enumerate(words):
        if start >= end and word in _OPENINGS:
            for after in range(min(start + _LONGEST, len(words)), start, -1):
                if tuple(words[start:after]) in _KINDS and accept(start, after):
                    yield start, after
                    end = after
                    break


def _links_clauses(sentence: Sentence, start: int, end: int) -> bool:
    marker = tuple(sentence.lowered[start:end])
    letters, kind = sentence.letters, _KINDS[marker]
    opens_sentence = not letters[:start].strip("xqk")
    verbs = sentence.verbs
    if kind == _ADVERBIAL:
        modifies = letters[start - 1 : start] == "d" and not opens_sentence
        if modifies or sentence.lowered[end : end + 1] in (["of"], ["than"], ["to"]):
            return False  # "the then president", "as a result of", "in addition to"
        if marker in _ONLY_AT_THE_START:
            return opens_sentence and letters[end : end + 1] not in ("n", "N")
        return True
    if letters[start - 1 : start] == "d" and marker == ("while",):
        return False  # "after a while"
    if kind == _COORDINATOR and (opens_sentence or letters[start] != "k"):
        return opens_sentence and bool(verbs)

    # A clause must follow: a later verb's frame starts right here, or its verb does.
    skipped = len(letters) - len(letters[end:].lstrip("rxq"))
    for frame in verbs:
        if frame.predicate >= end:
            own = [first for _, first, after in frame.spans if after > end]
            subjectless = not letters[end : frame.predicate].strip("rav")
            if subjectless or end <= own[0] <= skipped:
                return kind == _SUBORDINATOR or verbs[0].predicate < start
    return False
