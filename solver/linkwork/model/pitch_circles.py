"""The pitch circles of gears and belts, sized to suit the ratio, which is all a document gives."""

from typing import NamedTuple

from linkwork.model.linkage import Linkage
from linkwork.model.parts.gears import Gear

PULLEYS = 0.6  # the two radii together, as a part of the distance between their centres


class PitchCircle(NamedTuple):
    """A pitch circle about a point of a link."""

    link: str
    centre: str
    radius: float


def pitch_circles(document: Linkage, gear: Gear) -> tuple[PitchCircle, PitchCircle]:
    """Both circles of a gear or belt. Those on one axle have no radius."""
    first, second = (_axle(document, gear, link) for link in gear.links)
    distance, ratio = abs(document.at(second) - document.at(first)), abs(gear.turns)
    if gear.turns < 0:
        radius = distance / (1 + ratio)
    elif is_internal(gear):
        radius = distance / abs(1 - ratio)
    else:
        radius = PULLEYS * distance / (1 + ratio)
    return PitchCircle(gear.links[0], first, radius * ratio), PitchCircle(
        gear.links[1], second, radius
    )


def is_internal(gear: Gear) -> bool:
    """With no teeth counted, a positive ratio is a ring if it has a carrier, and else a belt."""
    carried = gear.carrier is not None and not 2 / 3 < gear.turns < 3 / 2
    return gear.turns > 0 and (carried or bool(gear.teeth))


def _axle(document: Linkage, gear: Gear, link: str) -> str:
    points = document.links[link].points
    carried = document.links[gear.carrier].points if gear.carrier else ()
    return max(points, key=lambda name: (name in carried, document.points[name].anchor))
