"""Pins in slots."""

from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import Fraction, Name, NonNegative
from linkwork.model.parts.component import Component, Layout


class Slider(Component, frozen=True):
    """A point that turns and slides in the slot between two end stops.

    With a `radius` the slot is the shorter arc, its centre on the left if that is positive.
    `friction` is Coulomb's coefficient. With a `restitution`, a free motion bounces off the ends.
    """

    point: Name
    along: tuple[Name, Name]
    radius: float | None = None
    friction: NonNegative = 0.0
    restitution: Fraction | None = None

    format_2_keys = ("friction", "restitution")
    naming = (("point", "points"), ("along", "points"))
    exclusive = True

    @property
    def joint(self) -> str:
        return self.point

    def transformed(self, transform: Transform) -> Self:
        return replace(self, radius=self.radius and self.radius * transform.scale * transform.sense)

    def makes_sense(self, layout: Layout) -> bool:
        start, end = (set(layout.bodies_at(name)) for name in self.along)
        return bool(start & end) and len({self.point, *self.along}) == 3
