"""Tools for what constrains nothing: markers and sketches."""

import sys
from collections.abc import Sequence

from linkwork.model.base import Part
from linkwork.model.edits.parts import add, xy
from linkwork.model.linkage import Linkage
from linkwork.model.parts.markers import Marker
from linkwork.model.parts.sketches import Sketch
from linkwork_app.linkage.snapping import Snap
from linkwork_app.linkage.tools.placing import PlacingTool, links_of, slots_of


class MarkerTool(PlacingTool):
    title, key, icon, group = "Marker", "X", "marker", "notes"
    summary = "Put a named frame on a link or the ground, to measure in."
    least, most = 1, 1
    steps = ("Click a link, or the ground, to put a frame there.",)

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        link = next(iter(links_of(document, stops[0])), None)
        return add(document, "markers", Marker(xy(stops[0].at), link=link))

    def skipped(self, document: Linkage) -> frozenset[Part]:
        return slots_of(document)

    def caption(self, aim: Snap) -> str:
        return f"On {next(iter(links_of(self.drawing.editor.document, aim)), 'the ground')}"


class SketchTool(PlacingTool):
    title, key, icon, group = "Sketch", "N", "sketch", "notes"
    summary = "Draw a line, outline, circle or label. Started on a link, it moves with that link."
    least, most = 1, sys.maxsize
    steps = (
        "Click where the line starts: on a link to move with it.",
        "Click the next corner. Double-click or press Enter to finish.",
    )

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        link = next(iter(links_of(document, stops[0])), None)
        return add(document, "sketches", Sketch(tuple(xy(stop.at) for stop in stops), link=link))

    def skipped(self, document: Linkage) -> frozenset[Part]:
        return slots_of(document)

    def caption(self, aim: Snap) -> str:
        links = [] if self.stops else links_of(self.drawing.editor.document, aim)
        return f"Moves with {links[0]}" if links else ""
