"""A free motion from step to step and from event to event, sampled at the times asked for."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

import numpy as np

from linkwork import limits
from linkwork.arrays import Floats
from linkwork.cancellation import checkpoint
from linkwork.dynamics.free.events import SpeedJump, events_of
from linkwork.dynamics.free.integrator import Integrator
from linkwork.dynamics.start import drawn_state, starting_rates
from linkwork.dynamics.system import System
from linkwork.dynamics.tangent_coordinates import TangentCoordinates
from linkwork.kinematics.motion import Motion
from linkwork.kinematics.trajectory import Limit
from linkwork.multibody.clusters import ROUNDING

STEPS_PER_REPORT = 4
KEPT_CHANGE_POINTS = 8


def free_motion(system: System, branch: TangentCoordinates, times: Floats) -> Iterator[Motion]:
    """Ever longer motions at ascending times from zero, until the last or a lock.

    The integrator's steps do not depend on the times asked for.
    """
    arrays = np.empty((3, len(system.multibody.drawn), len(times)), complex)
    events = events_of(system)
    integrator, done, before, crossed = Integrator(system, events), 0, None, list[Motion]()
    state: TangentCoordinates | Limit = _first_state(system, branch)
    for number in count(1):
        if isinstance(state, Limit) or done == len(times):
            break
        limits.require_at_most(number, limits.FREE_STEPS, "steps of the integrator")
        if not (step := integrator.step(state)):
            massless = system.massless(state, 1e-4)
            state = Limit(state.time, massless or system.structure.loose, massless=bool(massless))
            continue
        met = [(time, each) for each in events if (time := each.time_in(step)) is not None]
        time, event = min(met, key=lambda pair: pair[0], default=(step.end, None))
        state = step.coordinates_at(time)
        state = event.outcome(state) if event else state
        # A pose at the very time of a jump has the speeds that follow it.
        last = time if isinstance(state, Limit) else time - state.resolution
        upto = int(np.searchsorted(times, last, "right"))
        for first in range(done, upto, branch.poses_at_once):
            checkpoint()
            rows = slice(first, min(first + branch.poses_at_once, upto))
            arrays[:, :, rows] = step.kinematics(times[rows])
            system.verify(arrays[0, :, rows], times[rows], ROUNDING)
        for across in islice(step.change_points(before), KEPT_CHANGE_POINTS - len(crossed)):
            if across.mean() < min(time, times[-1]):
                crossed.append(system.motion(across, step.kinematics(across)))
        done, before = max(done, upto), step
        if number % STEPS_PER_REPORT == 0 and done < len(times):
            yield system.motion(times[:done], arrays[:, :, :done])
    if not done:
        arrays[0, :, :1], arrays[1:, :, 0], done = system.multibody.drawing, np.nan, 1
    limit = state if isinstance(state, Limit) and state.time < times[-1] else None
    motion = system.motion(times[:done], arrays[:, :, :done])
    yield replace(motion, limit=limit, near_change_points=tuple(crossed))


def _first_state(system: System, branch: TangentCoordinates) -> TangentCoordinates | Limit:
    """The drawn pose, just after the wheels have met the road."""
    state = drawn_state(branch)
    if not np.isfinite(state.q).all():
        return Limit(0.0, system.structure.loose)
    tangent, rates = np.linalg.qr(state.tangent[0])[0], starting_rates(system, branch)
    before = replace(branch, time=0.0, q=state.q, rates=rates, tangent=tangent)
    return SpeedJump(system, []).outcome(before)
