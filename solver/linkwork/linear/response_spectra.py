"""The greatest response of one mass on a spring to a ground record, against its period.

The record is straight between its rows, so in each interval the drift is a straight line and a
decaying swing, Im(c exp(p t)). Only c has to be carried from one row to the next.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from linkwork import limits
from linkwork.arrays import Complexes, Floats, Indices
from linkwork.cancellation import checkpoint
from linkwork.errors import LinkworkError
from linkwork.table import Table

PERIODS = np.geomspace(0.02, 10.0, 200)  # s
LONGEST = 100.0  # s. Beyond it the line and the swing would cancel to too few digits.
DAMPING = 0.05
BLOCK = 256  # rows worked on together, which then stay in the processor's cache


@dataclass(frozen=True)
class ResponseSpectrum:
    """The greatest `displacement` from the ground in m, at each of the `periods` in s."""

    periods: Floats
    damping: float
    displacement: Floats

    @property
    def pseudo_velocity(self) -> Floats:
        """ω times the displacement, in m/s."""
        return self.displacement * (2 * np.pi / self.periods)

    @property
    def pseudo_acceleration(self) -> Floats:
        """ω² times the displacement, in m/s²."""
        return self.displacement * (2 * np.pi / self.periods) ** 2

    def table(self) -> Table:
        """One row to a period."""
        return {
            "period [s]": self.periods,
            "displacement [m]": self.displacement,
            "pseudo-velocity [m/s]": self.pseudo_velocity,
            "pseudo-acceleration [m/s²]": self.pseudo_acceleration,
        }


def response_spectrum(
    accelerations: ArrayLike, damping: float = DAMPING, periods: ArrayLike | None = None
) -> ResponseSpectrum:
    """For rows of seconds and m/s², with a still ground before and after them. Peaks are found
    between the rows, and after the last.
    """
    rows = np.asarray(accelerations, float)
    periods = PERIODS if periods is None else np.atleast_1d(np.asarray(periods, float))
    if not 0 <= damping < 1:
        raise LinkworkError("a response spectrum needs a damping ratio from 0 to below 100 %.")
    if not (periods.size and ((periods >= 1e-6) & (periods <= LONGEST)).all()):
        raise LinkworkError(f"give periods from 1e-6 to {LONGEST:g} s.")
    if rows.shape[1:] != (2,) or not np.isfinite(rows).all() or (np.diff(rows[:, 0]) < 0).any():
        raise LinkworkError("a record is rows of a time and an acceleration, ascending in time.")
    limits.require_at_most(len(rows) * len(periods) / 10, limits.VALUES, "values")
    poles = np.asarray(2 * np.pi / periods * complex(-damping, np.sqrt(1 - damping**2)), complex)
    return ResponseSpectrum(periods, damping, _peaks(rows, poles))


def _peaks(rows: Floats, poles: Complexes) -> Floats:
    widths, rises = np.diff(rows, axis=0).T
    wide = np.flatnonzero(widths)
    # The value and the slope at the start of each interval. The last is the free swing.
    lines = np.column_stack([np.r_[rows[wide, 1], 0.0], np.r_[rises[wide] / widths[wide], 0.0]])
    ends = np.column_stack([rows[wide + 1, 1], lines[:-1, 1]])
    jumps, widths = lines - np.vstack([[0.0, 0.0], ends]), np.r_[widths[wide], np.inf]
    weights = np.array([1 / poles, 1 / poles**2]) / poles.imag
    kicks, statics = (-weights).view(float), weights.imag.copy()

    peaks, swing, suspects = np.zeros(len(poles)), np.zeros(len(poles), complex), []
    for first in range(0, len(lines), BLOCK):
        checkpoint()
        block = slice(max(first - 1, 0), first + BLOCK)  # each overlaps the last by a row
        swings = (jumps[block] @ kicks).view(complex)
        swings[0] = swing if first else swings[0]
        spans = widths[block][:-1]
        steps, swing = spans.round(13).tolist(), swings[0]
        exact = dict(zip(steps, spans.tolist(), strict=True))
        turns = {step: np.exp(span * poles) for step, span in exact.items()}
        for row, step in zip(swings[1:], steps, strict=True):
            swing = np.add(row, swing * turns[step], row)
        sizes = lines[block] @ statics
        np.abs(np.add(sizes, swings.imag, out=sizes), out=sizes)
        peaks = np.maximum(peaks, sizes.max(axis=0))
        # Between two rows a drift can pass them only by a share of its swing.
        bulge = np.minimum(np.abs(poles * spans.max(initial=0.0)) ** 2 / 8, 2.0)
        parts = swings.view(float)
        reach = np.hypot(*np.maximum(parts.max(axis=0), -parts.min(axis=0)).reshape(-1, 2).T)
        near = sizes > peaks - bulge * reach
        at, of = np.divmod(np.flatnonzero(near[1:] | near[:-1]), len(poles))
        found = swings[at, of]
        bounds = np.maximum(sizes[at, of], sizes[at + 1, of]) + bulge[of] * np.abs(found)
        kept = bounds > peaks[of]
        suspects.append((at[kept] + block.start, of[kept], found[kept], bounds[kept]))
    last, every = np.full(len(poles), len(lines) - 1), np.arange(len(poles))
    suspects.append((last, every, swing, np.abs(swing)))
    at, of, swings, bounds = map(np.concatenate, zip(*suspects, strict=True))
    at, of, swings = (each[bounds > peaks[of]] for each in (at, of, swings))
    starts, slopes = (lines[at] * statics.T[of]).sum(axis=1), lines[at, 1] * statics[0, of]
    lifts = np.maximum(np.abs(starts), np.abs(starts + slopes * np.r_[widths[:-1], 0.0][at]))
    kept = lifts + np.abs(swings) > peaks[of]
    _raise_between(peaks, poles, *(each[kept] for each in (of, starts, slopes, swings, widths[at])))
    return peaks


def _raise_between(
    peaks: Floats,
    poles: Complexes,
    of: Indices,
    starts: Floats,
    slopes: Floats,
    swings: Complexes,
    widths: Floats,
) -> None:
    """Raise the peak that each interval is `of` to the greatest size of start + slope t +
    Im(swing exp(pole t)), for t up to its width.

    The envelope is convex, so that lies within a period of either end. Newton's method finds it
    from guesses that are half a radian apart.
    """
    poles = poles[of]
    periods = 2 * np.pi / poles.imag
    widths = np.where(np.isinf(widths), periods, widths)
    searched = np.minimum(widths, 2 * periods)
    counts = np.ceil(2 * np.abs(poles) * searched).astype(int) + 1
    at = np.repeat(np.arange(len(counts)), counts)
    t = (np.arange(len(at)) - (np.cumsum(counts) - counts)[at] + 0.5) * (searched / counts)[at]
    t += (t > periods[at]) * (widths - searched)[at]
    gains = np.abs(swings) * np.minimum(np.abs(poles) * searched / counts, 0.5) ** 2 / 2
    for _ in range(4):
        wave = swings[at] * np.exp(poles[at] * t)
        sizes = np.abs(starts[at] + slopes[at] * t + wave.imag)
        np.maximum.at(peaks, of[at], sizes)
        hopeful = sizes + gains[at] >= peaks[of[at]]
        at, t, wave = at[hopeful], t[hopeful], wave[hopeful] * poles[at[hopeful]]
        rate, bend = slopes[at] + wave.imag, (poles[at] * wave).imag
        t = (t - np.divide(rate, bend, out=np.zeros(len(t)), where=bend != 0)).clip(0, widths[at])
