"""A motor: a link's angle against another link, or the ground, follows a law."""

from linkwork.model.base import Part
from linkwork.model.parts.motors import Rotary
from linkwork.multibody.draft import Draft
from linkwork.signals.laws import law_of


def constrain(draft: Draft) -> None:
    links, points = draft.document.links, draft.document.points
    for index, motor in enumerate(draft.document.inputs):
        if not isinstance(motor, Rotary):
            continue
        part, name, base = Part("inputs", index), f"The motor at {motor.about}", motor.against
        if motor.about not in links[motor.link].points:
            draft.fault(
                part, f"{name} is not on {motor.link}", f"move it to a point of {motor.link}"
            )
        elif not (motor.about in links[base].points if base else points[motor.about].anchor):
            remedy = f"pin {base} there" if base else f"anchor {motor.about}"
            draft.fault(part, f"{name} has nothing to push against", remedy)
        elif not motor.torque_table:
            draft.tie_angles(part, ((motor.link, 1.0), (base, -1.0)), law_of(motor))
