"""Where the names of points and markers go.

The whole motion is planned at once. A label keeps its side of its point until a part comes its way,
and then glides round; it never jumps.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QFontMetricsF

from linkwork.arrays import Complexes, Floats, Indices
from linkwork.model.parts.loads import Force
from linkwork.model.parts.motors import Rotary
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.artwork import note_lines
from linkwork_app.linkage.view.figure import Figure
from linkwork_app.linkage.view.pose_painter import PosePainter, direction
from linkwork_app.linkage.view.shapes import half_width
from linkwork_app.scene.look import font
from linkwork_app.scene.painting import draw_text

HEIGHT = 12  # of the type, in pixels
CROWDED = 0.5  # symbols smaller than this leave no room for labels
STRIDE = 22.0  # pixels that the fastest point goes between two planned poses
MOST_POSES = 400
MOST_PAIRS = 600_000  # of labels and obstacles, over all planned poses
MOST_TURN = 0.6  # radians between two planned poses, so that a label can keep ahead of a link

SIDES = 12
BEARINGS = np.tile(np.exp(1j * np.radians(np.arange(SIDES) * 360 / SIDES - 60)), 3)
GAPS = np.repeat([0.0, 11.0, 22.0], SIDES)
# In the same measure as an overlap, which is pixels.
DISLIKE = 0.07 * GAPS + 0.1 * np.abs(BEARINGS - BEARINGS[0])
_TURNS, _SHIFTS = np.abs(np.angle(BEARINGS[:, None] / BEARINGS)), np.abs(GAPS[:, None] - GAPS)
MOVES = 4 * _TURNS + 0.2 * _SHIFTS  # from one choice to another, between two planned poses
MOVES[_TURNS / (1.01 * math.tau / SIDES) + _SHIFTS / 11.1 > 1] = np.inf
DRAWN_WEIGHT = 0.5  # of all the poses: the drawn one is looked at longest

Singles = NDArray[np.complexfloating[Any, Any]]  # single precision is enough, and twice as fast


class Obstacles(NamedTuple):
    """Lines of shape (lines, poses), with their half widths and how much it costs to cover them."""

    starts: Complexes
    ends: Complexes
    widths: Floats
    weights: Floats


@dataclass(frozen=True)
class Labels:
    """The `offsets` (names, times) in pixels from each point or marker to its label's centre."""

    names: list[str]
    times: Floats
    offsets: Complexes

    def at(self, time: float) -> Complexes:
        position = float(np.interp(time, self.times, np.arange(len(self.times))))
        before, after = self.offsets[:, int(position)], self.offsets[:, int(np.ceil(position))]
        offsets: Complexes = before + position % 1 * (after - before)
        return offsets


def plan_labels(figure: Figure, scale: float, size: float) -> Labels:
    document, motion = figure.motion.document, figure.motion
    names = [*document.points, *document.markers]
    if not names or size < CROWDED:
        return Labels([], np.zeros(1), np.zeros((0, 1), complex))
    markers = [figure.carried(complex(*m.at), m.link) for m in document.markers.values()]
    paths = np.vstack([motion.paths, *markers])
    tips = [1.5 * STRIDE / MOST_TURN * motion.placement(link)[1] for link in document.links]
    rows = _planned_rows(np.vstack([paths * scale, *tips]), len(names), motion.times)
    places = paths[:, rows].conj() * scale
    metrics = QFontMetricsF(font(HEIGHT, bold=True))
    widths = np.array([metrics.horizontalAdvance(name) for name in names])
    # A label is a capsule: a circle of the type's height, stretched by this much to each side.
    stretch = np.maximum(widths / 2 - 4, 0)
    choices = _offsets(BEARINGS, GAPS, stretch[:, None], size)
    costs = DISLIKE + _overlaps(places, choices, stretch, _obstacles(figure, rows, scale, size))
    costs += _confusions(places, choices)
    costs[:, np.abs(motion.times[rows]).argmin()] *= 1 + DRAWN_WEIGHT * len(rows)
    closed = bool(np.abs(places[:, 0] - places[:, -1]).max() < 0.5)

    def settled(index: int, costs: Floats) -> Complexes:
        return np.asarray(choices[index, _glide(costs, closed)], complex)

    offsets = np.array([settled(index, own) for index, own in enumerate(costs)])
    for index in _clashing(places + offsets, stretch):
        centres = np.delete(places + offsets, index, axis=0)
        reach = np.delete(stretch, index)[:, None]
        thick = np.full(len(centres), HEIGHT / 2)
        others = Obstacles(centres - reach, centres + reach, thick, np.ones(len(centres)))
        one = slice(index, index + 1)
        (extra,) = _overlaps(places[one], choices[one], stretch[one], others)
        offsets[index] = settled(index, costs[index] + 2 * extra)
    return Labels(names, motion.times[rows], offsets)


def paint_labels(pose_painter: PosePainter, figure: Figure, labels: Labels, time: float) -> None:
    for name, offset in zip(labels.names, labels.at(time).tolist(), strict=True):
        marker = pose_painter.document.markers.get(name)
        pixel = (
            pose_painter.carried(marker.link, complex(*marker.at))
            if marker
            else pose_painter.at[name]
        )
        minor = marker is not None or name in figure.stops
        colour = pose_painter.theme.muted if minor else pose_painter.theme.ink
        draw_text(
            pose_painter.painter, pixel + offset, name, colour, size=HEIGHT - minor, bold=not minor
        )


def _offsets(bearings: Complexes, gaps: Floats, stretch: Floats, size: float) -> Complexes:
    sideways = stretch * np.clip(2 * bearings.real, -1, 1)
    return np.asarray(bearings * (sizes.BAR * size + 10 + gaps) + sideways, complex)


def _glide(costs: Floats, closed: bool) -> Indices:
    """The cheapest choice for each pose, from costs (poses, choices), moving only to neighbours.

    This is Viterbi's method. On a `closed` motion it ends where it starts.
    """

    def cheapest(costs: Floats) -> Indices:
        totals, came_from = costs[0], []
        for row in costs[1:]:
            ways = totals + MOVES
            came_from.append(ways.argmin(axis=1))
            totals = ways.min(axis=1) + row
        path = [totals.argmin()]
        for earlier in reversed(came_from):
            path.append(earlier[path[-1]])
        return np.array(path[::-1])

    path = cheapest(costs)
    if closed and path[0] != path[-1]:
        pinned = costs.copy()
        pinned[[0, -1]] += np.where(np.arange(len(BEARINGS)) == path[0], 0, np.inf)
        return cheapest(pinned)
    return path


def _planned_rows(pixels: Complexes, labels: int, times: Floats) -> Indices:
    """Poses at even steps of travel, with the drawn one among them."""
    travel = np.append(0, np.cumsum(np.abs(np.diff(pixels)).max(axis=0)))
    count = min(travel[-1] / STRIDE, MOST_POSES, MOST_PAIRS / (4 * labels**2))
    rows = np.searchsorted(travel, np.linspace(0, travel[-1], int(count) + 2))
    return np.unique(np.append(rows, np.abs(times).argmin()))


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
        for line in (*shape.bars, *((*plate, plate[0]) for plate in shape.plates)):
            add(origin + np.array(line[:: 1 + len(line) // 12]), name, width)
        for plate in shape.plates:
            centre = np.mean(plate)
            add(
                origin + np.array([centre, centre]),
                name,
                0.5 * np.abs(plate - centre).min() * scale,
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


def _overlaps(
    places: Complexes, choices: Complexes, stretch: Floats, obstacles: Obstacles
) -> Floats:
    """How much each label would cover at each pose and choice: (labels, poses, choices)."""
    along = (obstacles.ends - obstacles.starts).T.astype(np.complex64)
    starts = (obstacles.starts.T - places[..., None]).astype(np.complex64)
    reach = np.abs(choices).max(axis=1) + stretch + HEIGHT / 2
    near = np.abs(_nearest(starts, along)) < reach[:, None, None] + obstacles.widths
    label, pose, line = np.nonzero(near)
    offsets = starts[label, pose, line, None] - choices.astype(np.complex64)[label]
    gaps = _nearest(offsets, along[pose, line, None])
    distances = np.abs(gaps) + np.float32(1e-3)
    room = obstacles.widths[line, None] + HEIGHT / 2 + 1
    room = room + stretch[label, None] * np.abs(gaps.real) / distances
    covered = np.maximum(room - distances, 0) * obstacles.weights[line, None]
    return _summed(covered, label, pose, places.shape)


def _confusions(places: Complexes, choices: Complexes) -> Floats:
    """By how much each label would be nearer to another point than to its own."""
    others = places.T - places[..., None]
    own = np.abs(choices)
    label, pose, other = np.nonzero(
        (np.abs(others) < 2 * own.max(axis=1)[:, None, None]) & (others != 0)
    )
    nearer = own[label] + 3 - np.abs(others[label, pose, other, None] - choices[label])
    return _summed(0.5 * np.maximum(nearer, 0), label, pose, places.shape)


def _summed(costs: Floats, label: Indices, pose: Indices, shape: tuple[int, ...]) -> Floats:
    """Rows of costs, which come in order of label and pose, added up for each of those."""
    sums = np.zeros((math.prod(shape), len(BEARINGS)))
    cells, firsts = np.unique(label * shape[1] + pose, return_index=True)
    sums[cells] = np.add.reduceat(costs, firsts)
    return sums.reshape(*shape, -1)


def _nearest(starts: Singles, along: Singles) -> Singles:
    """The place of each line that is nearest to zero."""
    part = -(starts * along.conj()).real / (np.abs(along) ** 2 + 1e-6)
    nearest: Singles = starts + np.clip(part, 0, 1) * along
    return nearest


def _clashing(centres: Complexes, stretch: Floats) -> Indices:
    """The labels that at some pose cover an earlier one."""
    apart = centres[:, None] - centres
    wide = (stretch[:, None] + stretch)[..., None] + HEIGHT
    clash = ((np.abs(apart.real) < wide) & (np.abs(apart.imag) < HEIGHT - 1)).any(axis=2)
    return np.flatnonzero(np.tril(clash, -1).any(axis=1))
