"""The rows of markers and sketches."""

from collections.abc import Iterator

from linkwork.model.edits.parts import record, xy
from linkwork_app.linkage.panels.coordinates import Coordinates
from linkwork_app.linkage.panels.fields import Fields, bodies, tidy
from linkwork_app.widgets.rows import Choice, Heading, Number, Row, Text

STYLES = [("line", "Line"), ("guide", "Dashed guide"), ("dimension", "Dimension")]
MOST_CORNERS = 8  # that are listed


def marker_rows(fields: Fields, coordinates: Coordinates) -> Iterator[Row]:
    shown = fields.shown
    marker = record(shown, fields.part)
    yield Heading("Marker")
    yield fields.name_row()
    yield from coordinates.rows(shown, complex(*marker.at), lambda to: fields.place(at=xy(to)))
    yield Number("Angle", tidy(marker.angle, 180), "°", lambda to: fields.place(angle=to))
    yield Choice("Fixed to", marker.link, bodies(shown.links), lambda to: fields.place(link=to))


def sketch_rows(fields: Fields) -> Iterator[Row]:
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
