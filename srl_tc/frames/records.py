"""A text's frames as JSON, which extends that of AllenNLP's SRL predictor."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import orjson

from srl_tc.files.outputs import json_line, on_one_line
from srl_tc.frames.frame import PREDICATE_ROLES, VERB, Frame, choose_spans, spans_to_tags
from srl_tc.frames.grammar import lend_subjects, negated_predicates
from srl_tc.frames.heads import Heads
from srl_tc.frames.hyphens import HYPHENS, hyphenated_runs
from srl_tc.frames.meanings import NO_MEANING, Meanings, role_meaning
from srl_tc.frames.requests import Request

Record = dict[str, Any]

LONG_RECORD_WORDS = 2000


class Analysis:
    """A request with its frames, and what follows from them: heads, negation and meanings.

    # Parameters

    frames : All that the labeler found. Heads need them all, though only some may be listed.
    kinds : The kinds of predicate to list; by default all.
    """

    def __init__(
        self,
        request: Request,
        frames: Sequence[Frame],
        meanings: Meanings,
        kinds: Collection[str] | None = None,
    ) -> None:
        self.request, self.meanings = request, meanings
        self.heads = Heads(request.words, frames)
        self.frames = self.listed = lend_subjects(frames, self.heads, meanings)
        self.negated = negated_predicates(self.frames, self.heads)
        self._competing = kinds or (VERB,)
        if kinds and request.predicates is None:
            self.listed = [frame for frame in self.frames if frame.kind in kinds]

    def record(self) -> Record:
        own = self._text_record() | {"verbs": [*map(self.describe, self.listed)]}
        return beside(self.request.given, own) if self.request.given else own

    def json_pieces(self) -> Iterator[str]:
        """One line in all. A long text's comes a frame at a time, since it grows quadratically."""
        own: Record = self._text_record() | {"verbs": []}
        passed = {k: v for k, v in beside(self.request.given, own).items() if k not in own}
        # The user's values may be beyond orjson, as huge numbers and broken characters are.
        opening = json_line(passed).removesuffix("}\n") + "," if passed else "{"
        if len(self.request.words) <= LONG_RECORD_WORDS:
            own["verbs"] = [*map(self.describe, self.listed)]
            yield f"{opening}{_to_json(own)[1:]}\n"
            return
        yield opening + _to_json(own)[1:].removesuffix("]}")
        for number, frame in enumerate(self.listed):
            yield ("," if number else "") + _to_json(self.describe(frame))
        yield "]}\n"

    def _text_record(self) -> Record:
        request = self.request
        chosen = choose_spans(self.listed, request.sentences, self._competing)
        return {
            "words": list(request.words),
            "offsets": list(map(list, request.offsets)),
            "tags": spans_to_tags(chosen, len(request.words)),
        }

    def describe(self, frame: Frame) -> Record:
        text, words, offsets, _, _, _, base, _ = self.request
        meaning, numbered = self.meanings.get(frame.sense or "", NO_MEANING)
        bracketed = list(words)
        arguments = []
        for (role, first, after), confidence in zip(frame.spans, frame.confidences, strict=True):
            bracketed[first] = f"[{role}: {bracketed[first]}"
            bracketed[after - 1] += "]"
            if role not in PREDICATE_ROLES:
                start, end = offsets[first][0], offsets[after - 1][1]
                arguments.append(
                    {
                        "role": role,
                        "meaning": role_meaning(role, numbered),
                        "text": text[start - base : end - base],
                        "head": words[self.heads.of(first, after)],
                        "start": start,
                        "end": end,
                        "confidence": confidence,
                    }
                )
        return {
            "verb": self.predicate_of(frame),
            "index": frame.predicate,
            "kind": frame.kind,
            "lemma": frame.lemma,
            "sense": frame.sense,
            "meaning": meaning,
            "negated": frame.predicate in self.negated,
            "confidence": frame.confidence,
            "tags": spans_to_tags(frame.spans, len(words)),
            "description": " ".join(bracketed),
            "arguments": arguments,
        }

    def predicate_of(self, frame: Frame) -> str:
        """Its word, or all the words of one with hyphens."""
        words, first = self.request.words, frame.predicate
        if first + 2 >= len(words) or words[first + 1] not in HYPHENS:
            return words[first]
        after = next((end for _, start, end in frame.spans if start == first), first)
        return "".join(words[first : first + dict(hyphenated_runs(words[first:after])).get(0, 1)])


def _to_json(record: Record) -> str:
    """With Python's own encoder, this would be a fifth of all work outside the network."""
    return on_one_line(orjson.dumps(record).decode())


def beside(given: Mapping[str, Any], own: Record) -> Record:
    """Both sets of keys. The caller's own `tags`, say, are kept as `input_tags`."""
    if own.keys().isdisjoint(given):
        return {**given, **own}
    passed = {}
    for key, value in given.items():
        if key in own:
            while key in given:
                key = f"input_{key}"
        passed[key] = value
    return passed | own
