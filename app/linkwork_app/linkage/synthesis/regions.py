"""The regions that a target's mechanism must keep its pivots in, or keep out of."""

from typing import Literal

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from linkwork.errors import LinkworkError
from linkwork.model.base import Part
from linkwork.model.edits.parts import change, record, xy
from linkwork.model.linkage import Linkage
from linkwork.model.parts.targets import Region
from linkwork_app.editing.tool import Pointer, Tool
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.picking import REACH
from linkwork_app.linkage.tools.entry import is_return
from linkwork_app.linkage.view.pose_painter import DASHED, PosePainter
from linkwork_app.scene.look import Look, faded
from linkwork_app.scene.painting import pen
from linkwork_app.scene.viewport import Viewport

NO_TARGET = "A region limits the mechanism for a path, poses or a function: draw that first."


class PivotsTool(Tool):
    title, key, icon, group = "Pivots in", "Shift+G", "region-pivots", "design"
    shares = "Path"
    summary = "Draw a region that a new mechanism's fixed pivots must keep within."
    rule: Literal["pivots", "clear"] = "pivots"

    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.editor = drawing, drawing.editor
        self._corners: list[complex] = []
        self._mouse: complex | None = None
        self._pressed: complex | None = None
        self._grabbed: tuple[int, int] | None = None  # a region, and one of its corners
        self._dragged = False

    def hint(self) -> str:
        if not self._part():
            return NO_TARGET
        if self._corners:
            return "Click the next corner. Click the first, or press Enter, to finish."
        return f"{self.summary}   Drag a box, click corners, or move a corner."

    def cursor(self) -> Qt.CursorShape:
        over = self._mouse is not None and self._corner_at(self._mouse)
        return Qt.CursorShape.SizeAllCursor if over else Qt.CursorShape.CrossCursor

    def hover(self, pointer: Pointer) -> None:
        self._mouse = pointer.at

    def leave(self) -> None:
        self._mouse = None

    def press(self, pointer: Pointer) -> None:
        if not self._part():
            raise LinkworkError(NO_TARGET)
        self._pressed = self._mouse = pointer.at
        self._grabbed, self._dragged = self._corner_at(pointer.at), False

    def drag(self, pointer: Pointer) -> None:
        self._mouse, self._dragged = pointer.at, not self._corners

    def release(self, pointer: Pointer) -> None:
        if self._pressed is None:
            return
        corners, reach = self._corners, REACH * pointer.pixel
        if self._dragged:
            self._keep(self._outline(), self._grabbed[0] if self._grabbed else None)
        elif corners[2:] and min(abs(pointer.at - corners[end]) for end in (0, -1)) < reach:
            self._keep(corners)
        elif not self._grabbed and all(abs(pointer.at - corner) >= reach for corner in corners):
            corners.append(pointer.at)
        self._pressed, self._grabbed, self._dragged = None, None, False

    def key_press(self, key: str) -> bool:
        if finishing := is_return(key) and len(self._corners) > 2:
            self._keep(self._corners)
        return finishing

    def cancel(self) -> bool:
        busy = bool(self._corners or self._dragged)
        self._corners, self._pressed, self._grabbed, self._dragged = [], None, None, False
        return busy

    def paint(self, painter: QPainter, viewport: Viewport, look: Look) -> None:
        if self._mouse is None and not self._corners:
            return
        overlay = Overlay(painter, viewport, look, self.editor.document)
        if outline := self._outline():
            overlay.line([*outline, outline[0]])
        for corner in (complex(*at) for region in self._regions() for at in region.corners):
            overlay.dot(corner, 3.5)

    def _part(self) -> Part | None:
        """The selected target, or else the newest."""
        count = len(self.editor.document.targets)
        chosen = (part for part in self.editor.selection if part.kind == "targets")
        return next(chosen, Part("targets", count - 1) if count else None)

    def _regions(self) -> list[Region]:
        part = self._part()
        return list(record(self.editor.document, part).limits.regions) if part else []

    def _corner_at(self, place: complex) -> tuple[int, int] | None:
        reach = REACH / self.drawing.context.viewport.scale * (not self._corners)
        for index, region in enumerate(self._regions()):
            for corner, at in enumerate(region.corners):
                if abs(complex(*at) - place) < reach:
                    return index, corner
        return None

    def _outline(self) -> list[complex]:
        """What is being drawn. A box stays a box when a corner is moved."""
        mouse, fixed = self._mouse, self._pressed
        if not self._dragged or mouse is None or fixed is None:
            return self._corners and [*self._corners, *([] if mouse is None else [mouse])]
        if self._grabbed:
            index, corner = self._grabbed
            corners = [complex(*at) for at in self._regions()[index].corners]
            if set(corners) != set(_box(corners[0], corners[2])):
                return [*corners[:corner], mouse, *corners[corner + 1 :]]
            fixed = corners[corner - 2]
        return _box(fixed, mouse)

    def _keep(self, outline: list[complex], index: int | None = None) -> None:
        part, regions, corners = self._part(), self._regions(), tuple(map(xy, outline))
        assert part
        if len(set(corners)) < 3:
            raise LinkworkError("A region needs both a width and a height.")
        if index is None:
            regions.append(Region(self.rule, corners))
        else:
            regions[index] = replace(regions[index], corners=corners)

        def limited(document: Linkage) -> Linkage:
            limits = replace(record(document, part).limits, regions=tuple(regions))
            return change(document, part, limits=limits)

        self.drawing.amend(
            "Draw a region" if index is None else "Reshape a region", limited, [part]
        )
        self.cancel()


class KeepOutTool(PivotsTool):
    title, key, icon, rule = "Keep out", "Shift+K", "region-clear", "clear"
    summary = "Draw a region that no part of a new mechanism may enter."


REGION_TOOLS = (PivotsTool, KeepOutTool)


def paint_regions(pose: PosePainter) -> None:
    """Those of every target."""
    for region in (each for target in pose.document.targets for each in target.limits.regions):
        colour = pose.colour("good" if region.rule == "pivots" else "bad")
        pixels = [pose.viewport.to_pixels(complex(*at)) for at in region.corners]
        pose.use(
            pen(faded(colour, 0.55), 1, DASHED), None if pose.look.draft else faded(colour, 0.06)
        )
        pose.shape(*pixels)
        title = next(tool.title for tool in REGION_TOOLS if tool.rule == region.rule)
        pose.tag(min(pixels, key=lambda at: at.real + at.imag) + 4 + 4j, title, colour, -1 - 1j)


def _box(one: complex, other: complex) -> list[complex]:
    return [one, complex(other.real, one.imag), other, complex(one.real, other.imag)]
