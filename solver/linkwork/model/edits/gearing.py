"""Adding cams, racks and Geneva wheels, with sizes that suit the drawing."""

import cmath
import math

import numpy as np
from msgspec.structs import replace

from linkwork.errors import LinkworkError
from linkwork.geometry.cams import Swing
from linkwork.model.base import Part
from linkwork.model.edits.drives import add_gear
from linkwork.model.edits.parts import add, change, links_at, xy
from linkwork.model.followers import follower_slot, guide_of, rail_of, slot_link
from linkwork.model.guard import edit
from linkwork.model.linkage import Linkage
from linkwork.model.parts.cams import Cam
from linkwork.model.parts.links import Link
from linkwork.model.parts.points import Point
from linkwork.model.parts.racks import Rack
from linkwork.model.parts.sliders import Slider
from linkwork.model.pinions import pinion_of
from linkwork.model.pitch_circles import pitch_circles
from linkwork.model.programs import Segment

# Of a new cam, as shares of the follower's distance from its axis
ROLLER, LIFT = 0.16, 0.4
SHOES, GUIDE = (0.9, 1.3), (0.6, 2.3)  # beyond the follower
SWING = 25.0  # degrees, at the most
# Of a new rack, as shares of its distance from the pinion's centre
PITCH, BAR, ROOM = 0.75, 0.7, 3.2
SLOTS = 4


@edit(link="links", follower="points")
def add_cam(document: Linkage, link: str, follower: str) -> tuple[Linkage, Part]:
    """A cam that lifts a point and lets it back. One that nothing guides gets a stem in a slot."""
    if not (about := document.pivot(link)):
        raise LinkworkError(f"A cam turns about an anchor, and {link} has none.")
    if {link, None} & {*document.bodies_at(follower)}:
        raise LinkworkError(f"{follower} cannot follow a cam on {link}: it must be free to move.")
    if any(cam.follower == follower for cam in document.cams):
        raise LinkworkError(f"{follower} follows a cam already.")
    spoke = document.at(follower) - document.at(about)
    if not spoke:
        raise LinkworkError(f"{follower} is on the axis of the cam: move it away.")
    cam = Cam(link, about, follower, _round(ROLLER * abs(spoke)), ())
    if not (cam.arm(document) or follower_slot(document, follower)):
        document = _with_stem(document, follower, spoke)
    guide = guide_of(document, cam)
    outwards = float((guide.direction(np.array(spoke)) / spoke).real * abs(spoke))
    lift = math.copysign(LIFT * abs(spoke), outwards)
    if isinstance(guide, Swing):
        lift = max(-SWING, min(SWING, math.degrees(lift / abs(guide.place - guide.pivot))))
    elif slot := follower_slot(document, follower):
        end = document.at(slot.along[lift > 0])
        shoes = (each.point for each in document.sliders if each.slot == slot.slot)
        room = min(abs(end - document.at(shoe)) for shoe in shoes)
        lift = math.copysign(min(abs(lift), 0.9 * room), lift)
    rise, dwell = Segment("cycloidal", 120.0, _round(lift)), Segment("dwell", 60.0)
    program = rise, dwell, replace(rise, move=-rise.move), dwell
    return add(document, "cams", replace(cam, program=program))


@edit(link="links", bar="links")
def add_rack(document: Linkage, link: str, bar: str) -> tuple[Linkage, Part]:
    """Mesh a link with teeth on a `bar` that slides."""
    if not (rail := rail_of(document, bar)):
        raise LinkworkError(f"A rack slides without turning: give {bar} two joints in one slot.")
    if any(old.link == link and bar in links_at(document, old.point) for old in document.racks):
        raise LinkworkError(f"{link} and {bar} are geared together already.")
    pinion = pinion_of(document, rack := Rack(link, rail.point, 1.0))
    if not pinion.centre or pinion.rolls:
        base = slot_link(document, rail) or "the ground"
        raise LinkworkError(f"A pinion must turn about a pin on {base}, and {link} does not.")
    apart = ((document.at(pinion.centre) - document.at(rail.point)) / pinion.way).imag
    if abs(apart) < 1e-6 * abs(document.at(pinion.centre) - document.at(rail.point)) or not apart:
        raise LinkworkError(f"{pinion.centre} is in line with the rack: move it to one side.")
    return add(document, "racks", replace(rack, radius=_round(PITCH * apart)))


@edit(link="links")
def add_new_rack(document: Linkage, link: str, place: complex) -> tuple[Linkage, Part]:
    """Mesh a link with a new bar, which slides square to the line from its anchor to a place."""
    if not (centre := document.pivot(link)) or place == document.at(centre):
        raise LinkworkError(f"A new rack lies beside a pinion on an anchor, which {link} is not.")
    along = 1j * (place - document.at(centre))
    document, shoes = _in_new_slot(document, place, along, (-BAR, BAR), (-ROOM, ROOM))
    document, bar = add(document, "links", Link(shoes))
    return add_rack(document, link, str(bar.key))


@edit(centre="points")
def add_rolling_wheel(document: Linkage, centre: str, rim: complex) -> tuple[Linkage, Part]:
    """Put a wheel on a joint in a straight slot, to roll on the line through a place on its rim."""
    document, wheel = add(document, "links", Link((centre,)))
    rack = Rack(str(wheel.key), centre, 1.0)
    left = ((rim - document.at(centre)) / pinion_of(document, rack).way).imag
    if not left:
        raise LinkworkError("A wheel rolls on a line beside its slot: choose a place to one side.")
    return add(document, "racks", replace(rack, radius=_round(left, 3)))


@edit(driver="links", wheel="links")
def add_geneva(document: Linkage, driver: str, wheel: str) -> tuple[Linkage, Part]:
    """Index one link by another."""
    document, part = add_gear(document, driver, wheel)
    return as_geneva(document, int(part.key)), part


@edit(index="gears")
def as_geneva(document: Linkage, index: int) -> Linkage:
    """Make a gear a Geneva drive, with its pin along the driver's crank if that has one."""
    gear = document.gears[index]
    centre, other = (document.at(circle.centre) for circle in pitch_circles(document, gear))
    if centre == other:
        raise LinkworkError("A Geneva wheel and its driver need separate centres.")
    crank = max((document.at(p) - centre for p in document.links[gear.links[0]].points), key=abs)
    phase = round(math.degrees(cmath.phase(crank / (other - centre))), 10) if crank else -90.0
    return change(document, Part("gears", index), ratio=None, teeth=None, geneva=SLOTS, phase=phase)


def _with_stem(document: Linkage, follower: str, spoke: complex) -> Linkage:
    document, shoes = _in_new_slot(document, document.at(follower), spoke, SHOES, GUIDE)
    return add(document, "links", Link((follower, *shoes)))[0]


def _in_new_slot(
    document: Linkage,
    origin: complex,
    way: complex,
    shoes: tuple[float, float],
    ends: tuple[float, float],
) -> tuple[Linkage, tuple[str, ...]]:
    """Two new joints in a new fixed slot, each some share of a way from an origin."""
    names = []
    for share in (*shoes, *ends):
        document, point = add(document, "points", Point(xy(origin + share * way), share in ends))
        names.append(str(point.key))
    for shoe in names[:2]:
        document, _ = add(document, "sliders", Slider(shoe, tuple(names[2:])))
    return document, tuple(names[:2])


def _round(size: float, digits: int = 2) -> float:
    return float(f"{size:.{digits}g}")
