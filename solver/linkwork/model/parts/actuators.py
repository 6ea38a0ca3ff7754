"""Linear actuators."""

from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import Fraction, MotionLaw, Name
from linkwork.model.parts.component import Component, Layout


class Actuator(Component, frozen=True, tag_field="type", tag="actuator"):
    """A ram that goes `stroke` out (in, if negative) and back, `cpm` times a minute.

    `phase` is the fraction of that round trip already done at time zero.
    """

    between: tuple[Name, Name]
    stroke: float
    cpm: float
    law: MotionLaw = "harmonic"
    phase: Fraction = 0.0

    naming = (("between", "points"),)
    exclusive = True

    def transformed(self, transform: Transform) -> Self:
        return replace(self, stroke=self.stroke * transform.scale)

    def makes_sense(self, layout: Layout) -> bool:
        return self.between[0] != self.between[1]
