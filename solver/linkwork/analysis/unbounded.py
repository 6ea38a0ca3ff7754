"""Where rates and forces have no bound, however modest their samples look.

An input may change its speed in no time, a lock may be a dead centre, and at a change point links
in line cannot bear a load across them. Each such moment is approached in a few probing poses, and
a quantity is unbounded there if it grows ever faster on the way.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from linkwork.analysis.measures import Solution
from linkwork.arrays import Complexes, Flags, Floats, Indices
from linkwork.dynamics.start import carried_over
from linkwork.dynamics.system import System
from linkwork.kinematics.motion import Motion
from linkwork.model.base import Part
from linkwork.model.linkage import METRES
from linkwork.multibody.newton import DEFICIENT, null_space

APPROACH = np.array([1e-2, 1e-3, 1e-4])  # radians that each probing pose is short of the moment
INSTANT = 1e-8  # radians either side of a jump in speed
ACROSS = np.linspace(-2, 2, 40)  # in half-widths of a change point's crossing
NOTICEABLE = 1e-2  # of the largest quantity of the same unit: less may be magnified rounding
MOST_MOMENTS = 8  # that are probed of each cause

Read = Callable[[Solution], ArrayLike]  # real values of shape (…, poses)


class Cause(Enum):
    JOLT = "at a jump in speed"
    DEAD_CENTRE = "at the dead centre"
    CHANGE_POINT = "where links fall in line"


@dataclass(frozen=True, eq=False)
class Probe:
    """Three poses on the way to each of some `times`, or evenly timed ones across change points."""

    cause: Cause
    parts: tuple[Part, ...]
    times: Floats
    solution: Solution

    def unbounded(self, read: Read, unit: str) -> tuple[Floats, Flags]:
        """Some times, and at which of them each of the values is unbounded: shape (…, times)."""
        values = np.asarray(read(self.solution), float)
        floor = NOTICEABLE * _scale(self.solution, unit)
        if self.cause is Cause.CHANGE_POINT:
            motion = self.solution.motion
            gaps, found = _poles(values, floor)
            for gap in np.flatnonzero(_in_any(found)):
                # A sharp peak climbs as steeply as a pole, but the joints keep their rank in it.
                found[..., gap] &= bool(len(self.times)) or self._loses_rank(gaps[gap])
            return motion.times[gaps[:, 1:3]].mean(axis=1), found
        far, middle, near = (values[..., k::3] for k in range(3))
        return self.times, np.abs(near - middle) > 1.5 * np.abs(middle - far) + floor[::3]

    def _loses_rank(self, rows: Indices) -> bool:
        """Whether a singular value of J falls towards zero between the inner two of four poses."""
        system, values = self.solution.mechanism.system, self.solution.motion.values[:, rows]
        jacobians = system.equations.at(system.tree.coordinates(values)).jacobian
        early, before, after, late = np.linalg.svd(jacobians, compute_uv=False)
        return bool(((early > 2.5 * before + DEFICIENT) & (late > 2.5 * after + DEFICIENT)).any())


class Unbounded:
    """The moments of a solution at which something may have no bound."""

    def __init__(self, solution: Solution) -> None:
        self._solution, self._motion = solution, solution.motion
        self._mechanism = mechanism = solution.mechanism
        self._structure, self._cycle = mechanism.structure, mechanism.cycle
        self._solve = None if mechanism.is_free else mechanism.continued

    def causes(self, read: Read, unit: str, locks: bool = True) -> Iterator[tuple[Probe, Floats]]:
        """Why some values of one unit have no bound, and the first few times that it happens."""
        for probe in self._probes_for(unit):
            if probe.cause is Cause.DEAD_CENTRE and not locks:
                continue
            times, found = probe.unbounded(read, unit)
            if found.any():
                yield probe, times[_in_any(found)][:MOST_MOMENTS]

    def _probes_for(self, unit: str) -> list[Probe]:
        """Places and angles have none, and the motion itself is smooth at a change point."""
        if unit in ("N", "N·m"):
            return self._probes + self._change_points
        if unit in ("W", "J") or "/s" in unit:
            return self._probes
        return []

    @cached_property
    def _probes(self) -> list[Probe]:
        if len(self._motion.times) < 2:
            return []
        return [*self._jolts(), *self._dead_centres()]

    def _jolts(self) -> Iterator[Probe]:
        """The jump in speed is spread over an ever shorter time."""
        motion, time_scale, cycle = self._motion, self._structure.time_scale, self._cycle
        instant = INSTANT * time_scale
        for row in self._structure.multibody.constraints:
            if not row.law:
                continue
            times = row.law.kinks(motion.times[0] - instant, motion.times[-1] + instant)
            before, after = (row.law.at(times + side, 1) for side in (-instant, instant))
            jumps = np.abs(after - before) > 1e-4 * (np.abs(after) + np.abs(before))
            if cycle.forward:
                jumps &= times + instant < cycle.end
            # The speeds that it starts with are given, unless the start is also the cycle's end.
            jumps &= self._mechanism.repeats | (times - instant > cycle.start)
            if not len(times := times[jumps][:MOST_MOMENTS]):
                continue
            if self._solve:
                poses = self._solve(times + instant)
                jolt = poses.derivative(1) - self._solve(times - instant).derivative(1)
            else:
                poses = _taken(motion, np.abs(motion.times[:, None] - times).argmin(axis=0))
                jolt = _jolt(self._mechanism.system, poses.values, times, instant)
            rows, spans = np.arange(len(times)).repeat(3), np.tile(APPROACH, len(times))
            probing = _taken(poses, rows, jolt[:, rows] / (spans * time_scale))
            yield Probe(Cause.JOLT, (row.part,), times + 0.0, self._solved(probing))

    def _dead_centres(self) -> Iterator[Probe]:
        motion, cycle, time_scale = self._motion, self._cycle, self._structure.time_scale
        first, last = motion.times[[0, -1]] + np.array([-1, 1]) * INSTANT * time_scale
        for way, lock in ((1, cycle.backward), (-1, motion.limit or cycle.forward)):
            if not lock or not (lock is motion.limit or first <= lock.time <= last):
                continue
            if self._solve:
                reach = min(time_scale, 10 * (cycle.end - cycle.start))
                poses = self._solve(lock.time + way * reach * APPROACH)
            elif lock.parts[0].kind != "sliders":  # the end of a slot is no dead centre
                poses = _taken(motion, np.maximum(len(motion.times) - np.array([16, 4, 1]), 0))
            else:
                continue
            yield Probe(Cause.DEAD_CENTRE, lock.parts, np.array([lock.time]), self._solved(poses))

    @cached_property
    def _change_points(self) -> list[Probe]:
        """A free motion does not say where it has them, so its own samples are searched."""
        if not self._solve:
            has_loops = bool(self._mechanism.system.equations.count)
            return [Probe(Cause.CHANGE_POINT, (), np.empty(0), self._solution)] * has_loops
        first, last = self._motion.times[[0, -1]]
        met = [
            each for each in self._mechanism.crossings if first - each.half <= each.centre <= last
        ]
        if not (met := met[:MOST_MOMENTS]):
            return []
        times = np.concatenate([each.centre + each.half * ACROSS for each in met])
        if not self._mechanism.repeats:
            times = times[(times > self._cycle.start) & (times < self._cycle.end)]
        centres = np.array([each.centre for each in met])
        return [Probe(Cause.CHANGE_POINT, (), centres, self._solved(self._solve(times)))]

    def _solved(self, poses: Motion) -> Solution:
        return Solution(self._mechanism, poses)


def _poles(values: Floats, floor: Floats) -> tuple[Indices, Flags]:
    """Across which gaps between samples the values climb from both sides as no smooth wave can.

    A gap is four rows: the samples beside it, and the next but one on either side.
    """
    missing = np.isnan(values).reshape(-1, values.shape[-1]).sum(axis=0)
    rows = np.flatnonzero(missing == missing.min())  # but for any that fall on the very pose
    gaps = np.column_stack((rows[:-5], rows[2:-3], rows[3:-2], rows[5:]))
    left, right = rows[1:-4], rows[4:-1]
    found = np.ones((*values.shape[:-1], len(gaps)), bool)
    for outer, middle, inner in ((gaps[:, 0], left, gaps[:, 1]), (gaps[:, 3], right, gaps[:, 2])):
        first = values[..., middle] - values[..., outer]
        second = values[..., inner] - values[..., middle]
        found &= (first * second > 0) & (np.abs(second) > 2.5 * np.abs(first) + floor[inner])
    return gaps, found


def _in_any(found: Flags) -> Flags:
    return np.asarray(found.any(axis=tuple(range(found.ndim - 1))))


def _scale(solution: Solution, unit: str) -> Floats:
    """About the largest quantity of a unit, in each pose."""
    motion = solution.motion
    size, metres = motion.multibody.size, METRES[motion.document.units]

    def rate(order: int) -> Floats:
        sizes = np.abs(motion.derivative(order))
        sizes[list(motion.multibody.angle_nodes)] *= size
        return np.asarray(sizes.max(axis=0), float)

    if "/s" in unit:
        return rate(1 + unit.endswith("²")) / (size if unit.startswith("rad") else 1)
    lever = 1 if unit == "N" else metres * (rate(1) if unit == "W" else size)
    return solution.forces.largest * lever


def _taken(motion: Motion, rows: Indices, push: Complexes | float = 0.0) -> Motion:
    """Some of a motion's poses, with more acceleration if there is a `push`."""
    rates = motion.derivative(1)[:, rows], motion.derivative(2)[:, rows] + push
    return replace(
        motion,
        times=motion.times[rows],
        values=motion.values[:, rows],
        find_rates=lambda: rates,
        find_angle=lambda body: motion.turned(body)[rows],
    )


def _jolt(system: System, values: Complexes, times: Floats, instant: float) -> Complexes:
    """The jump in each node's velocity in a free motion, which keeps its free momenta."""
    before, after = (system.equations.targets(times + side)[1] for side in (-instant, instant))
    jolts = []
    for q, jump in zip(system.tree.coordinates(values).T, (after - before).T, strict=True):
        q = q[:, None]
        jacobian = system.equations.at(q).jacobian[0]
        forced, free = np.linalg.lstsq(jacobian, jump[:, None])[0], null_space(jacobian)
        jolts.append(system.motions(q, forced - free @ carried_over(system, q, free, forced)))
    return np.hstack(jolts)
