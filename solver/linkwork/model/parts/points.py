"""Points: pins, anchors and places to trace."""

from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import XY, Colour, Finding, NonNegative, Part
from linkwork.model.parts.component import Component, Layout


class Point(Component, frozen=True):
    """A place on the links that list it, which it pins together.

    An anchor is fixed to the ground, or with `road` rises and falls with the road. `mass` is in kg.
    The pin resists turning with `friction` × `pin_radius` × its reaction.
    """

    at: XY
    anchor: bool = False
    trace: bool = False
    mass: NonNegative = 0.0
    road: bool = False
    colour: Colour | None = None
    friction: NonNegative = 0.0
    pin_radius: NonNegative = 0.0

    format_2_keys = ("friction", "pin_radius")

    def transformed(self, transform: Transform) -> Self:
        return replace(self, at=transform.of(self.at), pin_radius=self.pin_radius * transform.scale)

    def faults(self, part: Part, layout: Layout) -> Iterator[Finding]:
        if self.friction and not self.pin_radius:
            yield Finding(f"{part} has friction but no pin_radius", "give it one", (part,))
