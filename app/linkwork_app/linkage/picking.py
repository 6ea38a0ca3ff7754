"""Where each part is on the screen, for hit tests and for highlights alike."""

import cmath
import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainterPath, QPainterPathStroker

from linkwork.model.base import Part
from linkwork.model.edits.parts import record
from linkwork.model.edits.placing import within
from linkwork.model.linkage import Linkage
from linkwork.model.mass import mass_properties
from linkwork.model.parts.actuators import Actuator
from linkwork.model.parts.gears import Gear
from linkwork.model.parts.links import Link
from linkwork.model.parts.loads import Force, Torque
from linkwork.model.parts.markers import Marker
from linkwork.model.parts.motors import Rotary
from linkwork.model.parts.points import Point
from linkwork.model.parts.sketches import Sketch
from linkwork.model.parts.sliders import Slider
from linkwork.model.parts.springs import Spring
from linkwork.model.parts.torsion_springs import TorsionSpring
from linkwork.model.wheels import wheels
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.shapes import rounded, skeleton, slot_line
from linkwork_app.scene.painting import point, polyline
from linkwork_app.scene.viewport import Bounds, Viewport

REACH = 10  # pixels from a point within which the mouse is on it
LINE = 4  # pixels on either side of a line
# Small parts come before the large ones that they lie on.
ORDER = ("markers", "inputs", "torsion_springs", "loads", "springs", "sliders", "links", "gears")


def point_near(
    document: Linkage, viewport: Viewport, place: complex, skip: frozenset[Part] = frozenset()
) -> Part | None:
    """The nearest point within reach. Of points in one place, the last one made."""
    near = (
        (abs(document.at(name) - place) * viewport.scale, -index, name)
        for index, name in enumerate(document.points)
        if ("points", name) not in skip
    )
    distance, _, name = min(near, default=(math.inf, 0, ""))
    return Part("points", name) if distance <= REACH else None


def links_under(document: Linkage, viewport: Viewport, place: complex) -> list[Part]:
    """The links that cover a place, bars before the plates that they lie across."""
    margin = 4 * sizes.BAR / viewport.scale
    pixel = point(viewport.to_pixels(place))
    size = sizes.shrink(document, viewport.scale)
    found = [
        name
        for name, link in reversed(document.links.items())
        if _in_box([document.at(name) for name in link.points], place, margin)
        and _outline(document, Part("links", name), viewport, size).contains(pixel)
    ]
    return [
        Part("links", name) for name in sorted(found, key=lambda n: len(document.links[n].points))
    ]


def parts_under(document: Linkage, viewport: Viewport, place: complex) -> Iterator[Part]:
    """Every part at a place, starting with the one that a click there means."""
    if near := point_near(document, viewport, place):
        yield near
    pixel = point(viewport.to_pixels(place))
    for kind in (*ORDER, "sketches"):
        if kind == "links":
            yield from links_under(document, viewport, place)
            continue
        held = getattr(document, kind)
        parts = [Part(kind, key) for key in (held if isinstance(held, dict) else range(len(held)))]
        areas = zip(parts, outlines(document, parts, viewport), strict=True)
        yield from (part for part, area in areas if area.contains(pixel))


def part_at(document: Linkage, viewport: Viewport, place: complex) -> Part | None:
    return next(parts_under(document, viewport, place), None)


def in_view(viewport: Viewport, place: complex) -> bool:
    return _in_box([viewport.bounds.low, viewport.bounds.high], place)


def parts_inside(document: Linkage, box: Bounds) -> list[Part]:
    """The points, markers and sketches in a box, and the links that lie wholly in it."""
    corners = [box.low, box.high]
    points = [name for name in document.points if _in_box(corners, document.at(name))]
    inside = within(document, points)
    return [
        part
        for part, item in document.parts()
        if (isinstance(item, Point | Link) and part in inside)
        or (isinstance(item, Marker) and _in_box(corners, complex(*item.at)))
        or (isinstance(item, Sketch) and all(_in_box(corners, complex(*at)) for at in item.through))
    ]


def outlines(document: Linkage, parts: Sequence[Part], viewport: Viewport) -> list[QPainterPath]:
    """The areas that parts take up, in pixels."""
    size = sizes.shrink(document, viewport.scale) if parts else 1.0
    return [_outline(document, part, viewport, size) for part in parts]


def _outline(document: Linkage, part: Part, viewport: Viewport, size: float) -> QPainterPath:
    def at(name: str) -> complex:
        return viewport.to_pixels(document.at(name))

    match record(document, part):
        case Point():
            return _circle(at(str(part.key)), sizes.PIN * size + LINE)
        case Link():
            line = viewport.to_pixels(skeleton(document, str(part.key)))
            body = QPainterPath()
            body.addPolygon(rounded(line, sizes.BAR * size + 1.5))
            return body
        case Slider() as slider:
            return _band(_line(viewport.to_pixels(slot_line(document, slider))), LINE + 2)
        case Rotary(about=about):
            return _band(_circle(at(about), sizes.MOTOR * size))
        case TorsionSpring(about=about):
            return _circle(at(about), sizes.SPIRAL * size)
        case Actuator(between=ends) | Spring(between=ends):
            return _band(_line([at(end) for end in ends]), sizes.BAR * size)
        case Torque(link=link):
            return _band(
                _circle(
                    viewport.to_pixels(mass_properties(document, link).centre), sizes.TORQUE * size
                )
            )
        case Force(point=name, value=value):
            arrow = cmath.rect(sizes.FORCE * size, -cmath.phase(complex(*value)))
            return _band(_line([at(name), at(name) + arrow]))
        case Marker(at=place, angle=angle):
            origin = viewport.to_pixels(complex(*place))
            axis = cmath.rect(sizes.MARKER * size, -math.radians(angle))
            return _band(_line([origin + axis, origin, origin - 1j * axis]), LINE + 2)
        case Gear() as gear:
            rims = QPainterPath()
            for wheel in wheels(document, gear):
                rims.addPath(_circle(at(wheel.centre), wheel.radius * viewport.scale))
            return _band(rims, LINE + 2)
        case Sketch() as sketch:
            return _sketch_outline(sketch, viewport)
    return QPainterPath()


def _sketch_outline(sketch: Sketch, viewport: Viewport) -> QPainterPath:
    pixels = [viewport.to_pixels(complex(*at)) for at in sketch.through]
    path = _line(pixels + pixels[: sketch.closed])
    path.addPath(_circle(pixels[0], max(sketch.radius * viewport.scale, LINE)))
    return _band(path)


def _in_box(places: list[complex], place: complex, margin: float = 0.0) -> bool:
    xs, ys = [at.real for at in places], [at.imag for at in places]
    across = min(xs) - margin <= place.real <= max(xs) + margin
    return across and min(ys) - margin <= place.imag <= max(ys) + margin


def _line(pixels: ArrayLike) -> QPainterPath:
    return polyline(np.asarray(pixels, complex))


def _circle(centre: complex, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QRectF(centre.real - radius, centre.imag - radius, 2 * radius, 2 * radius))
    return path


def _band(path: QPainterPath, half_width: float = LINE) -> QPainterPath:
    stroker = QPainterPathStroker()
    stroker.setWidth(2 * half_width)
    stroker.setCapStyle(Qt.PenCapStyle.RoundCap)
    stroker.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return stroker.createStroke(path)
