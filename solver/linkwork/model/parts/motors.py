"""Motors."""

from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import Fraction, MotionLaw, Name, NonNegative
from linkwork.model.parts.component import Component, Layout


class Rotary(Component, frozen=True, tag_field="type", tag="rotary"):
    """A motor that turns `link` against another link or the ground. At 0 rpm it holds the link.

    With a `swing` it goes that many degrees out and back by its `law`, at a mean speed of `rpm`.
    `phase` is the fraction of that round trip already done at time zero.
    """

    link: Name
    about: Name
    rpm: float
    against: Name | None = None
    swing: NonNegative = 0.0
    phase: Fraction = 0.0
    law: MotionLaw = "linear"

    format_2_keys = ("law",)
    naming = (("about", "points"), ("link", "links"), ("against", "links"))
    exclusive = True

    @property
    def joint(self) -> str:
        return self.about

    def transformed(self, transform: Transform) -> Self:
        return replace(self, rpm=self.rpm * transform.sense)

    def makes_sense(self, layout: Layout) -> bool:
        return layout.hinges(self.link, self.against, self.about)
