"""A cam's shape, from its program, and where that shape is at its worst."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from linkwork.arrays import Floats
from linkwork.errors import LinkworkError
from linkwork.geometry.cams import CamShape, Guide
from linkwork.geometry.sections import Sectioned, summit
from linkwork.model.followers import guide_of
from linkwork.model.linkage import Linkage
from linkwork.model.notation import show
from linkwork.model.parts.cams import Cam
from linkwork.model.travels import travel_of

TYPED = 1e-9  # of a turn, or of the lift: by how much a program may fail to close
MOST_NAMED = 3  # stretches of a cam, in one finding


class Extreme(NamedTuple):
    """A value, and the degrees into the cam's program at which it has it."""

    value: float
    angle: float


def cam_shape(document: Linkage, cam: Cam) -> CamShape:
    """Raises if the cam cannot give its follower that motion."""
    name, spans = f"The cam of {cam.follower}", sum(segment.span for segment in cam.program)
    if not document.hinges(cam.link, None, cam.about) or document.points[cam.about].road:
        raise LinkworkError(f"{name} has no fixed axis: anchor {cam.link} at {cam.about}.")
    if cam.link in document.bodies_at(cam.follower):
        raise LinkworkError(f"{name} carries its own follower: take it off {cam.link}.")
    if abs(spans - 360) > TYPED * 360:
        raise LinkworkError(f"{name} has spans of {spans:.10g}° in all: make them add up to 360°.")
    lift, guide = travel_of(cam.program), guide_of(document, cam)
    if abs(lift.advance) > TYPED * np.ptp(lift(lift.knots)):
        unit = "°" if cam.arm(document) else f" {document.units}"
        raise LinkworkError(
            f"{name} leaves it {lift.advance:.6g}{unit} from where it began: make the moves add up"
            " to zero."
        )
    shape, lost, nearest = _shape(lift, cam.phase, guide, cam.roller)
    if lost:
        raise LinkworkError(
            f"{cam.follower} loses its cam {lost}, where it has passed the axis: enlarge the base"
            " circle, or move it less far."
        )
    if nearest <= cam.roller:
        raise LinkworkError(
            f"The roller of {cam.follower} would reach the cam's axis: make it smaller."
        )
    return shape


def uncut(document: Linkage, cam: Cam) -> CamShape:
    """The shape that a cam's numbers give, whether or not it would work."""
    return CamShape(travel_of(cam.program), cam.phase, guide_of(document, cam), cam.roller)


def covered(document: Linkage, cam: Cam) -> list[str]:
    """The points of a cam's link that lie within its profile. If all do, it is the whole link."""
    corners = document.at(cam.about) + cam_shape(document, cam).outline()[0]

    def is_inside(point: str) -> bool:
        spokes = corners - document.at(point)
        return bool(abs(np.angle(np.roll(spokes, 1) * spokes.conj()).sum()) > np.pi)

    return list(filter(is_inside, document.links[cam.link].points))


@lru_cache(maxsize=32)  # each step of a drag compiles it several times
def _shape(
    lift: Sectioned, phase: float, guide: Guide, roller: float
) -> tuple[CamShape, str, float]:
    """With where its follower has passed the axis, if it has, and how near to that it comes."""
    shape = CamShape(lift, phase, guide, roller)
    lifts = shape.lifts(shape.turn(np.append(shape.angles, phase)))[0]
    places = guide.lifted([lifts[:-1] - lifts[-1]])[0]
    away = shape.outwards * (places.conj() * guide.direction(places)).real
    return (
        shape,
        stretches(shape.angles, 1e-9 * np.abs(places).max() - away),
        float(np.abs(places).min()),
    )


@lru_cache(maxsize=32)
def flaws(shape: CamShape, follower: str, units: str) -> list[tuple[str, str]]:
    """What is wrong with a cam that runs all the same, each with its remedy."""
    return list(_flaws(shape, f"The cam of {follower}", units))


def _flaws(shape: CamShape, name: str, units: str) -> Iterator[tuple[str, str]]:
    corners, gains = shape.corners
    if len(corners):
        where = " and ".join(f"{angle:.4g}°" for angle in corners[:MOST_NAMED])
        problem = f"{name} changes its speed in no time at {where}, where forces are unbounded"
        undercut = shape.roller and (shape.outwards * gains < 0).any()
        yield problem + " and it is undercut" * bool(undercut), "put a speed ramp there"
    excess = shape.roller * shape.curvature(shape.turn(shape.angles)) - 1
    if (
        excess.max() > -0.1
        and (tightest := _summit(shape, shape.curvature)).value * shape.roller > 1
    ):
        where = stretches(shape.angles, excess) or f"at {tightest.angle:.0f}°"
        remedy = (
            f"enlarge the base circle, or use a roller under {show(1 / tightest.value, units, 3)}"
        )
        yield f"{name} is undercut {where}", remedy


@lru_cache(maxsize=32)
def worst_pressure_angle(shape: CamShape) -> Extreme:
    """In degrees."""
    value, angle = _summit(shape, shape.pressure_angle)
    return Extreme(math.degrees(value), angle)


@lru_cache(maxsize=32)
def least_radius(shape: CamShape) -> Extreme:
    """The profile's least radius of curvature where it is convex. Undercut makes it negative."""
    corners, gains = shape.corners
    for angle in corners[shape.outwards * gains < 0].tolist():
        return Extreme(-shape.roller, angle)
    curvature, angle = _summit(shape, shape.curvature)
    return Extreme(1 / curvature - shape.roller, angle)


def _summit(shape: CamShape, measure: Callable[[Floats], Floats]) -> Extreme:
    return Extreme(*summit(lambda degrees: measure(shape.turn(degrees)), shape.angles))


def stretches(degrees: Floats, values: Floats) -> str:
    """Where in a turn, from 0 to 360°, some values are above zero: "from 80° to 110°", or ""."""
    above = values > 0
    if above.all():
        return "all the way round"
    edges = np.flatnonzero(above[1:] != above[:-1])
    share = values[edges] / (values[edges] - values[edges + 1])
    crossings = (degrees[edges] + share * np.diff(degrees)[edges]).tolist()
    crossings = [0.0] * int(above[0]) + crossings + [360.0] * int(above[-1])
    if above[0] and above[-1]:
        crossings = [*crossings[2:-1], crossings[1]]
    pairs = list(zip(crossings[::2], crossings[1::2], strict=True))
    ends = [(f"{start:.0f}°", f"{end:.0f}°") for start, end in pairs[:MOST_NAMED]]
    named = [f"from {start} to {end}" if start != end else f"at {start}" for start, end in ends]
    return " and ".join([*named, *["elsewhere"] * (len(pairs) > MOST_NAMED)])
