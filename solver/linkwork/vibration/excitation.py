"""The road and the forces as the output of one small linear system, ẇ = S w, whose state jumps.

Each signal has two states in w, its value and its rate. Where it breaks, they jump.
"""

from collections.abc import Iterator

import numpy as np

from linkwork.arrays import Floats
from linkwork.model.vibration import Force, Pulse, Vibration
from linkwork.signals.roads import profile
from linkwork.signals.waveform import Waveform, levels, sine

HEIGHT, RATE, ONE, FIRST_FORCE = 0, 1, 2, 4  # places in w

# A break that falls on a sample is taken to come just before it, however either was rounded.
EARLY = 1 - 1e-14


class Excitation:
    """The signals of a document: the road's height, the constant 1, and then each force."""

    def __init__(self, document: Vibration) -> None:
        self.road = profile(document.road).passed_at(document.speed)
        self.signals = [self.road, levels([0.0], [1.0]), *map(_signal, document.forces)]
        self.fastest = max(signal.wavenumber for signal in self.signals)
        self.size = 2 * len(self.signals)
        self.generator = np.zeros((self.size, self.size))
        self.pushes = np.zeros((len(document.masses), self.size))  # from w to the applied forces
        for index, signal in enumerate(self.signals):
            self.generator[2 * index, 2 * index + 1] = 1.0
            self.generator[2 * index + 1, 2 * index] = -(signal.wavenumber**2)
        for index, force in enumerate(document.forces):
            self.pushes[list(document.masses).index(force.on), FIRST_FORCE + 2 * index] = 1.0

    def start(self) -> Floats:
        """w at time zero."""
        return np.array([signal.height(0.0, order) for signal in self.signals for order in (0, 1)])

    def road_at(self, times: Floats, order: int = 0) -> Floats:
        """The road's height under the wheel, or its rate."""
        return self.road.height(times / EARLY, order)

    def forces_at(self, time: float) -> list[float]:
        """Each of the document's forces, in N."""
        return [float(signal.height(time)) for signal in self.signals[FIRST_FORCE // 2 :]]

    def jumps_between(
        self, start: float, end: float, batch: int
    ) -> Iterator[tuple[Floats, Floats]]:
        """The ascending times (n,) after `start` and up to `end` where w jumps, and the jumps
        (n, size), at most `batch` at a time.
        """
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


def _signal(force: Force) -> Waveform:
    if isinstance(force, Pulse):
        return levels([force.start, force.start + force.duration], [force.value, 0.0])
    return sine(force.value, 2 * np.pi * force.hz)
