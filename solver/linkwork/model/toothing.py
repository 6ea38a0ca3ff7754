"""The teeth of a linkage's gears and pinions, each set turned so that it meshes as drawn."""

import cmath
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from linkwork.arrays import Complexes
from linkwork.errors import LinkworkError
from linkwork.geometry.teeth import gear_outline, rack_edge
from linkwork.model.base import Part
from linkwork.model.linkage import Linkage
from linkwork.model.parts.gears import Gear
from linkwork.model.parts.racks import Rack
from linkwork.model.pinions import pinion_of
from linkwork.model.pitch_circles import PitchCircle, is_internal, pitch_circles

USUAL_TEETH = 18  # at the least, where none are counted: fewer would be undercut
MOST_GUESSED = 40  # on the smaller wheel
RUN_OUT, BACK = 2.0, 2.5  # modules of a rack beyond its last mesh, and behind its pitch line


class Wheel(NamedTuple):
    """So many `teeth` on a pitch circle, of which one lies at an `angle` in radians as drawn.

    A ring's count is negative, and it has a gap at that angle.
    """

    circle: PitchCircle
    teeth: int
    pressure_angle: float
    angle: float = 0.0

    @property
    def module(self) -> float:
        return 2 * self.circle.radius / abs(self.teeth)

    def outline(self) -> Complexes:
        """As drawn, about its centre."""
        shape = gear_outline(self.teeth, self.pressure_angle)
        return shape * cmath.rect(self.circle.radius, self.angle)

    def pitches_to(self, direction: complex) -> float:
        """How many pitches anticlockwise a direction is from its tooth."""
        return (cmath.phase(direction) - self.angle) * abs(self.teeth) / math.tau


def teeth_of(gear: Gear) -> tuple[int, int] | None:
    """The counts that are given, or else the fewest usual ones in about its ratio."""
    if gear.teeth or gear.geneva or not (gear.turns < 0 or is_internal(gear)):
        return gear.teeth
    ratio = Fraction(max(abs(gear.turns), 1 / abs(gear.turns))).limit_denominator(MOST_GUESSED)
    small = ratio.denominator * math.ceil(USUAL_TEETH / ratio.denominator)
    large = int(small * ratio) * (-1 if gear.turns > 0 else 1)
    return (large, small) if abs(gear.turns) > 1 else (small, large)


def toothed_wheels(document: Linkage) -> dict[Part, tuple[Wheel, ...]]:
    """Both wheels of each mesh, and the pinion of each rack. A wheel in two meshes is one wheel."""
    found: dict[Part, tuple[Wheel, ...]] = {}
    known: dict[object, Wheel] = {}
    waiting = dict(_meshes(document))
    while waiting:
        joined = (part for part, pair in waiting.items() if any(_key(w) in known for w in pair))
        part = next(joined, next(iter(waiting)))
        wheels = waiting.pop(part)
        first, *others = sorted(wheels, key=lambda wheel: _key(wheel) not in known)
        first = known.setdefault(_key(first), first)
        for other in others:
            known.setdefault(_key(other), _meshed(document, first, other))
        found[part] = tuple(known[_key(wheel)] for wheel in wheels)
    return found


def rack_outline(document: Linkage, rack: Rack, wheel: Wheel, travel: Sequence[float]) -> Complexes:
    """A rack as drawn, with teeth for its pinion's `wheel` wherever a `travel` takes it."""
    pinion = pinion_of(document, rack)
    way, pin = pinion.way, document.at(rack.point)
    along = way * math.copysign(1, rack.radius) * wheel.module  # a module, anticlockwise
    pitch_point = document.at(wheel.circle.centre) - 1j * way * rack.radius
    gap = pitch_point - along * math.pi * wheel.pitches_to(-1j * along)
    own = [(pin - gap) / along, *((pitch_point - way * each - gap) / along for each in travel)]
    pins = (each.point for each in document.sliders if each.slot == pinion.slot.slot)
    own += [
        (document.at(name) - gap) / along for name in pins if pinion.bar in document.bodies_at(name)
    ]
    reach = [place.real for place in own]
    edge = rack_edge(min(reach) - RUN_OUT, max(reach) + RUN_OUT, rack.pressure_angle)
    back = edge[[-1, 0]].real + 1j * min(own[0].imag, -BACK)
    return gap + along * np.append(edge, back)


def _meshes(document: Linkage) -> Iterator[tuple[Part, tuple[Wheel, ...]]]:
    for index, gear in enumerate(document.gears):
        circles = pitch_circles(document, gear)
        if circles[0].radius and (counts := teeth_of(gear)):
            pair = zip(circles, counts, strict=True)
            yield Part("gears", index), tuple(Wheel(*each, gear.pressure_angle) for each in pair)
    for index, rack in enumerate(document.racks):
        with suppress(LinkworkError):
            if (pinion := pinion_of(document, rack)).is_toothed and pinion.centre:
                circle = PitchCircle(rack.link, pinion.centre, abs(rack.radius))
                yield Part("racks", index), (Wheel(circle, rack.teeth, rack.pressure_angle),)


def _key(wheel: Wheel) -> object:
    return *wheel.circle[:2], f"{wheel.circle.radius:.5g}", wheel.teeth


def _meshed(document: Linkage, first: Wheel, second: Wheel) -> Wheel:
    """The second wheel, turned to fit the first."""
    towards = document.at(second.circle.centre) - document.at(first.circle.centre)
    if min(first.teeth, second.teeth) > 0:
        contact, pitches = -towards, 0.5 - first.pitches_to(towards)
    else:  # both touch on the side away from the ring's centre
        contact = towards if first.teeth < 0 else -towards
        pitches = first.pitches_to(contact)
    return second._replace(angle=cmath.phase(contact) - pitches * math.tau / abs(second.teeth))
