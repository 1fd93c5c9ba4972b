"""Reads frames back from the records of `srl-label`, or of AllenNLP's SRL predictor."""

import itertools
from collections.abc import Mapping
from typing import Any

from srl_tc.files.errors import InputError
from srl_tc.frames.frame import (
    KINDS,
    PREDICATE_ROLE,
    VERB,
    Annotated,
    Frame,
    check_kinds,
    tags_to_spans,
)
from srl_tc.frames.requests import list_of_strings, word_index


def from_record(record: Mapping[str, Any]) -> Annotated:
    words = list_of_strings(record.get("words"), "'words' to be")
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
        predicate = word_index(index, words)
        kind = verb.get("kind", VERB)
        if kind not in KINDS:
            raise InputError(f"expected a 'kind' among {', '.join(KINDS)}, got {kind!r}")
        frames.append(Frame(predicate, spans, kind, verb.get("lemma"), verb.get("sense")))
    unannotated = record.get("unannotated_verbs", [])
    if not isinstance(unannotated, list):
        raise InputError(f"expected 'unannotated_verbs' to be a list, got {unannotated!r:.40}")
    positions = frozenset(word_index(index, words) for index in unannotated)
    return Annotated(words, frames, (), _annotated_kinds(record), positions)


def _annotated_kinds(record: Mapping[str, Any]) -> frozenset[str] | None:
    kinds = record.get("annotated_kinds")
    if kinds is None:  # The labeler looks for no predicates beside those that a caller names.
        return None if record.get("predicates") is None else frozenset()
    if not isinstance(kinds, list | str):
        raise InputError(f"expected 'annotated_kinds' to be a list, got {kinds!r:.40}")
    return check_kinds(kinds) if kinds else frozenset()
