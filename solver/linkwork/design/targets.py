"""Reading and changing one value of a document of either kind."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from linkwork.kinematics.figures.exact import as_meant
from linkwork.kinematics.posing import set_input
from linkwork.kinematics.refit import (
    bend_slot,
    move_anchors,
    move_points,
    reshape_curve,
    set_length,
)
from linkwork.model.edits.placing import converted
from linkwork.model.guard import number
from linkwork.model.linkage import Linkage
from linkwork.model.targets import Target, along, motor_of, steps_of, value_at
from linkwork.model.validation import Kind, validated


def get_value(document: Kind, target: Target) -> Any:
    """The value at a target. A turn is zero, unless its motor counts how far it has `turned`."""
    return value_at(validated(document), steps_of(target))


def set_value(document: Kind, target: Target, value: Any) -> Kind:
    """A checked copy of a document, with the value at a target changed.

    A length, a slot's radius or an anchor's place reassembles the linkage with the other lengths
    kept. Any other point goes as if it were dragged.
    """
    document, path = validated(document), steps_of(target)
    value_at(document, path)  # which names what is missing
    changed: Any = _reshaped(document, path, value) if isinstance(document, Linkage) else None
    return changed or _checked(replaced(document, path, value))


def replaced(document: Kind, path: Target, value: Any) -> Kind:
    """A document with another value at a path, and nothing else changed or checked."""
    for held, step in zip(along(document, path)[-2::-1], path[::-1], strict=True):
        if isinstance(held, Struct):
            value = replace(held, **{str(step): value})
        elif isinstance(held, dict):
            value = {**held, step: value}
        else:
            value = (*held[:step], value, *held[int(step) + 1 :])
    return value  # type: ignore[no-any-return]


def _reshaped(document: Linkage, path: list[Any], value: Any) -> Linkage | None:
    """The linkage after a change that the rest of it must follow, if this is one."""
    match path:
        case ["length", start, end]:
            return set_length(document, start, end, value)
        case ["turn", link]:
            amount = number(value, "amount") - value_at(document, path)
            return set_input(document, motor_of(document, link), amount)
        case ["points", name, "at", *_]:
            place = _checked(replaced(document, path, value)).at(name)
            move = move_anchors if document.points[name].anchor else move_points
            return move(document, {name: place})
        case ["sliders", index, "radius"]:
            return bend_slot(document, index, value)
        case ["curves", name, "through" | "closed", *_]:
            spline = _checked(replaced(document, path, value)).curves[name]
            return reshape_curve(document, name, through=spline.through, closed=spline.closed)
        case ["units"]:
            return converted(as_meant(document), value)
    return None


def _checked(document: Kind) -> Kind:
    return validated(document, type(document))
