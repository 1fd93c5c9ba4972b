"""The JSON that goes into the labeler and the JSON that comes out."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from allennlp.common.util import JsonDict

from allennlp_srl_tc.labeling.frames import (
    KINDS,
    PREDICATE_ROLE,
    PREDICATE_ROLES,
    VERB,
    Annotated,
    Frame,
    check_kinds,
    choose_spans,
    spans_to_tags,
    tags_to_spans,
)
from allennlp_srl_tc.labeling.hyphens import hyphenated_runs
from allennlp_srl_tc.text.files import InputError
from allennlp_srl_tc.text.records import whole_number
from allennlp_srl_tc.text.sentences import split_sentences
from allennlp_srl_tc.text.words import Offsets, paragraph_starts, split_words

# Each predicate has a tag for each word of the text, so a record grows with the square of it.
MAX_RECORD_WORDS = 20_000


@dataclass(frozen=True)
class Request:
    """A checked input: its words, any predicates that the caller named, and its own keys."""

    text: str
    words: Sequence[str]
    offsets: Sequence[Offsets]
    predicates: tuple[int, ...] | None
    given: Mapping[str, Any]

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return split_sentences(self.words, paragraph_starts(self.text, self.offsets))


Text = str | Sequence[str] | Mapping[str, Any] | Request


def to_request(item: Text) -> Request:
    """Takes a string, a list of tokens, or an object with `sentence` or `tokens`."""
    if isinstance(item, Request):
        return item
    given: Mapping[str, Any] = {}
    if isinstance(item, str):
        text, tokens = item, None
    elif isinstance(item, Mapping):
        given = item
        text, tokens = given.get("sentence"), given.get("tokens")  # type: ignore[assignment]
        if text is None and tokens is None:
            raise InputError(f"expected the key 'sentence' or 'tokens', got {list(given)}")
        if not isinstance(text, str | None):
            raise InputError(f"expected 'sentence' to be a string, got {text!r:.40}")
    else:
        text, tokens = None, _strings(item, "a text to be a string or")

    if tokens is None:
        words, offsets = split_words(text or "")
    else:
        words = _strings(tokens, "'tokens' to be")
        text = " ".join(words) if text is None else text
        offsets = _find_tokens(text, words)
    if len(words) > MAX_RECORD_WORDS:
        raise InputError(
            f"a text of {len(words):,} words is past the limit of {MAX_RECORD_WORDS:,}; "
            "give each paragraph its own record"
        )
    predicates = given.get("predicates")
    if predicates is not None:
        if not isinstance(predicates, list | tuple):
            raise InputError(f"expected 'predicates' to be a list, got {predicates!r:.40}")
        predicates = tuple(sorted({_word_index(index, words) for index in predicates}))
    return Request(text or "", words, offsets, predicates, given)


def to_record(request: Request, frames: Sequence[Frame], competing: Collection[str]) -> JsonDict:
    words = request.words
    chosen = choose_spans(frames, request.sentences, competing)
    record = {
        "words": list(words),
        "offsets": list(map(list, request.offsets)),
        "tags": spans_to_tags(chosen, len(words)),
        "verbs": [_describe(request, frame) for frame in frames],
    }
    passed = {}
    for key, value in request.given.items():
        if key in record:  # The caller's own `tags`, say, must not be lost.
            while key in request.given:
                key = f"input_{key}"
        passed[key] = value
    return passed | record


def from_record(record: JsonDict) -> Annotated:
    """Reads our output back, or that of AllenNLP's SRL predictor."""
    words = _strings(record.get("words"), "'words' to be")
    verbs = record.get("verbs")
    if not isinstance(verbs, list):
        raise InputError(f"expected 'verbs' to be a list, got {verbs!r:.40}")
    frames = []
    for verb in verbs:
        tags = verb.get("tags") if isinstance(verb, dict) else None
        if not isinstance(tags, list) or len(tags) != len(words):
            raise InputError(f"expected each verb to have {len(words)} 'tags', one for each word")
        spans = tags_to_spans(tags, lenient=True)
        own = (start for role, start, _ in spans if role == PREDICATE_ROLE)
        spelled = (n for n, word in enumerate(words) if word == verb.get("verb"))
        index = verb["index"] if "index" in verb else next(itertools.chain(own, spelled), None)
        predicate = _word_index(index, words)
        kind = verb.get("kind", VERB)
        if kind not in KINDS:
            raise InputError(f"expected a 'kind' among {', '.join(KINDS)}, got {kind!r}")
        frames.append(Frame(predicate, spans, kind, verb.get("lemma"), verb.get("sense")))
    unannotated = record.get("unannotated_verbs", [])
    if not isinstance(unannotated, list):
        raise InputError(f"expected 'unannotated_verbs' to be a list, got {unannotated!r:.40}")
    positions = frozenset(_word_index(index, words) for index in unannotated)
    return Annotated(words, frames, (), _annotated_kinds(record), positions)


def _annotated_kinds(record: JsonDict) -> frozenset[str] | None:
    kinds = record.get("annotated_kinds")
    if kinds is None:  # The labeler looks for no predicates beside those that a caller names.
        return None if record.get("predicates") is None else frozenset()
    if not isinstance(kinds, list | str):
        raise InputError(f"expected 'annotated_kinds' to be a list, got {kinds!r:.40}")
    return check_kinds(kinds) if kinds else frozenset()


def _describe(request: Request, frame: Frame) -> JsonDict:
    words, offsets = request.words, request.offsets
    bracketed = list(words)
    arguments = []
    verb = words[frame.predicate]
    for (role, first, after), confidence in zip(frame.spans, frame.confidences, strict=True):
        bracketed[first] = f"[{role}: {bracketed[first]}"
        bracketed[after - 1] += "]"
        if role not in PREDICATE_ROLES:
            start, end = offsets[first][0], offsets[after - 1][1]
            text = request.text[start:end]
            arguments.append(
                {"role": role, "text": text, "start": start, "end": end, "confidence": confidence}
            )
        elif first == frame.predicate and after - first > 2:
            runs = hyphenated_runs(words[first:after])
            verb = "".join(words[first : first + dict(runs).get(0, 1)])
    return {
        "verb": verb,
        "index": frame.predicate,
        "kind": frame.kind,
        "lemma": frame.lemma,
        "sense": frame.sense,
        "tags": spans_to_tags(frame.spans, len(words)),
        "description": " ".join(bracketed),
        "arguments": arguments,
    }


def _strings(value: Any, subject: str) -> list[str]:
    if not isinstance(value, list | tuple) or not all(isinstance(word, str) for word in value):
        raise InputError(f"expected {subject} a list of strings, got {value!r:.40}")
    return list(value)


def _word_index(given: Any, words: Sequence[str]) -> int:
    index = whole_number(given)
    if index is None:
        raise InputError(f"expected a predicate's index to be a whole number, got {given!r:.40}")
    if not 0 <= index < len(words):
        raise InputError(
            f"predicate index {index!r} is out of range: the text has {len(words)} words, "
            "numbered from 0"
        )
    return index


def _find_tokens(text: str, tokens: Sequence[str]) -> list[Offsets]:
    offsets = []
    end = 0
    for token in tokens:
        start = text.find(token, end)
        if start < 0:
            raise InputError(f"the token {token!r} is not in 'sentence' after character {end}")
        end = start + len(token)
        offsets.append((start, end))
    return offsets
