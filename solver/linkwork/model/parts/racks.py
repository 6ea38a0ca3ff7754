"""Racks and rolling wheels."""

from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import Name, Named
from linkwork.model.parts.component import Component
from linkwork.model.parts.gears import PRESSURE_ANGLE, PressureAngle, Teeth


class Rack(Component, Named, frozen=True):
    """`point` goes towards the second end of its straight slot by `radius` for each radian that
    `link` turns anticlockwise against the slot. If it is the link's own centre, the link rolls.

    The pinion is drawn with so many `teeth`.
    """

    link: Name
    point: Name
    radius: float
    teeth: Teeth = 18
    pressure_angle: PressureAngle = PRESSURE_ANGLE

    naming = (("point", "points"), ("link", "links"))
    exclusive = True

    def transformed(self, transform: Transform) -> Self:
        return replace(self, radius=self.radius * transform.scale * transform.sense)
