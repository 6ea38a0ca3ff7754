"""The window stays alive however long a solve takes, and solves nothing that it need not."""

import subprocess
import sys
import threading
import time
import traceback
from contextlib import contextmanager
from pathlib import Path

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import linkwork_app
from linkwork import FunctionTarget, LinkworkError, Part, Sketch, load
from linkwork.cancellation import Cancelled, cancel_when, checkpoint
from linkwork.dynamics import Forces
from linkwork.kinematics.structure.analysis import Structure
from linkwork.model.edits.parts import change
from linkwork.model.plots import Plot, Quantity
from linkwork.vibration import Model
from linkwork_app.editing.pace import Pace
from linkwork_app.editing.worker import Worker
from linkwork_app.export.settings import ANIMATIONS
from linkwork_app.linkage.view import scenes
from linkwork_app.window.recovery import Origin
from linkwork_resources import example
from tests.app.driver import offered, wait_until
from tests.app.test_gestures import play


class Slow:
    """Holds up a function of the scenes at the solver's checkpoint, until it may `go`."""

    def __init__(self, monkeypatch, name="runs"):
        self.go, self.begun, self.cancelled = threading.Event(), 0, 0
        real = getattr(scenes, name)
        monkeypatch.setattr(scenes, name, lambda *given: self.wait() or real(*given))

    def wait(self):
        self.begun += 1
        try:
            while not self.go.wait(0.002):
                checkpoint()
        except Cancelled:
            self.cancelled += 1
            raise


def badge(view):
    shown = view.badges.badge.badge
    return shown and (shown.level, shown.text)


def moved(document, by=1.0):
    x, y = document.points["C"].at
    return change(document, Part("points", "C"), at=(x + by, y))


def readings(user):
    curves = [curve for plot in user.view.plots.plots for curve in plot.chart.curves]
    return curves + list(user.workspace.analysis.measure_rows())


def test_the_drawing_appears_with_a_busy_sign_before_it_is_solved(program, monkeypatch):
    slow, document = Slow(monkeypatch), load(example("four-bar"))
    view = program.add_window(document, Origin()).view
    wait_until(lambda: view.context.scene)
    assert badge(view) == ("muted", "Solving…") and view.transport.stop.isVisible()
    middle = view.context.viewport.to_pixels((document.at("C") + document.at("D")) / 2)
    colour = view.canvas.grab().toImage().pixelColor(int(middle.real), int(middle.imag))
    assert colour.saturation() > 20
    slow.go.set()
    wait_until(lambda: not view.context.busy)
    assert badge(view)[0] == "good" and not view.transport.stop.isVisible()


@pytest.mark.parametrize("stage", ["runs", "plots_of"])
def test_a_slow_solve_leaves_no_stale_result_and_can_be_stopped(open_window, monkeypatch, stage):
    user = open_window("four-bar")
    assert readings(user)
    slow = Slow(monkeypatch, stage)
    user.context.editor.commit("Move", moved(user.document))
    wait_until(lambda: user.context.solving and user.context.scene.document is user.document)
    assert badge(user.view) == ("muted", "Solving…") and not readings(user)
    wait_until(lambda: slow.begun)
    user.command("Stop solving")
    wait_until(lambda: slow.cancelled)
    assert badge(user.view)[0] == "warning" and not readings(user)
    slow.go.set()
    user.click_on(user.view.badges.badge)
    assert badge(user.view)[0] == "good" and readings(user)


def test_a_new_edit_cancels_a_solve_but_a_selection_or_a_title_does_not(open_window, monkeypatch):
    user, slow = open_window("four-bar"), Slow(monkeypatch)
    editor = user.context.editor
    editor.commit("Move", moved(user.document))
    wait_until(lambda: slow.begun)
    editor.commit("Move", moved(user.document))
    wait_until(lambda: slow.begun == 2)
    editor.select([Part("points", "C")])
    editor.commit("Retitle", replace(user.document, title="Slow"))
    time.sleep(0.4)
    slow.go.set()
    user.settle()
    assert (slow.begun, slow.cancelled) == (2, 1)
    assert user.context.scene.document is user.document


def test_escape_cancels_an_edit_that_is_waited_for(open_window, monkeypatch):
    user, slow = open_window("four-bar"), Slow(monkeypatch)
    before, seen = user.document, []

    def press():
        seen.append(badge(user.view))
        for key in (Qt.Key.Key_L, Qt.Key.Key_Escape):
            QTest.keyClick(user.window.windowHandle(), key)

    QTimer.singleShot(0, press)
    with pytest.raises(LinkworkError, match="cancelled"):
        user.workspace.drawing.reshape("Move", lambda pose: slow.wait() or moved(pose))
    wait_until(lambda: slow.cancelled and not user.context.solving)
    assert seen == [("muted", "Solving…")] and badge(user.view)[0] == "good"
    assert user.document is before and user.context.tool.title == "Select"


def test_so_does_the_stop_button(open_window, monkeypatch):
    user, slow = open_window("four-bar"), Slow(monkeypatch)
    before, stop = user.document, user.view.transport.stop
    user.window.setGeometry(0, 0, 900, 560)  # the button must be on the screen
    user.settle()

    def click():
        user.mouse(QTest.mouseClick, stop.mapTo(user.window, stop.rect().center()))
        QTimer.singleShot(500, slow.go.set)

    QTimer.singleShot(0, lambda: QTimer.singleShot(50, click))  # once it has been laid out
    with pytest.raises(LinkworkError, match="cancelled"):
        user.workspace.drawing.reshape("Move", lambda pose: slow.wait() or moved(pose))
    assert user.document is before


def edit_slowly(user, slow, *keys):
    """Press keys while an edit is being waited for, and only then let it finish."""

    def press():
        for key in keys:
            chord = QKeySequence(key)[0]
            QTest.keyClick(user.window.windowHandle(), chord.key(), chord.keyboardModifiers())
        slow.go.set()

    QTimer.singleShot(0, press)
    user.workspace.drawing.reshape("Move", lambda pose: slow.wait() or moved(pose))


def test_keys_pressed_during_a_slow_edit_take_effect_after_it(open_window, monkeypatch):
    user = open_window("four-bar")
    before, editor = user.document, user.context.editor
    edit_slowly(user, Slow(monkeypatch), "Ctrl+Z", "L")
    wait_until(lambda: user.context.tool.title == "Link")
    assert user.document is before and editor.redo_label == "Move"


def test_saving_and_quitting_during_a_slow_edit_saves_it(
    open_window, program, monkeypatch, tmp_path
):
    user, path = open_window("four-bar"), tmp_path / "kept.linkwork"
    before = user.document
    user.window.document_file.save_to(path)
    edit_slowly(user, Slow(monkeypatch), "Ctrl+S", "Ctrl+Q")
    wait_until(lambda: not program.windows)
    assert load(path) == moved(before)


QUITTING = """
import sys, time
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from linkwork_app import application
from linkwork_app.export.settings import ANIMATIONS
from linkwork_app.linkage.view import scenes

def endless(mechanism):
    QTimer.singleShot(0, QApplication.instance(), QApplication.closeAllWindows)
    time.sleep(3600)  # with no checkpoint

scenes.runs = endless
sys.exit(application.launch())
"""


def test_quitting_ends_the_process_whatever_is_being_solved(monkeypatch, tmp_path):
    for key in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(key, str(tmp_path))
    result = subprocess.run([sys.executable, "-c", QUITTING], capture_output=True, timeout=50)
    assert result.returncode == 0, result.stderr


def test_a_cancelled_request_tidies_up_and_delivers_nothing(qapp):
    worker, story = Worker(), []

    def steps():
        try:
            while True:
                yield
        finally:
            story.append("tidied")

    worker.produced.connect(lambda _: (story.append("step"), worker.cancel()))
    worker.cancelled.connect(lambda: story.append("cancelled"))
    worker.request(steps())
    wait_until(lambda: "cancelled" in story)
    assert story == ["step", "tidied", "cancelled"]


@contextmanager
def solves(monkeypatch):
    """Collects (thread, stack) for each model that the app builds, and each solver's checkpoint."""
    found, app = [], str(Path(linkwork_app.__file__).parent)

    def note():
        codes = (frame.f_code for frame, _ in traceback.walk_stack(sys._getframe()))
        stack = [code.co_qualname for code in codes if code.co_filename.startswith(app)]
        if stack:
            found.append((threading.current_thread(), stack))

    def spied(real):
        return lambda *given, **named: note() or real(*given, **named)

    for kind in (Structure, Forces, Model):
        monkeypatch.setattr(kind, "__init__", spied(kind.__init__))
    monkeypatch.setattr(
        "linkwork_app.editing.worker.cancel_when", lambda stop: cancel_when(spied(stop))
    )
    with cancel_when(note):
        yield found


def on_the_windows_thread(found):
    assert found
    stacks = (stack for thread, stack in found if thread is threading.main_thread())
    # The diagram that stands in for a slow solve has a model, which it only checks.
    return {" < ".join(each[:4]) for each in stacks if each[0] != "VibrationWorkspace.unsolved"}


@pytest.mark.parametrize(
    ("name", "point"), [("pinwheel-triad", "G"), ("engine", "B"), ("walschaerts-valve-gear", "F")]
)
def test_the_windows_thread_never_solves(open_window, qtbot, monkeypatch, name, point):
    with solves(monkeypatch) as found:
        user = open_window(name)
        context, drawing = user.context, user.workspace.drawing
        for title in ("Instant centre", "Transmission angles", "Joint reactions", "Dimensions"):
            user.command(title)
        user.workspace.analysis.settings.change(assemblies=True)
        context.playback.seek(0.3137 * context.playback.timeline.end)
        user.settle()
        for tool in ("Select", "Pose"):
            context.use_tool(tool)
            start = drawing.shown.at(point)
            user.drag(start, start + (9 + 6j) / context.viewport.scale)
        context.use_tool("Select")
        user.key("Right", "]", "Shift+Y", "Ctrl+Return", "Ctrl+D", "R", "Ctrl+Z", "Ctrl+Z", "Space")
        for tab in list(offered(user.view.panel)):
            user.tab(tab)
        user.key("Space", "Ctrl+E")
        dialog = QApplication.activeModalWidget()
        dialog.choices.choose(ANIMATIONS[0])
        for _ in range(3):
            with qtbot.waitSignal(dialog.preview.worker.produced, timeout=30_000):
                pass
            dialog.preview.grab()
        dialog.reject()
    assert context.editor.undo_label
    assert not on_the_windows_thread(found)


@pytest.mark.parametrize("name", ["jansen", "four-bar-suspension", "quarter-car"])
def test_nor_does_it_under_random_gestures(qtbot, monkeypatch, tmp_path, name):
    with solves(monkeypatch) as found:
        play(tmp_path, 5, load(example(name)))
    assert not on_the_windows_thread(found)


@pytest.mark.parametrize("name", ["engine", "pinwheel-triad", "double-pendulum"])
def test_a_change_of_looks_solves_nothing(open_window, monkeypatch, name):
    with solves(monkeypatch) as found:
        user = open_window(load(example(name)))
        context, drawing = user.context, user.workspace.drawing
        context.playback.seek(0.3137 * context.playback.timeline.end)
        user.settle()
        user.workspace.inspector.refresh()
        user.settle()
        link, item = list(user.document.links.items())[-1]
        point = Part("points", item.points[-1])
        sketch = Sketch(((3.0, 4.0), (5.0, 6.0)), link=link)
        edits = (
            lambda pose: replace(pose, title="New", description="Words"),
            lambda pose: change(pose, Part("links", link), colour="#123456", locked=True),
            lambda pose: change(pose, point, trace=True, colour="#654321"),
            lambda pose: replace(pose, plots=(Plot(Quantity("position", point)),)),
        )
        assert found
        found.clear()
        for edit in edits:
            drawing.amend("Restyle", edit)
            user.settle()
        drawing.reshape("Sketch", lambda pose: replace(pose, sketches=(*pose.sketches, sketch)))
        user.settle()
        user.workspace.inspector.refresh()
        user.settle()
    assert not found
    figure = context.scene.figure
    assert figure.colours[link] == "#123456" and "#654321" in dict(map(reversed, figure.traces))
    assert [chart.title for chart in context.charts] == [f"Position of {point.key}"]
    assert context.shown_time and drawing.shown.sketches[-1].through[1] == pytest.approx((5, 6))


DIAL = FunctionTarget(((0, 0), (80, 0)), formula="x", input_swing=60, swing=30)


@pytest.mark.parametrize(
    ("name", "more"), [("four-bar", {"targets": (DIAL,)}), ("tuned-mass-damper", {})]
)
def test_a_title_finds_no_error_or_peak_again(open_window, monkeypatch, name, more):
    with solves(monkeypatch) as found:
        user = open_window(replace(load(example(name)), **more))
        user.view.panel.refresh()
        user.settle()
        assert found
        found.clear()
        user.context.editor.commit("Retitle", replace(user.document, title="New"))
        user.settle()
    assert not found and user.context.scene.document.title == "New"


@pytest.mark.parametrize("phase", [0, 0.37])
def test_a_drag_shows_its_trace_first_and_its_plots_once_it_rests(open_window, monkeypatch, phase):
    monkeypatch.setattr(Pace, "keeps_up", lambda _: False)
    user, shown = open_window("four-bar"), []
    context, drawing = user.context, user.workspace.drawing
    context.playback.seek(phase * context.playback.timeline.end)
    user.settle()
    start = drawing.shown.at("C")
    user.press(start)
    before = context.scene
    context.scene_changed.connect(lambda: shown.append(context.scene))
    user.hover(start + 5 + 4j, "Ctrl")
    solved = [scene for scene in shown if scene.solved]
    first, last = solved[0], solved[-1]
    assert first.provisional and not last.provisional and first.document is user.document
    exact = last.mechanism.at(first.motion.times)
    assert first.motion.path("C") == pytest.approx(exact.path("C"), abs=1e-6)
    assert first.motion.path("C") != pytest.approx(
        before.mechanism.at(exact.times).path("C"), abs=1
    )
    assert last.charts[0].curves[0].y == pytest.approx(last.motion.path("C").real)
    if phase:
        assert solved[1].charts[0].curves[0].y == pytest.approx(exact.path("C").real, abs=1e-6)
    assert drawing.shown.at("C") == pytest.approx(start + 5 + 4j, abs=1 / context.viewport.scale)
    user.release(start + 5 + 4j, "Ctrl")
    assert len(context.scene.motion.times) == len(before.motion.times) > len(first.motion.times)


def test_arrows_of_force_do_not_blink_as_a_drag_begins_or_ends(open_window, monkeypatch):
    monkeypatch.setattr(Pace, "keeps_up", lambda _: False)
    monkeypatch.setattr(Pace, "recent", True)
    user, shown = open_window("engine"), []
    context, start = user.context, user.workspace.drawing.shown.at("B")
    user.press(start)
    context.scene_changed.connect(lambda: shown.append(context.scene))
    user.hover(start - 8 + 6j, "Ctrl")
    user.release(start - 8 + 6j, "Ctrl")
    solved = [scene for scene in shown if scene.solved]
    assert len({len(scene.motion.times) for scene in solved}) == 2
    for scene in solved:
        assert [kind.vectors.shape for kind in scene.forces] == [(1, len(scene.motion.times))]


def test_a_linkage_whose_motor_holds_has_no_motion_in_a_drag(open_window):
    user = open_window("four-bar")
    drawing = user.workspace.drawing
    drawing.amend("Hold", lambda pose: change(pose, Part("inputs", 0), rpm=0.0))
    user.settle()
    user.press(start := drawing.shown.at("C"))
    user.hover(start + 5 + 4j, "Ctrl")
    assert user.context.editor.previewing and not user.context.scene.run.moves
    user.release(start + 5 + 4j, "Ctrl")
