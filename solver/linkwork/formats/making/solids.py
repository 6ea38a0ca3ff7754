"""A kit as closed solids in millimetres, laid flat to print or put together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from manifold3d import CrossSection, Manifold

from linkwork import limits
from linkwork.arrays import Complexes, Floats, Indices
from linkwork.formats.making.bill import cautions
from linkwork.formats.making.drawing import Contour, Drawing
from linkwork.formats.making.fasteners import HEAD, NUT, Fastener, fasteners
from linkwork.formats.making.layout import motion_at
from linkwork.formats.making.packing import in_rows, levelling
from linkwork.formats.making.pieces import CutPiece, is_keyed, pieces, section, trial_piece
from linkwork.kit.draft import dot
from linkwork.kit.stack import Stack, placement
from linkwork.mechanism import Mechanism

GAP = 3.0  # mm between parts on a printer's bed


class Solid(NamedTuple):
    name: str
    body: Manifold

    def mesh(self) -> tuple[Floats, Indices]:
        """Its corners, of shape (n, 3), and its triangles, anticlockwise as seen from outside."""
        mesh = self.body.to_mesh64()
        return np.array(mesh.vert_properties), np.array(mesh.tri_verts, np.intp)

    def places(self) -> Complexes:
        x, y, _ = self.mesh()[0].T
        return np.asarray(x + 1j * y)

    def placed(self, shift: complex, turn: complex) -> "Solid":
        body = self.body.rotate((0, 0, float(np.angle(turn, deg=True))))
        return Solid(self.name, body.translate((shift.real, shift.imag, 0)))


def assembled_solids(stack: Stack, time: float = 0.0) -> list[Solid]:
    """Every part where it is at a time in seconds. The back of the base is z = 0."""
    parts = [
        (piece.name, piece.on, _prism(piece.material, *stack.heights(piece.layer)))
        for piece in _pieces(stack, fitted=True)
    ]
    parts += [(each.pin.name, each.pin.on, _fastener(stack, each)) for each in fasteners(stack)]
    solids = [Solid(name, body) for name, _, body in parts]
    if not time:
        return solids
    motion = motion_at(Mechanism(stack.motion.document), time)
    poses = (placement(motion, on) for _, on, _ in parts)
    return [s.placed(shift[-1], turn[-1]) for s, (shift, turn) in zip(solids, poses, strict=True)]


def flat_solids(stack: Stack) -> list[Solid]:
    """Every part but the screws, side by side on z = 0. Pins stand; shafts lie on their flats."""
    bodies = [(p.name, _prism(p.material, 0, stack.sizes.thickness)) for p in _pieces(stack)]
    for each in (each for each in fasteners(stack) if not each.pin.screw):
        body = _fastener(stack, each).rotate((90 * is_keyed(each.pin), 0, 0))
        bodies.append((each.pin.name, body.translate((0, 0, -body.bounding_box()[2]))))
    return _on_a_bed([Solid(name, body) for name, body in bodies])


def trial_solids(stack: Stack) -> list[Solid]:
    """The test piece, and a pin to try in it."""
    sizes = stack.sizes
    strip = _prism(trial_piece(sizes).material, 0, sizes.thickness)
    pin = _prism(section(0j, sizes.pin), 0, sizes.thickness + 3 * sizes.pin)
    return _on_a_bed([Solid("test piece", strip), Solid("test pin", pin)])


def from_above(solids: Sequence[Solid], notes: tuple[str, ...] = ()) -> Drawing:
    """Their edges, with none hidden."""
    rings = (ring for solid in solids for ring in solid.body.project().to_polygons())
    edges = (Contour("OUTLINES", ring @ (1, 1j), np.zeros(len(ring))) for ring in rings)
    return Drawing("mm", tuple(edges), notes)


def _pieces(stack: Stack, fitted: bool = False) -> list[CutPiece]:
    cautions(stack)
    found = pieces(stack, fitted=fitted)
    corners = sum(shapely.count_coordinates(piece.material) for piece in found)
    limits.require_at_most(corners, limits.SOLID_CORNERS, "corners of teeth, holes and edges")
    return found


def _on_a_bed(solids: Sequence[Solid]) -> list[Solid]:
    level = [solid.placed(0, levelling(solid.places())) for solid in solids]
    spots = in_rows([solid.places() for solid in level], GAP, 1.0)
    return [solid.placed(spot.shift, spot.turn) for solid, spot in zip(level, spots, strict=True)]


def _fastener(stack: Stack, part: Fastener) -> Manifold:
    """A screw is one solid with its nut, and has no thread."""
    diameter, at = stack.sizes.pin, part.pin.at
    shank = section(at, diameter, is_keyed(part.pin))
    if not part.pin.screw:
        return _prism(shank, part.back, part.front)
    nut = min(NUT * diameter, part.seat - part.back)
    hexagon = shapely.Polygon(dot(at).buffer(diameter, 3).exterior.coords[::2])
    return (
        _prism(shank, part.back, part.front + HEAD * diameter / 2)
        + _prism(section(at, 2 * diameter), part.front, part.front + HEAD * diameter)
        + _prism(hexagon, part.seat - nut, part.seat)
    )


def _prism(material: shapely.Polygon, back: float, front: float) -> Manifold:
    rings = shapely.get_rings(shapely.orient_polygons(material))
    return (
        CrossSection([shapely.get_coordinates(ring)[:-1] for ring in rings])
        .extrude(front - back)
        .translate((0, 0, back))
    )
