"""Disc cams with roller followers."""

from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import Finding, Name, Named, NonNegative, Part
from linkwork.model.parts.component import Component, Displacement, Layout, wound_on
from linkwork.model.programs import Program, backwards, program_faults, scaled

BRIEF = 12.0  # degrees: a shorter move could pass between a motion's samples


class Cam(Component, Named, frozen=True):
    """The cam on `link` that moves a `follower` by a `program`, through a `roller` of some radius.

    Spans are degrees of the link's anticlockwise turn `about` its anchor, and `phase` of them are
    done as drawn. Moves are lengths towards the second end of the follower's slot, or else the
    degrees that its arm swings.
    """

    link: Name
    about: Name
    follower: Name
    roller: NonNegative
    program: Program
    phase: float = 0.0

    naming = (("about", "points"), ("follower", "points"), ("link", "links"))
    exclusive = True

    @property
    def brevity(self) -> float:
        """The share of the usual step at which samples see each of its moves."""
        spans = [each.span for each in self.program if each.law not in ("dwell", "ramp")]
        return max(min([BRIEF, *spans]) / BRIEF, 0.01)

    def arm(self, layout: Layout) -> str | None:
        """The link that carries the follower about an anchor, if one does."""
        links = (link for link in layout.bodies_at(self.follower) if link and layout.pivot(link))
        return min(links, default=None)

    def carried(self, part: Part, displacement: Displacement) -> Self:
        return replace(self, phase=wound_on(self.phase, displacement.turn(self.link), 0))

    def transformed(self, transform: Transform) -> Self:
        cam = replace(self, roller=self.roller * transform.scale)
        if transform.mirrored:
            return replace(cam, program=backwards(self.program), phase=-self.phase % 360)
        return cam

    def adapted(self, transform: Transform, layout: Layout) -> Self:
        factor = transform.sense if self.arm(layout) else transform.scale
        return replace(self, program=scaled(self.program, factor))

    def faults(self, part: Part, layout: Layout) -> Iterator[Finding]:
        return program_faults(self.program, part)

    def makes_sense(self, layout: Layout) -> bool:
        follows = self.link not in layout.bodies_at(self.follower)
        return follows and layout.hinges(self.link, None, self.about)
