"""Several modes in one picture."""

import math
from dataclasses import dataclass, replace

from PySide6.QtGui import QPainter

from linkwork_app.scene.look import Look, shortened, text_width
from linkwork_app.scene.painting import draw_text, paint_frame
from linkwork_app.scene.scene import Scene, Timeline
from linkwork_app.scene.viewport import Bounds, Viewport

CYCLE = 1.6  # seconds that each takes to swing
CAPTION, MARGIN, GAP = 22, 14, 10  # pixels
CELL = 250, 190  # the least pixels for each


@dataclass(frozen=True, kw_only=True, eq=False)
class ModeSheet(Scene):
    """The scenes of some `modes` in a grid, at one pace. Time zero is each one's still."""

    modes: tuple[Scene, ...]

    @staticmethod
    def of(modes: list[Scene]) -> "ModeSheet":
        modes, across = [mode.uncaptioned() for mode in modes], math.ceil(len(modes) ** 0.5)
        return ModeSheet(
            document=modes[0].document,
            bounds=Bounds.around([(mode.bounds.low, mode.bounds.high) for mode in modes]),
            timeline=Timeline(0.0, CYCLE, closes=True),
            deflected_at=0.0,
            modes=tuple(modes),
            least_size=(
                CELL[0] * across,
                CELL[1] * math.ceil(len(modes) / across),
            ),
        )

    def paint(self, painter: QPainter, viewport: Viewport, look: Look, time: float) -> None:
        def cell(columns: int) -> Viewport:
            height = viewport.height / math.ceil(len(self.modes) / columns) - CAPTION
            return Viewport.fitting(self.bounds, viewport.width / columns, max(height, 1), MARGIN)

        columns = max(range(1, len(self.modes) + 1), key=lambda count: cell(count).scale)
        if key := self.modes[0].colour_key(cell(columns).scale) * look.labels:
            viewport = replace(viewport, height=viewport.height - CAPTION)
            _paint_key(painter, key, complex(viewport.width / 2, viewport.height + 8), look)
        view, bare = cell(columns), replace(look, grid=False, transparent=True)
        spare = max(view.height - self.bounds.size.imag * view.scale - 2 * MARGIN, 0)
        pitch, view = view.height + CAPTION, replace(view, height=view.height - spare)
        for index, mode in enumerate(self.modes):
            row, column = divmod(index, columns)
            painter.save()
            painter.translate(column * view.width, row * pitch + spare / 2)
            if look.labels:
                title = shortened(mode.heading, view.width - 8, 12, bold=True)
                draw_text(painter, view.width / 2 + 14j, title, look.theme.ink, bold=True)
            painter.translate(GAP / 2, CAPTION)
            span = mode.timeline.duration
            own = ((mode.deflected_at or 0.0) + span * time / CYCLE) % (span or 1.0)
            paint_frame(painter, mode, replace(view, width=view.width - GAP), bare, own)
            painter.restore()


def _paint_key(painter: QPainter, names: list[str], middle: complex, look: Look) -> None:
    room = 2 * middle.real / len(names) - GAP
    texts = [shortened(name, room, 12, bold=True) for name in names]
    at = middle - sum(text_width(text, 12, True) + GAP for text in texts) / 2
    for index, text in enumerate(texts):
        at += GAP + draw_text(painter, at, text, look.theme.colour(index), -1, bold=True)
