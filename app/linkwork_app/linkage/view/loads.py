"""Springs, dampers, masses, forces, torques and the road."""

import numpy as np
from PySide6.QtCore import QRectF

from linkwork.arrays import Complexes, Floats
from linkwork.model.linkage import METRES
from linkwork.model.notation import convert, fitting_unit, show
from linkwork.model.parts.loads import Force
from linkwork.model.parts.springs import Spring
from linkwork.model.parts.torsion_springs import TorsionSpring
from linkwork.signals.roads import profile
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.figure import Figure
from linkwork_app.linkage.view.pose_painter import DOTTED, PosePainter, direction
from linkwork_app.linkage.view.shapes import polygon
from linkwork_app.scene.look import faded
from linkwork_app.scene.painting import draw_curve, draw_segments, pen, point

PITCH = 18.0  # pixels between the coils of a spring as drawn, within reason
COILS = (5, 14)
SPIRAL_TURNS = 2


def amount(value: float, unit: str) -> str:
    """A force, torque or power in three digits, as "1.25 kN". Rounding noise is zero."""
    value = round(value, 12)
    fitting = fitting_unit(value, unit)
    return show(convert(value, unit, fitting), fitting, 3)


def paint_road(pose_painter: PosePainter, distance: float) -> None:
    """The road under the anchors that follow it, the foremost of which has gone `distance` m."""
    document, viewport = pose_painter.document, pose_painter.viewport
    riding = [document.at(name) for name, point in document.points.items() if point.road]
    if not riding:
        return
    metres, seen = METRES[document.units], viewport.bounds
    origin = max(place.real for place in riding) - distance / metres
    road = profile(document.road)
    level = min(place.imag for place in riding)

    def surface(x: Floats) -> Complexes:
        heights = road.height((x - origin) * metres) / metres
        return viewport.to_pixels(x + 1j * (level + heights))

    line = surface(np.linspace(seen.low.real, seen.high.real, int(viewport.width / 2) + 2))
    draw_curve(pose_painter.painter, line, pen(pose_painter.theme.ink, 1.5))
    step = 9 / viewport.scale
    first = seen.low.real + (origin - seen.low.real) % step
    roots = surface(np.arange(first, seen.high.real + step, step))
    pose_painter.use(pen(faded(pose_painter.theme.muted, 0.8), 1))
    draw_segments(pose_painter.painter, roots, roots - 6 + 8j)


def paint_shakers(pose_painter: PosePainter) -> None:
    """In place of the road, a piece of ground under each anchor that would follow it."""
    for name, anchor in pose_painter.document.points.items():
        if anchor.road:
            roots = pose_painter.at[name] + np.arange(-32, 41, 8) + 0j
            pose_painter.use(pen(pose_painter.theme.ink, 1.5))
            pose_painter.line(pose_painter.at[name] - 40, pose_painter.at[name] + 40)
            pose_painter.use(pen(faded(pose_painter.theme.muted, 0.8), 1))
            draw_segments(pose_painter.painter, roots, roots - 6 + 8j)


def paint_springs(pose_painter: PosePainter) -> None:
    for spring in pose_painter.document.springs:
        _paint_spring(pose_painter, spring)
    for spiral in pose_painter.document.torsion_springs:
        _paint_spiral(pose_painter, spiral)


def paint_masses(pose_painter: PosePainter, figure: Figure) -> None:
    """A point mass is a weight around its pin, and a link's centre of mass a quartered disc."""
    theme, size = pose_painter.theme, pose_painter.size
    heaviest = max((point.mass for point in pose_painter.document.points.values()), default=0.0)
    pose_painter.use(pen(theme.ink, pose_painter.line_width), theme.tint(theme.muted, 0.6))
    for name, weight in pose_painter.document.points.items():
        if weight.mass:
            share = max(0.75, (weight.mass / heaviest) ** 0.5)
            pose_painter.circle(pose_painter.at[name], sizes.WEIGHT * size * share)
    corner = (5 + 5j) * size
    for name, centre in figure.centres.items():
        pixel = pose_painter.carried(name, centre)
        pose_painter.use(pen(pose_painter.colour(figure.colours[name]), 1, DOTTED))
        pose_painter.line(pixel, pose_painter.middle(name))
        with pose_painter.placed(pixel, pose_painter.turn(name)):
            pose_painter.use(pen(theme.ink, 1), theme.paper)
            pose_painter.circle(0j, corner.real)
            pose_painter.use(None, theme.ink)
            for quarter in (0, 180):
                pose_painter.painter.drawPie(
                    QRectF(point(-corner), point(corner)), 16 * quarter, 16 * 90
                )


def paint_loads(pose_painter: PosePainter) -> None:
    document, ink = pose_painter.document, pose_painter.theme.ink
    for load in document.loads:
        if isinstance(load, Force):
            force = complex(*load.value)
            towards = direction(force.conjugate())
            vector = sizes.FORCE * pose_painter.size * towards
            pose_painter.arrow(pose_painter.at[load.point], vector, ink, 2.2)
            tip = pose_painter.at[load.point] + vector + 3 * towards
            pose_painter.tag(tip, amount(abs(force), "N"), ink, -towards)
        else:
            centre = pose_painter.middle(load.link)
            radius = sizes.TORQUE * pose_painter.size
            pose_painter.turning_arrow(centre, radius, 230 if load.value >= 0 else -230, ink)
            pose_painter.tag(centre - 1j * (radius + 3), amount(abs(load.value), "N·m"), ink, 1j)


def _paint_spring(pose_painter: PosePainter, spring: Spring) -> None:
    """A coil, a dashpot, or the coil around the dashpot."""
    start, end = (pose_painter.at[name] for name in spring.between)
    length, size, theme = abs(end - start), pose_painter.size, pose_painter.theme
    first, second = map(pose_painter.document.at, spring.between)
    drawn = abs(second - first) * pose_painter.viewport.scale
    lead = min(14 * size, length / 4)
    with pose_painter.placed(start, direction(end - start)):
        if spring.damping:
            barrel = min(0.55 * drawn, length - lead)
            pose_painter.use(pen(theme.muted, 2), theme.tint(theme.muted, 0.35))
            pose_painter.line(0j, length)
            pose_painter.painter.setPen(pen(theme.muted, 1))
            pose_painter.box(lead - 5j * size, barrel + 5j * size)
        if spring.stiffness or not spring.damping:
            along = np.linspace(lead, length - lead, 4 * int(np.clip(drawn / PITCH, *COILS)) + 1)
            coil = along + 10j * size * np.sin(np.arange(len(along)) * np.pi / 2)
            pose_painter.use(pen(theme.ink, pose_painter.line_width))
            pose_painter.line(0j, *coil.tolist(), length)


def _paint_spiral(pose_painter: PosePainter, spring: TorsionSpring) -> None:
    """Its inner end is fixed to what it acts against, and its outer end to its link."""
    centre, base = pose_painter.at[spring.about], pose_painter.turn(spring.against)
    twist = np.angle(pose_painter.turn(spring.link) / base)
    part = np.linspace(0, 1, 60)
    radii = (sizes.PIN + (sizes.SPIRAL - sizes.PIN) * part) * pose_painter.size
    coil = radii * np.exp(1j * part * (2 * np.pi * SPIRAL_TURNS + twist))
    pose_painter.use(pen(pose_painter.theme.ink, 1.2))
    pose_painter.painter.drawPolyline(polygon(centre + base * coil))
