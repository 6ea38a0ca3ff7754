"""A sketch: a line, circle or label that constrains nothing."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtGui import QPainterPath

from linkwork.arrays import Complexes
from linkwork.model.base import Part
from linkwork.model.edits.parts import add, record, xy
from linkwork.model.linkage import Linkage
from linkwork.model.notation import show
from linkwork.model.parts.sketches import Sketch
from linkwork_app.editing.command import Command
from linkwork_app.linkage.parts.base.fields import Fields, bodies
from linkwork_app.linkage.parts.base.kind import PartKind, RightClick, register
from linkwork_app.linkage.parts.base.outlines import closed_rows, place_rows
from linkwork_app.linkage.snapping import Snap
from linkwork_app.linkage.tools.corners import corner_commands
from linkwork_app.linkage.tools.lines import LineTool
from linkwork_app.linkage.tools.placing import links_of, slots_of
from linkwork_app.linkage.view.areas import LINE, OnScreen, band, circle, path_through
from linkwork_app.linkage.view.artwork import NOTE, note_lines
from linkwork_app.linkage.view.figure import Figure
from linkwork_app.linkage.view.pose_painter import DASHED, PosePainter, direction
from linkwork_app.linkage.view.shapes import polygon
from linkwork_app.linkage.view.symbols import Layer
from linkwork_app.scene.look import faded
from linkwork_app.scene.painting import draw_text, pen
from linkwork_app.widgets.rows import Choice, Heading, Row, Text

STYLES = [("line", "Line"), ("guide", "Dashed guide"), ("dimension", "Dimension")]
POSES = 60  # of a motion, at least, in which the view has room for each sketch
WAYS = np.exp(2j * np.pi * np.arange(32) / 32)  # in which a long line has its outermost places


class SketchTool(LineTool):
    title, key, icon, group = "Sketch", "N", "sketch", "notes"
    shares = "Marker"
    summary = "Draw a line, outline, circle or label. Started on a link, it moves with that link."
    least = 1
    steps = (
        "Click its first corner, or draw free-hand. Start on a link to move with it.",
        "Click the next corner, or the first to close it. Enter finishes.",
    )

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        link = next(iter(links_of(document, stops[0])), None)
        through = tuple(xy(stop.at) for stop in stops)
        return add(
            document, "sketches", Sketch(through, self.closed, link=link, smooth=self.smooth)
        )

    def skipped(self, document: Linkage) -> frozenset[Part]:
        return slots_of(document)

    def caption(self, aim: Snap) -> str | None:
        links = [] if self.stops else links_of(self.drawing.editor.document, aim)
        return f"Moves with {links[0]}" if links else super().caption(aim)


def _rows(fields: Fields) -> Iterator[Row]:
    shown = fields.shown
    sketch = record(shown, fields.part)
    carriers = [
        *(((link, None), title) for link, title in bodies(shown.links)),
        *(((None, point), f"Joint {point}") for point in shown.points),
    ]
    yield Heading("Sketch")
    yield Text("Label", sketch.label, lambda text: fields.set(label=text))
    yield fields.choice("Style", "style", STYLES)
    yield fields.number("Circle radius", "radius", shown.units, at_least=0)
    yield Choice(
        "Moves with",
        (sketch.link, sketch.point),
        carriers,
        lambda carrier: fields.place(link=carrier[0], point=carrier[1]),
    )
    yield from closed_rows(fields)
    if len(sketch.through) > 2:
        yield fields.toggle("Smooth", "smooth")
    yield fields.toggle("Trace its first corner", "trace")
    yield fields.colour()
    yield from place_rows(fields, "Corner")


def _menu(click: RightClick) -> Iterator[Command]:
    if click.part and click.part.kind == "sketches":
        yield from corner_commands(click.drawing, click.part, click.place)


def _area(on: OnScreen) -> QPainterPath:
    sketch = on.item
    pixels = on.viewport.to_pixels(sketch.line)
    path = path_through(pixels)
    path.addPath(circle(pixels[0], max(sketch.radius * on.viewport.scale, LINE)))
    return band(path)


def _extent(figure: Figure) -> Iterator[Complexes]:
    poses = slice(None, None, max(1, len(figure.motion.times) // POSES))
    for sketch in figure.motion.document.sketches:
        if len(line := sketch.line) > len(WAYS):
            line = line[[0, *((line * way).real.argmax() for way in WAYS)]]
        first = figure.carried(line[0], sketch.link, sketch.point)[poses]
        turn = figure.motion.placement(sketch.link)[1][poses] if sketch.link else 1
        yield (first + turn * (line - line[0])[:, None]).ravel()
        if sketch.radius:
            yield from (first + side * sketch.radius for side in (1 + 1j, -1 - 1j))


def _paint(pose: PosePainter) -> None:
    for sketch in pose.document.sketches:
        _paint_sketch(pose, sketch)


def _paint_sketch(pose: PosePainter, sketch: Sketch) -> None:
    drawn = np.array([complex(*place) for place in sketch.through])
    first, turn = pose.carried(sketch.link, drawn[0]), pose.turn(sketch.link) * pose.viewport.scale
    if sketch.point and not sketch.link:
        first += pose.at[sketch.point] - pose.carried(None, pose.document.at(sketch.point))
    pixels = (first + turn * (drawn - drawn[0]).conj()).tolist()
    colour = pose.colour(sketch.colour or "muted")
    stroke = pen(colour, 1, DASHED) if sketch.style == "guide" else pen(faded(colour, 0.85), 1)
    pose.use(stroke, None if pose.look.draft else faded(colour, 0.06))
    if sketch.radius:
        pose.circle(pixels[0], sketch.radius * pose.viewport.scale)
    elif len(pixels) == 1:
        pose.use(None, colour)
        pose.circle(pixels[0], 2.5)
    if len(pixels) > 1:
        line = first + turn * (sketch.line - drawn[0]).conj()
        (pose.painter.drawPolygon if sketch.closed else pose.painter.drawPolyline)(polygon(line))
    if sketch.style == "dimension":
        for start, end in pairwise(pixels):
            across = 5j * direction(end - start)
            pose.use(stroke)
            for tick in (start, end):
                pose.line(tick - across, tick + across)
            length = abs(end - start) / pose.viewport.scale
            pose.text_along(start, end, show(length, pose.document.units, 5), colour)
    if sketch.label and pose.look.labels:
        for line, start, _ in note_lines(pose.document, sketch):
            draw_text(pose.painter, pixels[0] + start, line, colour, align=-1, size=NOTE)


register(
    PartKind(
        record=Sketch,
        noun="sketch",
        painters={Layer.SKETCHES: _paint},
        layer=Layer.SKETCHES,
        area=_area,
        extent=_extent,
        corners=lambda sketch: sketch.through,
        rows=_rows,
        menu=_menu,
        tools=[SketchTool],
    )
)
