"""When the first of several margins runs out."""

from collections.abc import Callable

import numpy as np

from linkwork.arrays import Floats
from linkwork.signals.zeros import dips

MOST_ROUNDS = 40
EXCUSED = 20  # tolerances
LOOKS = 4  # ever closer, into a dip between samples
EVEN = np.linspace(0, 1, 14)[1:-1]
NEAR = 10.0 ** -np.arange(2, 11)  # of a bracket, on either side of the likeliest time


def first_crossing(
    margins_at: Callable[[Floats], Floats], times: Floats, margins: Floats, within: float
) -> tuple[float, int] | None:
    """The time at which one of the `margins` (rows, times) has just passed −1, and which.

    They are measured in their own tolerances, so "just" is by less than 1, or `within` seconds. One
    that starts a little below zero counts from there.
    """
    floor, looks = np.clip(margins[:, :1], -EXCUSED, 0) - 1, LOOKS
    margins = margins - floor
    if (margins[:, 0] < 0).any():
        return float(times[0]), int(np.nanargmin(margins[:, 0]))
    for _ in range(MOST_ROUNDS):
        out = np.flatnonzero((margins < 0).any(axis=0))
        last = int(out[0]) if len(out) else len(times) - 1
        fresh = _in_dips(times[: last + 2], margins[:, : last + 2], last) if looks else times[:0]
        looks = looks - 1 if len(fresh) else 0
        if len(out):
            start, width = times[last - 1], times[last] - times[last - 1]
            before, after = margins[margins[:, last] < 0, last - 1 : last + 1].T
            if after.min() < -1 and width > within:
                guess = ((before + 0.5) / np.maximum(before - after, 1)).min()
                shares = np.concatenate((EVEN, NEAR, guess - NEAR, [guess], guess + NEAR))
                fresh = np.append(fresh, start + width * shares[(shares > 0) & (shares < 1)])
        if not len(fresh := np.setdiff1d(fresh, times)):
            break
        times, order = np.unique(np.append(times, fresh), return_index=True)
        margins = np.hstack((margins, margins_at(fresh) - floor))[:, order]
    out = np.flatnonzero((margins < 0).any(axis=0))
    return (float(times[out[0]]), int(np.nanargmin(margins[:, out[0]]))) if len(out) else None


def _in_dips(times: Floats, margins: Floats, count: int) -> Floats:
    """More times, in those of the first `count` intervals where a margin might dip below zero."""
    suspect = np.zeros(count, bool)
    near = margins.min(axis=1) < 2 * np.abs(np.diff(margins)).max(axis=1)
    for row in margins[near]:
        suspect |= (dips(times, row, 0.0) & (row[1:] >= 0))[:count]
    starts = np.flatnonzero(suspect)
    return np.asarray(times[starts, None] + np.diff(times)[starts, None] * EVEN, float).ravel()
