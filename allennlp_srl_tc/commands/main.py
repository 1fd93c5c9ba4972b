"""AllenNLP's command line as `srl-tc` runs it: with checked archives, and without downloads."""

import importlib
import logging
import warnings
from unittest.mock import patch

from allennlp.commands import parse_args
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import import_module_and_submodules, install_sigterm_handler

from allennlp_srl_tc.archives.checks import check_every_archive
from srl_tc.files.errors import InputError


def run_allennlp() -> None:
    importlib.import_module("allennlp.__main__")  # Sets up logging as `allennlp` has it.
    install_sigterm_handler()
    check_every_archive()
    root = logging.getLogger()
    level = root.level
    root.setLevel(max(level, logging.WARNING))  # Finding plugins is no news.
    # On import allennlp-models downloads NLTK's data, which only a metric of its own uses.
    with patch("nltk.download"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "pkg_resources is deprecated")  # In that metric too.
        _, args = parse_args("srl-tc")
    if not getattr(args, "silent", False):
        root.setLevel(level)
    try:
        for package in getattr(args, "include_package", []):
            import_module_and_submodules(package)
        args.func(args)
    except (ConfigurationError, FileNotFoundError) as error:
        raise InputError(str(error)) from None
