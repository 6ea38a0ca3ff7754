"""How long a mechanism takes to come round, how far it can rock, and which branch it starts on."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linkwork import limits
from linkwork.arrays import Complexes
from linkwork.kinematics.structure.analysis import Structure
from linkwork.kinematics.trajectory import STEP, Limit, Trajectory
from linkwork.signals.laws import Programmed

STILL = 2.0  # seconds, where no input repeats
MOST_PERIODS = 20  # of the slowest input
MOST_SAMPLES = 200_000
MOST_BRANCHES = 16
CLOSED = 1e-5  # of the size


@dataclass(frozen=True)
class Cycle:
    """The times that the motion covers, in seconds, and its locks either way from the drawn pose.

    A mechanism that goes round starts at zero, and `closes` if it then repeats. `duration` is what
    the inputs take, whatever locks on the way.
    """

    start: float
    end: float
    duration: float
    closes: bool = False
    forward: Limit | None = None
    backward: Limit | None = None
    cut_short: bool = False  # the whole of it would take too many samples


@dataclass(frozen=True)
class Branch:
    """A cycle on one branch, with its trajectories forwards and, if it locks, backwards."""

    cycle: Cycle
    ahead: Trajectory
    behind: Trajectory | None
    choices: tuple[int, ...]


def branch_cycles(structure: Structure, through: Sequence[float] = ()) -> list[Branch]:
    """One for each way out of the drawn pose: furthest first, then least turning, then unfolded."""
    first = _follow(structure, (), through)
    options = [each.options for each in (first.ahead, first.behind) if each]
    counts = [max(1, *each) for each in itertools.zip_longest(*options, fillvalue=1)]
    if math.prod(counts) == 1:
        return [first]
    found = [replace(first, choices=(0,) * len(counts))]
    if math.prod(counts) <= MOST_BRANCHES:
        _, *others = itertools.product(*map(range, counts))
        found += [_follow(structure, choices) for choices in others]
    else:  # settle the subsystems one at a time
        for subsystem, count in enumerate(counts):
            best = min(found, key=_merit).choices
            found += [
                _follow(structure, (*best[:subsystem], choice, *best[subsystem + 1 :]))
                for choice in range(1, count)
            ]
    return sorted(found, key=_merit)


def durations(structure: Structure) -> tuple[float, int]:
    """The inputs' common period, as far as it can be followed, and how many a cycle may last."""
    periods = [law.period for law in structure.laws if math.isfinite(law.period)]
    period = _common_period(periods)
    if not periods:
        return min(period, _longest(structure)), 1
    affordable = int(_longest(structure, MOST_SAMPLES) / period)
    most = min(int(MOST_PERIODS * max(periods) / period + 1e-9), affordable)
    return min(period, _longest(structure)), max(1, most)


def _common_period(periods: list[float]) -> float:
    for count in range(1, MOST_PERIODS + 1):
        common = count * max(periods, default=STILL)
        if all(
            abs(common / each - round(common / each)) < 1e-7 * common / each for each in periods
        ):
            break
    return common


def _longest(structure: Structure, samples: int = 0) -> float:
    """The seconds that so many samples cover: by default, as many as are quick to solve."""
    samples = samples or MOST_SAMPLES * (10 if structure.is_plain else 1)
    return min(samples, limits.VALUES // 8 // len(structure.drawn)) * STEP * structure.time_scale


def _follow(
    structure: Structure, choices: tuple[int, ...], through: Sequence[float] = ()
) -> Branch:
    period, most = durations(structure)
    for count in sorted({1, min(2, most), min(5, most), most}):
        ahead = Trajectory.until(structure, count * period, choices, through)
        reach = ahead.limit.time if ahead.limit else math.inf
        for end in (period * np.arange(1, count + 1)).tolist():
            if end <= reach and _closes(structure, ahead, end):
                return Branch(Cycle(0.0, end, end, closes=True), ahead, None, choices)
        if reach < end:
            behind = Trajectory.until(structure, -end, choices, through)
            backward = behind.limit if behind.limit and behind.limit.time >= -end else None
            start, duration = backward.time if backward else -end, period * (reach // period + 1)
            cycle = Cycle(start, reach, duration, False, ahead.limit, backward)
            return Branch(cycle, ahead, behind, choices)
    return Branch(
        Cycle(0.0, end, end, cut_short=period == _longest(structure)), ahead, None, choices
    )


def _closes(structure: Structure, trajectory: Trajectory, end: float) -> bool:
    """Whether the pose repeats, and the next too: it may leave a change point another way."""
    # Nothing shows of a program while it dwells, so it must have come round itself.
    laps = (end / law.period for law in structure.laws if isinstance(law, Programmed))
    if any(abs(count - round(count)) > 1e-7 * count for count in laps):
        return False
    moment = min(STEP * structure.time_scale, trajectory.grid[-1] - end)
    values = trajectory.at(np.array([0.0, moment, end, end + moment]))
    gaps = values[:, 2:] - values[:, :2]
    angle_nodes = list(structure.multibody.angle_nodes)
    gaps[angle_nodes] = (np.exp(1j * gaps[angle_nodes].real) - 1) * structure.multibody.size
    return bool(np.abs(gaps).max() < CLOSED * structure.multibody.size)


def _merit(branch: Branch) -> tuple[float, ...]:
    structure, cycle = branch.ahead.structure, branch.cycle
    period, _ = durations(structure)
    reach = math.inf if cycle.forward is None else (cycle.end - cycle.start) / period
    times = np.linspace(max(cycle.start, -period), min(cycle.end, period), 721)
    behind = (branch.behind or branch.ahead).at(times[times < 0])
    values = np.concatenate((behind, branch.ahead.at(times[times >= 0])), axis=1)
    total = early = 0.0
    for body in structure.multibody.bodies:
        angles = np.unwrap(structure.multibody.angle(body, values))
        total += len(body.links) * np.abs(np.diff(angles)).sum()
        early += angles[100] - angles[0]
    # Mirror images tie on all counts; the one that starts more anticlockwise goes first.
    return -round(reach, 5), round(total, 3), _folds(structure, values[:, 40::90]), -early


def _folds(structure: Structure, values: Complexes) -> int:
    """How many points lie on another in all of some poses, as where links stay folded."""
    places = values[: len(structure.multibody.names)]
    # Points with the same path have the same weighted sum, so they are sorted side by side.
    sums = places @ np.exp(1j * np.arange(places.shape[1]))
    gaps = np.abs(np.diff(places[np.argsort(sums.real)], axis=0)).max(axis=1)
    return int(np.count_nonzero(gaps < CLOSED * structure.multibody.size))
