"""Gears, belts and Geneva wheels."""

from collections.abc import Iterator
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from linkwork import limits
from linkwork.geometry.transforms import Transform
from linkwork.model.base import Finding, Name, Named, Part
from linkwork.model.parts.component import Component, Displacement, Layout, wound_on
from linkwork.model.programs import replacement_faults

FEWEST_TEETH = 6
MOST_SLOTS = 20  # of a Geneva wheel, whose whole cycle must be followed
PRESSURE_ANGLE = 20.0  # degrees

Teeth = Annotated[int, Meta(ge=FEWEST_TEETH, le=limits.TEETH)]
SignedTeeth = Annotated[int, Meta(ge=-limits.TEETH, le=limits.TEETH)]
PressureAngle = Annotated[float, Meta(ge=0, le=45)]


class Gear(Component, Named, frozen=True):
    """The second link turns `ratio` times as far as the first, against `carrier` or the ground.

    The `teeth` of both may replace the ratio, with a ring's counted as negative. So may the slots
    of a `geneva` wheel on the second link, whose driver is drawn `phase` degrees past mid-index.
    """

    links: tuple[Name, Name]
    ratio: float | None = None
    carrier: Name | None = None
    teeth: tuple[SignedTeeth, SignedTeeth] | None = None
    pressure_angle: PressureAngle = PRESSURE_ANGLE
    geneva: Annotated[int, Meta(ge=3, le=MOST_SLOTS)] | None = None
    phase: float = 0.0

    format_2_keys = ("teeth", "pressure_angle", "geneva", "phase")
    naming = (("links", "links"), ("carrier", "links"))
    exclusive = True

    @property
    def turns(self) -> float:
        """Those of the second link, for each whole one of the first."""
        if self.teeth:
            return -self.teeth[0] / self.teeth[1]
        return -1 / self.geneva if self.geneva else self.ratio or 0.0

    def carried(self, part: Part, displacement: Displacement) -> Self:
        if not self.geneva:
            return self
        turn = displacement.turn(self.links[0]) - displacement.turn(self.carrier)
        return replace(self, phase=wound_on(self.phase, turn, -180))

    def transformed(self, transform: Transform) -> Self:
        return replace(self, phase=self.phase and self.phase * transform.sense)

    def faults(self, part: Part, layout: Layout) -> Iterator[Finding]:
        yield from replacement_faults(self, part, ("ratio",), ("teeth",), ("geneva",))
        if self.phase and not self.geneva:
            yield Finding(f"{part} has a phase but is no Geneva wheel", "remove it", (part,))
        if self.teeth and min(map(abs, self.teeth)) < FEWEST_TEETH:
            problem = f"{part} has too few teeth to mesh"
            yield Finding(problem, f"give each wheel {FEWEST_TEETH} or more", (part,))
        elif self.teeth and min(self.teeth) < 0 and not 0 < max(self.teeth) < -min(self.teeth):
            problem = f"the ring of {part} has no room for its pinion"
            yield Finding(problem, "count only the larger wheel's teeth as negative", (part,))

    def makes_sense(self, layout: Layout) -> bool:
        return len({*self.links, self.carrier}) == 3
