"""Links that can guide a body through poses: each joins a moving pivot to a fixed one.

A moving pivot is given by where it is in the first pose. Burmester found which will do: any for
three poses, those on a cubic curve for four, and at most four places for five.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import Polynomial

from linkwork.arrays import Complexes, Floats

EXACT = 1e-7  # of the size: a pivot's places are this near to one circle


@dataclass(frozen=True)
class Poses:
    """Where a body has one of its `places`, and its `turns` since the first pose, as exp(iθ).

    `size` is a length typical of them.
    """

    places: Complexes
    turns: Complexes
    size: float

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def inverse(self) -> "Poses":
        """The ground's poses as the body sees them, in which the two kinds of pivot swap roles."""
        first = self.places[0]
        return Poses(first + (first - self.places) / self.turns, 1 / self.turns, self.size)

    def carried(self, pivots: Complexes) -> Complexes:
        """Where moving pivots are in each pose: shape (..., poses)."""
        return np.asarray(self.places + (pivots[..., None] - self.places[0]) * self.turns, complex)

    def centres(self, pivots: Complexes, near: Complexes | complex = 0j) -> Complexes:
        """The fixed pivots for moving ones: the centres of the circles that best fit their places.

        Two poses leave a line to choose from, and then it is the place nearest to `near`.
        """
        places = self.carried(pivots)
        middle = places.mean(axis=-1)
        arms = places - middle[..., None]
        squares = np.abs(arms) ** 2
        spread, skew, pull = squares.sum(-1), (arms**2).sum(-1), (arms * squares).sum(-1)
        with np.errstate(all="ignore"):
            if len(self) == 2:
                return np.asarray(near - arms[..., 0] * ((near - middle) / arms[..., 0]).real)
            offset = (spread * pull - skew * pull.conj()) / (spread**2 - np.abs(skew) ** 2)
        return np.asarray(middle + offset, complex)

    def play(self, moving: Complexes, fixed: Complexes) -> Floats:
        """How much links would have to stretch, r.m.s. over the poses."""
        with np.errstate(all="ignore"):
            return np.asarray(np.abs(self.carried(moving) - fixed[..., None]).std(axis=-1), float)

    def seated(self, pivots: Complexes) -> Complexes:
        """Moving pivots brought to Burmester's curve, if there are four poses."""
        nudge = 1e-6 * self.size
        for _ in range(30 if len(self) == 4 else 0):
            here, right, up = self._cubic(np.add.outer([0, nudge, 1j * nudge], pivots))
            with np.errstate(all="ignore"):
                step = np.nan_to_num(here * nudge / (right - here - 1j * (up - here)), posinf=0)
            pivots = pivots - step * self.size / np.maximum(np.abs(step), self.size)
            if not (np.abs(step) > 1e-13 * self.size).any():
                break
        return pivots

    def curve(self, grid: Complexes) -> Complexes:
        """Where Burmester's curve, for four poses, crosses the rows and columns of a grid."""
        found, cubic = [], self._cubic(grid)
        for places, values in ((grid, cubic), (grid.T, cubic.T)):
            crosses = values[1:] * values[:-1] < 0
            before, after = values[:-1][crosses], values[1:][crosses]
            start, end = places[:-1][crosses], places[1:][crosses]
            found.append(start + (end - start) * before / (before - after))
        return np.concatenate(found)

    @cached_property
    def burmester_points(self) -> Complexes:
        """The exact moving pivots of five poses, or up to four good ones for more.

        A link's length is linear in its moving pivot m, its fixed pivot f, f̄m and a constant. The
        poses leave a plane of those, in which being f̄m is two conics, and they meet in a quartic.
        """
        shifts = (self.places - self.places[0]) / self.size
        of_m, of_f, of_product = shifts.conj() * self.turns, -shifts.conj(), -self.turns
        parts = [part for z in (of_m, of_f, of_product) for part in (z.real, -z.imag)]
        rows = np.stack([*parts, np.abs(shifts) ** 2 / 2], axis=1)
        # Skewed, so that no symmetry of the poses puts a solution at infinity or two in one line.
        plane = np.linalg.svd(rows - rows.mean(axis=0))[2][-3:].T @ _SKEW
        (m, f, product), one = plane[0:6:2] + 1j * plane[1:6:2], plane[6]
        form = np.outer(product, one) - np.outer(f.conj(), m)
        (a, b, c), (p, q, r) = (_in_first(part + part.T) for part in (form.real, form.imag))
        second = ((a * r - p * c) ** 2 - (a * q - p * b) * (b * r - q * c)).roots().real
        with np.errstate(all="ignore"):
            first = (p * c - a * r)(second) / (a * q - p * b)(second)
            mixes = np.array([first, second, np.ones(len(second))])
            pivots = np.unique(self.places[0] + self.size * (m @ mixes) / (one @ mixes))
        pivots = pivots[np.isfinite(pivots)]
        exact = self.play(pivots, self.centres(pivots)) < EXACT * self.size
        return np.asarray(pivots[exact] if len(self) == 5 else pivots, complex)

    def _cubic(self, pivots: Complexes) -> Floats:
        """Zero where a pivot's four places are on one circle or line."""
        a, b, c, d = np.moveaxis(self.carried(pivots), -1, 0)
        b, c, d = b - a, c - a, d - a
        terms = (
            np.abs(u) ** 2 * (v.conj() * w).imag for u, v, w in ((b, c, d), (c, d, b), (d, b, c))
        )
        return np.asarray(sum(terms), float)


_SKEW = np.linalg.qr(np.array([[2, 3, 5], [7, 1, 11], [13, 17, 1]]) ** 0.5)[0]


def _in_first(conic: Floats) -> tuple[Polynomial, Polynomial, Polynomial]:
    """A symmetric form at (u, v, 1), as the factors of u², u and 1, each a polynomial in v."""
    return (
        Polynomial([conic[0, 0]]),
        Polynomial([2 * conic[0, 2], 2 * conic[0, 1]]),
        Polynomial([conic[2, 2], 2 * conic[1, 2], conic[1, 1]]),
    )
