"""Solving for an edit, such as a refit or a pose, off the window's thread."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QCloseEvent, QInputEvent, QKeyEvent, QKeySequence, QMouseEvent, QWindow
from PySide6.QtWidgets import QApplication, QWidget

from linkwork.errors import LinkworkError
from linkwork_app.editing.delay import Delay
from linkwork_app.editing.worker import PATIENCE, Worker

T = TypeVar("T")
POLL = 0.02  # seconds between repaints, in a long wait
STOP_BUTTON = "stop"  # the object name of the one control that answers meanwhile


class EditWorker(Worker):
    """A drag `follow`s its results as they come. Any other edit is waited for.

    What is `produced` is a function to call, which shows a result.
    """

    began = Signal()
    overdue = Signal()  # a wait has lasted longer than PATIENCE

    def follow(self, solve: Callable[[], T], show: Callable[[T], object]) -> None:
        """Call `solve` on the worker and then `show` here, unless a newer call overtakes it."""
        self.request(_steps(solve, show), single=True)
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
        self.request(_steps(attempt, bool), single=True)
        self.catch_up()
        if not outcome.done():
            raise LinkworkError("The edit was cancelled.")
        return outcome.result()

    def catch_up(self) -> None:
        """Wait until all is shown. A long wait repaints, and ends on Esc, Stop or closing.

        Any other input takes effect afterwards, in order.
        """
        if self.wait(PATIENCE):
            return
        application, guard = QApplication.instance(), _InputGuard()
        assert application
        self.overdue.emit()
        application.installEventFilter(guard)
        try:
            while not (guard.given_up or self.wait(POLL)):
                application.processEvents()
        finally:
            application.removeEventFilter(guard)
        if not guard.given_up:
            for window, event in guard.held:
                application.postEvent(window, event)
        if guard.leave:
            Delay(self, 0, guard.leave).start()
        if guard.given_up:
            self.cancel()
            raise LinkworkError("The edit was cancelled.")


def _steps(solve: Callable[[], T], show: Callable[[T], object]) -> Iterator[Callable[[], object]]:
    yield partial(show, solve())


class _InputGuard(QObject):
    """Holds back the user's input. `leave` is their wish to close a window, or to quit."""

    def __init__(self) -> None:
        super().__init__()
        self.held: list[tuple[QWindow, QEvent]] = []
        self.leave: Callable[[], object] | None = None
        self._escaped = self._saving = False

    @property
    def given_up(self) -> bool:
        """An edit that is about to be saved is worth waiting for, even on the way out."""
        return self._escaped or bool(self.leave and not self._saving)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QCloseEvent) and isinstance(watched, QWidget):
            self.leave = watched.close
            event.ignore()
        elif event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.Drop):
            event.accept()  # so that a key sets off no shortcut yet
        elif not isinstance(event, QInputEvent):
            return False
        elif _presses(event, "Esc") or _clicks_stop(event):
            self._escaped = True
        elif _presses(event, "Ctrl+Q"):
            self.leave = QApplication.closeAllWindows
        elif isinstance(watched, QWindow):
            self._saving |= _presses(event, "Ctrl+S")
            self.held.append((watched, event.clone()))
        return True


def _clicks_stop(event: QInputEvent) -> bool:
    if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
        clicked = QApplication.widgetAt(event.globalPosition().toPoint())
        return bool(clicked and clicked.objectName() == STOP_BUTTON)
    return False


def _presses(event: QInputEvent, keys: str) -> bool:
    if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
        return QKeySequence(event.keyCombination()) == QKeySequence(keys)
    return False
