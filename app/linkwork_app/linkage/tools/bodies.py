"""Tools for links, plates, extra points and anchors."""

import sys
from collections.abc import Sequence

from linkwork.errors import LinkworkError
from linkwork.model.base import Part
from linkwork.model.edits.connecting import point_at
from linkwork.model.edits.joints import attach, set_anchor
from linkwork.model.edits.parts import add, links_at, named
from linkwork.model.linkage import Linkage
from linkwork.model.parts.links import Link
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.snapping import Snap
from linkwork_app.linkage.tools.placing import PlacingTool, links_of, slots_of, with_points


class LinkTool(PlacingTool):
    title, key, icon, group = "Link", "L", "link", "bodies"
    summary = "Draw a bar. Ends that meet are pinned together."
    steps: Sequence[str] = ("Drag from one end of a link to the other.", "Place the other end.")

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        document, points = with_points(document, stops)
        for name, link in document.links.items():
            if set(points) <= set(link.points):
                raise LinkworkError(f"{name} holds these joints together already.")
        return add(document, "links", Link(tuple(points)))

    def skipped(self, document: Linkage) -> frozenset[Part]:
        """A second pin to the same link would weld the two."""
        pinned = (name for stop in self.stops for name in links_of(document, stop))
        return frozenset(Part("links", name) for name in pinned)

    def paint_ghost(self, overlay: Overlay, places: Sequence[complex]) -> None:
        overlay.body(places, filled=len(places) > 2)


class PlateTool(LinkTool):
    title, key, icon = "Plate", "B", "plate"
    summary = "Draw a rigid plate with three or more points."
    least, most = 3, sys.maxsize
    steps = (
        "Click the plate's first corner.",
        "Click its second corner.",
        "Click its third corner.",
        "Double-click or press Enter to finish, or click another corner.",
    )


class PointTool(PlacingTool):
    title, key, icon, group = "Point", "J", "point", "bodies"
    summary = "Add a point to a link, to pin something to it or to trace its path."
    least, most = 1, 1
    steps = ("Click a link to add a point to it, or anywhere to add one to the selected link.",)

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        (stop,) = stops
        if stop.onto and stop.onto.kind == "links":
            document, point = point_at(document, stop.at, stop.onto)
            return document, Part("points", point)
        link = self._link(document)
        if link is None:
            raise LinkworkError("Click on a link, or first select the link that the point is for.")
        document, point = point_at(document, stop.at, stop.onto)
        return attach(document, point, link), Part("points", point)

    def skipped(self, document: Linkage) -> frozenset[Part]:
        return slots_of(document)

    def caption(self, aim: Snap) -> str:
        on_link = aim.onto and aim.onto.kind == "links"
        link = aim.onto.key if aim.onto and on_link else self._link(self.drawing.editor.document)
        return f"Add to {link}" if link else ""

    def _link(self, document: Linkage) -> str | None:
        """The selected link, or the only link of the selected point, such as the one just added."""
        selection = self.drawing.editor.selection
        links = named(selection, "links") or [
            link for point in named(selection, "points") for link in links_at(document, point)
        ]
        return links[0] if len(links) == 1 else None


class AnchorTool(PlacingTool):
    title, key, icon, group = "Anchor", "G", "anchor", "bodies"
    summary = "Fix a joint to the ground, or free it again."
    least, most = 1, 1
    steps = ("Click a joint to fix it to the ground, or an anchor to free it.",)

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        document, (point,) = with_points(document, stops)
        return set_anchor(document, point, not document.points[point].anchor), Part("points", point)

    def caption(self, aim: Snap) -> str:
        if aim.onto is None:
            return "New anchor"
        if aim.onto.kind == "sliders":
            return "Fixed pin in this slot"
        if aim.onto.kind == "links":
            return f"Pivot {aim.onto.key} here"
        anchored = self.drawing.editor.document.points[str(aim.onto.key)].anchor
        return f"{'Free' if anchored else 'Anchor'} {aim.onto.key}"
