"""A link: a bar, a plate or a wheel."""

import cmath
import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainterPath, QPen

from linkwork.arrays import Complexes
from linkwork.errors import LinkworkError
from linkwork.kinematics import refit
from linkwork.model.base import Part
from linkwork.model.edits.heading import set_heading
from linkwork.model.edits.parts import add
from linkwork.model.linkage import Linkage
from linkwork.model.parts.links import Link
from linkwork.model.skeletons import local_skeleton
from linkwork_app.editing.command import Command
from linkwork_app.editing.tool import Pointer
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.parts.base.coordinates import tidy
from linkwork_app.linkage.parts.base.fields import MOST_LENGTHS, Fields, length_row
from linkwork_app.linkage.parts.base.kind import PartKind, RightClick, register
from linkwork_app.linkage.parts.base.masses import mass_rows
from linkwork_app.linkage.parts.spins import spin_row
from linkwork_app.linkage.snapping import Snap
from linkwork_app.linkage.tools.placing import PlacingTool, links_of, with_points
from linkwork_app.linkage.view.areas import LINE, OnScreen
from linkwork_app.linkage.view.figure import Figure
from linkwork_app.linkage.view.pose_painter import DASHED, DOTTED, PosePainter, frame
from linkwork_app.linkage.view.shapes import half_width, rounded
from linkwork_app.linkage.view.symbols import Layer
from linkwork_app.scene.look import faded
from linkwork_app.scene.painting import draw_outlined, draw_segments, pen, point
from linkwork_app.widgets.rows import Choice, Heading, Number, Row

Stick = tuple[complex, complex]  # its ends, in pixels

OUTLINES = [("hull", "Around all points"), ("polygon", "Point to point"), ("polyline", "Bent bar")]
DIAGONALS = 1 + 1j, -1 - 1j


class LinkTool(PlacingTool):
    title, key, icon, group = "Link", "L", "link", "bodies"
    summary = "Draw a bar. Ends that meet are pinned together."
    steps: Sequence[str] = ("Drag from one end of a link to the other.", "Place the other end.")

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        document, points = with_points(document, stops)
        for name, link in document.links.items():
            if set(points) <= set(link.points):
                raise LinkworkError(f"{name} holds these joints together already.")
        return add(document, "links", Link(tuple(points)))

    def skipped(self, document: Linkage) -> frozenset[Part]:
        """A second pin to the same link would weld the two."""
        pinned = (name for stop in self.stops for name in links_of(document, stop))
        return frozenset(Part("links", name) for name in pinned)

    def paint_ghost(self, overlay: Overlay, places: Sequence[complex]) -> None:
        overlay.body(places, filled=len(places) > 2)


class PlateTool(LinkTool):
    title, key, icon = "Plate", "B", "plate"
    summary = "Draw a rigid plate with three or more points."
    least, most = 3, sys.maxsize
    steps = (
        "Click the plate's first corner.",
        "Click its second corner.",
        "Click its third corner.",
        "Double-click or press Enter to finish, or click another corner.",
    )


def _rows(fields: Fields) -> Iterator[Row]:
    shown, name = fields.shown, fields.name
    points = fields.item.points
    yield Heading({1: "Wheel", 2: "Link"}.get(len(points), "Plate"))
    yield fields.name_row()
    for first, second in _dimensioned(shown, name):
        label = "Length" if len(points) == 2 else f"{first} to {second}"
        yield length_row(fields, label, first, second, name)
    if len(points) > 1:
        angle = tidy(math.degrees(cmath.phase(shown.at(points[1]) - shown.at(points[0]))), 180)
        driven = any(motor.link == name for motor in shown.motors())
        yield Number(
            "Angle",
            angle,
            "°",
            lambda to: fields.reshape(lambda d: refit.set_angle(d, name, to)),
            locator=("turn", name) if driven else (),
        )
    if len(points) > 2:
        yield from _heading_rows(fields)
        whole, *others = fields.item.all_pieces()
        welded = [(None, "As combined")] if others else []
        yield Choice(
            "Outline",
            None if welded else whole.outline,
            [*welded, *OUTLINES],
            lambda to: fields.set(outline=to, pieces=()),
        )
    yield fields.colour()
    yield from mass_rows(fields)
    yield spin_row(fields, name)


def _heading_rows(fields: Fields) -> Iterator[Row]:
    """The two points that its angle is measured between. Choosing one for the other swaps them."""
    drawing, name, points = fields.drawing, fields.name, fields.item.points
    first, second = points[:2]

    def choose(*ends: str) -> None:
        before = drawing.editor.document
        fields.amend(lambda pose: set_heading(pose, name, *ends))
        if replace(drawing.editor.document, links=before.links) != before:
            drawing.context.say(
                f"Formulas and loads that use {name} are restated, to keep their values."
            )

    options = [(point, point) for point in sorted(points)]
    yield Choice(
        "Angle from", first, options, lambda to: choose(to, first if to == second else second)
    )
    yield Choice(
        "Towards", second, options, lambda to: choose(second if to == first else first, to)
    )


def _dimensioned(document: Linkage, link: str) -> list[tuple[str, str]]:
    """Pairs whose distances fix a link's shape: each point with the first two."""
    points = document.links[link].points
    pairs = [(base, name) for n, name in enumerate(points) for base in points[: min(n, 2)]]
    return pairs[:MOST_LENGTHS]


def _menu(click: RightClick) -> Iterator[Command]:
    context, point = click.drawing.context, click.point
    place = click.drawing.shown.at(point) if point else click.place

    def begin() -> None:
        context.use_tool(LinkTool.title)
        context.tool.press(Pointer(place, 1 / context.viewport.scale))

    if point or click.link or not click.part:
        yield Command(f"Draw a link from {point or 'here'}", begin, icon="link")


def _area(on: OnScreen) -> QPainterPath:
    first, scale = on.item.points[0], on.viewport.scale
    shape = local_skeleton(on.document, on.item)
    radius = max(half_width(on.item, scale, on.size) + 1.5, LINE)
    return rounded(shape, scale, radius).translated(point(on.at(first)))


def _extent(figure: Figure) -> Iterator[Complexes]:
    """Links that are drawn to scale reach past their points."""
    for link in figure.motion.document.links.values():
        if link.stock:
            for name in link.points:
                yield from (figure.motion.path(name) + link.stock.width / 2 * k for k in DIAGONALS)


def _paint(pose: PosePainter) -> None:
    if pose.detailed:
        _paint_outlines(pose)
    else:
        _paint_sticks(pose)


def _paint_outlines(pose: PosePainter) -> None:
    """Plates lie under bars. A link that is loose or dimmed is pale, with a dashed edge."""
    document, theme, painter = pose.document, pose.theme, pose.painter
    figure, outlines, dimmed = pose.figure, pose.outlines, pose.dimmed
    pale = dimmed if figure.mechanism.is_free else dimmed.union(figure.mechanism.structure.loose)
    styles = {
        choice: (pen(pose.colour(choice), pose.line_width), faded(pose.colour(choice), 0.24))
        for choice in set(figure.colours.values())
    }
    slotted = {slot.link for slot in figure.slots}

    def shapes() -> Iterator[tuple[QPainterPath, QPen, QColor]]:
        for name in sorted(document.links, key=lambda name: len(document.links[name].points) < 3):
            stroke, fill = styles[figure.colours[name]]
            if ("links", name) in pale:
                stroke, fill = pen(stroke.color(), 1, DASHED), faded(fill.name(), 0.09)
            # The shape is turned: a turned painter would lose its quick way with thin lines.
            placing = frame(pose.at[document.links[name].points[0]], pose.turn(name))
            yield placing.map(outlines.links[name]), stroke, fill
            for slot, outline in (
                zip(figure.slots, outlines.slots, strict=True) if name in slotted else ()
            ):
                if slot.link == name:
                    placing = frame(pose.carried(name, slot.line[0]), pose.turn(name))
                    yield placing.map(outline), pen(stroke.color(), 1), QColor(theme.paper)

    draw_outlined(painter, shapes())


def _paint_sticks(pose: PosePainter) -> None:
    """Links and their slots as thin lines, with one call for all of a colour."""
    sides, colours = defaultdict[int | str, list[Stick]](list), pose.figure.colours
    for name, link in pose.document.links.items():
        sides[colours[name]] += _sticks(pose, name, link)
    for slot in pose.figure.slots:
        if slot.link:
            sides[colours[slot.link]] += pairwise(pose.carried(slot.link, z) for z in slot.line)
    for colour, ends in sides.items():
        pose.use(pen(pose.colour(colour), 1))
        draw_segments(pose.painter, *np.array(ends, complex).reshape(-1, 2).T)


def _sticks(pose: PosePainter, name: str, link: Link) -> Iterable[Stick]:
    """A bar or a triangle is known from its points. Any other has its skeleton, and a dash at
    each point, which may lie inside that.
    """
    pixels = [pose.at[each] for each in link.points]
    if len(pixels) == 2:
        return pairwise(pixels)
    if len(pixels) == 3 and link.outline != "polyline" and not link.pieces:
        return pairwise([*pixels, pixels[0]])
    turn, sticks = pose.turn(name) * pose.viewport.scale, [(z - 1.5, z + 1.5) for z in pixels]
    for line in local_skeleton(pose.document, link).lines:
        sticks += pairwise(pixels[0] + turn * z.conjugate() for z in line)
    return sticks


def _paint_centres(pose: PosePainter) -> None:
    """A centre of mass is a quartered disc."""
    theme, corner = pose.theme, (5 + 5j) * pose.size
    quarters, edge, ink = QPainterPath(), pen(theme.ink, 1), QColor(theme.ink)
    for start in (0, 180):
        quarters.arcTo(QRectF(point(-corner), point(corner)), start, 90)
        quarters.closeSubpath()
    for name, centre in pose.figure.centres.items() if pose.detailed else ():
        pixel, middle = pose.carried(name, centre), pose.middle(name)
        if abs(pixel - middle) > corner.real:
            pose.use(pen(pose.colour(pose.figure.colours[name]), 1, DOTTED))
            pose.line(pixel, middle)
        pose.use(edge, theme.paper)
        pose.circle(pixel, corner.real)
        pose.painter.fillPath(frame(pixel, pose.turn(name)).map(quarters), ink)


def _paint_padlocks(pose: PosePainter) -> None:
    for name, link in pose.document.links.items():
        if link.locked:
            first = pose.at[link.points[0]]
            with pose.placed(first + 0.6 * (pose.middle(name) - first), pose.size):
                pose.use(pen(pose.theme.ink, 1.3))
                pose.box(-2.4 - 5.5j, 2.4 + 2j, 2.4)
                pose.use(None, pose.theme.ink)
                pose.box(-4.2 - 1.5j, 4.2 + 5j, 1.2)


register(
    PartKind(
        record=Link,
        noun="link",
        painters={Layer.LINKS: _paint, Layer.CENTRES: _paint_centres, Layer.MARKS: _paint_padlocks},
        layer=Layer.LINKS,
        area=_area,
        extent=_extent,
        rows=_rows,
        menu=_menu,
        tools=[LinkTool, PlateTool],
    )
)
