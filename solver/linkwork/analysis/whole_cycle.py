"""One whole cycle of a machine, where its default run is something less, or something more."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from linkwork.analysis.run import STEPS_PER_TURN, Run, runs
from linkwork.arrays import Floats
from linkwork.dynamics.elements.varying_loads import shares
from linkwork.dynamics.loading import torque_motors
from linkwork.errors import LinkworkError
from linkwork.mechanism import Mechanism
from linkwork.model.formulas.syntax import Name, parse, walk
from linkwork.model.linkage import Linkage
from linkwork.signals.laws import RADIANS_PER_RPM

MOST_LAPS = 8  # after which the loads must repeat
MOST_TURNS = 200  # of a motor, at the end of its run, in which a cycle is sought
SAME_ANGLE = 0.5  # degrees
SHOTS = 12  # starting speeds that are tried
# Of the speed's range: how much it may change in a cycle that is aimed at, and in one that is met.
AIMED, MET = 1e-6, 1e-3
UNSETTLED = "The run ends before its motion repeats: give it a longer duration."
SLIP = SAME_ANGLE / 360  # turns, to each of the motor's, that count as a slip
STEADY = 0.05  # of a slip: by how much it may change in the last quarter of `MOST_TURNS`
SLIPS = (
    "The run ends with {} still slipping against {}, so there is no cycle. If the slip is to die "
    "away, give it a longer duration. If not, measure late in the run, with a condition such as "
    "t > {:.2g}."
)
STALLED = "The motor does not keep turning, so there is no steady cycle."


def whole_cycle(mechanism: Mechanism) -> Run:
    """From one lock to the other; or until the loads repeat; or once a motor has settled."""
    if mechanism.is_free:
        return _settled(mechanism)
    run = deque(runs(mechanism), 1)[0]
    if run.limits or run.trouble or not run.moves:
        return run
    if not run.closes:
        raise LinkworkError("Its motion does not repeat within its run, so it has no cycle.")
    if (laps := load_laps(mechanism)) == 1:
        return run
    if not laps:
        raise LinkworkError("Its loads do not repeat, so it has no cycle.")
    times = np.linspace(0, laps * run.end, laps * (len(run.motion.times) - 1) + 1)
    return Run(mechanism, mechanism.continued(times), closes=True)


def turns_steadily(mechanism: Mechanism) -> bool:
    """Whether one motor drives all of it round a cycle, at a constant speed."""
    structure = mechanism.structure
    alone = len(structure.laws) == 1 and structure.is_steady and not structure.free
    return alone and mechanism.runs and mechanism.cycle.closes


def load_laps(mechanism: Mechanism) -> int | None:
    """After how many cycles of a driven motion its loads repeat, as a four-stroke's do after 2."""
    document = mechanism.document
    if not _may_skip_turns(document):
        return 1
    # The samples keep clear of round angles, at which loads jump.
    cycles = (np.arange(2 * MOST_LAPS * STEPS_PER_TURN) + 1 / np.pi) / STEPS_PER_TURN
    motion = mechanism.continued(cycles * mechanism.cycle.end)
    found = np.array([shares(motion, load.scale) for load in document.loads if load.scale])
    by_lap = found.T.reshape(2 * MOST_LAPS, -1)
    laps = range(1, MOST_LAPS + 1)
    return next((n for n in laps if np.allclose(by_lap[n:], by_lap[:-n], atol=1e-6)), None)


def _may_skip_turns(document: Linkage) -> bool:
    return any(name.attribute == "angle" or name.column == "t" for name in _load_names(document))


def _load_names(document: Linkage) -> Iterator[Name]:
    for scale in filter(None, (load.scale for load in document.loads)):
        for formula in (scale.against, scale.only_while or "1"):
            yield from (node for node in walk(parse(formula)) if isinstance(node, Name))


class _Turning(NamedTuple):
    """A free motion's motor at some times: its turns since the start, and its speed in rpm."""

    times: Floats
    turns: Floats
    rpm: Floats

    @classmethod
    def of(cls, mechanism: Mechanism, times: Floats) -> "_Turning":
        (part, motor), *_ = torque_motors(mechanism.document).items()
        motion = mechanism.continued(times)
        if motion.limit:
            raise LinkworkError(STALLED)
        rpm = motion.omega(motor.link, motor.against) / RADIANS_PER_RPM
        return cls(times, motion.input_values(int(part.key)) / 360, rpm)

    def passing(self, mechanism: Mechanism, turns: Floats) -> "_Turning":
        """As it first makes so many turns either way, which ascend. By Newton's method."""
        found = self.of(mechanism, self.times[np.argmax(abs(self.turns) >= turns[:, None], axis=1)])
        for _ in range(3):
            ahead = 60 * (found.turns - np.copysign(turns, found.turns)) / found.rpm
            found = self.of(mechanism, found.times - ahead.clip(-self.times[1], self.times[1]))
        return found

    def drift_allowed(self, share: float) -> float:
        return float(share * (np.ptp(self.rpm) + np.abs(self.rpm).max() / 100))


def _settled(mechanism: Mechanism) -> Run:
    if not torque_motors(mechanism.document):
        raise LinkworkError("A free motion has a cycle only under a motor that slows under load.")
    turns = _turns_in_a_cycle(mechanism)
    mechanism, start, end = _shot(mechanism, turns) if turns else _last_cycle(mechanism)
    times = np.linspace(start, end, (turns or 1) * STEPS_PER_TURN + 1)
    return Run(mechanism, mechanism.continued(times), closes=True)


def _turns_in_a_cycle(mechanism: Mechanism) -> int | None:
    """The motor's, if all that can differ from one cycle to the next is its speed."""
    document, structure = mechanism.document, mechanism.structure
    timed = structure.laws or any(name.column == "t" for name in _load_names(document))
    if timed or structure.free > 1 or document.torsion_springs or document.start:
        return None
    steady = Mechanism(_with_motor(document, rpm=60.0, torque_table=None))
    if not (steady.runs and steady.cycle.closes and (laps := load_laps(steady))):
        return None
    return round(steady.cycle.end) * laps


def _shot(mechanism: Mechanism, turns: int) -> tuple[Mechanism, float, float]:
    """Started at the speed that one cycle gives back, which the secant method finds."""
    document, longest = mechanism.document, mechanism.cycle.end
    before: tuple[float, float] | None = None
    for _ in range(SHOTS):
        turning = _until(mechanism, turns, longest)
        end = turning.passing(mechanism, np.array([turns], float))
        start, rpm = float(turning.rpm[0]), float(end.rpm[0])
        gain = rpm - start
        if abs(gain) <= turning.drift_allowed(AIMED):
            return mechanism, 0.0, float(end.times[0])
        if before and start * rpm > 0 and (gain - before[1]) * (start - before[0]) < 0:
            wanted = start - gain * (start - before[0]) / (gain - before[1])
            rpm *= min(max(wanted / rpm, 0.5), 2)
        before, mechanism = (start, gain), Mechanism(_with_motor(document, rpm=rpm))
    raise LinkworkError("The motor finds no steady speed.")


def _until(mechanism: Mechanism, turns: int, longest: float) -> _Turning:
    """A little beyond so many turns, which may take several times as long as its run."""
    rpm = abs(_Turning.of(mechanism, np.zeros(1)).rpm[0])
    span = min(60 * turns / rpm, longest) if rpm else longest / MOST_LAPS
    while span < MOST_LAPS * longest:
        turning = _Turning.of(mechanism, np.linspace(0, span := 1.1 * span, 60 * turns))
        if abs(turning.turns).max() >= turns:
            return turning
        if span > longest and abs(turning.rpm[-1]) * span / 60 < 0.1:
            break
    raise LinkworkError(STALLED)


def _last_cycle(mechanism: Mechanism) -> tuple[Mechanism, float, float]:
    """The fewest turns at the end of its run after which the speeds are the same, again and again.

    So must the links' angles be, or a geared machine's idle stroke would pass for its cycle.
    """
    turning = _Turning.of(mechanism, deque(runs(mechanism), 1)[0].motion.times)
    made = int(abs(turning.turns[-1]))
    if np.abs(turning.rpm[-len(turning.rpm) // 4 :]).max() <= np.abs(turning.rpm).max() / 100:
        raise LinkworkError(STALLED)
    if made > 2:
        ends = turning.passing(mechanism, np.arange(max(made - MOST_TURNS - 1, 1), made + 1.0))
        if turning.times[-1] - ends.times[-1] > 2 * (ends.times[-1] - ends.times[-2]):
            raise LinkworkError(STALLED)
        motion = mechanism.continued(ends.times)
        angles = np.degrees([motion.angle(link) for link in mechanism.document.links])
        speeds = np.array((ends.rpm[1:], 60 / np.diff(ends.times)))  # at each end, and the mean
        seen = MOST_LAPS if _may_skip_turns(mechanism.document) else 2
        for turns in range(1, len(ends.times) - 1):
            if abs((angles[:, -1] - angles[:, -1 - turns] + 180) % 360 - 180).max() > SAME_ANGLE:
                continue
            start, end = ends.times[[-1 - turns, -1]]
            last = _Turning(*(each[turning.times >= start] for each in turning))
            if abs(speeds[:, turns:] - speeds[:, :-turns])[:, -seen:].max() <= last.drift_allowed(
                MET
            ):
                return mechanism, float(start), float(end)
        if slipping := _slipping(mechanism, ends.times):
            raise LinkworkError(SLIPS.format(*slipping, 0.75 * turning.times[-1]))
    raise LinkworkError(UNSETTLED)


def _slipping(mechanism: Mechanism, turn_ends: Floats) -> tuple[str, str] | None:
    """Two links on one axle that both keep turning, and draw apart at a rate that hardly falls,
    though no gears or springs join them.
    """
    document, span = mechanism.document, max(len(turn_ends) // 4, 1)
    motion = mechanism.continued(turn_ends[[-1 - 2 * span, -1 - span, -1]])
    turns = {link: np.diff(motion.angle(link)) / math.tau for link in document.links}
    joined = [gear.links for gear in document.gears]
    joined += [(s.link, s.against) for s in document.torsion_springs if s.stiffness and s.against]
    shafts = [link for link in turns if document.pivot(link) and abs(turns[link][-1]) > SLIP * span]
    for one, other in combinations(shafts if mechanism.structure.free > 1 else (), 2):
        train = {one}
        for _ in joined:
            train.update(*(pair for pair in joined if train.intersection(pair)))
        before, last = turns[one] - turns[other]
        steady = abs(last) > SLIP * span and abs(last - before) < STEADY * abs(last)
        if steady and document.pivot(one) == document.pivot(other) and other not in train:
            return one, other
    return None


def _with_motor(document: Linkage, **fields: object) -> Linkage:
    (part, motor), *_ = torque_motors(document).items()
    inputs = [*document.inputs]
    inputs[int(part.key)] = replace(motor, **fields)
    return replace(document, inputs=tuple(inputs))
