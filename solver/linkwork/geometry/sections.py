"""Functions made of polynomial and sinusoidal sections: laws of motion, and cubic splines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkwork.arrays import Floats, Indices

ORDERS = 5  # a value and its derivatives
NUDGE = 1e-12  # of the period: a place that was rounded off a knot still gets the section after it
SUMMITS = 6  # the highest peaks among the samples, which are then looked at closely
WRAP = 54  # knots, over which a spline forgets its ends: each at least halves their effect

Numbers = NDArray[Any]  # real or complex


class Section(NamedTuple):
    """Σ terms[k] xᵏ + amplitude sin(frequency x + phase), for x from 0 to `width`."""

    width: float
    terms: Sequence[complex] = ()
    amplitude: float = 0.0
    frequency: float = 0.0
    phase: float = 0.0

    def stretched(self, wider: float, higher: float, lifted: float) -> "Section":
        terms = [term * higher / wider**k for k, term in enumerate(self.terms or [0.0])]
        terms[0] += lifted
        waves = self.amplitude * higher, self.frequency / wider, self.phase
        return Section(self.width * wider, terms, *waves)


@dataclass(frozen=True, eq=False)
class Sectioned:
    """Sections end to end from zero. Beyond them it repeats, `advance` higher each time."""

    sections: Sequence[Section]
    advance: float = 0.0

    @cached_property
    def knots(self) -> Floats:
        """Where each section starts, and the last one ends."""
        return np.cumsum([0.0, *(section.width for section in self.sections)])

    @cached_property
    def period(self) -> float:
        return float(self.knots[-1])

    def __call__(self, places: Floats, order: int = 0) -> Numbers:
        """The value or a derivative. At a knot, it is the one just after."""
        return self.derivatives(places, order, order)[0]

    def locate(self, places: Floats) -> tuple[Floats, Indices]:
        """The whole periods before some places, and their sections."""
        laps, within = np.divmod(places + NUDGE * self.period, self.period)
        return laps, np.searchsorted(self.knots[1:-1], within, "right")

    def derivatives(self, places: Floats, first: int, last: int) -> list[Numbers]:
        """The orders from `first` to `last`."""
        laps, section = self.locate(places)
        found = self.along(section, places - laps * self.period - self.knots[section], first, last)
        if self.advance and not first:
            found[0] = found[0] + laps * self.advance
        return found

    def along(self, section: Indices, run: Floats, first: int, last: int) -> list[Numbers]:
        """The same, so far into some sections."""
        found = []
        for terms in self._terms[first : last + 1]:
            terms = terms[:, section]
            total = terms[-1]
            for term in terms[-2::-1]:
                total = total * run + term
            found.append(total)
        if self._waves is not None:
            amplitude, frequency, phase = self._waves[:, section]
            angle = frequency * run + phase
            for index, order in enumerate(range(first, last + 1)):
                wave = (np.cos if order % 2 else np.sin)(angle) * amplitude * frequency**order
                found[index] = found[index] - wave if order % 4 > 1 else found[index] + wave
        return found

    @cached_property
    def jumps(self) -> Numbers:
        """By how much each derivative, from the first, jumps at the start of each section, less
        any rounding: shape (orders, sections)."""
        runs = np.linspace(0, 1, 9)[:, None] * np.diff(self.knots)
        section = np.broadcast_to(np.arange(len(self.sections)), runs.shape)
        rates = np.array(self.along(section, runs, 1, ORDERS - 1))
        jumps = rates[:, 0] - np.roll(rates[:, -1], 1, axis=1)
        return np.where(np.abs(jumps) > 1e-9 * np.abs(rates).max(axis=(1, 2))[:, None], jumps, 0)

    @cached_property
    def corners(self) -> tuple[Floats, Floats]:
        """The knots at which its slope jumps, and by how much."""
        jumps = self.jumps[0]
        return self.knots[:-1][jumps != 0], jumps[jumps != 0]

    @cached_property
    def places(self) -> Floats:
        """Close ones, over one period."""
        return self.samples(360)

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """Its least and greatest values in one period."""
        return -summit(lambda x: -self(x), self.places)[0], summit(self, self.places)[0]

    def samples(self, count: int) -> Floats:
        """About so many places in one period: every knot, and even ones between."""
        least = min(count // 12, 2 + count // len(self.sections))
        counts = np.cumsum([0, *np.ceil(np.diff(self.knots) * count / self.period).clip(least)])
        return np.interp(np.arange(counts[-1] + 1), counts, self.knots)

    @cached_property
    def _terms(self) -> list[Numbers]:
        """For each order, those of every section: shape (terms, sections)."""
        most = max(1, *(len(section.terms) for section in self.sections))
        found = [np.array([[*p.terms, *[0.0] * (most - len(p.terms))] for p in self.sections]).T]
        for _ in range(1, ORDERS):
            terms = found[-1][1:] if found[-1][1:].size else 0 * found[-1]
            found.append(terms * np.arange(1, len(terms) + 1)[:, None])
        return found

    @cached_property
    def _waves(self) -> Floats | None:
        waves = np.array([section[2:] for section in self.sections]).T
        return waves if waves[0].any() else None


def summit(function: Callable[[Floats], Floats], places: Floats) -> tuple[float, float]:
    """A function's greatest value, and where, given close places from zero to its period."""
    places = places.clip(0, places[-1] * (1 - 2 * NUDGE))
    values = function(places)
    around = np.pad(values, 1, constant_values=-np.inf)
    peaks = np.flatnonzero((values > around[:-2]) & (values >= around[2:]))
    rows = peaks[np.argsort(-values[peaks], kind="stable")[:SUMMITS]]
    near, columns = places[:, None].repeat(len(rows), axis=1), np.arange(len(rows))
    for _ in range(4):
        low, high = (near[(rows + side).clip(0, len(near) - 1), columns] for side in (-1, 1))
        near = np.linspace(low, high, 33)
        values = function(near)
        rows = values.argmax(axis=0)
    return float(values.max()), float(near.flat[values.argmax()])


def spline_slopes(
    widths: Floats, rises: Numbers, start: complex | None = None, end: complex | None = None
) -> Numbers:
    """The C² cubic spline's slope at each knot. An end with no slope given is straight."""
    from scipy.linalg import solve_banded

    weights = np.pad(1 / widths, 1)
    bands = np.array([weights[:-1], 2 * (weights[:-1] + weights[1:]), weights[1:]])
    pulls = np.pad(3 * rises / widths**2, 1)
    pulls = pulls[:-1] + pulls[1:]
    if start is not None:
        bands[1, 0], bands[0, 1], pulls[0] = 1, 0, start
    if end is not None:
        bands[1, -1], bands[2, -2], pulls[-1] = 1, 0, end
    return np.asarray(solve_banded((1, 1), bands, pulls))


def periodic_slopes(widths: Floats, rises: Numbers) -> Numbers:
    """Those of the spline that goes on in the same way at both ends."""
    return spline_slopes(np.pad(widths, WRAP, "wrap"), np.pad(rises, WRAP, "wrap"))[WRAP:-WRAP]


def cubics(widths: Floats, values: Numbers, slopes: Numbers) -> list[Section]:
    """The sections that have these values and slopes at their ends."""
    mean, before, after = np.diff(values) / widths, slopes[:-1], slopes[1:]
    squares, cubes = (3 * mean - 2 * before - after) / widths, (before + after - 2 * mean)
    terms = np.array([values[:-1], before, squares, cubes / widths**2]).T
    return list(map(Section, widths.tolist(), terms.tolist()))
