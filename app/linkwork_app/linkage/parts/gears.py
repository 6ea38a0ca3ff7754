"""A pair of gears, or a belt."""

import cmath
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from PySide6.QtGui import QPainterPath

from linkwork.arrays import Complexes
from linkwork.errors import LinkworkError
from linkwork.model.base import Part
from linkwork.model.edits import drives
from linkwork.model.edits.connecting import point_at
from linkwork.model.edits.joints import set_anchor
from linkwork.model.edits.parts import add, links_at
from linkwork.model.linkage import Linkage
from linkwork.model.parts.gears import Gear
from linkwork.model.parts.links import Link
from linkwork.model.pitch_circles import PitchCircle, is_internal, pitch_circles
from linkwork_app.editing.command import Command
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.parts.base.fields import Fields, bodies
from linkwork_app.linkage.parts.base.kind import PartKind, RightClick, register
from linkwork_app.linkage.snapping import Snap
from linkwork_app.linkage.tools.placing import (
    PlacingTool,
    slots_of,
)
from linkwork_app.linkage.view.areas import LINE, OnScreen, band, circle
from linkwork_app.linkage.view.figure import Figure
from linkwork_app.linkage.view.pose_painter import PosePainter, direction
from linkwork_app.linkage.view.shapes import polygon
from linkwork_app.linkage.view.symbols import Layer
from linkwork_app.scene.look import faded
from linkwork_app.scene.painting import pen
from linkwork_app.widgets.rows import (
    Choice,
    Heading,
    Note,
    Number,
    Row,
)

FEWEST_TEETH = 16
MOST_TEETH = 300
TOOTH = np.array([-0.36, -0.14, 0.14, 0.36])  # its corners, in pitches from its middle


class GearTool(PlacingTool):
    title, key, icon, group = "Gear", "W", "gear", "gearing"
    summary = "Make two links turn in a fixed ratio, as gears or a belt do."
    measured = 0
    steps = (
        "Click the first link, or a joint or empty place for a wheel.",
        "Click the second link, or a joint or empty place for a wheel.",
    )

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        document, first = _wheel(document, stops[0])
        document, second = _wheel(document, stops[1])
        return drives.add_gear(document, first, second)

    def skipped(self, document: Linkage) -> frozenset[Part]:
        return slots_of(document)

    def caption(self, aim: Snap) -> str:
        if link := _link_meant(self.drawing.editor.document, aim):
            return f"Gear on {link}"
        return f"New wheel on {aim.onto.key if aim.onto else 'a new anchor'}"

    def paint_ghost(self, overlay: Overlay, places: Sequence[complex]) -> None:
        overlay.highlight(stop.onto for stop in self.stops if stop.onto)
        overlay.line(places, dashed=True)


def _link_meant(document: Linkage, stop: Snap) -> str | None:
    """The link clicked, or at a joint its wheel, or else the only link on an anchor."""
    if stop.onto is None:
        return None
    name = str(stop.onto.key)
    if stop.onto.kind == "links":
        return name
    links = links_at(document, name)
    wheels = [link for link in links if len(document.links[link].points) == 1]
    alone = links if len(links) == 1 and document.points[name].anchor else []
    return next(iter(wheels or alone), None)


def _wheel(document: Linkage, stop: Snap) -> tuple[Linkage, str]:
    if link := _link_meant(document, stop):
        return document, link
    document, centre = point_at(document, stop.at, stop.onto)
    if stop.onto is None:
        document = set_anchor(document, centre, True)
    document, wheel = add(document, "links", Link((centre,)))
    return document, str(wheel.key)


def _rows(fields: Fields) -> Iterator[Row]:
    gear = fields.item
    first, second = gear.links

    def set_ratio(ratio: float) -> None:
        if not ratio:
            raise LinkworkError("A ratio cannot be zero: delete the gear instead.")
        fields.set(ratio=ratio)

    yield Heading(f"Gear from {first} to {second}")
    yield Number("Ratio", gear.ratio, "", set_ratio, target=(*fields.part, "ratio"))
    yield Choice(
        "Kind",
        gear.ratio < 0,
        [(True, "External mesh"), (False, "Belt or internal gear")],
        lambda _: fields.set(ratio=-gear.ratio),
    )
    others = [name for name in fields.shown.links if name not in gear.links]
    yield fields.choice("Carrier", "carrier", bodies(others))
    yield Note(f"Turns of {second} to one of {first}. Tooth counts will do, as in -20/45.")


def _menu(click: RightClick) -> Iterator[Command]:
    if name := click.point:
        yield click.adding("Add a wheel", "gear", lambda shown: add(shown, "links", Link((name,))))


def _area(on: OnScreen) -> QPainterPath:
    rims = QPainterPath()
    for wheel in pitch_circles(on.document, on.item):
        rims.addPath(circle(on.at(wheel.centre), wheel.radius * on.viewport.scale))
    return band(rims, LINE + 2)


def _extent(figure: Figure) -> Iterator[Complexes]:
    document = figure.motion.document
    for gear in document.gears:
        for wheel in pitch_circles(document, gear):
            for side in (1 + 1j, -1 - 1j):
                yield figure.motion.path(wheel.centre) + side * 1.1 * wheel.radius


def _paint(pose: PosePainter) -> None:
    for gear in pose.document.gears:
        pair = pitch_circles(pose.document, gear)
        if min(wheel.radius for wheel in pair) * pose.viewport.scale < 1:
            continue
        if gear.ratio < 0 or is_internal(gear):
            _paint_mesh(pose, gear, pair)
        else:
            _paint_belt(pose, gear, pair)


def _paint_mesh(pose: PosePainter, gear: Gear, pair: tuple[PitchCircle, PitchCircle]) -> None:
    small, large = sorted(pair, key=lambda wheel: wheel.radius)
    ratio = Fraction(large.radius / small.radius).limit_denominator(2 * FEWEST_TEETH)
    count = ratio.denominator * math.ceil(FEWEST_TEETH / ratio.denominator)
    outwards = (pose.document.at(small.centre) - pose.document.at(large.centre)).conjugate()
    ring = gear.ratio > 0
    # As drawn, a tooth of the small wheel points along the line of centres into a gap of the large.
    for wheel, teeth, contact, shift in (
        (large, int(count * ratio), outwards, 0.0 if ring else 0.5),
        (small, count, outwards if ring else -outwards, 0.0),
    ):
        radius = wheel.radius * pose.viewport.scale
        colour = pose.colour(pose.figure.colours[wheel.link])
        depth = 1.8 * radius / teeth
        corners = (np.arange(min(teeth, MOST_TEETH))[:, None] + shift + TOOTH) / teeth
        rim = (radius + depth * np.array([-1, 1, 1, -1])) * np.exp(2j * np.pi * corners)
        turn = pose.turn(wheel.link) * direction(contact)
        with pose.placed(pose.at[wheel.centre], turn):
            hollow = ring and wheel is large
            pose.use(pen(faded(colour, 0.75), 1), None if hollow else faded(colour, 0.08))
            if teeth > MOST_TEETH:
                pose.circle(0j, radius)
            else:
                pose.painter.drawPolygon(polygon(rim.ravel()))
            if hollow:
                pose.use(pen(faded(colour, 0.16), 3 * depth))
                pose.circle(0j, radius + 2.5 * depth)


def _paint_belt(pose: PosePainter, gear: Gear, pair: tuple[PitchCircle, PitchCircle]) -> None:
    centres = [pose.at[wheel.centre] for wheel in pair]
    radii = [wheel.radius * pose.viewport.scale for wheel in pair]
    for wheel, centre, radius in zip(pair, centres, radii, strict=True):
        colour = pose.colour(pose.figure.colours[wheel.link])
        pose.use(pen(colour, pose.line_width), faded(colour, 0.08))
        pose.circle(centre, radius)
        pose.use(pen(faded(colour, 0.4), 1))
        for spoke in (pose.turn(wheel.link) * radius * side for side in (1, 1j)):
            pose.line(centre - spoke, centre + spoke)
    between = centres[1] - centres[0]
    if abs(between) > abs(radii[0] - radii[1]):
        slant = math.acos((radii[0] - radii[1]) / abs(between))
        pose.use(pen(pose.theme.muted, 2))
        for side in (direction(between) * cmath.rect(1, angle) for angle in (slant, -slant)):
            pose.line(centres[0] + radii[0] * side, centres[1] + radii[1] * side)


register(
    PartKind(
        record=Gear,
        noun="gear",
        painters={Layer.WHEELS: _paint},
        layer=Layer.WHEELS,
        area=_area,
        extent=_extent,
        rows=_rows,
        menu=_menu,
        tools=[GearTool],
    )
)
