"""Tools for what stretches between two bodies, or pushes on one: actuators, springs and forces."""

import cmath
from collections.abc import Sequence

from linkwork.errors import LinkworkError
from linkwork.model.base import Part
from linkwork.model.edits import drives
from linkwork.model.edits.joints import set_anchor
from linkwork.model.edits.parts import add, xy
from linkwork.model.linkage import Linkage
from linkwork.model.parts.loads import Force
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.snapping import Snap
from linkwork_app.linkage.tools.placing import PlacingTool, slots_of, with_points

FORCE = 10.0  # N


class ActuatorTool(PlacingTool):
    title, key, icon, group = "Actuator", "A", "actuator", "drives"
    summary = "Drive the distance between two points with a ram."
    steps = ("Drag from one end of the actuator to the other.", "Place the other end.")

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        document, (start, end) = _held_ends(document, stops)
        return drives.add_actuator(document, start, end)

    def caption(self, aim: Snap) -> str | None:
        return None if aim.onto else "New anchor"


class SpringTool(PlacingTool):
    title, key, icon, group = "Spring", "Z", "spring", "loads"
    summary = "Put a spring and damper between two points."
    steps = ("Drag from one end of the spring to the other.", "Place the other end.")

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        document, (start, end) = _held_ends(document, stops)
        return drives.add_spring(document, start, end)

    def caption(self, aim: Snap) -> str | None:
        return None if aim.onto else "New anchor"


class ForceTool(PlacingTool):
    title, key, icon, group = "Force", "O", "force", "loads"
    summary = "Push on a point with a constant force."
    measured = 0
    steps = ("Drag from a joint or link, the way that the force acts.", "Click the way it acts.")

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        if stops[0].onto is None:
            raise LinkworkError("A force needs something to push: start on a joint or a link.")
        document, (point,) = with_points(document, stops[:1])
        heading = stops[1].at - stops[0].at
        return add(document, "loads", Force(point, xy(FORCE * heading / abs(heading))))

    def skipped(self, document: Linkage) -> frozenset[Part]:
        links = {Part("links", name) for name in document.links} if self.stops else set()
        return slots_of(document) | links

    def caption(self, aim: Snap) -> str:
        return f"Push {aim.onto.key}" if aim.onto and not self.stops else ""

    def paint_ghost(self, overlay: Overlay, places: Sequence[complex]) -> None:
        start, tip = places
        barb = cmath.rect(14 / overlay.viewport.scale, cmath.phase(start - tip))
        overlay.line([start, tip, tip + barb * (1 + 0.4j), tip, tip + barb * (1 - 0.4j)])


def _held_ends(document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, list[str]]:
    """Points at the stops. One that is on nothing becomes an anchor."""
    document, names = with_points(document, stops)
    for stop, name in zip(stops, names, strict=True):
        if stop.onto is None:
            document = set_anchor(document, name, True)
    return document, names
