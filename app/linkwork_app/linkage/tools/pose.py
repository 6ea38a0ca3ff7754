"""The tool that moves a mechanism by hand, with every length kept."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from linkwork.analysis.edit_state import EditState
from linkwork.kinematics.posing import Hand
from linkwork.model.base import Part
from linkwork_app.editing.tool import Pointer, Tool
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.picking import links_under, point_near
from linkwork_app.scene.look import Look
from linkwork_app.scene.viewport import Viewport


@dataclass
class Grip:
    """A part in the hand, and how far the place that is held is from the mouse."""

    before: EditState
    part: Part
    hand: Hand
    offset: complex


class PoseTool(Tool):
    title, key, icon = "Pose", "P", "pose"
    summary = "Move the mechanism by hand. No length changes."

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self._grip: Grip | None = None
        self._mouse: complex | None = None

    def hint(self) -> str:
        if self._grip:
            return "The mechanism follows as far as it can.   Esc: put it back"
        if self.drawing.state.held:
            return "Drag to pose.   Ctrl+Enter: use this pose as the start   Shift+Home: back to it"
        return "Drag any moving joint or link. No length changes, nor does the start pose."

    def cursor(self) -> Qt.CursorShape:
        if self._grip:
            return Qt.CursorShape.ClosedHandCursor
        return Qt.CursorShape.OpenHandCursor

    def hover(self, pointer: Pointer) -> None:
        self._mouse = pointer.at

    def press(self, pointer: Pointer) -> None:
        self._mouse = pointer.at
        if part := self._under():
            before = self.drawing.freeze()
            grabbed = before.shown.at(str(part.key)) if part.kind == "points" else pointer.at
            self._grip = Grip(before, part, Hand(before.shown, part, grabbed), grabbed - pointer.at)

    def drag(self, pointer: Pointer) -> None:
        self._mouse = pointer.at
        if grip := self._grip:
            self.drawing.preview(grip.before.posed(grip.hand.pull(pointer.at + grip.offset)))

    def release(self, pointer: Pointer) -> None:
        grip, self._grip = self._grip, None
        if grip and grip.hand.document is not grip.before.shown:
            self.drawing.commit("Pose", grip.before.posed(grip.hand.document))

    def leave(self) -> None:
        self._mouse = None

    def cancel(self) -> bool:
        grip, self._grip = self._grip, None
        if grip:
            self.drawing.context.playback.seek(grip.before.time)
        return grip is not None

    def paint(self, painter: QPainter, viewport: Viewport, look: Look) -> None:
        if self._mouse is None:
            return
        overlay = Overlay(painter, viewport, look, self.drawing.shown)
        if grip := self._grip:
            overlay.highlight([grip.part])
            overlay.line([grip.hand.grabbed, self._mouse + grip.offset], dashed=True)
            overlay.dot(grip.hand.grabbed, 3)
        elif part := self._under():
            overlay.highlight([part], strong=False)

    def _under(self) -> Part | None:
        assert self._mouse is not None
        document, viewport = self.drawing.shown, self.drawing.context.viewport
        near = point_near(document, viewport, self._mouse)
        if near and not document.points[str(near.key)].anchor:
            return near
        return next(iter(links_under(document, viewport, self._mouse)), None)
