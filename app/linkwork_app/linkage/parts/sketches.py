"""A sketch: a line, circle or label that constrains nothing."""

import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise

from PySide6.QtGui import QPainterPath

from linkwork.arrays import Complexes
from linkwork.model.base import Part
from linkwork.model.edits.parts import add, record, xy
from linkwork.model.linkage import Linkage
from linkwork.model.notation import show
from linkwork.model.parts.sketches import Sketch
from linkwork_app.linkage.parts.base.fields import Fields, bodies
from linkwork_app.linkage.parts.base.kind import PartKind, register
from linkwork_app.linkage.snapping import Snap
from linkwork_app.linkage.tools.placing import PlacingTool, links_of, slots_of
from linkwork_app.linkage.view.areas import LINE, OnScreen, band, circle, path_through
from linkwork_app.linkage.view.artwork import NOTE, note_lines
from linkwork_app.linkage.view.figure import Figure
from linkwork_app.linkage.view.pose_painter import DASHED, PosePainter, direction
from linkwork_app.linkage.view.symbols import Layer
from linkwork_app.scene.look import faded
from linkwork_app.scene.painting import draw_text, pen
from linkwork_app.widgets.rows import Choice, Heading, Number, Row, Text

STYLES = [("line", "Line"), ("guide", "Dashed guide"), ("dimension", "Dimension")]
MOST_CORNERS = 8  # that are listed


class SketchTool(PlacingTool):
    title, key, icon, group = "Sketch", "N", "sketch", "notes"
    shares = "Marker"
    summary = "Draw a line, outline, circle or label. Started on a link, it moves with that link."
    least, most = 1, sys.maxsize
    steps = (
        "Click where the line starts: on a link to move with it.",
        "Click the next corner. Double-click or press Enter to finish.",
    )

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        link = next(iter(links_of(document, stops[0])), None)
        return add(document, "sketches", Sketch(tuple(xy(stop.at) for stop in stops), link=link))

    def skipped(self, document: Linkage) -> frozenset[Part]:
        return slots_of(document)

    def caption(self, aim: Snap) -> str:
        links = [] if self.stops else links_of(self.drawing.editor.document, aim)
        return f"Moves with {links[0]}" if links else ""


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
    if len(sketch.through) > 2:
        yield fields.toggle("Closed", "closed")
    yield fields.toggle("Trace its first corner", "trace")
    yield fields.colour()
    for index in range(min(len(sketch.through), MOST_CORNERS)):
        yield from _corner_rows(fields, index)


def _corner_rows(fields: Fields, index: int) -> Iterator[Row]:
    through, units = record(fields.shown, fields.part).through, fields.shown.units
    x, y = through[index]

    def put(x: float, y: float) -> None:
        fields.place(through=(*through[:index], (x, y), *through[index + 1 :]))

    yield Number(f"Corner {index + 1}, x", x, units, lambda to: put(to, y))
    yield Number(f"Corner {index + 1}, y", y, units, lambda to: put(x, to))


def _area(on: OnScreen) -> QPainterPath:
    sketch = on.item
    pixels = [on.viewport.to_pixels(complex(*at)) for at in sketch.through]
    path = path_through(pixels + pixels[: sketch.closed])
    path.addPath(circle(pixels[0], max(sketch.radius * on.viewport.scale, LINE)))
    return band(path)


def _extent(figure: Figure) -> Iterator[Complexes]:
    for sketch in figure.motion.document.sketches:
        paths = [figure.carried(complex(*at), sketch.link, sketch.point) for at in sketch.through]
        yield from paths
        yield from (paths[0] + side * sketch.radius for side in (1 + 1j, -1 - 1j))


def _paint(pose: PosePainter) -> None:
    for sketch in pose.document.sketches:
        _paint_sketch(pose, sketch)


def _paint_sketch(pose: PosePainter, sketch: Sketch) -> None:
    drawn = [complex(*place) for place in sketch.through]
    pixels = [pose.carried(sketch.link, place) for place in drawn]
    if sketch.point and not sketch.link:
        moved = pose.at[sketch.point] - pose.carried(None, pose.document.at(sketch.point))
        pixels = [pixel + moved for pixel in pixels]
    colour = pose.colour(sketch.colour or "muted")
    stroke = pen(colour, 1, DASHED) if sketch.style == "guide" else pen(faded(colour, 0.85), 1)
    pose.use(stroke, None if pose.look.draft else faded(colour, 0.06))
    if sketch.radius:
        pose.circle(pixels[0], sketch.radius * pose.viewport.scale)
    elif len(pixels) == 1:
        pose.use(None, colour)
        pose.circle(pixels[0], 2.5)
    if len(pixels) > 1:
        (pose.shape if sketch.closed else pose.line)(*pixels)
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
        tools=[SketchTool],
    )
)
