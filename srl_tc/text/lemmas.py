"""Lemmas of English words, from LemmInflect."""

import importlib.util
import sys
from functools import cache
from typing import Any

_OWN_COPY = "srl_tc._lemminflect"


@cache
def lemmatizer() -> Any:
    """LemmInflect's `Lemmatizer`, with its `getLemma` and `getAllLemmas`.

    The package's `__init__` imports spaCy, and with it PyTorch, only to add extensions to tokens.
    So its modules are imported under another name, whose `__init__` never runs.
    """
    installed: Any = importlib.util.find_spec("lemminflect")
    spec: Any = importlib.util.spec_from_file_location(_OWN_COPY, installed.origin)
    sys.modules.setdefault(_OWN_COPY, importlib.util.module_from_spec(spec))
    return importlib.import_module(f"{_OWN_COPY}.core.Lemmatizer").Lemmatizer()
