"""Moving a mechanism by hand, with every length kept. Each gives the document in the new pose."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from linkwork.arrays import Complexes
from linkwork.errors import LinkworkError
from linkwork.kinematics.driven import Driven
from linkwork.kinematics.findings import listed
from linkwork.kinematics.motion import Motion
from linkwork.kinematics.redraw import redraw
from linkwork.kinematics.steering import steer
from linkwork.model.base import Part
from linkwork.model.linkage import Input, Linkage
from linkwork.model.parts.motors import Rotary
from linkwork.multibody.clusters import ROUNDING
from linkwork.multibody.compiler import compile_multibody
from linkwork.multibody.constraints import Constraint
from linkwork.multibody.equations import Equations, Pose
from linkwork.multibody.newton import null_space, project
from linkwork.multibody.system import Multibody
from linkwork.signals.laws import law_of

STRIDE = 0.05  # radians
JUST_BEFORE = 0.005  # radians


def by_hand(document: Linkage, amounts: Mapping[int, float]) -> Linkage:
    """The document whose inputs move by these degrees or lengths in one second, and else hold."""

    def steady(drive: Input, amount: float) -> Input:
        if isinstance(drive, Rotary):
            return replace(drive, rpm=amount / 6, swing=0.0, phase=0.0)
        return replace(drive, stroke=4 * amount, cpm=7.5, law="linear", phase=0.0)

    inputs = (steady(drive, amounts.get(index, 0.0)) for index, drive in enumerate(document.inputs))
    return replace(document, inputs=tuple(inputs), road=None)


def set_input(document: Linkage, index: int, amount: float) -> Linkage:
    """Move one input by degrees or a length, continuously, with the others still."""
    if not math.isfinite(amount):
        raise LinkworkError(f"An input cannot be moved by {amount}.")
    if not amount:
        return document
    drive, mechanism = document.inputs[index], Driven(by_hand(document, {index: amount}))
    if mechanism.structure.free:
        return _coaxed(document, mechanism)
    motion = mechanism.towards(1.0)
    if motion.limit and motion.limit.time < 1 - 1e-7:
        unit = "°" if isinstance(drive, Rotary) else f" {document.units}"
        raise LinkworkError(
            f"The mechanism locks after {amount * motion.limit.time:.6g}{unit} of {amount:g}{unit},"
            f" where {listed(motion.limit.parts)} bind: move it less far."
        )

    def posed(motion: Motion) -> Linkage:
        return redraw(document, motion.values[:, 0], motion.turns(0))

    earlier = max(0.0, 1 - JUST_BEFORE * mechanism.structure.time_scale)
    return _on_branch(posed(motion), lambda: posed(mechanism.towards(earlier)))


def starting_at(mechanism: Driven, time: float) -> Linkage:
    """The document drawn at a time of its cycle, to go on along the branch that it is on."""
    earlier = time - math.copysign(
        min(abs(time), JUST_BEFORE * mechanism.structure.time_scale), time
    )
    motion = mechanism.at([earlier, time])
    return _on_branch(motion.document_at(1), partial(motion.document_at, 0))


def _on_branch(document: Linkage, just_before: Callable[[], Linkage]) -> Linkage:
    """A document that has arrived at a singular pose, with the `branch` that it arrived on."""
    arrived = Driven(document)
    if not arrived.structure.is_singular or arrived.branches == 1:
        return document
    before, time_scale = Driven(just_before()), arrived.structure.time_scale
    time = 30 * JUST_BEFORE * time_scale * (1 if arrived.cycle.end > 0.01 * time_scale else -1)
    expected = before.towards(time).paths

    def distance(option: Linkage) -> float:
        return float(np.abs(Driven(option).towards(time).paths - expected).max())

    return min((replace(document, branch=each) for each in range(arrived.branches)), key=distance)


def input_range(document: Linkage, index: int) -> tuple[float, float]:
    """How far `set_input` can go either way: up to a turn, or an actuator's own length."""
    drive = document.inputs[index]
    if isinstance(drive, Rotary):
        most = 360.0
    else:
        most = 0.99 * abs(document.at(drive.between[0]) - document.at(drive.between[1]))
    mechanism = Driven(by_hand(document, {index: most}))
    if mechanism.structure.free:
        return -most, most
    low, high = (most * float(mechanism.towards(way).times[0]) for way in (-1.0, 1.0))
    return low, high


def pull(
    document: Linkage, part: Part, grabbed: complex, target: complex
) -> tuple[Linkage, complex]:
    """Take a link at `grabbed`, or a point, and move it as near `target` as the mechanism allows.

    Motors and actuators give way; those that are held do so only if nothing else lets it move.
    Returns the document, and where the grabbed place has got to.
    """
    carry = [(str(part.key), grabbed)] if part.kind == "links" else []
    multibody = compile_multibody(document, angles=True, carry=carry)
    node = multibody.carried[0] if carry else multibody.node_of[str(part.key)]
    if node in multibody.ground.places:
        return document, multibody.drawn[node]

    rows = [row for row in multibody.constraints if not row.is_input]
    held = [
        r
        for r in multibody.constraints
        if r.is_input and not law_of(document.inputs[int(r.part.key)])
    ]
    own = [
        row for row in held if any(body.angle_node in row.nodes for body in multibody.holders[node])
    ]
    for kept in dict.fromkeys((tuple(row for row in held if row not in own), ())):
        slack = _Slack(multibody, [*rows, *kept], node)
        if slack.moves(node):
            equations, given = slack.equations, slack.given(0.0)
            q = steer(equations, slack.pose.q, given, {node: target}, STRIDE, slack.within_stops)
            slack.pose = equations.at(q, given)
            return slack.redrawn(document), complex(slack.values(slack.pose)[node, 0])
    return document, multibody.drawn[node]


class _Slack:
    """A whole mechanism under some rows, with freedoms to spare, and a pose that it has got to."""

    def __init__(self, multibody: Multibody, rows: Sequence[Constraint], *wanted: int) -> None:
        self.multibody = multibody
        used = {*wanted, *(node for row in rows for node in row.nodes)}
        particles = [
            multibody.particle(node) for node in sorted(used) if not multibody.holders[node]
        ]
        self.angle_nodes = {body: multibody.angle_node(body) for body in multibody.bodies}
        self.equations = Equations(
            multibody, [*particles, *multibody.bodies], rows, set(multibody.ground.places)
        )
        self._drawn = np.array(multibody.drawn)[:, None]
        self.pose = self.equations.at(self.equations.drawn(), self.given(0.0))
        self._floors = [
            (s, np.minimum(s.clearance(self._drawn), 0) - 1e-12) for s in multibody.stops
        ]

    def given(self, time: float) -> Complexes:
        return self.equations.given(self._drawn, np.array([time]))

    def moves(self, node: int) -> bool:
        effects = self.pose.site_rates(null_space(self.pose.jacobian[0]))
        return bool(np.abs(effects[self.equations.nodes.index(node)]).sum() > ROUNDING)

    def within_stops(self, pose: Pose) -> bool:
        values = self.values(pose)
        return all((stops.clearance(values) >= floor).all() for stops, floor in self._floors)

    def values(self, pose: Pose) -> Complexes:
        values = self._drawn.copy()
        values[self.equations.nodes] = pose.values
        return values

    def redrawn(self, document: Linkage) -> Linkage:
        values = self.values(self.pose)[:, 0]
        angles = {
            link: values[angle_node].real
            for body, angle_node in self.angle_nodes.items()
            for link in body.links
        }
        return redraw(document, values, angles)


def _coaxed(document: Linkage, mechanism: Driven) -> Linkage:
    """The pose after one second of a mechanism whose spare freedoms move as little as they can."""
    multibody = compile_multibody(mechanism.document, angles=True)
    slack = _Slack(multibody, multibody.constraints)
    for time in np.linspace(0, 1, 20 + math.ceil(1 / mechanism.structure.time_scale / STRIDE))[1:]:
        q, miss = project(slack.equations, slack.pose.q, slack.given(time))
        slack.pose = slack.equations.at(q, slack.given(time))
        if miss > ROUNDING or multibody.jammed or not slack.within_stops(slack.pose):
            raise LinkworkError("The mechanism locks on the way there: move it less far.")
    return slack.redrawn(document)
