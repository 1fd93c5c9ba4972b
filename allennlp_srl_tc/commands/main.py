"""AllenNLP's command line as `srl-tc` runs it: with checked archives, and without downloads."""

import importlib
import logging
import warnings
from typing import Any
from unittest.mock import patch

from allennlp.commands import parse_args, train
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import import_module_and_submodules, install_sigterm_handler

from allennlp_srl_tc.archives.checks import check_every_archive
from srl_tc.files.errors import InputError

_stock_train_worker = train._train_worker


def run_allennlp() -> None:
    importlib.import_module("allennlp.__main__")  # Sets up logging as `allennlp` has it.
    install_sigterm_handler()
    check_every_archive()
    root = logging.getLogger()
    level = root.level
    root.setLevel(max(level, logging.WARNING))  # Finding plugins is no news.
    _forestall_downloads()
    train._train_worker = _train_worker
    _, args = parse_args("srl-tc")
    if not getattr(args, "silent", False):
        root.setLevel(level)
    try:
        for package in getattr(args, "include_package", []):
            import_module_and_submodules(package)
        args.func(args)
    except (ConfigurationError, FileNotFoundError) as error:
        raise InputError(str(error)) from None


def _train_worker(*args: Any, **kwargs: Any) -> Any:
    """To run this, a process of distributed training must import the plugin, in any folder."""
    _forestall_downloads()
    return _stock_train_worker(*args, **kwargs)


def _forestall_downloads() -> None:
    """On import, this module downloads NLTK's data, which only its own metric uses."""
    with patch("nltk.download"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "pkg_resources is deprecated")
        importlib.import_module("allennlp_models.rc.tools.narrativeqa")
