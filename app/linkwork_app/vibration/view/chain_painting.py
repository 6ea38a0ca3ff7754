"""Painting a building that sways, and discs that twist their shafts."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from linkwork.arrays import Complexes, Floats
from linkwork.model.vibration import GROUND
from linkwork_app.scene.painting import draw_curve, pen, point, polyline
from linkwork_app.vibration.view.chains import SHAFT
from linkwork_app.vibration.view.diagram import Rises
from linkwork_app.vibration.view.occupancy import Box
from linkwork_app.vibration.view.painter import DiagramPainter, rectangle
from linkwork_app.vibration.view.symbols import pad, strut_lines

UP = np.linspace(0.0, 1.0, 13)
BENT = UP**2 * (3 - 2 * UP)  # a column that is held square at both ends
TURN = 1.5  # radians drawn for a unit of rise
SPOKES = np.arange(3) * 2 * np.pi / 3


def paint_frame(sheet: DiagramPainter, time: float, rises: Rises) -> None:
    layout, lines, braces = sheet.layout, list[Complexes](), list[Complexes]()
    sheet.floor(time, slid=rises.get(GROUND, 0.0))
    for index, spring in enumerate(layout.document.springs):
        (foot, head), half = layout.span(index, rises), layout.members[index].width / 2
        column = np.asarray(foot + (head - foot).real * BENT + 1j * (head - foot).imag * UP)
        if spring.has_spring or not (spring.has_damper or spring.friction):
            lines += [column - half, column + half]
        if spring.has_damper or spring.friction:
            start, end = layout.span(index, {})
            rest = abs(end - start + 2 * half)
            braces += strut_lines(spring, foot - half, head + half, rest, coil=False)
    sheet.lines(lines, sheet.look.theme.ink, 1.5)
    sheet.lines(braces, sheet.look.theme.ink, 0.8)
    sheet.masses(rises)


def paint_shafts(sheet: DiagramPainter, time: float, rises: Rises) -> None:
    """A line along each shaft, and the spokes of each disc, show how far they have turned."""
    layout, painter, viewport, theme = sheet.layout, sheet.painter, sheet.viewport, sheet.look.theme
    for index, spring in enumerate(layout.document.springs):
        strut = layout.members[index]
        foot, head = layout.span(index, {})
        along = (head - foot) / (abs(head - foot) or 1.0)
        if strut.ends[0] == GROUND:
            sheet.lines([foot + line * along / 1j for line in pad(0j, 1.2)], theme.ink)
        if not spring.has_spring:
            sheet.lines(strut_lines(spring, foot, head, abs(head - foot)), theme.ink, 0.9)
            continue
        for colour, more in ((theme.ink, 1.6 * sheet.stroke), (theme.tint(theme.ink, 0.1), 0.0)):
            width = SHAFT * viewport.scale + more
            painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap))
            painter.drawLine(point(viewport.to_pixels(foot)), point(viewport.to_pixels(head)))
        first, last = (TURN * rises.get(end, 0.0) for end in strut.ends)
        twist = 0.5j * SHAFT * np.sin(first + (last - first) * UP)
        sheet.lines([foot + (head - foot) * UP + twist * along], theme.ink, 0.6)
    for index, name in enumerate(layout.document.masses):
        box, colour = layout.boxes[name], theme.colour(index)
        rim, size = 0.14 * box.size.real, complex(0.72 * box.size.real, box.size.imag)
        painter.setPen(pen(colour, 1.1 * sheet.stroke))
        for aside, strength in ((rim, 0.55), (-rim, 0.2)):
            painter.setBrush(QColor(theme.tint(colour, strength)))
            painter.drawEllipse(rectangle(Box(box.centre + aside, size), viewport))
        hub, turn = box.centre - rim, TURN * rises.get(name, 0.0)
        tips = hub + _on_rim(size, SPOKES + turn)
        if sheet.look.rest:  # the marked spoke at rest, and the angle that it has swept
            swept = viewport.to_pixels(hub + np.r_[0, _on_rim(size, turn * UP), 0])
            painter.fillPath(polyline(swept), QColor(theme.tint(colour, 0.5)))
            draw_curve(painter, swept[:2], sheet.rest_pen)
        sheet.lines([np.array([hub, tip]) for tip in tips], colour, 0.8)
        painter.setBrush(QColor(colour))
        radius = 0.06 * viewport.scale
        painter.drawEllipse(point(viewport.to_pixels(tips[0])), radius, radius)


def _on_rim(size: complex, angles: Floats) -> Complexes:
    """From the middle of an ellipse."""
    return np.asarray(size.real * np.cos(angles) + 1j * size.imag * np.sin(angles)) / 2
