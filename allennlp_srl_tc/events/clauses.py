"""From a sentence's frames to clauses: enriched verbs, compounds, subjects and objects."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from allennlp_srl_tc.events.event import NEGATION
from allennlp_srl_tc.events.phrases import Sentence
from srl_tc.frames.frame import CORE_ROLES, PREDICATE_ROLES, VERB, Frame
from srl_tc.frames.grammar import PASSIVE_AUXILIARIES, subject_and_object, with_light_noun
from srl_tc.frames.hyphens import hyphenated_runs

_SECONDARY_ROLES = ("ARGM-PRD", "ARGM-PRR")
_COPULAS = "be become feel get grow look remain seem sound stay taste turn".split()
_CONJUNCTIONS = "although because if that whether while".split()
# What may stand between the verbs of a compound: "to", "not to", an adverb or a preposition.
_COMPOUND_GAP = re.compile(r"r?t|[ri]?")


@dataclass
class Clause:
    """One verb, or a compound of several. Numbers are positions of words."""

    parts: list[str]
    verbs: list[int]
    end: int
    subject: int | None
    object: int | None
    covered: set[int]


def find_clauses(sentence: Sentence, framenet: Mapping[str, str]) -> list[Clause]:
    """Auxiliaries, nouns and adjectives make no clauses."""
    frames = [frame for frame in sentence.frames if frame.kind == VERB]
    clauses: list[Clause] = []
    for frame, following in zip(frames, [*frames[1:], None], strict=False):
        clause = _clause(sentence, frame, following, framenet)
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
            last.subject = clause.subject if last.subject is None else last.subject
        else:
            clauses.append(clause)
    return clauses


def _clause(
    sentence: Sentence, frame: Frame, following: Frame | None, framenet: Mapping[str, str]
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
    if is_preposition and words[end] not in _CONJUNCTIONS:
        particles = [words[end]]
        end += 1
    own_ends = (
        after for role, first, after in frame.spans if role in PREDICATE_ROLES and first <= end
    )
    end = max(end, *own_ends, verb + 1)

    secondary = [sentence.head(a, b) for role, a, b in frame.spans if role in _SECONDARY_ROLES]
    spans = with_light_noun(frame, sentence.frames)
    core = sorted({span for span in spans if span[0] in CORE_ROLES})
    for span in list(core) if stem in _COPULAS else ():
        adjective = sentence.predicative(*span[1:]) if span[1] > verb else None
        if adjective is not None:
            secondary.append(adjective)
            core.remove(span)
    additions = dict.fromkeys([*particles, *(words[position] for position in secondary[:1])])

    pair = subject_and_object(core, verb, _is_passive(sentence, verb))
    subject, direct_object = (None if span is None else sentence.head(*span[1:]) for span in pair)
    negated = any(role == "ARGM-NEG" for role, _, _ in spans)
    name = framenet.get(roleset) or framenet.get(f"{stem}.{number}") or f"{stem}.{number}"
    return Clause(
        [NEGATION * negated + name + "".join(f"[{word}]" for word in additions)],
        [verb],
        end,
        subject,
        direct_object,
        {verb, *(n for _, start, after in spans for n in range(start, after))},
    )


def _is_passive(sentence: Sentence, verb: int) -> bool:
    before = len(sentence.letters[:verb].rstrip("r"))
    auxiliary = sentence.lowered[before - 1] if before else ""
    if auxiliary in PASSIVE_AUXILIARIES:
        return sentence.tags[verb] in ("VBN", "VBD", "JJ")
    return sentence.tags[verb] == "VBN" and auxiliary not in ("have", "has", "had", "'ve", "'d")
