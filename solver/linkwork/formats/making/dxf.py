"""A drawing as DXF, with its units in the header and a layer for each kind of line."""

import re

import ezdxf
import numpy as np
from ezdxf import colors, units, zoom

from linkwork.formats.disk import AnyPath, replacing
from linkwork.formats.making.drawing import COLOURS, Contour, Drawing, Hole, box

UNITS = {"mm": units.MM, "cm": units.CM, "m": units.M, "in": units.IN}
PALETTE = {
    "OUTLINES": colors.RED,
    "HOLES": colors.BLUE,
    "TRACES": colors.GREEN,
    "PITCH": colors.CYAN,
    "LABELS": colors.GRAY,
    "SHEETS": colors.MAGENTA,
}


def save_dxf(drawing: Drawing, path: AnyPath) -> None:
    """Write a file, all or nothing."""
    sheet = ezdxf.filemanagement.new("R2010", units=UNITS[drawing.units])
    space = sheet.modelspace()
    for name in COLOURS:
        sheet.layers.add(name, color=PALETTE[name])
    for shape in drawing.shapes:
        layer = {"layer": shape.layer}
        if isinstance(shape, Contour):
            rows = np.column_stack(
                [shape.corners.real, shape.corners.imag, np.tan(shape.sweeps / 4)]
            )
            space.add_lwpolyline(rows.tolist(), "xyb", close=shape.closed, dxfattribs=layer)
        elif isinstance(shape, Hole):
            space.add_circle(_xy(shape.centre), shape.radius, dxfattribs=layer)
        else:
            text = space.add_text(_literal(shape.text), height=shape.height, dxfattribs=layer)
            text.dxf.rotation = float(np.angle(shape.turn, deg=True))
            text.set_placement(_xy(shape.at))
    zoom.window(space, *map(_xy, box(drawing.shapes)))
    with replacing(path) as draft:
        sheet.saveas(draft)


def _xy(place: complex) -> tuple[float, float]:
    return float(place.real), float(place.imag)


def _literal(text: str) -> str:
    """Text in which CAD programs find none of their codes: %%d, ^J, \\U+00B0."""
    text = re.sub("%%+", lambda signs: "%%%" * len(signs[0]), text).replace("^", "^ ")
    return re.sub(r"\\(?=[UuMm]\+)", r"\\U+005C", text)
