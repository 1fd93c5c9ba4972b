"""Semantic role labeling that starts quickly: this package needs no PyTorch, spaCy or AllenNLP."""

from srl_tc.documents.splitting import read_documents
from srl_tc.files.errors import InputError
from srl_tc.labeler.labeler import Labeler

__version__ = "0.5.0"
__all__ = ["InputError", "Labeler", "read_documents"]
