"""Finding the instant at which a tyre lifts off or lands, on a grid that the model alone sets."""

from typing import NamedTuple

import numpy as np

from linkwork import limits
from linkwork.arrays import Flags, Floats
from linkwork.errors import LinkworkError
from linkwork.vibration.contact_phase import ContactPhase

TURN = 0.4  # radians of the fastest swing between samples
WINDOWS = (24, 2048)  # the fewest and the most samples looked at together

PARTS, ZOOMS = 64, 7  # a doubtful interval is cut into PARTS, ZOOMS times over
SLACK = 1e-11  # of the weight on the tyres: so that rounding never switches one back
ROUNDING = 1e-14  # of the terms that add up to a tyre's force, likewise


class Reached(NamedTuple):
    """How far a contact phase holds, its state there, and the spring that then switches, if any.

    On the way, it had the `states` at the `times`, between which nothing jumps.
    """

    time: float
    state: Floats
    tyre: int | None
    times: Floats
    states: Floats


def follow(phase: ContactPhase, state: Floats, start: float, end: float, calm: float) -> Reached:
    """Go on to the next switch, or for one window of samples, or to `end`.

    The window is about as long as the `calm` seconds since the last switch.
    """
    step = TURN / phase.fastest
    if end - start > limits.STEPS * step:
        longest = f"{limits.STEPS * step:.3g} s"
        raise LinkworkError(f"these tyres can be followed for at most {longest}: shorten the run.")
    window = int(np.clip(calm / step, WINDOWS[0], min(WINDOWS[1], phase.batch)))
    times, after, before = _samples(phase, state, start, step, min(end, start + window * step))
    spans = np.diff(times)
    for index in np.flatnonzero(_doubtful(phase, after[:-1], before[1:], spans)):
        if switch := _zoom(phase, after[index], times[index], spans[index]):
            return Reached(*switch, times, after)
    return Reached(times[-1], after[-1], None, times, after)


def _samples(
    phase: ContactPhase, state: Floats, start: float, step: float, end: float
) -> tuple[Floats, Floats, Floats]:
    """Times with no break between neighbours, and the states just after and just before each."""
    none = np.zeros(0), np.zeros((0, phase.excitation.size))
    instants, jumps = next(phase.excitation.jumps_between(start, end, phase.batch), none)
    end = instants[-1] if len(instants) == phase.batch else end
    grid = start + step * np.arange(WINDOWS[1])
    grid = grid[: max(1, np.searchsorted(grid, end))]
    times = np.unique(np.concatenate([grid, instants, [end]]))
    kicks = np.zeros((len(times), len(state)))
    kicks[np.searchsorted(times, instants)] = phase.state_jumps(jumps)
    after, unknown = kicks.copy(), ~np.isin(times, grid)
    after[~unknown] = phase.sample(state, start, grid, step)
    while unknown.any():
        ready = np.flatnonzero(unknown[1:] & ~unknown[:-1]) + 1
        after[ready] += phase.transition.advance(after[ready - 1], times[ready] - times[ready - 1])
        unknown[ready] = False
    return times, after, after - kicks


def _doubtful(phase: ContactPhase, first: Floats, last: Floats, spans: Floats) -> Flags:
    """Intervals in which a tyre may switch: at an end, or where both ends' tangents say so."""
    forces = phase.contact_forces.mT
    changes = np.array([phase.transition.matrix.T @ each for each in forces])
    pushes, rates = (np.array([first @ each, last @ each]) for each in (forces, changes))
    tangents = pushes + rates * np.array([spans, -spans])[:, None, :, None]
    lowest = np.minimum(pushes.min(axis=0), tangents.max(axis=0))
    highest = np.maximum(pushes.max(axis=0), tangents.min(axis=0))
    return np.asarray(_misplaced(phase, last, lowest, highest).any(axis=1))


def _zoom(
    phase: ContactPhase, state: Floats, start: float, span: float
) -> tuple[float, Floats, int] | None:
    reached = None
    for _ in range(ZOOMS):
        offsets, span = np.linspace(0.0, span, PARTS + 1), span / PARTS
        states = phase.transition.advance(np.tile(state, (PARTS + 1, 1)), offsets)
        pushes = states @ phase.contact_forces.mT
        rows, tyres = np.nonzero(_misplaced(phase, states, pushes, pushes))
        if not len(rows):
            break
        row = rows[0]
        reached = start + row * span, states[row], phase.network.tyres[tyres[0]]
        if not row:
            break
        state, start = states[row - 1], start + (row - 1) * span
    return reached


def _misplaced(phase: ContactPhase, states: Floats, lowest: Floats, highest: Floats) -> Flags:
    """(n, tyres): down but pulling, or airborne but pushing, given bounds on its forces."""
    tyres = phase.network.tyres
    slack = SLACK * max(phase.network.preloads[tyres].sum(), 1.0)
    slack += ROUNDING * np.abs(states) @ np.abs(phase.contact_forces).max(axis=0).T
    airborne = [tyre in phase.airborne for tyre in tyres]
    misplaced: Flags = np.where(airborne, highest.min(0) > slack, lowest.min(0) < -slack)
    return misplaced
