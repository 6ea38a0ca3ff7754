"""What has been solved already."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass
class _Entry:
    key: object
    coming: Iterator[Any]
    latest: list[Any] = field(default_factory=list)


class Memory:
    """The last result of each kind, so that a change of view or of looks solves nothing again.

    Only one thread may use it: the worker's.
    """

    def __init__(self) -> None:
        self._kept: dict[str, _Entry] = {}

    def recall(self, kind: str, key: object, make: Callable[[], T]) -> T:
        (result,) = self.stream(kind, key, lambda: iter([make()]))
        return result

    def stream(self, kind: str, key: object, make: Callable[[], Iterator[T]]) -> Iterator[T]:
        """Growing results. With the last key again, they carry on from the latest one."""
        entry = self._kept.get(kind)
        if entry is None or entry.key != key:
            entry = self._kept[kind] = _Entry(key, make())
        yield from entry.latest
        while True:
            try:
                entry.latest = [next(entry.coming)]
            except StopIteration:
                return
            except BaseException:  # a generator that failed or was cancelled cannot carry on
                self._kept.pop(kind, None)
                raise
            yield entry.latest[0]

    def holds(self, kind: str, key: object) -> bool:
        return kind in self._kept and self._kept[kind].key == key

    def keep(self, kind: str, key: object, result: object) -> None:
        """Take a result that was found elsewhere, or that is to grow no further."""
        self._kept[kind] = _Entry(key, iter(()), [result])
