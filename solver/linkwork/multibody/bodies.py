"""Rigid bodies, and their dimensions.

A pose is a column of complex values, one to a node. The first nodes are the document's points, in
order. The rest are other places that bodies carry, such as the ends of slots, and angle nodes,
which hold a body's θ.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from linkwork.model.base import Part
from linkwork.multibody.constraints import Constraint

# A number for one design, or an array of shape (candidates,) that broadcasts against the poses.
Size = Any


@dataclass(eq=False)
class Body:
    """Links that move as one. Its generalised coordinates are those of its first place, and θ.

    The second place is the furthest from the first, `radius` away. θ is zero as drawn. A body of no
    links is a particle, which never turns.
    """

    links: tuple[str, ...]
    places: list[int]
    radius: float
    angle_node: int | None = None

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(Part("links", name) for name in self.links)


@dataclass(frozen=True)
class Dimensions:
    """Where each body carries its nodes at θ = 0, and each constraint's value at time zero.

    They are as `drawn`, but for those in `places` and `constants`. Bodies need not agree on where
    a pin is, so dimensions that do not assemble are dimensions too. A node in `copies` is wherever
    its body carries that point.
    """

    drawn: Sequence[complex]
    copies: Mapping[int, int]
    places: Mapping[tuple[Body, int], Size] = field(default_factory=dict)
    constants: Mapping[Constraint, Size] = field(default_factory=dict)

    def at(self, body: Body, node: int) -> Size:
        if not self.places:
            return self.drawn[node]
        return self.places.get((body, self.copies.get(node, node)), self.drawn[node])

    def arm(self, body: Body, start: int, end: int) -> Size:
        """From one place of a body to another, as x + iy."""
        return self.at(body, end) - self.at(body, start)

    def constant(self, constraint: Constraint) -> Size:
        return self.constants.get(constraint, constraint.drawn)
