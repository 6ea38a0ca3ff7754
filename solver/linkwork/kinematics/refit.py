"""Changing a drawing's dimensions, with the rest of it moving as little as it can."""

import cmath
import math
from collections.abc import Callable, Collection

from linkwork.errors import LinkworkError
from linkwork.kinematics.scaffold import Places, Scaffold
from linkwork.model.base import Part
from linkwork.model.edits.placing import moved
from linkwork.model.edits.slots import slot_curve
from linkwork.model.linkage import Linkage
from linkwork.model.parts.actuators import Actuator
from linkwork.model.parts.sliders import Slider
from linkwork.multibody.clusters import ROUNDING

SAME = 1e-10  # of the size: a point that has moved less keeps its digits
STRIDE = 0.15  # of the size: further than this in one step may be another assembly


def move_points(document: Linkage, targets: Places) -> Linkage:
    """Drag points. Lengths change, but locked links keep theirs and sliders stay in their slots."""
    links, sliders, followers = _entangled(document, targets)
    if not links and not sliders:
        return moved(document, targets)
    drawn = places_of(document)

    def tied(places: Places, free: Collection[str]) -> Scaffold:
        scaffold = Scaffold(document, places, drawn.keys() - free)
        for name in links:
            scaffold.keep_shape(Part("links", name), shape_of(document, name))
        for index in sliders:
            scaffold.keep_in_slot(index)
        return scaffold

    # Without locks, the slots go where they are dragged and the sliders then find them.
    pins = {document.sliders[index].point for index in sliders}
    scaffold = tied({**drawn, **targets}, pins)
    if links or len(scaffold.stops) < len(sliders) or not scaffold.project():
        scaffold = tied(drawn, {*targets, *followers})
        if not scaffold.project():
            raise LinkworkError("A slider cannot reach its slot: unlock a link, or move the slot.")
        if targets:
            scaffold.steer(targets)
    if overruns := scaffold.overruns():
        for overrun in overruns:
            scaffold.keep_at_end(*overrun)
        if not scaffold.project():
            raise LinkworkError("A slider would leave its slot: lengthen the slot.")
    return placed(document, scaffold.places, scaffold.multibody.size, targets)


def set_length(document: Linkage, start: str, end: str, length: float) -> Linkage:
    """Put two points this far apart, keep the other lengths, and reassemble nearby."""
    a, b = document.at(start), document.at(end)
    if not 0 < length < math.inf or a == b:
        raise LinkworkError("A length must be above zero, and between two separate points.")

    def ties(share: float, places: dict[str, complex], hold: bool) -> Scaffold:
        span = abs(b - a) + share * (length - abs(b - a))
        if document.points[start].anchor and document.points[end].anchor:
            places = {**places, end: a + (b - a) * span / abs(b - a)}
        shapes = {
            name: _stretched(shape_of(document, name), start, end, span)
            for name, link in document.links.items()
            if {start, end} <= set(link.points)
        }
        scaffold = tied_whole(document, places, hold, shapes, {start, end})
        scaffold.keep_apart(Part("points", end), start, end, span)
        return scaffold

    wanted = f"{start} and {end} cannot be {length:g} {document.units} apart"
    return _gradually(document, ties, start, wanted)


def set_angle(document: Linkage, link: str, degrees: float) -> Linkage:
    """Turn a link to this angle, from its first point to its second, and keep every length."""
    start, *others = document.links[link].points
    if not others or not (drawn := document.at(others[0]) - document.at(start)):
        raise LinkworkError(f"{link} needs two separate points to have an angle.")
    turn = cmath.phase(cmath.rect(1, math.radians(degrees)) / drawn)

    def ties(share: float, places: dict[str, complex], hold: bool) -> Scaffold:
        scaffold = tied_whole(document, places, hold, {}, set(document.links[link].points))
        heading = drawn * cmath.rect(1, share * turn)
        scaffold.keep_heading(Part("links", link), start, others[0], heading)
        return scaffold

    longest = min(1.0, 0.2 / max(abs(turn), 1e-9))
    return _gradually(document, ties, start, f"{link} cannot turn to {degrees:g}°", longest)


def places_of(document: Linkage) -> dict[str, complex]:
    return {name: document.at(name) for name in document.points}


def shape_of(document: Linkage, link: str) -> dict[str, complex]:
    return {name: document.at(name) for name in document.links[link].points}


def placed(document: Linkage, places: Places, size: float, *neat: Places) -> Linkage:
    """The document with its points in new places, rid of the noise in their last digits."""
    changed = {}
    for name, place in places.items():
        nearby = (each[name] for each in (*neat, {name: document.at(name)}) if name in each)
        place = next((other for other in nearby if abs(other - place) < SAME * size), place)
        if place != document.at(name):
            changed[name] = place
    return moved(document, changed)


def tied_whole(
    document: Linkage,
    places: Places,
    hold_inputs: bool,
    shapes: dict[str, dict[str, complex]],
    edited: set[str],
) -> Scaffold:
    """Every link and slot, with some links in new `shapes`. Inputs hold as they are in `places`,
    if asked, except a motor or an actuator that the `edited` points are all of."""
    anchors = [name for name, point in document.points.items() if point.anchor]
    scaffold = Scaffold(document, places, anchors)
    for name, link in document.links.items():
        if not set(anchors).issuperset(link.points):
            scaffold.keep_shape(Part("links", name), shapes.get(name) or shape_of(document, name))
    for index in range(len(document.sliders)):
        scaffold.keep_in_slot(index)
    for index, drive in enumerate(document.inputs if hold_inputs else ()):
        part = Part("inputs", index)
        if isinstance(drive, Actuator):
            a, b = drive.between
            if {a, b} != edited:
                scaffold.keep_apart(part, a, b, abs(places[a] - places[b]))
        elif drive.against is None and (
            drive.link in shapes or edited != {*document.links[drive.link].points}
        ):
            arms = {n: places[n] - places[drive.about] for n in document.links[drive.link].points}
            if tip := next((name for name, arm in arms.items() if arm), None):
                scaffold.keep_heading(part, drive.about, tip, arms[tip])
    return scaffold


def _gradually(
    document: Linkage,
    ties: Callable[[float, dict[str, complex], bool], Scaffold],
    pivot: str,
    wanted: str,
    longest: float = 1.0,
) -> Linkage:
    """Make a change in small shares, so that the assembly stays the same.

    First with the pivot and the inputs still, then with the pivot free, then with both free.
    """
    for hold_pivot, hold_inputs in ((True, True), (False, True), (False, False)):
        places, done, share = places_of(document), 0.0, longest
        while done < 1 and share > 1e-4:
            scaffold = ties(min(1.0, done + share), places, hold_inputs)
            scaffold.held |= {scaffold.multibody.node_of[pivot]} if hold_pivot else set()
            fits, size = scaffold.project(), scaffold.multibody.size
            moves = (abs(place - places[name]) for name, place in scaffold.places.items())
            if (
                fits
                and max(moves) < STRIDE * max(size, _extent(places))
                and not scaffold.overruns()
            ):
                places, done, share = scaffold.places, done + share, min(longest, 2 * share)
            else:
                share /= 4
        if done >= 1:
            return placed(document, places, size)
    cause = (
        "a slider would leave its slot"
        if fits and scaffold.overruns()
        else "the links would not meet"
    )
    raise LinkworkError(f"{wanted}: {cause}.")


def _extent(places: Places) -> float:
    first = next(iter(places.values()))
    return max(abs(place - first) for place in places.values()) / 4


def _stretched(shape: Places, start: str, end: str, length: float) -> dict[str, complex]:
    """A link with one side changed. Its other points keep their distances from both ends of that
    side; those in line with it keep their distance from the first."""
    base = shape[end] - shape[start]
    stretched = {}
    for name, place in shape.items():
        local = (place - shape[start]) * abs(base) / base
        if name == end:
            local = complex(length)
        elif abs(local.imag) > 1e-6 * abs(base):
            along = (abs(local) ** 2 - abs(place - shape[end]) ** 2 + length**2) / (2 * length)
            if abs(along) > abs(local):
                raise LinkworkError(
                    f"{start}, {end} and {name} would not make a triangle:"
                    " change another side first."
                )
            local = complex(along, math.copysign(math.sqrt(abs(local) ** 2 - along**2), local.imag))
        stretched[name] = local
    return stretched


def _entangled(document: Linkage, targets: Places) -> tuple[list[str], list[int], set[str]]:
    """The locked links and the sliders that a drag affects, and the points that must follow it."""
    off = [index for index, slider in enumerate(document.sliders) if _is_off(document, slider)]
    moving = {*targets, *(document.sliders[index].point for index in off if not targets)}
    while True:
        links = [n for n, k in document.links.items() if k.locked and moving.intersection(k.points)]
        sliders = [i for i, s in enumerate(document.sliders) if moving & {s.point, *s.along}]
        joined = {point for name in links for point in document.links[name].points}
        more = {point for point in joined if not document.points[point].anchor}
        more |= {document.sliders[index].point for index in sliders}
        if more <= moving:
            return links, sliders, moving
        moving |= more


def _is_off(document: Linkage, slider: Slider) -> bool:
    track, pin = slot_curve(document, slider), document.at(slider.point)
    return abs(track.nearest(pin) - pin) > ROUNDING * abs(track.end - track.start) > 0
