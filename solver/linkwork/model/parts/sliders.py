"""Pins in slots."""

from collections.abc import Iterator
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import Finding, Fraction, Name, Named, NonNegative, Part
from linkwork.model.parts.component import Component, Layout
from linkwork.model.programs import replacement_faults


class Slider(Component, Named, frozen=True):
    """A point that turns and slides in the slot between two end stops, or along a `curve`.

    With a `radius` the slot is the shorter arc, its centre on the left if that is positive.
    `friction` is Coulomb's coefficient. With a `restitution`, a free motion bounces off the ends.
    """

    point: Name
    along: Annotated[tuple[Name, ...], Meta(max_length=2)] = ()
    radius: float | None = None
    friction: NonNegative = 0.0
    restitution: Fraction | None = None
    curve: Name | None = None

    format_2_keys = ("friction", "restitution", "curve")
    naming = (("point", "points"), ("along", "points"), ("curve", "curves"))
    exclusive = True

    @property
    def joint(self) -> str:
        return self.point

    @property
    def slot(self) -> frozenset[str] | str:
        """What is the same for all the sliders in one slot."""
        return self.curve or frozenset(self.along)

    def transformed(self, transform: Transform) -> Self:
        return replace(self, radius=self.radius and self.radius * transform.scale * transform.sense)

    def faults(self, part: Part, layout: Layout) -> Iterator[Finding]:
        yield from replacement_faults(self, part, ("along",), ("curve",))
        if len(self.along) == 1:
            yield Finding(f"the slot of {part} has one end", "name both in `along`", (part,))
        if self.curve and self.radius:
            yield Finding(f"{part} has both a curve and a radius", "remove one", (part,))

    def makes_sense(self, layout: Layout) -> bool:
        if self.curve:
            return True
        start, end = (set(layout.bodies_at(name)) for name in self.along)
        return bool(start & end) and len({self.point, *self.along}) == 3
