"""Drawing that the canvas, thumbnails and exports share. Places are pixels, as complex numbers."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from pyqtgraph import arrayToQPath
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QStaticText,
    QTextLayout,
)

from linkwork.arrays import Complexes
from linkwork_app.scene.look import Look, font, text_width
from linkwork_app.scene.scene import Scene
from linkwork_app.scene.viewport import Viewport

SMOOTH = (
    QPainter.RenderHint.Antialiasing
    | QPainter.RenderHint.TextAntialiasing
    | QPainter.RenderHint.SmoothPixmapTransform
)
SOLID, NO_PEN, NO_BRUSH = Qt.PenStyle.SolidLine, QPen(Qt.PenStyle.NoPen), QBrush()


def point(pixel: complex) -> QPointF:
    return QPointF(pixel.real, pixel.imag)


def pen(colour: str | QColor, width: float = 1.5, style: Qt.PenStyle = SOLID) -> QPen:
    """A pen with round ends and corners. It is shared, so change only a copy."""
    return _pen(colour if isinstance(colour, str) else colour.rgba(), width, style)


@lru_cache(1024)
def _pen(colour: str | int, width: float, style: Qt.PenStyle) -> QPen:
    ink = QColor(colour) if isinstance(colour, str) else QColor.fromRgba(colour)
    return QPen(ink, width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


@lru_cache(1024)
def brush(colour: str) -> QBrush:
    """It is shared too."""
    return QBrush(QColor(colour))


def polyline(pixels: Complexes) -> QPainterPath:
    """A path through places of shape (n,), broken at NaN."""
    path: QPainterPath = arrayToQPath(pixels.real, pixels.imag, connect="finite")
    return path


def draw_segments(painter: QPainter, starts: Complexes, ends: Complexes) -> None:
    """Many separate lines in one call, with the painter's pen."""
    lines = PrimitiveArray(QLineF, 4)
    lines.resize(len(starts))
    if len(starts):
        pairs = lines.ndarray().view(complex)
        pairs[:, 0], pairs[:, 1] = starts, ends
        painter.drawLines(*lines.drawargs())


def draw_curve(painter: QPainter, pixels: Complexes, stroke: QPen) -> None:
    """A line through places of shape (n,), broken at NaN. An opaque, solid pen is much faster."""
    plain = stroke.style() == SOLID and stroke.color().alpha() == 255
    if not plain or painter.paintEngine().type() != QPaintEngine.Type.Raster:
        painter.strokePath(polyline(pixels), stroke)
        return
    # Qt fills a wide path as one polygon, which takes many times as long as its segments do.
    whole = np.isfinite(pixels[:-1]) & np.isfinite(pixels[1:])
    square = QPen(stroke)
    square.setCapStyle(Qt.PenCapStyle.SquareCap)
    painter.setPen(square)
    draw_segments(painter, pixels[:-1][whole], pixels[1:][whole])


def draw_outlined(painter: QPainter, shapes: Iterable[tuple[QPainterPath, QPen, QColor]]) -> None:
    """Filled shapes. A solid edge hides the fill's own, so that one need not be smoothed."""
    smoothing = QPainter.RenderHint.Antialiasing
    raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
    painter.setBrush(NO_BRUSH)
    for path, stroke, fill in shapes:
        painter.setPen(stroke)
        if raster and stroke.style() == SOLID:
            painter.setRenderHint(smoothing, False)  # seven times as fast
            painter.fillPath(path, fill)
            painter.setRenderHint(smoothing)
            painter.drawPath(path)
        else:
            painter.setBrush(fill)
            painter.drawPath(path)
            painter.setBrush(NO_BRUSH)


def draw_text(
    painter: QPainter,
    pixel: complex,
    text: str,
    colour: str,
    align: complex = 0j,
    size: int = 12,
    bold: bool = False,
    kept: bool = False,
) -> float:
    """One line of plain text, whose width is returned.

    `align` is the place in the text's box that lands on `pixel`: 0j is the centre, -1 the middle
    of the left edge, 1 of the right, -1j of the top and 1j of the bottom.
    Text that is `kept` is quicker to draw again, but only the window's thread may ask for that.
    """
    painter.setFont(font(size, bold))
    painter.setPen(pen(colour, 1))
    width = text_width(text, size, bold)
    left = pixel.real - width * (align.real + 1) / 2
    baseline = pixel.imag + size * (0.36 - 0.6 * align.imag)
    if kept:
        glyphs, ascent = _laid_out(text, size, bold)
        painter.drawStaticText(QPointF(left, baseline - ascent), glyphs)
    else:
        painter.drawText(QPointF(left, baseline), text)
    return width


@lru_cache(256)
def _laid_out(text: str, size: int, bold: bool) -> tuple[QStaticText, float]:
    """With the depth of its baseline below its top, which letters from another font add to."""
    glyphs, layout = QStaticText(text), QTextLayout(text, font(size, bold))
    glyphs.setTextFormat(Qt.TextFormat.PlainText)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return glyphs, line.ascent()


def paint_frame(
    painter: QPainter,
    scene: Scene,
    viewport: Viewport,
    look: Look,
    time: float,
    paper: QImage | None = None,
) -> None:
    """A whole picture from (0, 0): paper, grid and scene. Scale the painter to enlarge it.

    A `ruled_paper` takes a third as long to copy as the grid does to draw.
    """
    painter.save()
    sheet = QRectF(0, 0, viewport.width, viewport.height)
    painter.setClipRect(sheet, Qt.ClipOperation.IntersectClip)
    if paper is None:
        if not look.transparent:
            painter.fillRect(sheet, QColor(look.theme.paper))
        _paint_grid(painter, viewport, look)
    else:
        painter.drawImage(0, 0, paper)
    painter.setRenderHints(SMOOTH)
    try:
        scene.paint(painter, viewport, look, scene.timeline.clamp(time))
    finally:
        painter.restore()


@lru_cache(1)
def ruled_paper(viewport: Viewport, look: Look, scale: float) -> QImage:
    """What lies behind a scene on the screen. `scale` is image pixels to a logical pixel."""
    size = math.ceil(viewport.width * scale), math.ceil(viewport.height * scale)
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill(QColor(look.theme.paper))
    with QPainter(image) as painter:
        _paint_grid(painter, viewport, look)
    return image


def picture(scene: Scene, width: int, height: int, look: Look, scale: float = 1.0) -> QImage:
    """A scene at time zero, fitted to a picture. `scale` is image pixels to a logical pixel."""
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        viewport = Viewport.fitting(scene.bounds, width / scale, height / scale)
        paint_frame(painter, scene, viewport, look, 0.0)
    return image


def _paint_grid(painter: QPainter, viewport: Viewport, look: Look) -> None:
    if not look.grid:
        return
    step, seen = viewport.grid_step, viewport.bounds
    spacing = step * viewport.scale
    corner = complex(math.ceil(seen.low.real / step), math.floor(seen.high.imag / step)) * step
    first = viewport.to_pixels(corner)
    across = np.arange(first.real, viewport.width, spacing).astype(np.complex128)
    down = np.arange(first.imag, viewport.height, spacing).astype(np.complex128) * 1j
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    density = abs(painter.deviceTransform().m11())  # whole pixels, or the lines come out uneven
    painter.setPen(QPen(QColor(look.theme.grid), max(math.floor(density), 1) / density))
    draw_segments(painter, across, across + 1j * viewport.height)
    draw_segments(painter, down, down + viewport.width)
