"""Finding room for a name on a part, and writing it in lines that any cutter can follow."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from io import BytesIO

import numpy as np
import shapely
from ezdxf.fonts.ttfonts import TTFontRenderer
from fontTools.ttLib import TTFont
from PIL import ImageFont

from linkwork.arrays import Complexes
from linkwork.formats.making.drawing import Contour, Label, Shape
from linkwork.kit.draft import places_of

HEIGHTS = (4.0, 3.0, 2.4, 1.9, 1.5)  # mm, of capitals
PIN_NAMES = 1.6
AROUND = np.exp(2j * np.pi * np.array(sorted(range(-11, 13), key=abs)) / 24)  # nearest first
MARGIN = 0.35  # round the text, in heights, which also takes in descenders
GRID = np.linspace(0, 1, 25)
SIDES_TRIED = 6
SAG = 0.02  # mm between a letter's curve and its chords


def engraved(
    material: shapely.Polygon, titles: Sequence[str], pins: Mapping[str, complex], hole: float
) -> list[Label]:
    """A part's title, and each pin's name beside its `hole`. A small part has a shorter title."""
    room: shapely.Geometry = material
    labels = []
    for name, at in pins.items():
        reach = hole / 2 + Label(0j, name, PIN_NAMES).length / 2 + 0.75 * PIN_NAMES
        inwards = np.exp(1j * np.angle(places_of(material.centroid) - at))
        for label in _first_within(room, name, PIN_NAMES, at + reach * inwards * AROUND, [1]):
            taken = shapely.MultiPoint(label.extent()[:, None].view(float)).convex_hull
            room = shapely.difference(room, taken)
            labels.append(label)
    if title := _title(material, room, titles[:1]):
        return labels + title
    return _title(material, material, titles)


def outlined(label: Label) -> list[Shape]:
    """As closed lines within its box. One with letters that the font lacks stays text."""
    font = _font()
    if not all(ord(letter) in font.cmap for letter in label.text):
        return [label]
    length = font.get_text_length(label.text, label.height)
    scale = min(1, label.length / length)
    start = label.at + label.turn * (label.length - scale * length) / 2
    paths = font.get_text_path(label.text, scale * label.height).sub_paths()
    rings = (np.array([*path.flattening(SAG, 1)])[:-1] @ (1, 1j) for path in paths if len(path))
    return [Contour(label.layer, ring, 0 * ring.real).placed(start, label.turn) for ring in rings]


@cache
def _font() -> TTFontRenderer:
    """Pillow carries it, so the letters are the same on every machine."""
    font = ImageFont.load_default(10)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return TTFontRenderer(TTFont(BytesIO(font.font_bytes)))


def _title(material: shapely.Polygon, free: shapely.Geometry, texts: Sequence[str]) -> list[Label]:
    left, low, right, high = material.bounds
    grid = np.add.outer(left + GRID * (right - left), 1j * (low + GRID * (high - low))).ravel()
    sides = np.diff(edge := places_of(material.exterior))
    longest = np.argsort(-np.abs(sides))[:SIDES_TRIED]
    ways = np.sign(sides[longest])
    beside = edge[longest] + sides[longest] / 2 + 1j * ways * np.arange(1, 6, 0.25)[:, None]
    centres = np.append(grid, beside)  # a grid alone would miss a thin, slanting arm
    shapely.prepare(material)
    centres = centres[shapely.contains_xy(material, centres.real, centres.imag)]
    room = np.asarray(
        shapely.distance(material.boundary, shapely.points(centres.real, centres.imag))
    )
    order = np.argsort(0.01 * np.abs(centres - centres.mean()) - room)
    turns = dict.fromkeys([1 + 0j, *np.where(ways.real < 0, -ways, ways).round(9).tolist()])
    for text in texts:
        for height in HEIGHTS:
            roomy = centres[order][room[order] > (0.5 + MARGIN) * height]
            if found := _first_within(free, text, height, roomy, turns):
                return found
    return []


def _first_within(
    room: shapely.Geometry, text: str, height: float, centres: Complexes, turns: Iterable[complex]
) -> list[Label]:
    size = complex(Label(0j, text, height).length, height)
    half = size / 2 + MARGIN * height * (1 + 1j)
    corners = np.array([half, -half.conjugate(), -half, half.conjugate()])
    shapely.prepare(room)
    for turn in turns:
        boxes = shapely.polygons((centres[:, None] + turn * corners)[..., None].view(float))
        for centre in centres[shapely.contains(room, boxes)][:1].tolist():
            return [Label(centre - turn * size / 2, text, height, turn=turn)]
    return []
