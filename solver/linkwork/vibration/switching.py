"""Finding the instant at which a guard fails, on a grid that the model alone sets."""

from typing import NamedTuple

import numpy as np

from linkwork import limits
from linkwork.arrays import Flags, Floats
from linkwork.errors import LinkworkError
from linkwork.linear.transition import path
from linkwork.signals.crossings import first_crossing
from linkwork.vibration.contact_phase import ContactPhase
from linkwork.vibration.guards import Guards

TURN = 0.4  # radians of the fastest swing between samples
WINDOWS = (24, 2048)  # the fewest and the most samples looked at together
PARTS = 64  # of a doubtful interval
FINEST = 1e-13  # of one


class Reached(NamedTuple):
    """How far a contact phase holds, its state there, and the guard that then fails, if any.

    On the way, it had the `states` at the `times`, between which nothing jumps.
    """

    time: float
    state: Floats
    guard: int | None
    times: Floats
    states: Floats


def follow(guards: Guards, state: Floats, start: float, end: float, calm: float) -> Reached:
    """Go on to the next switch, or for one window of samples, or to `end`.

    The window is about as long as the `calm` seconds since the last switch.
    """
    phase = guards.phase
    step = TURN / phase.fastest
    if end - start > limits.STEPS * step:
        longest = f"{limits.STEPS * step:.3g} s"
        raise LinkworkError(
            f"tyres, tables and friction as fast as these can be followed for at most {longest}: "
            "shorten the run."
        )
    window = int(np.clip(calm / step, WINDOWS[0], min(WINDOWS[1], phase.batch)))
    times, after, before = _samples(phase, state, start, step, min(end, start + window * step))
    spans = np.diff(times)
    for index in np.flatnonzero(_doubtful(guards, after[:-1], before[1:], spans)):
        if switch := _switch(guards, after[index], spans[index]):
            return Reached(times[index] + switch[0], *switch[1:], times, after)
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


def _doubtful(guards: Guards, first: Floats, last: Floats, spans: Floats) -> Flags:
    """Intervals in which a guard may fail: at an end, or where both ends' tangents say so."""
    values, rates = (np.array([first @ m.mT, last @ m.mT]) for m in (guards.rows, guards.rates))
    tangents = values + rates * np.array([spans, -spans])[:, None, :, None]
    lowest = np.minimum(values.min(axis=0), tangents.max(axis=0))
    return np.asarray((lowest.max(axis=0) < -guards.slack(last)).any(axis=1))


def _switch(guards: Guards, state: Floats, span: float) -> tuple[float, Floats, int] | None:
    """How long after a state the first guard fails, if within a span; the state then, and which."""
    states_at = path(guards.phase.transition, state, span)

    def margins(offsets: Floats) -> Floats:
        states = states_at(offsets)
        return np.asarray((states @ guards.rows.mT).max(axis=0) / guards.slack(states)).T

    offsets = np.linspace(0.0, span, PARTS + 1)
    if not (crossing := first_crossing(margins, offsets, margins(offsets), FINEST * span)):
        return None
    then = np.array(crossing[:1])
    failed = np.flatnonzero(margins(then) < -1)  # of several at once, the first in order
    return crossing[0], states_at(then)[0], int(failed.min(initial=crossing[1]))
