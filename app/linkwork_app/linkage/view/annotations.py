"""What is written on a linkage: dimensions, frames, groups, angles, locks and faults."""

import cmath
import math
from itertools import pairwise

from PySide6.QtCore import QRectF

from linkwork.kinematics import measures
from linkwork.model.base import Part
from linkwork.model.notation import show
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.figure import Figure
from linkwork_app.linkage.view.pose_painter import DASHED, PosePainter, direction
from linkwork_app.linkage.view.run import Run
from linkwork_app.scene.look import faded
from linkwork_app.scene.painting import draw_text, pen, point

AXES = (("x", 1, 1), ("y", -1j, 2))  # each with its direction in pixels and its colour
WEDGE = 30.0  # pixels
POOR_TRANSMISSION = 40.0  # degrees from a straight line


def paint_dimensions(pose_painter: PosePainter) -> None:
    """The length of each side of each link, written along it."""
    document = pose_painter.document
    for link in document.links.values():
        ring = link.points + link.points[:1] if len(link.points) > 2 else link.points
        for start, end in pairwise(ring):
            length = show(abs(document.at(end) - document.at(start)), digits=5)
            pose_painter.text_along(
                pose_painter.at[start], pose_painter.at[end], length, pose_painter.theme.ink
            )


def paint_markers(pose_painter: PosePainter) -> None:
    for marker in pose_painter.document.markers.values():
        turn = pose_painter.turn(marker.link) * cmath.rect(1, -math.radians(marker.angle))
        _paint_axes(
            pose_painter, pose_painter.carried(marker.link, complex(*marker.at)), turn, False
        )


def paint_body_frames(pose_painter: PosePainter) -> None:
    for name in pose_painter.document.links:
        frame = pose_painter.motion.frame(Part("links", name))
        origin = pose_painter.viewport.to_pixels(complex(frame.origin[pose_painter.row]))
        _paint_axes(pose_painter, origin, cmath.rect(1, -frame.angle[pose_painter.row]), True)


def paint_group_numbers(pose_painter: PosePainter, figure: Figure) -> None:
    for name, number in figure.group_numbers.items():
        centre = pose_painter.middle(name)
        pose_painter.use(None, pose_painter.colour(figure.colours[name]))
        pose_painter.circle(centre, 8)
        draw_text(
            pose_painter.painter, centre, str(number), pose_painter.theme.paper, size=11, bold=True
        )


def paint_padlocks(pose_painter: PosePainter) -> None:
    for name, link in pose_painter.document.links.items():
        if link.locked:
            first = pose_painter.at[link.points[0]]
            with pose_painter.placed(
                first + 0.6 * (pose_painter.middle(name) - first), pose_painter.size
            ):
                pose_painter.use(pen(pose_painter.theme.ink, 1.3))
                pose_painter.box(-2.4 - 5.5j, 2.4 + 2j, 2.4)
                pose_painter.use(None, pose_painter.theme.ink)
                pose_painter.box(-4.2 - 1.5j, 4.2 + 5j, 1.2)


def paint_transmission(pose_painter: PosePainter, run: Run) -> None:
    """A wedge between the two links of each dyad, marked where it transmits force poorly."""
    links, riders = (
        pose_painter.document.links,
        {slider.point for slider in pose_painter.document.sliders},
    )
    for name, angles in measures.transmission_angles(run.mechanism, pose_painter.motion).items():
        degrees, pin = math.degrees(angles[pose_painter.row]), pose_painter.at[name]
        poor = min(degrees, 180 - degrees) < POOR_TRANSMISSION
        colour = pose_painter.theme.bad if poor else pose_painter.theme.ink
        bases = {
            point
            for group in run.mechanism.structure.groups
            if name in group.points
            for link in group.links
            for point in links[link].points
            if point not in group.points
        }
        outwards = 1j
        if len(bases) == 2 and name not in riders:
            first, second = (direction(pose_painter.at[base] - pin) for base in sorted(bases))
            corner, outwards = WEDGE * pose_painter.size * (1 + 1j), direction(first + second)
            start, span = (-math.degrees(cmath.phase(turn)) for turn in (first, second / first))
            pose_painter.use(pen(colour, 1), faded(colour, 0.14))
            square = QRectF(point(pin - corner), point(pin + corner))
            pose_painter.painter.drawPie(square, round(16 * start), round(16 * span))
        text = f"{degrees:.0f}°{' poor' * poor}"
        pose_painter.tag(pin + outwards * (WEDGE * pose_painter.size + 4), text, colour, -outwards)


def paint_faults(pose_painter: PosePainter, figure: Figure, run: Run, time: float) -> None:
    """Ring the points that only look connected, and flag the parts that bind at a lock."""
    theme = pose_painter.theme
    for name in figure.suspects:
        pose_painter.use(pen(theme.warning, 1.5, DASHED))
        pose_painter.circle(pose_painter.at[name], 14)
        _paint_sign(pose_painter, pose_painter.at[name] + sizes.SIGN, theme.warning)
    if limit := run.limit_near(time):
        for part in limit.parts:
            if part.kind == "links":
                _paint_sign(pose_painter, pose_painter.middle(str(part.key)), theme.warning)
            elif part.kind == "sliders":
                rider = pose_painter.document.sliders[int(part.key)].point
                _paint_sign(pose_painter, pose_painter.at[rider] - 20j, theme.warning)


def _paint_axes(pose_painter: PosePainter, origin: complex, turn: complex, lettered: bool) -> None:
    for letter, along, colour in AXES:
        axis = sizes.MARKER * pose_painter.size * turn * along
        pose_painter.arrow(origin, axis, pose_painter.colour(colour), 1.4)
        if pose_painter.look.labels and (lettered or letter == "x"):
            tip = origin + axis + 6 * direction(axis)
            draw_text(pose_painter.painter, tip, letter, pose_painter.colour(colour), size=11)
    pose_painter.use(None, pose_painter.theme.ink)
    pose_painter.circle(origin, 2.2)


def _paint_sign(pose_painter: PosePainter, centre: complex, colour: str) -> None:
    pose_painter.use(pen(colour, 3), colour)
    pose_painter.shape(centre - 7j, centre + 7 + 5j, centre - 7 + 5j)
    draw_text(
        pose_painter.painter, centre + 0.5j, "!", pose_painter.theme.paper, size=11, bold=True
    )
