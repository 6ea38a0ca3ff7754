"""A spring and a damper at a pin, between a link and another link or the ground."""

import math

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.dynamics.elements.element import Element, Linearisation, weighted_products
from linkwork.dynamics.masses import Masses
from linkwork.multibody.system import Multibody


class TorsionSprings(Element):
    """The document's torsion springs, in its order. Their nodes are angles."""

    def __init__(self, multibody: Multibody, masses: Masses) -> None:
        coils = multibody.document.torsion_springs
        ends = [
            [multibody.angle_node(multibody.carrier(link)) for link in (coil.link, coil.against)]
            for coil in coils
        ]
        self.nodes = np.array(ends, np.intp).reshape(-1, 2).T
        rates = [(coil.stiffness, coil.damping, math.radians(coil.wound)) for coil in coils]
        self._stiffness, self._damping, self._wound = np.reshape(rates, (-1, 3)).T[:, :, None]

    def forces(self, times: Floats, z: Complexes, v: Complexes) -> Complexes:
        torque = self._stiffness * (z[0] - z[1] + self._wound) + self._damping * (v[0] - v[1])
        return np.array((-torque, torque))

    def potential(self, z: Complexes) -> Floats:
        stored = self._stiffness * ((z[0] - z[1]).real + self._wound) ** 2 / 2
        return np.asarray(stored.sum(axis=0), float)

    def lost(self, times: Floats, z: Complexes, v: Complexes) -> Floats:
        return np.asarray((self._damping * (v[0] - v[1]).real ** 2).sum(axis=0), float)

    def linearised(
        self, times: Floats, z: Complexes, v: Complexes, motions: Complexes
    ) -> Linearisation:
        twist = (motions[0] - motions[1]).real
        return Linearisation(
            weighted_products(self._stiffness, twist, twist),
            weighted_products(self._damping, twist, twist),
        )
