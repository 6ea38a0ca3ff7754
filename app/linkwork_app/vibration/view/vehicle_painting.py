"""Painting bodies that pitch, their wheels and their seats."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QTransform

from linkwork.model.vibration import GROUND, ROAD
from linkwork_app.scene.painting import pen, point
from linkwork_app.vibration.view.boxes import WHEEL
from linkwork_app.vibration.view.diagram import Rises
from linkwork_app.vibration.view.occupancy import Box
from linkwork_app.vibration.view.painter import DiagramPainter, rectangle
from linkwork_app.vibration.view.symbols import pad, strut_lines
from linkwork_app.vibration.view.vehicle import TYRE, Vehicle

CHAIR = np.array([-0.42 + 0.5j, -0.25 - 0.12j, 0.42 - 0.12j, np.nan, 0.05 - 0.12j, 0.05 - 0.5j])


def paint_vehicle(sheet: DiagramPainter, time: float, rises: Rises) -> None:
    layout, theme = sheet.layout, sheet.look.theme
    assert isinstance(layout, Vehicle)
    document, lines = layout.document, []
    sheet.floor(time, layout.wheels[0] if layout.wheels else 0.0)
    for index, (spring, strut) in enumerate(zip(document.springs, layout.members, strict=True)):
        (lower, upper), (foot, head) = strut.ends, layout.span(index, rises)
        if lower == ROAD and upper in layout.hubs:
            _tyre(sheet, time, foot, layout.boxes[upper].centre + layout.shift(upper, rises))
        elif lower == ROAD:
            sheet.wheel(time, foot - 1j * WHEEL)
        elif lower == GROUND and foot.imag:
            lines += pad(foot, strut.width + 0.2)
        lines += strut_lines(spring, foot, head, abs(strut.feet[1] - strut.feet[0]))
    sheet.lines(lines, theme.ink, 0.9)
    for index, name in enumerate(document.masses):
        _body(sheet, layout, name, theme.colour(index), rises)
    for index, name in enumerate(document.points, start=len(document.masses)):
        box = layout.boxes[name].moved(layout.shift(name, rises))
        chair = box.centre + CHAIR.real * box.size.real + 1j * CHAIR.imag * box.size.imag
        sheet.lines([chair], theme.colour(index), 1.9)


def _tyre(sheet: DiagramPainter, time: float, foot: complex, hub: complex) -> None:
    """It is squashed from its place on the road to a radius above its hub."""
    painter, theme, animation = sheet.painter, sheet.look.theme, sheet.animation
    box = Box.between(complex(hub.real - TYRE, foot.imag), hub + TYRE * (1 + 1j)).grown(
        -0.05 - 0.05j
    )
    painter.setPen(pen(theme.tint(theme.ink, 0.42), max(0.1 * sheet.viewport.scale, 1.0)))
    painter.setBrush(QColor(theme.tint(theme.ink, 0.04)))
    painter.drawEllipse(rectangle(box, sheet.viewport))
    turn = np.exp(-1j * time * animation.scroll * animation.rolls / TYRE)
    spot = box.centre + (turn.real * box.size.real + 1j * turn.imag * box.size.imag) / 2
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.paper))
    radius = 0.035 * sheet.viewport.scale
    painter.drawEllipse(point(sheet.viewport.to_pixels(spot)), radius, radius)


def _body(sheet: DiagramPainter, layout: Vehicle, name: str, colour: str, rises: Rises) -> None:
    painter, theme, mass = sheet.painter, sheet.look.theme, layout.document.masses[name]
    outline = rectangle(layout.boxes[name].moved(layout.shift(name, rises)), sheet.viewport)
    painter.save()
    # Sheared and not turned, so that each spring still ends on its own place.
    tilt = QTransform.fromTranslate(outline.center().x(), outline.center().y())
    painter.setTransform(tilt.shear(0, -layout.slope(name, rises)), True)
    outline.translate(-outline.center())
    painter.setPen(pen(colour, 1.1 * sheet.stroke))
    painter.setBrush(QColor(theme.tint(colour, 0.2) if mass.mass else theme.paper))
    if name in layout.hubs or not mass.mass:
        painter.drawEllipse(outline)
    else:
        corner = (0.3 if name in layout.coaches else 0.1) * sheet.viewport.scale
        painter.drawRoundedRect(outline, corner, corner)
    if name in layout.coaches:
        _windows(sheet, outline, colour)
    painter.restore()


def _windows(sheet: DiagramPainter, coach: QRectF, colour: str) -> None:
    painter, height = sheet.painter, coach.height()
    count = max(3, round(coach.width() / height * 1.45))
    pitch = (coach.width() - 0.3 * height) / count
    painter.setPen(pen(sheet.look.theme.tint(colour, 0.6), 0.7 * sheet.stroke))
    painter.setBrush(QColor(sheet.look.theme.paper))
    for bay in range(count):
        left, top = coach.left() + 0.15 * height + (bay + 0.12) * pitch, coach.top() + 0.16 * height
        if bay in (1, count - 2):
            for leaf in (0.0, 0.38):
                door = QRectF(left + leaf * pitch, top, 0.38 * pitch, 0.76 * height)
                painter.drawRoundedRect(door, 2, 2)
        else:
            painter.drawRoundedRect(QRectF(left, top, 0.76 * pitch, 0.34 * height), 4, 4)
