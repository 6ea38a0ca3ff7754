"""Maps of the plane. Places are x + iy."""

import cmath
import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Transform:
    """The map z → shift + factor·z, after a reflection in the x axis if `mirrored`."""

    shift: complex = 0
    factor: complex = 1
    mirrored: bool = False

    @classmethod
    def about(cls, centre: complex, factor: complex, mirrored: bool = False) -> "Transform":
        """Turn by the factor's angle and scale by its size, leaving `centre` in place."""
        return cls(centre - cls(0, factor, mirrored)(centre), factor, mirrored)

    def __call__(self, place: complex) -> complex:
        return self.shift + self.factor * (place.conjugate() if self.mirrored else place)

    def of(self, place: tuple[float, float]) -> tuple[float, float]:
        """What becomes of (x, y)."""
        image = self(complex(*place))
        return float(image.real) + 0.0, float(image.imag) + 0.0  # adding zero clears a -0.0

    def heading(self, degrees: float) -> float:
        """What becomes of a direction."""
        return self.sense * degrees + math.degrees(cmath.phase(self.factor))

    @property
    def sense(self) -> int:
        return -1 if self.mirrored else 1

    @property
    def scale(self) -> float:
        return abs(self.factor)
