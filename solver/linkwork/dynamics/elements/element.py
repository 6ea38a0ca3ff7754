"""What every kind of force element provides."""

from typing import NamedTuple, Protocol

import numpy as np

from linkwork.arrays import Complexes, Floats, Indices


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

    def forces(self, times: Floats, z: Complexes, v: Complexes) -> Complexes: ...

    def potential(self, z: Complexes) -> Floats:
        """The energy that it stores in each pose. By default, none."""
        return np.zeros(z.shape[-1])

    def linearised(
        self, times: Floats, z: Complexes, v: Complexes, motions: Complexes
    ) -> Linearisation:
        """Along straight `motions` of its nodes, of shape (ends, parts, poses, ways)."""


def weighted_products(weights: Floats, left: Floats, right: Floats) -> Floats:
    """Σ weight × left × rightᵀ over the parts, from (parts, poses) and (parts, poses, ways)."""
    return np.asarray(left.transpose(1, 2, 0) @ (weights[..., None] * right).swapaxes(0, 1), float)
