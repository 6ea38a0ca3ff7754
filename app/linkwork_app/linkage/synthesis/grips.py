"""What the Select tool can take hold of besides parts: traced curves, ghosts and their pivots."""

from collections.abc import Callable
from typing import Protocol

from linkwork.model.base import Part
from linkwork.model.edits.parts import record
from linkwork.model.parts.poses import PoseTarget
from linkwork_app.editing.tool import Pointer
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.synthesis.curve_grip import CurveGrip
from linkwork_app.linkage.synthesis.pose_grips import ghost_at, handle_at
from linkwork_app.linkage.tools.gestures import Gesture


class Grip(Gesture, Protocol):
    """It is made at each move of the mouse, for its hint and to paint itself."""

    def begin(self) -> None:
        """The button went down on it."""


def grip_at(drawing: Drawing, pointer: Pointer, under: Callable[[], Part | None]) -> Grip | None:
    """What a drag from the mouse would hold, if anything, in place of the part `under` it."""
    if pointer.alt or pointer.shift:
        return None
    if handle := handle_at(drawing, pointer):
        return handle
    curve = CurveGrip.at(drawing, pointer)
    part = under() if curve or drawing.editor.document.targets else None
    if part and isinstance(record(drawing.shown, part), PoseTarget):
        return None if drawing.editor.selection[1:] else ghost_at(drawing, part, pointer)
    return curve if part is None or part.kind == "targets" else None
