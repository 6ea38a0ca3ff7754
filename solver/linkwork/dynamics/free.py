"""Free motion: the freedoms that no input drives follow the forces."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from linkwork import limits
from linkwork.arrays import Complexes, Floats
from linkwork.dynamics.start import carried_over, drawn_state, starting_rates
from linkwork.dynamics.system import System
from linkwork.dynamics.tangent_coordinates import States, TangentCoordinates
from linkwork.kinematics.motion import Motion
from linkwork.kinematics.trajectory import Limit
from linkwork.multibody.clusters import ROUNDING
from linkwork.multibody.newton import batch_size

TOLERANCE = 1e-9  # of each step, as a fraction of the size
TURN = 0.2  # radians in one step, so that a guess stays on its branch
STIFF = 2.0  # time constants of a damper in one step, past which explicit steps are held back
STEPS_PER_REPORT = 12


@dataclass(frozen=True)
class Stride:
    """One step of the integrator, from its coordinates' time to `end`."""

    system: System
    coordinates: TangentCoordinates
    end: float
    dense: Callable[[Floats], Floats]  # y, then ẏ

    def states(self, times: Floats) -> States:
        y, speeds = np.split(self.dense(times), 2)
        return self.coordinates.locate(y, speeds, times)

    def kinematics(self, times: Floats) -> list[Complexes]:
        states = self.states(times)
        return self.system.kinematics(
            states.q, states.rates, self.system.accelerations(states, times)[1]
        )

    def stop_met(self) -> Limit | None:
        """The first end of a slot that a slider reaches."""
        met = []
        if all_stops := self.system.multibody.stops:
            grid = np.linspace(self.coordinates.time, self.end, 6)
            values = self._values(grid)
            for stops in all_stops:
                time = stops.first_met(grid, values, self._values, 1e-9 * (grid[-1] - grid[0]))
                if time is not None:
                    met.append(
                        Limit(time, (stops.part, self.system.multibody.point(stops.nodes[0])))
                    )
        return min(met, key=lambda limit: limit.time, default=None)

    def _values(self, times: Floats) -> Complexes:
        return self.system.values(self.states(times).q)


def free_motion(system: System, coordinates: TangentCoordinates, times: Floats) -> Iterator[Motion]:
    """Ever longer motions at ascending times from zero, until the last or a lock.

    The integrator's steps do not depend on the times asked for.
    """
    arrays = np.empty((3, len(system.multibody.drawn), len(times)), complex)
    done, reached, batch = 0, 0.0, batch_size(system.equations)
    for count, stride in enumerate(_strides(system, coordinates, float(times[-1])), start=1):
        limits.require_at_most(count, limits.FREE_STEPS, "steps of the integrator")
        limit, reached, coordinates = stride.stop_met(), stride.end, stride.coordinates
        last = limit is not None or reached >= times[-1]
        upto = np.searchsorted(times, limit.time if limit else reached, "right" if last else "left")
        for start in range(done, upto, batch):
            rows = slice(start, min(start + batch, upto))
            arrays[:, :, rows] = stride.kinematics(times[rows])
            system.verify(arrays[0, :, rows], times[rows], ROUNDING)
        done = int(upto)
        if last:
            break
        if count % STEPS_PER_REPORT == 0:
            yield system.motion(times[:done], list(arrays[:, :, :done]))
    else:
        massless = system.massless(coordinates, 1e-4)
        limit = Limit(reached, massless or system.structure.loose, massless=bool(massless))
        if not done:
            arrays[0, :, :1], arrays[1:, :, 0], done = system.multibody.drawing, np.nan, 1
    limit = limit if limit and limit.time < times[-1] else None
    yield system.motion(times[:done], list(arrays[:, :, :done]), limit)


def _strides(system: System, coordinates: TangentCoordinates, horizon: float) -> Iterator[Stride]:
    """Runge–Kutta steps, each in new coordinates, until the mechanism binds."""
    equations, time_scale = system.equations, system.structure.time_scale
    kinks = [law.kinks(0.0, horizon + time_scale) for law in system.structure.laws]
    edges = np.unique(np.concatenate([*kinks, [np.inf]]))
    state = replace(drawn_state(coordinates), rates=starting_rates(system, coordinates))
    time, since, length, jolted, stiff = 0.0, 0.0, np.inf, True, False
    while np.isfinite(state.q).all():
        until = edges[np.searchsorted(edges, time + 1e-8 * time_scale, "right")]
        tangent = np.linalg.qr(state.tangent[:, :, 0])[0]
        coordinates = TangentCoordinates(
            equations, time_scale, time, state.q, state.rates, 0 * state.q, tangent, (since, until)
        )
        speeds, now = coordinates.basis @ state.rates, np.array([time])
        if jolted:
            driven = coordinates.locate(0 * speeds, 0 * speeds, now).rates
            speeds = carried_over(system, state.q, tangent, state.rates - driven)
            state = coordinates.locate(0 * speeds, speeds, now)
        coordinates.rates, coordinates.accelerations = (
            state.rates,
            system.accelerations(state, now)[1],
        )

        stiff = stiff or (time > 0 and length * system.fastest_decay(coordinates) > STIFF)
        solver = _solver(system, coordinates, speeds, length, stiff)
        with np.errstate(invalid="ignore"):
            if solver.step() or solver.t - time < 1e-11 * time:
                return
        stride = Stride(system, coordinates, solver.t, solver.dense_output())
        yield stride
        time, length, jolted = solver.t, solver.h_abs, solver.t == until
        state, since = stride.states(np.array([time])), time if jolted else since


def _solver(
    system: System, coordinates: TangentCoordinates, speeds: Floats, length: float, stiff: bool
) -> Any:
    """An integrator for one step of about `length` seconds: of eighth order, or implicit."""
    from scipy.integrate import DOP853, Radau

    time, until, longest = coordinates.time, coordinates.smooth[1], _longest_step(coordinates)
    slope, start = partial(_slope, system, coordinates), np.append(0 * speeds, speeds)
    scales = system.equations.size * np.repeat([1, 1 / min(longest, 1.0)], len(speeds))
    span = slope, time, start, min(until, time + 2 * longest)
    steps: dict[str, Any] = {"max_step": longest, "first_step": min(length, longest, until - time)}
    if not stiff:
        return DOP853(*span, **steps, rtol=TOLERANCE, atol=TOLERANCE * scales)
    nudges = 1e-6 * scales
    changes = np.array([slope(time, start + nudge) for nudge in np.diag(nudges)]) - slope(
        time, start
    )
    jacobian = np.nan_to_num(changes.T / nudges)
    # Radau's estimate is of third order, and its steps of fifth.
    return Radau(*span, **steps, rtol=100 * TOLERANCE, atol=100 * TOLERANCE * scales, jac=jacobian)


def _slope(system: System, coordinates: TangentCoordinates, time: float, point: Floats) -> Floats:
    """ẏ and ÿ. NaN, where there is no such pose, makes the integrator shorten its step."""
    y, speeds = point.reshape(2, -1, 1)
    if np.isfinite(point).all():
        states = coordinates.locate(y, speeds, np.array([time]))
        if np.isfinite(states.q).all():
            return np.append(speeds, system.accelerations(states, np.array([time]))[0])
    return point * np.nan


def _longest_step(coordinates: TangentCoordinates) -> float:
    """The time in which no body turns more than TURN. One that only slides may go far."""
    omega, alpha = (
        float(np.abs(each[2::3] / coordinates.equations.radius).max())
        for each in (coordinates.rates, coordinates.accelerations)
    )
    driven = any(row.law for row in coordinates.equations.rows)
    return TURN / max(omega, math.sqrt(TURN * alpha / 2), driven / coordinates.time_scale, 1e-3)
