"""Imported before all else, so that a missing AllenNLP is an error that says how to get it."""

import shlex
import sys
from importlib.util import find_spec

if not (find_spec("allennlp") and find_spec("allennlp_models")):
    raise ModuleNotFoundError(
        "allennlp_srl_tc needs AllenNLP, without its outdated pins. Run:\n"
        f"{shlex.quote(sys.executable)} -m pip install --no-deps "
        "allennlp==2.10.1 allennlp-models==2.10.1"
    )
