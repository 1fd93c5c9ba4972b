"""The network's stage that scores rolesets, and tells the role stage what their roles mean."""

import torch
from torch import Tensor, nn

from allennlp_srl_tc.labeling.descriptions import OTHER_FUNCTION, STEPS, Descriptions
from allennlp_srl_tc.labeling.frame_files import NUMBERED_ROLES
from allennlp_srl_tc.labeling.network import pick
from srl_tc.labeler.described_lexicon import FITS

IMPOSSIBLE = -1e4


class SenseStage(nn.Module):
    """Scores each of a predicate's rolesets by a vector that is learned for it."""

    def __init__(self, width: int, senses: int, sense_width: int = 64) -> None:
        super().__init__()
        self.query = nn.Linear(width, sense_width)
        self.senses = nn.Embedding(max(senses, 1), sense_width)
        nn.init.zeros_(self.senses.weight)  # Rolesets never seen tie, and the first one wins.

    def forward(
        self,
        states: Tensor,
        rows: Tensor,
        predicates: Tensor,
        candidates: Tensor,
        fits: Tensor,
        mask: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """The last three inputs and the scores are (predicates, candidates).

        Also returns the slots, (predicates, 6, slot width), which describe the numbered roles.
        """
        predicate = pick(states, rows, predicates)
        scores = self._score(predicate, candidates, fits).masked_fill(~mask, IMPOSSIBLE)
        return scores, self._slots(candidates, scores.detach().softmax(1) * mask)

    def _score(self, predicate: Tensor, candidates: Tensor, fits: Tensor) -> Tensor:
        return _dot(self.senses(candidates), self.query(predicate))

    def _slots(self, candidates: Tensor, probabilities: Tensor) -> Tensor:
        return probabilities[:, :1, None]  # Nothing reads it.


class DescribedSenseStage(SenseStage):
    """Also scores a roleset by what its frame file says, which serves for those never seen."""

    slot_width = 48
    # Without its own vector at times, a roleset must be known by its description.
    _OWN_VECTOR_DROPOUT = 0.3
    meanings: Tensor
    roles: Tensor
    functions: Tensor
    priors: Tensor

    def __init__(self, width: int, descriptions: Descriptions) -> None:
        super().__init__(width, len(descriptions.meanings), sense_width=32)
        for name, array in descriptions._asdict().items():
            self.register_buffer(name, torch.tensor(array), persistent=False)
        meaning_width, role_width = self.meanings.size(1), self.roles.size(2)
        self.meaning_query = nn.Linear(width, meaning_width)
        self.function = nn.Embedding(OTHER_FUNCTION + 1, role_width)
        self.slot = nn.Sequential(
            nn.Linear(2 * role_width, 96), nn.ReLU(), nn.Linear(96, self.slot_width)
        )
        self.traits = nn.Embedding(FITS + 12, 32)
        nn.init.normal_(self.traits.weight, std=0.05)
        self.signature = nn.Linear(meaning_width + NUMBERED_ROLES * self.slot_width, 32)
        self.signature_query = nn.Linear(width, 32)
        self.meaning_weight = nn.Parameter(torch.tensor(0.5))

    def score_every_meaning(self, predicate: Tensor) -> Tensor:
        """A second task: most words have one roleset, which still teaches what its text means."""
        return self._meaning_query(predicate) @ self.meanings.T.float()

    def _meaning_query(self, predicate: Tensor) -> Tensor:
        return self.meaning_query(predicate) / (STEPS * 4)

    def _score(self, predicate: Tensor, candidates: Tensor, fits: Tensor) -> Tensor:
        own = super()._score(predicate, candidates, fits)
        if self.training:
            own = own * (torch.rand_like(own[:, :1]) > self._OWN_VECTOR_DROPOUT)
        meanings, priors = self.meanings[candidates].float(), self.priors[candidates].long()
        described = torch.cat([meanings / STEPS, self._describe_roles(candidates).flatten(2)], 2)
        signatures = self.signature(described) / 4 + self.traits(fits)
        signatures = signatures + self.traits(FITS + priors[..., 0])
        signatures = signatures + self.traits(FITS + 6 + priors[..., 1])
        alike = self.meaning_weight * _dot(meanings, self._meaning_query(predicate))
        return own + alike + _dot(signatures, self.signature_query(predicate))

    def _slots(self, candidates: Tensor, probabilities: Tensor) -> Tensor:
        return (self._describe_roles(candidates) * probabilities[:, :, None, None]).sum(1)

    def _describe_roles(self, candidates: Tensor) -> Tensor:
        functions = self.function(self.functions[candidates].long())
        return self.slot(torch.cat([self.roles[candidates].float() / STEPS, functions], dim=3))


def _dot(candidates: Tensor, query: Tensor) -> Tensor:
    return (candidates * query.unsqueeze(1)).sum(dim=2)
