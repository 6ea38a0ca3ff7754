"""A spring and a damper side by side, between two points."""

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.dynamics.elements.element import Element, Linearisation, weighted_products
from linkwork.dynamics.masses import Masses
from linkwork.model.linkage import METRES
from linkwork.multibody.system import Multibody


class Springs(Element):
    """The document's springs, in its order."""

    def __init__(self, multibody: Multibody, masses: Masses) -> None:
        springs, area = multibody.document.springs, METRES[multibody.document.units] ** 2
        ends = [[multibody.node_of[name] for name in spring.between] for spring in springs]
        self.nodes = np.array(ends, np.intp).reshape(-1, 2).T
        rates = [(each.stiffness * area, each.damping * area, each.free_length) for each in springs]
        self._stiffness, self._damping, self._free = np.reshape(rates, (-1, 3)).T[:, :, None]

    def forces(self, times: Floats, z: Complexes, v: Complexes) -> Complexes:
        tension, _, along = self._pull(z, v)
        pull = tension * along
        return np.array((-pull, pull))

    def potential(self, z: Complexes) -> Floats:
        stored = self._stiffness * (np.abs(z[0] - z[1]) - self._free) ** 2 / 2
        return np.asarray(stored.sum(axis=0), float)

    def linearised(
        self, times: Floats, z: Complexes, v: Complexes, motions: Complexes
    ) -> Linearisation:
        _, length, along = self._pull(z, v)
        rate = along.conj() * (v[0] - v[1])
        moved = along.conj()[..., None] * (motions[0] - motions[1])
        stretch, swing, length = moved.real, moved.imag, np.maximum(length, 1e-100)
        # Tension over length, written so that a spring of no free length has it even at no length.
        offset = self._damping * rate.real - self._stiffness * self._free
        sideways = self._stiffness + offset / length
        stiffness = weighted_products(self._stiffness, stretch, stretch)
        stiffness += weighted_products(sideways, swing, swing)
        stiffness += weighted_products(self._damping * rate.imag / length, stretch, swing)
        return Linearisation(stiffness, weighted_products(self._damping, stretch, stretch))

    def _pull(self, z: Complexes, v: Complexes) -> tuple[Floats, Floats, Complexes]:
        """Each one's tension and length, and the direction in which that grows."""
        gap = z[0] - z[1]
        length = np.abs(gap)
        closed = length == 0
        along = (gap + closed) / (length + closed)
        rate = (along.conj() * (v[0] - v[1])).real
        return self._stiffness * (length - self._free) + self._damping * rate, length, along
