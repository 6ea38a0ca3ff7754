"""Links, and the sheet that they are cut from."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import XY, Colour, Finding, Name, NonNegative, Part, Positive, Record
from linkwork.model.parts.component import Component, Layout


class Stock(Record, frozen=True):
    """The sheet that a link is cut from, which gives it its mass, centre and inertia.

    The link's shape is the hull of its points, rounded out by half the `width`.
    """

    density: Positive  # kg/m³
    thickness: Positive
    width: Positive


class Link(Component, frozen=True):
    """A rigid body, of `mass` kg and `inertia` kg·m² about its `centre`, or cut from `stock`.

    `locked` keeps its lengths while a joint is dragged. `outline` only changes how it is drawn.
    """

    points: Annotated[tuple[Name, ...], Meta(min_length=1)]
    mass: NonNegative = 0.0
    inertia: NonNegative = 0.0
    centre: XY | None = None
    stock: Stock | None = None
    locked: bool = False
    colour: Colour | None = None
    outline: Literal["hull", "polygon", "polyline"] = "hull"

    naming = (("points", "points"),)

    def transformed(self, transform: Transform) -> Self:
        return replace(self, centre=self.centre and transform.of(self.centre))

    def converted(self, scale: float) -> Self:
        stock = self.stock and replace(
            self.stock, thickness=self.stock.thickness * scale, width=self.stock.width * scale
        )
        return replace(super().converted(scale), stock=stock)

    def faults(self, part: Part, layout: Layout) -> Iterator[Finding]:
        if len(set(self.points)) < len(self.points):
            yield Finding(f"{part} lists a point twice", "list each point once", (part,))
