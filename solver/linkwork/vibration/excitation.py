"""The road and the forces as the output of one small linear system, ẇ = S w, whose state jumps.

Each signal has two states in w, its value and its rate. Where it breaks, they jump.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from linkwork import limits
from linkwork.arrays import Floats
from linkwork.model.vibration import Pulse, Vibration
from linkwork.signals.roads import profile
from linkwork.signals.waveform import Waveform, levels, sine

HEIGHT, RATE, ONE, FIRST_FORCE = 0, 1, 2, 4  # places in w

# A break that falls on a sample is taken to come just before it, however either was rounded.
EARLY = 1 - 1e-14


class Excitation:
    """The signals of a document: the road's height, the constant 1, and then the forces."""

    def __init__(self, document: Vibration) -> None:
        forces = list(_forces(document))
        self.road = profile(document.road).passed_at(document.speed)
        self.signals = [self.road, levels([0.0], [1.0]), *(signal for signal, _ in forces)]
        self.fastest = max(signal.wavenumber for signal in self.signals)
        self._last_break = np.inf if self.road.period else max(s.knots[-1] for s in self.signals)
        self.size = 2 * len(self.signals)
        self.generator = np.zeros((self.size, self.size))
        self.pushes = np.zeros((len(document.masses), self.size))  # from w to the applied forces
        for index, signal in enumerate(self.signals):
            self.generator[2 * index, 2 * index + 1] = 1.0
            self.generator[2 * index + 1, 2 * index] = -(signal.wavenumber**2)
        for index, (_, shares) in enumerate(forces):
            self.pushes[:, FIRST_FORCE + 2 * index] = shares

    def start(self) -> Floats:
        """w at time zero."""
        return np.array([signal.height(0.0, order) for signal in self.signals for order in (0, 1)])

    def road_at(self, times: Floats, order: int = 0) -> Floats:
        """The road's height under the wheel, or its rate."""
        return self.road.height(times / EARLY, order)

    def jumps_between(
        self, start: float, end: float, batch: int
    ) -> Iterator[tuple[Floats, Floats]]:
        """The ascending times (n,) after `start` and up to `end` where w jumps, and the jumps
        (n, size), at most `batch` at a time.
        """
        if start > self._last_break:
            return
        found = [signal.jumps(start, end / EARLY**2) for signal in self.signals]
        times = np.concatenate([breaks for breaks, _ in found]) * EARLY
        owners = np.repeat(np.arange(len(found)), [len(breaks) for breaks, _ in found])
        sizes = np.concatenate([sizes for _, sizes in found])
        within = np.flatnonzero((times > start) & (times <= end))
        within = within[np.argsort(times[within], kind="stable")]
        instants, instant = np.unique(times[within], return_inverse=True)
        for first in range(0, len(instants), batch):
            some = slice(*np.searchsorted(instant, [first, first + batch]))
            jumps = np.zeros((len(instants[first : first + batch]), len(found), 2))
            np.add.at(jumps, (instant[some] - first, owners[within[some]]), sizes[within[some]])
            yield instants[first : first + batch], jumps.reshape(-1, self.size)


def _forces(document: Vibration) -> Iterator[tuple[Waveform, Floats]]:
    """Signals in N, and each mass's share of them. The pulses on one mass are one signal, and so
    are the harmonic forces of one frequency.
    """
    row = {name: index for index, name in enumerate(document.masses)}
    changes: defaultdict[int, defaultdict[float, float]] = defaultdict(lambda: defaultdict(float))
    amplitudes: defaultdict[float, Floats] = defaultdict(lambda: np.zeros(len(row)))
    for force in document.forces:
        if isinstance(force, Pulse):
            changes[row[force.on]][force.start] += force.value
            changes[row[force.on]][force.start + force.duration] -= force.value
        else:
            amplitudes[force.hz][row[force.on]] += force.value
        count = len(changes) + len(amplitudes)
        limits.require_at_most(count, limits.SIGNALS, "frequencies of force and masses with pulses")
    for mass, steps in changes.items():
        times = sorted(steps)
        yield (
            levels(times, np.cumsum([steps[time] for time in times])),
            np.eye(1, len(row), mass)[0],
        )
    for hz, values in amplitudes.items():
        largest = np.abs(values).max() or 1.0
        yield sine(largest, 2 * np.pi * hz), values / largest
