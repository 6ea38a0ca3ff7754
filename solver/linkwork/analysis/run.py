"""A mechanism's whole motion, sampled closely enough to trace, plot and play."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import tau

import numpy as np

from linkwork.analysis.findings import findings_in
from linkwork.analysis.plot_quantities import Solution
from linkwork.analysis.unbounded import Unbounded
from linkwork.arrays import Flags, Floats
from linkwork.dynamics.forces import Forces, most_steps
from linkwork.errors import LinkworkError
from linkwork.kinematics.cycle import Cycle
from linkwork.kinematics.motion import Motion
from linkwork.kinematics.trajectory import STEP, Limit
from linkwork.mechanism import Mechanism
from linkwork.model.base import Finding
from linkwork.model.linkage import Linkage
from linkwork.model.looks import with_looks
from linkwork.model.plots import Measure
from linkwork.multibody.compiler import compile_multibody
from linkwork.multibody.draft import Merge

STEPS_PER_TURN = 360
MOST_STEPS = 3600
FREE_STEPS = 3000, 60_000  # at least and at most
FREE_STEPS_PER_SECOND = 240
NEAR_LIMIT = 0.01  # of the duration
KEPT_POSES = 8
RATES = ("velocity", "acceleration", "omega", "alpha")
NOTHING = Mechanism(Linkage("mm"))
# Found now, since before Python 3.12 a cached property waits for any thread that is finding one.
_ = NOTHING.findings, NOTHING.structure.groups


@dataclass(frozen=True, eq=False)
class Run(Solution):
    """`motion` is the drawn pose alone if nothing can move, and `trouble` says why a run failed.

    An `exact` run is solved afresh for each time asked for. The others give their nearest sample.
    `progress` runs from 0 to 1 while longer runs are still to come. One with a `delay` passes its
    mechanism's drawn pose at that time, and `knows` only some measures.
    """

    closes: bool = False
    exact: bool = False
    limits: tuple[Limit, ...] = ()
    progress: float | None = None
    trouble: str = ""
    delay: float = 0.0
    _original: "Run | None" = None  # the same with other looks, which keeps all that is solved

    @property
    def moves(self) -> bool:
        return len(self.motion.times) > 1

    @property
    def start(self) -> float:
        return float(self.motion.times[0])

    @property
    def end(self) -> float:
        return float(self.motion.times[-1])

    def restyled(self, document: Linkage) -> "Run":
        """The same run for a document that differs only in looks. `mechanism` keeps its own."""
        original = self._original or self
        if document is original.mechanism.document:
            return original
        return replace(original, motion=_restyled(original.motion, document), _original=original)

    def onwards(self) -> "Run":
        """The same without the way back to a lock, as `simulate` has it and measures take it."""
        if self._original:
            return self._original.onwards().restyled(self.document)
        mechanism = self.mechanism
        if self.delay or mechanism.is_free or not (lock := self.limits and mechanism.cycle.forward):
            return self
        times = np.linspace(0, self.end, len(self.motion.times) if self.end else 1)
        return replace(self, motion=mechanism.at(times), limits=(lock,))

    def knows(self, measure: Measure) -> bool:
        """With a `delay`, whole turns, forces and the times of unbounded rates are misplaced."""
        smooth = self.closes and self.mechanism.structure.is_steady
        return not self.delay or measure in ("time", "position") or (smooth and measure in RATES)

    def row(self, time: float) -> int:
        """The sample that is nearest to a time."""
        return int(np.abs(self.motion.times - time).argmin())

    def pose(self, time: float) -> tuple[Motion, int]:
        """A motion, and its row that shows a time. It is solved, never interpolated."""
        row = self.row(time)
        if self.delay and self.closes:
            return self._poses((time - self.delay) % self.end), 0
        if self.delay:
            return self._poses(min(max(time, self.start), self.end) - self.delay), 0
        if not self.exact or time == self.motion.times[row]:
            return self.motion, row
        return self.dressed(
            (self._original or self)._poses(min(max(time, self.start), self.end))
        ), 0

    def dressed(self, motion: Motion) -> Motion:
        """Another motion of its mechanism, with this run's looks."""
        return _restyled(motion, self.document) if self._original else motion

    def limit_near(self, time: float) -> Limit | None:
        reach = NEAR_LIMIT * (self.end - self.start)
        return next((limit for limit in self.limits if abs(limit.time - time) <= reach), None)

    @cached_property
    def near_limits(self) -> Flags:
        """The samples so close to a lock that rates and forces there dwarf all the others."""
        locks = np.array([limit.time for limit in self.limits if self.exact])
        gaps = np.abs(self.motion.times[:, None] - locks)
        return np.asarray((gaps < NEAR_LIMIT * (self.end - self.start)).any(axis=1))

    @cached_property
    def forces(self) -> Forces:
        return self._original.forces if self._original else Forces(self.motion)

    @cached_property
    def unbounded(self) -> Unbounded:
        return self._original.unbounded if self._original else Unbounded(self)

    @cached_property
    def findings(self) -> list[Finding]:
        """Those that only the whole motion shows, beside the mechanism's own."""
        if self._original:
            return self._original.findings
        return findings_in(self) if self.moves and self.progress is None else []

    @cached_property
    def _poses(self) -> Callable[[float], Motion]:
        return lru_cache(KEPT_POSES)(self.mechanism.at)


def unsolved(document: Linkage) -> Run:
    """The drawing alone, with an empty mechanism that says nothing about it."""
    return Run(NOTHING, Motion.as_drawn(compile_multibody(document, Merge.NONE)))


def draft_run(mechanism: Mechanism, delay: float = 0.0) -> Run:
    """The run of a mechanism that repeats or locks, at its surveyed poses, which is quick.

    Its time zero is `delay` seconds before the drawn pose.
    """
    cycle, end = mechanism.cycle, mechanism.cycle.end
    if locks := tuple(filter(None, (cycle.backward, cycle.forward))):
        motion = mechanism.at(mechanism.surveyed)
        motion = replace(motion, times=motion.times + delay)
        limits = tuple(replace(lock, time=lock.time + delay) for lock in locks)
        return Run(mechanism, motion, exact=True, limits=limits, delay=delay)
    times = _sample_times(mechanism, cycle, False, tau / STEP)
    if not delay:  # the last sample keeps its whole turns
        return Run(mechanism, mechanism.at(times), closes=True, exact=True)
    times[1:-1] = np.sort((times[1:] + delay) % end)[1:]
    motion = replace(mechanism.continued(times - delay), times=times)
    return Run(mechanism, motion, closes=True, exact=True, delay=delay)


def runs(mechanism: Mechanism) -> Iterator[Run]:
    """A mechanism's run or, if it moves freely, ever longer ones. The last has no `progress`."""
    run = Run(mechanism, mechanism.drawn())
    try:
        if mechanism.runs and mechanism.is_free:
            yield replace(run, progress=0.0)
            for run in _free_runs(mechanism):
                yield run
        elif mechanism.runs and mechanism.structure.laws:
            run = _driven_run(mechanism)
    except LinkworkError as error:
        run = replace(run, trouble=str(error))
    yield replace(run, progress=None)


def _driven_run(mechanism: Mechanism) -> Run:
    cycle = mechanism.cycle
    limits = tuple(filter(None, (cycle.backward, cycle.forward)))
    if cycle.start == cycle.end:
        return Run(mechanism, mechanism.drawn(), limits=limits)
    if _only_repeats_backwards(mechanism):
        cycle, limits = replace(cycle, start=0.0), tuple(filter(None, [cycle.forward]))
    motion = mechanism.at(_sample_times(mechanism, cycle, bool(limits)))
    return Run(mechanism, motion, cycle.closes, True, limits)


def _sample_times(
    mechanism: Mechanism, cycle: Cycle, locks: bool, per_turn: float = STEPS_PER_TURN
) -> Floats:
    turns = (cycle.end - cycle.start) / (tau * mechanism.structure.time_scale)
    steps = min(round(max(turns, 1) * per_turn), MOST_STEPS, most_steps(mechanism.document) - 1)
    parts = np.arange(steps + 1) / steps
    if locks:  # points go fastest into a lock, so the samples crowd there
        parts = (1 - np.cos(np.pi * parts)) / 2
    times = (1 - parts) * cycle.start + parts * cycle.end
    return np.union1d(times, [0.0]) if cycle.start else times


def _only_repeats_backwards(mechanism: Mechanism) -> bool:
    """Whether the times before zero mirror those after it, as from the end of a stroke."""
    cycle = mechanism.cycle
    times = np.linspace(0, cycle.start, STEPS_PER_TURN)
    return 0 < -cycle.start <= cycle.end * (1 + 1e-6) and all(
        np.allclose(law.at(times), law.at(-times)) for law in mechanism.structure.laws
    )


def _free_runs(mechanism: Mechanism) -> Iterator[Run]:
    duration = mechanism.cycle.end
    steps = int(np.clip(FREE_STEPS_PER_SECOND * duration, *FREE_STEPS))
    for motion in mechanism.stream(duration, min(steps, most_steps(mechanism.document))):
        limits = tuple(filter(None, [motion.limit]))
        yield Run(mechanism, motion, limits=limits, progress=float(motion.times[-1]) / duration)


def _restyled(motion: Motion, looks: Linkage) -> Motion:
    multibody = replace(motion.multibody, document=with_looks(motion.document, looks))
    return replace(
        motion, multibody=multibody, find_rates=lambda: (motion.derivative(1), motion.derivative(2))
    )
