"""The areas that parts take up on the screen, for hit tests and for highlights alike."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainterPath, QPainterPathStroker

from linkwork.model.base import Part
from linkwork.model.edits.parts import record
from linkwork.model.linkage import Linkage
from linkwork_app.linkage.view import sizes
from linkwork_app.scene.painting import polyline
from linkwork_app.scene.viewport import Viewport

LINE = 4  # pixels on either side of a line


@dataclass(frozen=True)
class OnScreen:
    """A part of a pose, seen through a viewport. Symbols are `size` times their nominal size."""

    document: Linkage
    part: Part
    viewport: Viewport
    size: float

    @property
    def item(self) -> Any:
        return record(self.document, self.part)

    def at(self, name: str) -> complex:
        """A point's pixel."""
        return self.viewport.to_pixels(self.document.at(name))


def path_through(pixels: ArrayLike) -> QPainterPath:
    return polyline(np.asarray(pixels, complex))


def circle(centre: complex, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QRectF(centre.real - radius, centre.imag - radius, 2 * radius, 2 * radius))
    return path


def band(path: QPainterPath, half_width: float = LINE) -> QPainterPath:
    stroker = QPainterPathStroker()
    stroker.setWidth(2 * half_width)
    stroker.setCapStyle(Qt.PenCapStyle.RoundCap)
    stroker.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return stroker.createStroke(path)


def span_area(on: OnScreen) -> QPainterPath:
    """That of a part that stretches `between` two points."""
    return band(path_through([on.at(end) for end in on.item.between]), sizes.BAR * on.size)
