"""Prismatic joints: two sliders of one body in one slot."""

from collections import defaultdict

from linkwork.model.base import Part
from linkwork.multibody.bodies import Body
from linkwork.multibody.constraints import Constraint, Linear, PointOnLine
from linkwork.multibody.draft import Draft

ABREAST = 0.01  # radians from square to the rails
PARALLEL = 1e-10


def brace_rails(draft: Draft) -> None:
    """Say outright that a body on parallel rails cannot turn, if its pins are about abreast.

    The rails alone then hold it so weakly that its poses and rates would lose their digits.
    """
    shared = defaultdict[tuple[Body, Body], list[list[complex]]](list)
    for row in draft.constraints:
        for block in draft.holders[row.nodes[0]] if row.kind is PointOnLine else ():
            places = [draft.drawn[node] for node in row.nodes]
            shared[block, draft.holders[row.nodes[1]][0]].append(places)
    for bodies, ((pin, start, end), *others) in shared.items():
        spans = [(other - pin) / (end - start) for other, _, _ in others]
        turns = [(last - first) / (end - start) for _, first, last in others]
        parallel = all(abs(turn.imag) < PARALLEL * abs(turn) for turn in turns)
        if spans and parallel and all(abs(span.real) < ABREAST * abs(span) for span in spans):
            links = [body.links[0] for body in bodies if body is not draft.ground]
            draft.tie_angles(Part("links", links[0]), zip(links, (1.0, -1.0), strict=False))


def pair(draft: Draft, restate: bool) -> dict[Part, Part]:
    """For each slider of a prismatic joint, the other one.

    A sliding block with a single pin only keeps that pin on a line. Restated so, it is a leg like
    any other, and the block itself is placed afterwards by its angle.
    """
    rows, sliders = draft.constraints, draft.document.sliders
    first: dict[tuple[frozenset[str], Body], int] = {}
    partners: dict[Part, Part] = {}
    for index, row in enumerate(rows):
        if row.part.kind != "sliders" or sliders[int(row.part.key)].curve:
            continue
        along = frozenset(sliders[int(row.part.key)].along)
        for block in draft.holders[row.nodes[0]]:
            mate = rows[earlier := first.setdefault((along, block), index)]
            apart = draft.drawn[mate.nodes[0]] != draft.drawn[row.nodes[0]]
            if apart and mate.part not in partners:
                partners |= {row.part: mate.part, mate.part: row.part}
                straight = row.kind is mate.kind is PointOnLine
                if restate and straight and (leg := _as_leg(draft, block, mate, row)):
                    rows[earlier], rows[index] = leg
                break
    return partners


def _as_leg(
    draft: Draft, block: Body, one: Constraint, other: Constraint
) -> tuple[Constraint, Constraint] | None:
    slotted, drawn = draft.holders[one.nodes[1]][0], draft.drawn
    for leg, base in ((block, slotted), (slotted, block)):
        pins = [node for node in leg.places if len(draft.holders[node]) > 1]
        if leg is not draft.ground and len(pins) == 1 and base not in draft.holders[pins[0]]:
            at, way = drawn[pins[0]], drawn[one.nodes[2]] - drawn[one.nodes[1]]
            line = (pins[0], draft.place(base, at), draft.place(base, at + way))
            angles = tuple(draft.angle_node(b) for b in (leg, base) if b is not draft.ground)
            weights = (leg.radius, -leg.radius)[: len(angles)]
            return (
                Constraint(PointOnLine, line, one.part, 0.0, one.weights),
                Constraint(Linear, angles, other.part, 0.0, weights),
            )
    return None
