"""What is painted over the scene while editing, and never exported."""

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPolygonF, QTransform

from linkwork.geometry.rounding import nearest_multiple
from linkwork.model.base import Part
from linkwork.model.linkage import Linkage
from linkwork.model.notation import show
from linkwork_app.linkage.picking import outlines
from linkwork_app.linkage.snapping import Likeness, Snap
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.dimensions import draw_dimension_line, upright
from linkwork_app.linkage.view.pose_painter import frame
from linkwork_app.scene.look import Look, faded, font, text_width
from linkwork_app.scene.painting import brush, draw_text, pen, point, polyline
from linkwork_app.scene.viewport import Viewport

CONNECTIONS = {"points": "Pin to {}", "links": "Fix to {}"}
TEXT_STEP = math.radians(2)  # Qt renders its letters anew for each angle


@dataclass(frozen=True)
class Overlay:
    """Paints on one pose. Places are in the world."""

    painter: QPainter
    viewport: Viewport
    look: Look
    document: Linkage

    def highlight(self, parts: Iterable[Part], strong: bool = True) -> None:
        """Outline parts: strongly when selected, faintly under the mouse."""
        accent = self.look.theme.accent
        stroke = pen(accent, 1 if self.look.draft else 2)  # a wider line is many times as slow
        self.painter.setPen(stroke if strong else pen(faded(accent, 0.6), 1.5))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        for area in outlines(self.document, list(parts), self.viewport):
            # Only a stroked line winds over itself, and simplifying the rest would be slow.
            winds = area.fillRule() == Qt.FillRule.WindingFill
            self.painter.drawPath(area.simplified() if winds else area)

    def snap(self, snap: Snap, caption: str | None = None) -> None:
        """Show guides, and what will be connected. `caption` replaces the words for that."""
        for other in snap.guides:
            self.line([other, snap.at], dashed=True)
            self.dot(other, 2.5)
        if like := snap.like:
            self.line([like.bar.start, like.bar.end], dashed=True)
            way = like.bar.end - like.bar.start
            for middle, span in (
                (like.bar.start + way / 2, way),
                ((like.origin + snap.at) / 2, way if like.parallel else snap.at - like.origin),
            ):
                self._likeness(middle, span, like)
        if snap.onto:
            self.highlight([snap.onto])
            if caption is None:
                caption = CONNECTIONS.get(snap.onto.kind, "Slide in this slot").format(
                    snap.onto.key
                )
        if caption := caption or str(snap.like or ""):
            self.tag(snap.at, caption)

    def line(self, places: Sequence[complex], dashed: bool = False) -> None:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        stroke = pen(self.look.theme.accent, 1 if dashed else 1.5, style)
        self.painter.strokePath(polyline(self.viewport.to_pixels(np.array(places))), stroke)

    def body(self, places: Sequence[complex], filled: bool = False) -> None:
        """The ghost of a bar, slot or plate through these places."""
        ghost = faded(self.look.theme.accent, 0.18)
        pixels = [point(self.viewport.to_pixels(place)) for place in places]
        self.painter.setPen(pen(ghost, 2 * sizes.BAR))
        self.painter.setBrush(ghost)
        (self.painter.drawPolygon if filled else self.painter.drawPolyline)(QPolygonF(pixels))

    def dot(self, place: complex, radius: float = sizes.PIN) -> None:
        self.painter.setPen(pen(self.look.theme.accent))
        self.painter.setBrush(QColor(self.look.theme.paper))
        self.painter.drawEllipse(point(self.viewport.to_pixels(place)), radius, radius)

    def box(self, corner: complex, opposite: complex, filled: bool = False) -> None:
        accent = self.look.theme.accent
        self.painter.setPen(pen(accent, 1, Qt.PenStyle.DashLine))
        self.painter.setBrush(faded(accent, 0.07 * filled))
        corners = (point(self.viewport.to_pixels(place)) for place in (corner, opposite))
        self.painter.drawRect(QRectF(*corners).normalized())

    def dimensions(self, lines: Sequence[tuple[complex, complex, complex, str]]) -> None:
        """Each has two ends, and the centre and the text of its tag. These places are pixels.

        One whose tag would hide a digit of another's is left out.
        """
        tags: list[tuple[QPolygonF, QTransform, QRectF, str]] = []
        for start, end, centre, text in lines:
            angle = nearest_multiple(cmath.phase(upright(end - start)), TEXT_STEP)
            placing, box = frame(centre, cmath.rect(1, angle)), _chip_box(text, 0j)
            area = placing.map(QPolygonF(box.adjusted(2, 2, -2, -2)))
            if not any(area.intersects(other) for other, *_ in tags):
                tags.append((area, placing, box, text))
                draw_dimension_line(self.painter, start, end, centre, self.look.theme.accent, 0.7)
        for _, placing, box, text in tags:
            self.painter.save()
            self.painter.setTransform(placing, combine=True)
            self._chip(box, text)
            self.painter.restore()

    def heading(self, start: complex, end: complex) -> None:
        """An arrow half way along the line that a plate's angle is that of."""
        if span := end - start:
            pixel = span / abs(span) / self.viewport.scale
            self.line([start + 0.25 * span, start + 0.6 * span])
            self.line([start + 0.6 * span + pixel * at for at in (-6 - 4j, 0, -6 + 4j)])

    def tag(self, place: complex, text: str, offset: complex = 16 - 24j) -> None:
        """Words on a chip, `offset` pixels from a place, or as near to that as is in view."""
        box = _chip_box(text, self.viewport.to_pixels(place) + offset)
        self._chip(self._in_view(box.translated(box.width() / 2, 0)), text)

    def entry(self, place: complex, text: str, prompt: str = "") -> None:
        """A field beside a place, with what is being typed, or else a prompt."""
        theme = self.look.theme
        width = QFontMetricsF(font(14)).horizontalAdvance(text)
        pixel = self.viewport.to_pixels(place)
        field = self._in_view(QRectF(pixel.real + 16, pixel.imag + 14, max(110, width + 20), 28))
        self.painter.setPen(pen(theme.accent))
        self.painter.setBrush(QColor(theme.paper))
        self.painter.drawRoundedRect(field, 6, 6)
        left = complex(field.left() + 8, field.center().y())
        self.painter.drawLine(point(left + width + 1 - 7j), point(left + width + 1 + 7j))
        draw_text(
            self.painter, left, text or f" {prompt}", theme.ink if text else theme.muted, -1, 14
        )

    def measure(self, span: complex) -> str:
        """A length and its direction, as "40 mm < 30°", which is also how they are typed."""
        degrees = round(math.degrees(cmath.phase(span)), 1)
        return f"{show(abs(span), self.document.units, 5)} < {show(degrees, '°')}"

    def _likeness(self, middle: complex, span: complex, like: Likeness) -> None:
        """The marks of geometry: two ticks across equal lines, and an arrow on parallel ones."""
        pixel = span / abs(span) / self.viewport.scale
        ticks = [(-2 - 8j, -2 + 8j), (3 - 8j, 3 + 8j)] if like.equal else []
        arrow = [(10 - 7j, 18, 10 + 7j)] if like.parallel else []
        for stroke in (*ticks, *arrow):
            self.line([middle + pixel * at for at in stroke])

    def _chip(self, box: QRectF, text: str) -> None:
        theme = self.look.theme
        self.painter.setPen(pen(theme.tint(theme.accent, 0.4), 1))
        self.painter.setBrush(brush(theme.tint(theme.accent, 0.08)))
        self.painter.drawRoundedRect(box, 5, 5)
        draw_text(self.painter, complex(box.center().x(), box.center().y()), text, theme.accent)

    def _in_view(self, box: QRectF) -> QRectF:
        left = max(2, min(box.left(), self.viewport.width - box.width() - 2))
        top = max(2, min(box.top(), self.viewport.height - box.height() - 2))
        return QRectF(left, top, box.width(), box.height())


def chip_width(text: str) -> float:
    return text_width(text) + 12


def _chip_box(text: str, centre: complex) -> QRectF:
    width = chip_width(text)
    return QRectF(centre.real - width / 2, centre.imag - 10, width, 20)
