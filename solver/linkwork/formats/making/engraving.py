"""Finding room for a name on a part."""

from collections.abc import Sequence

import numpy as np
import shapely

from linkwork.formats.making.drawing import Label
from linkwork.formats.making.packing import places_of

HEIGHTS = (4.0, 3.0, 2.4, 1.9, 1.5)  # mm, of capitals
MARGIN = 0.35  # round the text, in heights, which also takes in descenders
GRID = np.linspace(0, 1, 25)
SIDES_TRIED = 6


def engraved(material: shapely.Polygon, texts: Sequence[str]) -> tuple[Label, ...]:
    """The first of some texts that fits within a part, as large as it can be, if any does."""
    left, low, right, high = material.bounds
    grid = np.add.outer(left + GRID * (right - left), 1j * (low + GRID * (high - low))).ravel()
    sides = np.diff(edge := places_of(material.exterior))
    longest = np.argsort(-np.abs(sides))[:SIDES_TRIED]
    ways = np.sign(sides[longest])
    beside = edge[longest] + sides[longest] / 2 + 1j * ways * np.arange(1, 6, 0.25)[:, None]
    centres = np.append(grid, beside)  # a grid alone would miss a thin, slanting arm
    shapely.prepare(material)
    centres = centres[shapely.contains_xy(material, centres.real, centres.imag)]
    room = shapely.distance(material.boundary, shapely.points(centres.real, centres.imag))
    order = np.argsort(0.01 * np.abs(centres - centres.mean()) - room)
    turns = dict.fromkeys([1 + 0j, *np.where(ways.real < 0, -ways, ways).round(9).tolist()])
    for text in texts:
        for height in HEIGHTS:
            size = complex(Label(0j, text, height).length, height)
            half = size / 2 + MARGIN * height * (1 + 1j)
            corners = np.array([half, -half.conjugate(), -half, half.conjugate()])
            roomy = centres[order][room[order] > half.imag]
            for turn in turns:
                boxes = shapely.polygons((roomy[:, None] + turn * corners)[..., None].view(float))
                for centre in roomy[shapely.contains(material, boxes)][:1].tolist():
                    return (Label(centre - turn * size / 2, text, height, turn=turn),)
    return ()
