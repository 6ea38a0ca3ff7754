"""A mechanism's motion as the window shows it: sampled for traces and plots, and timed."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import tau

import numpy as np

from linkwork.arrays import Flags, Floats
from linkwork.dynamics import Forces
from linkwork.errors import LinkworkError
from linkwork.kinematics import measures
from linkwork.kinematics.motion import Motion
from linkwork.kinematics.trajectory import Limit
from linkwork.mechanism import Mechanism
from linkwork.model.base import Part
from linkwork.model.linkage import Linkage
from linkwork_app.modal.charts import watching_rate
from linkwork_app.scene.chart import Mark
from linkwork_app.scene.scene import Timeline

STEPS_PER_TURN = 360
MOST_STEPS = 3600
FREE_STEPS = 3000
LEAST_SECONDS = 4.0  # of the clock, that a free motion takes to play
STILL = Timeline()
NEAR_LIMIT = 0.01  # of the timeline


@dataclass(frozen=True, eq=False)
class Run:
    """`motion` is the drawn pose alone if nothing can move, and `trouble` says why a run failed.

    An `exact` run is solved afresh for each time shown. The others show their nearest sample.
    """

    mechanism: Mechanism
    motion: Motion
    timeline: Timeline = STILL
    exact: bool = False
    limits: tuple[Limit, ...] = ()
    progress: float | None = None
    trouble: str = ""
    _last: dict[float, Motion] = field(default_factory=dict, init=False)
    _strokes: dict[Part, measures.Stroke | None] = field(default_factory=dict, init=False)

    @property
    def moves(self) -> bool:
        return len(self.motion.times) > 1

    def row(self, time: float) -> int:
        """The sample that is nearest to a time."""
        return int(np.abs(self.motion.times - time).argmin())

    def pose(self, time: float) -> tuple[Motion, int]:
        """A motion, and its row that shows a time. It is solved, never interpolated."""
        row = self.row(time)
        if self.exact and time != self.motion.times[row]:
            if not (motion := self._last.get(time)):
                motion = self.mechanism.at([self.timeline.clamp(time)])
                self._last.clear()
                self._last[time] = motion
            return motion, 0
        return self.motion, row

    def stroke(self, part: Part) -> measures.Stroke | None:
        """That of a link or a slider, in a driven motion."""
        if self.exact and part not in self._strokes:
            self._strokes[part] = measures.stroke(self.mechanism, self.motion, part)
        return self._strokes.get(part)

    def limit_near(self, time: float) -> Limit | None:
        reach = NEAR_LIMIT * self.timeline.duration
        return next((limit for limit in self.limits if abs(limit.time - time) <= reach), None)

    @cached_property
    def near_limits(self) -> Flags:
        """The samples so close to a lock that rates and forces there dwarf all the others."""
        locks = np.array([limit.time for limit in self.limits if self.exact])
        gaps = np.abs(self.motion.times[:, None] - locks)
        return np.asarray((gaps < NEAR_LIMIT * self.timeline.duration).any(axis=1))

    @cached_property
    def forces(self) -> Forces:
        return Forces(self.motion)


class Runs:
    """A document's run: several growing ones for free motion.

    Each pass starts from the latest and carries on, so a change of view loses no work.
    """

    def __init__(self, document: Linkage) -> None:
        self.document = document
        self._latest: Run | None = None
        self._coming = self._solve()

    @cached_property
    def mechanism(self) -> Mechanism:
        return Mechanism(self.document)

    def __iter__(self) -> Iterator[Run]:
        if self._latest:
            yield self._latest
        for run in self._coming:
            self._latest = run
            yield run

    def serve(self, document: Linkage) -> bool:
        """Whether a document is this one, but for its plots."""
        keys = (key for key in document.__struct_fields__ if key != "plots")
        return all(getattr(document, key) is getattr(self.document, key) for key in keys)

    def stopped_at(self, run: Run) -> "Runs":
        """The same document's, ending with one of these."""
        stopped = Runs(self.document)
        stopped._coming = iter([replace(run, progress=None)])
        return stopped

    def _solve(self) -> Iterator[Run]:
        mechanism = self.mechanism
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
    hz = 1 / (tau * mechanism.structure.time_scale)
    turns = (cycle.end - cycle.start) * hz
    steps = int(np.clip(round(turns * STEPS_PER_TURN), STEPS_PER_TURN, MOST_STEPS))
    parts = np.linspace(0, 1, steps + 1)
    if limits:  # points go fastest into a lock, so the samples crowd there
        parts = (1 - np.cos(np.pi * parts)) / 2
    times: Floats = np.union1d(cycle.start + parts * (cycle.end - cycle.start), [0.0])
    rate = min(1.0, watching_rate(max(hz, 0.5 / (cycle.end - cycle.start))))
    timeline = Timeline(cycle.start, cycle.end, rate, bool(limits), _marks(limits), cycle.closes)
    return Run(mechanism, mechanism.at(times), timeline, True, limits)


def _only_repeats_backwards(mechanism: Mechanism) -> bool:
    """Whether the times before zero mirror those after it, as from the end of a stroke."""
    cycle = mechanism.cycle
    times = np.linspace(0, cycle.start, STEPS_PER_TURN)
    return 0 < -cycle.start <= cycle.end * (1 + 1e-6) and all(
        np.allclose(law.at(times), law.at(-times)) for law in mechanism.structure.laws
    )


def _free_runs(mechanism: Mechanism) -> Iterator[Run]:
    duration = mechanism.cycle.end
    rate = min(1.0, watching_rate(LEAST_SECONDS / duration))
    steps = int(np.clip(240 * duration / rate, FREE_STEPS, 20 * FREE_STEPS))
    for motion in mechanism.stream(duration, steps):
        limits, end = tuple(filter(None, [motion.limit])), float(motion.times[-1])
        timeline = Timeline(0.0, end, rate, limits=_marks(limits))
        yield Run(mechanism, motion, timeline, False, limits, end / duration)


def _marks(limits: tuple[Limit, ...]) -> tuple[Mark, ...]:
    return tuple(Mark(limit.time, "limit") for limit in limits)
