"""The window's time. All that depends on it goes through here, so that a test can control it."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, QTimer


def now() -> float:
    """In seconds, from no particular moment."""
    return perf_counter()


class Delay(QTimer):
    """Runs once, some milliseconds after it is started, unless its parent has gone by then."""

    def __init__(self, parent: QObject, milliseconds: int, run: Callable[[], object]) -> None:
        super().__init__(parent)
        self.setSingleShot(True)
        self.setInterval(milliseconds)
        self.timeout.connect(run)

    def arm(self) -> None:
        """Start, without putting off a run that is already due."""
        if not self.isActive():
            self.start()
