"""An actuator: the distance between two points follows a law."""

from linkwork.model.base import Part
from linkwork.model.parts.actuators import Actuator
from linkwork.multibody.constraints import Constraint, Distance
from linkwork.multibody.draft import Draft
from linkwork.signals.laws import law_of


def constrain(draft: Draft) -> None:
    for index, actuator in enumerate(draft.document.inputs):
        if isinstance(actuator, Actuator):
            part, nodes = Part("inputs", index), tuple(draft.node_of[n] for n in actuator.between)
            if length := abs(draft.drawn[nodes[0]] - draft.drawn[nodes[1]]):
                draft.add(Constraint(Distance, nodes, part, length, law=law_of(actuator)))
            else:
                draft.fault(part, "An actuator has no length", "move its ends apart")
