"""Solving for an edit, such as a refit or a pose, off the window's thread."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QCloseEvent, QInputEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from linkwork.errors import LinkworkError
from linkwork_app.editing.delay import Delay
from linkwork_app.editing.worker import PATIENCE, Worker

T = TypeVar("T")
POLL = 0.02  # seconds between repaints, in a long wait
QUIT = "Ctrl+Q"


class EditWorker(Worker):
    """A drag `follow`s its results as they come. Any other edit is waited for.

    What is `produced` is a function to call, which shows a result.
    """

    began = Signal()
    overdue = Signal()  # a wait has lasted longer than PATIENCE

    def follow(self, solve: Callable[[], T], show: Callable[[T], object]) -> None:
        """Call `solve` on the worker and then `show` here, unless a newer call overtakes it."""

        self.request(_steps(solve, show))
        self.began.emit()

    def result_of(self, solve: Callable[[], T]) -> T:
        """Call `solve` on the worker, and return or raise what it does."""
        outcome: Future[T] = Future()

        def attempt() -> None:
            try:
                outcome.set_result(solve())
            except Exception as error:
                outcome.set_exception(error)

        self.catch_up()
        self.request(_steps(attempt, bool))
        self.catch_up()
        if not outcome.done():
            raise LinkworkError("The edit was cancelled.")
        return outcome.result()

    def catch_up(self) -> None:
        """Wait until all is shown. A long wait repaints, and ends on Esc, closing or quitting."""
        if self.wait(PATIENCE):
            return
        application, guard = QApplication.instance(), _InputGuard()
        assert application
        self.overdue.emit()
        application.installEventFilter(guard)
        try:
            while not (guard.way_out or self.wait(POLL)):
                application.processEvents()
        finally:
            application.removeEventFilter(guard)
        if guard.way_out:
            self.cancel()
            Delay(self, 0, guard.way_out).start()
            raise LinkworkError("The edit was cancelled.")


def _steps(solve: Callable[[], T], show: Callable[[T], object]) -> Iterator[Callable[[], object]]:
    yield partial(show, solve())


class _InputGuard(QObject):
    """Keeps the user from starting anything else. `way_out` is what they asked for instead."""

    way_out: Callable[[], object] | None = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QCloseEvent) and isinstance(watched, QWidget):
            self.way_out = watched.close
            event.ignore()
            return True
        if isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease:
            if event.key() == Qt.Key.Key_Escape:
                self.way_out = bool
            elif QKeySequence(event.keyCombination()) == QKeySequence(QUIT):
                self.way_out = QApplication.closeAllWindows
            event.accept()  # so that it sets off no shortcut
        return isinstance(event, QInputEvent) or event.type() == QEvent.Type.Drop
