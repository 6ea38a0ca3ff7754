"""Points: pins, anchors and places to trace."""

from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import XY, Colour, NonNegative
from linkwork.model.parts.component import Component


class Point(Component, frozen=True):
    """A place on the links that list it, which it pins together.

    An anchor is fixed to the ground, or with `road` rises and falls with the road. `mass` is in kg.
    """

    at: XY
    anchor: bool = False
    trace: bool = False
    mass: NonNegative = 0.0
    road: bool = False
    colour: Colour | None = None

    def transformed(self, transform: Transform) -> Self:
        return replace(self, at=transform.of(self.at))
