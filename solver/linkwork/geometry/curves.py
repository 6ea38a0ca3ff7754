"""The curves that a pin can follow. Each runs from its `start` to its `end`."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.errors import LinkworkError

FLAT = 1e-6  # an arc that rises less than this part of its chord is a straight line


class Offset(NamedTuple):
    """How far places are to the left of a curve, and the unit `normal` in which that grows.

    `bending` is the second derivative of that distance along the curve's direction.
    """

    distance: Floats
    normal: Complexes
    bending: Floats


class Curve(Protocol):
    """A smooth curve, continued past both of its ends. Arrays of places may have any shape."""

    @property
    def start(self) -> complex: ...

    @property
    def end(self) -> complex: ...

    @property
    def length(self) -> float: ...

    def at(self, fraction: float) -> complex:
        """The place that lies this part of the way along."""

    def along(self, places: Complexes) -> Floats:
        """The part of the way at which each place is abreast: below 0 or above 1 past an end."""

    def offset(self, places: Complexes) -> Offset: ...

    def fraction(self, place: complex) -> float:
        """How far along, from 0 to 1, the curve is nearest to a place."""
        return min(max(float(self.along(np.array(place))), 0.0), 1.0) if self.length else 0.0

    def nearest(self, place: complex) -> complex:
        return self.at(self.fraction(place))


@dataclass(frozen=True)
class Line(Curve):
    start: complex = 0j
    end: complex = 1 + 0j
    radius = None

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    def at(self, fraction: float) -> complex:
        return self.start + fraction * (self.end - self.start)

    def along(self, places: Complexes) -> Floats:
        return ((places - self.start) / (self.end - self.start)).real

    def offset(self, places: Complexes) -> Offset:
        normal = 1j * (self.end - self.start) / self.length
        distance = ((places - self.start) * normal.conjugate()).real
        return Offset(distance, np.full(places.shape, normal), 0 * distance)


@dataclass(frozen=True)
class Arc(Curve):
    """The shorter arc of a `radius`, with its centre on the left if that is positive."""

    start: complex = 0j
    end: complex = 1 + 0j
    radius: float = 1.0

    @cached_property
    def sweep(self) -> float:
        """The angle that it turns through, in radians."""
        return 2 * math.asin(max(-1, min(1, abs(self.end - self.start) / (2 * self.radius))))

    @cached_property
    def centre(self) -> complex:
        return (self.start + self.end + 1j * (self.end - self.start) / math.tan(self.sweep / 2)) / 2

    @property
    def length(self) -> float:
        return self.radius * self.sweep

    def at(self, fraction: float) -> complex:
        return self.centre + (self.start - self.centre) * cmath.rect(1, fraction * self.sweep)

    def along(self, places: Complexes) -> Floats:
        return 0.5 + np.angle((places - self.centre) / (self.at(0.5) - self.centre)) / self.sweep

    def offset(self, places: Complexes) -> Offset:
        spokes = places - self.centre
        signed = math.copysign(1, self.radius) * np.abs(spokes)
        bending = -1 / signed
        return Offset(self.radius - signed, spokes * bending, bending)


def between(start: complex, end: complex, radius: float | None = None) -> Line | Arc:
    """The arc of a signed radius from one place to another, or with none the straight line."""
    return Arc(start, end, radius) if radius and start != end else Line(start, end)


def through(start: complex, middle: complex, end: complex) -> Line | Arc:
    """The arc through three places."""
    if ((start - middle) * (end - middle).conjugate()).real > 0 or middle in (start, end):
        raise LinkworkError("A curved slot is at most half a circle: aim between its ends.")
    sine = math.sin(cmath.phase((end - middle) / (middle - start)))
    return between(start, end, abs(end - start) / (2 * sine) if abs(sine) > FLAT else None)
