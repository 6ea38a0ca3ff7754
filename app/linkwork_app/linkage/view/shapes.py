"""The outlines of links and slots, in pixels."""

import math
from functools import lru_cache

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtGui import QPainterPath, QPolygonF

from linkwork.arrays import Complexes
from linkwork.geometry.outlines import Places, Skeleton, chords, sampled
from linkwork.model.edits.slots import slot_curve
from linkwork.model.linkage import Linkage
from linkwork.model.parts.links import Link
from linkwork.model.parts.sliders import Slider
from linkwork_app.linkage.view import sizes

SAG = 0.08  # pixels by which a rounded corner may fall short of its arc
FINEST = 0.02  # radians between the corners that stand for an arc


def slot_line(document: Linkage, slider: Slider) -> Complexes:
    """The middle of a slot as drawn, from one end stop to the other."""
    return np.array(chords(slot_curve(document, slider)))


def half_width(link: Link, scale: float, size: float) -> float:
    """In pixels. A link with stock is drawn to scale, and one without as a symbol."""
    return max(link.stock.width / 2 * scale, 1.0) if link.stock else sizes.BAR * size


@lru_cache(maxsize=4096)  # a drag leaves most links as they are
def rounded(skeleton: Skeleton, scale: float, radius: float) -> QPainterPath:
    """What lies within `radius` pixels of a skeleton, at `scale` pixels to its unit. y is down."""
    step = max(math.sqrt(8 * SAG / radius), FINEST)
    path = QPainterPath()
    for ring in skeleton.outline(radius / scale):
        path.addPolygon(polygon(scale * np.array([*sampled(ring, step)]).conj()))
        path.closeSubpath()
    return path


@lru_cache(maxsize=64)
def rounded_line(line: Places, scale: float, radius: float) -> QPainterPath:
    """The same for a line through many places, which needs no true arcs on the way."""
    import shapely  # slow to import

    pixels = scale * np.array(line).conj()
    path = QPainterPath()
    for ring in shapely.get_rings(
        shapely.LineString(pixels[:, None].view(float)).buffer(radius, 8)
    ):
        path.addPolygon(polygon(shapely.get_coordinates(ring).view(complex).ravel()))
    return path


def polygon(pixels: Complexes) -> QPolygonF:
    result: QPolygonF = create_qpolygonf(len(pixels))
    ndarray_from_qpolygonf(result).view(complex)[:, 0] = pixels
    return result
