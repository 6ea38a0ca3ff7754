"""Links that cannot move against each other, whatever else happens."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

ROUNDING = 1e-7  # a mismatch below this fraction of the size is rounding in the file
GROUND = ""  # no link has an empty name


class Clusters:
    """Merges links that share two pins, and triangles of three pins.

    Two bars on two anchors stay apart, because they are a dyad with two assemblies, unless they lie
    in line.
    """

    def __init__(self, drawn: Mapping[str, complex], links: Mapping[str, Iterable[str]]) -> None:
        self._drawn = drawn
        self.links: dict[str, list[str]] = {}
        self.points: dict[str, set[str]] = {}
        self._holders: dict[str, set[str]] = defaultdict(set)
        for name, points in links.items():
            self._add(name, points)

    def merge_rigid(self, anchors: Iterable[str]) -> None:
        """Merge the links with each other, then with the ground."""
        for name in list(self.links):
            self._grow(name)
        self.add_ground(anchors)
        self._grow(GROUND)

    def add_ground(self, anchors: Iterable[str], with_links: bool = False) -> None:
        """Add the ground, and if asked let it take the links that lie between anchors alone."""
        self._add(GROUND, anchors)
        self.links[GROUND] = []
        for name in list(self.links) if with_links else ():
            points = self.points[name]
            if name and points <= self.points[GROUND] and len({self._drawn[p] for p in points}) > 1:
                self._absorb(GROUND, name)

    def _add(self, name: str, points: Iterable[str]) -> None:
        self.links[name], self.points[name] = [name], set(points)
        for point in self.points[name]:
            self._holders[point].add(name)

    def _grow(self, name: str) -> None:
        while name in self.links and (others := self._rigid_with(name)):
            for other in others:
                self._absorb(name, other)

    def _absorb(self, name: str, other: str) -> None:
        self.links[name] += self.links.pop(other)
        for point in self.points.pop(other):
            self._holders[point].discard(other)
            self._holders[point].add(name)
            self.points[name].add(point)

    def _rigid_with(self, name: str) -> set[str]:
        pins: dict[str, complex] = {}
        doubly_pinned = set()
        for point in self.points[name]:
            for other in self._holders[point] - {name}:
                if pins.setdefault(other, self._drawn[point]) != self._drawn[point]:
                    doubly_pinned.add(other)
        if doubly_pinned:
            return doubly_pinned
        for other, pin in pins.items():
            for apex in self.points[other] - self.points[name]:
                for third in self._holders[apex] & pins.keys():
                    triangle = (pin, pins[third], self._drawn[apex])
                    if len(set(triangle)) == 3 and (name != GROUND or _is_flat(*triangle)):
                        return {other, third}
        return set()


def _is_flat(a: complex, b: complex, c: complex) -> bool:
    short, middle, long = sorted((abs(a - b), abs(b - c), abs(c - a)))
    return short + middle - long < ROUNDING * long
