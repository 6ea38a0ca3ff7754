"""The four-bars that come nearest to poses that none can meet exactly."""

import math
from collections.abc import Callable

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.cancellation import checkpoint
from linkwork.design.synthesis.defects import Defect, FourBars
from linkwork.design.synthesis.dyads import Poses

STEPS = 40
NUDGE = 1e-7  # of the size, for differences


def corrections(bars: FourBars, lever: float, lengths: Floats | None = None) -> Floats:
    """The least moves of the poses that let the links reach, to first order: (3, ..., poses).

    They are x, y and the turn times the `lever`. `lengths` are those of the bars, by default.
    """
    reaches = np.abs(bars.arms)
    ways = bars.arms / reaches
    levers = bars.poses.carried(bars.pivots[1:3]) - bars.poses.places
    one, other = np.stack((ways.real, ways.imag, (levers.conj() * ways).imag / lever), axis=1)
    first, second = (bars.lengths if lengths is None else lengths)[::2, ..., None] - reaches
    a, b, c = (one * one).sum(0), (one * other).sum(0), (other * other).sum(0)
    return np.asarray(
        (one * (c * first - b * second) + other * (a * second - b * first)) / (a * c - b * b)
    )


def reached(bars: FourBars, lever: float) -> tuple[FourBars, complex]:
    """One four-bar in the poses nearest to its own that it can take, and the first one's turn."""
    lengths, askew = bars.lengths, 1 + 0j
    for _ in range(8):
        x, y, turn = corrections(bars, lever, lengths)
        old, turns = bars.poses, np.exp(1j * turn / lever)
        poses = Poses(old.places + x + 1j * y, old.turns * turns / turns[0], old.size)
        pivots = bars.pivots.copy()
        pivots[1:3] = poses.places[0] + (pivots[1:3] - old.places[0]) * turns[0]
        bars, askew = FourBars(poses, pivots), askew * turns[0]
    return bars, askew


def polished(
    bars: FourBars, lever: float, full_turn: bool, excesses: Callable[[FourBars], Floats]
) -> tuple[Complexes, Floats]:
    """Better pivots (4, candidates) and their costs, by Levenberg and Marquardt's method.

    `excesses` (limits, ...) say by what share each limit is broken. No step may add a defect.
    """
    poses, pivots = bars.poses, bars.pivots
    ways = poses.size * np.concatenate((np.eye(4), 1j * np.eye(4)))

    def residuals(tried: FourBars) -> Floats:
        moves = np.concatenate(corrections(tried, lever), axis=-1) / math.sqrt(len(poses))
        return np.concatenate((moves / poses.size, np.moveaxis(excesses(tried), 0, -1)), axis=-1)

    now, damping = residuals(bars), np.full(pivots.shape[1], 1e-3)
    for _ in range(STEPS):
        checkpoint()
        nudged = residuals(FourBars(poses, pivots[..., None] + NUDGE * ways.T[:, None]))
        slopes = np.nan_to_num(nudged - now[:, None], posinf=0, neginf=0).clip(-1e-3, 1e-3) / NUDGE
        normal = slopes @ slopes.swapaxes(1, 2) + damping[:, None, None] * np.eye(8)
        steps = np.linalg.solve(normal, slopes @ now[..., None])[..., 0]
        tried = FourBars(poses, pivots - (steps @ ways).T)
        then = residuals(tried)
        better = (then**2).sum(-1) < (now**2).sum(-1)
        better &= tried.defects(full_turn) == Defect.NONE
        pivots, now = np.where(better, tried.pivots, pivots), np.where(better[:, None], then, now)
        damping = np.where(better, damping / 5, damping * 5).clip(1e-7, 1e3)
    return pivots, (now**2).sum(-1)
