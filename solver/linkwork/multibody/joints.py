"""The equations of a document's sliders, gears, inputs and road anchors. Pins are shared points."""

from collections import defaultdict

import numpy as np

from linkwork.model.base import Finding, Part
from linkwork.model.edits.slots import SlotCurve
from linkwork.model.linkage import METRES, Actuator, Linkage, Rotary, Slider, references
from linkwork.model.road import Step
from linkwork.multibody.bodies import Body, Multibody
from linkwork.multibody.constraints import Constraint, Distance, Linear, PointOnLine
from linkwork.multibody.stops import Stops
from linkwork.signals.laws import Law, Ride, law_of
from linkwork.signals.roads import profile

OFF_SLOT = 1e-4  # of a slot's length; a pin drawn nearer than this keeps its offset
NOTICEABLE = 1e-6


def wheel_offsets(document: Linkage) -> dict[str, float]:
    """How far along the road each anchor that follows it is at time zero, in metres.

    The car travels towards +x, and its foremost wheel starts at zero.
    """
    xs = {
        name: point.at[0] for name, point in document.points.items() if point.anchor and point.road
    }
    return {name: (x - max(xs.values())) * METRES[document.units] for name, x in xs.items()}


def bobs(document: Linkage) -> list[str]:
    """The links that are just a mass on one point. Nothing turns them, so they are held."""
    turning = (*document.gears, *document.inputs, *document.torsion_springs, *document.loads)
    turned = {part for each in (*turning, *document.start) for part in references(each)}
    return [
        name
        for name, link in document.links.items()
        if len(link.points) == 1
        and link.mass
        and not (link.inertia or link.stock or Part("links", name) in turned)
        and link.centre in (None, document.points[link.points[0]].at)
    ]


class Joints:
    """A multibody's equations and end stops, and findings on the parts that give none."""

    def __init__(self, multibody: Multibody) -> None:
        self.multibody = multibody
        self.rows: list[Constraint] = []
        self.stops: list[Stops] = []
        self.findings: list[Finding] = []
        self.jammed: list[Part] = []  # moving inputs within one rigid body
        document = multibody.document
        for index, slider in enumerate(document.sliders):
            self._slider(Part("sliders", index), slider)
        for index, gear in enumerate(document.gears):
            first, second = gear.links
            turns = ((second, 1.0), (first, -gear.ratio), (gear.carrier, gear.ratio - 1))
            self._turns(Part("gears", index), turns, None)
        for index, drive in enumerate(document.inputs):
            if isinstance(drive, Rotary):
                self._motor(Part("inputs", index), drive)
            else:
                self._actuator(Part("inputs", index), drive)
        self._road()
        for name in bobs(document):
            self._turns(Part("links", name), ((name, 1.0),), None)

    def _fault(self, part: Part, problem: str, remedy: str, blocks: bool = True) -> None:
        self.findings.append(Finding(problem, remedy, (part,), blocks))

    def _slot_body(self, slider: Slider) -> Body | None:
        document = self.multibody.document
        if all(
            document.points[end].anchor and not document.points[end].road for end in slider.along
        ):
            return self.multibody.ground
        links = (n for n, link in document.links.items() if {*slider.along} <= {*link.points})
        return next((self.multibody.body_of[name] for name in links), None)

    def _slider(self, part: Part, slider: Slider) -> None:
        multibody, name = self.multibody, f"The slot of {slider.point}"
        pin, start, end = (multibody.document.at(point) for point in (slider.point, *slider.along))
        length, radius = abs(end - start), slider.radius or 0.0
        body = self._slot_body(slider)
        if not length:
            return self._fault(part, f"{name} has no length", "move its ends apart")
        if not body:
            remedy = "anchor both of its ends, or put both on one link"
            return self._fault(part, f"{name} is not held", remedy)
        if radius and abs(radius) < length / 2 * (1 - NOTICEABLE):
            return self._fault(part, f"{name} is too tightly curved", "give it a larger radius")

        ends = (
            multibody.node_of[slider.point],
            multibody.place(body, start),
            multibody.place(body, end),
        )
        if radius:
            centre = SlotCurve(start, end, radius).centre
            node = multibody.place(body, centre)
            row = Constraint(Distance, (ends[0], node), part, abs(pin - centre))
            stops, offset = Stops(part, (*ends, node), length, radius), row.drawn - abs(radius)
        else:
            offset = ((pin - start) / (end - start)).imag * length
            row, stops = (
                Constraint(PointOnLine, ends, part, offset, (1 / length,)),
                Stops(part, ends, length),
            )
        if abs(offset) > NOTICEABLE * length:
            problem = f"{slider.point} is {abs(offset):.3g} {multibody.document.units} off its slot"
            self._fault(part, problem, "move it onto the slot", abs(offset) > OFF_SLOT * length)
        elif stops.clearance(np.array(multibody.drawn)[:, None]).min() < -NOTICEABLE:
            self._fault(part, f"{slider.point} is past the end of its slot", "lengthen the slot")
        if body not in multibody.holders[ends[0]]:
            self.rows.append(row)
            self.stops.append(stops)
        return None

    def _motor(self, part: Part, motor: Rotary) -> None:
        links, point = self.multibody.document.links, self.multibody.document.points[motor.about]
        on_base = motor.about in links[motor.against].points if motor.against else point.anchor
        if motor.about not in links[motor.link].points:
            problem = f"The motor at {motor.about} is not on {motor.link}"
            self._fault(part, problem, f"move it to a point of {motor.link}")
        elif not on_base:
            remedy = f"pin {motor.against} there" if motor.against else f"anchor {motor.about}"
            self._fault(part, f"The motor at {motor.about} has nothing to push against", remedy)
        else:
            self._turns(part, ((motor.link, 1.0), (motor.against, -1.0)), law_of(motor))

    def _turns(
        self, part: Part, turns: tuple[tuple[str | None, float], ...], law: Law | None
    ) -> None:
        """Σ factor × θ follows the law."""
        factors: dict[Body, float] = defaultdict(float)
        for link, factor in turns:
            factors[self.multibody.carrier(link)] += factor
        factors = {
            b: f for b, f in factors.items() if abs(f) > 1e-12 and b is not self.multibody.ground
        }
        if factors:
            gain = min(body.radius / abs(factor) for body, factor in factors.items())
            nodes = tuple(map(self.multibody.angle_node, factors))
            weights = tuple(gain * factor for factor in factors.values())
            self.rows.append(Constraint(Linear, nodes, part, 0.0, weights, law, gain))
        elif law:
            self.jammed.append(part)

    def _actuator(self, part: Part, actuator: Actuator) -> None:
        nodes = tuple(self.multibody.node_of[name] for name in actuator.between)
        length = abs(self.multibody.drawn[nodes[0]] - self.multibody.drawn[nodes[1]])
        if not length:
            self._fault(part, "An actuator has no length", "move its ends apart")
        elif set(self.multibody.holders[nodes[0]]).isdisjoint(self.multibody.holders[nodes[1]]):
            self.rows.append(Constraint(Distance, nodes, part, length, law=law_of(actuator)))
        elif law_of(actuator):
            self.jammed.append(part)

    def _road(self) -> None:
        document, metres = self.multibody.document, METRES[self.multibody.document.units]
        for name, lead in wheel_offsets(document).items():
            at, part, law = document.at(name), Part("points", name), None
            if isinstance(document.road, Step):
                self._fault(part, f"{name} cannot jump up a sheer step", "choose a smoother road")
            elif document.road and document.speed:
                road = profile(document.road)
                time_scale = road.shortest / document.speed
                law = Ride(road, document.speed, lead, metres, time_scale)
            nodes = (self.multibody.node_of[name],)
            self.rows.append(Constraint(Linear, nodes, part, at.real, (1,)))
            self.rows.append(Constraint(Linear, nodes, part, at.imag, (1j,), law))
