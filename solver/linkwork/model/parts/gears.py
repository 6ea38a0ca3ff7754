"""Gears and belts."""

from linkwork.model.base import Name
from linkwork.model.parts.component import Component, Layout


class Gear(Component, frozen=True):
    """The second link turns `ratio` times as far as the first, against `carrier` or the ground."""

    links: tuple[Name, Name]
    ratio: float
    carrier: Name | None = None

    naming = (("links", "links"), ("carrier", "links"))
    exclusive = True

    def makes_sense(self, layout: Layout) -> bool:
        return len({*self.links, self.carrier}) == 3
