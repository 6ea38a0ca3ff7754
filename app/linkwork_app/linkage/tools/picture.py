"""The tool that moves the background picture, and scales it from two points."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from linkwork.analysis.edit_state import EditState
from linkwork.errors import LinkworkError
from linkwork.geometry.transforms import Transform
from linkwork.model import notation
from linkwork.model.linkage import Linkage
from linkwork_app.editing.tool import Pointer, Tool
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.picture import choose_picture, with_picture
from linkwork_app.linkage.tools.entry import Entry, is_return
from linkwork_app.scene.look import Look
from linkwork_app.scene.viewport import Viewport


class PictureTool(Tool):
    title, key, icon, group = "Picture", "I", "image", "notes"
    shares = "Marker"
    summary = "Put a picture behind the drawing to trace over, move it, and scale it."

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self._marks: list[complex] = []
        self._mouse: complex | None = None
        self._pressed: tuple[complex, EditState] | None = None
        self._moved: EditState | None = None
        self._entry = Entry()

    def hint(self) -> str:
        if not self.drawing.editor.document.background:
            return "Click to choose a picture to trace over. It is saved in the file."
        return (
            "To scale the picture, click two places a known distance apart. Drag to move it.",
            "Click the second place.",
            "Type the true distance between them, then Enter.",
        )[len(self._marks)]

    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.SizeAllCursor if self._moved else Qt.CursorShape.CrossCursor

    def hover(self, pointer: Pointer) -> None:
        self._mouse = pointer.at

    def press(self, pointer: Pointer) -> None:
        self._pressed = pointer.at, self.drawing.still

    def drag(self, pointer: Pointer) -> None:
        if self._pressed and self.drawing.editor.document.background:
            start, before = self._pressed
            self._marks = []
            self._moved = before.amended(lambda pose: _placed(pose, Transform(pointer.at - start)))
            self.drawing.preview(self._moved)

    def release(self, pointer: Pointer) -> None:
        moved, self._moved, self._pressed = self._moved, None, None
        if moved:
            self.drawing.commit("Move picture", moved)
        elif not self.drawing.editor.document.background:
            choose_picture(self.drawing)
        elif pointer.at not in self._marks:
            self._marks = [*self._marks[: len(self._marks) % 2], pointer.at]

    def leave(self) -> None:
        self._mouse = None

    def key_press(self, key: str) -> bool:
        document = self.drawing.editor.document
        if len(self._marks) < 2 or not document.background:
            return False
        if not (is_return(key) and self._entry.text):
            return self._entry.take(key)
        distance = notation.parse(self._entry.text, document.units)
        if distance <= 0:
            raise LinkworkError("The distance must be more than zero.")
        first, second = self._marks
        scale = Transform.about(first, distance / abs(second - first))
        self.drawing.amend("Scale picture", lambda pose: _placed(pose, scale))
        self.drawing.context.use_tool("Select")
        self.drawing.context.fit_wanted.emit()
        return True

    def cancel(self) -> bool:
        busy = self._entry.clear() or bool(self._marks or self._moved)
        self._marks, self._moved, self._pressed = [], None, None
        return busy

    def paint(self, painter: QPainter, viewport: Viewport, look: Look) -> None:
        if not self._marks:
            return
        overlay = Overlay(painter, viewport, look, self.drawing.editor.document)
        places = [at for at in (*self._marks, self._mouse) if at is not None][:2]
        overlay.line(places)
        for place in self._marks:
            overlay.dot(place, 3.5)
        if len(self._marks) == 2:
            overlay.entry(sum(places) / 2, self._entry.text, "True distance")


def _placed(document: Linkage, transform: Transform) -> Linkage:
    picture = document.background
    assert picture
    pixel = picture.pixel * abs(transform.factor)
    return with_picture(document, centre=transform.of(picture.centre), pixel=pixel)
