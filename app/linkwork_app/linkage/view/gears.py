"""How gears and belts are drawn."""

import cmath
import math
from fractions import Fraction

import numpy as np

from linkwork.model.parts.gears import Gear
from linkwork.model.wheels import Wheel, is_internal, wheels
from linkwork_app.linkage.view.pose_painter import PosePainter, direction
from linkwork_app.linkage.view.shapes import polygon
from linkwork_app.scene.look import faded
from linkwork_app.scene.painting import pen

FEWEST_TEETH = 16
MOST_TEETH = 300
TOOTH = np.array([-0.36, -0.14, 0.14, 0.36])  # its corners, in pitches from its middle


def paint_gears(pose_painter: PosePainter, colours: dict[str, int | str]) -> None:
    for gear in pose_painter.document.gears:
        pair = wheels(pose_painter.document, gear)
        if min(wheel.radius for wheel in pair) * pose_painter.viewport.scale < 1:
            continue
        if gear.ratio < 0 or is_internal(gear):
            _paint_mesh(pose_painter, gear, pair, colours)
        else:
            _paint_belt(pose_painter, gear, pair, colours)


def _paint_mesh(
    pose_painter: PosePainter, gear: Gear, pair: tuple[Wheel, Wheel], colours: dict[str, int | str]
) -> None:
    small, large = sorted(pair, key=lambda wheel: wheel.radius)
    ratio = Fraction(large.radius / small.radius).limit_denominator(2 * FEWEST_TEETH)
    count = ratio.denominator * math.ceil(FEWEST_TEETH / ratio.denominator)
    outwards = (
        pose_painter.document.at(small.centre) - pose_painter.document.at(large.centre)
    ).conjugate()
    ring = gear.ratio > 0
    # As drawn, a tooth of the small wheel points along the line of centres into a gap of the large.
    for wheel, teeth, contact, shift in (
        (large, int(count * ratio), outwards, 0.0 if ring else 0.5),
        (small, count, outwards if ring else -outwards, 0.0),
    ):
        radius = wheel.radius * pose_painter.viewport.scale
        colour = pose_painter.colour(colours[wheel.link])
        depth = 1.8 * radius / teeth
        corners = (np.arange(min(teeth, MOST_TEETH))[:, None] + shift + TOOTH) / teeth
        rim = (radius + depth * np.array([-1, 1, 1, -1])) * np.exp(2j * np.pi * corners)
        turn = pose_painter.turn(wheel.link) * direction(contact)
        with pose_painter.placed(pose_painter.at[wheel.centre], turn):
            hollow = ring and wheel is large
            pose_painter.use(pen(faded(colour, 0.75), 1), None if hollow else faded(colour, 0.08))
            if teeth > MOST_TEETH:
                pose_painter.circle(0j, radius)
            else:
                pose_painter.painter.drawPolygon(polygon(rim.ravel()))
            if hollow:
                pose_painter.use(pen(faded(colour, 0.16), 3 * depth))
                pose_painter.circle(0j, radius + 2.5 * depth)


def _paint_belt(
    pose_painter: PosePainter, gear: Gear, pair: tuple[Wheel, Wheel], colours: dict[str, int | str]
) -> None:
    centres = [pose_painter.at[wheel.centre] for wheel in pair]
    radii = [wheel.radius * pose_painter.viewport.scale for wheel in pair]
    for wheel, centre, radius in zip(pair, centres, radii, strict=True):
        colour = pose_painter.colour(colours[wheel.link])
        pose_painter.use(pen(colour, pose_painter.line_width), faded(colour, 0.08))
        pose_painter.circle(centre, radius)
        pose_painter.use(pen(faded(colour, 0.4), 1))
        for spoke in (pose_painter.turn(wheel.link) * radius * side for side in (1, 1j)):
            pose_painter.line(centre - spoke, centre + spoke)
    between = centres[1] - centres[0]
    if abs(between) > abs(radii[0] - radii[1]):
        slant = math.acos((radii[0] - radii[1]) / abs(between))
        pose_painter.use(pen(pose_painter.theme.muted, 2))
        for side in (direction(between) * cmath.rect(1, angle) for angle in (slant, -slant)):
            pose_painter.line(centres[0] + radii[0] * side, centres[1] + radii[1] * side)
