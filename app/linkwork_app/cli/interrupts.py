"""Ctrl+C, and the system's requests to end. None of them may show a traceback or leave a draft."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from linkwork_app.cli import INTERRUPTED

ENDINGS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def exit_when_interrupted() -> None:
    """Raise nothing: a library that is being imported would turn it into an error of its own."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))


@contextmanager
def unwinding() -> Iterator[None]:
    """Within this, a request to end raises KeyboardInterrupt, so that drafts are tidied away."""
    received: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # a second would cut the tidying short
            raise KeyboardInterrupt

    heeded = (each for each in ENDINGS if signal.getsignal(each) != signal.SIG_IGN)
    earlier = {each: signal.signal(each, interrupt) for each in heeded}
    try:
        yield
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)
        if received:  # whatever a library has made of it
            raise KeyboardInterrupt
