"""A function of time as polynomials through ten even samples at a time, split where they misfit.

The eighth differences of a panel's samples, its roughness, tell how far its polynomial can be
trusted. Arrays have the samples on their first axis and the panels on their last.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, comb, log

import numpy as np
from numpy.polynomial import polynomial

from linkwork.arrays import Flags, Floats, Indices
from linkwork.cancellation import checkpoint

STEPS = 9  # in a panel
SPLIT = 8  # panels that one is split into
PLACES = np.linspace(-1, 1, STEPS + 1)  # of a panel's samples
LENIENCE = 100  # a polynomial's error is at most about its roughness over this
NEAR = 1e-9  # of its size: a signal that is nearer to a level is on neither side
ROUNDING = 1e-10  # a roughness that is nothing, in any unit

_SERIES = np.linalg.inv(polynomial.polyvander(PLACES, STEPS))
_EIGHTH = np.diff(np.eye(STEPS + 1), 8, axis=0)
_NINTH = np.array([(-1.0) ** k * comb(STEPS, k) for k in range(STEPS + 1)])


@dataclass(frozen=True, eq=False)
class Spans:
    """Stretches of time of one `width`, from `starts`, each of one of the designs in `rows`.

    At `depth` 0 they are all those of the first samples, design by design.
    """

    rows: Indices
    starts: Floats
    width: float
    depth: int = 0

    @classmethod
    def over(cls, times: Floats, designs: int) -> "Spans":
        starts = times[:-1:STEPS]
        width = float(times[-1] - times[0]) / len(starts)
        return cls(np.arange(designs).repeat(len(starts)), np.tile(starts, designs), width)

    @cached_property
    def times(self) -> Floats:
        return self.starts + (PLACES[:, None] + 1) * (self.width / 2)

    def split(self, chosen: Indices) -> "Spans":
        width = self.width / SPLIT
        starts = (self.starts[chosen, None] + width * np.arange(SPLIT)).ravel()
        return Spans(self.rows[chosen].repeat(SPLIT), starts, width, self.depth + 1)


def in_panels(samples: Floats) -> Floats:
    """Samples (designs, 9k + 1) as panels (10, designs × k)."""
    return np.concatenate(
        [samples[:, :-1].reshape(-1, STEPS).T, samples[:, STEPS::STEPS].reshape(1, -1)]
    ).copy("C")


def series(values: Floats) -> Floats:
    """The coefficients of each panel's polynomial in `PLACES`, the constant first."""
    coefficients: Floats = _SERIES @ (values - values[4])
    coefficients[0] += values[4]
    return coefficients


def value(coefficients: Floats, places: Floats) -> Floats:
    """Each panel's polynomial at its own places (…, panels)."""
    total: Floats = coefficients[-1] + 0 * places
    for coefficient in coefficients[-2::-1]:
        total *= places
        total += coefficient
    return total


def interpolated(samples: Floats, shares: Floats) -> Floats:
    """Between 9k + 1 even samples, at some shares of the way from the first to the last."""
    count = len(samples) // STEPS
    own = np.minimum(shares * count, count - 1).astype(int)
    return value(series(in_panels(samples[None])[:, own]), 2 * (shares * count - own) - 1)


def derived(coefficients: Floats) -> Floats:
    return coefficients[1:] * np.arange(1, len(coefficients))[:, None]


def with_derived(coefficients: Floats) -> Floats:
    """Polynomials beside their derivatives, so that one `value` gives both: (terms, 2, panels)."""
    both = np.zeros((len(coefficients), 2, coefficients.shape[1]))
    both[:, 0], both[:-1, 1] = coefficients, derived(coefficients)
    return both


def roughness(values: Floats) -> Floats:
    """Infinite for a panel that lacks a value."""
    sizes = np.abs(_EIGHTH @ (values - values[4])).max(axis=0)
    return np.where(np.isnan(sizes), np.inf, sizes)


def spread(values: Floats, designs: int) -> Floats:
    """How much each design's first panels usually differ, whatever a pole does to a few."""
    middles = np.sort(np.where(np.isfinite(values[4]), values[4], 0.0).reshape(designs, -1), axis=1)
    quarter = middles.shape[1] // 4
    return np.asarray(middles[:, -1 - quarter] - middles[:, quarter])


def size(values: Floats, usual: Floats) -> Floats:
    """What each panel's errors are measured against, from its design's `spread`."""
    ends = np.abs(values[7] - values[2]) + 1e-3 * np.abs(values[4])
    return usual + np.where(np.isfinite(ends), ends, 0.0)


def fits(rough: Floats, sizes: Floats, tolerance: float) -> Flags:
    return rough <= LENIENCE * tolerance * sizes + ROUNDING


def slack(values: Floats) -> Floats:
    """How far a function may stray beyond its samples, by their curvature."""
    return np.asarray(np.abs(np.diff(values, 2, axis=0)).max(axis=0) / 2)


def grazes(values: Floats, sizes: Floats) -> Flags:
    """Which panels turn back so near to zero that they might cross it twice between samples."""
    reach = slack(values)
    turns = np.abs(np.diff(values, axis=0)).min(axis=0) < 2 * reach
    return np.asarray(turns & (np.abs(values).min(axis=0) < reach) & (reach > NEAR * sizes))


def hiding(count: int, sides: Sequence[tuple[Floats, Floats]], pieces: Iterable[Indices]) -> Flags:
    """Which of some panels may have two switches between two samples. A switch is where the two
    `sides` of a test meet, or where a table goes on to the next of its numbered `pieces`.
    """
    found, switches = np.zeros(count, bool), np.zeros((STEPS, count), int)
    for each in pieces:
        switches += np.abs(np.diff(each, axis=0))
    if sides:
        left, right = (np.stack(each, axis=1) for each in zip(*sides, strict=True))
        gaps, sizes = left - right, np.abs(left[4]) + np.abs(right[4])
        signs = np.sign(gaps) * (np.abs(gaps) > NEAR * sizes)
        flips = (signs[1:] != signs[:-1]) & ~np.isnan(signs[1:] + signs[:-1])
        smooth = (gaps != np.rint(gaps)).any(axis=0)  # others are made of tests, counted already
        switches += (flips & smooth).sum(axis=1)
        found = (grazes(gaps, sizes) & smooth & ~flips.any(axis=0)).any(axis=0)
    return np.asarray(found | (switches > 1).any(axis=0))


def slopes(values: Floats, spans: Spans, tolerance: float) -> Floats:
    """The rate in time. Across a corner it is that of the chords, which never overshoot."""
    exact = value(derived(series(values)), PLACES[:, None]) * (2 / spans.width)
    smooth = roughness(values) <= tolerance * LENIENCE * size(values, np.zeros(1))
    return np.where(smooth, exact, np.gradient(values, spans.width / STEPS, axis=0))


@dataclass(frozen=True, eq=False)
class Level:
    """The panels of one depth. Those that are `settled` would gain nothing from being split.

    The `smooth` ones among them fit their polynomials, and the others are down to rounding.
    """

    spans: Spans
    values: Floats
    rough: Floats
    sizes: Floats
    smooth: Flags
    settled: Flags

    @cached_property
    def slack(self) -> Floats:
        return np.where(np.isfinite(self.rough), slack(self.values), np.inf)

    @cached_property
    def void(self) -> Flags:
        """Which have no value at all."""
        return np.asarray(np.isnan(self.values).all(axis=0))


@dataclass(frozen=True, eq=False)
class Signal:
    """A function of time for each of some `designs`, which `read` gives on any spans, with which
    of those are known to hide something between two samples.

    `times` are even, and 9k + 1 in number. Results are good to `tolerance` of its size. If it
    `closes`, it goes on from its end as from its start. A `sloped` one is made of differences,
    which rounding swamps in very short panels.
    """

    times: Floats
    designs: int
    read: Callable[[Spans], tuple[Floats, Flags]]
    tolerance: float
    closes: bool = False
    sloped: bool = False

    @property
    def duration(self) -> float:
        return float(self.times[-1] - self.times[0])

    @property
    def deepest(self) -> int:
        """The depth at which a jump has been found closely enough."""
        return 5 if self.sloped else max(4, ceil(log(self.tolerance) / -log(SPLIT)) - 1)

    @cached_property
    def first(self) -> Level:
        spans = Spans.over(self.times, self.designs)
        values, hidden = self.read(spans)
        return self._level(spans, values, hidden, spread(values, self.designs))

    @cached_property
    def usual(self) -> Floats:
        """The `spread` of each design."""
        return spread(self.first.values, self.designs)

    def finer(self, level: Level, chosen: Indices) -> Level:
        """The pieces of some of a level's panels."""
        checkpoint()
        spans = level.spans.split(chosen)
        finer = self._level(spans, *self.read(spans), self.usual)
        # Rounding is as rough in every piece as it was in the whole. A corner is in one piece.
        least = finer.rough.reshape(-1, SPLIT).min(axis=1)
        stuck = (np.isfinite(least) & (least > level.rough[chosen] / 300)).repeat(SPLIT)
        slight = (finer.rough < 1e-4 * finer.sizes) | (spans.depth > 1)
        finer.settled[stuck & slight & (finer.rough <= 30 * least.repeat(SPLIT))] = True
        return finer

    def _level(self, spans: Spans, values: Floats, hidden: Flags, usual: Floats) -> Level:
        rough, sizes = roughness(values), size(values, usual[spans.rows])
        if len(gaps := np.flatnonzero(np.isinf(rough))):
            values, filled = values.copy(), _filled(values[:, gaps])
            good = fits(own := roughness(filled), sizes[gaps], self.tolerance)
            values[:, gaps[good]], rough[gaps[good]] = filled[:, good], own[good]
        rough[hidden] = np.inf
        smooth = fits(rough, sizes, self.tolerance)
        return Level(spans, values, rough, sizes, smooth, smooth.copy())


def _filled(values: Floats) -> Floats:
    """Panels with a lone NaN, as 0 / 0 is, replaced by what the other samples lead to."""
    missing = np.isnan(values)
    rest = _NINTH @ np.where(missing, 0.0, values)
    return np.where(missing & (missing.sum(axis=0) == 1), -rest / _NINTH[:, None], values)
