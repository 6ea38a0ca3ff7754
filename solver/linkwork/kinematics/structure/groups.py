"""The names of Assur groups."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from linkwork.kinematics.structure.subsystem import Subsystem
from linkwork.model.base import Part
from linkwork.multibody.bodies import Body

GroupKind = Literal["dyad", "triad", "tetrad", "general"]


@dataclass(frozen=True)
class Group:
    """Links that must be solved together, the points they place, and their subsystem's index."""

    kind: GroupKind
    links: tuple[str, ...]
    points: tuple[str, ...]
    subsystem: int


def group_of(subsystem: Subsystem, index: int, prismatic: Mapping[Part, Part]) -> Group | None:
    """A subsystem as a group, unless an input or the road simply moves it."""
    block, multibody = subsystem.block, subsystem.multibody
    if subsystem.turned or (block.rows and all(row.part.kind == "points" for row in block.rows)):
        return None
    links = sorted(link for body in block.bodies for link in body.links)
    nodes = {node for body in block.bodies for node in body.places} - block.known
    points = [multibody.names[node] for node in sorted(nodes) if node < len(multibody.names)]
    return Group(_kind(subsystem, prismatic), tuple(links), tuple(points), index)


def _kind(subsystem: Subsystem, prismatic: Mapping[Part, Part]) -> GroupKind:
    """A pin in a slot stands for a sliding block, and an actuator for a bar: a link each."""
    block = subsystem.block
    if subsystem.dyad and not block.rows:
        return "dyad"
    geared = (row for row in block.rows if row.part not in prismatic)
    angles = {body.angle_node for body in block.bodies}
    if block.surplus or any(not angles.isdisjoint(row.nodes) for row in geared):
        return "general"
    holders: dict[int, list[Body]] = {}
    for body in block.bodies:
        for node in body.places:
            holders.setdefault(node, []).append(body)
    joints: Counter[Body] = Counter()
    for node, bodies in holders.items():
        if node in block.known or len(bodies) > 1:
            joints.update(bodies)

    parts = {row.part for row in block.rows}
    paired = {part for part in parts if prismatic.get(part) in parts}
    for row in block.rows:
        if row.part not in paired or row.part < prismatic[row.part]:
            joints.update(
                {holders[s][0] for s in row.nodes if s in holders and s not in block.known}
            )

    links = sum(bool(body.links) for body in block.bodies) + len(parts - paired)
    if links != 4:
        return "dyad" if links == 2 else "general"
    return "triad" if sum(count > 2 for count in joints.values()) == 1 else "tetrad"
