"""A true-scale drawing as plain data. Places are x + iy, with y up, in the drawing's `units`."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.model.linkage import Units

Layer = Literal["OUTLINES", "HOLES", "TRACES", "PITCH", "LABELS", "SHEETS"]
COLOURS: dict[Layer, str] = {
    "OUTLINES": "#ff0000",
    "HOLES": "#0000ff",
    "TRACES": "#00a000",
    "PITCH": "#00a0a0",
    "LABELS": "#808080",
    "SHEETS": "#c000c0",
}
# Generous widths of letters in a sans-serif font, as shares of the height of capitals.
NARROW, SMALL, CAPITAL, WIDE = 0.6, 0.9, 1.1, 1.4


@dataclass(frozen=True, eq=False)
class Contour:
    """Lines and arcs through `corners`. The way from each to the next turns by `sweeps` rad."""

    layer: Layer
    corners: Complexes
    sweeps: Floats
    closed: bool = True

    def placed(self, shift: complex, turn: complex = 1) -> "Contour":
        return replace(self, corners=shift + turn * self.corners)

    def extent(self) -> Complexes:
        ends = zip(self.corners, np.roll(self.corners, -1), self.sweeps, strict=True)
        return np.concatenate([self.corners, *(arc(a, b, sweep) for a, b, sweep in ends if sweep)])


@dataclass(frozen=True)
class Hole:
    centre: complex
    radius: float
    layer: Layer = "HOLES"

    def placed(self, shift: complex, turn: complex = 1) -> "Hole":
        return replace(self, centre=shift + turn * self.centre)

    def extent(self) -> Complexes:
        return np.array([self.centre + self.radius * side for side in (1, 1j, -1, -1j)])


@dataclass(frozen=True)
class Label:
    """Text from the left end of its baseline, which runs along `turn`. `height` is of capitals."""

    at: complex
    name: str
    height: float
    layer: Layer = "LABELS"
    turn: complex = 1

    @property
    def text(self) -> str:
        return printable(self.name)

    @property
    def length(self) -> float:
        return self.height * sum(map(_width, self.text))

    def placed(self, shift: complex, turn: complex = 1) -> "Label":
        return replace(self, at=shift + turn * self.at, turn=turn * self.turn)

    def extent(self) -> Complexes:
        return self.at + self.turn * np.add.outer([0, self.length], [0, 1j * self.height]).ravel()


Shape = Contour | Hole | Label


@dataclass(frozen=True)
class Drawing:
    """`notes` are sentences on what would not work as cut."""

    units: Units
    shapes: tuple[Shape, ...]
    notes: tuple[str, ...] = ()


def printable(name: str) -> str:
    """Without line breaks and control characters, which no drawing can hold."""
    return "".join(letter if letter.isprintable() else " " for letter in name)


def _width(letter: str) -> float:
    if letter in "MWmw@%" or ord(letter) > 0x3FF:
        return WIDE
    if letter in " fijlrt.,-":
        return NARROW
    return SMALL if letter.islower() or letter.isdigit() else CAPITAL


def box(shapes: tuple[Shape, ...]) -> tuple[complex, complex]:
    """The lower left and upper right corners of the rectangle that holds some shapes."""
    places = np.concatenate([shape.extent() for shape in shapes])
    x, y = places.real, places.imag
    return complex(x.min(), y.min()), complex(x.max(), y.max())


def arc(start: complex, end: complex, sweep: float, pieces: int = 64) -> Complexes:
    """Places along the way from `start` to `end` that turns evenly by `sweep` radians."""
    if not sweep:
        return np.array([start, end])
    shares = np.expm1(1j * np.linspace(0, sweep, pieces + 1)) / np.expm1(1j * sweep)
    return np.asarray(start + (end - start) * shares, complex)
