"""Drawing a chart, for the window and for every export.

A pyqtgraph plot lives on the window's thread and is laid out anew for each change. This is painted
on any thread and any device, and the window keeps its backdrop from one frame to the next.
"""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from linkwork_app.scene.chart import TIME, Axis, Chart, Curve
from linkwork_app.scene.chart_layout import ChartLayout, figure
from linkwork_app.scene.look import Look, Theme, faded, font, text_width
from linkwork_app.scene.painting import SMOOTH, draw_curve, draw_text, pen, point

INSET = 16
BUTTONS = 64  # left free at the top right, for the window's buttons
KEY = 18  # the width of a legend entry's sample of line


@dataclass(frozen=True)
class LegendEntry:
    """Where the legend shows the value of a curve under the cursor, if it has room to."""

    curve: Curve
    pixel: complex | None


def paint_chart(painter: QPainter, box: QRectF, chart: Chart, look: Look, time: float) -> None:
    """A whole chart, with title, legend, axes and cursor, in a box of logical pixels."""
    layout = ChartLayout(box, chart)
    paint_cursor(painter, layout, paint_backdrop(painter, layout, look), look, time)


def paint_backdrop(painter: QPainter, layout: ChartLayout, look: Look) -> list[LegendEntry]:
    """All that does not change with time."""
    painter.save()
    if not look.transparent:
        painter.fillRect(layout.box, QColor(look.theme.paper))
    painter.setRenderHints(SMOOTH)
    paint_title(painter, layout, look.theme)
    entries = _paint_legend(painter, layout, look.theme)
    if layout.chart.curves:
        paint_axes(painter, layout, look.theme)
        painter.setClipRect(layout.plot.adjusted(-1, -1, 1, 1), Qt.ClipOperation.IntersectClip)
        paint_marks(painter, layout, look.theme)
        for curve, line in zip(layout.chart.curves, layout.lines, strict=True):
            draw_curve(painter, line, _stroke(curve, look.theme))
        _paint_levels(painter, layout, look.theme)
    painter.restore()
    return entries


def paint_cursor(
    painter: QPainter, layout: ChartLayout, entries: list[LegendEntry], look: Look, time: float
) -> None:
    """The cursor, and the values under it."""
    chart, plot, theme = layout.chart, layout.plot, look.theme
    painter.save()
    painter.setRenderHints(SMOOTH)
    at = time if chart.x == TIME else chart.cursor
    room = plot.adjusted(-1, -1, 1, 1)
    if chart.curves and at is not None and room.left() <= (x := layout.across(at)) <= room.right():
        painter.setPen(pen(theme.muted, 1))
        painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()))
    for entry in entries:
        if reading := chart.reading(entry.curve, time):
            if chart.x != TIME and entry is entries[0]:
                end = plot.center().x() + text_width(_named(chart.x.label, chart.x), 11) / 2
                at_x = complex(end + 8, plot.bottom() + 26)
                draw_text(painter, at_x, layout.x.reading(reading[0]), theme.ink, -1)
            if entry.pixel is not None:
                draw_text(painter, entry.pixel, layout.y.reading(reading[1]), theme.ink, -1)
            dot = point(complex(layout.across(reading[0]), layout.down(reading[1])))
            if math.isfinite(dot.x() + dot.y()) and room.contains(dot):
                painter.setPen(pen(theme.paper, 1.5))
                painter.setBrush(QColor(theme.colour(entry.curve.colour)))
                painter.drawEllipse(dot, 4, 4)
    painter.restore()


def extremes(curve: Curve) -> tuple[int, int] | None:
    """The indices of a curve's minimum and maximum."""
    if not np.isfinite(curve.y).any():
        return None
    return int(np.nanargmin(curve.y)), int(np.nanargmax(curve.y))


def _named(label: str, axis: Axis) -> str:
    return f"{label} ({axis.unit})" if axis.unit else label


def shortened(text: str, room: float, size: int, bold: bool = False) -> str:
    if text_width(text, size, bold) <= room:
        return text
    return QFontMetrics(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideRight, int(room))


def _stroke(curve: Curve, theme: Theme) -> QPen:
    colour = theme.colour(curve.colour)
    style = Qt.PenStyle.DashLine if curve.dashed or curve.pinned else Qt.PenStyle.SolidLine
    return pen(theme.tint(colour, 0.6), 1.3, style) if curve.pinned else pen(colour, 1.7, style)


def paint_title(painter: QPainter, layout: ChartLayout, theme: Theme) -> None:
    chart, box = layout.chart, layout.box
    at, room = complex(box.left() + INSET, box.top() + 18), box.width() - INSET - BUTTONS
    title = shortened(_named(chart.title, chart.y), room, 13, bold=True)
    used = draw_text(painter, at, title, theme.ink, -1, 13, bold=True) + 12
    if chart.curves:
        draw_text(painter, at + used, shortened(chart.note, room - used, 12), theme.muted, -1)
    else:
        painter.setFont(font(12))
        painter.setPen(QColor(theme.muted))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(box.adjusted(32, 32, -32, -8), flags, chart.note)


def _paint_legend(painter: QPainter, layout: ChartLayout, theme: Theme) -> list[LegendEntry]:
    """Each curve's name and, as far as they fit, its value, its minimum and its maximum."""
    chart, width = layout.chart, text_width
    at = complex(layout.box.left() + INSET, layout.box.top() + 38)
    right = layout.box.right() - 8
    has_cursor = chart.x == TIME or chart.times is not None or chart.cursor is not None
    value_width = layout.y.reading_width() + 8 if has_cursor else 0
    notes = {span.label: theme.colour(span.colour) for span in chart.spans if span.label}
    if len(chart.live) < len(chart.curves):
        notes["pinned"] = ""
    right -= sum(KEY + width(note) + 12 for note in notes)
    shown = chart.live[:12]
    limits = [[layout.y.reading(c.y[end]) for end in extremes(c) or ()] for c in shown]
    needed = sum(KEY + width(curve.name) + 8 + value_width for curve in shown)
    if at.real + needed > right:
        value_width = 0
    for form in ("min {}  max {}", "{} … {}", ""):
        ranges = [
            "unbounded" if form and curve.unbounded else form.format(*pair) if pair else ""
            for curve, pair in zip(shown, limits, strict=True)
        ]
        if at.real + needed + sum(width(text, 11) + 14 for text in ranges) <= right:
            break
    entries: list[LegendEntry] = []
    for curve, span in zip(shown, ranges, strict=True):
        name = shortened(curve.name, 160, 12)
        if entries and at.real + KEY + width(name) + value_width > right:
            break
        painter.setPen(_stroke(curve, theme))
        painter.drawLine(point(at), point(at + KEY - 6))
        at += KEY + draw_text(painter, at + KEY, name, theme.colour(curve.colour), -1) + 6
        entries.append(LegendEntry(curve, at if value_width else None))
        at += value_width + draw_text(painter, at + value_width, span, theme.muted, -1, 11)
        at += 20 if span else 2 if value_width else 6
    if len(entries) < len(chart.live):
        at += draw_text(painter, at, f"+{len(chart.live) - len(entries)}", theme.muted, -1) + 8
    for note, colour in notes.items():
        if colour:
            painter.fillRect(QRectF(at.real, at.imag - 5, 12, 10), faded(colour, 0.25))
        else:
            painter.setPen(pen(theme.muted, 1.3, Qt.PenStyle.DashLine))
            painter.drawLine(point(at), point(at + KEY - 6))
        at += KEY + draw_text(painter, at + KEY, note, theme.muted, -1) + 12
    return entries


def paint_axes(painter: QPainter, layout: ChartLayout, theme: Theme) -> None:
    plot = layout.plot
    faint = QColor(theme.tint(theme.border, 0.55))
    for value, text in layout.y_ticks:
        y = round(layout.down(value))
        rule = QRectF(plot.left(), y, plot.width(), 1)
        painter.fillRect(rule, faint if value else QColor(theme.border))
        draw_text(painter, complex(plot.left() - 8, y), text, theme.muted, 1, 11)
    for value, text in layout.x_ticks:
        x = round(layout.across(value))
        painter.fillRect(QRectF(x, plot.bottom(), 1, 4), QColor(theme.border))
        draw_text(painter, complex(x, plot.bottom() + 12), text, theme.muted, 0, 11)
    name = shortened(_named(layout.chart.x.label, layout.chart.x), plot.width() + 32, 11)
    draw_text(painter, complex(plot.center().x(), plot.bottom() + 26), name, theme.muted, 0, 11)


def paint_marks(painter: QPainter, layout: ChartLayout, theme: Theme) -> None:
    plot = layout.plot
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # a smooth fill is slow
    for span in layout.chart.spans:
        left, right = layout.across(span.start), layout.across(span.end)
        shade = QRectF(left, plot.top(), max(right - left, 1), plot.height())
        painter.fillRect(shade, faded(theme.colour(span.colour), 0.12))
    painter.setRenderHints(SMOOTH)
    free = -math.inf
    for mark in sorted(layout.chart.marks, key=lambda mark: mark.at):
        x = layout.across(mark.at)
        if not plot.left() - 1 <= x <= plot.right() + 1:
            continue
        painter.setPen(pen(theme.tint(theme.muted, 0.6), 1, Qt.PenStyle.DotLine))
        painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()))
        width = text_width(mark.label, 11)
        left = x + 5 if x + 5 + width < plot.right() else x - 5 - width
        if left > free:
            draw_text(painter, complex(left, plot.top() + 7), mark.label, theme.muted, -1, 11)
            free = left + width + 4


def _paint_levels(painter: QPainter, layout: ChartLayout, theme: Theme) -> None:
    """Each with its height at the right, and the x of as many crossings as there is room for."""
    plot, taken = layout.plot, list[QRectF]()

    def tag(text: str, colour: str, x: float, y: float, offsets: tuple[complex, ...]) -> None:
        width = text_width(text, 11)
        for offset in offsets:
            box = QRectF(
                x + offset.real - width * (offset.real < 0), y + offset.imag - 6, width, 12
            )
            if plot.adjusted(0, -1, 0, 1).contains(box) and not any(map(box.intersects, taken)):
                taken.append(box.adjusted(-3, 0, 3, 0))
                painter.fillRect(box.adjusted(-1, 0, 1, 0), faded(theme.paper, 0.8))
                draw_text(painter, complex(box.left(), box.center().y()), text, colour, -1, 11)
                return

    for level in layout.chart.levels:
        y = layout.down(level.height)
        painter.setPen(pen(theme.muted, 1, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
    for level in layout.chart.levels:
        y, colour = layout.down(level.height), theme.colour(level.curve.colour)
        for value in level.crossings[np.isfinite(level.crossings)]:
            x = layout.across(value)
            painter.setPen(pen(colour, 1.4))
            painter.setBrush(QColor(theme.paper))
            painter.drawEllipse(point(complex(x, y)), 3, 3)
            tag(layout.x.reading(value), theme.ink, x, y, (6 - 9j, -6 - 9j, 6 + 9j, -6 + 9j))
        tag(figure(level.height, 6), theme.muted, plot.right(), y, (-1 - 8j, -1 + 8j))
