"""The rows of a selection of several parts."""

import cmath
import math
from collections import Counter
from collections.abc import Iterator
from functools import partial

from linkwork.geometry.transforms import Transform
from linkwork.model.edits.parts import change, named, record
from linkwork.model.linkage import Linkage
from linkwork_app.linkage.actions import Actions
from linkwork_app.linkage.arranging import arranged, drawn_places
from linkwork_app.linkage.parts.base.fields import Fields, length_row
from linkwork_app.widgets.rows import Buttons, Heading, Number, Row, Swatches, Toggle


def selection_rows(actions: Actions, first: Fields) -> Iterator[Row]:
    """`first` are the fields of the part that was selected first."""
    shown, parts = first.shown, actions.editor.selection
    points, links = named(parts, "points"), named(parts, "links")
    counts = Counter({"points": "joint", "links": "link"}.get(p.kind, "other part") for p in parts)
    yield Heading(", ".join(f"{n} {noun}{'s' * (n > 1)}" for noun, n in counts.items()))
    if len(points) == len(parts) == 2:
        yield length_row(first, "Distance", points[0], points[1], None)
    if drawn_places(shown, parts):
        yield from _transform_rows(actions, shown.units)
    if links:
        yield Toggle(
            "Lock their lengths",
            all(shown.links[name].locked for name in links),
            lambda on: actions.set_all("links", "Lock lengths", locked=on),
        )
    if points:
        yield Toggle(
            "Trace their paths",
            all(shown.points[name].trace for name in points),
            lambda on: actions.set_all("points", "Trace", trace=on),
        )
    yield from _colour_row(actions, shown)
    if possible := [
        command for command in (actions.join, actions.combine) if not command.obstacle()
    ]:
        yield Buttons(possible)


def _transform_rows(actions: Actions, units: str) -> Iterator[Row]:
    drawing = actions.drawing

    def shift(by: complex) -> None:
        move = partial(arranged, drawing.still, actions.editor.selection, Transform(by))
        drawing.commit("Move parts", drawing.context.edits.result_of(move))

    def rotate(degrees: float) -> None:
        actions.transform("Rotate", cmath.rect(1, math.radians(degrees)))

    yield Number("Move right", None, units, shift)
    yield Number("Move up", None, units, lambda by: shift(1j * by))
    yield Number("Rotate by", None, "°", rotate, commands=actions.transforms[2:])
    yield Number("Scale by", None, "", lambda by: actions.transform("Scale", by), above=0)


def _colour_row(actions: Actions, shown: Linkage) -> Iterator[Row]:
    parts = [part for part in actions.editor.selection if hasattr(record(shown, part), "colour")]
    # A box takes in the joints along with their links, which are what is meant.
    parts = [part for part in parts if part.kind != "points"] or parts

    def paint(document: Linkage, colour: str | None) -> Linkage:
        for part in parts:
            document = change(document, part, colour=colour)
        return document

    if parts:
        yield Swatches(
            "Colour",
            record(shown, parts[0]).colour,
            lambda colour: actions.drawing.amend("Colour", lambda pose: paint(pose, colour)),
        )
