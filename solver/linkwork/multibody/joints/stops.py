"""Stops on a pin's angle. They add no equation, but a motion cannot pass them."""

import math

from linkwork.geometry.curves import Line
from linkwork.model.base import Part
from linkwork.multibody.draft import Draft
from linkwork.multibody.stops import TurnStops

FAR = 1e9  # radians, for the side that has no stop
PAST = 1e-4  # degrees beyond a stop, which rounding no longer excuses


def constrain(draft: Draft) -> None:
    for index, stop in enumerate(draft.document.stops):
        part, name = Part("stops", index), f"The stop at {stop.about}"
        bodies = draft.carrier(stop.link), draft.carrier(stop.against)
        if not stop.makes_sense(draft.document):
            base = stop.against or "the ground"
            draft.fault(part, f"{name} is not at a pin of {stop.link} and {base}", "pin them there")
        elif max(stop.min or 0.0, -(stop.max or 0.0)) > PAST:
            problem = f"{stop.link} is drawn past its stop at {stop.about}"
            draft.fault(part, problem, "turn it back, or move the stop")
        elif bodies[0] is not bodies[1]:
            low = -FAR if stop.min is None else math.radians(stop.min)
            high = FAR if stop.max is None else math.radians(stop.max)
            nodes = (draft.node_of[stop.about], *map(draft.angle_node, bodies))
            draft.stops.append(TurnStops(part, nodes, Line(low, high)))
