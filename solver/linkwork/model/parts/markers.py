"""Markers: named frames to measure in."""

from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import XY, Finding, Name, Part
from linkwork.model.parts.component import Component, Displacement, Layout


class Marker(Component, frozen=True):
    """A named frame on a link or the ground: its origin and the angle of its x axis, as drawn."""

    at: XY
    angle: float = 0.0
    link: Name | None = None

    naming = (("link", "links"),)

    def carried(self, part: Part, displacement: Displacement) -> Self:
        at = displacement.on_link(self.link, self.at)
        return replace(self, at=at, angle=self.angle + displacement.heading(self.link))

    def transformed(self, transform: Transform) -> Self:
        return replace(self, at=transform.of(self.at), angle=transform.heading(self.angle))

    def faults(self, part: Part, layout: Layout) -> Iterator[Finding]:
        if any(layout.has(Part(kind, part.key)) for kind in ("points", "links")):
            yield Finding(f"{part} has the name of a point or link", "rename it", (part,))
