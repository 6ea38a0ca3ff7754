"""Links, slots, anchors, pins and what drives them."""

import numpy as np

from linkwork.model.base import Part
from linkwork.model.parts.actuators import Actuator
from linkwork.model.parts.motors import Rotary
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.figure import DRIVEN, Figure, Outlines
from linkwork_app.linkage.view.pose_painter import DASHED, DOTTED, PosePainter, direction
from linkwork_app.scene.look import faded
from linkwork_app.scene.painting import draw_segments, pen

HATCH = 6.0  # pixels between the strokes that stand for the ground
MOST_HATCHES = 2000


def paint_ground(pose_painter: PosePainter, figure: Figure, outlines: Outlines) -> None:
    """What lies behind the links: anchors' stands, fixed slots and the circles of cranks."""
    theme, size = pose_painter.theme, pose_painter.size
    pose_painter.use(pen(faded(theme.muted, 0.7), 1, DOTTED))
    for drive in pose_painter.document.inputs:
        if isinstance(drive, Rotary) and drive.rpm and not (drive.swing or drive.against):
            points = pose_painter.document.links[drive.link].points
            pins = [pose_painter.at[name] for name in points if figure.bodies[name] > 1]
            reach = max((abs(pin - pose_painter.at[drive.about]) for pin in pins), default=0.0)
            if figure.mechanism.cycle.closes and sizes.MOTOR < reach < 1000:
                pose_painter.circle(pose_painter.at[drive.about], reach)
    _paint_stands(pose_painter, figure.stands)
    for slot, outline in zip(figure.slots, outlines.slots, strict=True):
        if slot.link is None:
            line = pose_painter.viewport.to_pixels(slot.line)
            pose_painter.use(
                pen(theme.muted, pose_painter.line_width), theme.tint(theme.muted, 0.14)
            )
            with pose_painter.placed(line[0]):
                pose_painter.painter.drawPolygon(outline)
            line = line if line[0].real <= line[-1].real else line[::-1]
            below = 1j * direction(line[-1] - line[0]) * (sizes.SLOT * size + 1)
            along = np.linspace(0, len(line) - 1, _hatches(abs(line[-1] - line[0]), size))
            roots = np.interp(along, np.arange(len(line)), line) + below
            pose_painter.use(pen(faded(theme.muted, 0.8), 1))
            draw_segments(pose_painter.painter, roots, roots + direction(below) * (5 + 4j) * size)


def paint_links(
    pose_painter: PosePainter, figure: Figure, outlines: Outlines, dimmed: set[Part]
) -> None:
    """Plates lie under bars. A link that is loose or `dimmed` is pale, with a dashed edge."""
    document, theme, painter = pose_painter.document, pose_painter.theme, pose_painter.painter
    pale = dimmed if figure.mechanism.is_free else dimmed.union(figure.mechanism.structure.loose)
    styles = {
        choice: (
            pen(pose_painter.colour(choice), pose_painter.line_width),
            faded(pose_painter.colour(choice), 0.24),
        )
        for choice in set(figure.colours.values())
    }
    for name in sorted(document.links, key=lambda name: len(document.links[name].points) < 3):
        stroke, fill = styles[figure.colours[name]]
        if Part("links", name) in pale:
            stroke = pen(stroke.color(), 1, DASHED)
            fill = faded(fill.name(), 0.09)
        pose_painter.use(stroke, fill)
        with pose_painter.placed(
            pose_painter.at[document.links[name].points[0]], pose_painter.turn(name)
        ):
            painter.drawPolygon(outlines.links[name])
        for slot, outline in zip(figure.slots, outlines.slots, strict=True):
            if slot.link == name:
                pose_painter.use(pen(stroke.color(), 1), theme.paper)
                with pose_painter.placed(
                    pose_painter.carried(name, slot.line[0]), pose_painter.turn(name)
                ):
                    painter.drawPolygon(outline)


def paint_blocks(pose_painter: PosePainter, figure: Figure) -> None:
    """The block that carries each sliding point, lying along its slot."""
    pose_painter.use(
        pen(pose_painter.theme.ink, pose_painter.line_width),
        pose_painter.theme.tint(pose_painter.theme.muted, 0.3),
    )
    for slot in figure.slots:
        start, turn = pose_painter.carried(slot.link, slot.line[0]), pose_painter.turn(slot.link)
        line = start + turn * (slot.line - slot.line[0]).conj() * pose_painter.viewport.scale
        for rider in slot.riders:
            piece = np.abs((line[1:] + line[:-1]) / 2 - pose_painter.at[rider]).argmin()
            with pose_painter.placed(
                pose_painter.at[rider], direction(line[piece + 1] - line[piece])
            ):
                pose_painter.box(
                    (-13 - 8.5j) * pose_painter.size,
                    (13 + 8.5j) * pose_painter.size,
                    3 * pose_painter.size,
                )


def paint_drives(pose_painter: PosePainter) -> None:
    colour = pose_painter.colour(DRIVEN)
    for drive in pose_painter.document.inputs:
        if isinstance(drive, Actuator):
            _paint_ram(pose_painter, drive, colour)
            continue
        centre, radius = pose_painter.at[drive.about], sizes.MOTOR * pose_painter.size
        if not drive.rpm:
            pose_painter.use(pen(colour, pose_painter.line_width, DOTTED))
            pose_painter.circle(centre, radius)
        elif drive.swing:
            for span in (100, -100):
                pose_painter.turning_arrow(centre, radius, span, colour)
        else:
            pose_painter.turning_arrow(centre, radius, 130 if drive.rpm > 0 else -130, colour)


def paint_pins(pose_painter: PosePainter, figure: Figure) -> None:
    """A joint is a ring, filled under a motor. A point that joins nothing is a dot."""
    document, theme, radius = (
        pose_painter.document,
        pose_painter.theme,
        sizes.PIN * pose_painter.size,
    )
    motors = {drive.about for drive in document.inputs if isinstance(drive, Rotary)}
    plain = pen(theme.ink, pose_painter.line_width)
    for name, point in document.points.items():
        if name in figure.stops:
            pose_painter.use(None, pose_painter.colour(point.colour or "muted"))
            pose_painter.circle(pose_painter.at[name], 0.45 * radius)
        elif figure.bodies[name] == 1 and not point.anchor:
            pose_painter.use(pen(theme.paper, 1), pose_painter.colour(point.colour or "ink"))
            pose_painter.circle(pose_painter.at[name], 0.8 * radius)
        else:
            ring = (
                pen(pose_painter.colour(point.colour), pose_painter.line_width)
                if point.colour
                else plain
            )
            pose_painter.use(ring, theme.paper)
            pose_painter.circle(pose_painter.at[name], radius)
        if name in motors:
            pose_painter.use(None, pose_painter.colour(DRIVEN))
            pose_painter.circle(pose_painter.at[name], 0.55 * radius)


def _paint_stands(pose_painter: PosePainter, stands: dict[str, complex]) -> None:
    """A triangle under each anchor, on a hatched ground line."""
    muted, height = pose_painter.theme.muted, sizes.STAND * pose_painter.size
    pins = np.array([pose_painter.at[name] for name in stands], complex)[:, None]
    downs = height * np.array(list(stands.values()), complex)[:, None]
    pose_painter.use(pen(muted, pose_painter.line_width), pose_painter.theme.tint(muted, 0.14))
    for corners in (pins + downs * np.array([0, 1 + 0.55j, 1 - 0.55j])).tolist():
        pose_painter.shape(*corners)
    draw_segments(pose_painter.painter, *(pins + downs * np.array([1 + 0.85j, 1 - 0.85j])).T)
    roots = pins + downs * (
        1 + 1j * np.linspace(-0.85, 0.6, _hatches(1.7 * height, pose_painter.size))
    )
    pose_painter.use(pen(muted, 1))
    draw_segments(pose_painter.painter, roots.ravel(), (roots + downs * (0.27 + 0.23j)).ravel())


def _paint_ram(pose_painter: PosePainter, ram: Actuator, colour: str) -> None:
    start, end = (pose_painter.at[name] for name in ram.between)
    first, second = map(pose_painter.document.at, ram.between)
    drawn, size = abs(second - first), pose_painter.size
    # Wherever in its stroke the ram is drawn, it is never shorter than this.
    shortest = max(drawn - abs(ram.stroke), 0.3 * drawn) * pose_painter.viewport.scale
    barrel = min(0.95 * shortest, abs(end - start))
    with pose_painter.placed(start, direction(end - start)):
        pose_painter.use(
            pen(pose_painter.theme.muted, 1),
            pose_painter.theme.tint(pose_painter.theme.muted, 0.25),
        )
        pose_painter.box(-2.5j * size, abs(end - start) + 2.5j * size, 1)
        pose_painter.use(pen(colour, pose_painter.line_width), pose_painter.theme.tint(colour, 0.3))
        pose_painter.box(-6.5j * size, barrel + 6.5j * size, 3 * size)
        pose_painter.box(barrel - (5 + 8j) * size, barrel + 8j * size, 1.5)


def _hatches(length: float, size: float) -> int:
    return min(MOST_HATCHES, max(2, round(length / (HATCH * max(size, 0.7)))))
