"""Unigram and bigram counts of frames, for narrative cloze."""

from collections import Counter

import scipy.sparse
import torch
from overrides import overrides
from torch import Tensor, nn

from allennlp_srl_tc.fes.indexing import UNKNOWN_FRAME

_BIGRAM_SHARE = 0.7


class FrameCounts(nn.Module):
    """Counts what training sees, and is saved with the weights. Only shares of counts are used,
    so the number of epochs does not matter."""

    def __init__(self, frames: int) -> None:
        super().__init__()
        self._frames = frames
        self._bigrams: Counter[int] = Counter()
        self._matrix: scipy.sparse.csr_array | None = None

    def count(self, previous: Tensor, frames: Tensor, counted: Tensor) -> None:
        keys = (previous * self._frames + frames).masked_fill(~counted, -1).tolist()
        self._bigrams.update(key for key in keys if key >= 0)
        self._matrix = None

    def forward(self, previous: Tensor) -> dict[str, Tensor]:
        """The probability of each frame after each of these, by each baseline."""
        if self._matrix is None:
            keys, counts = self.get_extra_state().numpy().T
            shape = (self._frames, self._frames)
            self._matrix = scipy.sparse.csr_array((counts, divmod(keys, self._frames)), shape)
        unigram, bigram = (
            nn.functional.normalize(torch.as_tensor(counts, device=previous.device).float(), 1, -1)
            for counts in (self._matrix.sum(0), self._matrix[previous.cpu().numpy()].toarray())
        )
        return {"unigram": unigram.expand_as(bigram), "bigram": unigram.lerp(bigram, _BIGRAM_SHARE)}

    @overrides
    def get_extra_state(self) -> Tensor:
        return torch.tensor([*self._bigrams.items()], dtype=torch.long).view(-1, 2)

    @overrides(check_signature=False)
    def set_extra_state(self, state: Tensor) -> None:
        self._bigrams, self._matrix = Counter(dict(state.tolist())), None


def recalled(probabilities: Tensor, frames: Tensor, rank: int) -> Tensor:
    """Whether each right frame is among the `rank` likeliest. Ties and unknown frames miss."""
    own = probabilities.gather(1, frames[:, None])
    rivals = (probabilities[:, UNKNOWN_FRAME + 1 :] >= own).sum(dim=1)
    return (rivals <= rank) & (frames > UNKNOWN_FRAME)
