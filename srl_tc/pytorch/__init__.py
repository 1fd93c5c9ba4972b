"""Roles for a plain PyTorch or Hugging Face model. Nothing else in the core imports this."""

from srl_tc.pytorch.embedding import RoleEmbedding
from srl_tc.pytorch.encoding import RoleCollator, RoleEncoder
from srl_tc.pytorch.tags import ROLE_TAGS

__all__ = ["ROLE_TAGS", "RoleCollator", "RoleEmbedding", "RoleEncoder"]
