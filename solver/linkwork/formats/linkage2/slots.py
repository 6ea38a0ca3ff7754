"""Linkage's sliders. It leaves them a little off their paths, so they are moved on."""

import math
from dataclasses import dataclass

import numpy as np

from linkwork.formats.linkage2.source import Connector, Link, Source
from linkwork.geometry.curves import between

ARC_MARGIN = 0.0009  # by which Linkage keeps a radius above half the chord, in the file's units
ROUNDING = 0.05  # a slider this near its path was meant to be on it, in the file's units
PASSES = 50  # a slot's ends may be sliders too, so one move can call for another


@dataclass
class Slot:
    """A slider on the path from `start` to `end`, which `link` or else the ground carries."""

    slider: Connector
    start: Connector
    end: Connector
    link: Link | None
    stored_radius: float
    scale: float

    @property
    def radius(self) -> float | None:
        least = abs(self.end.at - self.start.at) / 2 + ARC_MARGIN * self.scale
        stored = self.stored_radius * self.scale
        return math.copysign(max(abs(stored), least), stored) if stored else None

    def nearest(self) -> complex:
        """The slider's place on the path's line or circle; at an end, if it is just past one."""
        start, end, at, radius = self.start.at, self.end.at, self.slider.at, self.radius
        path = between(start, end, radius)
        along = float(path.along(np.array(at)))
        place, past = path.at(along), not 0 <= along <= 1
        stop = min(start, end, key=lambda each: abs(each - place))
        return stop if past and abs(stop - place) < ROUNDING * self.scale else place


def settled_slots(source: Source) -> list[Slot]:
    """The usable sliders, after moving each of their connectors onto its path."""
    sliders = (each for each in source.connectors if each.simulated and each.tag.flag("slider"))
    slots = [slot for each in sliders if (slot := _slot(source, each))]
    saved = [slot.slider.at for slot in slots]
    for _ in range(PASSES):
        before = [slot.slider.at for slot in slots]
        for slot in slots:
            if slot.start.at != slot.end.at:
                slot.slider.at = slot.nearest()
        if all(abs(s.slider.at - at) < 1e-12 for s, at in zip(slots, before, strict=True)):
            break
    for slot, at in zip(slots, saved, strict=True):
        if abs(slot.slider.at - at) > ROUNDING * source.scale:
            remark = "Moved onto its slot (if that was curved, an old Linkage lost the radius)"
            source.notes.add(remark, slot.slider)
    return slots


def _slot(source: Source, slider: Connector) -> Slot | None:
    start, end, *_ = *map(source.connector, slider.tag.all("slidelimit")), None, None
    if start and end and start.simulated and end.simulated and start.at != end.at:
        shared = [link for link in start.links if link.simulated and end in link.members]
        if (fixed := start.anchor and end.anchor) or shared:
            link = None if fixed else min(shared, key=lambda each: each.actuator)
            return Slot(slider, start, end, link, slider.tag.number("slideradius"), source.scale)
    source.notes.add("Not a slider, since it lacks two limits on one link or the ground", slider)
    return None
