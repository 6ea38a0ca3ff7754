"""Functions made of straight or sinusoidal pieces: every road, and every force over time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from linkwork import limits
from linkwork.arrays import Floats


@dataclass(frozen=True)
class Waveform:
    """Zero before the first knot. From each knot on, the solution of y″ = −wavenumber² y that
    starts with that knot's height and slope. With a `period`, the knots repeat both ways.
    """

    knots: Floats
    heights: Floats
    slopes: Floats
    wavenumber: float = 0.0
    period: float | None = None

    @property
    def shortest(self) -> float:
        """The length of the shortest piece or half wave; infinite if there is none."""
        half_wave = np.pi / self.wavenumber if self.wavenumber else np.inf
        return float(np.diff(self.knots).min(initial=half_wave))

    def height(self, distance: ArrayLike, order: int = 0) -> Floats:
        """The height, or its first or second derivative. At a knot, the value just after it."""
        distance = np.asarray(distance, dtype=float)
        if self.period:
            distance = distance % self.period
        piece = np.searchsorted(self.knots, distance, side="right") - 1
        height, slope = self._along(piece, distance - self.knots[piece])
        return np.where(piece < 0, 0.0, (height, slope, -(self.wavenumber**2) * height)[order])

    def breaks(self, start: float, end: float) -> Floats:
        """The distances from `start` to `end`, both included, where the height or slope jumps."""
        return self.jumps(start, end)[0]

    def jumps(self, start: float, end: float) -> tuple[Floats, Floats]:
        """The breaks (n,), and by how much the height and the slope jump at each (n, 2)."""
        count, period = len(self.knots), self.period or 0.0

        def number(distance: float, after: bool) -> int:
            lap, within = divmod(distance, period) if period else (0, distance)
            side = np.searchsorted(self.knots, within, side="right" if after else "left")
            return int(lap) * count + int(side)

        first, last = number(start, after=False), number(end, after=True)
        limits.require_at_most(last - first, limits.STEPS, "pieces of road")
        laps, piece = np.divmod(np.arange(first, last), count)
        lengths = self.knots[piece] - self.knots[piece - 1] + period * (piece == 0)
        before = np.array(self._along(piece - 1, lengths)) * ((piece > 0) | bool(period))
        after = np.array([self.heights[piece], self.slopes[piece]])
        return self.knots[piece] + laps * period, (after - before).T

    def passed_at(self, speed: float) -> "Waveform":
        """The same heights as a function of time, for a wheel that leaves zero at this speed."""
        if not speed:
            return levels([0.0], [float(self.height(0.0))])
        period = self.period / speed if self.period else None
        slopes, wavenumber = self.slopes * speed, self.wavenumber * speed
        return Waveform(self.knots / speed, self.heights, slopes, wavenumber, period)

    def _along(self, piece: ArrayLike, run: Floats) -> tuple[Floats, Floats]:
        height, slope = self.heights.take(np.asarray(piece)), self.slopes.take(np.asarray(piece))
        if not self.wavenumber:
            return height + slope * run, slope
        cos, sin = np.cos(self.wavenumber * run), np.sin(self.wavenumber * run)
        return (
            height * cos + slope * sin / self.wavenumber,
            slope * cos - height * sin * self.wavenumber,
        )


def levels(knots: list[float], heights: ArrayLike) -> Waveform:
    """Each height held from its knot to the next."""
    return Waveform(np.array(knots), np.array(heights), np.zeros(len(knots)))


def sine(amplitude: float, wavenumber: float) -> Waveform:
    """A sine that begins at zero."""
    return Waveform(np.zeros(1), np.zeros(1), np.array([amplitude * wavenumber]), wavenumber)
