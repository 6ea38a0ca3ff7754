"""What holds dragged points back: locked links, the gears between those, and slots."""

import math
from collections import defaultdict

from msgspec.structs import replace

from linkwork.geometry.curves import between
from linkwork.model.edits.parts import xy
from linkwork.model.edits.placing import Places
from linkwork.model.linkage import Linkage
from linkwork.model.parts.links import Link
from linkwork.model.parts.points import Point
from linkwork.model.parts.sliders import Slider
from linkwork.multibody.clusters import ROUNDING


class Tethers:
    """The `links`, `gears` and `sliders` that a drag affects, and the points that are `moving`.

    With no targets, it is the sliders that are off their slots that move.
    """

    def __init__(self, document: Linkage, targets: Places) -> None:
        self.document, self.targets = document, targets
        rigid = {n: k.points for n, k in document.links.items() if k.locked or not k.points[1:]}
        gears = [g for g in document.gears if all(p.key in rigid for p in g.references())]
        held: dict[str, set[str]] = defaultdict(set)  # a point moves these points
        trains = [[str(part.key) for part in gear.references()] for gear in gears]
        for links in [[name] for name in rigid] + trains:
            points = {point for link in links for point in rigid[link]}
            for point in points:
                held[point] |= {other for other in points if not document.points[other].anchor}
        for slider in document.sliders:
            for end in slider.along:
                held[end].add(slider.point)

        drawn = {name: document.at(name) for name in document.points}
        waiting = [*targets] or [s.point for s in document.sliders if _is_off(s, drawn)]
        self.moving = set(waiting)
        while waiting:
            waiting += (new := held[waiting.pop()] - self.moving)
            self.moving |= new
        self.links = {n for n, ends in rigid.items() if ends[1:] and self.moving & {*ends}}
        while meshed := {n for t in trains if self.links & {*t[:2]} for n in t} - self.links:
            self.links |= meshed
        self.gears = [gear for gear in gears if self.links.intersection(gear.links)]
        self.sliders = [s for s in document.sliders if self.moving & {s.point, *s.along}]
        self._tied = {point for name in self.links for point in rigid[name]}
        self._drawn = drawn

    @property
    def goals(self) -> Places:
        """The targets of the points that cannot simply be put there."""
        return {name: at for name, at in self.targets.items() if name in self._tied}

    def seated(self) -> dict[str, complex]:
        """Every point, at its target or the nearest place in its slot. Those on locked links stay,
        unless all of them shift alike."""
        shifts = [self.targets.get(name, math.nan) - self._drawn[name] for name in self._tied]
        whole = all(abs(shift - shifts[0]) <= 1e-12 * abs(shift) for shift in shifts)
        places = self._drawn | {
            n: at for n, at in self.targets.items() if whole or n not in self._tied
        }
        for slider in self.sliders:
            if slider.point not in self._tied and self._tied.isdisjoint(slider.along):
                places[slider.point] = _seat(slider, places)
        return places

    def off_slot(self, places: Places) -> bool:
        return any(_is_off(slider, places) for slider in self.sliders)

    def alone(self, places: Places) -> Linkage:
        """These parts as a linkage of their own, in which any slot that no link holds is fixed."""
        links = {
            name: Link(k.points) for name, k in self.document.links.items() if name in self.links
        }
        pins = {slider.point for slider in self.sliders}
        loose = self.moving & (self._tied | pins)
        points = {
            n: Point(xy(at), n not in loose)
            for n, at in places.items()
            if n in self._tied or n in pins
        }
        sliders = []
        for slider in self.sliders:
            if not any({*slider.along} <= {*link.points} for link in links.values()):
                ends = {f"\0{name}": Point(xy(places[name]), True) for name in slider.along}
                points |= ends  # under names that no point has
                slider = replace(slider, along=tuple(f"\0{name}" for name in slider.along))
            sliders.append(slider)
        return Linkage(
            self.document.units,
            points=points,
            links=links,
            sliders=tuple(sliders),
            gears=tuple(self.gears),
        )


def _seat(slider: Slider, places: Places) -> complex:
    """The place in its slot that is nearest to a slider, unless that slot is too long to draw."""
    start, end = (places[name] for name in slider.along)
    if start == end or abs(end - start) > 2 * abs(slider.radius or end - start) * (1 + ROUNDING):
        return places[slider.point]
    return between(start, end, slider.radius).nearest(places[slider.point])


def _is_off(slider: Slider, places: Places) -> bool:
    chord = abs(places[slider.along[1]] - places[slider.along[0]])
    return abs(_seat(slider, places) - places[slider.point]) > ROUNDING * chord
