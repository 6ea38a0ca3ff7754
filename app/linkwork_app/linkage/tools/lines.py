"""Drawing a line through many places, for sketches and spline slots alike."""

import sys
from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QPainter

from linkwork.geometry import strokes
from linkwork.geometry.curves import Line
from linkwork_app.editing.tool import Pointer
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.picking import REACH
from linkwork_app.linkage.snapping import Snap, snap
from linkwork_app.linkage.tools.placing import PlacingTool
from linkwork_app.scene.look import Look
from linkwork_app.scene.viewport import Viewport

WAVER, BOW = 10, 0.08  # pixels, and a share of its length, by which a straight drag may stray
SPACING, FEWEST, MOST = 42, 5, 40  # pixels between the places kept of a stroke, and how many


class LineTool(PlacingTool):
    """Its places are clicked, and a click on the first makes it `closed`. A first drag that is not
    straight is a stroke, which gives a whole `smooth` line at once."""

    most = sys.maxsize
    always_smooth = False

    def __init__(self, drawing: Drawing) -> None:
        super().__init__(drawing)
        self.closed, self.smooth = False, self.always_smooth
        self._stroke: list[complex] = []
        self._free_hand = False

    def hint(self) -> str:
        return (
            "Let go to end it, or near its start to close it."
            if self._free_hand
            else super().hint()
        )

    def press(self, pointer: Pointer) -> None:
        self._stroke = [] if self.stops else [pointer.at]
        self.hover(pointer)
        self.closed = self._closes()
        super().press(pointer)

    def drag(self, pointer: Pointer) -> None:
        super().drag(pointer)
        if stroke := self._stroke:
            stroke.append(pointer.at)
            self._free_hand = self._free_hand or _is_bent(stroke, pointer.pixel)

    def release(self, pointer: Pointer) -> None:
        stroke, free_hand = np.array(self._stroke), self._free_hand
        self._stroke, self._free_hand = [], False
        if not (free_hand and self.stops):
            super().release(pointer)
            return
        places, self.closed = strokes.meant(stroke, SPACING * pointer.pixel, FEWEST, MOST)
        viewport, first = self.drawing.context.viewport, self.stops[0]
        digits = -int(np.floor(np.log10(0.5 / viewport.scale)))
        self.stops = [Snap(complex(place)) for place in places.round(digits)]
        if self.closed:  # snapping would put a kink in it
            self.stops[0] = Snap(self.stops[0].at, first.onto)
        else:
            self.stops[0], self.stops[-1] = first, snap(self.drawing.shown, viewport, pointer)
        self.smooth = True
        self.finish()

    def finish(self) -> None:
        super().finish()
        self.cancel()

    def cancel(self) -> bool:
        self.closed, self.smooth = False, self.always_smooth
        self._stroke, self._free_hand = [], False
        return super().cancel()

    def caption(self, aim: Snap) -> str | None:
        return "Close it" if self._closes() else ""

    def paint_ghost(self, overlay: Overlay, places: Sequence[complex]) -> None:
        overlay.line(list(self.ghost(places)))

    def ghost(self, places: Sequence[complex]) -> Sequence[complex]:
        closed = self._closes()
        return list(
            strokes.line_through(tuple(places[: -1 if closed else None]), closed, self.smooth)
        )

    def paint(self, painter: QPainter, viewport: Viewport, look: Look) -> None:
        if self._free_hand:
            Overlay(painter, viewport, look, self.drawing.shown).line(self._stroke)
        else:
            super().paint(painter, viewport, look)

    def _closes(self) -> bool:
        """Whether a click now would."""
        pixel = 1 / self.drawing.context.viewport.scale
        return bool(self.aim and self.stops[2:] and self._repeats(self.stops[0], self.aim, pixel))


def _is_bent(stroke: list[complex], pixel: float) -> bool:
    start, end = stroke[0], stroke[-1]
    if abs(end - start) < REACH * pixel:
        return strokes.diagonal(np.array(stroke)) > 3 * WAVER * pixel
    strays = np.abs(Line(start, end).offset(np.array(stroke)).distance)
    return bool(strays.max() > max(WAVER * pixel, BOW * abs(end - start)))
