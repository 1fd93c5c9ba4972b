"""The one way in which a job that writes a line for each item goes on after a stop."""

from collections.abc import Callable, Iterator

from srl_tc.files.errors import Item, error_at
from srl_tc.files.outputs import Output


def skip_written(
    output: Output, items: Iterator[Item], is_line_of: Callable[[bytes, Item], bool] | None = None
) -> int:
    """Passes over the items whose lines `output` holds, drops a torn last line, and counts them.

    Without `is_line_of`, the lines count only if the mark of a stopped job names `output.job`.
    With it, each line must prove itself, and a file that holds anything else is refused.
    """

    def check(number: int, line: bytes) -> None:
        item = next(items, None)
        if item is None or (is_line_of and not is_line_of(line, item)):
            cause = "not from this corpus with these settings; delete the file or name another"
            raise error_at(output.file, number, cause)

    return output.keep_lines(check) if is_line_of or output.is_stopped(output.job) else 0
