"""A vibration document as arrays: which spring joins what, and the matrices that follow."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from linkwork.arrays import Floats
from linkwork.linear.system import Contact, LinearSystem, Roots
from linkwork.model.base import Part
from linkwork.model.vibration import GROUND, ROAD, SUPPORTS, Suspension, Vibration

GRAVITY = 9.81


class Network:
    """A spring's travel, how far its ends have parted, is `incidence` x − `on_road` r."""

    def __init__(self, document: Vibration) -> None:
        self.names = tuple(document.masses)
        self.masses = np.array([mass.mass for mass in document.masses.values()], float)
        self.stiffnesses = np.array([spring.stiffness for spring in document.springs], float)
        self.dampings = np.array([spring.damping for spring in document.springs], float)
        self.tyres = [index for index, spring in enumerate(document.springs) if spring.tyre]
        self.on_road = np.array([ROAD in spring.between for spring in document.springs], float)
        self.incidence = np.zeros((len(document.springs), len(self.names)))
        column = {name: index for index, name in enumerate(self.names)}
        storey, springs = storeys(document), document.springs
        self.spring_names = [document.name_of(Part("springs", k)) for k in range(len(springs))]
        self.upright = [storey[each.between[0]] <= storey[each.between[1]] for each in springs]
        for row, spring in zip(self.incidence, document.springs, strict=True):
            lower, upper = sorted(spring.between, key=storey.__getitem__)
            row[column[upper]] = 1.0
            if lower not in SUPPORTS:
                row[column[lower]] = -1.0

    def travels(self, x: Floats, road: Floats | float, springs: slice) -> Floats:
        """From displacements (times, masses) and road heights to travels (times, springs)."""
        rows = self.incidence[springs]
        apart = x[:, rows.argmax(axis=1)] + x[:, rows.argmin(axis=1)] * rows.min(axis=1).clip(max=0)
        return np.asarray(apart - np.multiply.outer(road, self.on_road[springs]))

    def batches(self, times: int) -> list[slice]:
        """The springs, few enough at a time that their travels take little memory."""
        size = 1 + 2_000_000 // times
        return [slice(first, first + size) for first in range(0, len(self.incidence), size)]

    def named(self, values: Floats) -> dict[str, float]:
        """One value for each mass, by its name."""
        return dict(zip(self.names, values.tolist(), strict=True))

    def attached(self, airborne: Collection[int]) -> Floats:
        """1 for each spring, and 0 for those whose indices are in `airborne`."""
        flags = np.ones(len(self.incidence))
        flags[list(airborne)] = 0.0
        return flags

    @cached_property
    def system(self) -> LinearSystem:
        """The linear system, with every tyre on the road."""
        return self.without(())

    def without(self, airborne: Collection[int]) -> LinearSystem:
        """The linear system, less the springs with these indices."""
        attached = self.attached(airborne)
        stiffnesses, dampings = self.stiffnesses * attached, self.dampings * attached
        identity, nothing = np.eye(len(self.names)), np.zeros(len(self.names))
        pushed = self.on_road * self.incidence.T
        contact = Contact(0.0, pushed @ stiffnesses, pushed @ dampings, nothing, nothing)
        return LinearSystem(
            mass=np.diag(self.masses),
            damping=(self.incidence.T * dampings) @ self.incidence,
            stiffness=(self.incidence.T * stiffnesses) @ self.incidence,
            outputs=self.names,
            output_matrix=identity,
            contacts=(contact,) if self.on_road.any() else (),
            influence=np.ones(len(self.names)),
            exact_roots=Roots(
                _root(self.masses, identity),
                _root(dampings, self.incidence),
                _root(stiffnesses, self.incidence),
            ),
        )

    @cached_property
    def preloads(self) -> Floats:
        """The weight in N that each spring carries at rest."""
        root = np.sqrt(self.stiffnesses)
        shares = np.linalg.lstsq(self.incidence.T * root, GRAVITY * self.masses)[0]
        preloads: Floats = root * shares
        return preloads

    def held(self, mass: str, displacement: float) -> Floats:
        """Where all the masses settle while one is held aside, on a level road."""
        free = np.array(self.names) != mass
        airborne: list[int] = []
        for _ in range(len(self.tyres) + 1):
            system = self.without(airborne)
            weights = -self.preloads[airborne] @ self.incidence[airborne]
            settled = np.where(free, 0.0, displacement)
            loads = (weights - system.stiffness @ settled)[free]
            settled[free] = np.linalg.lstsq(system.stiffness[np.ix_(free, free)], loads)[0]
            pulls = self.stiffnesses * (self.incidence @ settled) > self.preloads
            airborne = [tyre for tyre in self.tyres if pulls[tyre]]
        return settled


def neighbours(springs: Iterable[Suspension]) -> defaultdict[str, list[str]]:
    """What each mass or support is joined to."""
    joined = defaultdict(list)
    for first, second in (spring.between for spring in springs):
        joined[first].append(second)
        joined[second].append(first)
    return joined


def storeys(document: Vibration) -> dict[str, int]:
    """How many springs lie between each mass and a support, which is at 0.

    The road counts before the ground, so that a damper from a car's body to the ground does not
    bring the body down beside the wheel. An unanchored group is counted from its first mass, at 1.
    """
    joined = neighbours(document.springs)
    storey = dict.fromkeys(SUPPORTS, 0)
    for start in (ROAD, GROUND, *document.masses):
        if start in SUPPORTS or start not in storey:
            storey.setdefault(start, 1)
            reached = [start]
            for name in reached:
                for other in joined[name]:
                    if other not in storey:
                        storey[other] = storey[name] + 1
                        reached.append(other)
    return storey


def _root(values: Floats, rows: Floats) -> Floats:
    root: Floats = (np.sqrt(values)[:, None] * rows)[values > 0]
    return root
