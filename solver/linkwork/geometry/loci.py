"""Circles and straight lines that change from pose to pose, and where two of them meet."""

from typing import NamedTuple

import numpy as np

from linkwork.arrays import Complexes, Floats


class Circle(NamedTuple):
    centre: Complexes
    radius: Floats | float

    def miss(self, places: Complexes) -> Floats:
        """How far outside it places are."""
        return np.abs(places - self.centre) - self.radius


class Straight(NamedTuple):
    through: Complexes
    normal: Complexes  # of unit length

    def miss(self, places: Complexes) -> Floats:
        """How far along the normal places are."""
        return (np.conj(self.normal) * (places - self.through)).real


Locus = Circle | Straight


class Intersection(NamedTuple):
    """The two places `middle` ± `across` √`reach`, which are one for two straight lines.

    `margin` is sin² of the angle at which the loci cross. Like `reach`, it is zero where circles
    touch and negative where they miss.
    """

    middle: Complexes
    across: Complexes
    reach: Floats
    margin: Floats

    def place(self, side: Floats | float) -> Complexes:
        """One of the two, or where they would be nearest."""
        return self.middle + self.across * (side * np.sqrt(np.maximum(self.reach, 0)))


def intersect(first: Locus, second: Locus) -> Intersection:
    if isinstance(first, Straight):
        if isinstance(second, Circle):
            return intersect(second, first)
        sine = (np.conj(first.normal) * second.normal).imag
        middle = first.through - 1j * first.normal * second.miss(first.through) / sine
        return Intersection(middle, 0 * middle, 1 + 0 * middle.real, sine**2)
    if isinstance(second, Straight):
        towards, along, scale = second.normal, -second.miss(first.centre), first.radius**-2
    else:
        apart = np.abs(second.centre - first.centre)
        towards = (second.centre - first.centre) / apart
        along = (apart + (first.radius**2 - second.radius**2) / apart) / 2
        scale = (apart / (first.radius * second.radius)) ** 2
    reach = first.radius**2 - along**2
    return Intersection(first.centre + towards * along, 1j * towards, reach, reach * scale)
