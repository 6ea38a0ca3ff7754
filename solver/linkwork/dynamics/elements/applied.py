"""The forces that are applied to a multibody, rather than made by its joints."""

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.dynamics.elements.constant_loads import ConstantLoads
from linkwork.dynamics.elements.element import Element, Linearisation
from linkwork.dynamics.elements.springs import Springs
from linkwork.dynamics.elements.torsion_springs import TorsionSprings
from linkwork.dynamics.masses import Masses
from linkwork.multibody.system import Multibody

KINDS = (ConstantLoads, Springs, TorsionSprings)


class AppliedForces:
    """The sum of its `elements`. Values, velocities and forces have shape (nodes, poses)."""

    def __init__(self, multibody: Multibody, masses: Masses) -> None:
        elements: list[Element] = [kind(multibody, masses) for kind in KINDS]
        self.elements = [element for element in elements if element.nodes.size]

    def forces(self, times: Floats, values: Complexes, v: Complexes) -> Complexes:
        total = np.zeros(values.shape, complex)
        for each in self.elements:
            np.add.at(total, each.nodes, each.forces(times, values[each.nodes], v[each.nodes]))
        return total

    def potential(self, values: Complexes) -> Floats:
        stored = (each.potential(values[each.nodes]) for each in self.elements)
        return sum(stored, np.zeros(values.shape[1]))

    def linearised(
        self, times: Floats, values: Complexes, v: Complexes, motions: Complexes
    ) -> Linearisation:
        """Along straight `motions` of the nodes, of shape (nodes, poses, ways).

        Paths that keep the constraints are curved, which adds −force · curvature to the stiffness.
        """
        total = np.zeros((2, *motions.shape[1:], motions.shape[2]))
        for each in self.elements:
            total += each.linearised(times, values[each.nodes], v[each.nodes], motions[each.nodes])
        return Linearisation(*total)
