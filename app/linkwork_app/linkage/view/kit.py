"""A kit's real parts, shaded and ordered by layer, and its clashes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import shapely
from PySide6.QtGui import QPainter, QPainterPath

from linkwork.arrays import Complexes
from linkwork.formats.making.bill import BillLine
from linkwork.formats.making.pieces import RINGS, CutPiece
from linkwork.kinematics.motion import Motion
from linkwork.kit.stack import Stack, placement
from linkwork.model.base import Part
from linkwork.model.linkage import MILLIMETRES
from linkwork_app.linkage.view.pose_painter import PosePainter, frame
from linkwork_app.linkage.view.shapes import polygon
from linkwork_app.scene.look import Look, Theme, faded
from linkwork_app.scene.painting import draw_text, pen, point
from linkwork_app.scene.viewport import Bounds, Viewport

FINE = 0.02  # mm by which a drawn edge may be out
MOMENTS = 90  # at which the room for the motion is measured
WASH = 0.4  # of a layer's colour, in a plate's fill
CROWD = 16  # plates
APART = 13  # pixels between two layers' numbers


class Placing(NamedTuple):
    """What is drawn at z millimetres is now at shift + turn × z."""

    shift: complex
    turn: complex

    def of(self, drawn: complex) -> complex:
        return self.shift + self.turn * drawn


Pose = Mapping[Part | None, Placing]


@dataclass(frozen=True, eq=False)
class KitView:
    """A stack, with its `pieces` from the back to the front, and the `lines` of its parts list."""

    stack: Stack
    pieces: Sequence[CutPiece]
    lines: Sequence[BillLine]
    notes: Sequence[str]
    trouble: str = ""  # what keeps it from being made, other than a clash

    exploded = False

    @cached_property
    def paths(self) -> dict[str, QPainterPath]:
        """Each piece, in millimetres as drawn."""
        paths = {piece.name: QPainterPath() for piece in self.pieces}
        for piece in self.pieces:
            for ring in shapely.get_rings(shapely.get_parts(piece.material.simplify(FINE))):
                paths[piece.name].addPolygon(polygon(_places(ring)))
        return paths

    @cached_property
    def spots(self) -> dict[str, complex]:
        """A place well inside each piece, as drawn."""
        return {piece.name: _spot(piece) for piece in self.pieces}

    @cached_property
    def hulls(self) -> dict[str, Complexes]:
        """The outer corners of each piece, as drawn."""
        hulls = {piece.name: piece.material.convex_hull.simplify(5 * FINE) for piece in self.pieces}
        return {name: _places(hull) for name, hull in hulls.items()}

    @cached_property
    def reaches(self) -> list[Complexes]:
        """Where the corners of each piece go in the motion."""
        motion, reaches = self.stack.motion, []
        for piece in self.pieces:
            shift, turn = (x[:: 1 + len(x) // MOMENTS, None] for x in placement(motion, piece.on))
            reaches.append((shift + turn * self.hulls[piece.name]).ravel())
        return reaches

    @cached_property
    def extent(self) -> Bounds:
        """Of all that it sweeps, in millimetres."""
        return Bounds.around(np.concatenate(self.reaches))

    @property
    def bounds(self) -> Bounds:
        """Of the picture, in the document's units."""
        return Bounds(self.extent.low / self.millimetres, self.extent.high / self.millimetres)

    @cached_property
    def clashing(self) -> set[str]:
        return {name for clash in self.stack.clashes for name in clash.names}

    @property
    def crowded(self) -> bool:
        """Whether the layers' numbers and the joints' names would hide the plates."""
        return len(self.stack.plates) > CROWD

    @property
    def millimetres(self) -> float:
        """In one of the document's units."""
        return MILLIMETRES[self.stack.motion.document.units]

    def pose(self, motion: Motion, row: int) -> Pose:
        one = replace(motion, times=motion.times[[row]], values=motion.values[:, [row]])
        carriers = {plate.on for plate in self.stack.plates} | {pin.on for pin in self.stack.pins}
        return {on: Placing(*(complex(x[0]) for x in placement(one, on))) for on in carriers}

    def paint(self, painter: QPainter, view: Viewport, look: Look, pose: Pose) -> None:
        theme, scale = look.theme, view.scale / self.millimetres
        plates: list[tuple[QPainterPath, complex, int]] = []

        def pixel(on: Part | None, drawn: complex) -> complex:
            return view.to_pixels(pose[on].of(drawn) / self.millimetres)

        for piece in self.pieces:
            colour = colour_of(piece.role, piece.layer, theme)
            placing = frame(pixel(piece.on, 0j), scale * pose[piece.on].turn.conjugate())
            struck = piece.name in self.clashing
            painter.setPen(pen(theme.bad, 2.5) if struck else pen(colour, 1))
            painter.setBrush(faded(theme.tint(colour, WASH if piece.layer else WASH / 3), 0.9))
            painter.drawPath(path := placing.scale(1, -1).map(self.paths[piece.name]))
            if piece.layer and piece.role not in (*RINGS, "roller"):
                plates.append((path, pixel(piece.on, self.spots[piece.name]), piece.layer))
        if look.labels and not self.crowded:
            for at, layer in _in_sight(plates).items():
                draw_text(painter, at, str(layer), theme.ink, size=11, bold=True)
        for pin in self.stack.pins:
            if pin.name in self.clashing:
                radius = max(scale * self.stack.sizes.collar / 2, 6)
                painter.setPen(pen(theme.bad, 2.5))
                painter.setBrush(faded(theme.bad, 0.3))
                painter.drawEllipse(point(pixel(pin.on, pin.at)), radius, radius)

    def paint_clashes(self, pose: PosePainter, time: float) -> None:
        """A ring where each happens, which is bold at its moment."""
        near = np.ptp(self.stack.motion.times) / 100
        for number, clash in enumerate(self.stack.clashes, start=1):
            at = pose.viewport.to_pixels(clash.place / self.millimetres)
            now = abs(time - clash.time) <= near
            pose.use(pen(pose.theme.bad, 2.5 if now else 1), faded(pose.theme.bad, 0.15 * now))
            pose.circle(at, 18)
            pose.tag(at - 29j, f"Clash {number}", pose.theme.bad)

    @classmethod
    def like(cls, other: "KitView") -> Self:
        return cls(other.stack, other.pieces, other.lines, other.notes, other.trouble)


def colour_of(role: str, layer: int, theme: Theme) -> str:
    """The base and the rings are grey, and each layer has a colour."""
    return theme.muted if role in RINGS or not layer else theme.colour(layer - 1)


def _in_sight(plates: Sequence[tuple[QPainterPath, complex, int]]) -> dict[complex, int]:
    """The layers' numbers by their pixels, less those that a plate or a number in front hides."""
    numbers: dict[complex, int] = {}
    for index, (_, at, layer) in reversed([*enumerate(plates)]):
        covered = any(path.contains(point(at)) for path, *_ in plates[index + 1 :])
        if not covered and all(abs(at - other) >= APART for other in numbers):
            numbers[at] = layer
    return numbers


def _places(shape: shapely.Geometry) -> Complexes:
    return shapely.get_coordinates(shape).view(complex).ravel()


def _spot(piece: CutPiece) -> complex:
    inside = shapely.maximum_inscribed_circle(piece.material)
    middle = piece.material.centroid
    roomy = piece.material.contains(middle.buffer(0.8 * inside.length))
    return complex(*(middle if roomy else inside).coords[0])
