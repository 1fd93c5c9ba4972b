"""The one place where the core reaches `allennlp_srl_tc`, for work that needs PyTorch."""

import importlib
from types import ModuleType

from srl_tc.files.errors import InputError


def plugin_module(name: str, purpose: str) -> ModuleType:
    """Imports a module of the plugin, which takes seconds. `purpose` is for the error."""
    try:
        return importlib.import_module(f"allennlp_srl_tc.{name}")
    except ModuleNotFoundError as error:
        raise InputError(f"{purpose} needs the full install, with AllenNLP. {error}") from None
