"""The pyqtgraph view under the canvas and the plots."""

import pyqtgraph
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QPainter, QPaintEvent, QWheelEvent

ZOOM_PER_NOTCH = 1.2


class ZoomView(pyqtgraph.GraphicsView):  # type: ignore[misc]
    """It is painted in pixels, and turns wheels and trackpads into zooms and pans."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self.setAcceptDrops(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paint(self, painter: QPainter) -> None:
        """Cover the view, in pixels."""
        raise NotImplementedError

    def zoom(self, factor: float, about: QPointF) -> None:
        raise NotImplementedError

    def pan(self, pixels: QPointF) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self.paint(painter)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms. Two fingers on a trackpad pan, or with Ctrl zoom."""
        turn, pixels = event.angleDelta(), event.pixelDelta()
        trackpad = event.phase() != Qt.ScrollPhase.NoScrollPhase or (
            event.deviceType() == QInputDevice.DeviceType.TouchPad and not pixels.isNull()
        )
        if (trackpad or turn.x()) and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan(QPointF(turn.x() / 3, turn.y() / 3) if pixels.isNull() else QPointF(pixels))
        else:
            self.zoom(ZOOM_PER_NOTCH ** (turn.y() / 120), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), event.position())
            return True
        return bool(super().viewportEvent(event))
