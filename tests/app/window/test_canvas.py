import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from linkwork import LinkworkError
from linkwork_app.editing.tool import Tool
from tests.app.driver import held


class Recorder(Tool):
    def __init__(self):
        self.events = []

    def press(self, pointer):
        self.events.append("shift-press" if pointer.shift else "press")

    def drag(self, pointer):
        self.events.append("drag")

    def release(self, pointer):
        self.events.append("release")

    def key_press(self, key):
        if key == "Right":
            self.events.append(key)
        return key == "Right"


@pytest.fixture
def user(open_window):
    return open_window("four-bar")


def scroll(user, at, turn, pixels=(0, 0), phase=Qt.ScrollPhase.NoScrollPhase, modifiers=""):
    place, none = QPointF(at.real, at.imag), Qt.MouseButton.NoButton
    event = QWheelEvent(
        place, place, QPoint(*pixels), QPoint(0, turn), none, held(modifiers), phase, False
    )
    QApplication.sendEvent(user.canvas.viewport(), event)


def test_the_wheel_zooms_at_the_cursor_and_f_fits_again(user):
    fitted, at = user.context.viewport, 200 + 100j
    scroll(user, at, 240)
    assert user.context.viewport.scale == pytest.approx(1.44 * fitted.scale)
    assert user.context.viewport.to_world(at) == pytest.approx(fitted.to_world(at))
    user.key("F")
    assert user.context.viewport.scale == pytest.approx(fitted.scale)
    assert user.context.viewport.centre == pytest.approx(fitted.centre)


def test_a_trackpad_pans_and_with_ctrl_zooms(user):
    before = user.context.viewport
    scroll(user, 9 + 9j, 40, (30, 20), Qt.ScrollPhase.ScrollUpdate)
    assert user.context.viewport.to_pixels(0j) == pytest.approx(before.to_pixels(0j) + 30 + 20j)
    scroll(user, 9 + 9j, 120, (0, 20), Qt.ScrollPhase.ScrollUpdate, "Ctrl")
    assert user.context.viewport.scale == pytest.approx(1.2 * before.scale)


def test_a_middle_drag_carries_the_drawing_along(user):
    before, middle = user.context.viewport, Qt.MouseButton.MiddleButton
    user.press(before.centre, button=middle)
    user.hover(before.centre + 80 / before.scale)
    user.release(before.centre, button=middle)
    assert user.context.viewport.to_pixels(0j) == pytest.approx(before.to_pixels(0j) + 80, abs=1)


def test_a_shaky_click_is_no_drag(user):
    tool = user.context.tool = Recorder()
    view = user.context.viewport
    user.drag(view.centre, view.centre + 2 / view.scale, modifiers="Shift")
    user.drag(view.centre, view.centre + 40 / view.scale)
    assert tool.events == ["shift-press", "release", "press", "drag", "drag", "release"]


def test_a_tool_has_first_claim_on_keys(user):
    tool = user.context.tool = Recorder()
    user.key("Right")
    assert (tool.events, user.context.playback.time) == (["Right"], 0)
    user.key("Space")
    assert user.context.playback.playing


def test_a_refusal_ends_the_gesture_with_a_message(user):
    class Refuser(Recorder):
        def drag(self, pointer):
            raise LinkworkError("Not <b>there</b>.")

    tool = user.context.tool = Refuser()
    user.drag(0j, 30 + 0j)
    assert tool.events == ["press"]
    assert user.view.badges.message.badge.text == "Not <b>there</b>."


def test_a_joint_dragged_then_undone_and_a_drag_cancelled(user):
    before = user.document
    name = next(name for name, point in before.points.items() if point.trace)
    start = before.at(name)
    user.drag(start, start + 8 + 5j, modifiers="Ctrl")
    assert user.context.scene.document.at(name) == pytest.approx(start + 8 + 5j, abs=1)
    user.key("Ctrl+Z")
    assert user.document == before
    user.press(start)
    user.hover(start + 9)
    assert user.document != before
    user.key("Esc")
    user.hover(start + 12)
    user.release(start + 12)
    assert user.document == before


def test_play_brings_the_motion_into_view_unless_the_user_chose_the_view(user):
    far = replace(user.document.points["P"], at=(300.0, 300.0))
    user.context.editor.commit(
        "Move", replace(user.document, points=user.document.points | {"P": far})
    )
    before = user.context.viewport
    user.settle()
    assert user.context.viewport == before
    user.key("Space", "Space")
    assert user.context.viewport.scale < before.scale / 2
    user.key("+", "+", "+")
    chosen = user.context.viewport
    user.key("Space")
    assert user.context.viewport == chosen


@pytest.mark.parametrize(("notches", "zoom"), [(-200, 1 / 200), (200, 1000)])
def test_a_wheel_that_spins_on_stops_at_the_limit(user, notches, zoom):
    fitted = user.context.viewport.scale
    scroll(user, 200 + 100j, 120 * notches)
    user.settle()
    assert user.context.viewport.scale == pytest.approx(zoom * fitted)
