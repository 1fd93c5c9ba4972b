"""`srl-tc`: AllenNLP's command line with this plugin loaded, from any folder."""

import importlib
import sys
from unittest.mock import patch

from allennlp.commands import main as allennlp_main
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import install_sigterm_handler

from allennlp_srl_tc.text.archives import check_every_archive
from allennlp_srl_tc.text.files import InputError, printable


def main() -> None:
    importlib.import_module("allennlp.__main__")  # Sets up logging as `allennlp` has it.
    install_sigterm_handler()
    check_every_archive()
    # On import this module downloads NLTK's data, which only its own metric uses.
    with patch("nltk.download"):
        importlib.import_module("allennlp_models.rc.tools.narrativeqa")
    try:
        allennlp_main(prog="srl-tc")
    except (InputError, ConfigurationError, FileNotFoundError) as error:
        sys.exit(f"srl-tc: {printable(str(error))}")


if __name__ == "__main__":
    main()
