"""The smooth curve through some places, as a slot or a sketch follows it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from linkwork.arrays import Complexes, Floats, Indices, remembered
from linkwork.geometry.curves import Curve, Offset
from linkwork.geometry.sections import Sectioned, cubics, periodic_slopes, spline_slopes

SAMPLES = 160  # in the whole of it, which a search for the nearest place starts from
CELLS = 8_000  # distances to samples, at a time: they fit the processor's cache
ROUNDS = 8
GAUSS = np.polynomial.legendre.leggauss(6)

Feet = tuple[Floats, Complexes, Complexes, Complexes]


@dataclass(frozen=True, eq=False)
class CubicSpline(Curve):
    """C², by chord length, `through` separate places: periodic if `closed`, and otherwise natural
    and continued straight on. A closed one has no ends, so its `end` is just its furthest place.
    """

    through: tuple[complex, ...]
    closed: bool = False
    radius = None

    @property
    def start(self) -> complex:
        return self.through[0]

    @cached_property
    def end(self) -> complex:
        furthest = max(self.through, key=lambda place: abs(place - self.start))
        return furthest if self.closed else self.through[-1]

    @property
    def length(self) -> float:
        return float(self._lengths[-1])

    @cached_property
    def line(self) -> Complexes:
        """Places along it, close enough to draw. A closed one comes back to its first."""
        return self.places(SAMPLES)

    def places(self, count: int) -> Complexes:
        """About so many along it, or more if it passes through many."""
        return self._traced(self._sections.samples(count), 0)[0]

    def at(self, fraction: float) -> complex:
        wanted = np.array([fraction % 1 if self.closed else fraction]) * self.length
        chord = np.interp(wanted, self._lengths, self._samples)
        for _ in range(3):
            chord -= (self._length_to(chord) - wanted) / np.abs(self._traced(chord, 1)[1])
            chord = chord.clip(0, self._sections.period)
        place, tangent = self._traced(chord, 1)
        return complex((place + tangent / abs(tangent) * (wanted - self._length_to(chord)))[0])

    def along(self, places: Complexes) -> Floats:
        chord, gap, tangent, _ = self._feet(places.ravel())
        beyond = (gap * tangent.conj()).real / np.abs(tangent)
        return ((self._length_to(chord) + beyond) / self.length).reshape(places.shape)

    def nearest(self, place: complex) -> complex:
        return complex(place - self._feet(np.array([place], complex))[1][0])

    def section(self, places: Complexes) -> Indices:
        """The number of the cubic that is nearest to each place."""
        return np.searchsorted(self._sections.knots[1:-1], self._feet(places)[0])

    def offset(self, places: Complexes) -> Offset:
        _, gap, tangent, bend = (each.reshape(places.shape) for each in self._feet(places.ravel()))
        speed = np.abs(tangent)
        normal, curvature = 1j * tangent / speed, (bend / tangent).imag / speed
        distance = (gap * normal.conj()).real
        return Offset(distance, normal, -curvature / np.maximum(1 - curvature * distance, 1e-9))

    @cached_property
    def crossing(self) -> complex | None:
        """A place where it crosses itself, touches itself or doubles back, if there is one."""
        import shapely  # slow to import

        line = self.line
        steps = np.diff(line)
        backs = np.flatnonzero((steps * np.roll(steps, 1).conj()).real[not self.closed :] < 0)
        if len(backs):
            return complex(line[backs[0] + (not self.closed)])
        ends = np.column_stack((line[:-1], line[1:]))[..., None].view(float)
        sides = np.asarray(shapely.linestrings(ends))
        one, other = shapely.STRtree(sides).query(sides, "intersects")
        apart = (other - one > 1) & (other - one < len(sides) - self.closed)
        for first, second in zip(one[apart], other[apart], strict=True):
            return complex(*shapely.get_coordinates(sides[first].intersection(sides[second]))[0])
        return None

    @cached_property
    def _sections(self) -> Sectioned:
        places = np.array([*self.through, *self.through[: self.closed]], complex)
        rises = np.diff(places)
        slopes = (periodic_slopes if self.closed else spline_slopes)(np.abs(rises), rises)
        return Sectioned(cubics(np.abs(rises), places, slopes))

    @cached_property
    def _samples(self) -> Floats:
        return self._sections.samples(SAMPLES)

    @cached_property
    def _strides(self) -> Floats:
        return np.diff(self._samples)

    @cached_property
    def _lengths(self) -> Floats:
        return np.cumsum([0, *self._length_between(self._samples[:-1], self._samples[1:])])

    def _length_to(self, chord: Floats) -> Floats:
        before = np.searchsorted(self._samples[1:-1], chord)
        return self._lengths[before] + self._length_between(self._samples[before], chord)

    def _length_between(self, start: Floats, end: Floats) -> Floats:
        half = (end - start) / 2
        speeds = np.abs(self._traced(start + half * (1 + GAUSS[0][:, None]), 1)[1])
        return np.asarray(GAUSS[1] @ speeds * half, float)

    def _traced(self, chord: Floats, order: int) -> list[Complexes]:
        """The place at some chord lengths, and its derivatives up to an order."""
        knots = self._sections.knots
        section = np.searchsorted(knots[1:-1], chord, "right")
        return self._sections.along(section, chord - knots[section], 0, order)

    @remembered
    def _feet(self, places: Complexes) -> Feet:
        """Where it is nearest to each place: the chord length, the way from there to the place,
        and its own first two derivatives."""
        chord, whole = self._roughly(places), self._sections.period
        stride = self._strides.max()
        for _ in range(ROUNDS):
            foot, tangent, bend = self._traced(chord, 2)
            gap, square = places - foot, tangent.real**2 + tangent.imag**2
            stiffness = np.maximum(square - (gap * bend.conj()).real, 0.05 * square)
            moved = chord + ((gap * tangent.conj()).real / stiffness).clip(-stride, stride)
            moved = moved if self.closed else moved.clip(0, whole)
            if not (np.abs(moved - chord) > 1e-13 * whole).any():
                break
            chord = moved % whole if self.closed else moved
        return chord, gap, tangent, bend

    def _roughly(self, places: Complexes) -> Floats:
        """The same chord length, on the straight sides of `line`."""
        steps, halves, frames = self._sides
        rows, side = np.ones((len(places), 3)), np.empty(len(places), np.intp)
        rows[:, 0], rows[:, 1] = places.real, places.imag
        batch = max(1, CELLS // len(steps))
        for first in range(0, len(places), batch):
            along, across = rows[first : first + batch] @ frames
            beyond = np.maximum(np.abs(along) - halves, 0)
            side[first : first + batch] = (beyond * beyond + across * across).argmin(axis=1)
        share = ((places - self.line[side]) / steps[side]).real.clip(0, 1)
        return np.asarray(self._samples[side] + share * self._strides[side], float)

    @cached_property
    def _sides(self) -> tuple[Complexes, Floats, Floats]:
        """Those of `line`, half their lengths, and the two matrices (3, sides) that take
        (x, y, 1) to the distances along and across each from its middle."""
        steps = np.diff(self.line)
        back = steps.conj() / np.abs(steps)
        frames = np.array([back, 1j * back, -back * (self.line[:-1] + steps / 2)])
        return steps, np.abs(steps) / 2, np.array([frames.real, frames.imag])


@lru_cache(maxsize=64)  # a drag leaves most curves as they are
def spline_through(places: tuple[complex, ...], closed: bool = False) -> CubicSpline | None:
    """With any place that repeats the one before left out. None if too few are left."""
    near = 1e-9 * max(abs(place - places[0]) for place in places)
    kept = [places[0]]
    for place in places[1:]:
        kept += [place] * (abs(place - kept[-1]) > near)
    if closed and abs(kept[-1] - kept[0]) <= near:
        kept.pop()
    return CubicSpline(tuple(kept), closed) if len(kept) > 1 + closed else None
