"""A point that slides in a straight or curved slot."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial

import numpy as np
from PySide6.QtGui import QPainterPath

from linkwork.dynamics.loading import is_loaded
from linkwork.errors import LinkworkError
from linkwork.geometry.curves import Arc, Line, between, through
from linkwork.geometry.outlines import Places
from linkwork.geometry.rounding import nearest_multiple
from linkwork.model.base import Part
from linkwork.model.edits import slots
from linkwork.model.edits.connecting import point_at
from linkwork.model.edits.joints import attach, set_anchor
from linkwork.model.linkage import Linkage
from linkwork.model.parts.sliders import Slider, slot_link
from linkwork.model.parts.stops import RESTITUTION
from linkwork_app.editing.command import Command
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.parts.base.contacts import bounce_row, impact_rows
from linkwork_app.linkage.parts.base.fields import Fields, length_row
from linkwork_app.linkage.parts.base.kind import PartKind, RightClick, register
from linkwork_app.linkage.snapping import Snap
from linkwork_app.linkage.tools.placing import PlacingTool, links_of, slots_of
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.areas import LINE, OnScreen, band, circle, path_through
from linkwork_app.linkage.view.pose_painter import PosePainter, direction
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.linkage.view.shapes import slot_line
from linkwork_app.linkage.view.symbols import Layer
from linkwork_app.scene.look import faded
from linkwork_app.scene.painting import pen, polyline
from linkwork_app.widgets.rows import Buttons, Heading, Note, Number, Row, Toggle

SLOT_PIXELS = 140  # from a joint to either end of a new slot
ROLLER = 9.5  # pixels of radius
TEETH = np.linspace(-10, 10, 11) + 2j * (-1) ** np.arange(11)  # pixels


class SlotTool(PlacingTool):
    title, key, icon, group = "Slot", "S", "slot", "slots"
    summary = "Draw a straight slot, in the ground or in a link, and put a joint in it."
    least, most, measured = 3, 3, 1
    steps: Sequence[str] = (
        "Drag from one end of the slot to the other: on a link to cut it there.",
        "Place the slot's other end.",
        "Click the joint that slides in it, or a place in the slot for a new one.",
    )

    def curve(self, start: complex, end: complex, slider: complex) -> Line | Arc:
        return between(start, end)

    def build(self, document: Linkage, stops: Sequence[Snap]) -> tuple[Linkage, Part]:
        *ends, slider = stops
        curve = self.curve(*(stop.at for stop in stops))
        link = _cut_in(document, ends, slider)
        names = []
        for end in ends:
            own = end.onto if end.onto and _may_end(document, end, link) else None
            document, name = point_at(document, end.at, own)
            document = attach(document, name, link) if link else set_anchor(document, name, True)
            names.append(name)
        carrier = None if slider.onto == ("links", link) else slider.onto
        place = slider.at if carrier else curve.nearest(slider.at)
        document, point = point_at(document, place, carrier)
        return slots.add_slider(
            document, Slider(point, (names[0], names[1]), curve.radius, restitution=RESTITUTION)
        )

    def skipped(self, document: Linkage) -> frozenset[Part]:
        return slots_of(document)

    def caption(self, aim: Snap) -> str:
        document = self.drawing.editor.document
        if len(self.stops) < 2:
            return f"Slot in {_cut_in(document, [*self.stops, aim]) or 'the ground'}"
        link = _cut_in(document, self.stops, aim)
        return f"{aim.point or 'A new joint'} slides in {link or 'the ground'}"

    def paint_ghost(self, overlay: Overlay, places: Sequence[complex]) -> None:
        curve = between(places[0], places[1])
        if len(places) == 3:
            with suppress(LinkworkError):
                curve = self.curve(*places)
            overlay.line([places[2], curve.nearest(places[2])], dashed=True)
        overlay.body([curve.at(fraction) for fraction in np.linspace(0, 1, 33)])


class CurvedSlotTool(SlotTool):
    title, key, icon = "Curved slot", "Shift+S", "curved-slot"
    shares = "Slot"
    summary = "Draw a slot along an arc: its two ends, then the joint that it passes through."
    steps = (*SlotTool.steps[:2], "Click the joint that slides in it: the arc passes through it.")

    def curve(self, start: complex, end: complex, slider: complex) -> Line | Arc:
        return through(start, slider, end)


def _cut_in(document: Linkage, ends: Sequence[Snap], slider: Snap | None = None) -> str | None:
    """The link that a slot with these ends is cut in, or None for the ground.

    That is a link under both ends, or else under the first. It is never the slider's own link,
    which a slot in the ground often runs beneath.
    """
    if all(_is_anchor(document, end) for end in ends):
        return None
    own = links_of(document, slider) if slider and slider.point else []
    first, *rest = ([name for name in links_of(document, end) if name not in own] for end in ends)
    common = [name for name in first if all(name in links for links in rest)]
    return next(iter(common or ([] if _is_anchor(document, ends[0]) else first)), None)


def _may_end(document: Linkage, end: Snap, link: str | None) -> bool:
    """Whether what is there can be the slot's end, with nothing else being fixed by that."""
    return link in links_of(document, end) if link else _is_anchor(document, end)


def _is_anchor(document: Linkage, stop: Snap) -> bool:
    return stop.point is not None and document.points[stop.point].anchor


def _rows(fields: Fields) -> Iterator[Row]:
    slider, index, shown = fields.item, fields.index, fields.shown
    link = slot_link(shown, slider)

    def set_radius(radius: float) -> None:
        fields.reshape(lambda pose: slots.set_radius(pose, index, radius))

    yield Heading(f"{slider.point} slides in {link or 'the ground'}")
    if slider.curve:
        select = partial(fields.drawing.editor.select, [Part("curves", slider.curve)])
        yield Buttons([Command("Reshape the slot", select, icon="spline-slot")])
        yield from _contact_rows(fields) if is_loaded(shown) or slider.friction else ()
        return
    yield length_row(fields, "End to end", slider.along[0], slider.along[1], None)
    locator = (*fields.part, "radius")
    yield Number("Radius", slider.radius or 0.0, shown.units, set_radius, locator=locator)
    yield Note("A radius of 0 is straight, and a negative one bends the other way.")
    if sum({*other.along} == {*slider.along} for other in shown.sliders) == 1:
        yield Buttons(_prismatic_commands(fields.drawing, index))
    if is_loaded(shown) or slider.friction:
        yield from _contact_rows(fields)


def _contact_rows(fields: Fields) -> Iterator[Row]:
    slider, scene = fields.item, fields.drawing.context.scene

    def put(**keys: object) -> None:
        fields.amend(lambda pose: slots.change_slot(pose, fields.index, **keys))

    yield fields.number("Friction", "friction", "", lambda to: put(friction=to), at_least=0)
    if isinstance(scene, LinkageScene) and scene.mechanism.is_free:
        bounces = slider.restitution is not None
        yield Toggle(
            "Bounces off its ends", bounces, lambda on: put(restitution=RESTITUTION if on else None)
        )
        if bounces:
            yield bounce_row(fields, lambda to: put(restitution=to))
        yield from impact_rows(scene, fields.part)


def _menu(click: RightClick) -> Iterator[Command]:
    if click.part and click.part.kind == "sliders":
        yield from _prismatic_commands(click.drawing, int(click.part.key))
    elif name := click.point:
        viewport = click.drawing.context.viewport
        reach = nearest_multiple(SLOT_PIXELS / viewport.scale, viewport.grid_step)
        yield click.adding("Slide in a fixed slot", "slot", partial(_in_fixed_slot, name, reach))


def _in_fixed_slot(name: str, reach: float, document: Linkage) -> tuple[Linkage, Part]:
    ends = []
    for side in (-reach, reach):
        document, end = point_at(document, document.at(name) + side, None)
        document = set_anchor(document, end, True)
        ends.append(end)
    return slots.add_slider(
        set_anchor(document, name, False), Slider(name, (ends[0], ends[1]), restitution=RESTITUTION)
    )


def _prismatic_commands(drawing: Drawing, index: int) -> list[Command]:
    """The ways to make a slider's joint prismatic."""
    document = drawing.editor.document

    def command(title: str, link: str | None) -> Command:
        edit = partial(slots.make_prismatic, index=index, link=link)
        return Command(title, lambda: drawing.reshape(title, edit), icon="slot")

    links = document.links_at(document.sliders[index].point)
    return [
        command("Add a sliding block", None),
        *(command(f"Stop {link} turning", link) for link in links),
    ]


def _area(on: OnScreen) -> QPainterPath:
    if on.item.curve:  # the slot is a part of its own
        return circle(on.at(on.item.point), ROLLER * on.size)
    return band(path_through(on.viewport.to_pixels(slot_line(on.document, on.item))), LINE + 2)


def _paint_fixed_slots(pose: PosePainter) -> None:
    """A slot that is cut in a link is painted with that link."""
    theme, scale, size = pose.theme, pose.viewport.scale, pose.size
    for slot, outline in zip(pose.figure.slots, pose.outlines.slots, strict=True):
        if slot.link is None:
            with pose.placed(pose.viewport.to_pixels(slot.line.item(0))):
                pose.use(pen(theme.muted, pose.line_width), theme.tint(theme.muted, 0.14))
                pose.painter.drawPath(outline)
                pose.use(pen(faded(theme.muted, 0.8), 1))
                pose.painter.drawPath(_hatching(tuple(slot.line.tolist()), scale, size))


@lru_cache(64)
def _hatching(drawn: Places, scale: float, size: float) -> QPainterPath:
    """Even strokes below a slot, or outside a loop, in pixels from its start."""
    line = (np.array(drawn) - drawn[0]).conj() * scale
    closed = abs(line[-1] - line[0]) < 1e-6
    area = (line[:-1].conj() * line[1:]).imag.sum()
    line = line[::-1] if (area > 0 if closed else line[0].real > line[-1].real) else line
    sides = np.diff(line)
    along = np.append(0, np.abs(sides).cumsum())
    wanted = np.linspace(0, along[-1], sizes.hatches(along[-1], size), endpoint=not closed)
    below = 1j * np.exp(1j * np.angle(sides[np.searchsorted(along[1:-1], wanted)]))
    stroke = sizes.SLOT * size + 1 + size * np.array([0, 5 + 4j, np.nan])
    return polyline((np.interp(wanted, along, line)[:, None] + np.outer(below, stroke)).ravel())


def _paint_blocks(pose: PosePainter) -> None:
    """The block that carries each sliding point, lying along its slot, or in a spline its roller.

    One that rubs has rough faces, and one that can bounce has a buffer at each end.
    """
    free = pose.figure.mechanism.is_free
    pose.use(pen(pose.theme.ink, pose.line_width), pose.theme.tint(pose.theme.muted, 0.3))
    for slot in pose.figure.slots:
        start, turn = pose.carried(slot.link, slot.line[0]), pose.turn(slot.link)
        line = start + turn * (slot.line - slot.line[0]).conj() * pose.viewport.scale
        for rider in slot.riders:
            if slot.spline and not slot.rubs:
                pose.circle(pose.at[rider], ROLLER * pose.size)
                continue
            piece = np.abs((line[1:] + line[:-1]) / 2 - pose.at[rider]).argmin()
            with pose.placed(pose.at[rider], direction(line[piece + 1] - line[piece])):
                pose.box((-13 - 8.5j) * pose.size, (13 + 8.5j) * pose.size, 3 * pose.size)
                for face in (8.5j, -8.5j) if slot.rubs else ():
                    pose.line(*((TEETH + face) * pose.size).tolist())
        for end, inner in (line[:2], line[:-3:-1]) if slot.bounces and free else ():
            with pose.placed(end, direction(end - inner)):
                pose.box((13 - 9j) * pose.size, (17 + 9j) * pose.size, 1.5 * pose.size)


register(
    PartKind(
        record=Slider,
        noun="slot",
        painters={Layer.GROUND: _paint_fixed_slots, Layer.BLOCKS: _paint_blocks},
        layer=Layer.SLOTS,
        area=_area,
        extent=lambda figure: (slot.line for slot in figure.slots),
        rows=_rows,
        menu=_menu,
        tools=[SlotTool, CurvedSlotTool],
    )
)
