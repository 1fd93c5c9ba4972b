"""How each word of one text relates to each word of another."""

import itertools
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

# A pair of predicates counts 1/e as much for each tenth by which it is less alike than the best.
_PREDICATE_SHARPNESS = 10
_IDENTICAL = 0.9999


class Relations(NamedTuple):
    """Each of shape (rows, words, other words), from 0 to 1, and 0 for padding."""

    present: Tensor
    same_word: Tensor
    similarity: Tensor
    same_role: Tensor  # Under predicates that align.
    other_argument: Tensor  # Different numbered arguments of such predicates.

    def transposed(self) -> "Relations":
        return Relations(*(matrix.mT for matrix in self))


@torch.no_grad()
def relate(keys: Tensor, vectors: Tensor, other_keys: Tensor, other_vectors: Tensor) -> Relations:
    """From the `word_alignment` indexer's keys and the word vectors of two texts."""
    words, others = keys[:, :, None, 0], other_keys[:, None, :, 0]
    present = (words != 0) & (others != 0)
    same_word = ((words == others) & present).float()
    with torch.autocast(keys.device.type, enabled=False):
        cosine = normalize(vectors.float(), dim=2) @ normalize(other_vectors.float(), dim=2).mT
    # Different words with one vector are both unknown, which does not make them alike.
    similarity = torch.maximum(cosine * (present & (cosine < _IDENTICAL)), same_word)

    aligned = _aligned_predicates(similarity, _predicates(keys), _predicates(other_keys))
    same_role, other_argument = torch.zeros_like(aligned), torch.zeros_like(aligned)
    rows = torch.arange(len(keys), device=keys.device)[:, None, None]
    # One pair of frames at a time, so that memory does not grow with their number.
    for (role, predicate), (other_role, other_predicate) in itertools.product(
        _frames(keys[:, :, None]), _frames(other_keys[:, None])
    ):
        weight, same = aligned[rows, predicate, other_predicate], role == other_role
        same_role = torch.maximum(same_role, weight * (same & (role != 0)))
        swapped = ~same & (role < 0) & (other_role < 0)
        other_argument = torch.maximum(other_argument, weight * swapped)
    return Relations(present.float(), same_word, similarity, same_role, other_argument)


def _frames(keys: Tensor) -> list[tuple[Tensor, Tensor]]:
    """Each frame's roles and predicate positions."""
    return [(keys[..., column], keys[..., column + 1]) for column in range(1, keys.size(-1), 2)]


def _predicates(keys: Tensor) -> Tensor:
    """Which words are the predicate of a frame."""
    positions = torch.arange(keys.size(1), device=keys.device)[:, None]
    return ((keys[:, :, 2::2] == positions) & (keys[:, :, 1::2] != 0)).any(dim=2)


def _aligned_predicates(similarity: Tensor, predicates: Tensor, others: Tensor) -> Tensor:
    """1 for two predicates that are each other's best match, and less the better another is."""
    both = predicates[:, :, None] & others[:, None]
    scores = similarity * both
    best = torch.maximum(scores.amax(dim=1, keepdim=True), scores.amax(dim=2, keepdim=True))
    return (_PREDICATE_SHARPNESS * (scores - best)).exp() * both
