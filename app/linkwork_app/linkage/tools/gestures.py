"""The drags of the Select tool. Each is fed the mouse until it is finished."""

import cmath
import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from linkwork.errors import LinkworkError
from linkwork.geometry.transforms import Transform
from linkwork.model import notation
from linkwork.model.base import Part
from linkwork.model.edits.connecting import connect
from linkwork.model.edits.parts import links_at
from linkwork.model.edits.placing import points_of
from linkwork.model.linkage import Linkage
from linkwork_app.editing.tool import Pointer
from linkwork_app.linkage.arranging import arranged, places_of
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.picking import parts_inside, parts_under
from linkwork_app.linkage.snapping import Snap, snap, stepped_angle
from linkwork_app.scene.viewport import Bounds, Viewport

MARGIN = 20  # pixels from a selection to its frame
STALK = 26  # pixels from the frame to the handle that turns it


class Gesture(Protocol):
    def hint(self) -> str: ...
    def drag(self, pointer: Pointer) -> None: ...
    def finish(self) -> None: ...
    def paint(self, overlay: Overlay) -> None: ...


class Box:
    """Selects what lies inside a rectangle, besides whatever was selected already."""

    def __init__(self, drawing: Drawing, corner: complex) -> None:
        self._drawing, self._kept = drawing, drawing.editor.selection
        self._corners = corner, corner

    def hint(self) -> str:
        return "Let go to select what is inside."

    def drag(self, pointer: Pointer) -> None:
        self._corners = self._corners[0], pointer.at

    def finish(self) -> None:
        inside = parts_inside(self._drawing.shown, Bounds.around(self._corners))
        self._drawing.editor.select([*self._kept, *inside])

    def paint(self, overlay: Overlay) -> None:
        overlay.box(*self._corners, filled=True)
        overlay.highlight(parts_inside(overlay.document, Bounds.around(self._corners)), False)


class Move:
    """Drags the selection by its place nearest to the mouse. A single joint can be connected."""

    def __init__(self, drawing: Drawing, grabbed: complex) -> None:
        self._drawing, self._parts = drawing, drawing.editor.selection
        self._before = self._after = drawing.state
        shown = self._before.shown
        self._start = min(places_of(shown, self._parts), key=lambda place: abs(place - grabbed))
        self._offset = self._start - grabbed
        single = len(self._parts) == 1 and self._parts[0].kind == "points"
        self._joint = str(self._parts[0].key) if single else None
        self._moving = set(points_of(shown, self._parts))
        self._skip: frozenset[Part] = frozenset()
        self._pivot, self._neighbours = self._start, list[complex]()
        if self._joint:
            self._skip = _already_near(shown, drawing.context.viewport, self._joint)
            self._pivot = _neighbour(shown, self._joint)
            held = (shown.links[link].points for link in links_at(shown, self._joint))
            self._neighbours = [shown.at(n) for points in held for n in points if n != self._joint]
        self.aim = Snap(self._start)
        self._label, self._selected, self._trouble = "", self._parts, ""

    def hint(self) -> str:
        dropping = "Drop it on a joint, link or slot to connect.   " if self._joint else ""
        return self._trouble or f"{dropping}Shift: 15° steps   Ctrl: no snapping   Esc: cancel"

    def drag(self, pointer: Pointer) -> None:
        held = Pointer(pointer.at + self._offset, pointer.pixel, pointer.shift, pointer.ctrl)
        shown, viewport = self._before.shown, self._drawing.context.viewport
        origin = self._pivot if pointer.shift else None
        aim = snap(
            shown,
            viewport,
            held,
            origin,
            self._skip,
            self._moving,
            bool(self._joint),
            self._neighbours[:8],
        )
        self.aim, self._trouble = Snap(aim.at, None, aim.guides, aim.like), ""
        try:
            self._after = arranged(self._before, self._parts, Transform(aim.at - self._start))
        except LinkworkError as error:  # the last good place stands, and the drag goes on
            self._trouble = str(error)
            return
        self._label, self._selected = f"Move {self._joint or 'parts'}", self._parts
        if self._joint and aim.onto:
            with suppress(LinkworkError):
                self._connect(self._joint, aim)
        self._drawing.preview(self._after)
        self._drawing.editor.select(self._selected)

    def finish(self) -> None:
        self._drawing.commit(self._label, self._after)

    def paint(self, overlay: Overlay) -> None:
        overlay.snap(self.aim, self._trouble or None)

    def _connect(self, joint: str, aim: Snap) -> None:
        """Make the connection, unless a lock or a slot has kept the joint from getting there."""
        if abs(self._after.shown.at(joint) - aim.at) * self._drawing.context.viewport.scale < 1:
            edited, name = connect(self._after.shown, joint, aim.onto)
            self._after, self.aim = self._before.showing(edited), aim
            self._label, self._selected = f"Connect {joint}", (Part("points", name),)


@dataclass(frozen=True)
class Frame:
    """The box round several selected parts: its corners scale them, and its stalk turns them."""

    centre: complex
    corners: tuple[complex, ...]
    stalk: tuple[complex, complex]

    @classmethod
    def around(cls, document: Linkage, parts: tuple[Part, ...], scale: float) -> "Frame | None":
        places = places_of(document, parts) if len(parts) > 1 else []
        if len(set(places)) < 2:
            return None
        bounds = Bounds.around(places)
        half = bounds.size / 2 + (1 + 1j) * MARGIN / scale
        corners = (half, -half.conjugate(), -half, half.conjugate())
        top = bounds.centre + 1j * half.imag
        stalk = top, top + 1j * STALK / scale
        return cls(bounds.centre, tuple(bounds.centre + corner for corner in corners), stalk)

    def handle_at(self, pointer: Pointer) -> complex | None:
        handles = (*self.corners, self.stalk[1])
        return next((at for at in handles if abs(at - pointer.at) <= 8 * pointer.pixel), None)

    def paint(self, overlay: Overlay) -> None:
        overlay.box(self.corners[0], self.corners[2])
        overlay.line(self.stalk, dashed=True)
        overlay.dot(self.stalk[1], 5)
        for corner in self.corners:
            overlay.dot(corner, 3.5)


class Handle:
    """Turns or scales the selection about its centre."""

    def __init__(self, drawing: Drawing, frame: Frame, handle: complex) -> None:
        self._drawing, self._parts = drawing, drawing.editor.selection
        self._before = self._after = drawing.state
        self._centre, self._handle, self._turns = frame.centre, handle, handle == frame.stalk[1]
        self._mouse, self._caption = handle, ""

    def hint(self) -> str:
        return f"Shift: {'15°' if self._turns else '10 %'} steps   Esc: cancel"

    def drag(self, pointer: Pointer) -> None:
        ratio = (pointer.at - self._centre) / (self._handle - self._centre)
        if self._turns:
            angle = stepped_angle(cmath.phase(ratio)) if pointer.shift else cmath.phase(ratio)
            factor, self._caption = (
                cmath.rect(1, angle),
                notation.show(math.degrees(angle), "°", 4),
            )
        else:
            scale = max(0.1, round(ratio.real, 1 if pointer.shift else 2))
            factor, self._caption = complex(scale), notation.show(100 * scale, "%")
        self._mouse = pointer.at
        self._after = arranged(self._before, self._parts, Transform.about(self._centre, factor))
        self._drawing.preview(self._after)

    def finish(self) -> None:
        self._drawing.commit("Rotate" if self._turns else "Scale", self._after)

    def paint(self, overlay: Overlay) -> None:
        overlay.line([self._centre, self._mouse], dashed=True)
        overlay.tag(self._mouse, self._caption, 16 - 24j)


def _already_near(document: Linkage, viewport: Viewport, joint: str) -> frozenset[Part]:
    """What a dragged joint is not connected to by accident.

    That is whatever it lay over to begin with, the other points of its own links, and the links
    that those are pinned to, which a second pin would weld.
    """
    kin = {point for link in links_at(document, joint) for point in document.links[link].points}
    under = parts_under(document, viewport, document.at(joint))
    return frozenset(
        {part for part in under if part.kind != "points"}
        | {Part("points", point) for point in (joint, *kin)}
        | {Part("links", name) for name, link in document.links.items() if kin & {*link.points}}
        | {Part("sliders", n) for n, slot in enumerate(document.sliders) if joint in slot.along}
    )


def _neighbour(document: Linkage, joint: str) -> complex:
    """The place that Shift measures angles about: for choice, an anchor linked to the joint."""
    kin = [
        p for link in links_at(document, joint) for p in document.links[link].points if p != joint
    ]
    return document.at(max(kin, key=lambda name: document.points[name].anchor, default=joint))
