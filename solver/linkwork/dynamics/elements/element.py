"""What every kind of force element provides."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from linkwork.arrays import Complexes, Floats, Indices
from linkwork.model.base import Part


class Linearisation(NamedTuple):
    """Along some motions y, the forces change by −K δy − C δẏ. Shapes are (poses, ways, ways)."""

    stiffness: Floats
    damping: Floats


class Element(Protocol):
    """All the parts of one kind, evaluated together.

    `nodes` has shape (ends, parts). Their values z, velocities v and forces have shape
    (ends, parts, poses). A force is in joules for each of its node's own unit: the document's
    length for a place, and a radian for an angle.
    """

    nodes: Indices
    parts: Sequence[Part] = ()  # if each has a column for its force

    def forces(self, times: Floats, z: Complexes, v: Complexes) -> Complexes: ...

    def potential(self, z: Complexes) -> Floats:
        """The energy that it stores in each pose. By default, none."""
        return np.zeros(z.shape[-1])

    def supplied(self, times: Floats, z: Complexes, v: Complexes) -> Floats:
        """The watts that it puts in, beyond what it had stored. By default, none."""
        return np.zeros(len(times))

    def lost(self, times: Floats, z: Complexes, v: Complexes) -> Floats:
        """The watts that its dampers take. By default, none."""
        return np.zeros(len(times))

    def linearised(
        self, times: Floats, z: Complexes, v: Complexes, motions: Complexes
    ) -> Linearisation:
        """Along straight `motions` of its nodes, of shape (ends, parts, poses, ways)."""


def weighted_products(weights: Floats, left: Floats, right: Floats) -> Floats:
    """Σ weight × left × rightᵀ over the parts, from (parts, poses) and (parts, poses, ways)."""
    return np.asarray(left.transpose(1, 2, 0) @ (weights[..., None] * right).swapaxes(0, 1), float)
