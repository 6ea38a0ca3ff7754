"""Flat shapes that are a skeleton rounded out by a radius. Places are x + iy."""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from linkwork.arrays import Complexes, as_places
from linkwork.geometry.angles import cross
from linkwork.geometry.curves import Curve, Line
from linkwork.geometry.splines import CubicSpline

if TYPE_CHECKING:
    import shapely  # slow to import, and a convex shape does without it

Places = tuple[complex, ...]

CURVE_CHORDS = 64
QUARTER_CHORDS = 32  # of a rounded corner, until it is made a true arc again
SAG = (math.pi / 2 / QUARTER_CHORDS) ** 2 / 2  # of those chords at the most, in radii
ON_CIRCLE = 1e-7  # radii


class Edge(NamedTuple):
    """From `start` to the next edge's: straight, or turning by `sweep` radians about `centre`."""

    start: complex
    sweep: float = 0.0
    centre: complex = 0j


Ring = list[Edge]  # closed, with the material on its left


class Moments(NamedTuple):
    """An area, and its first and polar second moments about zero."""

    area: float
    first: complex
    second: float


class Skeleton(NamedTuple):
    """Open lines and filled polygons, each through its places. A line of one place is a dot."""

    bars: tuple[Places, ...] = ()
    plates: tuple[Places, ...] = ()

    @property
    def lines(self) -> tuple[Places, ...]:
        """Its bars, and the closed line round each plate."""
        return *self.bars, *((*plate, plate[0]) for plate in self.plates)

    def placed(self, origin: complex) -> "Skeleton":
        """As measured from an origin."""
        return Skeleton(*(tuple(tuple([z - origin for z in each]) for each in of) for of in self))

    def outline(self, radius: float) -> list[Ring]:
        """The edges of everything within a radius of it: the outer one, and one for each window."""
        if corners := self._convex_corners():
            return [_rounded_convex(corners, radius)]
        import shapely

        # Pieces are rounded out one by one, since a line that crosses itself often is very slow.
        cells = shapely.get_parts(shapely.get_parts(np.array(self.geometries())))
        pieces = shapely.buffer(cells, radius, quad_segs=QUARTER_CHORDS)
        material = shapely.orient_polygons(shapely.union_all(pieces))
        centres = np.array(list({z for each in (*self.bars, *self.plates) for z in each}), complex)
        index = shapely.STRtree(np.asarray(shapely.points(centres.real, centres.imag)))
        rings = shapely.get_rings(shapely.get_parts(material))
        return [_with_arcs(_places(ring), centres, index, radius) for ring in rings]

    def geometries(self) -> "list[shapely.Geometry]":
        import shapely

        def pairs(places: Places) -> list[tuple[float, float]]:
            return [(z.real, z.imag) for z in places]

        lines = [shapely.LineString(pairs((*bar, bar[-1]))) for bar in self.bars]
        return [*lines, *(shapely.make_valid(shapely.Polygon(pairs(p))) for p in self.plates)]

    def _convex_corners(self) -> Places:
        pieces = *self.bars, *self.plates
        if len(pieces) > 1 or (self.bars and len(pieces[0]) > 2):
            return ()
        corners = convex_hull(pieces[0])
        return corners if self.bars or len(pieces[0]) == 3 or corners == pieces[0] else ()


def united(skeletons: Iterable[Skeleton]) -> Skeleton:
    bars, plates = (
        tuple(p for each in kind for p in each) for kind in zip(*skeletons, strict=True)
    )
    return Skeleton(bars, plates)


def shortest_bar(first: Skeleton, second: Skeleton) -> Skeleton:
    """From one skeleton to another."""
    import shapely

    ends = (shapely.GeometryCollection(each.geometries()) for each in (first, second))
    return Skeleton((tuple(_places(shapely.shortest_line(*ends)).tolist()),))


def cross_more_often_than(most: int, sides: Sequence[tuple[complex, complex]]) -> bool:
    """Whether straight lines cross each other that often. Each crossing adds to an outline."""
    if math.comb(len(sides), 2) <= most:
        return False
    import shapely

    lines = np.asarray(shapely.linestrings(np.array(sides, complex)[..., None].view(float)))
    index = shapely.STRtree(lines)
    counts = (len(index.query(line, "crosses")) for line in lines)
    return any(twice > 2 * most for twice in accumulate(counts))


@lru_cache(maxsize=64)  # a drag leaves most slots as they are
def chords(curve: Curve) -> Places:
    """Places along a curve, from end to end."""
    if isinstance(curve, CubicSpline):
        return tuple(curve.line.tolist())
    count = 1 if isinstance(curve, Line) else CURVE_CHORDS
    return curve.start, *(curve.at(step / count) for step in range(1, count)), curve.end


@lru_cache(maxsize=4096)  # a drag leaves most links as they are
def convex_hull(places: Places) -> Places:
    """Its corners, anticlockwise, by Andrew's monotone chain."""
    ordered = sorted(set(places), key=lambda z: (z.real, z.imag))

    def side(along: Iterable[complex]) -> list[complex]:
        kept: list[complex] = []
        for z in along:
            while len(kept) > 1 and cross(kept[-1] - kept[-2], z - kept[-1]) <= 0:
                kept.pop()
            kept.append(z)
        return kept[:-1]

    return tuple(ordered if len(ordered) < 3 else side(ordered) + side(reversed(ordered)))


def moments(rings: Iterable[Ring]) -> Moments:
    """Of what the rings enclose, as a sum of signed triangles and sectors."""
    pieces: list[Moments] = []
    for ring in rings:
        for (start, sweep, centre), end in zip(ring, ring[1:] + ring[:1], strict=True):
            if sweep:
                pieces += _triangle(start, centre), _triangle(centre, end.start)
                pieces.append(_sector(centre, start - centre, sweep))
            else:
                pieces.append(_triangle(start, end.start))
    return Moments(*map(sum, zip(*pieces, strict=True)))


def sampled(ring: Ring, step: float) -> Iterator[complex]:
    """Places round a ring, at most `step` radians apart on its arcs."""
    for start, sweep, centre in ring:
        yield start
        if (count := math.ceil(sweep / step - 1e-9)) > 1:
            spoke, turn = start - centre, cmath.rect(1, sweep / count)
            for _ in range(1, count):
                spoke *= turn
                yield centre + spoke


def _rounded_convex(corners: Places, radius: float) -> Ring:
    if len(corners) == 1:
        return [Edge(corners[0] + side * radius, math.pi, corners[0]) for side in (1, -1)]
    ring = []
    for index, corner in enumerate(corners):
        before, after = corner - corners[index - 1], corners[(index + 1) % len(corners)] - corner
        if sweep := abs(cmath.phase(after / before)):
            ring.append(Edge(corner - 1j * radius * before / abs(before), sweep, corner))
        ring.append(Edge(corner - 1j * radius * after / abs(after)))
    return ring


def _with_arcs(
    ring: Complexes, centres: Complexes, index: "shapely.STRtree", radius: float
) -> Ring:
    """A ring whose last place repeats its first, with its runs of chords made true arcs again."""
    import shapely

    # Begin with the longest edge, so that no arc is cut in two at a crossing of chords.
    starts = np.roll(ring[:-1], -np.abs(np.diff(ring)).argmax())
    ends = np.roll(starts, -1)
    inside = (starts + ends) / 2 + 1j * radius * np.sign(ends - starts)
    nearest = index.nearest(shapely.points(inside.real, inside.imag))
    spokes = starts - centres[nearest], ends - centres[nearest]
    turns = np.angle(spokes[1] * spokes[0].conjugate())
    # Where the chords of two pieces cross, the ring dips inside their circle by up to the sag.
    depths = 1 - np.abs(spokes) / radius
    on_arc = ((depths > -ON_CIRCLE) & (depths < SAG)).all(axis=0) & (turns > 0)
    about = np.where(on_arc, nearest, ~np.arange(len(starts))).tolist()
    places, sweeps = starts.tolist(), turns.tolist()
    leaves, reaches = (depths < ON_CIRCLE).tolist()
    edges = []
    for centre, run in groupby(range(len(about)), about.__getitem__):
        steps = list(run)
        first = next((step for step in steps if leaves[step]), len(about))
        last = next((step for step in reversed(steps) if reaches[step]), -1)
        turned = math.inf
        for step in steps:
            if centre < 0 or not first <= step <= last:
                edges.append(Edge(places[step]))
            elif turned > 1.5 * math.pi and leaves[step]:  # a whole circle would have no chord
                turned = sweeps[step]
                edges.append(Edge(places[step], turned, complex(centres[centre])))
            else:
                turned += sweeps[step]
                edges[-1] = edges[-1]._replace(sweep=turned)
    return edges


def _places(geometry: "shapely.Geometry") -> Complexes:
    import shapely

    return as_places(shapely.get_coordinates(geometry))


def _triangle(a: complex, b: complex) -> Moments:
    """With its third corner at zero."""
    area = cross(a, b) / 2
    return Moments(
        area, area * (a + b) / 3, area * (abs(a) ** 2 + abs(b) ** 2 + abs(a + b) ** 2) / 12
    )


def _sector(centre: complex, spoke: complex, sweep: float) -> Moments:
    square = abs(spoke) ** 2
    area = sweep * square / 2
    own = square / 3 * spoke * (cmath.exp(1j * sweep) - 1) / 1j
    second = area * (square / 2 + abs(centre) ** 2) + 2 * (centre.conjugate() * own).real
    return Moments(area, own + area * centre, second)
