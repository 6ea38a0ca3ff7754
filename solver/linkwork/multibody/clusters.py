"""Links that cannot move against each other, whatever else happens."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

ROUNDING = 1e-7  # a mismatch below this fraction of the size is rounding in the file
GROUND = ""  # no link has an empty name

Names = tuple[str, ...]


class Clusters:
    """Merges links that share two pins, and triangles of three pins.

    Two bars on two anchors stay apart, because they are a dyad with two assemblies, unless they lie
    in line.
    """

    def __init__(self, drawn: Mapping[str, complex], links: Mapping[str, Names]) -> None:
        self._drawn, self._listed = drawn, tuple(links.items())
        self.links: dict[str, list[str]] = {}
        self.points: dict[str, set[str]] = {}
        self._holders: dict[str, set[str]] = defaultdict(set)
        for name, points in links.items():
            self._add(name, points)

    def merge_rigid(self, anchors: Iterable[str]) -> None:
        """Merge the links with each other, then with the ground."""
        # Among links it matters only which points coincide, and a drag seldom changes that.
        labels: dict[complex, int] = {}
        places = tuple((n, labels.setdefault(at, len(labels))) for n, at in self._drawn.items())
        for name, other in self._mergers(places, self._listed):
            self._absorb(name, other)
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

    @staticmethod
    @lru_cache(maxsize=16)
    def _mergers(
        places: tuple[tuple[str, int], ...], links: tuple[tuple[str, Names], ...]
    ) -> list[tuple[str, str]]:
        """Each link that stands for a rigid cluster, paired with every other link of it."""
        clusters = Clusters(dict(places), dict(links))
        for name, _ in links:
            clusters._grow(name)
        return [(name, other) for name, held in clusters.links.items() for other in held[1:]]

    def _add(self, name: str, points: Iterable[str]) -> None:
        self.links[name], self.points[name] = [name], set(points)
        for point in self.points[name]:
            self._holders[point].add(name)

    def _grow(self, name: str) -> None:
        """Look once at each neighbour of each point, but for those of the busiest point.

        Whatever is rigid with a cluster has two pins on it, so the other pin gives it away.
        """
        if not self.points.get(name):
            return
        hub = max(self.points[name], key=lambda point: len(self._holders[point]))
        waiting, pins = list(self.points[name] - {hub}), dict[str, str]()
        while waiting:
            point = waiting.pop()
            for other in self._holders[point] - {name}:
                for rigid in self._rigid_with(name, other, point, hub, pins):
                    waiting += self.points[rigid] - self.points[name]
                    self._absorb(name, rigid)

    def _absorb(self, name: str, other: str) -> None:
        self.links[name] += self.links.pop(other)
        for point in self.points.pop(other):
            self._holders[point].discard(other)
            self._holders[point].add(name)
            self.points[name].add(point)

    def _rigid_with(
        self, name: str, other: str, point: str, hub: str, pins: dict[str, str]
    ) -> tuple[str, ...]:
        """A neighbour at some point, if it has a second pin; or it and a third, in a triangle."""
        if other not in self.links:
            return ()
        drawn, at_hub = self._drawn, self._holders[hub]
        if drawn[hub if other in at_hub else pins.setdefault(other, point)] != drawn[point]:
            return (other,)
        for apex in self.points[other] - self.points[name]:
            for third in (self._holders[apex] & at_hub) | (self._holders[apex] & pins.keys()):
                triangle = (
                    drawn[point],
                    drawn[hub if third in at_hub else pins[third]],
                    drawn[apex],
                )
                if len(set(triangle)) == 3 and (name != GROUND or _is_flat(*triangle)):
                    return other, third
        return ()


def _is_flat(a: complex, b: complex, c: complex) -> bool:
    short, middle, long = sorted((abs(a - b), abs(b - c), abs(c - a)))
    return short + middle - long < ROUNDING * long
