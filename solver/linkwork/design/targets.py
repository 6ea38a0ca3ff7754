"""Reading and changing one value of a document of either kind."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from linkwork.errors import LinkworkError
from linkwork.kinematics.figures.exact import as_meant
from linkwork.kinematics.posing import set_input
from linkwork.kinematics.refit import bend_slot, move_anchors, move_points, set_length
from linkwork.model.document import Document
from linkwork.model.edits.placing import converted
from linkwork.model.linkage import Linkage
from linkwork.model.parts.motors import Rotary
from linkwork.model.validation import Kind, spelt, validated

# ["length", P, Q], ["turn", link], or the keys and indices that lead to a value in the file.
Target = Sequence[str | int]


def get_value(document: Kind, target: Target) -> Any:
    """The value at a target. A motor's turn is counted from the drawing, so it is zero."""
    match validated(document), _steps(target):
        case Linkage() as linkage, ["length", str(start), str(end)]:
            return abs(linkage.at(end) - linkage.at(start))
        case whole, ["turn", link]:
            _motor(whole, link)
            return 0.0
        case whole, path:
            return _along(whole, path)[-1]


def set_value(document: Kind, target: Target, value: Any) -> Kind:
    """A checked copy of a document, with the value at a target changed.

    A length, a slot's radius or an anchor's place reassembles the linkage with the other lengths
    kept. Any other point goes as if it were dragged.
    """
    document, path = validated(document), _steps(target)
    get_value(document, path)  # which names what is missing
    changed: Any = _reshaped(document, path, value) if isinstance(document, Linkage) else None
    return changed or _replaced(document, path, value)


def _reshaped(document: Linkage, path: list[Any], value: Any) -> Linkage | None:
    """The linkage after a change that the rest of it must follow, if this is one."""
    match path:
        case ["length", start, end]:
            return set_length(document, start, end, value)
        case ["turn", link]:
            return set_input(document, _motor(document, link), value)
        case ["points", name, "at", *_]:
            place = _replaced(document, path, value).at(name)
            move = move_anchors if document.points[name].anchor else move_points
            return move(document, {name: place})
        case ["sliders", index, "radius"]:
            return bend_slot(document, index, value)
        case ["units"]:
            return converted(as_meant(document), value)
    return None


def _replaced(document: Kind, path: list[Any], value: Any) -> Kind:
    for held, step in zip(_along(document, path)[-2::-1], path[::-1], strict=True):
        if isinstance(held, Struct):
            value = replace(held, **{step: value})
        elif isinstance(held, dict):
            value = {**held, step: value}
        else:
            value = (*held[:step], value, *held[step + 1 :])
    return validated(value, type(document))  # type: ignore[no-any-return]


def _along(document: object, path: list[Any]) -> list[Any]:
    """The document, and what each step of a path leads to."""
    found: list[Any] = [document]
    for count, step in enumerate(path, start=1):
        held = found[-1]
        if isinstance(held, Struct) and step in held.__struct_fields__:
            found.append(getattr(held, step))
        elif step in (
            held if isinstance(held, dict) else range(len(held) if isinstance(held, tuple) else 0)
        ):
            found.append(held[step])
        else:
            raise LinkworkError(f"The document has nothing at {spelt(path[:count])}.")
    return found


def _steps(target: Target) -> list[Any]:
    steps = list(target) if isinstance(target, list | tuple) else []
    if not steps or not all(isinstance(step, str | Integral) for step in steps):
        raise LinkworkError(f'{target!r} is no list of keys, such as ["springs", 1, "damping"].')
    return [step if isinstance(step, str) else int(step) for step in steps]


def _motor(document: Document, link: object) -> int:
    drives = document.inputs if isinstance(document, Linkage) else ()
    motors = {drive.link: index for index, drive in enumerate(drives) if isinstance(drive, Rotary)}
    if link not in motors:
        remedy = f"choose from {', '.join(motors)}" if motors else "this document has none"
        raise LinkworkError(f"No motor turns a link called {link!r}: {remedy}.")
    return motors[str(link)]
