"""The columns of `run` that poses alone decide, for a batch of designs over one cycle."""

import math
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.geometry.angles import nearest_turn
from linkwork.kinematics.driven import Driven
from linkwork.kinematics.measures import transmission_angles
from linkwork.kinematics.motion import ANGULAR
from linkwork.multibody.clusters import ROUNDING
from linkwork.multibody.system import Multibody
from linkwork.table import Series

LINEAR = {
    f"{rate}{axis}": (order, axis) for order, rate in enumerate(("", "v", "a")) for axis in "xy"
}
TURNING = {name: (order, unit) for order, (name, unit, _) in enumerate(ANGULAR)}
LEAP = 0.5  # radians between poses, past which a link's whole turns are unsure
NOISE = 1e-14  # of the largest value: a harmonic that is smaller is rounding


class Columns:
    """From the values of a multibody's nodes (nodes, poses, designs), at even times of a cycle.

    Rates come from Fourier series, and so do the samples between the poses, where `times` are
    closer than those. A design is `doubtful` if a series that was read misses the `tolerance`.
    """

    def __init__(
        self,
        mechanism: Driven,
        multibody: Multibody,
        values: Complexes,
        times: Floats,
        tolerance: float,
    ) -> None:
        self._mechanism, self._multibody = mechanism, multibody
        self._values, self._times, self._tolerance = values, times, tolerance
        gaps = (values[:, -1] - values[:, 0])[: len(multibody.names)]
        self.doubtful = np.abs(gaps).max(axis=0) > ROUNDING * mechanism.size

    def series(self, name: str) -> Series | None:
        """Its values have the shape (designs, times)."""
        document, (stem, _, quantity) = self._multibody.document, name.rpartition(".")
        if stem in document.points and quantity in LINEAR:
            (order, axis), path = LINEAR[quantity], self._path(stem)
            unit, size = document.units + ("", "/s", "/s²")[order], self._mechanism.size
            values = self._rate(path.real if axis == "x" else path.imag, order, size)
        elif stem in document.links and quantity in TURNING:
            order, unit = TURNING[quantity]
            values = self._rate(self._angle(stem), order, math.tau) * (
                1 if order else 180 / math.pi
            )
        elif quantity == "transmission" and stem in self._transmissions:
            angle = self._transmissions[stem].reshape(self._values.shape[1:])
            unit, values = "deg", np.degrees(self._rate(angle, 0, math.tau))
        else:
            return None
        return Series(name, unit, lambda: values.T)

    def _path(self, point: str) -> Complexes:
        return np.asarray(self._values[self._multibody.node_of[point]], complex)

    def _angle(self, link: str) -> Floats:
        """In radians, from above −π to π at time zero."""
        first, *others = self._multibody.document.links[link].points
        node = self._multibody.body_of[link].angle_node
        turned = None if node is None else self._values[node].real - self._values[node, 0].real
        if not others and turned is not None:
            return np.asarray(turned, float)
        angle = np.angle(self._path(others[0]) - self._path(first))
        angle[0] += math.tau * (angle[0] < 1e-12 - math.pi)
        angle = (
            np.unwrap(angle, axis=0) if turned is None else nearest_turn(angle, angle[0] + turned)
        )
        self.doubtful |= np.abs(np.diff(angle, axis=0)).max(axis=0) > LEAP
        return angle

    def _rate(self, values: Floats, order: int, size: float) -> Floats:
        """A derivative at `times`. But for whole turns, each cycle is like the last."""
        period, poses, wanted = self._times[-1], len(values) - 1, len(self._times) - 1
        if not order and wanted == poses:
            return values
        gain = (values[-1] - values[0]) / period
        repeating = (values - gain * np.linspace(0, period, poses + 1)[:, None])[:-1]
        harmonics = np.fft.rfft(repeating, axis=0, norm="forward")
        harmonics[np.abs(harmonics) < NOISE * (size + np.abs(values).max(axis=0))] = 0
        harmonics *= (1j * math.tau / period * np.arange(len(harmonics))[:, None]) ** order
        sizes = np.abs(harmonics[1:])
        self.doubtful |= sizes[-len(sizes) // 8 :].max(axis=0) > self._tolerance * sizes.sum(axis=0)
        rates = np.fft.irfft(harmonics, wanted, axis=0, norm="forward")
        steady = (gain * self._times[:, None], gain, 0)[order]
        return np.asarray(np.vstack((rates, rates[:1])) + steady, float)

    @cached_property
    def _transmissions(self) -> dict[str, Floats]:
        """The full solver's, which reads only points and the ends of slots, by its own numbers."""
        own, points = self._mechanism.structure.multibody, len(self._multibody.names)
        nodes = [own.dimensions.copies.get(node, node) % points for node in range(len(own.drawn))]
        poses: Any = SimpleNamespace(values=self._values[nodes].reshape(len(nodes), -1))
        return transmission_angles(self._mechanism, poses)
