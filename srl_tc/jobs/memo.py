"""The one way to remember results in memory."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_LONGEST_KEPT_TEXT = 100


class Memo(dict[Key, Value]):
    """A dict that computes what it lacks, and starts anew once it holds `limit` entries.

    A hit costs one dict lookup, which matters for work that is done on every word. Without
    `compute`, it is filled through `many`.

    ```python
    lengths = Memo(len)
    lengths["word"]  # 4
    ```
    """

    def __init__(self, compute: Callable[[Key], Value] | None = None, limit: int = 100_000) -> None:
        self._compute, self._limit = compute, limit

    def __missing__(self, key: Key) -> Value:
        if self._compute is None:
            raise KeyError(key)
        value = self._compute(key)
        if len(self) >= self._limit:
            self.clear()
        # A very long word would hold much memory, and hardly comes twice.
        if not (isinstance(key, str) and len(key) > _LONGEST_KEPT_TEXT):
            self[key] = value
        return value

    def many(self, keys: Iterable[Key], compute: Callable[[list[Key]], Iterable[Value]]) -> dict:
        """The values of these keys. Those that are new are computed in one call."""
        found = {key: self.get(key) for key in keys}
        new = [key for key, value in found.items() if value is None]
        if new:
            found.update(zip(new, compute(new), strict=True))
            if len(self) >= self._limit:
                self.clear()
            self.update(found)  # type: ignore[arg-type]
        return found
