"""Where a pivot may go, and what is wrong with the other places."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from linkwork.arrays import Complexes, Indices
from linkwork.design.synthesis.defects import Defect
from linkwork.design.synthesis.pivots import GuidingFourBar
from linkwork_app.scene.look import Theme, faded, text_width
from linkwork_app.scene.painting import draw_segments, draw_text, pen, point
from linkwork_app.scene.viewport import Viewport

CELL = 2  # pixels
WASH, GOOD = 0.14, 0.4  # of a defect's colour, and of that where it works

# Each with its colour, its name, and what it means.
DEFECTS: dict[int, tuple[int | str, str, str]] = {
    Defect.NONE: (2, "Works", "It moves through every pose, in order"),
    Defect.CIRCUIT: ("bad", "Out of reach", "it must be taken apart to get to another pose"),
    Defect.BRANCH: (0, "Jams", "its links come into line between two poses"),
    Defect.ORDER: (3, "Wrong order", "it meets the poses out of turn"),
    Defect.NO_FULL_TURN: (5, "No full turn", "its crank cannot go right round"),
    Defect.TRANSMISSION: (4, "Transmission", "its links come too nearly into line"),
    Defect.REGION: ("muted", "Region", "a pivot or a link is where it may not be"),
    Defect.LENGTH: ("ink", "Length", "a link is longer than the limit"),
}


def verdict(defect: int) -> str:
    _, name, meaning = DEFECTS[defect]
    return f"{name}: {meaning}" if defect else meaning


@dataclass(frozen=True)
class Shading:
    """The `defects` at the `places` that one pivot can have, within a `viewport`."""

    viewport: Viewport
    places: Complexes
    defects: Indices
    few: bool  # whether the places are separate ones

    @classmethod
    def of(cls, guide: GuidingFourBar, index: int, viewport: Viewport) -> "Shading":
        across, down = (np.arange(0, side, CELL) for side in (viewport.width, viewport.height))
        grid = viewport.to_world(across + 1j * down[:, None] + CELL * (0.5 + 0.5j))
        places = guide.choices(index, grid)
        return cls(viewport, places, guide.defects(index, places), len(guide.ghosts.poses) == 5)

    def paint(self, painter: QPainter, viewport: Viewport, theme: Theme) -> None:
        colours = {key: theme.colour(DEFECTS[key][0]) for key in np.unique(self.defects).tolist()}
        if self.places.ndim == 2:
            self._wash(painter, viewport, colours)
        for key, colour in colours.items() if self.places.ndim == 1 else ():
            pixels = viewport.to_pixels(self.places[self.defects == key])
            painter.setPen(pen(colour, 12 if self.few else 3 if key else 5))
            draw_segments(painter, pixels, pixels + 0.01)
        self._legend(painter, viewport, theme, colours)

    def _wash(self, painter: QPainter, viewport: Viewport, colours: dict[int, str]) -> None:
        palette = np.zeros(len(DEFECTS), np.uint32)
        for key, colour in colours.items():
            palette[key] = faded(colour, WASH if key else GOOD).rgba()
        pixels, (rows, columns) = palette[self.defects], self.places.shape
        image = QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32)
        corners = self.viewport.to_world(np.array([0, CELL * complex(columns, rows)]))
        painter.drawImage(QRectF(*map(point, viewport.to_pixels(corners))), image)

    def _legend(
        self, painter: QPainter, viewport: Viewport, theme: Theme, colours: dict[int, str]
    ) -> None:
        names = {key: name for key, (_, name, _) in DEFECTS.items() if key in colours}
        width = sum(text_width(name) + 30 for name in names.values()) + 6
        at = complex(140, viewport.height - 22)  # after the scale, and clear of the key to arrows
        painter.setPen(pen(theme.border, 1))
        painter.setBrush(QColor(theme.paper))
        painter.drawRoundedRect(QRectF(at.real, at.imag - 12, width * bool(names), 24), 6, 6)
        for key, name in names.items():
            strength = 1 if self.places.ndim == 1 else 1.3 * WASH if key else GOOD
            painter.setPen(pen(colours[key], 1))
            painter.setBrush(QColor(theme.tint(colours[key], strength)))
            painter.drawRoundedRect(QRectF(at.real + 9, at.imag - 6, 12, 12), 3, 3)
            at += draw_text(painter, at + 26, name, theme.ink, -1) + 30
