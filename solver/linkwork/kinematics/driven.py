"""A linkage whose inputs decide its motion."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from linkwork import limits
from linkwork.arrays import Complexes, Floats
from linkwork.errors import LinkworkError
from linkwork.geometry.angles import nearest_turn
from linkwork.kinematics.continuation.change_points import ChangePointCrossing
from linkwork.kinematics.cycle import STILL, Branch, Cycle, branch_cycles, durations
from linkwork.kinematics.diagnosis.blockers import conflict, looseness, stall
from linkwork.kinematics.diagnosis.lookalikes import lookalikes
from linkwork.kinematics.figures.exact import Interpretation
from linkwork.kinematics.motion import Motion
from linkwork.kinematics.trajectory import Limit, Trajectory
from linkwork.model.base import Finding
from linkwork.model.linkage import Linkage
from linkwork.model.validation import examined
from linkwork.multibody.bodies import Body
from linkwork.multibody.verify import Verifier

if TYPE_CHECKING:
    from linkwork.kinematics.diagnosis.redundancy import Repetition

LAPS = 25  # cycles, beyond which it pays to repeat one


class Driven:
    """The kinematics of a document. A half-edited one gives `findings`, never an exception.

    Poses at the times `expected` are solved along with the cycle, which is quicker than afterwards.
    """

    def __init__(self, document: Linkage, *, expected: Sequence[float] = ()) -> None:
        self._expected = expected
        self.document, unreadable = examined(document, Linkage)
        self.figures = Interpretation(Linkage("mm") if unreadable else self.document)
        self.structure = self.figures.structure
        self._faults = (*unreadable, *(each for each in self.structure.findings if each.blocks))
        self.verify = Verifier(self.structure.multibody, self.structure.multibody.constraints)

    @property
    def size(self) -> float:
        """The longest link, in the document's units."""
        return self.structure.multibody.size

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Everything that is wrong or doubtful, with what stops it running first."""
        found = [*self.blockers, *lookalikes(self.structure, bool(self.blockers))]
        found += [finding for finding in self.structure.findings if not finding.blocks]
        found += [*self.figures.near_misses, *self.figures.assumptions]
        if self.cycle.cut_short:
            problem = (
                f"The fastest input turns so often that only {self.cycle.end:.4g} s are followed"
            )
            found.append(Finding(problem, "bring the speeds closer together", blocks=False))
        if (limit := self.cycle.forward) and limit.conflict:
            found.insert(0, conflict(self.structure, limit))
        return tuple(found)

    @cached_property
    def repetitions(self) -> list["Repetition"]:
        """The parts whose constraints are redundant, and which of them could go."""
        if self.structure.redundant <= 0:
            return []
        from linkwork.kinematics.diagnosis.redundancy import repetitions  # slow to import

        return repetitions(self.structure)

    @property
    def runs(self) -> bool:
        return not any(finding.blocks for finding in self.findings)

    @cached_property
    def cycle(self) -> Cycle:
        """One cycle, or the range between the locks."""
        return Cycle(0.0, 0.0, STILL) if self.blockers else self._chosen.cycle

    @property
    def branches(self) -> int:
        """How many ways lead out of the drawn pose. The document's `branch` picks one."""
        return 1 if self.blockers or self.structure.free else len(self._cycles)

    @property
    def repeats(self) -> bool:
        """Whether every cycle is the same. A road can be level for one, and rise in the next."""
        return self.cycle.closes and all(math.isfinite(law.period) for law in self.structure.laws)

    @property
    def crossings(self) -> list[ChangePointCrossing]:
        """One for each moment of the cycle at which it passes a change point."""
        ways = filter(None, (self._chosen.ahead, self._chosen.behind))
        found, scale = (each for way in ways for each in way.crossings), self.structure.time_scale
        return list({round(each.centre / scale, 2): each for each in found}.values())

    @property
    def surveyed(self) -> Floats:
        """The times of the `cycle` whose poses were solved to find it. They crowd near a lock."""
        ahead, behind = self._chosen.ahead, self._chosen.behind
        times = np.union1d(ahead.grid, behind.grid if behind else [])
        return times[(self.cycle.start <= times) & (times <= self.cycle.end)]

    def drawn(self) -> Motion:
        """The drawn pose alone, at rest."""
        return Motion.as_drawn(self.structure.multibody)

    def simulate(self, duration: float | None = None, steps: int = 360) -> Motion:
        """The poses at `steps` + 1 even times, over one cycle unless `duration` is given.

        A lock ends the motion early, and is its `limit`.
        """
        times = self.times(duration, steps)
        trajectory = Trajectory.if_regular(self.structure, times)
        if trajectory:
            return self._motion(times, [trajectory], trajectory.values)
        if times[-1] > LAPS * durations(self.structure)[0] and (laps := self._in_laps(times)):
            return laps
        trajectory = self._chosen.ahead if duration is None else self._trajectory(duration)
        limit = trajectory.limit_before(times[-1])
        times = times[times <= limit.time] if limit else times
        return self._motion(times, [trajectory], trajectory.at(times), limit)

    def at(self, times: ArrayLike) -> Motion:
        """The poses at any times within `cycle`, in seconds."""
        self.require_ready()
        branch, moments = self._chosen, np.array(times, float, ndmin=1)
        start, end = branch.cycle.start, branch.cycle.end
        first, last = moments.min(initial=0.0), moments.max(initial=0.0)
        slack = 1e-9 * self.structure.time_scale
        if not start - slack <= first <= last <= end + slack:
            raise LinkworkError(f"The motion runs only from {start:.9g} s to {end:.9g} s.")
        if first < start or last > end:
            moments = moments.clip(start, end)
        trajectories = [branch.ahead, *filter(None, [branch.behind])]
        if max(first, start) >= 0:
            return self._motion(moments, trajectories, branch.ahead.at(moments))
        values = np.empty((len(self.structure.drawn), len(moments)), complex)
        for trajectory, own in zip(trajectories, (moments >= 0, moments < 0), strict=False):
            if own.any():
                values[:, own] = trajectory.at(moments[own])
        return self._motion(moments, trajectories, values)

    def continued(self, times: Floats) -> Motion:
        """As `at`, but also beyond a `cycle` that no lock ends, with whole laps left out."""
        if self.repeats and not self._winds_up:
            return replace(self.at(times % self.cycle.end), times=times)
        if times.max() <= self.cycle.end:
            return self.at(times)
        trajectory = self._trajectory(float(times.max()))
        return self._motion(times, [trajectory], trajectory.at(times))

    @property
    def _winds_up(self) -> bool:
        """Whether any force may depend on how many turns have been made."""
        return bool(self.document.torsion_springs) or any(x.scale for x in self.document.loads)

    def towards(self, time: float) -> Motion:
        """The one pose at any time, earlier or later, or at the lock that comes first."""
        self.require_ready()
        trajectory = self._trajectory(time)
        limit = trajectory.limit_before(time)
        times = np.array([limit.time if limit else time])
        return self._motion(times, [trajectory, trajectory], trajectory.at(times), limit)

    def _in_laps(self, times: Floats) -> Motion | None:
        """A long run as repeats of one cycle, if that comes round exactly."""
        cycle, angle_nodes = self.cycle, list(self.structure.multibody.angle_nodes)
        if not self.repeats:
            return None
        lap = self.at(cycle.end)
        if np.abs(lap.paths - self.drawn().paths).max(initial=0.0) > 1e-12 * self.size:
            return None
        laps, within = np.divmod(times, cycle.end)
        motion = self.at(within)
        values = motion.values.copy()
        values[angle_nodes] += laps * lap.values[angle_nodes]

        def find_angle(body: Body) -> Floats:
            return np.asarray(motion.turned(body) + laps * lap.turned(body), float)

        return replace(motion, times=times, values=values, find_angle=find_angle)

    def _trajectory(self, end: float) -> Trajectory:
        """To a time either way. Only whole cycles tell which way to leave a singular pose."""
        if not self.structure.is_singular and "_cycles" not in vars(self):
            trajectory = Trajectory.until(self.structure, end)
            if not trajectory.options:
                return trajectory
        branch = self._chosen
        known = branch.ahead if end >= 0 else branch.behind
        if known and (known.limit or branch.cycle.start <= end <= branch.cycle.end):
            return known
        return Trajectory.until(self.structure, end, branch.choices)

    @cached_property
    def blockers(self) -> tuple[Finding, ...]:
        """What leaves the motion undefined."""
        if self._faults or not self.structure.free:
            return self._faults
        if stalled := stall(self.structure):
            return stalled, looseness(self.structure)
        return tuple(self.freedom_findings())

    def freedom_findings(self) -> list[Finding]:
        """What is wrong with having freedoms that no input drives."""
        return [looseness(self.structure)]

    @cached_property
    def _cycles(self) -> list[Branch]:
        if self.structure.free:
            raise LinkworkError("A free motion has no cycle to look up: simulate it instead.")
        return branch_cycles(self.structure, self._expected)

    @property
    def _chosen(self) -> Branch:
        return self._cycles[min(self.document.branch, len(self._cycles) - 1)]

    def require_sound(self) -> None:
        """Raise the first fault in a part, if there is one. Loose parts are no fault."""
        for fault in self._faults:
            raise LinkworkError(str(fault))

    def require_ready(self) -> None:
        """Raise the first finding that leaves the motion undefined, if there is one."""
        if self.blockers:
            raise LinkworkError(str(self.blockers[0]))

    def times(self, duration: float | None, steps: int) -> Floats:
        """`steps` + 1 even times from zero, over one cycle unless `duration` is given."""
        self.require_ready()
        if steps < 1 or not (duration is None or 0 < duration < math.inf):
            raise LinkworkError("The duration and the number of steps must be above zero.")
        limits.require_at_most(steps, limits.STEPS, "steps")
        limits.require_at_most(6 * steps * len(self.structure.drawn), limits.VALUES, "values")
        return np.arange(steps + 1.0) * (duration or self.cycle.duration) / steps

    def _motion(
        self,
        times: Floats,
        trajectories: list[Trajectory],
        values: Complexes,
        limit: Limit | None = None,
    ) -> Motion:
        """`trajectories` are the one forwards, then the one backwards if times are negative."""
        if rounding := max(trajectory.rounding for trajectory in trajectories):
            values[:, times == 0] = self.structure.drawn
        self.verify(values, times, rounding)
        rates = partial(_rates, trajectories, values, times)
        angle = partial(_angle, trajectories, values, times)
        return Motion(self.structure.multibody, times, values, rates, angle, limit)


def _rates(
    trajectories: list[Trajectory], values: Complexes, times: Floats
) -> tuple[Complexes, Complexes]:
    v, a = trajectories[0].rates(values, times)
    if (behind := times < 0).any():
        v[:, behind], a[:, behind] = trajectories[1].rates(values[:, behind], times[behind])
    return v, a


def _angle(trajectories: list[Trajectory], values: Complexes, times: Floats, body: Body) -> Floats:
    multibody = trajectories[0].structure.multibody
    angle = multibody.angle(body, values)
    if body.angle_node is not None:
        return angle
    references = [
        np.interp(times, *trajectory.ascending(np.unwrap(multibody.angle(body, trajectory.values))))
        for trajectory in trajectories
    ]
    return nearest_turn(angle, np.where(times < 0, references[-1], references[0]))
