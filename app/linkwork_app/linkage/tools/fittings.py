"""Tools that put something on a part with one click: motors, traces, masses and the like."""

import cmath
from abc import ABC, abstractmethod
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from linkwork.errors import LinkworkError
from linkwork.model.base import Part
from linkwork.model.edits import drives
from linkwork.model.edits.connecting import point_at
from linkwork.model.edits.parts import add, change, links_at, record
from linkwork.model.linkage import Linkage
from linkwork.model.mass import mass_properties
from linkwork.model.parts.loads import Torque
from linkwork.model.parts.motors import Rotary
from linkwork_app.editing.tool import Pointer, Tool
from linkwork_app.linkage.drawing import Addition, Drawing
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.picking import links_under, point_near
from linkwork_app.linkage.snapping import snap
from linkwork_app.linkage.tools.placing import slots_of
from linkwork_app.scene.look import Look
from linkwork_app.scene.viewport import Viewport

MASS = 1.0  # kg
TORQUE = 1.0  # N·m


@dataclass(frozen=True)
class Offer:
    """What a click would do: in words, the parts concerned, and as an edit that gives a part.

    Unless it is `placed`, the edit is the same in every pose, and the motion need not stop for it.
    """

    caption: str
    parts: tuple[Part, ...]
    make: Addition
    placed: bool = True


class FittingTool(Tool, ABC):
    """Shows its offer under the mouse and makes it at a click. `step` is its hint."""

    step = ""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self._pointer: Pointer | None = None

    @abstractmethod
    def offer(self, document: Linkage, part: Part, pointer: Pointer) -> Offer | None:
        """What a click on this point or link does, if anything."""

    def hint(self) -> str:
        return self.step

    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.PointingHandCursor if self._offer() else Qt.CursorShape.CrossCursor

    def hover(self, pointer: Pointer) -> None:
        self._pointer = pointer

    def press(self, pointer: Pointer) -> None:
        self._pointer = pointer
        offer = self._offer()
        if offer is None:
            raise LinkworkError(self.step)
        if offer.placed:
            self.drawing.add(offer.caption, offer.make)
        else:
            _, part = offer.make(self.drawing.editor.document)
            self.drawing.amend(offer.caption, lambda pose: offer.make(pose)[0], [part])
        self._pointer = None

    def double_click(self, pointer: Pointer) -> None:
        """The first click has done it."""

    def leave(self) -> None:
        self._pointer = None

    def paint(self, painter: QPainter, viewport: Viewport, look: Look) -> None:
        if self._pointer and (offer := self._offer()):
            overlay = Overlay(painter, viewport, look, self.drawing.shown)
            overlay.highlight(offer.parts)
            overlay.tag(self._pointer.at, offer.caption, 16 - 24j)

    def _offer(self) -> Offer | None:
        if self._pointer is None:
            return None
        document, viewport, at = self.drawing.shown, self.drawing.context.viewport, self._pointer.at
        part = point_near(document, viewport, at) or next(
            iter(links_under(document, viewport, at)), None
        )
        return self.offer(document, part, self._pointer) if part else None


class MotorTool(FittingTool):
    title, key, icon, group = "Motor", "M", "motor", "drives"
    summary = "Turn a link about an anchor, or against another link at a pin."
    step = "Click an anchor to turn its link, or a pin to turn one link against the other."

    def offer(self, document: Linkage, part: Part, pointer: Pointer) -> Offer | None:
        motors = {
            (item.about, link): Part("inputs", index)
            for index, item in enumerate(document.inputs)
            if isinstance(item, Rotary)
            for link in (item.link, item.against)
        }
        pins = sorted(_pins(document, part, pointer.at), key=lambda pin: pin in motors)
        if not pins:
            return None
        point, link = pins[0]
        if motor := motors.get((point, link)):
            return Offer(f"Set the motor at {point}", (motor,), lambda pose: (pose, motor), False)
        return Offer(
            f"Turn {link} about {point}",
            (Part("links", link), Part("points", point)),
            lambda shown: drives.add_motor(shown, point, link),
        )


class TorsionSpringTool(FittingTool):
    title, key, icon, group = "Torsion spring", "Shift+Z", "torsion-spring", "loads"
    summary = "Put a torsion spring and damper at a pin or anchor."
    step = "Click a pin or an anchor, on the side of the link that the spring acts on."

    def offer(self, document: Linkage, part: Part, pointer: Pointer) -> Offer | None:
        pins = _pins(document, part, pointer.at)
        if not pins:
            return None
        point, link = pins[0]
        return Offer(
            f"Spring on {link} at {point}",
            (Part("links", link), Part("points", point)),
            lambda shown: drives.add_torsion_spring(shown, point, link),
        )


class TorqueTool(FittingTool):
    title, key, icon, group = "Torque", "Q", "torque", "loads"
    summary = "Twist a link with a constant torque."
    step = "Click the link that the torque acts on."

    def offer(self, document: Linkage, part: Part, pointer: Pointer) -> Offer | None:
        pins = _pins(document, part, pointer.at)
        if not pins:
            return None
        link = pins[0][1]
        torque = Torque(link, TORQUE)
        parts = (Part("links", link),)
        return Offer(f"Torque on {link}", parts, lambda pose: add(pose, "loads", torque), False)


class MassTool(FittingTool):
    title, key, icon, group = "Mass", "Shift+M", "mass", "loads"
    summary = "Give a link or a point a mass. Gravity is in the panel when nothing is selected."
    step = "Click a link or a point to give it a mass, then type the value in the panel."

    def offer(self, document: Linkage, part: Part, pointer: Pointer) -> Offer | None:
        item = record(document, part)
        if item.mass or getattr(item, "stock", None):
            return Offer(f"Mass of {part.key}", (part,), lambda pose: (pose, part), False)
        return Offer(
            f"Give {part.key} a mass", (part,), lambda d: (change(d, part, mass=MASS), part), False
        )


class TraceTool(FittingTool):
    title, key, icon, group = "Trace", "T", "trace", "notes"
    summary = "Draw the path of a joint, or of any place on a link."
    step = "Click a joint to show or hide its path, or a place on a link to trace that."

    def offer(self, document: Linkage, part: Part, pointer: Pointer) -> Offer | None:
        if part.kind == "points":
            trace = not record(document, part).trace
            caption = f"Trace {part.key}" if trace else f"Stop tracing {part.key}"
            return Offer(caption, (part,), lambda d: (change(d, part, trace=trace), part), False)

        def trace_here(shown: Linkage) -> tuple[Linkage, Part]:
            place = snap(shown, self.drawing.context.viewport, pointer, skip=slots_of(shown)).at
            shown, name = point_at(shown, place, part)
            return change(shown, Part("points", name), trace=True), Part("points", name)

        return Offer(f"Trace a point of {part.key}", (part,), trace_here)


def _pins(document: Linkage, part: Part, place: complex) -> list[tuple[str, str]]:
    """The (point, link) pairs that a click may mean, the likeliest first.

    On a joint, that is the link on the mouse's side of it. On a link, its anchor or nearest joint.
    """
    name = str(part.key)
    if part.kind == "links":
        points = sorted(
            document.links[name].points,
            key=lambda point: (not document.points[point].anchor, abs(document.at(point) - place)),
        )
        return [(points[0], name)]

    def turn_to(link: str) -> float:
        arm = mass_properties(document, link).centre - document.at(name)
        return abs(cmath.phase(arm.conjugate() * (place - document.at(name))))

    return [(name, link) for link in sorted(links_at(document, name), key=turn_to)]
