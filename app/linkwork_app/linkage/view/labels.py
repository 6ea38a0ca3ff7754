"""The names of points and markers. Their places are planned for the whole motion at once."""

import cmath
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from linkwork.arrays import Complexes, Floats, Indices
from linkwork.kinematics.motion import Motion
from linkwork.model.parts.loads import Force
from linkwork.model.parts.motors import Rotary
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.artwork import note_lines
from linkwork_app.linkage.view.figure import Figure
from linkwork_app.linkage.view.label_placement import HEIGHT, Obstacles, place_labels
from linkwork_app.linkage.view.pose_painter import PosePainter, direction
from linkwork_app.linkage.view.shapes import half_width
from linkwork_app.scene.look import faded, font, text_width
from linkwork_app.scene.painting import draw_text

CROWDED = 0.5  # symbols smaller than this leave no room for labels
STRIDE = 22.0  # pixels that the fastest point goes between two planned poses
MOST_POSES = 400
MOST_WORK = 16_000  # planned poses × labels², since a crowd has no clear places
GRAIN = 4.0  # pixels to which a crowd's labels are kept apart
FEWEST_POSES = 8  # with which gliding helps. With fewer, labels keep their drawn sides.
MOST_TURN = 0.6  # radians between two planned poses, so that a label can keep ahead of a link

DRAWN_WEIGHT = 0.5  # of all the poses: the drawn one is looked at longest


@dataclass(frozen=True)
class Labels:
    """The `offsets` (names, times) in pixels from each point or marker to its label's centre.

    They are NaN for a label that a crowd leaves no room for.
    """

    names: list[str]
    times: Floats
    offsets: Complexes

    def at(self, time: float) -> Complexes:
        return between_poses(self.times, self.offsets, time)


def between_poses(times: Floats, planned: NDArray[Any], time: float) -> NDArray[Any]:
    """What was `planned`, of shape (n, times), at any time."""
    position = float(np.interp(time, times, np.arange(len(times))))
    before, after = planned[:, int(position)], planned[:, int(np.ceil(position))]
    return np.asarray(before + position % 1 * (after - before))


def emphasis_at(times: Floats) -> Floats:
    """How much the pose at each time counts."""
    emphasis = np.ones(len(times))
    emphasis[np.abs(times).argmin()] += DRAWN_WEIGHT * len(times)
    return emphasis


def plan_labels(figure: Figure, scale: float) -> Labels:
    document, motion = figure.motion.document, figure.motion
    size = sizes.shrink(document, scale)
    names = [*document.points, *document.markers]
    if not names or size < CROWDED:
        return Labels([], np.zeros(1), np.zeros((0, 1), complex))
    markers = [figure.carried(complex(*m.at), m.link) for m in document.markers.values()]
    paths = np.vstack([motion.paths, *markers])
    rows = _planned_rows(motion, paths, scale)
    places = paths[:, rows].conj() * scale
    metrics = QFontMetricsF(font(HEIGHT, bold=True))
    widths = np.array([metrics.horizontalAdvance(name) for name in names])
    obstacles, emphasis = _obstacles(figure, rows, scale, size), emphasis_at(motion.times[rows])
    offsets = place_labels(places, widths, sizes.BAR * size + 10, obstacles, emphasis)
    if len(rows) == 1:
        offsets[buried((places + offsets)[:, 0], widths + 1j * (HEIGHT - GRAIN))] = np.nan
    return Labels(names, motion.times[rows], offsets)


def buried(centres: Complexes, boxes: Complexes) -> list[int]:
    """The boxes, of width + i height, that would lie over earlier ones."""
    taken: set[tuple[int, ...]] = set()
    found = []
    for index, (centre, box) in enumerate(zip(centres.tolist(), boxes.tolist(), strict=True)):
        low, high = (centre - box / 2) / GRAIN, (centre + box / 2) / GRAIN
        spans = (
            range(round(a), round(b) + 1) for a, b in ((low.real, high.real), (low.imag, high.imag))
        )
        if taken.isdisjoint(cells := set(product(*spans))):
            taken |= cells
        else:
            found.append(index)
    return found


def paint_labels(pose: PosePainter, figure: Figure, labels: Labels, time: float) -> None:
    for name, offset in zip(labels.names, labels.at(time).tolist(), strict=True):
        if cmath.isnan(offset):
            continue
        marker = pose.document.markers.get(name)
        pixel = pose.carried(marker.link, complex(*marker.at)) if marker else pose.at[name]
        minor = marker is not None or name in figure.stops
        colour = pose.theme.muted if minor else pose.theme.ink
        if minor and not pose.look.transparent:  # grey would be lost on a tyre
            size = complex(text_width(name, HEIGHT - 1) + 2, HEIGHT)
            corner = pixel + offset - size / 2
            patch = QRectF(corner.real, corner.imag, size.real, size.imag)
            pose.painter.fillRect(patch, faded(pose.theme.paper, 0.8))
        height, kept = HEIGHT - minor, pose.look.draft
        draw_text(
            pose.painter, pixel + offset, name, colour, size=height, bold=not minor, kept=kept
        )


def _planned_rows(motion: Motion, paths: Complexes, scale: float) -> Indices:
    """Poses at even steps of travel, with the drawn one among them."""
    drawn, most = np.abs(motion.times).argmin(), min(MOST_POSES, MOST_WORK / len(paths) ** 2)
    if most < FEWEST_POSES:
        return np.array([drawn])
    tips = [1.5 * STRIDE / MOST_TURN * motion.placement(link)[1] for link in motion.document.links]
    steps = np.abs(np.diff(np.vstack([paths * scale, *tips]))).max(axis=0)
    travel = np.append(0, np.cumsum(steps))
    rows = np.searchsorted(
        travel, np.linspace(0, travel[-1], int(min(travel[-1] / STRIDE, most)) + 2)
    )
    return np.unique(np.append(rows, drawn))


def _obstacles(figure: Figure, rows: Indices, scale: float, size: float) -> Obstacles:
    document, motion = figure.motion.document, figure.motion
    at = dict(zip(document.points, motion.paths[:, rows].conj() * scale, strict=True))
    lines: list[tuple[Complexes, Complexes, float, float]] = []

    def add(drawn: Complexes, link: str | None, width: float, weight: float = 1.0) -> None:
        shift, turn = (
            (part[rows] for part in motion.placement(link)) if link else (0, np.ones(len(rows)))
        )
        pixels = (shift + turn * drawn[:, None]).conj() * scale
        lines.extend((start, end, width, weight) for start, end in pairwise(pixels))

    for name, shape in figure.skeletons.items():
        link = document.links[name]
        origin, width = document.at(link.points[0]), half_width(link, scale, size) / size
        for line in shape.lines:
            add(origin + np.array(line[:: 1 + len(line) // 12]), name, width)
        for plate in shape.plates:
            centre = np.mean(plate)
            add(
                origin + np.array([centre, centre]),
                name,
                0.5 * np.abs(np.array(plate) - centre).min() * scale,
                0.1,
            )
    for slot in figure.slots:
        add(slot.line[::16] if len(slot.line) > 2 else slot.line, slot.link, sizes.BAR)
        lines += [(at[rider], at[rider], 14.0, 1.0) for rider in slot.riders]
    for path, _ in figure.traces:
        add(path[np.linspace(0, len(path) - 1, 17).astype(int)], None, 1.5, 0.25)
    for marker in document.markers.values():
        axis = np.exp(1j * np.radians(marker.angle)) * sizes.MARKER * size / scale
        add(complex(*marker.at) + axis * np.array([1, 0, 1j]), marker.link, 3.0)
    for sketch in document.sketches:
        path = figure.carried(complex(*sketch.through[0]), sketch.link, sketch.point)
        pixel = path[rows].conj() * scale
        lines += [(pixel + a, pixel + b, 6 / size, 2.0) for _, a, b in note_lines(document, sketch)]
    for name, point in document.points.items():
        lines.append((at[name], at[name], sizes.WEIGHT if point.mass else sizes.PIN, 1.0))
        if point.road:
            lines.append((at[name] - 60 + 4j, at[name] + 60 + 4j, 4.0, 1.0))
    for name, down in figure.stands.items():
        foot = at[name] + sizes.STAND * size * down
        lines += [(at[name], foot, 8.0, 1.0), (foot - 15 * size, foot + 15 * size, 7.0, 1.0)]
    for part in (*document.springs, *document.inputs):
        if isinstance(part, Rotary):
            arc = sizes.MOTOR * size * np.array([-1.1 + 0.1j, -0.6 - 0.9j, 0.6 - 0.9j, 1.1 + 0.1j])
            lines += [(*ends, 3.0, 1.0) for ends in pairwise(at[part.about] + arc[:, None])]
        else:
            lines.append((at[part.between[0]], at[part.between[1]], sizes.BAR, 1.0))
    lines += [(at[name] + sizes.SIGN, at[name], 14.0, 1.0) for name in figure.suspects]
    lines += [(at[s.about], at[s.about], sizes.SPIRAL, 1.0) for s in document.torsion_springs]
    for load in document.loads:
        if isinstance(load, Force):
            vector = sizes.FORCE * size * direction(complex(*load.value).conjugate())
            lines.append((at[load.point], at[load.point] + vector, 3.0, 1.0))
        else:
            centre = np.mean([at[name] for name in document.links[load.link].points], axis=0)
            top = centre - 1j * (sizes.TORQUE * size + 11)
            lines += [(centre, centre, sizes.TORQUE, 1.0), (top - 22, top + 22, 8.0, 1.0)]
    starts, ends, widths, weights = map(np.array, zip(*lines, strict=True))
    return Obstacles(starts, ends, widths * size, weights)
