"""The background picture, and where a sketch's label is written."""

from collections.abc import Iterator
from functools import lru_cache
from textwrap import wrap

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from linkwork.model.background import Background
from linkwork.model.linkage import Linkage
from linkwork.model.parts.sketches import Sketch
from linkwork_app.linkage.view.pose_painter import PosePainter
from linkwork_app.scene.look import text_width
from linkwork_app.scene.painting import point

LINE = 24  # characters
NOTE = 11  # the height of the type, in pixels


def background_corners(document: Linkage) -> list[complex]:
    """The picture's upper left and lower right corners, if there is a picture that can be read."""
    background = document.background
    if background is None or (image := _decoded(background.image)).isNull():
        return []
    half = complex(image.width(), -image.height()) * background.pixel / 2
    return [complex(*background.centre) - half, complex(*background.centre) + half]


def paint_background(pose: PosePainter, background: Background) -> None:
    if corners := background_corners(pose.document):
        first, last = (point(pose.viewport.to_pixels(corner)) for corner in corners)
        pose.painter.save()
        pose.painter.setOpacity(background.opacity)
        pose.painter.drawImage(QRectF(first, last), _decoded(background.image))
        pose.painter.restore()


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
