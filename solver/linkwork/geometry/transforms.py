"""Maps of the plane. Places are x + iy."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

from linkwork.geometry.angles import cross

Move = tuple[complex, complex]  # a place before and after

ON = 1e-6  # of a link's size: a place this near a joint, or the line between two, is on it
SLIVER = 0.03  # a triangle about a hundredth as high as it is long
FEW = 12  # joints


@dataclass(frozen=True)
class Transform:
    """The map z → shift + factor·z, after a reflection in the x axis if `mirrored`."""

    shift: complex = 0
    factor: complex = 1
    mirrored: bool = False

    @classmethod
    def about(cls, centre: complex, factor: complex, mirrored: bool = False) -> "Transform":
        """Turn by the factor's angle and scale by its size, leaving `centre` in place."""
        return cls(centre - cls(0, factor, mirrored)(centre), factor, mirrored)

    def __call__(self, place: complex) -> complex:
        return self.shift + self.factor * (place.conjugate() if self.mirrored else place)

    def of(self, place: tuple[float, float]) -> tuple[float, float]:
        """What becomes of (x, y)."""
        image = self(complex(*place))
        return float(image.real) + 0.0, float(image.imag) + 0.0  # adding zero clears a -0.0

    def heading(self, degrees: float) -> float:
        """What becomes of a direction."""
        return self.sense * degrees + math.degrees(cmath.phase(self.factor))

    @property
    def sense(self) -> int:
        return -1 if self.mirrored else 1

    @property
    def scale(self) -> float:
        return abs(self.factor)


class Reshaping:
    """Where the places on a link go when its joints go from `old` to `new`, in proportion.

    A place on a joint stays on it, and one between two joints keeps its share of the way. The rest
    follow the triangle that they lie in, of the centroid and two joints, or on a slender link its
    two ends. Swapping `old` and `new` gives the inverse. `turn`, in radians, serves a lone joint.

    The triangles change with the shape. If `steady`, a place keeps its offset from the centroid
    instead, turned and scaled with the plate, so that no shape on the way leaves a trace.
    """

    def __init__(
        self, old: Sequence[complex], new: Sequence[complex], turn: float, steady: bool = False
    ) -> None:
        self._joints, self._turn, self._steady = list(zip(old, new, strict=True)), turn, steady
        self._centroid = _centroid(self._joints)
        self._near = ON * max(abs(place - self._centroid[0]) for place in old)

    def __call__(self, place: complex) -> complex:
        for old, new in (*self._joints, self._centroid):
            if abs(place - old) <= self._near:
                return new
        for (a, new_a), (b, new_b) in self._sides:
            share = (place - a) / (b - a)
            if 0 < share.real < 1 and abs(share.imag * (b - a)) <= self._near:
                return new_a + share.real * (new_b - new_a)
        if self._steady:
            return self._centroid[1] + (place - self._centroid[0]) * self._factor
        (old, new), sectors = self._fan
        arm = place - old
        for (u, new_u), (v, new_v) in sectors:
            if min(cross(u, arm), cross(arm, v)) >= 0:
                return new + (cross(arm, v) * new_u + cross(u, arm) * new_v) / cross(u, v)
        for (a, new_a), (b, new_b) in self._sides[-1:]:
            return new_a + (place - a) / (b - a) * (new_b - new_a)
        return new + arm * cmath.rect(1, self._turn)

    @cached_property
    def _factor(self) -> complex:
        """The turn of its first side, and the growth of its joints' spread round the centroid."""
        (a, new_a), (b, new_b) = next(filter(_spread, combinations(self._joints, 2)))
        old, new = (
            math.hypot(*(abs(joint[side] - self._centroid[side]) for joint in self._joints))
            for side in (0, 1)
        )
        return cmath.rect(new / old, cmath.phase((new_b - new_a) / (b - a)))

    @cached_property
    def _sides(self) -> list[tuple[Move, Move]]:
        """The pairs of separate joints, shortest first. A link of many has just its outline's."""
        joints = self._joints
        pairs = combinations(joints, 2) if len(joints) <= FEW else pairwise([*joints, joints[0]])
        apart = (pair for pair in pairs if _spread(pair))
        return sorted(apart, key=_spread)

    @cached_property
    def _fan(self) -> tuple[Move, list[tuple[Move, Move]]]:
        """A centroid and the arms to neighbouring joints, less any inner ones that make slivers."""
        joints = sorted(self._joints, key=lambda joint: -_spread((joint, self._centroid)))
        for count in range(len(joints), 2, -1)[:FEW]:
            centre = _centroid(joints[:count])
            arms = [(old - centre[0], new - centre[1]) for old, new in joints[:count]]
            arms.sort(key=lambda arm: cmath.phase(arm[0]))
            if all(_is_plump([arm[side] for arm in arms]) for side in (0, 1)):
                return centre, list(pairwise([*arms, arms[0]]))
        return self._centroid, []


def _centroid(joints: Sequence[Move]) -> Move:
    return sum(old for old, _ in joints) / len(joints), sum(new for _, new in joints) / len(joints)


def _is_plump(arms: list[complex]) -> bool:
    """Whether some arms go round in one direction, with no sliver between two of them."""
    areas = [cross(u, v) for u, v in pairwise([*arms, arms[0]])]
    least = SLIVER * max(map(abs, arms)) ** 2 / len(arms)
    return min(areas) > least or max(areas) < -least


def _spread(pair: tuple[Move, Move]) -> float:
    (a, new_a), (b, new_b) = pair
    return abs((b - a) * (new_b - new_a))
