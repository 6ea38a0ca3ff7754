"""Tools for straight and curved slots: the two ends, then the joint that slides."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from linkwork.errors import LinkworkError
from linkwork.geometry.curves import Arc, Line, between, through
from linkwork.model.base import Part
from linkwork.model.edits.connecting import point_at
from linkwork.model.edits.joints import attach, set_anchor
from linkwork.model.edits.slots import add_slider
from linkwork.model.linkage import Linkage
from linkwork.model.parts.sliders import Slider
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.snapping import Snap
from linkwork_app.linkage.tools.placing import PlacingTool, links_of, slots_of


class SlotTool(PlacingTool):
    title, key, icon, group = "Slot", "S", "slot", "slots"
    summary = "Draw a straight slot, in the ground or in a link, and put a joint in it."
    least, most, measured = 3, 3, 1
    steps: Sequence[str] = (
        "Drag from one end of the slot to the other: on a link to cut it there.",
        "Place the slot's other end.",
        "Click the joint that slides in it, or a place in the slot for a new one.",
    )

    def track(self, start: complex, end: complex, slider: complex) -> Line | Arc:
        return between(start, end)

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        *ends, slider = stops
        track = self.track(*(stop.at for stop in stops))
        link = _cut_in(document, ends, slider)
        names = []
        for end in ends:
            own = end.onto if end.onto and _may_end(document, end, link) else None
            document, name = point_at(document, end.at, own)
            document = attach(document, name, link) if link else set_anchor(document, name, True)
            names.append(name)
        carrier = None if slider.onto == ("links", link) else slider.onto
        place = slider.at if carrier else track.nearest(slider.at)
        document, point = point_at(document, place, carrier)
        return add_slider(document, Slider(point, (names[0], names[1]), track.radius))

    def skipped(self, document: Linkage) -> frozenset[Part]:
        return slots_of(document)

    def caption(self, aim: Snap) -> str:
        document = self.drawing.editor.document
        if len(self.stops) < 2:
            return f"Slot in {_cut_in(document, [*self.stops, aim]) or 'the ground'}"
        link = _cut_in(document, self.stops, aim)
        known = aim.onto and aim.onto.kind == "points"
        sliding = aim.onto.key if aim.onto and known else "A new joint"
        return f"{sliding} slides in {link or 'the ground'}"

    def paint_ghost(self, overlay: Overlay, places: Sequence[complex]) -> None:
        track = between(places[0], places[1])
        if len(places) == 3:
            with suppress(LinkworkError):
                track = self.track(*places)
            overlay.line([places[2], track.nearest(places[2])], dashed=True)
        overlay.body([track.at(fraction) for fraction in np.linspace(0, 1, 33)])


class CurvedSlotTool(SlotTool):
    title, key, icon = "Curved slot", "Shift+S", "curved-slot"
    summary = "Draw a slot along an arc: its two ends, then the joint that it passes through."
    steps = (*SlotTool.steps[:2], "Click the joint that slides in it: the arc passes through it.")

    def track(self, start: complex, end: complex, slider: complex) -> Line | Arc:
        return through(start, slider, end)


def _cut_in(document: Linkage, ends: Sequence[Snap], slider: Snap | None = None) -> str | None:
    """The link that a slot with these ends is cut in, or None for the ground.

    That is a link under both ends, or else under the first. It is never the slider's own link,
    which a slot in the ground often runs beneath.
    """
    if all(_is_anchor(document, end) for end in ends):
        return None
    sliding = slider and slider.onto and slider.onto.kind == "points"
    own = links_of(document, slider) if slider and sliding else []
    first, *rest = ([name for name in links_of(document, end) if name not in own] for end in ends)
    common = [name for name in first if all(name in links for links in rest)]
    return next(iter(common or ([] if _is_anchor(document, ends[0]) else first)), None)


def _may_end(document: Linkage, end: Snap, link: str | None) -> bool:
    """Whether what is there can be the slot's end, with nothing else being fixed by that."""
    return link in links_of(document, end) if link else _is_anchor(document, end)


def _is_anchor(document: Linkage, stop: Snap) -> bool:
    onto = stop.onto
    return onto is not None and onto.kind == "points" and document.points[str(onto.key)].anchor
