"""One pose on one painter: where its parts are in pixels, and the strokes that symbols share."""

import cmath
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from linkwork.kinematics.motion import Motion
from linkwork.model.base import Part
from linkwork.model.notation import show_short
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.figure import Figure, Outlines
from linkwork_app.scene.look import Look, Theme, faded, font
from linkwork_app.scene.painting import NO_BRUSH, NO_PEN, brush, draw_text, pen, point
from linkwork_app.scene.viewport import Viewport

DASHED = Qt.PenStyle.DashLine
DOTTED = Qt.PenStyle.DotLine
LEAST_CONTRAST = {"light": 2.0, "dark": 4.5}  # with the paper, as WCAG measures it
CROWD = 32  # links
AXES = (("x", 1, 1), ("y", -1j, 2))  # each with its direction in pixels and its colour
Fill = str | QColor | None


def direction(vector: complex) -> complex:
    """A vector's unit, or 1 for no vector."""
    return vector / abs(vector) if vector else 1


def frame(origin: complex, turn: complex) -> QTransform:
    """Turns and scales by the factor `turn`, then shifts to `origin`."""
    return QTransform(turn.real, turn.imag, -turn.imag, turn.real, origin.real, origin.imag)


def amount(value: float, unit: str) -> str:
    """A force, torque or power in three digits, as "1.25 kN". Rounding noise is zero."""
    return show_short(round(value, 12), unit, 3)


@lru_cache(maxsize=1024)
def legible(colour: str, theme: Theme) -> str:
    """A colour, made just light or dark enough to stand out from the paper."""
    given, paper = QColor(colour), _luminance(QColor(theme.paper)) + 0.05
    start, end = given.lightnessF(), float(paper < 0.5)
    for step in range(51):
        lightness = start + (end - start) * step / 50
        shade = QColor.fromHslF(given.hslHueF(), given.hslSaturationF(), lightness)
        ratio = (_luminance(shade) + 0.05) / paper
        if max(ratio, 1 / ratio) >= LEAST_CONTRAST[theme.name]:
            break
    return shade.name()


def _luminance(colour: QColor) -> float:
    red, green, blue = (part**2.2 for part in (colour.redF(), colour.greenF(), colour.blueF()))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


class PosePainter:
    """Shows one `row` of a motion. Symbols are `size` times their nominal size."""

    def __init__(
        self,
        painter: QPainter,
        viewport: Viewport,
        look: Look,
        motion: Motion,
        row: int,
        figure: Figure,
        outlines: Outlines,
        dimmed: set[Part],
    ) -> None:
        self.painter, self.viewport, self.look, self.theme = painter, viewport, look, look.theme
        self.motion, self.row, self.size = motion, row, outlines.size
        self.figure, self.outlines, self.dimmed = figure, outlines, dimmed
        self.document = motion.document
        self._placements: dict[str, tuple[complex, complex]] = {}
        self._values: list[complex] = motion.values[:, row].tolist()
        pixels = viewport.to_pixels(motion.paths[:, row]).tolist()
        self.at: dict[str, complex] = dict(zip(self.document.points, pixels, strict=True))
        # Qt draws lines of one pixel many times faster than wider ones.
        crowded = len(self.document.links) >= CROWD
        self.line_width = 1.0 if self.size <= 0.7 or crowded or look.draft else 1.5
        self.detailed = not (crowded and look.draft)  # or else links are sticks, with no names

    def colour(self, choice: int | str) -> str:
        """A colour of the theme, or the user's own, kept light or dark enough to see on it."""
        own = isinstance(choice, str) and choice.startswith("#")
        return legible(str(choice), self.theme) if own else self.theme.colour(choice)

    def turn(self, link: str | None) -> complex:
        """How far a link, or the ground, has turned from the drawing, as a factor for pixels."""
        return self._placement(link)[1].conjugate() if link else 1

    def carried(self, link: str | None, drawn: complex) -> complex:
        """The pixel that a link, or the ground, has carried a drawn place to."""
        if link:
            shift, turn = self._placement(link)
            drawn = shift + turn * drawn
        return self.viewport.to_pixels(drawn)

    def _placement(self, link: str) -> tuple[complex, complex]:
        """`Motion.placement`, in this pose alone."""
        if link not in self._placements:
            multibody, values = self.motion.multibody, self._values
            body, drawn = multibody.body_of[link], multibody.drawn
            origin = body.places[0]
            if body.angle_node is None:
                other = body.places[1]
                turn = (values[other] - values[origin]) / (drawn[other] - drawn[origin])
            else:
                turn = cmath.rect(1, values[body.angle_node].real)
            self._placements[link] = values[origin] - turn * drawn[origin], turn
        return self._placements[link]

    def share(self, load: int) -> float:
        """What a load is multiplied by, at the nearest time that was sampled."""
        if load not in self.figure.shares:
            return 1.0
        row = np.abs(self.figure.motion.times - self.motion.times[self.row]).argmin()
        return float(np.nan_to_num(self.figure.shares[load][row]))

    def middle(self, link: str) -> complex:
        """The mean of a link's points."""
        points = self.document.links[link].points
        return sum(self.at[name] for name in points) / len(points)

    @contextmanager
    def placed(self, origin: complex, turn: complex = 1) -> Iterator[None]:
        """Draw about `origin`, turned and scaled by the factor `turn`."""
        before = self.painter.transform()
        self.painter.setTransform(frame(origin, turn), combine=True)
        yield
        self.painter.setTransform(before)

    def use(self, stroke: QPen | None, fill: Fill = None) -> None:
        self.painter.setPen(stroke or NO_PEN)
        self.painter.setBrush(brush(fill) if fill and isinstance(fill, str) else fill or NO_BRUSH)

    def circle(self, centre: complex, radius: float) -> None:
        self.painter.drawEllipse(point(centre), radius, radius)

    def line(self, *pixels: complex) -> None:
        self.painter.drawPolyline(QPolygonF([point(pixel) for pixel in pixels]))

    def shape(self, *pixels: complex) -> None:
        self.painter.drawPolygon(QPolygonF([point(pixel) for pixel in pixels]))

    def box(self, corner: complex, opposite: complex, rounding: float = 2.0) -> None:
        rectangle = QRectF(point(corner), point(opposite)).normalized()
        self.painter.drawRoundedRect(rectangle, rounding, rounding)

    def head(self, tip: complex, towards: complex, colour: str, length: float = 9.0) -> None:
        """An arrowhead that ends at `tip`."""
        back = -length * direction(towards)
        self.use(None, colour)
        self.shape(tip, tip + back * (1 + 0.42j), tip + back * (1 - 0.42j))

    def arrow(self, start: complex, vector: complex, colour: str, width: float = 1.8) -> None:
        """A straight arrow, unless it is too short to see or does not exist."""
        if 2 < abs(vector) < 1e5:
            head = min(5 * width, abs(vector))
            self.use(pen(colour, width))
            self.line(start, start + vector - 0.8 * head * direction(vector))
            self.head(start + vector, vector, colour, head)

    def turning_arrow(self, centre: complex, radius: float, span: float, colour: str) -> None:
        """An arrow over the top of `centre`, through `span` degrees anticlockwise."""
        head, sense = 8 * max(self.size, 0.6), math.copysign(1, span)
        square = QRectF(point(centre - radius * (1 + 1j)), point(centre + radius * (1 + 1j)))
        arc = QPainterPath()
        arc.arcMoveTo(square, 90 - span / 2)
        arc.arcTo(square, 90 - span / 2, span)
        self.painter.strokePath(arc, pen(colour, self.line_width + 0.3))
        outwards = cmath.rect(1, -math.radians(90 + span / 2))
        onwards = outwards * cmath.rect(1, -sense * (math.pi / 2 + 0.15))
        self.head(centre + radius * outwards + 0.8 * head * onwards, onwards, colour, head)

    def axes(self, origin: complex, turn: complex, letters: str) -> None:
        """A frame's two axes, of which those in `letters` are named."""
        for letter, along, colour in AXES:
            axis = sizes.MARKER * self.size * turn * along
            self.arrow(origin, axis, self.colour(colour), 1.4)
            if self.look.labels and letter in letters:
                tip = origin + axis + 6 * direction(axis)
                draw_text(self.painter, tip, letter, self.colour(colour), size=11)
        self.use(None, self.theme.ink)
        self.circle(origin, 2.2)

    def tag(self, pixel: complex, text: str, colour: str, align: complex = 0j) -> None:
        """Small text on a patch of paper, aligned as by `draw_text`. It is one of the labels."""
        if self.look.labels:
            self.painter.setFont(font(11))
            half = complex(self.painter.fontMetrics().horizontalAdvance(text) / 2 + 4, 8)
            centre = pixel - complex(align.real * half.real, align.imag * half.imag)
            self.use(None, faded(self.theme.paper, 0.85))
            self.box(centre - half, centre + half, 4)
            draw_text(self.painter, centre, text, colour, size=11)

    def text_along(self, start: complex, end: complex, text: str, colour: str) -> None:
        """Text midway between two pixels, the right way up, if it fits there."""
        if abs(end - start) > 6 * len(text) + 24:
            along = direction(end - start)
            with self.placed((start + end) / 2, along if along.real > 1e-9 else -along):
                self.tag(0j, text, colour)
