"""A lexicon that knows what the frame files say: every form of an alias, meanings and roles."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from srl_tc.frames.frame import AUXILIARY, AUXILIARY_SENSES, CORE_ROLES, Frame, Span
from srl_tc.frames.hyphens import hyphenated_runs
from srl_tc.jobs.memo import Memo
from srl_tc.labeler.lexicon import Candidate, Lexicon, form_of, guessed_sense

# A candidate's `fit` has a bit for each of verb, noun and adjective, and then these.
KIND_BITS, OWN_LEMMA, _PARTICLE_NEXT, _PARTICLE_NEAR = 7, 8, 16, 32
HINTS, FITS = 8, 48
_WORDS_BEFORE, _WORDS_AFTER = 3, 8
_MISSING_ROLE_PENALTY = 2.0
# These are no words of their own, so the treebank keeps their hyphens inside the word.
_PREFIXES = frozenset("co de dis e inter mis pre re un".split())


class FormEntry(NamedTuple):
    """A roleset of a word form, provided that the `needed` words stand near it."""

    sense: int
    fit: int
    needed: Sequence[str]


class DescribedLexicon(Lexicon):
    """Knows every form of each roleset and what its roles mean, and joins hyphenated predicates.

    `source` is a JSON list of three parts: each roleset with its meaning and roles, the entries of
    each form; and the hints of each form.
    """

    name = "described"
    joins_hyphens = True

    def __init__(self, source: bytes) -> None:
        self.source = source
        self._rolesets, self._entries, self._hints = json.loads(source)
        self.meanings = {sense: (meaning, roles) for sense, meaning, roles in self._rolesets}
        self._hint_of_word = Memo(self._find_hint)
        self._particles, self._candidates = Memo(self._find_particles), Memo(self._find_candidates)
        self.senses = [sense for sense, _, _ in self._rolesets]
        self.sense_numbers = {sense: number for number, sense in enumerate(self.senses)}

    def candidates(self, words: Sequence[str], position: int, kind: str) -> list[Candidate]:
        """Those of every kind, since the network sees which kinds each one has."""
        form = _key(words[position])
        particles = self._particles[form]
        if not particles:
            return self._candidates[form, particles, None]
        before = words[max(0, position - _WORDS_BEFORE) : position]
        after = [*map(_key, words[position + 1 : position + 1 + _WORDS_AFTER])]
        near = particles.intersection([*map(_key, before), *after])
        return self._candidates[form, near, after[0] if after and after[0] in near else None]

    def _find_particles(self, form: str) -> frozenset[str]:
        return frozenset(word for _, _, needed in self._entries.get(form, ()) for word in needed)

    def _find_candidates(self, context: tuple[str, frozenset[str], str | None]) -> list[Candidate]:
        """From a form, those of its particles that are near it, and any that is the next word."""
        form, near, following = context
        fits: dict[int, int] = {}
        for sense, fit, needed in self._entries.get(form, ()):
            if near.issuperset(needed):
                if needed:
                    fit |= _PARTICLE_NEXT if needed[0] == following else _PARTICLE_NEAR
                fits[sense] = max(fit, fits.get(sense, 0))
        return [Candidate(*pair) for pair in fits.items()]

    def is_unopposed(self, candidate: Candidate, spans: Sequence[Span], kind: str) -> bool:
        sense, _, roles = self._rolesets[candidate.sense]
        for role, _, _ in spans:
            if role not in roles and role in CORE_ROLES:
                return False
        return (sense in AUXILIARY_SENSES) == (kind == AUXILIARY)

    def choose(
        self, words: Sequence[str], frame: Frame, scored: Sequence[tuple[Candidate, float]]
    ) -> str:
        """The best one that suits the kind. It counts against one to lack a role that was found."""
        if not scored:
            return guessed_sense(_key(words[frame.predicate]), frame.kind)
        found = {role for role, _, _ in frame.spans if role in CORE_ROLES}

        def merit(entry: tuple[Candidate, float]) -> tuple[bool, float]:
            sense, _, roles = self._rolesets[entry[0].sense]
            suits = (sense in AUXILIARY_SENSES) == (frame.kind == AUXILIARY)
            return suits, entry[1] - _MISSING_ROLE_PENALTY * len(found.difference(roles))

        return self.senses[max(scored, key=merit)[0].sense]

    def hints(self, words: Sequence[str]) -> list[int]:
        return [*map(self._hint_of_word.__getitem__, words)]

    def _find_hint(self, word: str) -> int:
        return self._hints.get(_key(word), 0)

    def compounds(self, words: Sequence[str]) -> list[tuple[int, int]]:
        """Such as `re - elected` and `fine - tuned`, but not `state - owned`, which is a frame."""
        return [
            (start, end)
            for start, end in hyphenated_runs(words)
            if _key(words[start]) in _PREFIXES or _key("".join(words[start:end])) in self._hints
        ]


def lookup_key(word: str) -> str:
    """Writers and the frame files both spell compounds with and without hyphens."""
    return form_of(word).translate({ord(hyphen): None for hyphen in "-‐‑"}) or "-"


_key = Memo(lookup_key).__getitem__
