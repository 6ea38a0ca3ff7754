"""The flat parts of a linkage: each link's outline, holes and slots, where it is drawn."""

import cmath
import math
from dataclasses import dataclass
from itertools import combinations, groupby

import numpy as np
import shapely

from linkwork import limits
from linkwork.arrays import Complexes
from linkwork.errors import LinkworkError
from linkwork.formats.making.drawing import Contour, Hole, Shape, arc
from linkwork.model.linkage import METRES, Linkage
from linkwork.model.parts.links import Link
from linkwork.model.pitch_circles import PitchCircle, is_internal, pitch_circles

GROUND = "ground"
HOLE = 0.4  # the usual diameter, as a share of the width
WIDTHS = {"mm": (1, 2, 3, 4, 6, 8), "in": (1, 1.25, 2.5, 5, 7.5)}  # and their tens and tenths


@dataclass(frozen=True)
class Cut:
    """How wide the material is across a pin, and the diameter of its hole, in document units."""

    width: float
    hole: float

    def __post_init__(self) -> None:
        if not 0 < self.hole < self.width < math.inf:
            raise LinkworkError(
                f"holes of {self.hole:g} do not fit in links {self.width:g} wide: "
                "make the hole larger than zero and smaller than the width."
            )


def usual_cut(document: Linkage) -> Cut:
    """The stock's width, or a round one in proportion to the links, and holes that stay apart."""
    spans = [
        span
        for link in document.links.values()
        for a, b in zip(link.points, link.points[1:], strict=False)
        if (span := abs(document.at(a) - document.at(b)))
    ] or [0.1 / METRES[document.units]]
    wanted = min(float(np.median(spans)) / 6, 2 * min(spans))
    decade = 10.0 ** math.floor(math.log10(wanted))
    steps = WIDTHS["in" if document.units == "in" else "mm"]
    width = decade * max(step for step in steps if step * decade <= wanted * (1 + 1e-9))
    width = next((link.stock.width for link in document.links.values() if link.stock), width)
    return Cut(width, HOLE * width)


@dataclass(frozen=True)
class Slot:
    """The path of a pin's centre between two points. It turns by `sweep` radians on the way."""

    ends: tuple[str, str]
    start: complex
    end: complex
    sweep: float
    radius: float | None

    def distance(self, place: complex) -> float:
        path = _line(arc(self.start, self.end, self.sweep, pieces=512))
        return float(path.distance(shapely.Point(place.real, place.imag)))

    def contour(self, width: float) -> Contour:
        across = 0.5j * width * (self.end - self.start) / abs(self.end - self.start)
        first, last = (across * cmath.rect(1, sign * self.sweep / 2) for sign in (-1, 1))
        corners = [self.start - first, self.end - last, self.end + last, self.start + first]
        return Contour(
            "HOLES", np.array(corners), np.array([self.sweep, np.pi, -self.sweep, np.pi])
        )


@dataclass(frozen=True)
class Blank:
    """One part. `pinned` are those of its points that join it to something else."""

    name: str
    points: dict[str, complex]
    pinned: frozenset[str]
    slots: tuple[Slot, ...]
    outline: str
    gears: tuple[PitchCircle, ...]

    def holes(self, cut: Cut) -> dict[str, complex]:
        """Its points, but for those that a slot has already cut out."""
        return {
            name: at
            for name, at in self.points.items()
            if all(slot.distance(at) > cut.hole / 100 for slot in self.slots)
        }

    def shapes(self, cut: Cut) -> tuple[Shape, ...]:
        corners = np.array(list(self.points.values()))
        material = self._skeleton().buffer(cut.width / 2, quad_segs=32)
        rings = shapely.get_rings(shapely.get_parts(material))
        return (
            *(_with_arcs(_places(r), corners, cut.width / 2) for r in rings),
            *(slot.contour(cut.hole) for slot in self.slots),
            *(Hole(at, cut.hole / 2) for at in dict.fromkeys(self.holes(cut).values())),
            *(Hole(self.points[gear.centre], gear.radius, "PITCH") for gear in self.gears),
        )

    def clashes(self, cut: Cut) -> list[str]:
        """A sentence on each hole that would not hold its pin."""
        found = [
            f"In {self.name}, the holes of {a} and {b} run into each other."
            for (a, at), (b, other) in combinations(self.holes(cut).items(), 2)
            if 0 < abs(at - other) <= cut.hole
        ]
        for slot in self.slots:
            found += [
                f"In {self.name}, the hole of {name} opens into the slot {'–'.join(slot.ends)}."
                for name, at in self.points.items()
                if name in self.pinned and slot.distance(at) <= cut.hole
            ]
        return found

    def _skeleton(self) -> shapely.geometry.base.BaseGeometry:
        corners = np.array(list(self.points.values()))
        paths = [_line(arc(slot.start, slot.end, slot.sweep)) for slot in self.slots]
        if self.outline == "hull" or len(corners) < 3:
            return shapely.GeometryCollection([_line(np.tile(corners, 2)), *paths]).convex_hull
        body = _line(corners)
        if self.outline == "polygon":
            return shapely.union_all([shapely.make_valid(shapely.Polygon(body.coords)), *paths])
        return shapely.union_all([body, *paths])


def blanks(document: Linkage) -> list[Blank]:
    """Every link, and a ground plate with all the anchors unless a link already holds them."""
    links = list(document.links.items())
    if not links:
        raise LinkworkError("there is no link to make: draw one first.")
    anchors = tuple(name for name, point in document.points.items() if point.anchor)
    if len(anchors) > 1 and not any({*anchors} <= {*link.points} for _, link in links):
        links.append((GROUND, Link(anchors)))
    most = max(len(link.points) for _, link in links)
    limits.require_at_most(most, limits.HOLES, "holes in one part")
    joined = {slider.point for slider in document.sliders}
    seen: set[str] = set()
    for _, link in links:
        joined |= seen & {*link.points}
        seen.update(link.points)
    slots = dict.fromkeys(
        _slot(document, slider.along, slider.radius)
        for slider in document.sliders
        if document.at(slider.along[0]) != document.at(slider.along[1])
    )
    meshes = (gear for gear in document.gears if gear.ratio < 0 or is_internal(gear))
    toothed = [wheel for gear in meshes for wheel in pitch_circles(document, gear) if wheel.radius]
    return [
        Blank(
            name,
            {point: document.at(point) for point in link.points},
            frozenset(joined.intersection(link.points)),
            tuple(slot for slot in slots if {*slot.ends} <= {*link.points}),
            link.outline,
            tuple(wheel for wheel in toothed if wheel.link == name),
        )
        for name, link in links
    ]


def _slot(document: Linkage, ends: tuple[str, str], radius: float | None) -> Slot:
    if ends[0] > ends[1]:  # so that one slot is equal to itself from either end
        ends, radius = (ends[1], ends[0]), radius and -radius
    start, end = map(document.at, ends)
    sweep = 2 * math.asin(min(max(abs(end - start) / 2 / radius, -1), 1)) if radius else 0.0
    return Slot(ends, start, end, sweep, radius)


def _line(places: Complexes) -> shapely.LineString:
    return shapely.LineString(np.column_stack([places.real, places.imag]))


def _places(line: shapely.LineString) -> Complexes:
    return np.array([complex(*xy) for xy in line.coords])


def _with_arcs(ring: Complexes, centres: Complexes, radius: float) -> Contour:
    """A ring whose last place repeats its first, with its runs of chords made true arcs again."""
    on = np.isclose(abs(ring[:, None] - centres), radius, rtol=1e-7, atol=0)
    both = on[:-1] & on[1:]
    about = np.where(both.any(axis=1), both.argmax(axis=1), -1)
    spokes = ring[:-1] - centres[about], ring[1:] - centres[about]
    turns = np.where(about < 0, 0.0, np.angle(spokes[1] * spokes[0].conjugate()))
    corners, sweeps = [], []
    for _, run in groupby(
        range(len(about)), lambda edge: about[edge] if about[edge] >= 0 else ~edge
    ):
        edges = np.array(list(run))
        # A whole circle has no chord, so long arcs go in two halves.
        for part in np.array_split(edges, 2 if abs(turns[edges].sum()) > 1.5 * np.pi else 1):
            corners.append(ring[part[0]])
            sweeps.append(turns[part].sum())
    return Contour("OUTLINES", np.array(corners), np.array(sweeps))
