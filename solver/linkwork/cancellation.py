"""Stopping a solve part way, from another thread or at a deadline."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_should_stop: ContextVar[Callable[[], bool]] = ContextVar("should_stop", default=bool)


class Cancelled(BaseException):
    """A solve was stopped. Like KeyboardInterrupt, it passes every `except Exception`."""


def checkpoint() -> None:
    """Raise Cancelled if the solve is no longer wanted. Every loop that can be long calls this."""
    if _should_stop.get()():
        raise Cancelled


@contextmanager
def cancel_when(should_stop: Callable[[], bool]) -> Iterator[None]:
    """Within the block, this thread's solves ask `should_stop` at each checkpoint."""
    outer = _should_stop.get()
    token = _should_stop.set(lambda: outer() or should_stop())
    try:
        yield
    finally:
        _should_stop.reset(token)
