"""Reshaping a sketch or a spline slot: its places move alone, and come and go."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from PySide6.QtGui import QColor

from linkwork.analysis.edit_state import EditState
from linkwork.arrays import Complexes
from linkwork.errors import LinkworkError
from linkwork.geometry.strokes import line_through
from linkwork.kinematics.refit import reshape_curve
from linkwork.model.base import Part
from linkwork.model.edits.parts import change, record, xy
from linkwork.model.linkage import Linkage
from linkwork_app.editing.command import Command
from linkwork_app.editing.tool import Pointer
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.snapping import Snap, snap
from linkwork_app.scene.painting import draw_curve, pen, point

KINDS = ("sketches", "curves")
GRIP = 7  # pixels from a place within which the mouse is on it
ROOMY = 44  # pixels between two places, from which a new one is offered half way
MOST_SHOWN = 200


@dataclass(frozen=True)
class Outline:
    """The places of one `part` in a pose."""

    pose: Linkage
    part: Part

    @classmethod
    def selected(cls, drawing: Drawing) -> "Outline | None":
        selection = drawing.editor.selection
        if len(selection) != 1 or selection[0].kind not in KINDS:
            return None
        outline = cls(drawing.shown, selection[0])
        return outline if 1 < len(outline.places) <= MOST_SHOWN else None

    @property
    def places(self) -> list[complex]:
        return [complex(*at) for at in record(self.pose, self.part).through]

    @property
    def closed(self) -> bool:
        return bool(record(self.pose, self.part).closed)

    @cached_property
    def line(self) -> Complexes:
        smooth = getattr(record(self.pose, self.part), "smooth", True)
        return line_through(tuple(self.places), self.closed, smooth)

    def middles(self) -> dict[int, complex]:
        """Half way along each stretch, by the index that a new place there would have."""
        places, line = self.places, self.line
        ends = [*places, *places[: self.closed]]
        marks = [*(int(np.abs(line - place).argmin()) for place in ends[:-1]), len(line) - 1]
        return {
            index: complex(np.interp((marks[index - 1] + marks[index]) / 2, range(len(line)), line))
            for index in range(1, len(ends))
        }

    def offered(self, scale: float) -> dict[int, complex]:
        """The middles that have room for a handle."""
        places = self.places
        return {
            index: middle
            for index, middle in self.middles().items()
            if abs(places[index % len(places)] - places[index - 1]) * scale > ROOMY
        }

    def changed(self, **fields: object) -> Linkage:
        """A slot's pins are brought back onto it."""
        if self.part.kind == "curves":
            return reshape_curve(self.pose, str(self.part.key), **fields)
        return change(self.pose, self.part, **fields)

    def through(self, places: list[complex]) -> Linkage:
        return self.changed(through=tuple(map(xy, places)))

    def paint(self, overlay: Overlay) -> None:
        """In place of a highlight, which is slow to draw round a curve."""
        theme = overlay.look.theme
        draw_curve(overlay.painter, overlay.viewport.to_pixels(self.line), pen(theme.accent, 1.7))
        for middle in () if overlay.look.draft else self.offered(overlay.viewport.scale).values():
            overlay.dot(middle, 2.5)
        overlay.painter.setPen(pen(theme.paper))
        overlay.painter.setBrush(QColor(theme.accent))
        for place in self.places:
            overlay.painter.drawEllipse(point(overlay.viewport.to_pixels(place)), 5.5, 5.5)


class CornerGrip:
    """Drags the place at an `index`, or a `new` one that goes there."""

    def __init__(self, drawing: Drawing, part: Part, at: complex, index: int, new: bool) -> None:
        self._drawing, self._part, self._index, self._new = drawing, part, index, new
        self._aim, self._trouble = Snap(at), ""
        self._before: EditState | None = None
        self._after: EditState | None = None

    @classmethod
    def at(cls, drawing: Drawing, pointer: Pointer) -> "CornerGrip | None":
        """On a handle of the selected part."""
        if not (outline := Outline.selected(drawing)):
            return None
        for new in (False, True):
            handles = outline.offered(1 / pointer.pixel) if new else dict(enumerate(outline.places))
            gap, index = min(
                ((abs(at - pointer.at), n) for n, at in handles.items()), default=(-1, 0)
            )
            if 0 <= gap <= GRIP * pointer.pixel:
                return cls(drawing, outline.part, handles[index], index, new)
        return None

    def hint(self) -> str:
        if self._before:
            return self._trouble or "Ctrl: no snapping   Esc: cancel"
        return "Drag to add a point." if self._new else "Drag this point.   Right-click: remove it"

    def begin(self) -> None:
        self._before = self._after = self._drawing.state

    def drag(self, pointer: Pointer) -> None:
        assert self._before
        aim = snap(self._before.shown, self._drawing.context.viewport, pointer, connect=False)
        self._drawing.context.edits.follow(partial(self._solved, self._before, aim), self._show)

    def finish(self) -> None:
        if self._after:
            self._drawing.commit("Add a point" if self._new else "Move a point", self._after)
        if self._trouble:
            self._drawing.context.say(self._trouble, trouble=True)

    def paint(self, overlay: Overlay) -> None:
        if self._before:
            overlay.snap(self._aim, self._trouble)
        overlay.dot(self._aim.at, 5.5)

    def _solved(self, before: EditState, aim: Snap) -> tuple[EditState | None, Snap, str]:
        outline, index = Outline(before.shown, self._part), self._index
        places = outline.places
        places[index : index + (not self._new)] = [aim.at]
        try:
            return before.showing(outline.through(places)), aim, ""
        except LinkworkError as error:  # the last good shape stands, and the drag goes on
            return None, aim, str(error)

    def _show(self, outcome: tuple[EditState | None, Snap, str]) -> None:
        state, self._aim, self._trouble = outcome
        if state:
            self._after = state
            self._drawing.preview(state)


def corner_commands(drawing: Drawing, part: Part, place: complex) -> Iterator[Command]:
    """What a right click on a sketch or a spline slot offers."""
    outline = Outline(drawing.shown, part)
    places = outline.places
    nearest = min(range(len(places)), key=lambda index: abs(places[index] - place))

    def command(title: str, icon: str, new: list[complex], obstacle: str = "") -> Command:
        def run() -> None:
            drawing.reshape(title, lambda pose: Outline(pose, part).through(new))

        return Command(title, run, icon=icon, obstacle=lambda: obstacle)

    if not places[1:]:
        return
    if abs(places[nearest] - place) * drawing.context.viewport.scale <= GRIP:
        fewer = places[:nearest] + places[nearest + 1 :]
        few = "It has too few points to lose one." * (len(fewer) < 2 + outline.closed)
        yield command("Remove this point", "minus", fewer, few)
    else:
        ends = [*places, *places[:1]]
        detours = {
            n: abs(ends[n] - place) + abs(ends[n - 1] - place) - abs(ends[n] - ends[n - 1])
            for n in range(1, len(places) + outline.closed)
        }
        index = min(detours, key=detours.__getitem__)
        yield command("Add a point here", "plus", [*places[:index], place, *places[index:]])
