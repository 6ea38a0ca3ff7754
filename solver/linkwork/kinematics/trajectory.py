"""A mechanism's motion from the drawn pose to some time, or to its first lock on the way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linkwork import limits
from linkwork.arrays import Complexes, Floats, Indices
from linkwork.cancellation import checkpoint
from linkwork.kinematics.closed_form.steps import REGULAR, BodyAngle, ClosedForm, Dyad, Turned
from linkwork.kinematics.continuation.branch_path import BranchPath
from linkwork.kinematics.continuation.branches import SINGULAR, Start, starts
from linkwork.kinematics.continuation.change_points import ChangePointCrossing
from linkwork.kinematics.continuation.stepping import Continuation
from linkwork.kinematics.structure.analysis import Structure
from linkwork.kinematics.structure.subsystem import Subsystem
from linkwork.model.base import Part
from linkwork.multibody.clusters import ROUNDING
from linkwork.signals.zeros import dips, last_inside

STEP = math.tau / 180  # radians of the fastest input between samples
LOCK_WITHIN = 1e-11  # radians
AT_LOCK = 1e-7  # radians: a pose this close to a dead centre has no rates
FEW = 4  # poses
NO_TIMES = np.empty(0)


@dataclass(frozen=True)
class Limit:
    """A lock: its time in seconds, and the parts that bind. In a `conflict` nothing can move.

    A free motion also stops where its only moving parts are `massless`, and so infinitely fast.
    Any other `cause` is in words, as "friction at B locks it".
    """

    time: float
    parts: tuple[Part, ...]
    conflict: bool = False
    massless: bool = False
    cause: str = ""


class Troubled(Exception):
    """The given samples are not enough to tell what the mechanism does."""


class Trajectory:
    """Follows each subsystem in turn on a shared `grid` of times, which they refine and locks cut.

    The grid runs from zero, forwards or backwards. `choices` picks a branch for each subsystem that
    is drawn at a singular pose, and `options` says how many each had.
    """

    def __init__(
        self, structure: Structure, grid: Floats, choices: Sequence[int] = (), adapt: bool = True
    ) -> None:
        self.structure, self.grid, self.time_scale = structure, grid, structure.time_scale
        self.steps: list[ClosedForm] = []
        self.limit: Limit | None = None
        self.options: list[int] = []
        self.rounding = 0.0  # the mismatch, as a fraction of the size, that it counts as exact
        self.crossings: list[ChangePointCrossing] = []
        self._dead_centres: dict[int, list[tuple[float, list[int]]]] = {}  # by step
        self._asked: dict[bytes, tuple[Complexes, int]] = {}  # by times: values, and steps done
        self._choices, self._adapt = choices, adapt
        self._way = -1.0 if grid[-1] < 0 else 1.0
        self.values = self._solved(grid)
        self._last = -1, grid[:1], self.values[:, :1]  # steps done, and poses solved with them
        if structure.multibody.jammed:
            self._lock(0.0, tuple(structure.multibody.jammed), conflict=True)
        with np.errstate(divide="ignore", invalid="ignore"):
            for subsystem in structure.subsystems:
                checkpoint()
                if (dyad := subsystem.dyad) and dyad.fill_if_regular(self.values, self.grid):
                    self.steps.append(dyad)
                    if subsystem.after_dyad:
                        self._add(*subsystem.after_dyad)
                elif subsystem.turned:
                    self._turn(subsystem.turned)
                elif dyad and self._reaches(subsystem, dyad):
                    self._add(dyad, *subsystem.after_dyad)
                else:
                    self._follow(subsystem)
                    self._add(*subsystem.after_equations)
        self._asked.clear()
        for stops in structure.multibody.stops:
            time = stops.first_met(self.grid, self.values, self.at, LOCK_WITHIN * self.time_scale)
            if time is not None:
                self._lock(time, (stops.part, structure.multibody.point(stops.nodes[0])))

    @classmethod
    def until(
        cls,
        structure: Structure,
        end: float,
        choices: Sequence[int] = (),
        through: Sequence[float] = (),
    ) -> "Trajectory":
        """To just past `end`, with samples also `through` those times that are on its way.

        Its samples do not depend on `end`, so nor do its poses.
        """
        step = STEP * structure.time_scale
        _require_room(structure, abs(end) / step)
        grid: Floats = np.arange(math.ceil(abs(end) / step) + 4.0) * math.copysign(step, end)
        laws = () if structure.is_steady else structure.laws
        for times in (*(law.kinks(*sorted(grid[[0, -1]])) for law in laws), np.array(through)):
            if len(times):
                grid = _merged(grid, times, 1e-9 * structure.time_scale)[0]
        return cls(structure, grid, choices)

    @classmethod
    def if_regular(cls, structure: Structure, times: Floats) -> "Trajectory | None":
        """The shortcut for even, close `times` from zero, if nothing comes near a singular pose."""
        if not 0 < times[1] <= STEP * structure.time_scale or not structure.is_plain:
            return None
        try:
            return cls(structure, times, adapt=False)
        except Troubled:
            return None

    def at(self, times: Floats) -> Complexes:
        """Every node's value at some times: shape (nodes, poses)."""
        found = _among(self.grid, times, self.time_scale)
        (others,) = (found < 0).nonzero()
        if len(others) > FEW:
            return self._solved(times)
        # Every step has a cost however few the poses, so samples and the last few are looked up.
        values: Complexes = self.values.take(found, axis=1)
        if len(others):
            steps, asked, solved = self._last
            wanted = times[others]
            rows = _among(asked, wanted, self.time_scale) if steps == len(self.steps) else None
            if rows is None or rows.min() < 0:
                asked = np.array(sorted({*wanted.tolist()}))
                rows, solved = asked.searchsorted(wanted), self._solved(asked)
                self._last = len(self.steps), asked, solved
            values[:, others] = solved[:, rows]
        return values

    def _solved(self, times: Floats) -> Complexes:
        checkpoint()
        drawn = self.structure.drawn
        values: Complexes = np.empty((len(drawn), len(times)), complex)
        still = self.structure.still
        values[still] = drawn[still]
        return self._filled(times, values, 0) if self.steps else values

    def rates(self, values: Complexes, times: Floats) -> tuple[Complexes, Complexes]:
        """Every node's velocity and acceleration."""
        checkpoint()
        v, a = np.zeros((2, *values.shape), complex)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            for count, step in enumerate(self.steps):
                step.fill_rates(values, v, a, times)
                for time, nodes in self._dead_centres.get(count, ()):
                    for pose in np.flatnonzero(np.abs(times - time) < AT_LOCK * self.time_scale):
                        v[nodes, pose] = a[nodes, pose] = complex(np.nan, np.nan)
        return v, a

    def limit_before(self, time: float) -> Limit | None:
        """The lock that keeps it from reaching a time, if one does."""
        return self.limit if self.limit and abs(self.limit.time) < abs(time) else None

    def _filled(self, times: Floats, values: Complexes, first: int) -> Complexes:
        with np.errstate(divide="ignore", invalid="ignore"):
            for step in self.steps[first:]:
                step.fill(values, times)
        return values

    def _add(self, *steps: ClosedForm) -> None:
        for step in steps:
            step.fill(self.values, self.grid)
            if isinstance(step, BodyAngle):
                angles = np.unwrap(self.values[step.body.angle_node].real)
                self.values[step.body.angle_node] = angles
                step = replace(step, surveyed=self.ascending(angles))
            self.steps.append(step)

    def ascending(self, samples: Floats) -> tuple[Floats, Floats]:
        """The grid, and samples on it, in order of time."""
        return self.grid[:: int(self._way)], samples[:: int(self._way)]

    def _turn(self, step: Turned) -> None:
        self._add(step)
        if step.angle.others:  # a gear can turn much faster than any input
            pieces = np.ceil(np.abs(np.diff(self.values[step.angle.node].real)) / (1.5 * STEP))
            if pieces.max(initial=0) > 1:
                _require_room(self.structure, pieces.sum())
                counts = np.concatenate(([0], np.cumsum(np.maximum(pieces, 1))))
                self._refine(np.interp(np.arange(counts[-1]), counts, self.grid))

    def _reaches(self, subsystem: Subsystem, dyad: Dyad) -> bool:
        """Whether the closed form is enough: it stays clear of lying in line, or plainly locks."""
        self._need_samples()
        flat = 20 * ROUNDING * dyad.leverage
        while True:
            checkpoint()
            margin = dyad.margin(self.values, self.grid)
            out = np.flatnonzero(margin < 0)
            end = out[0] if len(out) else len(margin)
            least = np.minimum(margin[:-1], margin[1:])
            suspect = dips(self.grid, margin, np.maximum(0.7 * least, flat)) & (least < REGULAR)
            unclear = np.flatnonzero(suspect[:end])
            if not (margin[0] >= flat and np.isfinite(margin[:end]).all()):
                return False
            if (np.abs(least[unclear]) < 2 * flat).any():
                return False
            samples, widths = len(self.grid), np.diff(self.grid)[unclear, None]
            self._refine((self.grid[unclear, None] + widths * np.arange(1, 8) / 8).ravel())
            if len(self.grid) == samples:
                break
        if len(out):
            if margin[end : end + 3].min() > -flat:
                return False
            inside, outside = self.grid[end - 1 : end + 1]
            time = last_inside(
                lambda times: dyad.margin(self.at(times), times),
                inside,
                outside,
                LOCK_WITHIN * self.time_scale,
            )
            self._dead_centre(time, dyad.nodes)
            # The pin speeds up without bound, so later subsystems need ever closer samples.
            approach = self._way * STEP * self.time_scale * 0.4 ** np.arange(9)
            self._lock(time, subsystem.parts, time - approach)
        return True

    def _follow(self, subsystem: Subsystem) -> None:
        self._need_samples()
        equations = subsystem.equations
        pending = equations.given(self.values, self.grid)
        knots, q = np.zeros(1), equations.drawn()
        if np.abs(pending - pending[:, :1]).max(initial=0.0) < 1e-13 * equations.size:
            return self._add(BranchPath(equations, knots, q, []))

        # Groups in a chain meet their change points together, and so ask for the same times.
        earlier, self._asked = self._asked, {}

        def given(times: Floats) -> Complexes:
            key = times.tobytes()
            known = self._asked.get(key) or earlier.pop(key, None)
            values = self._filled(times, *known) if known else self.at(times)
            self._asked[key] = values, len(self.steps)
            return equations.given(values, times)

        options = [Start(0.0, q)]
        if subsystem.dyad or subsystem.least_gain <= SINGULAR:
            options = starts(equations, given, self.time_scale, self._way, self.crossings)
        choice = 0
        if not options or options[0].time:
            choice = self._choices[len(self.options)] if self._choices[len(self.options) :] else 0
            self.options.append(len(options))
        if not options or (options[0].time and not options[0].crossing):
            self._dead_centre(0.0, equations.nodes)
        if not options:
            self._lock(0.0, subsystem.parts)
            return self._add(BranchPath(equations, knots, q, []))

        start = options[choice % len(options)]
        continuation = Continuation(
            equations, given, self.time_scale, self.grid, pending, self.crossings
        )
        times, poses = continuation.run(start.time, start.q)
        if len(times) > 2 and times[2] == self.grid[1]:  # the probe at the start found no trouble
            times, poses = np.delete(times, 1), np.delete(poses, 1, axis=1)
        if continuation.conflict:
            self._lock(
                0.0, (*(row.part for row in subsystem.block.rows), *subsystem.parts), conflict=True
            )
        elif continuation.locked:
            self._dead_centre(float(times[-1]), equations.nodes)
            self._lock(float(times[-1]), subsystem.parts)
        if not np.array_equal(times, self.grid):
            self._refine(times)
        if start.crossing:
            continuation.crossings.append(start.crossing)
            knots = start.crossing.nodes[self._way * start.crossing.nodes < 0]
            q = start.crossing.at(knots)
        times, first = np.unique(np.concatenate((times, knots)), return_index=True)
        poses = np.concatenate((poses, q), axis=1)[:, first]
        if continuation.crossings or subsystem.block.surplus or start.time or continuation.leapt:
            self.rounding = max(
                self.rounding, ROUNDING, *(each.miss for each in continuation.crossings)
            )
        self.crossings += continuation.crossings
        crossings = sorted(continuation.crossings, key=lambda crossing: crossing.centre)
        return self._add(BranchPath(equations, times, poses, crossings))

    def _dead_centre(self, time: float, nodes: list[int]) -> None:
        """Note that the next step's nodes have no finite rates at some time."""
        self._dead_centres.setdefault(len(self.steps), []).append((time, nodes))

    def _need_samples(self) -> None:
        if not self._adapt:
            raise Troubled

    def _lock(
        self, time: float, parts: tuple[Part, ...], near: Floats = NO_TIMES, conflict: bool = False
    ) -> None:
        self._need_samples()
        if self._way * time > self._way * self.grid[-1]:
            return
        if self.limit and abs(self.limit.time - time) < 1e-6 * self.time_scale and not conflict:
            parts, conflict = self.limit.parts, self.limit.conflict  # the same lock, felt again
        self.limit = Limit(time + 0.0, parts, conflict)
        before = np.count_nonzero(self._way * (time - self.grid) > 1e-9 * self.time_scale)
        self.grid = np.append(self.grid[:before], time)
        self.values = np.concatenate(
            (self.values[:, :before], self._solved(self.grid[-1:])), axis=1
        )
        self._refine(near)

    def _refine(self, times: Floats) -> None:
        self._need_samples()
        grid, at, new = _merged(self.grid, times, 1e-9 * self.time_scale)
        if len(new):
            self.grid, self.values = grid, np.insert(self.values, at, self._solved(new), axis=1)


def _among(grid: Floats, times: Floats, time_scale: float) -> Indices:
    """Where each time is in a grid that runs either way, but for rounding, or else −1."""
    way, within = -1.0 if grid[-1] < grid[0] else 1.0, 1e-14 * time_scale + 1e-15 * np.abs(times)
    rows = (way * grid[:-1]).searchsorted(way * times - within)
    return np.where(np.abs(grid[rows] - times) <= within, rows, -1)


def _merged(grid: Floats, times: Floats, apart: float) -> tuple[Floats, Indices, Floats]:
    """A grid with those times that fall well between its own, where they go, and which they are."""
    way = -1.0 if grid[-1] < 0 else 1.0
    ahead, new = way * grid, np.unique(way * times)
    new = new[(new > ahead[0]) & (new < ahead[-1])]
    at = np.searchsorted(ahead, new)
    clear = np.minimum(new - ahead[at - 1], ahead[at] - new) > apart
    return np.insert(grid, at[clear], way * new[clear]), at[clear], way * new[clear]


def _require_room(structure: Structure, samples: float) -> None:
    what = "samples of every point, to follow the fastest part for this long,"
    limits.require_at_most(samples * len(structure.drawn), limits.VALUES // 4, what)
