"""The embedding of role tags."""

import torch
from torch import Tensor, nn

from srl_tc.files.errors import InputError
from srl_tc.pytorch.tags import PADDING_ID, ROLE_TAGS


class RoleEmbedding(nn.Module):
    """A vector for each role id, to add to a word's vector or to join to it. Padding gets zeros.

    ```python
    roles = RoleEmbedding(embedding_dim=16)
    states = torch.cat([word_vectors, roles(batch["role_ids"])], dim=-1)
    ```

    # Parameters

    max_frames : As in `RoleEncoder`. Above 1, a token's tag in each frame is embedded in
        `frame_dim` dimensions, and a layer fuses those vectors into one of `embedding_dim`.
    num_tags : How many ids there are; by default those of `ROLE_TAGS`.
    """

    def __init__(
        self,
        embedding_dim: int = 5,
        max_frames: int = 1,
        frame_dim: int = 10,
        num_tags: int = len(ROLE_TAGS),
    ) -> None:
        super().__init__()
        self.embedding_dim, self.max_frames = embedding_dim, max_frames
        width = embedding_dim if max_frames == 1 else frame_dim
        weight = nn.init.xavier_uniform_(torch.empty(num_tags, width))
        if max_frames > 1:
            self._fusion = nn.Linear(max_frames * frame_dim, embedding_dim)
            # The default scale is too small to pass a signal through a second layer.
            nn.init.normal_(weight[1:])
        weight[PADDING_ID] = 0
        self.weight = nn.Parameter(weight)

    def forward(self, tokens: Tensor) -> Tensor:
        """From ids of shape (..., tokens) or (..., tokens, frames) to (..., tokens, dimensions)."""
        vectors = nn.functional.embedding(tokens, self.weight, PADDING_ID)
        if self.max_frames == 1:
            return vectors
        if tokens.dim() < 3 or tokens.size(-1) != self.max_frames:
            raise InputError(f"Give the reader or encoder max_frames: {self.max_frames} too.")
        return self._fusion(vectors.flatten(-2)).tanh()
