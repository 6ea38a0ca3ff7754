"""The forces that are applied to a multibody, rather than made by its joints."""

from copy import copy
from typing import Self

import numpy as np

from linkwork.arrays import Complexes, Floats, Indices
from linkwork.dynamics.elements.constant_loads import ConstantLoads
from linkwork.dynamics.elements.element import Element, Linearisation
from linkwork.dynamics.elements.motors import Motors
from linkwork.dynamics.elements.springs import Springs, TabledSprings
from linkwork.dynamics.elements.tabled import Tabled
from linkwork.dynamics.elements.torsion_springs import TorsionSprings
from linkwork.dynamics.elements.varying_loads import VaryingLoads
from linkwork.dynamics.masses import Masses
from linkwork.model.base import Part
from linkwork.multibody.system import Multibody

KINDS = (ConstantLoads, Springs, TabledSprings, TorsionSprings, Motors, VaryingLoads)


class AppliedForces:
    """The sum of its `elements`. Values, velocities and forces have shape (nodes, poses)."""

    def __init__(self, multibody: Multibody, masses: Masses) -> None:
        elements: list[Element] = [kind(multibody, masses) for kind in KINDS]
        self.elements = [element for element in elements if element.nodes.size]
        self.switches = [switch for each in self._tabled for switch in each.switches]

    def arguments(self, times: Floats, values: Complexes, v: Complexes) -> Floats:
        """What each of the `switches` is read at: shape (switches, poses)."""
        found = (each.arguments(times, values[each.nodes], v[each.nodes]) for each in self._tabled)
        return np.concatenate((np.empty((0, len(times))), *found))

    def pieces(self, times: Floats, values: Complexes, v: Complexes) -> Indices:
        """The piece of its table that each of them is then on."""
        found = (each.pieces(times, values[each.nodes], v[each.nodes]) for each in self._tabled)
        return np.concatenate((np.empty((0, len(times)), np.intp), *found))

    def on(self, pieces: Indices) -> Self:
        """The same, with the switches kept on some pieces."""
        kept = copy(self)
        kept.elements = []
        for each in self.elements:
            if isinstance(each, Tabled):
                each, pieces = each.on(pieces[: len(each.switches)]), pieces[len(each.switches) :]
            kept.elements.append(each)
        return kept

    @property
    def _tabled(self) -> list[Tabled]:
        return [each for each in self.elements if isinstance(each, Tabled)]

    def forces(self, times: Floats, values: Complexes, v: Complexes) -> Complexes:
        total = np.zeros(values.shape, complex)
        for each in self.elements:
            np.add.at(total, each.nodes, each.forces(times, values[each.nodes], v[each.nodes]))
        return total

    def by_part(self, times: Floats, values: Complexes, v: Complexes) -> dict[Part, Complexes]:
        """The force of each spring, motor and varying load on its first node."""
        found = dict[Part, Complexes]()
        for each in (each for each in self.elements if each.parts):
            forces = each.forces(times, values[each.nodes], v[each.nodes])
            found.update(zip(each.parts, forces[0], strict=True))
        return found

    def flows(self, times: Floats, values: Complexes, v: Complexes) -> Floats:
        """The watts that motors put in, that loads take out, and that dampers lose: (3, poses)."""
        total = np.zeros((3, len(times)))
        for each in self.elements:
            state = times, values[each.nodes], v[each.nodes]
            supplied, is_load = each.supplied(*state), isinstance(each, VaryingLoads)
            total += supplied * (not is_load), -supplied * is_load, each.lost(*state)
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
