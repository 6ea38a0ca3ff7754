"""The tool that gears two links together."""

from collections.abc import Sequence

from linkwork.model.base import Part
from linkwork.model.edits import drives
from linkwork.model.edits.connecting import point_at
from linkwork.model.edits.joints import set_anchor
from linkwork.model.edits.parts import add, links_at
from linkwork.model.linkage import Linkage
from linkwork.model.parts.links import Link
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.snapping import Snap
from linkwork_app.linkage.tools.placing import PlacingTool, slots_of


class GearTool(PlacingTool):
    title, key, icon, group = "Gear", "W", "gear", "drives"
    summary = "Make two links turn in a fixed ratio, as gears or a belt do."
    measured = 0
    steps = (
        "Click the first link, or a joint or empty place for a wheel.",
        "Click the second link, or a joint or empty place for a wheel.",
    )

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        document, first = _wheel(document, stops[0])
        document, second = _wheel(document, stops[1])
        return drives.add_gear(document, first, second)

    def skipped(self, document: Linkage) -> frozenset[Part]:
        return slots_of(document)

    def caption(self, aim: Snap) -> str:
        if link := _link_meant(self.drawing.editor.document, aim):
            return f"Gear on {link}"
        return f"New wheel on {aim.onto.key if aim.onto else 'a new anchor'}"

    def paint_ghost(self, overlay: Overlay, places: Sequence[complex]) -> None:
        overlay.highlight(stop.onto for stop in self.stops if stop.onto)
        overlay.line(places, dashed=True)


def _link_meant(document: Linkage, stop: Snap) -> str | None:
    """The link clicked, or at a joint its wheel, or else the only link on an anchor."""
    if stop.onto is None:
        return None
    name = str(stop.onto.key)
    if stop.onto.kind == "links":
        return name
    links = links_at(document, name)
    wheels = [link for link in links if len(document.links[link].points) == 1]
    alone = links if len(links) == 1 and document.points[name].anchor else []
    return next(iter(wheels or alone), None)


def _wheel(document: Linkage, stop: Snap) -> tuple[Linkage, str]:
    if link := _link_meant(document, stop):
        return document, link
    document, centre = point_at(document, stop.at, stop.onto)
    if stop.onto is None:
        document = set_anchor(document, centre, True)
    document, wheel = add(document, "links", Link((centre,)))
    return document, str(wheel.key)
