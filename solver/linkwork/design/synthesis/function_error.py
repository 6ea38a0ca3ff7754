"""The angles that a function target asks for, and how far a mechanism's output is from them."""

import math
from typing import NamedTuple

import numpy as np

from linkwork.arrays import Floats
from linkwork.errors import LinkworkError
from linkwork.kinematics.driven import Driven
from linkwork.model.linkage import Linkage
from linkwork.model.parts.function_targets import FunctionTarget
from linkwork.model.parts.motors import Rotary
from linkwork.signals.pointwise import evaluate

SAMPLES = 241  # of a formula


class Angles(NamedTuple):
    """Degrees of an output, against the degrees that the input has turned since time zero."""

    inputs: Floats
    outputs: Floats


def wanted(target: FunctionTarget) -> Angles:
    """At a table's rows, or all along a formula. Both start from zero."""
    if target.table is not None:
        x, y = np.array(target.table).T
        for jump in x[1:][np.diff(x) == 0][:1]:
            raise LinkworkError(f"The table has two rows at {jump:g}: a link cannot jump.")
    else:
        x = np.linspace(*target.over, SAMPLES)
        y = evaluate(target.formula or "", {"x": x}) + 0 * x
        if x[0] == x[-1]:
            raise LinkworkError(f"x runs from {x[0]:g} to {x[0]:g}: give it a range.")
        for gap in x[~np.isfinite(y)][:1]:
            raise LinkworkError(f"The formula has no value at x = {gap:g}: change the range of x.")
    if not np.ptp(y):
        raise LinkworkError("The output never changes, so there is nothing for a linkage to do.")
    x, y = np.abs(x - x[0]), y - y[0]
    x, y = x * (target.input_swing / x[-1] or 1), y * (target.swing / np.ptp(y) or 1)
    for name, swing in (("input", x[-1]), ("output", np.ptp(y))):
        if swing > 360 + 1e-9:
            raise LinkworkError(f"The {name} turns {swing:.4g}°: scale it to 360° or less.")
    return Angles(x, y)


def ends(target: FunctionTarget, document: Linkage) -> tuple[int, str]:
    """The motor and the output link of a linkage: those nearest to the target's two pivots."""
    first, second = target.places.tolist()
    motors = [
        (abs(document.at(drive.about) - first), index, drive.link)
        for index, drive in enumerate(document.inputs)
        if isinstance(drive, Rotary) and drive.rpm
    ]
    outputs = [
        (abs(document.at(point) - second), name)
        for name, link in document.links.items()
        for point in link.points
        if document.points[point].anchor and motors and name != min(motors)[2]
        if not all(document.points[each].anchor for each in link.points)
    ]
    if not outputs:
        raise LinkworkError("A function needs a link with a motor, and another link on an anchor.")
    return min(motors)[1], min(outputs)[1]


def timed(target: FunctionTarget, mechanism: Driven) -> tuple[Floats, float]:
    """When the input first gets to each angle that is `wanted`, and which way it turns."""
    inputs, motor = wanted(target).inputs, ends(target, mechanism.document)[0]
    sense = math.copysign(1, getattr(mechanism.document.inputs[motor], "rpm", 1))
    cycle = mechanism.at(np.linspace(0, mechanism.cycle.end, 721))
    turned = np.maximum.accumulate(sense * cycle.input_values(motor))
    if turned[-1] < inputs[-1] - 0.01:
        raise LinkworkError(f"The input turns {turned[-1]:.4g}° of the {inputs[-1]:.4g}° wanted.")
    out = slice(turned.argmax() + 1)
    return np.interp(inputs, turned[out], cycle.times[out]), sense


def errors(target: FunctionTarget, mechanism: Driven) -> Floats:
    """Degrees of the output less those `wanted`, with the zero of its scale where that is least."""
    (motor, output), (times, sense) = ends(target, mechanism.document), timed(target, mechanism)
    motion = mechanism.at(times)
    error = sense * np.degrees(motion.angle(output))
    error -= np.interp(sense * motion.input_values(motor), *wanted(target))
    return np.asarray(error - (error.max() + error.min()) / 2, float)
