"""The one place where the core reaches `allennlp_srl_tc`, for work that needs PyTorch."""

import importlib
from importlib.util import find_spec
from types import ModuleType

from srl_tc.files.errors import InputError


def plugin_module(name: str, purpose: str) -> ModuleType:
    """Imports a module of the plugin, which takes seconds. `purpose` is for the error."""
    try:
        return importlib.import_module(f"allennlp_srl_tc.{name}")
    except ModuleNotFoundError as error:
        # With PyTorch there, only AllenNLP may be missing, and the error says how to get it.
        advice = str(error) if find_spec("torch") else "See docs/installing.md."
        raise InputError(f"{purpose} needs the full install. {advice}") from None
