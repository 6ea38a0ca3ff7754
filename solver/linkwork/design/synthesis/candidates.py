"""Many mechanisms of one family, each placed on a path, as arrays with a row for each.

The traced point is c₀ + c₁ pin + c₂ (far − pin), so a mechanism's place, size, turn and tracing
point are one complex linear least-squares fit.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from linkwork.arrays import Complexes, Flags, Floats
from linkwork.design.synthesis.families import Family, TracerPose

ARRAYS = ("shapes", "flips", "senses", "angles", "placings", "costs")


@dataclass(frozen=True)
class Candidates:
    """`shapes` is (rows, numbers). A flip of −1 is a mirror image, and a sense of −1 reverses.

    `angles`, (rows, places), ascend: they are the crank's at each place of the path. `placings`
    is c₀, c₁ and c₂, and `costs` are mean squared misses, with their penalties.
    """

    family: Family
    shapes: Floats
    flips: Floats
    senses: Floats
    angles: Floats
    placings: Complexes
    costs: Floats

    @classmethod
    def seeded(
        cls, family: Family, shapes: Floats, ways: Floats, angles: Floats, places: Complexes
    ) -> Self:
        """Each fitted to some places. `ways` is (2, rows): the flips and the senses."""
        rows = len(shapes)
        loose = cls(
            family, shapes, ways[0], ways[1], angles, np.zeros((rows, 3), complex), np.zeros(rows)
        )
        basis = loose.basis(loose.turns(angles))
        placings = fitted(*basis, places)
        misses = traced(placings, *basis) - places
        return replace(loose, placings=placings, costs=squared(misses).mean(axis=1))

    def __len__(self) -> int:
        return len(self.shapes)

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, **{key: getattr(self, key)[rows] for key in ARRAYS})

    def where(self, rows: Flags, others: Self) -> Self:
        """With some rows taken from `others`."""
        merged = {key: getattr(self, key).copy() for key in ARRAYS}
        for key, array in merged.items():
            array[rows] = getattr(others, key)[rows]
        return replace(self, **merged)

    def best(self, count: int) -> Self:
        return self[np.argsort(self.costs, kind="stable")[:count]]

    def distinct(self, count: int, grain: float) -> Self:
        """The best, with only one of those whose crank and ground agree to within `grain`."""
        ranked = self.best(2 * count + 20)
        joints = ranked.pose(ranked.turns(ranked.angles[:, :1])).joints
        marks = np.hstack([ranked.placed(joints[name]) for name in "ABCD"])
        later, earlier = np.nonzero(np.tril(squared(marks[:, :1] - marks[:, 0]) < grain**2, -1))
        twins = later[np.abs(marks[later] - marks[earlier]).max(axis=1) < grain]
        return ranked[np.delete(np.arange(len(ranked)), twins)[:count]]

    @property
    def shape(self) -> Floats:
        """As a family takes it."""
        return self.shapes.transpose(-1, *range(self.shapes.ndim - 1))[..., None]

    def turns(self, angles: Floats) -> Complexes:
        """The crank's directions at some angles: (rows, angles)."""
        return np.asarray(np.exp(1j * (self.senses[:, None] * angles)), complex)

    def pose(self, turns: Complexes) -> TracerPose:
        return self.family.pose(self.shape, turns)

    def basis(
        self, turns: Complexes, pose: TracerPose | None = None
    ) -> tuple[Complexes, Complexes]:
        """What c₁ and c₂ multiply."""
        pin, far, *_ = pose or self.pose(turns)
        return self.flipped(pin), self.flipped(far - pin)

    def flipped(self, places: Any) -> Complexes:
        mirrored = np.array(places, complex)
        mirrored.imag *= self.flips[:, None]
        return mirrored

    def placed(self, places: Any) -> Complexes:
        """Where places in the family's own frame are on the path."""
        return self.placings[..., :1] + self.placings[..., 1:2] * self.flipped(places)


def traced(placings: Complexes, pin: Complexes, arm: Complexes) -> Complexes:
    return placings[..., :1] + placings[..., 1:2] * pin + placings[..., 2:] * arm


def fitted(pin: Complexes, arm: Complexes, places: Complexes) -> Complexes:
    """The placings that bring the traced point nearest to some places: (rows, 3)."""
    basis = np.stack([np.ones_like(pin), pin, arm], axis=1)
    adjoint = basis.conj()
    gram = adjoint @ basis.transpose(0, 2, 1) * (1 + 1e-13 * np.eye(3)) + 1e-11 * np.eye(3)
    return np.linalg.solve(gram, adjoint @ places[..., None])[..., 0]


def squared(values: Complexes) -> Floats:
    return values.real**2 + values.imag**2
