"""What one exported picture holds, and where."""

import math
from dataclasses import dataclass

from PIL import Image
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from linkwork_app.export.settings import Size
from linkwork_app.scene.chart import Chart
from linkwork_app.scene.chart_painting import paint_chart
from linkwork_app.scene.look import Look
from linkwork_app.scene.painting import SMOOTH, paint_frame, pen
from linkwork_app.scene.scene import Scene
from linkwork_app.scene.viewport import Viewport

SHEET = 720, 540  # the least that a picture holds, in logical pixels
CHART = 340, 200  # likewise for each chart
SCENE_OVER_CHARTS = 440  # the least height that charts leave to the scene


@dataclass(frozen=True)
class Framing:
    """A scene over its charts. The view holds the whole motion, and is the same at every time.

    It is laid out in logical pixels and then scaled, so lines and text grow with the picture.
    """

    scene: Scene
    charts: tuple[Chart, ...]
    look: Look
    size: Size

    def paint(self, painter: QPainter, time: float) -> None:
        """Draw the picture from (0, 0), a painter's unit to a pixel."""
        count, time = len(self.charts), self.wrapped(time)
        columns = max(range(1, count + 1), key=self._scale, default=1)
        rows, scale = math.ceil(count / columns), self._scale(columns)
        width, height = self.size.width / scale, self.size.height / scale
        top = height - rows * CHART[1]

        painter.save()
        try:
            painter.scale(scale, scale)
            if not self.look.transparent:
                painter.fillRect(
                    QRectF(-1, -1, width + 2, height + 2), QColor(self.look.theme.paper)
                )
            viewport = Viewport.fitting(self.scene.bounds, width, top)
            paint_frame(painter, self.scene, viewport, self.look, time)
            painter.setRenderHints(SMOOTH)
            for index, chart in enumerate(self.charts):
                row, column = divmod(index, columns)
                wide = width / min(columns, count - row * columns)
                box = QRectF(column * wide, top + row * CHART[1], wide, CHART[1])
                paint_chart(painter, box, chart, self.look, time)
            if count:
                painter.setPen(pen(self.look.theme.border, 1))
                painter.drawLine(QLineF(0, top, width, top))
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

    def _scale(self, columns: int) -> float:
        """The pixels to a logical pixel at which everything fits, with charts in these columns."""
        rows = math.ceil(len(self.charts) / columns)
        width = max(SHEET[0], columns * CHART[0])
        height = max(SHEET[1], SCENE_OVER_CHARTS + rows * CHART[1])
        return min(self.size.width / width, self.size.height / height)
