"""Prismatic joints: two sliders of one body in one slot."""

from linkwork.model.base import Part
from linkwork.multibody.bodies import Body, Multibody
from linkwork.multibody.constraints import Constraint, Linear, PointOnLine
from linkwork.multibody.joints import Joints


def simplify_prismatic(joints: Joints) -> dict[Part, Part]:
    """For each slider of a prismatic joint, the other one. Restates the joint where that helps.

    A sliding block with a single pin only keeps that pin on a line. Said so, it is a leg like any
    other, and the block itself is placed afterwards by its angle.
    """
    multibody, sliders = joints.multibody, joints.multibody.document.sliders
    first: dict[tuple[frozenset[str], Body], int] = {}
    partners: dict[Part, Part] = {}
    for index, row in enumerate(joints.rows):
        if row.part.kind != "sliders":
            continue
        along = frozenset(sliders[int(row.part.key)].along)
        for block in multibody.holders[row.nodes[0]]:
            mate = joints.rows[earlier := first.setdefault((along, block), index)]
            if (
                mate.part not in partners
                and multibody.drawn[mate.nodes[0]] != multibody.drawn[row.nodes[0]]
            ):
                partners |= {row.part: mate.part, mate.part: row.part}
                if row.kind is mate.kind is PointOnLine and (
                    rows := _as_leg(multibody, block, mate, row)
                ):
                    joints.rows[earlier], joints.rows[index] = rows
                break
    return partners


def _as_leg(
    multibody: Multibody, block: Body, one: Constraint, other: Constraint
) -> tuple[Constraint, Constraint] | None:
    slotted = multibody.holders[one.nodes[1]][0]
    for leg, base in ((block, slotted), (slotted, block)):
        pins = [node for node in leg.places if len(multibody.holders[node]) > 1]
        if (
            leg is not multibody.ground
            and len(pins) == 1
            and base not in multibody.holders[pins[0]]
        ):
            at, way = (
                multibody.drawn[pins[0]],
                multibody.drawn[one.nodes[2]] - multibody.drawn[one.nodes[1]],
            )
            line = (pins[0], multibody.place(base, at), multibody.place(base, at + way))
            angle_nodes = (
                multibody.angle_node(leg),
                *([multibody.angle_node(base)] if base is not multibody.ground else []),
            )
            return (
                Constraint(PointOnLine, line, one.part, 0.0, one.weights),
                Constraint(
                    Linear,
                    angle_nodes,
                    other.part,
                    0.0,
                    (leg.radius, -leg.radius)[: len(angle_nodes)],
                ),
            )
    return None
