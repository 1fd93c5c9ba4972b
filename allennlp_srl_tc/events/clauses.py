"""From a sentence's frames to clauses: enriched verbs, compounds, subjects and objects."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from allennlp_srl_tc.events.event import NEGATION
from allennlp_srl_tc.events.mentions import is_name
from allennlp_srl_tc.events.nouns import parts_of_speech
from allennlp_srl_tc.events.sentence import Sentence
from srl_tc.frames.frame import CORE_ROLES, PREDICATE_ROLES, Frame, Span
from srl_tc.frames.grammar import is_passive, subject_and_object, with_light_noun
from srl_tc.frames.hyphens import hyphenated_runs
from srl_tc.frames.meanings import Meanings

_SECONDARY_ROLES = ("ARGM-PRD", "ARGM-PRR")
_COPULAS = "be become feel get grow look remain seem sound stay taste turn".split()
# What may stand between the verbs of a compound: "to", "not to", an adverb or a preposition.
_COMPOUND_GAP = re.compile(r"r?t|[rib]?")
_PREDICATIVE = re.compile(r"(?:ne|[reqx])*([jn])(?![jnN])|[reqx]*([vire])$")


@dataclass
class Clause:
    """One verb, or a compound of several. Numbers are positions of words."""

    parts: list[str]
    verbs: list[int]
    end: int
    subject: Span | None
    object: Span | None
    covered: set[int]


def find_clauses(
    sentence: Sentence, framenet: Mapping[str, str], meanings: Meanings
) -> list[Clause]:
    """Auxiliaries, nouns and adjectives make no clauses."""
    frames = sentence.verbs
    clauses: list[Clause] = []
    for frame, following in zip(frames, [*frames[1:], None], strict=False):
        clause = _clause(sentence, frame, following, framenet, meanings)
        last = clauses[-1] if clauses else None
        if (
            last is not None
            # The "had" of "had to stay" has no arguments to hold the next verb.
            and (frame.predicate in last.covered or len(last.covered) == 1)
            and last.end <= frame.predicate
            and _COMPOUND_GAP.fullmatch(sentence.letters, last.end, frame.predicate)
        ):
            last.parts += clause.parts
            last.verbs += clause.verbs
            last.covered |= clause.covered
            last.end, last.object = clause.end, clause.object
            # In "the top got torn", the top is the object alone.
            last.subject = clause.subject if last.subject in (None, last.object) else last.subject
        else:
            clauses.append(clause)
    return clauses


def _clause(
    sentence: Sentence,
    frame: Frame,
    following: Frame | None,
    framenet: Mapping[str, str],
    meanings: Meanings,
) -> Clause:
    words, verb = sentence.lowered, frame.predicate
    roleset = frame.sense or f"{frame.lemma or words[verb]}.01"
    lemma, _, number = roleset.rpartition(".")
    stem, *particles = lemma.split("_")

    # A hyphenated verb is several words.
    own_end = next((after for _, first, after in frame.spans if first == verb), verb + 1)
    end = verb + dict(hyphenated_runs(words[verb:own_end])).get(0, 1)
    is_infinitive = following is not None and following.predicate == end + 1
    is_preposition = sentence.letters.startswith("i" if is_infinitive else ("i", "t"), end)
    if is_preposition or words[end : end + 1] == ["as"]:
        particles = [words[end]]
        end += 1
    own_ends = (
        after for role, first, after in frame.spans if role in PREDICATE_ROLES and first <= end
    )
    end = max(end, *own_ends, verb + 1)

    secondary = [sentence.heads.of(a, b) for role, a, b in frame.spans if role in _SECONDARY_ROLES]
    spans = with_light_noun(frame, sentence.frames)
    core = sorted({span for span in spans if span[0] in CORE_ROLES})
    for span in list(core) if stem in _COPULAS else ():
        adjective = _predicative(sentence, *span[1:]) if span[1] > verb else None
        if adjective is not None:
            secondary.append(adjective)
            core.remove(span)
    additions = dict.fromkeys([*particles, *(words[position] for position in secondary[:1])])

    things = [span for span in core if _is_thing(sentence, span)]
    subject, direct_object = subject_and_object(
        things, verb, is_passive(frame, sentence.heads, meanings)
    )
    negated = verb in sentence.negated
    name = framenet.get(roleset) or framenet.get(f"{stem}.{number}") or f"{stem}.{number}"
    return Clause(
        [NEGATION * negated + name + "".join(f"[{word}]" for word in additions)],
        [verb],
        end,
        subject,
        direct_object,
        {verb, *(n for _, start, after in spans for n in range(start, after))},
    )


def _is_thing(sentence: Sentence, span: Span) -> bool:
    """The "back" of "went back to the deli" is none."""
    head = sentence.heads.of(*span[1:])
    is_direction = sentence.lowered[head] == "back" and head == span[1]
    is_function_word = sentence.letters[head] in "irtbsakxq" and not is_name(sentence, head)
    return not (is_direction or is_function_word)


def _predicative(sentence: Sentence, start: int, end: int) -> int | None:
    """Where the adjective stands, if the argument is such as "very proud of her"."""
    match = _PREDICATIVE.match(sentence.letters, start, end)
    if match is None:
        return None
    position = match.start(match.lastindex or 0)
    known = parts_of_speech[sentence.lowered[position]]
    is_noun = match[1] == "n" and "NOUN" in known and "ADJ" not in known
    return None if is_noun else position
