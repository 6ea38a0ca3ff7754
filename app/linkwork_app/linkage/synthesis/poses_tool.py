"""The tool that places a body's wanted poses."""

import cmath
import math
from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtGui import QPainter

from linkwork.errors import LinkworkError
from linkwork.model.base import Part
from linkwork.model.edits.parts import add, record, xy
from linkwork.model.linkage import Linkage
from linkwork.model.parts.poses import PoseTarget
from linkwork.model.parts.sketches import Sketch
from linkwork.model.parts.targets import Limits
from linkwork_app.editing.tool import Pointer
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.snapping import Snap
from linkwork_app.linkage.tools.grips import Grip
from linkwork_app.linkage.tools.placing import PlacingTool
from linkwork_app.linkage.tools.pose_grips import handle_at, paint_handles, reposed
from linkwork_app.scene.look import Look
from linkwork_app.scene.viewport import Viewport

SLAB = (-0.04j, 1 - 0.04j, 1 + 0.04j, 0.04j)  # the plain body, of length one


class PosesTool(PlacingTool):
    title, key, icon, group = "Poses", "Shift+E", "poses", "design"
    shares = "Path"
    summary = "Place a body in two or more poses, and get linkages that guide it through them."

    def __init__(self, drawing: Drawing) -> None:
        super().__init__(drawing)
        self._hovered: Grip | None = None
        self._held: Grip | None = None

    def hint(self) -> str:
        if grip := self._held or self._hovered:
            return grip.hint()
        if self.entry.text:
            return super().hint()
        if part := self.drawing.selected(PoseTarget):
            count = len(record(self.drawing.editor.document, part).through)
            return f"Drag along the body again, as it is in pose {count + 1}.   Shift: 15° steps"
        if self._sketch():
            return "The selected sketch is the body. Drag along one of its edges, for pose 1."
        return (
            "Drag along the body, as it is in its first pose.   A selected sketch gives its shape."
        )

    def hover(self, pointer: Pointer) -> None:
        self._hovered = None if self.stops else handle_at(self.drawing, pointer)
        super().hover(pointer)
        self.aim = None if self._hovered else self.aim

    def press(self, pointer: Pointer) -> None:
        self.hover(pointer)
        if self._hovered:
            self.drawing.freeze()
            self._held = self._hovered
            self._held.begin()
        else:
            super().press(pointer)

    def drag(self, pointer: Pointer) -> None:
        if self._held:
            self._held.drag(pointer)
        else:
            super().drag(pointer)

    def release(self, pointer: Pointer) -> None:
        held, self._held, self._hovered = self._held, None, None
        if held:
            held.finish()
        else:
            super().release(pointer)

    def cancel(self) -> bool:
        held, self._held, self._hovered = self._held, None, None
        return super().cancel() or bool(held)

    def caption(self, aim: Snap) -> str:
        return ""

    def finish(self) -> None:
        if part := self.drawing.selected(PoseTarget):
            target = self._target([stop.at for stop in self.stops])
            self.cancel()
            reposed(self.drawing, "Add a pose", part, target)
        else:
            super().finish()

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        return add(document, "targets", self._target([stop.at for stop in stops]))

    def paint(self, painter: QPainter, viewport: Viewport, look: Look) -> None:
        overlay = Overlay(painter, viewport, look, self.drawing.shown)
        if not self._held:
            paint_handles(self.drawing, overlay)
        if grip := self._held or self._hovered:
            grip.paint(overlay)
        super().paint(painter, viewport, look)

    def paint_ghost(self, overlay: Overlay, places: Sequence[complex]) -> None:
        overlay.line(places, dashed=True)
        if places[0] != places[1]:
            outline = self._target(places).outlines[-1].tolist()
            overlay.line([*outline, outline[0]])

    def _sketch(self) -> Sketch | None:
        items = (record(self.drawing.shown, part) for part in self.drawing.editor.selection)
        return next((each for each in items if isinstance(each, Sketch) and each.through[1:]), None)

    def _target(self, places: Sequence[complex]) -> PoseTarget:
        """The selected poses with one more, or else new ones."""
        place, way = places[0], places[1] - places[0]
        if not way:
            raise LinkworkError("A pose needs a direction: drag along the body.")
        angle = round(math.degrees(cmath.phase(way)), 2)
        if part := self.drawing.selected(PoseTarget):
            old: PoseTarget = record(self.drawing.editor.document, part)
            return replace(old, through=(*old.through, xy(place)), angles=(*old.angles, angle))
        body = [abs(way) * corner for corner in SLAB]
        if sketch := self._sketch():
            body = list((sketch.line[: -1 if sketch.closed else None] - place) * abs(way) / way)
        return PoseTarget((xy(place),), (angle,), tuple(map(xy, body)), Limits(full_turn=False))
