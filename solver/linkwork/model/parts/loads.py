"""Torques on links, and forces on points."""

from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import XY, Name, Named
from linkwork.model.parts.component import Component


class Torque(Component, Named, frozen=True, tag_field="type", tag="torque"):
    """A constant torque in N·m."""

    link: Name
    value: float

    naming = (("link", "links"),)

    def transformed(self, transform: Transform) -> Self:
        return replace(self, value=self.value * transform.sense)


class Force(Component, Named, frozen=True, tag_field="type", tag="force"):
    """A constant force in N, in world axes."""

    point: Name
    value: XY

    naming = (("point", "points"),)

    @property
    def joint(self) -> str:
        return self.point

    def transformed(self, transform: Transform) -> Self:
        turn = Transform(0, transform.factor / transform.scale, transform.mirrored)
        return replace(self, value=turn.of(self.value))


Load = Torque | Force
