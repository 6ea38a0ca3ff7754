"""A pin in a slot: the point stays on the slot's curve, between its ends."""

import numpy as np

from linkwork.geometry.curves import Curve, between
from linkwork.geometry.rounding import last_decimal
from linkwork.model.base import Part
from linkwork.model.parts.sliders import Slider
from linkwork.multibody.bodies import Body
from linkwork.multibody.constraints import on_curve
from linkwork.multibody.draft import Draft
from linkwork.multibody.stops import Stops

OFF_SLOT = 1e-4  # of a slot's length; a pin drawn nearer than this keeps its offset
NOTICEABLE = 1e-6
TYPED = 0.01  # of the longest link: the most that rounded coordinates excuse


def constrain(draft: Draft) -> None:
    for index, slider in enumerate(draft.document.sliders):
        if slider.curve:
            continue
        part, body = Part("sliders", index), _slotted(draft, slider)
        start, end = (draft.dimensions.at(body, draft.node_of[n]) for n in slider.along)
        name, chord = f"The slot of {slider.point}", abs(end - start)
        if not chord:
            draft.fault(part, f"{name} has no length", "move its ends apart")
        elif not body.places:
            remedy = "anchor both of its ends, or put both on one link"
            draft.fault(part, f"{name} is not held", remedy)
        elif slider.radius and abs(slider.radius) < chord / 2 * (1 - NOTICEABLE):
            draft.fault(part, f"{name} is too tightly curved", "give it a larger radius")
        else:
            nodes = (draft.node_of[slider.point], *(draft.copy(body, n) for n in slider.along))
            curve = between(start, end, slider.radius)
            first, second = map(draft.document.at, slider.along)
            offset = offset_from(draft, part, slider, between(first, second, slider.radius))
            if draft.add(on_curve(curve, nodes, part, offset)):
                draft.stops.append(Stops(part, nodes, curve))


def _slotted(draft: Draft, slider: Slider) -> Body:
    """The body that holds both ends of the slot, or else one of no places."""
    first, second = (draft.holders[draft.node_of[name]] for name in slider.along)
    return next((body for body in first if body in second), Body((), [], 0.0))


def offset_from(draft: Draft, part: Part, slider: Slider, curve: Curve) -> float:
    """How far to the left of its slot the pin is drawn, with a finding if that shows."""
    document = draft.document
    pin, start, end = document.at(slider.point), curve.start, curve.end
    if start == end:
        return 0.0
    chord = curve.length if slider.curve else abs(end - start)
    offset = float(curve.offset(np.array(pin)).distance)
    rounding = min(2**0.5 * last_decimal((pin, start, end)), TYPED * draft.size)
    if abs(offset) > max(NOTICEABLE * chord, rounding * (1 + bool(slider.radius or slider.curve))):
        problem = f"{slider.point} is {abs(offset):.3g} {document.units} off its slot"
        draft.fault(part, problem, "move it onto the slot", abs(offset) > OFF_SLOT * chord)
    elif abs(curve.along(np.array(pin)) - 0.5) > 0.5 + max(NOTICEABLE, rounding / chord):
        draft.fault(part, f"{slider.point} is past the end of its slot", "lengthen the slot")
    return offset
