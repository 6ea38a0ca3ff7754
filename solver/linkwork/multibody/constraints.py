"""The three kinds of constraint equation, Φ(z) = target(t). Every joint is made of these.

z holds the equation's nodes: places x + iy, or angle nodes, which are a body's angle θ. Each
function takes arrays of shape (nodes, rows, poses). Φ is a length, and changes by Σ
Re(conj(gradient) dz). `quadratic_velocity` is the part of Φ̈ that the velocities v give alone.
"""

from dataclasses import dataclass

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.model.base import Part
from linkwork.signals.laws import Law

TINY = 1e-300


class Linear:
    """Σ Re(conj(w) z): one direction of a pin, a motor, a gear mesh."""

    @staticmethod
    def value(z: Complexes, w: Complexes) -> Floats:
        total: Floats = (w.conj() * z).real.sum(axis=0)
        return total

    @staticmethod
    def gradient(z: Complexes, w: Complexes) -> Complexes:
        return w.repeat(z.shape[2], axis=2)

    @staticmethod
    def quadratic_velocity(z: Complexes, v: Complexes, w: Complexes) -> Floats:
        return np.zeros(z.shape[1:])


class Distance:
    """The distance between two places: a bar, an actuator, a pin in a curved slot."""

    @staticmethod
    def value(z: Complexes, w: Complexes) -> Floats:
        distance: Floats = np.abs(z[0] - z[1])
        return distance

    @staticmethod
    def gradient(z: Complexes, w: Complexes) -> Complexes:
        gap = z[0] - z[1]
        along = gap * (1 / (np.abs(gap) + TINY))
        return np.array((along, -along))

    @staticmethod
    def quadratic_velocity(z: Complexes, v: Complexes, w: Complexes) -> Floats:
        gap = z[0] - z[1]
        sideways: Floats = (gap.conj() * (v[0] - v[1])).imag ** 2 / (np.abs(gap) ** 3 + TINY)
        return sideways


class PointOnLine:
    """How far a place is to the left of the line between two others, which are 1 / w apart."""

    @staticmethod
    def value(z: Complexes, w: Complexes) -> Floats:
        offset: Floats = ((z[2] - z[1]).conj() * (z[0] - z[1])).imag * w[0].real
        return offset

    @staticmethod
    def gradient(z: Complexes, w: Complexes) -> Complexes:
        gradient: Complexes = np.array((z[2] - z[1], z[0] - z[2], z[1] - z[0])) * (1j * w[0])
        return gradient

    @staticmethod
    def quadratic_velocity(z: Complexes, v: Complexes, w: Complexes) -> Floats:
        return 2 * PointOnLine.value(v, w)


Kind = type[Linear] | type[Distance] | type[PointOnLine]


@dataclass(frozen=True, eq=False)
class Constraint:
    """One equation, and the part that it comes from. Its target is `drawn` + `gain` × `law`."""

    kind: Kind
    nodes: tuple[int, ...]
    part: Part
    drawn: float = 0.0
    weights: tuple[complex, ...] = ()
    law: Law | None = None
    gain: float = 1.0

    @property
    def is_input(self) -> bool:
        return self.part.kind == "inputs"

    def target(self, times: Floats, order: int = 0) -> Floats | float:
        """The target, or its first or second derivative."""
        still = self.drawn * (order == 0)
        return still + self.gain * self.law.at(times, order) if self.law else still

    def miss(self, values: Complexes, times: Floats) -> Floats:
        """How far from holding it is in each pose, given every node's value (nodes, poses)."""
        weights = np.array(self.weights, complex)[:, None]
        return np.abs(self.kind.value(values[list(self.nodes)], weights) - self.target(times))
