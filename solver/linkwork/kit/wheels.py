"""The plates that roll on each other: gears, racks, cams, Geneva wheels and pulleys."""

import cmath
import math
from dataclasses import replace

import numpy as np
import shapely

from linkwork.geometry import genevas
from linkwork.geometry.outlines import Skeleton, united
from linkwork.geometry.teeth import DEDENDUM, gear_outline
from linkwork.kit.draft import Draft, dot, polygon
from linkwork.kit.links import on_one_shaft, rounded
from linkwork.kit.stack import Plate, Role, placement
from linkwork.model.base import Part
from linkwork.model.cam_shapes import cam_shape
from linkwork.model.parts.gears import Gear
from linkwork.model.parts.racks import Rack
from linkwork.model.pinions import pinion_of
from linkwork.model.pitch_circles import PitchCircle, pitch_circles
from linkwork.model.toothing import Wheel, rack_outline, toothed_wheels

BELT = 1.5  # mm of room on either side of one
FLANK = 16  # places on that of a tooth
DOWELS = 3  # that hold a ring gear to its link


def add_wheels(draft: Draft) -> None:
    document, toothed = draft.document, toothed_wheels(draft.document)
    wheels = dict.fromkeys(wheel for each in toothed.values() for wheel in each)
    names = {wheel: _add_gear(draft, wheel) for wheel in wheels}
    for index, gear in enumerate(document.gears):
        circles = pitch_circles(document, gear)
        if pair := toothed.get(Part("gears", index)):
            draft.meshes.append((names[pair[0]], names[pair[1]]))
        elif gear.geneva:
            _add_geneva(draft, gear, gear.geneva)
        elif circles[0].radius:
            _add_belt(draft, gear, circles)
        elif not on_one_shaft(document, gear):
            draft.notes.append(f"Add the gearing between {' and '.join(gear.links)}.")
    for index, rack in enumerate(document.racks):
        if pinions := toothed.get(Part("racks", index)):
            _add_rack(draft, rack, pinions[0], names[pinions[0]])
        else:
            if centre := pinion_of(document, rack).centre:
                _add_disc(draft, PitchCircle(rack.link, centre, abs(rack.radius)))
            draft.notes.append(f"Add the track or cord that {rack.link} rolls on.")
    for index, cam in enumerate(document.cams):
        profile = polygon(document.at(cam.about) + cam_shape(document, cam).outline(720)[0])
        title = f"{cam.name} cam" if cam.name else str(Part("cams", index))
        name = _mount(draft, Plate(title, "cam", draft.on(cam.link), profile), cam.link, cam.about)
        _add_roller(draft, cam.follower, Part("points", cam.follower), cam.roller, name)
        draft.notes.append(f"Keep {cam.follower} on its cam with a weight or a rubber band.")


def _mount(draft: Draft, wheel: Plate, link: str, centre: str) -> str:
    """A wheel that has room for all of its link's holes is that link. Any other shares its pin."""
    plain = draft.plates[link]
    room = wheel.shape.buffer(-draft.sizes.boss / 2)
    if plain.role == "link" and room.contains(plain.core):
        draft.plates[link] = replace(wheel, name=link)
        return link
    return draft.add(wheel, link, centre)


def _add_gear(draft: Draft, wheel: Wheel) -> str:
    link, centre, radius = wheel.circle
    at, width = draft.at(centre), draft.sizes.width
    spoke = cmath.rect(radius, wheel.angle)
    teeth = polygon(at + gear_outline(wheel.teeth, wheel.pressure_angle, FLANK) * spoke)
    plate = Plate(f"{link} gear", "gear", draft.on(link), teeth, wheel=wheel)
    if wheel.teeth > 0:
        return _mount(draft, plate, link, centre)
    rim = radius + DEDENDUM * wheel.module + width / 2
    places = [at + cmath.rect(rim, math.tau * step / DOWELS) for step in range(DOWELS)]
    dowels = [draft.add_point(f"{link} dowel", link, place) for place in places]
    for dowel in dowels:
        _reach(draft, link, at, dowel)
    ring = dot(at).buffer(rim + width / 2, 48).difference(teeth)
    return draft.add(replace(plate, name=f"{link} ring", core=ring), link, *dowels)


def _reach(draft: Draft, link: str, start: complex, point: str) -> None:
    """Give a link an arm to a new point."""
    plate, arm = draft.plates[link], Skeleton(((start, draft.at(point)),))
    if plate.skeleton:
        shape = united([plate.skeleton, arm])
        draft.plates[link] = rounded(link, plate.role, plate.on, shape, plate.radius)
        draft.holes[point][link] = "running"
    else:  # it is a wheel already
        centre = next(name for name, fits in draft.holes.items() if draft.at(name) == start)
        plate = rounded(f"{link} arm", "web", plate.on, arm, draft.sizes.width / 2)
        draft.add(plate, link, centre, point)


def _add_roller(draft: Draft, point: str, on: Part | None, radius: float, partner: str) -> None:
    roller = _disc(f"{point} roller", "roller", on, draft.at(point), max(radius, 1e-3))
    draft.meshes.append((partner, draft.add(roller, None, point)))


def _add_disc(draft: Draft, circle: PitchCircle) -> str:
    link, centre, radius = circle
    disc = _disc(f"{link} wheel", "wheel", draft.on(link), draft.at(centre), radius)
    return _mount(draft, disc, link, centre)


def _disc(name: str, role: Role, on: Part | None, at: complex, radius: float) -> Plate:
    return rounded(name, role, on, Skeleton(((at,),)), radius)


def _add_belt(draft: Draft, gear: Gear, circles: tuple[PitchCircle, ...]) -> None:
    pulleys = [_add_disc(draft, circle) for circle in circles]
    loop = shapely.union_all([draft.plates[name].shape for name in pulleys]).convex_hull.boundary
    belt = draft.add(Plate("belt", "wheel", draft.on(gear.carrier), loop, BELT), None)
    draft.belts.add(belt)
    draft.meshes += [(pulley, belt) for pulley in pulleys]
    draft.notes.append(f"Add a belt {loop.length:.0f} mm long round {' and '.join(gear.links)}.")


def _add_rack(draft: Draft, rack: Rack, wheel: Wheel, pinion: str) -> None:
    mounting = pinion_of(draft.document, rack)
    bar, at = draft.plates[str(mounting.bar)], draft.at(rack.point)
    shift, turn = placement(draft.motion, draft.on(mounting.carrier))
    path = placement(draft.motion, Part("points", rack.point))[0] + at
    travel = (((path - shift) / turn - at) / mounting.way).real
    teeth = polygon(rack_outline(draft.document, rack, wheel, [travel.min(), travel.max()]))
    draft.plates[bar.name] = Plate(bar.name, "rack", bar.on, bar.shape.union(teeth))
    draft.meshes.append((pinion, bar.name))
    if bar.role == "link":
        draft.bars.append((bar, pinion))


def _add_geneva(draft: Draft, gear: Gear, slots: int) -> None:
    (driver, centre, _), (wheel, axle, _) = pitch_circles(draft.document, gear)
    start, end, phase = draft.at(centre), draft.at(axle), math.radians(gear.phase)
    star, lock, pin = genevas.outlines(slots)
    crank = (end - start) * cmath.rect(1, phase)
    turn = cmath.rect(1, float(genevas.indexed(slots, np.array(phase))[0]))
    shape = polygon(end + (end - start) * turn * star)
    cross = _mount(draft, Plate(f"{wheel} star", "geneva", draft.on(wheel), shape), wheel, axle)
    disc = Plate(f"{driver} lock", "lock", draft.on(driver), polygon(start + crank * lock))
    draft.meshes.append((cross, draft.add(disc, driver, centre)))
    tip = draft.add_point(f"{driver} tip", driver, start + genevas.crank(slots) * crank)
    _reach(draft, driver, start, tip)
    _add_roller(draft, tip, draft.on(driver), pin * abs(crank), cross)
