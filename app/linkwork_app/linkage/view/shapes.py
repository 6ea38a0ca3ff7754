"""The outlines of links and slots."""

from functools import lru_cache

import numpy as np
import shapely
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtGui import QPolygonF

from linkwork.arrays import Complexes
from linkwork.kinematics.coordinates import as_pairs
from linkwork.model.edits.slots import slot_curve
from linkwork.model.linkage import Linkage
from linkwork.model.parts.sliders import Slider

ARC_PIECES = 24


def slot_line(document: Linkage, slider: Slider) -> Complexes:
    """The middle of a slot as drawn, from one end stop to the other."""
    track = slot_curve(document, slider)
    fractions = np.linspace(0, 1, ARC_PIECES + 1 if track.radius else 2)
    return np.array([track.at(fraction) for fraction in fractions])


def skeleton(document: Linkage, name: str) -> Complexes:
    """The line, as drawn, that a link's outline is rounded out from. A plate's is closed."""
    link = document.links[name]
    places = np.array([document.at(point) for point in link.points])
    if link.outline == "polyline":
        return places
    if link.outline == "polygon":
        return np.append(places, places[0])
    for slider in document.sliders:
        if slider.radius and set(slider.along) <= set(link.points):
            if len(places) == 2:
                return slot_line(document, slider)
            places = np.append(places, slot_line(document, slider))
    if len(places) <= 3:
        return np.append(places, places[0]) if len(places) == 3 else places
    return _places(shapely.LineString(as_pairs(places)).convex_hull)


def is_plate(line: Complexes) -> bool:
    """Whether a skeleton encloses an area."""
    return len(line) > 3 and bool(line[0] == line[-1])


def rounded(skeleton: Complexes, radius: float) -> QPolygonF:
    """The outline that keeps `radius` pixels outside a skeleton, which is in pixels too."""
    return polygon(_ring(tuple(skeleton.tolist()), radius))


@lru_cache(maxsize=1024)  # a drag leaves most links as they are
def _ring(skeleton: tuple[complex, ...], radius: float) -> Complexes:
    core = shapely.LineString(as_pairs(np.array([*skeleton, skeleton[-1]])))
    return _places(core.buffer(radius, quad_segs=6).exterior)


def polygon(pixels: Complexes) -> QPolygonF:
    result: QPolygonF = create_qpolygonf(len(pixels))
    ndarray_from_qpolygonf(result)[:] = as_pairs(pixels)
    return result


def _places(geometry: shapely.Geometry) -> Complexes:
    return shapely.get_coordinates(geometry).view(complex).ravel()
