"""Masses, springs and loads, as they act on a multibody's nodes.

Everything is an energy in joules, divided by the node's own unit: the document's length for a
place, and radians for an angle node. So one formula serves forces and torques, masses and inertias.
"""

import math

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.model.linkage import METRES, Linkage
from linkwork.model.mass import mass_properties
from linkwork.model.parts.loads import Torque
from linkwork.multibody.compiler import compile_multibody
from linkwork.multibody.constraints import TINY
from linkwork.multibody.draft import Merge
from linkwork.multibody.system import Multibody


def is_loaded(document: Linkage) -> bool:
    """Whether anything has mass or is pushed."""
    return bool(
        document.springs
        or document.torsion_springs
        or document.loads
        or any(point.mass for point in document.points.values())
        or any(link.mass or link.inertia or link.stock for link in document.links.values())
    )


def compile_loaded(document: Linkage, merge: Merge = Merge.RIGID) -> Multibody:
    """The multibody with a node for every centre of mass and every angle."""
    centres = ((name, mass_properties(document, name).centre) for name in document.links)
    return compile_multibody(document, merge, angles=True, carry=centres)


class Loading:
    """The masses and forces on each node of what `compile_loaded` gives.

    Methods take values and rates of shape (nodes, poses).
    """

    def __init__(self, multibody: Multibody) -> None:
        document, metres = multibody.document, METRES[multibody.document.units]
        properties = {name: mass_properties(document, name) for name in document.links}
        centres = dict(zip(document.links, multibody.carried, strict=True))
        angle_nodes = {
            link: multibody.angle_node(multibody.carrier(link)) for link in (None, *document.links)
        }
        nodes = len(multibody.drawn)

        self.masses = np.zeros((nodes, 1))  # kg
        self.masses[: len(multibody.names), 0] = [point.mass for point in document.points.values()]
        self.masses[list(centres.values()), 0] = [each.mass for each in properties.values()]
        self.inertias = self.masses * metres**2
        for name, each in properties.items():
            self.inertias[angle_nodes[name]] += each.inertia

        rotary_inertias = self.inertias[list(angle_nodes.values())] / multibody.size**2
        self.heaviest = max(float(self.masses.max()) * metres**2, float(rotary_inertias.max()))

        self.steady = self.masses * complex(*document.gravity) * metres
        for load in document.loads:
            if isinstance(load, Torque):
                self.steady[angle_nodes[load.link]] += load.value
            else:
                self.steady[multibody.node_of[load.point]] += complex(*load.value) * metres
        self.drawn = np.array(multibody.drawn, complex).reshape(-1, 1)

        springs, coils = document.springs, document.torsion_springs
        ends = [tuple(multibody.node_of[name] for name in spring.between) for spring in springs]
        ends += [(angle_nodes[coil.link], angle_nodes[coil.against]) for coil in coils]
        self._ends = np.zeros((len(ends), nodes))
        for row, (first, second) in zip(self._ends, ends, strict=True):
            row[first] += 1
            row[second] -= 1
        rates = [(s.stiffness * metres**2, s.damping * metres**2, s.free_length) for s in springs]
        rates += [(coil.stiffness, coil.damping, -math.radians(coil.wound)) for coil in coils]
        self._stiffness, self._damping, self._relaxed = np.reshape(rates, (-1, 3)).T[:, :, None]
        self._coiled = (np.arange(len(ends)) >= len(springs))[:, None]

    def forces(self, values: Complexes, v: Complexes) -> Complexes:
        """The force on each node."""
        if not len(self._ends):
            return self.steady
        length, along = self._extent(values)
        rate = (along.conj() * (self._ends @ v)).real
        tension = self._stiffness * (length - self._relaxed) + self._damping * rate
        return np.asarray(self.steady - self._ends.T @ (tension * along), complex)

    def kinetic(self, v: Complexes) -> Floats:
        return np.asarray((self.inertias * np.abs(v) ** 2).sum(axis=0) / 2, float)

    def potential(self, values: Complexes) -> Floats:
        """Of the springs, and of gravity and the constant loads from the drawn pose."""
        stored = self._stiffness * (self._extent(values)[0] - self._relaxed) ** 2 / 2
        work = (self.steady.conj() * (values - self.drawn)).real
        return np.asarray(stored.sum(axis=0) - work.sum(axis=0), float)

    def curvature(self, values: Complexes, v: Complexes, a: Complexes) -> Floats:
        """The potential's second derivative along paths with velocities v and accelerations a."""
        length, along = self._extent(values)
        rate = along.conj() * (self._ends @ v)
        # A spring of no free length pulls alike in all directions, even at no length.
        swinging = 1 - np.where(self._coiled, 0, self._relaxed) / np.maximum(np.abs(length), 1e-100)
        springs = self._stiffness * (rate.real**2 + swinging * rate.imag**2)
        loads = (self.forces(values, 0 * values).conj() * a).real
        return np.asarray(springs.sum(axis=0) - loads.sum(axis=0), float)

    def damping(self, values: Complexes, motions: Complexes) -> Floats:
        """The damping matrix of some motions (nodes, motions) in one pose."""
        rates = (self._extent(values)[1].conj() * (self._ends @ motions)).real
        return np.asarray(rates.T @ (self._damping * rates), float)

    def mass(self, motions: Complexes) -> Floats:
        """The mass matrix of some motions (nodes, motions)."""
        return np.asarray((motions.conj().T @ (self.inertias * motions)).real, float)

    def _extent(self, values: Complexes) -> tuple[Floats, Complexes]:
        """Each spring's length or angle, and the direction in which that grows."""
        gap = self._ends @ values
        length = np.abs(gap)
        along = np.where(self._coiled | (length == 0), 1, gap / (length + TINY))
        return np.where(self._coiled, gap.real, length), along
