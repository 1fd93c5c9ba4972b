"""Turns what the frame files say into vectors, so that like rolesets share what is learned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
import torch
import transformers
from allennlp.common import FromParams

from allennlp_srl_tc.labeling.frame_files import NUMBERED_ROLES, Roleset
from allennlp_srl_tc.layers.precision import bfloat16_if
from srl_tc.jobs.streams import length_batches

# PropBank's commoner function tags: agent, patient, goal, and so on.
FUNCTIONS = ("PAG", "PPT", "GOL", "PRD", "MNR", "DIR", "VSP", "LOC", "EXT", "CAU", "COM", "PRP")
NO_ROLE, OTHER_FUNCTION = 0, len(FUNCTIONS) + 1
# Vectors are stored as int8, with this many steps to a standard deviation.
STEPS = 16
_MEANING_WIDTH, _ROLE_WIDTH = 96, 32
_LONGEST_TEXT = 48


class Descriptions(NamedTuple):
    """Arrays with a row for each roleset.

    `meanings` is (rolesets, width). `roles` is (rolesets, 6, width) and `functions` is
    (rolesets, 6), for `ARG0` to `ARG5`; both are zero for a role that the roleset lacks. `priors`
    is (rolesets, 2): its rank among its lemma's rolesets, and how many releases have it.
    """

    meanings: numpy.ndarray
    roles: numpy.ndarray
    functions: numpy.ndarray
    priors: numpy.ndarray


class Describer(FromParams):
    """Reads the frame files' texts with a sentence encoder, once, when training starts.

    AllenNLP drops `pretrained_file` when it loads an archive, which holds the vectors by then.
    """

    def __init__(self, pretrained_file: str = "sentence-transformers/all-MiniLM-L6-v2") -> None:
        self._name = pretrained_file

    def __call__(self, rolesets: Sequence[Roleset]) -> Descriptions:
        shape = (len(rolesets), NUMBERED_ROLES)
        functions = numpy.full(shape, NO_ROLE, numpy.int8)
        role_texts = []
        for row, roleset in zip(functions, rolesets, strict=True):
            for number in range(NUMBERED_ROLES):
                if role := roleset.roles.get(f"ARG{number}"):
                    known = role[1] in FUNCTIONS
                    row[number] = 1 + FUNCTIONS.index(role[1]) if known else OTHER_FUNCTION
                    role_texts.append(role[0].lower())
        roles = numpy.zeros((*shape, _ROLE_WIDTH), numpy.int8)
        roles[functions != NO_ROLE] = self._vectors(role_texts, _ROLE_WIDTH)
        meanings = self._vectors([*map(_summary, rolesets)], _MEANING_WIDTH)
        return Descriptions(meanings, roles, functions, _priors(rolesets))

    @torch.inference_mode()
    def _vectors(self, texts: Sequence[str], width: int) -> numpy.ndarray:
        """The leading principal components of each text's mean state."""
        distinct = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        tokenizer = transformers.AutoTokenizer.from_pretrained(self._name)
        with torch.random.fork_rng(devices=[]):
            encoder = transformers.AutoModel.from_pretrained(self._name)
        pieces = tokenizer(list(distinct), truncation=True, max_length=_LONGEST_TEXT)["input_ids"]
        means = torch.zeros(len(distinct), encoder.config.hidden_size)
        for batch in length_batches([*map(len, pieces)], 2048, padded=False):
            with bfloat16_if(True, means.device):
                means[batch] = encoder(torch.tensor([pieces[n] for n in batch]))[0].float().mean(1)
        means = torch.nn.functional.normalize(means)
        means -= means.mean(0)
        components = means @ torch.linalg.eigh(means.T @ means)[1].flip(1)[:, :width]
        components *= STEPS / components.square().mean().sqrt().clamp_min(1e-9)
        components = torch.nn.functional.pad(components, (0, width - components.size(1)))
        return components.round().clamp(-127, 127).char().numpy()[[distinct[t] for t in texts]]


def _summary(roleset: Roleset) -> str:
    roles = "; ".join(meaning for meaning, _ in roleset.roles.values())
    return f"{roleset.meaning}. {roles}"


def _priors(rolesets: Sequence[Roleset]) -> numpy.ndarray:
    """The rolesets are in order, so those of one lemma stand together."""
    priors = numpy.zeros((len(rolesets), 2), numpy.int8)
    lemma, rank = None, 0
    for row, roleset in zip(priors, rolesets, strict=True):
        previous, lemma = lemma, roleset.sense.rpartition(".")[0]
        rank = rank + 1 if lemma == previous else 0
        row[:] = min(rank, 5), min(roleset.releases, 5)
    return priors
