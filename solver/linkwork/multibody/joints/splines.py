"""A pin in a spline slot. The curve moves with two places of its body, and keeps its size."""

import numpy as np

from linkwork.geometry.splines import CubicSpline
from linkwork.model.base import Part
from linkwork.model.parts.splines import Spline
from linkwork.multibody.constraints import on_curve
from linkwork.multibody.draft import Draft
from linkwork.multibody.joints.sliders import offset_from
from linkwork.multibody.stops import Stops

MEETING = 1e-4  # of a curve's length: ends this close are meant to be closed


def constrain(draft: Draft) -> None:
    document = draft.document
    curves = {name: _checked(draft, name, spline) for name, spline in document.curves.items()}
    for index, slider in enumerate(document.sliders):
        if slider.curve and (curve := curves[slider.curve]):
            part, link = Part("sliders", index), document.curves[slider.curve].link
            ends = (_resized(draft, link, end) for end in (curve.start, curve.end))
            nodes = (
                draft.node_of[slider.point],
                *(draft.place(draft.carrier(link), e) for e in ends),
            )
            offset = offset_from(draft, part, slider, curve)
            if draft.add(on_curve(curve, nodes, part, offset)) and not curve.closed:
                draft.stops.append(Stops(part, nodes, curve))


def _checked(draft: Draft, name: str, spline: Spline) -> CubicSpline | None:
    part, curve = Part("curves", name), spline.curve
    if curve is None:
        draft.fault(part, f"The curve {name} has too few separate points", "add or move some")
    elif abs(curve.end - curve.start) < MEETING * curve.length:
        draft.fault(part, f"The ends of the curve {name} meet", "close it, or move them apart")
        return None
    elif (crossing := curve.crossing) is not None:
        x, y = np.round([crossing.real, crossing.imag], 3 - int(np.log10(curve.length))) + 0.0
        problem = f"The curve {name} crosses itself at ({x:g}, {y:g}) {draft.document.units}"
        draft.fault(part, problem, "move its points until it does not")
    return curve


def _resized(draft: Draft, link: str | None, place: complex) -> complex:
    """Where a link with new dimensions has a place of its curve."""
    if link is None or not draft.dimensions.places:
        return place
    document, (first, *others) = draft.document, draft.document.links[link].points
    pivot, turn = document.pivot(link) or first, 1 + 0j
    if others and (was := document.at(others[0]) - document.at(first)):
        turn = (draft.held(link, others[0]) - draft.held(link, first)) / was
    return draft.held(link, pivot) + (place - document.at(pivot)) * turn / abs(turn)
