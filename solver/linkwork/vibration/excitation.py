"""The road, the ground and the forces as one linear system, ẇ = S w, whose state jumps."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

import numpy as np

from linkwork import limits
from linkwork.arrays import Floats
from linkwork.model.road import Road, Rough, Step
from linkwork.model.vibration import Harmonic, Pulse, Recorded, Vibration
from linkwork.signals.roads import profile
from linkwork.signals.waveform import Waveform, levels, sine
from linkwork.vibration import inputs
from linkwork.vibration.inputs import EARLY, Input
from linkwork.vibration.network import Network

ONE = 0  # the place in w of the constant 1
MANY = 64  # knots


class Excitation:
    """The inputs of a document, each with its `first` place in w.

    `supports` (3, supports, size) turns w into the displacement, velocity and acceleration of each
    wheel and of the ground, and `pushes` (coordinates, size) into the applied forces.
    """

    def __init__(self, document: Vibration, network: Network) -> None:
        forces = list(_forces(document, network))
        speed, passed = document.speed, _recalled if isinstance(document.road, Rough) else _passed
        self.road, road = passed(document.road, speed)
        moving = [
            replace(road, delay=lag / speed)
            if speed
            else replace(road, jumps=road.jumps * (not lag))
            for lag in network.lags
        ]
        if document.ground:
            moving.append(inputs.of_accelerations(document.ground.accelerations))
        limits.require_at_most(len(moving), limits.SIGNALS, "wheels")
        one = Input(np.zeros((1, 1)), np.zeros(1), np.ones((1, 1)))
        self.inputs = [one, *moving, *(each for each, _ in forces)]
        *self.firsts, self.size = accumulate((len(e.generator) for e in self.inputs), initial=0)
        self.fastest = max(each.fastest for each in self.inputs)
        self._last_break = max(each.last_break for each in self.inputs)
        # Whether the inputs bend often, and no wheel meets a sheer step.
        self.is_busy = not isinstance(document.road, Step) and any(
            len(each.knots) > MANY for each in self.inputs
        )
        self.generator = np.zeros((self.size, self.size))
        for first, each in zip(self.firsts, self.inputs, strict=True):
            own = slice(first, first + len(each.generator))
            self.generator[own, own] = each.generator
        heights = np.zeros((len(network.lags) + 1, self.size))
        heights[range(len(moving)), self.firsts[1 : len(moving) + 1]] = 1.0
        rates = heights @ self.generator
        self.supports = np.array([heights, rates, rates @ self.generator])
        self.pushes = np.zeros((len(network.masses), self.size))
        for first, (_, shares) in zip(self.firsts[len(moving) + 1 :], forces, strict=True):
            self.pushes[:, first] = shares

    def start(self) -> Floats:
        """w at time zero."""
        return np.concatenate([each.between(-1.0, 0.0)[1].sum(axis=0) for each in self.inputs])

    def road_at(self, times: Floats, order: int = 0) -> Floats:
        """The road's height under the foremost wheel, or its rate."""
        return self.road.height(times / EARLY, order) * (times >= 0)

    def jumps_between(
        self, start: float, end: float, batch: int
    ) -> Iterator[tuple[Floats, Floats]]:
        """The ascending times (n,) after `start` and up to `end` where w jumps, and the jumps
        (n, size), at most `batch` at a time.
        """
        if start > self._last_break:
            return
        found = list(self.each_between(start, end))
        instants = np.unique(np.concatenate([np.zeros(0), *(times for _, times, _ in found)]))
        for index in range(0, len(instants), batch):
            some = instants[index : index + batch]
            jumps = np.zeros((len(some), self.size))
            for first, times, sizes in found:
                own = slice(np.searchsorted(times, some[0]), times.searchsorted(some[-1], "right"))
                columns = jumps[:, first : first + sizes.shape[1]]
                np.add.at(columns, np.searchsorted(some, times[own]), sizes[own])
            yield some, jumps

    def each_between(self, start: float, end: float) -> Iterator[tuple[int, Floats, Floats]]:
        """The same for each input that has any: its first place in w, the times and its jumps."""
        for first, each in zip(self.firsts, self.inputs, strict=True):
            if start < each.last_break and len((found := each.between(start, end))[0]):
                yield first, *found


def _passed(road: Road | None, speed: float) -> tuple[Waveform, Input]:
    heights = profile(road).passed_at(speed)
    return heights, inputs.of_waveform(heights)


_recalled = lru_cache(maxsize=1)(_passed)  # a random road is long, and quick to tell from another


def _forces(document: Vibration, network: Network) -> Iterator[tuple[Input, Floats]]:
    """Inputs in N, and each coordinate's share of them. The pulses on one place are one input, and
    so are the harmonic forces of one frequency.
    """
    changes: defaultdict[str, defaultdict[float, float]] = defaultdict(lambda: defaultdict(float))
    amplitudes: defaultdict[float, Floats] = defaultdict(lambda: np.zeros(len(network.masses)))
    others = 0
    for force in document.forces:
        shares = network.row_of(force.on)
        if isinstance(force, Pulse):
            changes[force.on][force.start] += force.value
            changes[force.on][force.start + force.duration] -= force.value
        elif isinstance(force, Harmonic):
            amplitudes[force.hz] += force.value * shares
        elif isinstance(force, Recorded):
            others += 1
            yield inputs.of_waveform(inputs.recorded(force.values)), shares
        else:
            others += 1 + inputs.ORDER // 2
            yield inputs.of_waveform(inputs.at_full_speed(force)), shares
            if force.ramp:
                yield inputs.running_up(force), shares
        count = len(changes) + len(amplitudes) + others
        limits.require_at_most(count, limits.SIGNALS, "frequencies of force and masses with pulses")
    for name, steps in changes.items():
        times = sorted(steps)
        held = levels(times, np.cumsum([steps[time] for time in times]))
        yield inputs.of_waveform(held), network.row_of(name)
    for hz, values in amplitudes.items():
        largest = np.abs(values).max() or 1.0
        yield inputs.of_waveform(sine(largest, 2 * np.pi * hz)), values / largest
