"""By how much "no answer" must lead the best span, chosen on a run's validation data."""

import itertools
from collections.abc import Sequence
from typing import Any

import torch
from allennlp_models.rc.tools.squad import compute_f1
from overrides import overrides


class NoAnswerThreshold(torch.nn.Module):
    """A difference of log probabilities. Only a model in training `may_learn` another, so that
    `evaluate` never fits one to a test set."""

    value: torch.Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("value", torch.tensor(0.0))
        self.may_learn = False
        self._seen: list[tuple[float, float]] = []

    def observe(
        self, leads: Sequence[float], answers: Sequence[str], gold: Sequence[Sequence[str]]
    ) -> None:
        """Notes how much F1 each question gains if its best span is given."""
        for lead, answer, texts in zip(leads, answers, gold, strict=True):
            gain = max((compute_f1(answer, text) for text in texts), default=-1)
            self._seen.append((lead, gain))

    def choose(self) -> None:
        """Takes the threshold with the best F1, if questions of both kinds were seen."""
        seen, self._seen = sorted(self._seen), []
        if len({gain < 0 for _, gain in seen}) == 2:
            leads = [seen[0][0] - 1, *(lead for lead, _ in seen), seen[-1][0] + 1]
            totals = itertools.accumulate((gain for _, gain in seen), initial=0.0)
            cuts = zip(totals, itertools.pairwise(leads), strict=True)
            _, ends = max((total, (a, b)) for total, (a, b) in cuts if a < b)
            self.value.fill_(sum(ends) / 2)

    @overrides(check_signature=False)
    def _load_from_state_dict(self, state: dict[str, Any], prefix: str, *args: Any) -> None:
        state.setdefault(prefix + "value", torch.tensor(0.0))  # Stored archives may have none.
        super()._load_from_state_dict(state, prefix, *args)
