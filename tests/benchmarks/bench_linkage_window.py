"""How quickly a linkage's window answers a drag, and how smoothly it plays.

The window is 1440 by 900, with two plots open. With no display it is drawn off the screen.
Arguments pick the cases whose names contain them.
"""

import cmath
import gc
import json
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linkwork import Link, Point, Rotary, load
from linkwork.formats import native
from linkwork.model.linkage import Linkage
from linkwork.model.parts.cams import cam_shape
from linkwork_app.application import Program
from linkwork_app.window.recovery import Origin
from linkwork_resources import example
from tests.benchmarks.workloads import heavy_walker

MOVES = 120
SECONDS = 2


def clocks():
    return np.array([time.perf_counter(), time.process_time()])


class Frames(QObject):
    """Records the scene of each repaint of a canvas, and when that repaint reached the screen."""

    def __init__(self, view):
        super().__init__(view)
        self.context, self.scenes, self.shown_at = view.context, [], clocks()
        self._window = view.window()
        self._window.installEventFilter(self)
        view.canvas.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if watched is self._window and event.type() == QEvent.Type.UpdateRequest:
            before = len(self.scenes)
            watched.event(event)
            if len(self.scenes) > before:
                self.shown_at = clocks()
            return True
        if watched is not self._window and event.type() == QEvent.Type.Paint:
            self.scenes.append(self.context.scene)
        return False


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def settle(context):
    pause(0.1)
    while context.busy:
        pause(0.1)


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


def cam_edge(pose):
    """The place on its first cam's profile that is furthest to the right."""
    return max(cam_shape(pose, pose.cams[0]).outline()[0], key=np.real) + pose.at(
        pose.cams[0].about
    )


def drag_times(window, frames, point, phase):
    """Seconds, of the clock and the processor, from each mouse move until the new trace is on the
    screen. The drag begins `phase` of the way through the cycle, and the plots follow each trace.
    `point` is a joint's name, any place, or what finds one in the pose shown.
    """
    view, handle, left = window.view, window.windowHandle(), Qt.MouseButton.LeftButton
    context, times = view.context, []
    drawing = view.workspace.drawing
    context.playback.seek(phase * context.playback.timeline.end)
    settle(context)
    place = point(drawing.shown) if callable(point) else drawing.shown.places().get(point, point)
    start = context.viewport.to_pixels(place)

    def pixel(offset):
        place = start + offset
        return view.canvas.mapTo(window, QPointF(place.real, place.imag))

    def painted(before):
        scene, running = context.scene, drawing.running(context.editor.document)
        fresh = scene.document is running is not before and scene.solved
        return fresh and any(each.figure is scene.figure for each in frames.scenes)

    unsnapped = Qt.KeyboardModifier.ControlModifier
    QTest.mousePress(handle, left, Qt.KeyboardModifier.NoModifier, pixel(0).toPoint())
    for move in range(MOVES):
        frames.scenes.clear()
        began, before = clocks(), context.scene.document
        to = pixel(cmath.rect(7, move / 2))  # between pixels, so that no design comes twice
        held = Qt.MouseButton.NoButton, left, unsnapped
        QApplication.sendEvent(
            handle, QMouseEvent(QEvent.Type.MouseMove, to, handle.mapToGlobal(to), *held)
        )
        while not painted(before):
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        assert frames.shown_at[0] > began[0] and context.scene.run.moves
        times.append(frames.shown_at - began)
        assert context.editor.previewing and bool(context.shown_time) == bool(phase)
        pause(0.01)
    QTest.mouseRelease(handle, left, unsnapped, to.toPoint())
    settle(context)
    assert [bool(chart.curves) for chart in context.charts] == [True, True]
    context.editor.undo()
    settle(context)
    return times


def frame_rate(frames):
    """Frames a second in playback, and the processor's seconds for each."""
    playback = frames.context.playback
    assert playback.timeline.closes
    frames.scenes.clear()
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
        walker = heavy_walker(12)
        walker["points"]["F0"]["trace"] = True
        automaton = load(example("cam-automaton"))
        automaton = replace(automaton, plots=automaton.plots[::2], measures={})
        for name, document, point in (
            ("Jansen", load(example("jansen")), "E"),
            ("triad", load(example("pinwheel-triad")), "G"),
            ("Stephenson's valve gear", load(example("stephenson-valve-gear")), "L1"),
            ("Walschaerts' valve gear", load(example("walschaerts-valve-gear")), "F"),
            ("a cam's edge", automaton, cam_edge),
            ("a cam's roller", automaton, "R"),
            ("12 heavy legs", native.loads(json.dumps(walker).encode()), "E0"),
            ("201 links", rocker_chain(100), None),
        ):
            if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
                continue
            window = program.add_window(document, Origin())
            window.resize(1440, 900)
            settle(window.view.context)
            frames = Frames(window.view)
            gc.freeze()  # as the program does once it has started
            for where, phase in (("at the start", 0), ("in mid-cycle", 0.37)) if point else ():
                times = drag_times(window, frames, point, phase)
                wall, used = 1000 * np.percentile(times, [50, 95], 0).T
                print(
                    f"{name}, {where}: move to repaint {wall[0]:.1f} ms, 95th percentile"
                    f" {wall[1]:.1f} ms (processor: {used[0]:.1f} and {used[1]:.1f} ms)"
                )
            rate, cost = frame_rate(frames)
            print(f"{name}: {rate:.0f} frames a second, {1000 * cost:.1f} ms of processor each")
            settle(window.view.context)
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
