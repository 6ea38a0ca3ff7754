"""Why a four-bar that can be assembled in some poses may still not move through them."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from linkwork.arrays import Complexes, Flags, Floats, Indices
from linkwork.design.synthesis.dyads import Poses


class Defect(IntEnum):
    """From none to the worst."""

    NONE = 0
    LENGTH = 1
    REGION = 2
    TRANSMISSION = 3
    NO_FULL_TURN = 4
    ORDER = 5
    BRANCH = 6
    CIRCUIT = 7


@dataclass(frozen=True)
class FourBars:
    """Many four-bars in some `poses`. Their `pivots` have shape (4, ...).

    Those are the driving link's fixed and moving pivots, then the other's moving and fixed ones.
    """

    poses: Poses
    pivots: Complexes

    @cached_property
    def arms(self) -> Complexes:
        """The driving link and the other, from their fixed pivots: shape (2, ..., poses)."""
        return self.poses.carried(self.pivots[1:3]) - self.pivots[::3, ..., None]

    @cached_property
    def lengths(self) -> Floats:
        """Of the driving link, the body, the other link and the ground: shape (4, ...)."""
        (driver, other), (a, b, c, d) = np.abs(self.arms).mean(axis=-1), self.pivots
        return np.array([driver, np.abs(c - b), other, np.abs(d - a)])

    @property
    def longest(self) -> Floats:
        """The greatest distance between two points of a link, the body's own among them."""
        reaches = np.abs(self.pivots[1:3] - self.poses.places[0])
        return np.asarray(np.concatenate((self.lengths[:3], reaches)).max(axis=0), float)

    @cached_property
    def _angles(self) -> Floats:
        """The driving link's, from the ground: shape (..., poses)."""
        return np.asarray(np.angle(self.arms[0] / (self.pivots[3] - self.pivots[0])[..., None]))

    @cached_property
    def _folds(self) -> Floats:
        """The transmission angle's cosine with the driving link along the ground, and opposite."""
        return self._cosine(np.array([1.0, -1.0]))

    @cached_property
    def _sweeps(self) -> tuple[Floats, Floats]:
        """The radians that the driving link turns through the poses, and the worst cosine then.

        That is infinite if neither way round meets them in order.
        """
        posed, swings, cosines = np.abs(self._cosine(np.cos(self._angles))).max(axis=-1), [], []
        for sense in (1, -1):
            start = sense * self._angles[..., :1]
            turned = (sense * self._angles - start) % math.tau
            passes = (np.array([0, math.pi]) - start) % math.tau < turned[..., -1:]
            worst = np.maximum(posed, np.abs(self._folds * passes).max(axis=-1))
            swings.append(sense * turned[..., -1])
            cosines.append(np.where((np.diff(turned) > 0).all(axis=-1), worst, np.inf))
        # Two poses are in order either way, and the shorter will do if it is within reach.
        costs = [
            abs(swing) + 9 * np.floor(cosine) for swing, cosine in zip(swings, cosines, strict=True)
        ]
        back = costs[1] < costs[0]
        return np.where(back, *swings[::-1]), np.where(back, *cosines[::-1])

    @property
    def swing(self) -> Floats:
        """The radians that the driving link turns from the first pose to the last."""
        return self._sweeps[0]

    def cosine(self, full_turn: bool) -> Floats:
        """Of the transmission angle nearest to a toggle. Above one, the driving link is stopped."""
        return np.abs(self._folds).max(axis=-1) if full_turn else self._sweeps[1]

    def defects(self, full_turn: bool, transmission: float = 0.0) -> Indices:
        """The worst `Defect` of each, given the least angle from a toggle in degrees.

        Poses on two circuits are joined only by taking the linkage apart. Those on two branches of
        one have a toggle between them, at which the driving link loses control.
        """
        with np.errstate(all="ignore"):
            body = (self.pivots[2] - self.pivots[1])[..., None] * self.poses.turns
            elbows = _differ((self.arms[1] * body.conj()).imag > 0)
            passed = (np.abs(self._folds) < 1).sum(axis=-1)
            circuits = np.where(passed == 2, elbows, (passed == 0) & _differ(self._angles > 0))
            found = {
                Defect.CIRCUIT: circuits | ~(self.lengths > 0).all(axis=0),
                Defect.BRANCH: elbows,
                Defect.ORDER: ~(self._sweeps[1] < 1),
                Defect.NO_FULL_TURN: ~(self.cosine(full_turn) < 1),
                Defect.TRANSMISSION: self.cosine(full_turn) > math.cos(math.radians(transmission)),
            }
        return np.asarray(np.select(list(found.values()), list(found)), np.intp)

    def _cosine(self, input_cosines: Floats) -> Floats:
        a, b, c, d = self.lengths[..., None]
        diagonal = a * a + d * d - 2 * a * d * input_cosines
        return np.asarray((b * b + c * c - diagonal) / (2 * b * c), float)


def _differ(flags: Flags) -> Flags:
    return np.asarray(flags.any(axis=-1) != flags.all(axis=-1))
