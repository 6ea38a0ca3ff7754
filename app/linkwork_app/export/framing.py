"""What one exported picture holds, and where."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from PIL import Image
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from linkwork_app.export.settings import Size
from linkwork_app.scene.chart import Chart
from linkwork_app.scene.chart_layout import ChartLayout
from linkwork_app.scene.chart_painting import paint_chart
from linkwork_app.scene.look import Look, shortened
from linkwork_app.scene.painting import SMOOTH, draw_text, paint_frame, pen
from linkwork_app.scene.scene import Scene
from linkwork_app.scene.viewport import Viewport

SHEET = 720, 540  # the least that a picture holds, in logical pixels
CHART = 340, 200  # likewise for each chart, without the rest of a long legend
PLOT = 560, 315  # and for a chart that is alone
SCENE_OVER_CHARTS = 440  # the least height that charts leave to the scene
STRIP = 30  # for the heading and the time
Row = tuple[tuple[Chart, ...], float]  # charts side by side, and their height


@dataclass(frozen=True)
class Framing:
    """A scene over its charts. The view holds the whole motion, and is the same at every time.

    It is laid out in logical pixels and then scaled, so lines and text grow with the picture, and
    with `text`. A `clock` gives the time. With a `zoom` there is no scene, but that stretch of the
    first chart, which has a cursor only beside a clock.
    """

    scene: Scene
    charts: tuple[Chart, ...]
    look: Look
    size: Size
    text: float = 1.0
    clock: bool = False
    zoom: tuple[float, float] | None = None

    def paint(self, painter: QPainter, time: float) -> None:
        """Draw the picture from (0, 0), a painter's unit to a pixel."""
        scale, rows = self._plan
        width, height = self.size.width / scale, self.size.height / scale
        painter.save()
        try:
            painter.scale(scale, scale)
            if not self.look.transparent:
                painter.fillRect(
                    QRectF(-1, -1, width + 2, height + 2), QColor(self.look.theme.paper)
                )
            painter.setRenderHints(SMOOTH)
            self._paint_strip(painter, width, time)
            painter.translate(0, self._strip)
            sheet, time = QRectF(0, 0, width, height - self._strip), self.wrapped(time)
            if self.zoom:
                cursor = time if self.clock else None
                paint_chart(painter, sheet, self.charts[0], self.look, cursor, self.zoom)
            else:
                self._paint_scene(painter, sheet, rows, time)
        finally:
            painter.restore()

    def image(self, time: float) -> QImage:
        image = QImage(self.size.width, self.size.height, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            self.paint(painter, time)
        return image

    def pixels(self, time: float) -> Image.Image:
        """The picture for Pillow: RGBA if it is transparent, and otherwise RGB."""
        image = self.image(time).convertToFormat(QImage.Format.Format_RGBA8888)
        rgba = Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits()))
        return rgba if self.look.transparent else rgba.convert("RGB")

    def wrapped(self, time: float) -> float:
        """The time within the timeline that a later or earlier one repeats, if it does."""
        timeline = self.scene.timeline
        if timeline.closes and timeline.duration > 0 and time != timeline.clamp(time):
            return timeline.start + (time - timeline.start) % timeline.duration
        return time

    @property
    def _heading(self) -> str:
        return self.scene.heading if self.look.labels and not self.zoom else ""

    @property
    def _strip(self) -> float:
        return STRIP * bool(self.clock or self._heading)

    def _paint_strip(self, painter: QPainter, width: float, time: float) -> None:
        ink, span = self.look.theme.ink, self.scene.timeline.duration or 1.0
        if self.clock:
            decimals = max(3 - math.floor(math.log10(span) + 0.5), 0)
            words = f"t = {round(time, decimals) + 0.0:.{decimals}f} s".replace("-", "−")
            width -= 16 + draw_text(painter, complex(width - 16, 17), words, ink, 1, 13)
        heading = shortened(self._heading, width - 32, 13, bold=True)
        draw_text(painter, 16 + 17j, heading, ink, -1, 13, bold=True)

    def _paint_scene(self, painter: QPainter, sheet: QRectF, rows: list[Row], time: float) -> None:
        top = sheet.height() - sum(height for _, height in rows)
        bounds, footer = self.scene.bounds, self.scene.footer * self.look.labels
        viewport = Viewport.fitting(bounds, sheet.width(), top)
        if viewport.to_pixels(bounds.low).imag > top - footer:  # as with large text
            above = Viewport.fitting(bounds, sheet.width(), top - footer, margin=16)
            viewport = replace(above, height=top, centre=above.centre - 0.5j * footer / above.scale)
        paint_frame(painter, self.scene, viewport, self.look, time)
        down = top
        for charts, height in rows:
            wide = sheet.width() / len(charts)
            for column, chart in enumerate(charts):
                paint_chart(
                    painter, QRectF(column * wide, down, wide, height), chart, self.look, time
                )
            down += height
        if rows:
            painter.setPen(pen(self.look.theme.border, 1))
            painter.drawLine(QLineF(0, top, sheet.width(), top))

    @cached_property
    def _plan(self) -> tuple[float, list[Row]]:
        """The most pixels to a logical pixel at which everything fits, and the rows of charts."""
        counts = range(1, 2 if self.zoom else max(len(self.charts), 1) + 1)
        return max(map(self._planned, counts), key=lambda plan: plan[0])

    def _planned(self, columns: int) -> tuple[float, list[Row]]:
        size, text = self.size, self.text
        least = PLOT if self.zoom else tuple(map(max, SHEET, self.scene.least_size))
        scale = min(text * size.width / least[0], text * size.height / least[1])
        scale = min(scale, size.width / (columns * CHART[0])) if self.charts else scale
        above = self._strip + (0 if self.zoom else SCENE_OVER_CHARTS / text)
        while True:  # a smaller scale shortens the legends
            rows = [
                _row(self.charts[first : first + columns], size.width / scale)
                for first in range(0, len(self.charts), columns)
            ]
            fitting = size.height / (above + sum(height for _, height in rows))
            if fitting >= scale:
                return scale, rows
            scale = max(fitting, 0.9 * scale)


def _row(charts: tuple[Chart, ...], width: float) -> Row:
    box = QRectF(0, 0, width / len(charts), CHART[1])
    return charts, CHART[1] + max(ChartLayout(box, chart, keyed=True).extra for chart in charts)
