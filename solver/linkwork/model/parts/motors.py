"""Motors."""

from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import Fraction, MotionLaw, Name, NonNegative, Part
from linkwork.model.parts.component import Component, Displacement, Layout


class Rotary(Component, frozen=True, tag_field="type", tag="rotary"):
    """A motor that turns `link` against another link or the ground. At 0 rpm it holds the link.

    With a `swing` it goes that many degrees out and back by its `law`, at a mean speed of `rpm`.
    `phase` is the fraction of that round trip already done at time zero. For a parameter's sake,
    `turned` counts the degrees by which posing has turned it.
    """

    link: Name
    about: Name
    rpm: float
    against: Name | None = None
    swing: NonNegative = 0.0
    phase: Fraction = 0.0
    law: MotionLaw = "linear"
    turned: float | None = None

    format_2_keys = (
        "law",
        "turned",
    )
    naming = (("about", "points"), ("link", "links"), ("against", "links"))
    exclusive = True

    @property
    def joint(self) -> str:
        return self.about

    def carried(self, part: Part, displacement: Displacement) -> Self:
        if self.turned is None:
            return self
        turn = displacement.turn(self.link) - displacement.turn(self.against)
        return replace(self, turned=round(self.turned + turn, 9)) if turn else self

    def transformed(self, transform: Transform) -> Self:
        return replace(
            self,
            rpm=self.rpm * transform.sense,
            turned=self.turned and self.turned * transform.sense,
        )

    def makes_sense(self, layout: Layout) -> bool:
        return layout.hinges(self.link, self.against, self.about)
