"""A point: a joint, an anchor, a traced place or a point mass."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np
from PySide6.QtGui import QPainterPath

from linkwork.dynamics.loading import is_loaded
from linkwork.errors import LinkworkError
from linkwork.geometry.rounding import significant
from linkwork.kinematics import refit
from linkwork.model import notation
from linkwork.model.base import Part
from linkwork.model.edits import joints
from linkwork.model.edits.connecting import point_at
from linkwork.model.edits.joints import attach, set_anchor
from linkwork.model.edits.parts import change, named, record
from linkwork.model.edits.placing import extent
from linkwork.model.linkage import Linkage
from linkwork.model.parts.points import Point
from linkwork_app.editing.command import Command
from linkwork_app.editing.tool import Pointer
from linkwork_app.linkage.parts.base.fields import MOST_LENGTHS, Fields, length_row
from linkwork_app.linkage.parts.base.kind import PartKind, RightClick, register
from linkwork_app.linkage.snapping import Snap, snap
from linkwork_app.linkage.tools.fittings import FittingTool, Offer
from linkwork_app.linkage.tools.placing import PlacingTool, slots_of, with_points
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.areas import LINE, OnScreen, circle
from linkwork_app.linkage.view.pose_painter import DOTTED, PosePainter
from linkwork_app.linkage.view.symbols import Layer
from linkwork_app.scene.painting import pen, polyline
from linkwork_app.widgets.rows import Heading, Row, Toggle

ON_ROAD = "Rides over a road's bumps"
PIN_RADIUS = 0.02  # of the drawing's size, at first
MOST_PIVOTS = 4
NEAR = 1e-7  # of the drawing's size: a typed place counts as reached
MASS = 1.0  # kg


class PointTool(PlacingTool):
    title, key, icon, group = "Point", "J", "point", "bodies"
    summary = "Add a point to a link, to pin something to it or to trace its path."
    least, most = 1, 1
    steps = ("Click a link to add a point to it, or anywhere to add one to the selected link.",)

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        (stop,) = stops
        link = stop.link or self._link(document)
        if link is None:
            raise LinkworkError("Click on a link, or first select the link that the point is for.")
        document, point = point_at(document, stop.at, stop.onto)
        return document if stop.link else attach(document, point, link), Part("points", point)

    def skipped(self, document: Linkage) -> frozenset[Part]:
        return slots_of(document)

    def caption(self, aim: Snap) -> str:
        link = aim.link or self._link(self.drawing.editor.document)
        return f"Add to {link}" if link else ""

    def _link(self, document: Linkage) -> str | None:
        """The selected link, or the only link of the selected point, such as the one just added."""
        selection = self.drawing.editor.selection
        links = named(selection, "links") or [
            link for point in named(selection, "points") for link in document.links_at(point)
        ]
        return links[0] if len(links) == 1 else None


class AnchorTool(PlacingTool):
    title, key, icon, group = "Anchor", "G", "anchor", "bodies"
    summary = "Fix a joint to the ground, or free it again."
    least, most = 1, 1
    steps = ("Click a joint to fix it to the ground, or an anchor to free it.",)

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        document, (point,) = with_points(document, stops)
        return set_anchor(document, point, not document.points[point].anchor), Part("points", point)

    def caption(self, aim: Snap) -> str:
        if aim.point:
            anchored = self.drawing.editor.document.points[aim.point].anchor
            return f"{'Free' if anchored else 'Anchor'} {aim.point}"
        if aim.link:
            return f"Pivot {aim.link} here"
        return "Fixed pin in this slot" if aim.onto else "New anchor"


class MassTool(FittingTool):
    title, key, icon, group = "Mass", "Shift+M", "mass", "loads"
    shares = "Spring"
    summary = "Give a link or a point a mass. Gravity is in the panel when nothing is selected."
    step = "Click a link or a point to give it a mass, then type the value in the panel."

    def offer(self, document: Linkage, part: Part, pointer: Pointer) -> Offer | None:
        item = record(document, part)
        if item.mass or getattr(item, "stock", None):
            return Offer(f"Mass of {part.key}", (part,), lambda pose: (pose, part), False)
        return Offer(
            f"Give {part.key} a mass", (part,), lambda d: (change(d, part, mass=MASS), part), False
        )


class TraceTool(FittingTool):
    title, key, icon, group = "Trace", "T", "trace", "traces"
    summary = "Draw the path of a joint, or of any place on a link."
    step = "Click a joint to show or hide its path, or a place on a link to trace that."

    def offer(self, document: Linkage, part: Part, pointer: Pointer) -> Offer | None:
        if part.kind == "points":
            trace = not record(document, part).trace
            caption = f"Trace {part.key}" if trace else f"Stop tracing {part.key}"
            return Offer(caption, (part,), lambda d: (change(d, part, trace=trace), part), False)

        def trace_here(shown: Linkage) -> tuple[Linkage, Part]:
            place = snap(shown, self.drawing.context.viewport, pointer, skip=slots_of(shown)).at
            shown, name = point_at(shown, place, part)
            return change(shown, Part("points", name), trace=True), Part("points", name)

        return Offer(f"Trace a point of {part.key}", (part,), trace_here)


def _rows(fields: Fields) -> Iterator[Row]:
    shown, name, point = fields.shown, fields.name, fields.item

    def fix(anchor: bool) -> None:
        fields.reshape(lambda pose: set_anchor(pose, name, anchor))

    yield Heading(f"{'Anchor' if point.anchor else 'Joint'} {name}")
    yield fields.name_row()
    yield from fields.coordinates.rows(
        shown, shown.at(name), lambda to: _move(fields, to), fields.part
    )
    yield Toggle("Fixed to the ground", point.anchor, fix)
    if point.anchor and (point.road or shown.springs or shown.road):
        yield fields.toggle(ON_ROAD, "road")
    yield fields.toggle("Trace its path", "trace")
    yield fields.number("Point mass", "mass", "kg", at_least=0)
    if point.friction or (is_loaded(shown) and _turns_on_something(shown, name)):
        yield from _friction_rows(fields)
    yield fields.colour()
    others: dict[str, str | None] = {
        other: link
        for link in shown.links_at(name)
        for other in shown.links[link].points
        if other != name
    }
    if point.anchor:
        others |= {other: None for other in _other_pivots(shown, name) if other not in others}
    if others:
        yield Heading("Lengths")
    for other, link in list(others.items())[:MOST_LENGTHS]:
        yield length_row(fields, f"To {other}", other, name, link)


def _turns_on_something(document: Linkage, name: str) -> bool:
    slots = sum(slider.point == name for slider in document.sliders)
    return bool(document.links_at(name)) and len(document.bodies_at(name)) + slots > 1


def _friction_rows(fields: Fields) -> Iterator[Row]:
    point, shown = fields.item, fields.shown
    radius = point.pin_radius or significant(extent(shown.places().values()) * PIN_RADIUS, 1) or 1.0

    def put(friction: float) -> None:
        fields.set(friction=friction, pin_radius=radius if friction else 0.0)

    yield fields.number("Pin friction", "friction", "", put, at_least=0)
    if point.friction:
        yield fields.number("Pin radius", "pin_radius", shown.units, at_least=0)


def _other_pivots(document: Linkage, anchor: str) -> list[str]:
    """The other anchors that links turn on, if they are few."""
    linked = {name for link in document.links.values() for name in link.points} - {anchor}
    pivots = [name for name, point in document.points.items() if point.anchor and name in linked]
    return pivots if len(pivots) <= MOST_PIVOTS else []


def _move(fields: Fields, place: complex) -> None:
    """Put a point in a typed place, or as near as locks and slots allow, and then say so."""
    name = fields.name
    fields.reshape(lambda shown: refit.move_points(shown, {name: place}))
    shown = fields.drawing.still.shown
    miss = abs(shown.at(name) - place)
    if miss > NEAR * max(abs(shown.at(other) - place) for other in shown.points):
        short = notation.show(miss, shown.units, 4)
        fields.drawing.context.say(f"A slot or a locked length keeps {name} {short} from there.")


def _menu(click: RightClick) -> Iterator[Command]:
    def add_point(shown: Linkage, **flags: bool) -> tuple[Linkage, Part]:
        shown, name = point_at(shown, click.place, click.part)
        return change(shown, Part("points", name), **flags), Part("points", name)

    if click.point:
        yield from _own_menu(click, click.point)
    elif click.link:
        yield click.adding("Add a point here", "point", add_point)
        yield click.adding("Trace this place", "trace", partial(add_point, trace=True))
    elif not click.part:
        yield click.adding("Add an anchor", "anchor", partial(add_point, anchor=True))


def _own_menu(click: RightClick, name: str) -> Iterator[Command]:
    drawing, part = click.drawing, Part("points", name)
    point, links = drawing.shown.points[name], drawing.shown.links_at(name)

    def toggle_anchor() -> None:
        drawing.reshape("Anchor", lambda shown: set_anchor(shown, name, not point.anchor))

    def toggle_trace() -> None:
        drawing.amend("Trace", lambda pose: change(pose, part, trace=not point.trace))

    yield Command("Anchored", toggle_anchor, checked=lambda: point.anchor)
    yield Command("Traced", toggle_trace, checked=lambda: point.trace)
    if point.anchor:
        toggle_road = partial(
            drawing.amend, "Road", partial(change, part=part, road=not point.road)
        )
        yield Command(ON_ROAD, toggle_road, checked=lambda: point.road)
    for link in links if point.anchor or links[1:] else ():
        detach = partial(joints.detach, point=name, link=link)
        yield click.adding(f"Take {link} off", "", detach, "Unpin")


def _area(on: OnScreen) -> QPainterPath:
    return circle(on.at(str(on.part.key)), sizes.PIN * on.size + LINE)


def _paint_stands(pose: PosePainter) -> None:
    """A triangle under each anchor, on a hatched ground line."""
    muted, stands = pose.theme.muted, pose.figure.stands
    stands_at = [(_stand(down, pose.size), pose.at[name]) for name, down in stands.items()]
    pose.use(pen(muted, pose.line_width), pose.theme.tint(muted, 0.14))
    for (triangle, _), pin in stands_at:
        pose.painter.drawPath(triangle.translated(pin.real, pin.imag))
    pose.use(pen(muted, 1))
    for (_, hatching), pin in stands_at:
        pose.painter.drawPath(hatching.translated(pin.real, pin.imag))


@lru_cache(16)
def _stand(down: complex, size: float) -> tuple[QPainterPath, QPainterPath]:
    """The triangle on its ground line, and the hatching, in pixels from the anchor."""
    height = sizes.STAND * size
    outline = np.array([0, 1 + 0.55j, 1 - 0.55j, 0, np.nan, 1 + 0.85j, 1 - 0.85j])
    roots = 1 + 1j * np.linspace(-0.85, 0.6, sizes.hatches(1.7 * height, size))
    strokes = np.add.outer(roots, [0, 0.27 + 0.23j, np.nan]).ravel()
    return polyline(height * down * outline), polyline(height * down * strokes)


def _paint_weights(pose: PosePainter) -> None:
    """A point mass is a weight around its pin."""
    theme, points = pose.theme, pose.document.points
    heaviest = max((point.mass for point in points.values()), default=0.0)
    pose.use(pen(theme.ink, pose.line_width), theme.tint(theme.muted, 0.6))
    for name, point in points.items():
        if point.mass:
            share = max(0.75, (point.mass / heaviest) ** 0.5)
            pose.circle(pose.at[name], sizes.WEIGHT * pose.size * share)


def _paint_pins(pose: PosePainter) -> None:
    """A joint is a ring. A point that joins nothing is a dot."""
    document, theme, radius = pose.document, pose.theme, sizes.PIN * pose.size
    plain = pen(theme.ink, pose.line_width)
    for name, point in document.points.items():
        if pose.figure.bodies[name] and not pose.detailed:  # the ends of its sticks show it
            continue
        if name in pose.figure.stops:
            pose.use(None, pose.colour(point.colour or "muted"))
            pose.circle(pose.at[name], 0.45 * radius)
        elif pose.figure.bodies[name] == 1 and not point.anchor:
            pose.use(pen(theme.paper, 1), pose.colour(point.colour or "ink"))
            pose.circle(pose.at[name], 0.8 * radius)
        else:
            ring = pen(pose.colour(point.colour), pose.line_width) if point.colour else plain
            pose.use(ring, theme.paper)
            pose.circle(pose.at[name], radius)
            if point.friction:  # a bush
                pose.use(pen(theme.ink, pose.line_width, DOTTED))
                pose.circle(pose.at[name], 1.55 * radius)


register(
    PartKind(
        record=Point,
        noun="joint",
        painters={
            Layer.GROUND: _paint_stands,
            Layer.WEIGHTS: _paint_weights,
            Layer.PINS: _paint_pins,
        },
        layer=Layer.PINS,
        area=_area,
        rows=_rows,
        menu=_menu,
        tools=[PointTool, AnchorTool, MassTool, TraceTool],
    )
)
