"""Where a motion's energy comes from, and where it goes. It does not depend on the samples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import chebyshev

from linkwork import limits
from linkwork.arrays import Floats
from linkwork.cancellation import checkpoint
from linkwork.dynamics.forces import Forces
from linkwork.kinematics.motion import Impact

# Just inside each piece, whose ends may be jumps.
POINTS = -np.cos(np.linspace(0, np.pi, 12)) * (1 - 1e-4)
SERIES = np.linalg.inv(chebyshev.chebvander(POINTS, len(POINTS) - 1))
INTEGRAL = chebyshev.chebint(SERIES, lbnd=-1, scl=0.5)
TOLERANCE = 1e-9  # of the energy that flows or is stored, in each piece
MOMENT = 1e-6  # of the whole time
CUTS, MOST_ROUNDS = 4, 12
AT_ONCE = 1000  # pieces


@dataclass(frozen=True)
class Account:
    """Joules since time zero. The first less all the others is the change in the total energy.

    `work_in` is done by the inputs and the road, and `work_out` against the loads that vary.
    """

    work_in: Floats
    work_out: Floats
    friction: Floats
    damping: Floats
    impacts: Floats


def account(
    forces_at: Callable[[Floats], Forces],
    times: Floats,
    edges: Floats,
    jolts: Floats,
    impacts: Sequence[Impact],
    instant: float,
) -> Account:
    """At some `times` within the `edges`, between which the motion is mostly smooth.

    At the `jolts`, an input may do work within an `instant`.
    """
    starts, widths, series = _pieces(forces_at, edges)
    moments = np.append(0.0, times)
    piece = np.clip(np.searchsorted(starts, moments, "right") - 1, 0, len(starts) - 1)
    within = np.clip(2 * (moments - starts[piece]) / widths[piece] - 1, -1, 1)
    wholes = series.sum(axis=2)
    # Outwards from time zero, so that forces which are missing spoil only what lies beyond them.
    earlier, later = np.split(wholes, [piece[0]], axis=1)
    backwards = -np.cumsum(earlier[:, ::-1], axis=1)[:, ::-1]
    before = np.hstack((backwards, np.zeros((len(wholes), 1)), np.cumsum(later, axis=1)))
    flowed = before[:, piece] + chebyshev.chebval(
        within, series[:, piece].transpose(2, 0, 1), False
    )

    def summed(when: Floats, joules: Floats) -> Floats:
        """A moment at a jump comes after it."""
        totals = np.append(0.0, np.cumsum(joules))
        return np.asarray(totals[np.searchsorted(when, moments + instant / 4)], float)

    struck, joules = np.reshape([(each.time, each.joules) for each in impacts], (-1, 2)).T
    lost = summed(struck, joules)
    if len(jolts):
        sides = (jolts[:, None] + (-instant, instant)).ravel()
        kinetic = forces_at(sides).energy.kinetic
        taken = np.diff(np.append(0.0, np.cumsum(joules))[np.searchsorted(struck, sides)])
        flowed[0] += summed(jolts, (np.diff(kinetic) + taken)[::2])
    totals = np.vstack((flowed, lost))
    return Account(*(totals[:, 1:] - totals[:, :1]))


def _pieces(forces_at: Callable[[Floats], Forces], edges: Floats) -> tuple[Floats, Floats, Floats]:
    """Starts, widths, and each flow's integral as a Chebyshev series: (flows, pieces, terms).

    A piece is cut up until the last terms of its series are negligible.
    """
    starts, widths, scale = edges[:-1], np.diff(edges), 1e-12
    done = []
    for rounds in range(1, MOST_ROUNDS + 1):
        limits.require_at_most(len(starts), limits.FREE_STEPS, "pieces of the energy account")
        times, parts = starts[:, None] + widths[:, None] * (POINTS + 1) / 2, []
        for first in range(0, len(times), AT_ONCE):
            checkpoint()
            forces = forces_at(times[first : first + AT_ONCE].ravel())
            parts.append(forces.flows)
            if rounds == 1:  # so that rounding is not chased where nothing flows
                stored = np.abs(forces.energy.kinetic) + np.abs(forces.energy.potential)
                scale = max(scale, float(np.median(np.nan_to_num(stored))))
        flows = np.hstack(parts).reshape(-1, *times.shape) * widths[:, None]
        scale += float(np.nansum(np.abs(flows))) / len(POINTS) * (rounds == 1)
        # Forces that are missing for a mere moment, as in a singular pose, do no work.
        brief = widths < MOMENT * (edges[-1] - edges[0])
        flows[:, brief] = np.nan_to_num(flows[:, brief])
        missing = np.isnan(flows.sum(axis=0))
        rough = np.abs(flows @ SERIES[-2:].T).max(axis=(0, 2)) > TOLERANCE * scale
        rough |= missing.any(axis=1) & ~missing.all(axis=1)
        rough &= rounds < MOST_ROUNDS
        done.append((starts[~rough], widths[~rough], flows[:, ~rough] @ INTEGRAL.T))
        if not rough.any():
            break
        starts = (starts[rough, None] + widths[rough, None] * np.arange(CUTS) / CUTS).ravel()
        widths = widths[rough].repeat(CUTS) / CUTS
    starts, widths, series = (np.hstack(each) for each in zip(*done, strict=True))
    order = np.argsort(starts)
    return starts[order], widths[order], series[:, order]
