"""Springs and dampers at pins."""

from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import Name, Named, NonNegative, Part
from linkwork.model.parts.component import Component, Displacement, Layout


class TorsionSpring(Component, Named, frozen=True):
    """A spring (N·m/rad) and a damper (N·m·s/rad) at a pin, against a link or the ground.

    `wound` is how many degrees the drawn pose has turned `link` from where the spring is relaxed.
    """

    link: Name
    about: Name
    stiffness: NonNegative
    against: Name | None = None
    wound: float = 0.0
    damping: NonNegative = 0.0

    naming = (("about", "points"), ("link", "links"), ("against", "links"))

    @property
    def joint(self) -> str:
        return self.about

    def carried(self, part: Part, displacement: Displacement) -> Self:
        turn = displacement.turn(self.link) - displacement.turn(self.against)
        return replace(self, wound=self.wound + turn)

    def transformed(self, transform: Transform) -> Self:
        return replace(self, wound=self.wound * transform.sense)

    def makes_sense(self, layout: Layout) -> bool:
        return layout.hinges(self.link, self.against, self.about)
