"""How quickly a linkage's window answers a drag, and how smoothly it plays.

The window is 1440 by 900, with two plots open. With no display it is drawn off the screen.
"""

import cmath
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linkwork import Link, Point, Rotary, load
from linkwork.model.linkage import Linkage
from linkwork_app.application import Program
from linkwork_app.window.recovery import Origin
from linkwork_resources import example

MOVES = 200
SECONDS = 4


class Frames(QObject):
    """Records the scene of each repaint of a canvas, and when that repaint reached the screen."""

    def __init__(self, view):
        super().__init__(view)
        self.context, self.scenes, self.shown_at = view.context, [], 0.0
        self._window = view.window()
        self._window.installEventFilter(self)
        view.canvas.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if watched is self._window and event.type() == QEvent.Type.UpdateRequest:
            before = len(self.scenes)
            watched.event(event)
            if len(self.scenes) > before:
                self.shown_at = time.perf_counter()
            return True
        if watched is not self._window and event.type() == QEvent.Type.Paint:
            self.scenes.append(self.context.scene)
        return False


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def rocker_chain(dyads):
    """A crank, and rows of rockers that each push the next."""
    points = {"O": Point((0.0, 20.0), anchor=True), "P0": Point((0.0, 26.0))}
    links = {"crank": Link(("O", "P0"))}
    for k in range(1, dyads + 1):
        row, column = divmod(k, 17)
        x = 40.0 * (16 - column if row % 2 else column) + (-25 if row % 2 else 25) * (column == 0)
        points[f"G{k}"] = Point((x, 55.0 * row - 15), anchor=True)
        points[f"P{k}"] = Point((x, 55.0 * row + 25), trace=k == dyads)
        links[f"rod{k}"] = Link((f"P{k - 1}", f"P{k}"))
        links[f"rocker{k}"] = Link((f"G{k}", f"P{k}"))
    return Linkage("mm", points=points, links=links, inputs=(Rotary("crank", "O", 30),))


def drag_times(window, point):
    """Seconds from each mouse move until the new trace is on the screen. The plots come after."""
    view, handle, left = window.view, window.windowHandle(), Qt.MouseButton.LeftButton
    context, frames, times = view.context, Frames(view), []
    start = context.viewport.to_pixels(context.editor.document.at(point))

    def pixel(offset):
        place = start + offset
        return view.canvas.mapTo(window, QPoint(round(place.real), round(place.imag)))

    def painted():
        return frames.scenes and frames.scenes[-1].document is context.editor.document

    unsnapped = Qt.KeyboardModifier.ControlModifier
    QTest.mousePress(handle, left, Qt.KeyboardModifier.NoModifier, pixel(0))
    for move in range(MOVES):
        frames.scenes.clear()
        began = time.perf_counter()
        to = pixel(cmath.rect(7, move / 2))
        QTest.mouseEvent(QTest.MouseAction.MouseMove, handle, left, unsnapped, to, 0)
        while not painted():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        assert frames.shown_at > began
        times.append(frames.shown_at - began)
        assert context.editor.previewing and len(context.scene.charts) == 2
        pause(0.01)
    QTest.mouseRelease(handle, left, unsnapped, to)
    context.editor.undo()
    return times


def frame_rate(window):
    """Frames a second in playback, and the processor's seconds for each."""
    frames, playback = Frames(window.view), window.view.context.playback
    assert playback.timeline.closes
    playback.play()
    began = time.process_time()
    pause(SECONDS)
    playback.pause()
    return len(frames.scenes) / SECONDS, (time.process_time() - began) / len(frames.scenes)


def main():
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        program = Program(Path(folder))
        for name, document, point in (
            ("Jansen", load(example("jansen")), "E"),
            ("triad", load(example("pinwheel-triad")), "G"),
            ("201 links", rocker_chain(100), None),
        ):
            window = program.add_window(document, Origin())
            window.resize(1440, 900)
            pause(1)
            if point:
                began = time.process_time()
                median, slow = 1000 * np.percentile(drag_times(window, point), [50, 95])
                print(f"{name}: move to repaint {median:.1f} ms, 95th percentile {slow:.1f} ms")
                cost = 1000 * (time.process_time() - began) / MOVES
                print(f"{name}: {cost:.1f} ms of processor for each move")
            rate, cost = frame_rate(window)
            print(f"{name}: {rate:.0f} frames a second, {1000 * cost:.1f} ms of processor each")
            pause(1)
            began = time.process_time()
            pause(1)
            print(
                f"{name}: {1000 * (time.process_time() - began):.1f} ms of processor in 1 s paused"
            )
            window.document_file.may_close = lambda: True
            window.close()
    application.quit()


if __name__ == "__main__":
    main()
