"""A drawing as SVG at true scale: its size is stated in millimetres or inches."""

import math
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from linkwork.formats.disk import AnyPath, replacing
from linkwork.formats.making.drawing import COLOURS, Contour, Drawing, Hole, box
from linkwork.model.linkage import METRES, Units

HAIRLINE = 0.0001  # metres
MARGIN = 0.002  # metres
CAPITALS = 0.72  # their height, as a share of the font's size


def svg_bytes(drawing: Drawing, stroke: float | None = None) -> bytes:
    """The file's content. Lines are hairlines, for cutting, or `stroke` wide in drawing units."""
    unit: Units = "in" if drawing.units == "in" else "mm"
    scale = METRES[drawing.units] / METRES[unit]
    stroke = stroke * scale if stroke else HAIRLINE / METRES[unit]
    framed = any(shape.layer == "SHEETS" for shape in drawing.shapes)  # the page is the sheet
    margin = 0 if framed else (MARGIN / METRES[unit] + stroke) / scale * (1 + 1j)
    low, high = box(drawing.shapes)
    low, high = low - margin, high + margin

    def size(length: float) -> str:
        return f"{length * scale:.10g}"

    def xy(place: complex) -> tuple[str, str]:
        return size(place.real - low.real), size(high.imag - place.imag)

    def way(contour: Contour) -> str:
        steps = ["M", *xy(contour.corners[0])]
        edges = zip(contour.corners, np.roll(contour.corners, -1), contour.sweeps, strict=True)
        for start, end, sweep in list(edges)[: None if contour.closed else -1]:
            if sweep:
                radius = size(abs((end - start) / 2 / math.sin(sweep / 2)))
                flags = f"{abs(sweep) > math.pi:d} {sweep < 0:d}"
                steps += ["A", radius, radius, "0", flags, *xy(end)]
            else:
                steps += ["L", *xy(end)]
        return " ".join(steps) + " Z" * contour.closed

    width, height = xy(complex(high.real, low.imag))
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    root.attrib.update(width=width + unit, height=height + unit)
    groups: dict[str, Element] = {}
    for layer, colour in reversed(COLOURS.items()):  # a laser must free a part last
        style = {"fill": "none", "stroke": colour, "stroke-width": f"{stroke:.4g}"}
        groups[layer] = SubElement(root, "g", {"id": layer.lower(), **style})
    for shape in drawing.shapes:
        group = groups[shape.layer]
        if isinstance(shape, Contour):
            SubElement(group, "path", d=way(shape))
        elif isinstance(shape, Hole):
            x, y = xy(shape.centre)
            SubElement(group, "circle", cx=x, cy=y, r=size(shape.radius))
        else:
            x, y = xy(shape.at)
            font = {"font-family": "sans-serif", "font-size": size(shape.height / CAPITALS)}
            font |= {"fill": COLOURS[shape.layer], "stroke": "none"}
            if angle := -np.angle(shape.turn, deg=True).round(6):
                font["transform"] = f"rotate({angle:g} {x} {y})"
            SubElement(group, "text", font, x=x, y=y).text = shape.text
    indent(root)
    content: bytes = tostring(root, "utf-8", xml_declaration=True)
    return content


def save_svg(drawing: Drawing, path: AnyPath) -> None:
    """Write a file, all or nothing."""
    with replacing(path) as draft:
        draft.write_bytes(svg_bytes(drawing))
