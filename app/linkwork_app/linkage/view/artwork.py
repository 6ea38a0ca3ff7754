"""The background picture and sketches, which constrain nothing."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from textwrap import wrap

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from linkwork.model.background import Background
from linkwork.model.linkage import Linkage
from linkwork.model.notation import show
from linkwork.model.parts.sketches import Sketch
from linkwork_app.linkage.view.pose_painter import DASHED, PosePainter, direction
from linkwork_app.scene.look import faded, text_width
from linkwork_app.scene.painting import draw_text, pen, point

LINE = 24  # characters
NOTE = 11  # the height of the type, in pixels


def background_corners(document: Linkage) -> list[complex]:
    """The picture's upper left and lower right corners, if there is a picture that can be read."""
    background = document.background
    if background is None or (image := _decoded(background.image)).isNull():
        return []
    half = complex(image.width(), -image.height()) * background.pixel / 2
    return [complex(*background.centre) - half, complex(*background.centre) + half]


def paint_background(pose_painter: PosePainter, background: Background) -> None:
    if corners := background_corners(pose_painter.document):
        first, last = (point(pose_painter.viewport.to_pixels(corner)) for corner in corners)
        pose_painter.painter.save()
        pose_painter.painter.setOpacity(background.opacity)
        pose_painter.painter.drawImage(QRectF(first, last), _decoded(background.image))
        pose_painter.painter.restore()


def paint_sketch(pose_painter: PosePainter, sketch: Sketch) -> None:
    drawn = [complex(*place) for place in sketch.through]
    pixels = [pose_painter.carried(sketch.link, place) for place in drawn]
    if sketch.point and not sketch.link:
        moved = pose_painter.at[sketch.point] - pose_painter.carried(
            None, pose_painter.document.at(sketch.point)
        )
        pixels = [pixel + moved for pixel in pixels]
    colour = pose_painter.colour(sketch.colour or "muted")
    stroke = pen(colour, 1, DASHED) if sketch.style == "guide" else pen(faded(colour, 0.85), 1)
    pose_painter.use(stroke, faded(colour, 0.06))
    if sketch.radius:
        pose_painter.circle(pixels[0], sketch.radius * pose_painter.viewport.scale)
    elif len(pixels) == 1:
        pose_painter.use(None, colour)
        pose_painter.circle(pixels[0], 2.5)
    if len(pixels) > 1:
        (pose_painter.shape if sketch.closed else pose_painter.line)(*pixels)
    if sketch.style == "dimension":
        for start, end in pairwise(pixels):
            across = 5j * direction(end - start)
            pose_painter.use(stroke)
            for tick in (start, end):
                pose_painter.line(tick - across, tick + across)
            length = abs(end - start) / pose_painter.viewport.scale
            pose_painter.text_along(
                start, end, show(length, pose_painter.document.units, 5), colour
            )
    if sketch.label and pose_painter.look.labels:
        for line, start, _ in note_lines(pose_painter.document, sketch):
            draw_text(pose_painter.painter, pixels[0] + start, line, colour, align=-1, size=NOTE)


def note_lines(document: Linkage, sketch: Sketch) -> Iterator[tuple[str, complex, complex]]:
    """Each line of a sketch's label, with its two ends in pixels from the sketch's first place.

    It is written on the side that is away from the mechanism.
    """
    across = [point.at[0] for point in document.points.values()]
    leftwards = bool(across) and sketch.through[0][0] < min(across)
    lines = [line for text in sketch.label.splitlines() for line in wrap(text, LINE)]
    for number, line in enumerate(lines, start=1 - len(lines)):
        width = text_width(line, NOTE)
        start = complex(-7 - width if leftwards else 7, 14 * number - 9)
        yield line, start, start + width


@lru_cache(maxsize=2)
def _decoded(content: bytes) -> QImage:
    return QImage.fromData(content)
