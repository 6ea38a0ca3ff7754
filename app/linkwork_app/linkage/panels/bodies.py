"""The rows of points and links."""

import cmath
import math
from collections.abc import Iterator

from linkwork.kinematics import refit
from linkwork.model import notation
from linkwork.model.base import Part
from linkwork.model.edits import joints
from linkwork.model.edits.parts import change, links_at
from linkwork.model.linkage import Linkage
from linkwork_app.editing.command import Command
from linkwork_app.linkage.panels.coordinates import Coordinates
from linkwork_app.linkage.panels.fields import Fields, tidy
from linkwork_app.widgets.rows import Heading, Number, Row, Toggle

OUTLINES = [("hull", "Round its points"), ("polygon", "Point to point"), ("polyline", "Bent bar")]
MOST_LENGTHS = 15
MOST_PIVOTS = 4
NEAR = 1e-7  # of the drawing's size: a typed place counts as reached


def point_rows(fields: Fields, coordinates: Coordinates) -> Iterator[Row]:
    shown, name, point = fields.shown, fields.name, fields.item

    def set_anchor(anchor: bool) -> None:
        fields.reshape(lambda pose: joints.set_anchor(pose, name, anchor))

    yield Heading(f"{'Anchor' if point.anchor else 'Joint'} {name}")
    yield fields.name_row()
    yield from coordinates.rows(shown, shown.at(name), lambda to: move_point(fields, to))
    yield Toggle("Fixed to the ground", point.anchor, set_anchor)
    if point.anchor:
        yield fields.toggle("Rises and falls with the road", "road")
    yield fields.toggle("Trace its path", "trace")
    yield fields.number("Point mass", "mass", "kg", at_least=0)
    yield fields.colour()
    others: dict[str, str | None] = {
        other: link
        for link in links_at(shown, name)
        for other in shown.links[link].points
        if other != name
    }
    if point.anchor:
        others |= {other: None for other in _other_pivots(shown, name) if other not in others}
    if others:
        yield Heading("Lengths")
    for other, link in list(others.items())[:MOST_LENGTHS]:
        yield length_row(fields, f"To {other}", other, name, link)


def _other_pivots(document: Linkage, anchor: str) -> list[str]:
    """The other anchors that links turn on, if they are few."""
    linked = {name for link in document.links.values() for name in link.points} - {anchor}
    pivots = [name for name, point in document.points.items() if point.anchor and name in linked]
    return pivots if len(pivots) <= MOST_PIVOTS else []


def move_point(fields: Fields, place: complex) -> None:
    """Put a point in a typed place, or as near as locks and slots allow, and then say so."""
    name = fields.name
    fields.reshape(lambda shown: refit.move_points(shown, {name: place}))
    shown = fields.drawing.still.shown
    miss = abs(shown.at(name) - place)
    if miss > NEAR * max(abs(shown.at(other) - place) for other in shown.points):
        short = notation.show(miss, shown.units, 4)
        fields.drawing.context.say(f"A slot or a locked length keeps {name} {short} from there.")


def link_rows(fields: Fields) -> Iterator[Row]:
    shown, name = fields.shown, fields.name
    points = fields.item.points
    yield Heading({1: "Wheel", 2: "Link"}.get(len(points), "Plate"))
    yield fields.name_row()
    for first, second in dimensioned(shown, name):
        label = "Length" if len(points) == 2 else f"{first} to {second}"
        yield length_row(fields, label, first, second, name)
    if len(points) > 1:
        angle = tidy(math.degrees(cmath.phase(shown.at(points[1]) - shown.at(points[0]))), 180)
        yield Number(
            "Angle", angle, "°", lambda to: fields.reshape(lambda d: refit.set_angle(d, name, to))
        )
    if len(points) > 2:
        yield fields.choice("Outline", "outline", OUTLINES)
    yield fields.colour()


def dimensioned(document: Linkage, link: str) -> list[tuple[str, str]]:
    """Pairs whose distances fix a link's shape: each point with the first two."""
    points = document.links[link].points
    pairs = [(base, name) for n, name in enumerate(points) for base in points[: min(n, 2)]]
    return pairs[:MOST_LENGTHS]


def length_row(fields: Fields, label: str, first: str, second: str, link: str | None) -> Number:
    """A distance, with the lock of the link that it is on."""
    shown, locks = fields.shown, []
    if link:
        locked = shown.links[link].locked
        title = f"{'Unlock' if locked else 'Lock'} {link}"

        def toggle() -> None:
            fields.drawing.amend(title, lambda d: change(d, Part("links", link), locked=not locked))

        icon = "lock-simple" if locked else "lock-simple-open"
        locks = [Command(title, toggle, icon=icon, checked=lambda: locked)]
    return Number(
        label,
        abs(shown.at(second) - shown.at(first)),
        shown.units,
        lambda to: fields.reshape(lambda pose: refit.set_length(pose, first, second, to)),
        above=0,
        commands=locks,
    )
