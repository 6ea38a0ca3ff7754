"""Starting speeds."""

from typing import Self

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import Name, Named
from linkwork.model.parts.component import Component


class Spin(Component, Named, frozen=True):
    """A link's angular velocity at time zero of a free motion, in rad/s."""

    link: Name
    omega: float

    naming = (("link", "links"),)
    exclusive = True

    def transformed(self, transform: Transform) -> Self:
        return replace(self, omega=self.omega * transform.sense)
