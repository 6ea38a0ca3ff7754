"""Sketches, which are drawn with a linkage but constrain nothing."""

from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from linkwork.arrays import Complexes
from linkwork.geometry.strokes import line_through
from linkwork.geometry.transforms import Transform
from linkwork.model.base import XY, Colour, Name, Named, NonNegative, Part
from linkwork.model.parts.component import Component, Displacement


class Sketch(Component, Named, frozen=True):
    """A line through the places in `through`, as drawn; a single place is a dot.

    It moves with `link`, or follows `point` without turning, or else stays still. `radius` adds
    a circle about the first place, `label` is written there, and `trace` draws that place's path.
    A guide is dashed, and a dimension shows the length of each of its stretches. A `smooth` line
    is the spline that a slot through those places would be.
    """

    through: Annotated[tuple[XY, ...], Meta(min_length=1)]
    closed: bool = False
    style: Literal["line", "guide", "dimension"] = "line"
    radius: NonNegative = 0.0
    label: str = ""
    colour: Colour | None = None
    trace: bool = False
    link: Name | None = None
    point: Name | None = None
    smooth: bool = False

    format_2_keys = ("smooth",)
    naming = (("point", "points"), ("link", "links"))

    @property
    def line(self) -> Complexes:
        """The places to join with straight lines. If it is closed, the first is also the last."""
        return line_through(tuple(complex(*at) for at in self.through), self.closed, self.smooth)

    def carried(self, part: Part, displacement: Displacement) -> Self:
        if self.point:
            return self.transformed(Transform(displacement.of_point(self.point)))
        return replace(
            self, through=tuple(displacement.on_link(self.link, at) for at in self.through)
        )

    def transformed(self, transform: Transform) -> Self:
        through = tuple(map(transform.of, self.through))
        return replace(self, through=through, radius=self.radius * transform.scale)
