import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog

from linkwork import load
from linkwork.design import optimising
from linkwork.design.synthesis import paths
from linkwork_app.application import Program
from linkwork_app.design import sweep, tolerance
from linkwork_app.window.recovery import Origin
from linkwork_resources import example
from tests.app.driver import Driver


@pytest.fixture(autouse=True)
def _collect_on_this_thread():
    """As the program does: a Qt object that is freed on a worker can deadlock."""
    gc.disable()
    yield
    gc.collect(0)
    gc.enable()


@pytest.fixture
def quick_synthesis(monkeypatch):
    """A path's search ends with its four-bars, since a gesture may wait for it."""
    monkeypatch.setattr(paths, "FIRST", paths.FIRST[:2])
    monkeypatch.setattr(paths, "FURTHER", ())


@pytest.fixture
def quick_studies(monkeypatch):
    """Few designs, and no other processes, since a gesture may wait for a study."""
    monkeypatch.setenv("LINKWORK_CORES", "1")
    monkeypatch.setattr(sweep, "STEPS", {"alone": 5, "paired": 3, "level": 3})
    monkeypatch.setattr(tolerance, "COUNTS", (10, 40))
    search = optimising.optimising
    monkeypatch.setattr(optimising, "optimising", lambda document, *_: search(document, 0, 0.05))


@pytest.fixture
def program(qtbot, tmp_path):
    """The program with no window yet, and with settings of its own."""
    program = Program(tmp_path / "settings")
    yield program
    for window in list(program.windows):
        for dialog in window.findChildren(QDialog):
            dialog.reject()
        window.document_file.may_close = lambda: True
        window.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def open_window(program):
    """Opens a document, or an example by name, paused in a window of 1440 by 900."""

    def open_window(document):
        if isinstance(document, str):
            document = load(example(document))
        window = program.add_window(document, Origin())
        window.resize(1440, 900)
        return Driver(window)

    return open_window


@pytest.fixture
def quick_comfort(monkeypatch):
    """A random gesture can leave a wheel bouncing, or a long road, for comfort to follow."""
    monkeypatch.setattr("linkwork.vibration.comfort.FLIGHTS", 25)
    monkeypatch.setattr("linkwork.vibration.comfort.REPEATS_AFTER", 1.0)
