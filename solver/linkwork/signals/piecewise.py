"""A table as a function."""

import numpy as np

from linkwork.arrays import Floats, Indices
from linkwork.model.tables import Rows, lap_start


class Piecewise:
    """Straight pieces between the `knots` where it bends or jumps, and one past either end.

    Those two are level, or go on along the end rows' slopes if it is `continued`. At a jump it has
    the value that follows. An integrator keeps to one `piece` until x has left its `bounds`.

    With a `period`, it repeats from its `lap_start`.
    """

    def __init__(self, rows: Rows, continued: bool = False, period: float | None = None) -> None:
        x, y = np.array(rows, float).T
        wide = np.flatnonzero(np.diff(x))
        slopes = np.diff(y)[wide] / np.diff(x)[wide]
        ends = slopes[[0, -1]] if continued and len(wide) else (0.0, 0.0)
        slopes = np.concatenate(([ends[0]], slopes, [ends[1]]))
        firsts, lasts = np.concatenate(([0], wide, [-1])), np.append(0, wide + 1)
        kept = np.append(True, (np.diff(slopes) != 0) | (y[firsts[1:]] != y[lasts]))
        self._x, self._y, self._slopes = x[firsts[kept]], y[firsts[kept]], slopes[kept]
        self.knots: Floats = self._x[1:]
        areas = np.diff(self._x) * (self._y[:-1] + self._slopes[:-1] * np.diff(self._x) / 2)
        self._areas = np.append(0.0, np.cumsum(areas))
        self._period = period
        self._start = lap_start(rows, period) if period else -np.inf
        edges = np.concatenate(([-np.inf], self.knots, [np.inf]))
        self._edges = np.clip(edges, self._start, self._start + period) if period else edges

    def piece(self, x: Floats) -> Indices:
        """The number of the piece that each x is on. It counts on from lap to lap."""
        if not self._period:
            return np.searchsorted(self.knots, x, "right")
        laps, within = np.divmod(np.nan_to_num(x) - self._start, self._period)
        own = np.searchsorted(self.knots, within + self._start, "right")
        return np.asarray(laps * len(self._x) + own, np.intp)

    def bounds(self, piece: Indices) -> tuple[Floats, Floats]:
        """The least and the greatest x of some pieces."""
        own, shift = self._unwrapped(piece)
        return self._edges[own] + shift, self._edges[own + 1] + shift

    def at(self, x: Floats, piece: Indices | None = None) -> Floats:
        """y, on each x's own piece or on the straight line through a given one."""
        own, shift = self._unwrapped(self.piece(x) if piece is None else piece)
        return np.asarray(self._y[own] + self._slopes[own] * (x - shift - self._x[own]), float)

    def slope(self, piece: Indices) -> Floats:
        return np.asarray(self._slopes[self._unwrapped(piece)[0]], float)

    def integral(self, x: Floats) -> Floats:
        """The area from zero to each x, of a table with no period."""
        ends = np.append(x, 0.0)
        own = self.piece(ends)
        past = ends - self._x[own]
        areas = self._areas[own] + past * (self._y[own] + self._slopes[own] * past / 2)
        return np.asarray(areas[:-1] - areas[-1], float).reshape(np.shape(x))

    def _unwrapped(self, piece: Indices) -> tuple[Indices, Floats | float]:
        if not self._period:
            return piece, 0.0
        laps, own = np.divmod(piece, len(self._x))
        return own, laps * self._period
