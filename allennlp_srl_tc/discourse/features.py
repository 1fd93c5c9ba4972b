"""Named numbers that describe a relation: those of the base system, and those from FES-LM."""

from collections.abc import Iterable, Iterator
from typing import Any

import torch

from allennlp_srl_tc.discourse.relations import EXPLICIT, Relation
from allennlp_srl_tc.events.markers import candidate_markers
from allennlp_srl_tc.events.parsing import as_split
from allennlp_srl_tc.fes.indexing import Indexed, index_events
from allennlp_srl_tc.fes.model import load_fes_lm
from srl_tc.files.paths import PathLike
from srl_tc.jobs.streams import chunks
from srl_tc.text.words import plain

Features = dict[str, float]

_WORD_WEIGHT = 0.3
_CLASSES = {
    word: name
    for name, words in {
        "negation": "not n't no never nothing nobody neither",
        "modal": "can could may might must should will would 'll 'd",
        "past": "was were had did",
    }.items()
    for word in words.split()
}


def base_features(relation: Relation) -> Features:
    """Connectives, the edges of each argument and its words, each apart for explicit relations."""
    sides = [[plain(word).lower() for word in words] or [""] for words in relation[:2]]
    cues = [f"direction {relation.direction}", f"same sentence {relation.same_sentence}"]
    # A subordinate clause opens with its connective, and PDTB calls that clause Arg2.
    attached = sides[relation.direction == "1<2"]
    found = [" ".join(attached[a:b]) for a, b in candidate_markers(attached)]
    connective = relation.connective or (found[0] if found else attached[0])
    if relation.kind == EXPLICIT:
        cues += [f"connective {connective}", f"connective {connective} {relation.direction}"]
    cues.append(f"openings {sides[0][0]} {sides[1][0]}")
    shared = {word for word in sides[0] if len(word) > 3} & set(sides[1])
    cues.append(f"shared words {min(len(shared), 3)}")
    bag: Features = {}
    for side, words in enumerate(sides):
        opening = [word for word in words if word[:1].isalnum()] or words
        cues += [f"{side} opens {' '.join(opening[:size])}" for size in (1, 2, 3)]
        cues += [f"{side} first ends in {opening[0][-3:]}", f"{side} ends {words[-1]}"]
        cues.append(f"{side} length {len(words).bit_length()}")
        cues += [f"{side} marker {' '.join(words[a:b])}" for a, b in candidate_markers(words)]
        cues += [f"{side} has {_CLASSES[word]}" for word in words if word in _CLASSES]
        bag |= {f"{side} word {word}": _WORD_WEIGHT for word in words}
    return {f"kind {relation.kind}": 1.0} | _by_kind(relation, bag | dict.fromkeys(cues, 1.0))


class FesFeatures:
    """How likely an FES-LM finds each marker, and the second argument, after the first."""

    def __init__(self, archive: PathLike) -> None:
        # Runs with and without these features must draw the same random numbers.
        with torch.random.fork_rng(devices=[]):
            model, reader = load_fes_lm(archive)
        self._model = model.eval()
        self._reader: Any = reader

    def __call__(self, relations: Iterable[Relation], for_data_set: bool) -> Iterator[Features]:
        items = ((r, [[as_split(words) for words in r[:2] if words]]) for r in relations)
        parsed = self._reader.extractor.parse(items, self._reader.cache if for_data_set else None)
        for chunk in chunks(parsed, 256):
            pairs = [self._events(relation, sentences) for relation, [sentences] in chunk]
            for (relation, _), features in zip(chunk, self._features(pairs), strict=True):
                yield _by_kind(relation, features)

    def _events(self, relation: Relation, sentences: list) -> tuple[list[Indexed], list[Indexed]]:
        found = self._reader.extractor.sentence_events(sentences)
        first = found[0] if relation.first else []
        events = [self._reader.prepare(event) for own in found for event in own]
        indexed = index_events(events, self._model.vocab)
        return indexed[: len(first)], indexed[len(first) :]

    @torch.no_grad()
    def _features(self, pairs: list[tuple[list[Indexed], list[Indexed]]]) -> list[Features]:
        network = self._model.network
        names, ratios = network.marker_log_ratios([first for first, _ in pairs])
        results = [dict(zip(names, row, strict=True)) for row in ratios.tolist()]
        sizes = [len(second) for _, second in pairs]
        if any(sizes):
            encoded = network.encode_endings(pairs)
            # Scaled to about the size of the other features.
            columns = torch.stack(
                [network.log_probabilities(encoded) / 10, network.log_ratios(encoded)[0]]
            )
            for features, own in zip(results, columns.T.split(sizes), strict=True):
                means = own.mean(dim=0).tolist() if len(own) else ()
                features |= zip(
                    ("second's log probability", "second's log ratio"), means, strict=False
                )
        return results


def _by_kind(relation: Relation, features: Features) -> Features:
    group = "explicit" if relation.kind == EXPLICIT else "implicit"
    return {f"{group}: {name}": value for name, value in features.items()}
