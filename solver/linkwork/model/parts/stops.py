"""Stops on a pin's angle."""

from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import Finding, Fraction, Name, Named, Part
from linkwork.model.parts.component import Component, Displacement, Layout

RESTITUTION = 0.3  # of the stops and slots that are drawn new


class Stop(Component, Named, frozen=True):
    """It lets `link` turn from `min` to `max` degrees from the drawing, against a link or the
    ground. A free motion bounces there, with `restitution` times the speed.
    """

    link: Name
    about: Name
    min: float | None = None
    max: float | None = None
    against: Name | None = None
    restitution: Fraction = 0.0

    naming = (("about", "points"), ("link", "links"), ("against", "links"))
    exclusive = True

    @property
    def joint(self) -> str:
        return self.about

    def carried(self, part: Part, displacement: Displacement) -> Self:
        turn = displacement.turn(self.link) - displacement.turn(self.against)
        if not turn:
            return self
        low, high = (None if end is None else round(end - turn, 9) for end in (self.min, self.max))
        return replace(self, min=low, max=high)

    def transformed(self, transform: Transform) -> Self:
        if not transform.mirrored:
            return self
        return replace(self, min=self.max and -self.max, max=self.min and -self.min)

    def faults(self, part: Part, layout: Layout) -> Iterator[Finding]:
        if self.min is not None and self.max is not None and self.min >= self.max:
            yield Finding(f"{part} leaves no room to turn", "put its min below its max", (part,))

    def makes_sense(self, layout: Layout) -> bool:
        return layout.hinges(self.link, self.against, self.about)
