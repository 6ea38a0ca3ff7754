"""Several modes in one picture."""

import math
from dataclasses import dataclass, replace

from PySide6.QtGui import QPainter

from linkwork_app.scene.look import Look, shortened
from linkwork_app.scene.painting import draw_text, paint_frame
from linkwork_app.scene.scene import Scene, Timeline
from linkwork_app.scene.viewport import Viewport

CYCLE = 1.6  # seconds that each takes to swing
CAPTION, MARGIN = 22, 14  # pixels
CELL = 250, 190  # the least pixels for each


@dataclass(frozen=True, kw_only=True, eq=False)
class ModeSheet(Scene):
    """The scenes of some `modes` in a grid, at one pace. Time zero is each one's still."""

    modes: tuple[Scene, ...]

    @staticmethod
    def of(modes: list[Scene]) -> "ModeSheet":
        first = modes[0]
        return ModeSheet(
            document=first.document,
            bounds=first.bounds,
            timeline=Timeline(0.0, CYCLE, closes=True),
            deflected_at=0.0,
            modes=tuple(mode.uncaptioned() for mode in modes),
            least_size=(
                CELL[0] * (across := math.ceil(len(modes) ** 0.5)),
                CELL[1] * math.ceil(len(modes) / across),
            ),
        )

    def paint(self, painter: QPainter, viewport: Viewport, look: Look, time: float) -> None:
        def cell(columns: int) -> Viewport:
            height = viewport.height / math.ceil(len(self.modes) / columns) - CAPTION
            return Viewport.fitting(
                self.modes[0].bounds, viewport.width / columns, max(height, 1), MARGIN
            )

        columns = max(range(1, len(self.modes) + 1), key=lambda count: cell(count).scale)
        view, bare = cell(columns), replace(look, grid=False, transparent=True)
        for index, mode in enumerate(self.modes):
            row, column = divmod(index, columns)
            painter.save()
            painter.translate(column * view.width, row * (view.height + CAPTION))
            if look.labels:
                title = shortened(mode.heading, view.width - 8, 12, bold=True)
                draw_text(painter, view.width / 2 + 14j, title, look.theme.ink, bold=True)
            painter.translate(0, CAPTION)
            span = mode.timeline.duration
            own = ((mode.deflected_at or 0.0) + span * time / CYCLE) % (span or 1.0)
            paint_frame(painter, mode, replace(view, centre=mode.bounds.centre), bare, own)
            painter.restore()
