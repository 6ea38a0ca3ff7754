"""The handles of wanted poses: each ghost's own, and the pivots of the four-bar that meets them."""

import cmath
import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Qt

from linkwork.analysis.edit_state import EditState
from linkwork.errors import LinkworkError
from linkwork.model.base import Part
from linkwork.model.edits.parts import record, xy
from linkwork.model.linkage import Linkage
from linkwork.model.notation import show
from linkwork.model.parts.poses import PoseTarget
from linkwork_app.editing.tool import Pointer
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.picking import REACH
from linkwork_app.linkage.snapping import snap, stepped_angle
from linkwork_app.scene.painting import pen, point
from linkwork_app.scene.viewport import Viewport
from linkwork_app.widgets.rows import Note

if TYPE_CHECKING:  # these are slow to import
    from linkwork.design.synthesis.pivots import GuidingFourBar
    from linkwork_app.linkage.tools.shading import Shading

ARROW = 36  # pixels, that stand for a pose with no body
RING = 11  # pixels
MOST_HANDLED = 24  # poses
FREEDOMS = {4: "along its curve", 5: "to another of the exact places"}


def tips(target: PoseTarget, scale: float) -> list[complex]:
    """The far end of each ghost, by which it is turned."""
    reach = max([ARROW / scale, *(x for x, _ in target.body)])
    return list((target.places + reach * np.exp(1j * np.radians(target.angles))).tolist())


def reposed(drawing: Drawing, label: str, part: Part, target: PoseTarget) -> None:
    """Change the poses in one step."""
    solve = partial(_with_poses, drawing.editor.document, part, target)
    drawing.commit(label, drawing.context.edits.result_of(solve), [part])


def _with_poses(document: Linkage, part: Part, target: PoseTarget) -> EditState:
    from linkwork.design.synthesis.pivots import with_poses

    return EditState.of(with_poses(document, part, target))


def _guide(document: Linkage, part: Part) -> "GuidingFourBar | None":
    if not document.inputs:
        return None
    from linkwork.design.synthesis.pivots import GuidingFourBar

    return GuidingFourBar.of(document, record(document, part))


def handle_at(drawing: Drawing, pointer: Pointer) -> "GhostGrip | PivotGrip | None":
    """The handle of the selected poses that is under the mouse."""
    if not (part := drawing.selected(PoseTarget)):
        return None
    document = drawing.editor.document
    target, guide = record(document, part), _guide(document, part)
    handles: list[tuple[complex, GhostGrip | PivotGrip]] = []
    if guide:
        handles += [(at, PivotGrip(drawing, guide, index)) for index, at in enumerate(guide.pivots)]
    for turns, places in enumerate((target.places, tips(target, 1 / pointer.pixel))):
        for index, at in enumerate(places[:MOST_HANDLED]):
            handles.append((at, GhostGrip(drawing, part, index, bool(turns), pointer.at)))
    at, grip = min(handles, key=lambda each: round(abs(each[0] - pointer.at) / pointer.pixel / 4))
    return grip if abs(at - pointer.at) <= REACH * pointer.pixel else None


def ghost_at(drawing: Drawing, part: Part, pointer: Pointer) -> "GhostGrip":
    """On the ghost whose middle line is nearest to the mouse."""
    target = record(drawing.editor.document, part)
    ways, gaps = tips(target, 1 / pointer.pixel) - target.places, pointer.at - target.places
    index = int(np.abs(gaps - ways * (gaps / ways).real.clip(0, 1)).argmin())
    return GhostGrip(drawing, part, index, False, pointer.at)


def paint_handles(drawing: Drawing, overlay: Overlay) -> None:
    """Those of the selected poses."""
    if part := drawing.selected(PoseTarget):
        document = drawing.editor.document
        target, guide = record(document, part), _guide(document, part)
        for place, tip in zip(
            target.places[:MOST_HANDLED], tips(target, overlay.viewport.scale), strict=False
        ):
            overlay.dot(place, 4)
            overlay.dot(tip, 3)
        for pivot in guide.pivots if guide else ():
            _ring(overlay, pivot)
        if guide and drawing.context.shown_time:  # the rings stay in the first pose
            overlay.line(guide.pivots.tolist(), dashed=True)


def guide_rows(document: Linkage, part: Part) -> Iterator[Note]:
    """How the four-bar that meets some poses does, if there is one."""
    if guide := _guide(document, part):
        from linkwork_app.linkage.tools.shading import verdict

        level = "warning" if guide.defect else "muted"
        start = f"{verdict(guide.defect)}. " if guide.defect else ""
        yield Note(f"{start}Drag a ringed pivot or a pose, and the four-bar follows.", level)


def _ring(overlay: Overlay, place: complex) -> None:
    overlay.painter.setPen(pen(overlay.look.theme.accent, 2))
    overlay.painter.setBrush(Qt.BrushStyle.NoBrush)
    overlay.painter.drawEllipse(point(overlay.viewport.to_pixels(place)), RING, RING)


class GhostGrip:
    """Moves one pose, or `turns` it. A four-bar that meets the poses follows."""

    def __init__(self, drawing: Drawing, part: Part, index: int, turns: bool, at: complex) -> None:
        self._drawing, self._part, self._index, self._turns = drawing, part, index, turns
        self._document, self._at = drawing.editor.document, at
        self._old = self._new = record(self._document, part)
        self._after: EditState | None = None

    def hint(self) -> str:
        keys = "Shift: 15° steps" if self._turns else "Ctrl: no snapping"
        return f"Drag to {'turn' if self._turns else 'move'} pose {self._index + 1}.   {keys}"

    def begin(self) -> None:
        self._drawing.editor.select([self._part])

    def drag(self, pointer: Pointer) -> None:
        old, index, context = self._old, self._index, self._drawing.context
        through, angles, place = list(old.through), list(old.angles), complex(old.places[index])
        if self._turns:
            angle = cmath.phase(pointer.at - place)
            angles[index] = round(math.degrees(stepped_angle(angle) if pointer.shift else angle), 1)
        else:
            held = Pointer(place + pointer.at - self._at, pointer.pixel, ctrl=pointer.ctrl)
            blank = Linkage(self._document.units)  # the mechanism follows, so it gives no guides
            through[index] = xy(snap(blank, context.viewport, held).at)
        self._new = replace(old, through=tuple(through), angles=tuple(angles))
        context.edits.follow(
            partial(_with_poses, self._document, self._part, self._new), self._show
        )

    def finish(self) -> None:
        if self._after:
            self._drawing.commit(f"{'Turn' if self._turns else 'Move'} a pose", self._after)

    def paint(self, overlay: Overlay) -> None:
        target, index = self._new, self._index
        at = (tips(target, overlay.viewport.scale) if self._turns else target.places)[index]
        overlay.dot(at, 5.5)
        if self._after:
            overlay.tag(at, pose_text(target, index))

    def _show(self, state: EditState) -> None:
        self._after = state
        self._drawing.preview(state)


def pose_text(target: PoseTarget, index: int) -> str:
    """As it is typed: "x; y < angle"."""
    x, y = target.through[index]
    return f"{show(x, '', 4)}; {show(y, '', 4)} < {show(target.angles[index], '°', 4)}"


class PivotGrip:
    """Moves one pivot where the poses allow, while the other end of its link follows."""

    def __init__(self, drawing: Drawing, guide: "GuidingFourBar", index: int) -> None:
        self._drawing, self._index, self._start = drawing, index, guide
        self._guide, self._caption = guide, ""
        self._shading: Shading | None = None

    def hint(self) -> str:
        where = FREEDOMS.get(len(self._start.ghosts.poses), "to where it is green")
        other = "fixed" if self._index in (1, 2) else "moving"
        return f"Drag this pivot {where}: its {other} pivot follows, and the poses are still met."

    def begin(self) -> None:
        self._drawing.context.playback.seek(0)
        self.drag(Pointer(complex(self._start.pivots[self._index])))  # which shades the paper

    def drag(self, pointer: Pointer) -> None:
        context = self._drawing.context
        context.edits.follow(partial(self._solved, pointer.at, context.viewport), self._show)

    def finish(self) -> None:
        name = self._start.names[self._index]
        self._drawing.commit(f"Move {name}", EditState.of(self._guide.document))

    def paint(self, overlay: Overlay) -> None:
        if self._shading:
            self._shading.paint(overlay.painter, overlay.viewport, overlay.look.theme)
        pivots = self._guide.pivots
        for pivot in pivots[[self._index, self._index ^ 1]]:
            _ring(overlay, pivot)
        if self._caption:
            seen = overlay.viewport.bounds  # above the legend, where it hides no pivot
            overlay.tag(complex(seen.high.real, seen.low.imag), self._caption, -50j)

    def _solved(self, to: complex, viewport: Viewport) -> tuple["GuidingFourBar | None", str]:
        from linkwork_app.linkage.tools.shading import Shading, verdict

        shading = self._shading
        if not shading or shading.viewport != viewport:
            shading = self._shading = Shading.of(self._start, self._index, viewport)
        if shading.places.ndim == 1 and len(shading.places):  # so that it keeps to the nearest
            nearest = complex(shading.places[np.abs(shading.places - to).argmin()])
            to = to if abs(nearest - to) * viewport.scale < REACH else nearest
        try:
            guide = self._start.moved(self._index, to)
        except LinkworkError as error:  # the last good place stands
            return None, str(error)
        return guide, verdict(guide.defect)

    def _show(self, result: tuple["GuidingFourBar | None", str]) -> None:
        guide, self._caption = result
        self._guide = guide or self._guide
        self._drawing.preview(EditState.of(self._guide.document))
