"""Training never exits if a streaming worker still has batches."""

import os
import signal

from allennlp.common.util import _handle_sigterm


def _let_workers_be_terminated() -> None:
    """A loader's worker swallows AllenNLP's SIGTERM exception, and training then never exits."""
    if signal.getsignal(signal.SIGTERM) is _handle_sigterm:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


if os.name == "posix":
    os.register_at_fork(after_in_child=_let_workers_be_terminated)
