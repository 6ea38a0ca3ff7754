"""Weight, and the forces and torques that never change."""

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.dynamics.elements.element import Element, Linearisation
from linkwork.dynamics.masses import Masses
from linkwork.model.linkage import METRES
from linkwork.model.parts.loads import Torque
from linkwork.multibody.system import Multibody


class ConstantLoads(Element):
    """One for each node that bears any. Their potential is zero in the drawn pose."""

    def __init__(self, multibody: Multibody, masses: Masses) -> None:
        document, metres = multibody.document, METRES[multibody.document.units]
        loads = masses.kilograms * complex(*document.gravity) * metres
        for load in (each for each in document.loads if not each.scale):
            if isinstance(load, Torque):
                loads[multibody.angle_node(multibody.body_of[load.link])] += load.value
            else:
                loads[multibody.node_of[load.point]] += complex(*load.value) * metres
        self.nodes = np.flatnonzero(loads)[None]
        self._loads, self._drawn = loads[self.nodes], multibody.drawing[self.nodes]

    def forces(self, times: Floats, z: Complexes, v: Complexes) -> Complexes:
        return self._loads.repeat(z.shape[-1], axis=-1)

    def potential(self, z: Complexes) -> Floats:
        return np.asarray((self._loads.conj() * (self._drawn - z)).real.sum(axis=(0, 1)), float)

    def linearised(
        self, times: Floats, z: Complexes, v: Complexes, motions: Complexes
    ) -> Linearisation:
        none = np.zeros((*motions.shape[2:], motions.shape[3]))
        return Linearisation(none, none)
