"""The dialog's view of what will be written."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from linkwork.arrays import Floats
from linkwork_app.editing.delay import Delay, now
from linkwork_app.editing.worker import Worker
from linkwork_app.export.framing import Framing
from linkwork_app.scene.look import LIGHT, Theme
from linkwork_app.scene.painting import SMOOTH, pen
from linkwork_app.widgets.style import current_theme

CHEQUER = 8  # pixels
Draw = Callable[[QPainter], None]


class Preview(QWidget):
    """A picture, an animation playing as it will, or a drawing, as large as fits."""

    def __init__(self) -> None:
        super().__init__()
        self._size = QSizeF()
        self._draw: Draw | None = None
        self._frame: Callable[[], Iterator[Draw]] = lambda: iter(())
        self._timer = Delay(self, 0, lambda: self.worker.request(self._frame()))
        self._timer.setSingleShot(False)
        self.worker = Worker()
        self.worker.produced.connect(self._take_frame)
        self.setMinimumSize(360, 240)

    def sizeHint(self) -> QSize:
        return QSize(620, 400)

    def show_frames(self, framing: Framing, times: Floats, fps: int) -> None:
        began = now()
        size = QSizeF(framing.size.width, framing.size.height)

        def draw(time: float, painter: QPainter) -> None:
            if framing.look.transparent:
                painter.fillRect(
                    QRectF(0, 0, size.width(), size.height()), _chequer(framing.look.theme, painter)
                )
            framing.paint(painter, time)

        def frame() -> Iterator[Draw]:
            time = float(times[int((now() - began) * fps) % len(times)])
            framing.scene.solve_at(framing.scene.timeline.clamp(framing.wrapped(time)))
            yield partial(draw, time)

        self._show(size, self._draw if size == self._size else None)
        self._frame = frame
        self.worker.request(frame())
        if len(times) > 1:
            self._timer.start(1000 // min(fps, 30))

    def show_svg(self, content: bytes) -> None:
        renderer = QSvgRenderer(content)
        sheet = renderer.viewBoxF()

        def draw(painter: QPainter) -> None:
            painter.fillRect(sheet, QColor(LIGHT.paper))
            renderer.render(painter, sheet)

        self._show(sheet.size(), draw)

    def clear(self) -> None:
        self._show(QSizeF(), None)

    def freeze(self) -> None:
        """Stop playing, to leave the processor to the export."""
        self._timer.stop()
        self.worker.cancel()

    def _take_frame(self, draw: Draw) -> None:
        self._draw = draw
        self.update()

    def _show(self, size: QSizeF, draw: Draw | None) -> None:
        self._size, self._draw = size, draw
        self.freeze()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._draw:
            return
        room = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        sheet = QRectF(
            room.topLeft(), self._size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        sheet.moveCenter(room.center())
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.save()
            painter.setClipRect(sheet)
            painter.translate(sheet.topLeft())
            painter.scale(*[sheet.width() / self._size.width()] * 2)
            self._draw(painter)
            painter.restore()
            painter.setPen(pen(current_theme().border, 1))
            painter.drawRect(sheet)


def _chequer(theme: Theme, painter: QPainter) -> QBrush:
    """The usual sign of transparency, the same size at any scale."""
    tile = QImage(2 * CHEQUER, 2 * CHEQUER, QImage.Format.Format_RGB32)
    tile.fill(QColor(theme.paper))
    with QPainter(tile) as squares:
        for corner in (0, CHEQUER):
            squares.fillRect(corner, corner, CHEQUER, CHEQUER, QColor(theme.tint(theme.ink, 0.07)))
    brush = QBrush(tile)
    brush.setTransform(painter.transform().inverted()[0])
    return brush
