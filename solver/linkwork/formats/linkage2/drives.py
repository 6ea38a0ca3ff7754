"""Linkage's motors, actuators, gears and chains. Its positive rpm is clockwise."""

from collections.abc import Iterator

from linkwork.formats.linkage2.bodies import Bodies
from linkwork.formats.linkage2.markup import Tag
from linkwork.formats.linkage2.source import Connector, Link
from linkwork.model.parts.actuators import Actuator
from linkwork.model.parts.gears import Gear
from linkwork.model.parts.motors import Rotary

DEFAULT_CPM = 15.0


def motors(bodies: Bodies) -> Iterator[Rotary]:
    """One input to a motor. Further links on that motor are tied to the first, to turn alike."""
    notes = bodies.source.notes
    for motor in bodies.source.connectors:
        if not motor.tag.flag("input"):
            continue
        if not (motor.anchor and motor.simulated):
            notes.add("Not a motor, since it is no anchor of the mechanism", motor)
        elif turned := _turned(bodies, motor):
            first, *others = turned
            bodies.ties += [Gear((first, other), 1.0) for other in others]
            yield _rotary(first, motor)
        else:
            notes.add("The motor is left out, since it turns nothing", motor)


def _turned(bodies: Bodies, motor: Connector) -> list[str]:
    links = [link for link in motor.links if link.simulated and not link.grounded]
    if len(motor.links) > 1:
        links = [link for link in links if link.gear or len(link.members) > 1]
    return [name for name in dict.fromkeys(map(bodies.of, links)) if name not in bodies.fixed]


def _rotary(link: str, motor: Connector) -> Rotary:
    rpm, swing = -motor.tag.number("rpm"), max(motor.tag.number("limitangle"), 0.0)
    phase = _phase(motor.tag.number("startoffset"), swing)
    if motor.tag.flag("alwaysmanual") or not rpm:
        # At rest there is no direction; half a round trip on, the other one has the same range.
        rpm, phase = 0.0, (phase + 0.5) % 1 if swing and rpm < 0 else phase
    return Rotary(link, motor.name, rpm, swing=swing, phase=phase)


def _phase(covered: float, one_way: float) -> float:
    return covered / (2 * one_way) % 1 if one_way else 0.0


def actuators(bodies: Bodies) -> Iterator[Actuator]:
    source = bodies.source
    for link in source.links:
        if not (link.simulated and link.actuator):
            continue
        if link.grounded:
            source.notes.add("The actuator is left out, since both its ends are anchors", link)
            continue
        if link.caption and not bodies.has(link):
            source.notes.cosmetic("An actuator is known by its ends here, and loses its name", link)
        base, rod = link.members
        half = abs(rod.at - base.at) / source.scale / 2
        throw, cpm = abs(link.tag.number("throw", half)), link.tag.number("cpm", DEFAULT_CPM)
        yield Actuator(
            (base.name, rod.name),
            stroke=source.scale * (throw if cpm >= 0 else -throw),
            cpm=0.0 if link.tag.flag("alwaysmanual") else abs(cpm),
            law="linear",
            phase=_phase(link.tag.number("startoffset"), throw),
        )


def meshes(bodies: Bodies) -> Iterator[Gear]:
    source = bodies.source
    latest: dict[frozenset[Link], tuple[Tag, Link, Link]] = {}
    for ratio in source.root.first("ratios").all("ratio"):
        ends = ratio.all("link")[:2]
        links = [source.link(end) for end in ends if end.number("size") > 0]
        gears = [link for link in links if link and link.gear and link.simulated and link.members]
        if len(set(gears)) == 2:
            latest[frozenset(gears)] = ratio, gears[0], gears[1]
        else:
            remark = "Left out, since it does not join two gears with sizes"
            source.notes.add(remark, f"the ratio on line {ratio.line}")
    for ratio, first, second in latest.values():
        pair = f"{first} with {second}"
        a, b = first.members[0], second.members[0]
        holders = (link for link in a.links if link.simulated and len(link.members) > 1)
        carrier = next((link for link in holders if b in link.members), None)
        if not (carrier or (a.anchor and b.anchor)):
            source.notes.add("Not geared, since no link holds both centres", pair)
            continue
        chain = ratio.attributes.get("type") != "gears"
        if chain and ratio.flag("sizeassize"):
            source.notes.cosmetic("The chain keeps its ratio but not its drawn radii", pair)
        sizes = [end.number("size") for end in ratio.all("link")]
        yield Gear(
            (bodies.of(first), bodies.of(second)),
            ratio=(1 if chain else -1) * sizes[0] / sizes[1],
            carrier=bodies.of(carrier) if carrier and not (a.anchor and b.anchor) else None,
        )
