"""The two attention layers of Clark and Gardner's BiDAF."""

import torch
from torch import Tensor, nn

_MASKED = -1e4
_QUERIES_PER_BLOCK = 256


class Trilinear(nn.Module):
    """The similarity w · [x; y; x * y] of every x and y, without building their concatenation."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(nn.init.xavier_uniform_(torch.empty(3, width)))

    def forward(self, xs: Tensor, ys: Tensor) -> Tensor:
        for_x, for_y, for_product = self.weights
        # x · (w_xy * y + w_x) + w_y · y
        return torch.baddbmm((ys @ for_y).unsqueeze(1), xs, (ys * for_product + for_x).mT)


class BiAttention(nn.Module):
    """Joins each word of the passage with the question's words like it, and projects the result."""

    def __init__(self, width: int, output_width: int) -> None:
        super().__init__()
        self.similarity = Trilinear(width)
        self.projection = nn.Linear(4 * width, output_width)

    def forward(
        self, passage: Tensor, question: Tensor, passage_mask: Tensor, question_mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Returns the new passage, and its attention over the question."""
        scores = self.similarity(passage, question).masked_fill(~question_mask[:, None], _MASKED)
        attention = scores.softmax(dim=2)
        attended = attention @ question
        salience = scores.amax(dim=2).masked_fill(~passage_mask, _MASKED).softmax(dim=1)
        summary = salience.unsqueeze(1) @ passage
        merged = torch.cat([passage, attended, passage * attended, passage * summary], dim=2)
        return self.projection(merged).relu(), attention


class SelfAttention(nn.Module):
    """Joins each word with the other words like it, among those at most `reach` words away.

    The limit keeps time and memory linear in the length of the passage.
    """

    def __init__(self, width: int, output_width: int, reach: int) -> None:
        super().__init__()
        self.similarity = Trilinear(width)
        self.projection = nn.Linear(3 * width, output_width)
        self._reach = reach

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        positions = torch.arange(states.size(1), device=states.device)
        blocks = []
        for start in range(0, states.size(1), _QUERIES_PER_BLOCK):
            queries = slice(start, start + _QUERIES_PER_BLOCK)
            keys = slice(max(start - self._reach, 0), queries.stop + self._reach)
            distances = (positions[queries, None] - positions[keys]).abs()
            hidden = (distances == 0) | (distances > self._reach) | ~mask[:, None, keys]
            scores = self.similarity(states[:, queries], states[:, keys])
            blocks.append(scores.masked_fill(hidden, _MASKED).softmax(dim=2) @ states[:, keys])
        # The only word of a passage has nothing to attend to.
        attended = torch.cat(blocks, dim=1) * (mask.sum(dim=1) > 1)[:, None, None]
        return self.projection(torch.cat([states, attended, states * attended], dim=2)).relu()
