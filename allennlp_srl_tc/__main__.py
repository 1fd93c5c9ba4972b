"""`srl-tc`: AllenNLP's command line with this plugin loaded, from any folder."""

import importlib
import sys

from allennlp.commands import main as allennlp_main
from allennlp.common.util import install_sigterm_handler

from allennlp_srl_tc.text.files import InputError


def main() -> None:
    importlib.import_module("allennlp.__main__")  # Sets up logging as `allennlp` has it.
    install_sigterm_handler()
    try:
        allennlp_main(prog="srl-tc")
    except InputError as error:
        sys.exit(f"srl-tc: {error}")


if __name__ == "__main__":
    main()
