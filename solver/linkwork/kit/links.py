"""The plates of the base and the links, their slots, and crankshafts that are built up."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from shapely.ops import substring

from linkwork import limits
from linkwork.errors import LinkworkError
from linkwork.geometry.outlines import Places, Skeleton, chords, convex_hull, cross_more_often_than
from linkwork.kinematics.motion import Motion
from linkwork.kit.draft import KitDraft, dot, pairs
from linkwork.kit.sizes import WALL
from linkwork.kit.stack import Plate, placement
from linkwork.model.base import Part
from linkwork.model.edits.names import unused
from linkwork.model.edits.slots import slot_curve
from linkwork.model.linkage import Linkage
from linkwork.model.parts.gears import on_one_shaft
from linkwork.model.parts.links import Link
from linkwork.model.parts.sliders import Slider, slot_link
from linkwork.model.skeletons import skeleton

OVERRUN = 0.5  # mm of a shortened slot, past its pin's travel


class Web(NamedTuple):
    """A `shape` that stands for a `crank`, or for some of it."""

    crank: str
    shape: Link


def anchors_of(document: Linkage) -> list[str]:
    return [name for name, point in document.points.items() if point.anchor and not point.road]


def base_name(document: Linkage) -> str:
    """A link that holds every anchor is the base."""
    anchors = set(anchors_of(document))
    if not anchors:
        raise LinkworkError("Nothing is fixed, so there is no base to build on: anchor a joint.")
    frames = (name for name, link in document.links.items() if anchors <= {*link.points})
    return next(frames if len(anchors) > 1 else iter(()), unused("base", document.links))


def shafts(document: Linkage) -> dict[str, list[str]]:
    """For each link, all that turn as one with it, in the document's order."""
    found = {name: [name] for name in document.links}
    for gear in (gear for gear in document.gears if on_one_shaft(document, gear)):
        joined = {name for link in gear.links for name in found[link]}
        found |= {each: [name for name in document.links if name in joined] for each in joined}
    return found


def legs_of(document: Linkage) -> dict[str, str]:
    """For each link, one that stands for its leg. Only the ground and the cranks join two legs."""
    turning, legs = shafts(document), {name: name for name in document.links}
    cranks = {name for motor in document.motors() for name in turning[motor.link]}
    for name, point in document.points.items():
        joined = [legs[link] for link in document.links_at(name) if link not in cranks]
        if not point.anchor:
            legs |= {link: joined[0] for link, leg in legs.items() if leg in joined}
    return legs


def built_up(document: Linkage, motion: Motion) -> dict[str, Web]:
    """Each shaft with several crank pins as webs, from its pivot to one pin and on to the next.

    No shaft is then left between the cranks, so rods can sweep across its line.
    """
    whole = {link for _, item in document.couplings() for link in item.shaped(document)}
    whole |= {slot_link(document, slider) or "" for slider in document.sliders}
    sliding, webs = {slider.point for slider in document.sliders}, dict[str, Web]()
    for name, cranks in shafts(document).items():
        start = centre = document.pivot(name)
        throws = {
            point: crank
            for crank in cranks
            for point in document.links[crank].points
            if point != centre and (point in sliding or document.bodies_at(point)[1:])
            if crank not in whole
        }
        anchored = any(document.points[point].anchor for point in throws)
        if not start or name != cranks[0] or len(throws) < 2 or anchored:
            continue
        if np.ptp(motion.angle(Part("links", name))) < np.pi:
            continue  # it only rocks
        for point, crank in throws.items():
            link, title = document.links[crank], crank
            spare = [each for each in link.points if each != centre and each not in throws]
            if crank in webs:
                title, spare = unused(f"{crank} web", {*document.links, *webs}), []
            webs[title], start = Web(crank, Link((start, point, *spare), stock=link.stock)), point
    return webs


def add_links(draft: KitDraft, webs: Mapping[str, Web]) -> None:
    """The base, then each link, or the `webs` that stand for it."""
    document, width = draft.document, draft.sizes.width
    frame = document.links.get(draft.base)
    fixed = frame.points if frame else anchors_of(document)
    slots = (each for each in document.sliders if _slotted(draft, each) == draft.base)
    lines = [z for each in slots for z in chords(slot_curve(document, each))]
    hull = convex_hull((*map(document.at, fixed), *lines))
    shape = Skeleton(plates=(hull,)) if len(hull) > 2 else Skeleton((hull,))
    draft.add(rounded(draft.base, "base", None, shape, width), draft.base, *fixed)
    plain = {name: Web(name, link) for name, link in document.links.items()}
    for name, (owner, link) in {**plain, **webs}.items():
        if name != draft.base:
            role = "web" if name in webs else "link"
            radius = (link.stock.width if link.stock else width) / 2
            plate = rounded(name, role, draft.on(owner), skeleton(document, link), radius)
            draft.add(plate, owner, *link.points)


def rounded(name: str, role: str, on: Part | None, shape: Skeleton, radius: float) -> Plate:
    sides = [ends for each in (*shape.bars, *shape.plates) for ends in pairwise(each)]
    if cross_more_often_than(most := limits.KIT_CROSSINGS, sides):
        problem = f"The outline of {name} crosses itself over {most:,} times, too often for a kit"
        raise LinkworkError(f"{problem}: list its points in order, or make it a hull.")
    pieces = shapely.make_valid(shape.geometries())  # a line of no length becomes a point
    return Plate(name, role, on, shapely.union_all(pieces), radius, shape)


def add_slots(draft: KitDraft) -> None:
    """A slot that would open into a hole is cut only as far as its pins go."""
    sharing: dict[object, list[Slider]] = {}
    for slider in draft.document.sliders:
        draft.holes[slider.point][_slotted(draft, slider)] = "slot"
        sharing.setdefault((slider.slot, abs(slider.radius or 0)), []).append(slider)
    for sliders in sharing.values():
        plate = draft.plates[_slotted(draft, sliders[0])]
        line = shapely.LineString(pairs(chords(slot_curve(draft.document, sliders[0]))))
        if line.is_closed:
            problem = f"The slot in {plate.name} is a loop, so its middle would fall out"
            draft.fault(problem, "open it, or use a cam", complex(*line.coords[0]), plate.name)
        elif any(_opened(draft, plate, line)):
            line = _travelled(draft, plate, line, [each.point for each in sliders])
        for point in _opened(draft, plate, line):
            problem = f"In {plate.name}, the hole of {point} opens into a slot"
            remedy = "move them apart, or use thinner pins"
            draft.fault(problem, remedy, draft.at(point), plate.name)
        middle: Places = tuple(complex(*each) for each in line.coords)
        draft.plates[plate.name] = replace(plate, slots=(*plate.slots, middle))


def _slotted(draft: KitDraft, slider: Slider) -> str:
    if any(draft.document.points[end].road for end in slider.along):
        raise LinkworkError(f"The slot of {slider.point} rides on the road: fix it, to make a kit.")
    return slot_link(draft.document, slider) or draft.base


def _opened(draft: KitDraft, plate: Plate, line: shapely.LineString) -> Iterator[str]:
    least = draft.sizes.pin + draft.sizes.running + WALL
    for point, fits in draft.holes.items():
        pinned = len(fits) > 1 and fits.get(plate.name, "slot") != "slot"
        if pinned and line.distance(dot(draft.at(point))) < least:
            yield point


def _travelled(
    draft: KitDraft, plate: Plate, line: shapely.LineString, points: list[str]
) -> shapely.LineString:
    shift, turn = placement(draft.motion, plate.on)
    paths = [placement(draft.motion, Part("points", name))[0] + draft.at(name) for name in points]
    seen = ((np.array(paths) - shift) / turn).ravel()
    along = shapely.line_locate_point(line, shapely.points(pairs(seen)))
    cut = substring(line, max(float(along.min()) - OVERRUN, 0), float(along.max()) + OVERRUN)
    return shapely.LineString(cut.coords)
