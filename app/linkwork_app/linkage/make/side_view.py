"""The stack as seen from its lower edge, in place of the plots."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from linkwork.kit.stack import Plate
from linkwork.model.linkage import Linkage
from linkwork_app.editing.context import DocumentContext
from linkwork_app.linkage.view.kit import WASH, KitView, Pose, colour_of
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.scene.look import Theme, faded, text_width
from linkwork_app.scene.painting import SMOOTH, draw_text, pen

LEFT, EDGE, TOP = 52, 10, 26  # pixels round the layers
TALLEST = 28  # pixels of one


class SideView(QWidget):
    """The layers are stretched to fill its height, from the base up. A click selects a link."""

    def __init__(self, context: DocumentContext[Linkage], parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context
        self.bars: list[tuple[Plate, QRectF]] = []  # as last painted
        self.setAccessibleName("Side view")
        self.hide()
        editor = context.editor
        for signal in (context.scene_changed, context.shown_time_changed, editor.selection_changed):
            signal.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        scene, theme = self._context.scene, self._context.look.theme
        self.bars = []
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            painter.setRenderHints(SMOOTH)
            draw_text(painter, 12 + 14j, "Side view", theme.ink, -1, bold=True)
            if isinstance(scene, LinkageScene) and scene.kit:
                pose = scene.kit.pose(*scene.run.pose(self._context.shown_time))
                self._paint(painter, theme, scene.kit, pose)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        under = [plate.on for plate, box in self.bars if box.contains(event.position())]
        self._context.editor.select(filter(None, under[-1:]))

    def _paint(self, painter: QPainter, theme: Theme, kit: KitView, pose: Pose) -> None:
        stack, hulls, (back, front) = kit.stack, kit.hulls, kit.stack.ends
        left, right = kit.extent.low.real, kit.extent.high.real
        row = min((self.height() - TOP - EDGE) / (front - back + 1), TALLEST)
        top = (self.height() + TOP - EDGE - row * (front - back + 1)) / 2
        scale, size = (self.width() - LEFT - EDGE) / (right - left), min(11, int(row))

        def box(middle: float, width: float, low: int, high: int) -> QRectF:
            x, y = LEFT + scale * (middle - width / 2 - left), top + row * (front - high)
            return QRectF(x, y + 0.08 * row, scale * width, row * (high - low + 0.84))

        for layer in range(stack.layers + 1):
            band = box((left + right) / 2, right - left, layer, layer)
            painter.fillRect(band, QColor(theme.grid))
            if size >= 7:
                at, colour = complex(LEFT - 8, band.center().y()), theme.muted
                draw_text(painter, at, str(layer or "base"), colour, 1, size)
        for plate in stack.plates:
            xs = (pose[plate.on].shift + pose[plate.on].turn * hulls[plate.name]).real
            bar = box((xs.min() + xs.max()) / 2, np.ptp(xs), plate.layer, plate.layer)
            self.bars.append((plate, bar))
        self.bars.sort(key=lambda each: -each[1].width())
        for plate, bar in self.bars:
            colour = colour_of(plate.role, plate.layer, theme)
            edge = pen(theme.bad, 2) if plate.name in kit.clashing else pen(colour, 1)
            chosen = plate.on in self._context.editor.selection
            painter.setPen(pen(theme.accent, 2.5) if chosen else edge)
            painter.setBrush(faded(theme.tint(colour, WASH), 0.8))
            painter.drawRoundedRect(bar, 2, 2)
        taken = []
        for pin in stack.pins:
            x = pose[pin.on].of(pin.at).real
            colour = theme.bad if pin.name in kit.clashing else theme.muted
            for layer in (*pin.caps, *pin.spacers):
                painter.setPen(pen(colour, 1))
                painter.setBrush(QColor(theme.tint(colour, 0.6 if layer in pin.caps else 0.15)))
                taken.append(ring := box(x, stack.sizes.collar, layer, layer))
                painter.drawRect(ring)
            taken.append(rod := box(x, min(stack.sizes.pin, 8 / scale), pin.back, pin.front))
            painter.fillRect(rod, QColor(colour))
        for pin in stack.pins if size >= 10 else ():
            for layer in pin.caps[-1:]:
                cap = box(pose[pin.on].of(pin.at).real, stack.sizes.collar, layer, layer)
                label = QRectF(
                    cap.right(), cap.top(), text_width(pin.point, size) + 6, cap.height()
                )
                if not any(label.intersects(other) for other in taken):
                    draw_text(painter, _middle(label), pin.point, theme.muted, size=size)
                    taken.append(label)
        for name, at in self._labels(taken, size) if size >= 8 else ():
            draw_text(painter, at, name, theme.ink, size=size)

    def _labels(self, taken: list[QRectF], size: int) -> Iterator[tuple[str, complex]]:
        """The name of each plate, where it has room among the pins and the plates over it."""
        for plate, bar in reversed(self.bars):
            width = text_width(plate.name, size) + 6
            for share in (0.5, 0.25, 0.75, 0, 1) if width < bar.width() else ():
                x = bar.left() + share * (bar.width() - width)
                label = QRectF(x, bar.top(), width, bar.height())
                if not any(label.intersects(other) for other in taken):
                    yield plate.name, _middle(label)
                    break
            taken.append(bar)


def _middle(box: QRectF) -> complex:
    return complex(box.center().x(), box.center().y())
