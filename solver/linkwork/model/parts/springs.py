"""Springs and dampers between points."""

from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import Name, NonNegative
from linkwork.model.parts.component import Component, Layout


class Spring(Component, frozen=True):
    """A spring (N/m) and a damper (N·s/m) side by side, between two points."""

    between: tuple[Name, Name]
    stiffness: NonNegative
    free_length: NonNegative
    damping: NonNegative = 0.0

    naming = (("between", "points"),)

    def transformed(self, transform: Transform) -> Self:
        return replace(self, free_length=self.free_length * transform.scale)

    def makes_sense(self, layout: Layout) -> bool:
        return self.between[0] != self.between[1]
