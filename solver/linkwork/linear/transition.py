"""Exact solutions of ż = A z, by the matrix exponential. States are rows."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from linkwork.arrays import Floats, Indices, Matrix
from linkwork.cancellation import checkpoint

REACH, REACH_TERMS = 8.0, 46  # so many terms of the series reach rounding over REACH / rate
SQUARABLE, BLOCK = 700, 32  # the most states of a sparse matrix that pay to square, and rows
KEPT = 600_000_000  # bytes of exponentials


class StateTransition:
    """For a dense A, at a cost that hardly grows with the time.

    `rate` bounds how fast any state changes, in 1/s.
    """

    def __init__(self, matrix: Floats, rate: float) -> None:
        self.matrix = matrix
        self.rate = rate
        self._tick = 0.25 / rate
        self._powers: dict[tuple[float, int], Floats] = {}

    def advance(self, states: Floats, spans: Floats) -> Floats:
        """Each state (n, size) after its own span of time (n,).

        A span is a sum of powers of two ticks, whose exponentials are shared, and a short rest.
        """
        ticks, rest = np.divmod(spans, self._tick)
        moved, terms = states, _terms(rest.max(initial=0.0) * self.rate)
        for share in rest[:, None] / np.arange(terms, 0, -1)[:, None, None]:
            moved = states + moved @ self.matrix.T * share
        doublings = 0
        while ticks.any():
            ticks, odd = np.divmod(ticks, 2)
            moved[odd > 0] = moved[odd > 0] @ self._power(self._tick, doublings)
            doublings += 1
        return moved

    def accumulate(self, pushes: Floats, step: float, doublings: int = 0) -> None:
        """Turn pushes u into the states z[k] = exp(A step) z[k − 1] + u[k], in place.

        The odd rows obey the same recurrence with twice the step, so there is no loop over rows.
        """
        if len(pushes) > 1:
            onward = self._power(step, doublings)
            pushes[1::2] += pushes[:-1:2] @ onward
            self.accumulate(pushes[1::2], step, doublings + 1)
            pushes[2::2] += pushes[1:-1:2] @ onward

    def scatter(self, states: Floats, jumps: Iterable[tuple[int, Floats, Indices, Floats]]) -> None:
        """Add what many jumps have become. Each entry is a place in the state, the sizes of its
        jumps, the rows that they go to, and the spans until then, none above REACH / `rate`.

        All the jumps in one place share one series, of which each row needs only the moments.
        """
        moments, series, scaled = list[Floats](), list[Floats](), self.matrix / self.rate
        for place, sizes, rows, spans in jumps:
            reaches, unit = spans * self.rate, np.eye(1, len(scaled), place)[0]
            count = max(_terms(float(np.abs(reaches).max())) - 1, 1)
            for term in _series(scaled, unit, count):
                moments.append(np.bincount(rows, sizes, len(states)).astype(float, copy=False))
                series.append(term)
                sizes = sizes * reaches
            if len(moments) > 4 * REACH_TERMS:
                checkpoint()
                states += np.transpose(moments) @ series
                moments, series = [], []
        if moments:
            states += np.transpose(moments) @ series

    def _power(self, step: float, doublings: int) -> Floats:
        """The transpose of exp(A step 2^doublings)."""
        from scipy.linalg import expm  # slow to import, and the first window does not need it

        if (power := self._powers.pop((step, doublings), None)) is None:
            checkpoint()
            half = self._power(step, doublings - 1) if doublings else None
            power = expm(self.matrix.T * step) if half is None else half @ half
        self._powers[step, doublings] = power  # last, so that the one longest unused goes first
        if len(self._powers) * power.nbytes > KEPT:
            del self._powers[next(iter(self._powers))]
        return power


class SparseTransition:
    """The same for a large, sparse A. It sums the series on the states themselves, in strides of
    REACH / `rate`, so its cost grows with the time but only in proportion to the size.
    """

    def __init__(self, matrix: Matrix, rate: float) -> None:
        self.matrix = matrix
        self.rate = rate
        self._leap: tuple[float, Floats, Floats] | None = None

    def advance(self, states: Floats, spans: Floats) -> Floats:
        """Each state (n, size) after its own span of time (n,)."""
        reach = float(spans.max(initial=0.0)) * self.rate
        strides, columns = math.ceil(reach / REACH), states.T.copy()
        for _ in range(strides):
            checkpoint()
            term = columns
            for order in range(1, _terms(reach / strides)):
                term = self.matrix @ term
                term *= spans / (strides * order)
                columns += term
        return columns.T.copy()

    def accumulate(self, pushes: Floats, step: float) -> None:
        """Turn pushes u into the states z[k] = exp(A step) z[k − 1] + u[k], in place.

        One series serves all the rows within its stride, as far as the next push.
        """
        size = pushes.shape[1]
        long = self._leap or len(pushes) * step * self.rate > size
        if long and size <= SQUARABLE and len(pushes) > BLOCK:
            self._accumulate_blocks(pushes, step)
            return
        strides = math.ceil(step * self.rate / REACH)  # to a row
        most, span = max(1, int(REACH / (step * self.rate))), step / strides
        pushed = np.append(np.flatnonzero(pushes.any(axis=1)), len(pushes) - 1)
        terms, row = np.empty((REACH_TERMS, pushes.shape[1])), 0
        scaled = self.matrix / self.rate
        while row < len(pushes) - 1:
            rows = min(most, pushed[np.searchsorted(pushed, row, side="right")] - row)
            reaches = span * self.rate * np.arange(1, rows + 1)[:, None]
            count = _terms(float(reaches[-1, 0]))
            weights = np.cumprod(reaches / np.arange(1, count), axis=1)
            states = pushes[row : row + 1]
            for _ in range(strides):
                checkpoint()
                terms[0] = states[-1]
                for order in range(1, count):
                    terms[order] = scaled @ terms[order - 1]
                states = terms[0] + weights @ terms[1:count]
            pushes[row + 1 : row + 1 + rows] += states
            row += rows

    def _accumulate_blocks(self, pushes: Floats, step: float) -> None:
        """Over a long time, a dense matrix takes every block of rows one step on at once."""
        if not self._leap or self._leap[0] != step:
            size, doublings = pushes.shape[1], max(0, math.ceil(math.log2(2 * step * self.rate)))
            onward = self.advance(np.eye(size), np.full(size, step / 2**doublings))
            onward = np.linalg.matrix_power(onward, 2**doublings)
            self._leap = step, onward, np.linalg.matrix_power(onward, BLOCK)
        _, onward, leap = self._leap
        for first in range(0, len(pushes) - BLOCK, BLOCK):
            checkpoint()
            within = pushes[first + 1 : first + BLOCK]
            felt = np.zeros(len(onward))
            for push in within if within.any() else ():
                felt = (felt + push) @ onward
            pushes[first + BLOCK] += pushes[first] @ leap + felt
        for row in range(1, BLOCK):
            later = pushes[row::BLOCK]
            later += pushes[row - 1 :: BLOCK][: len(later)] @ onward


def path(
    transition: StateTransition | SparseTransition, state: Floats, span: float
) -> Callable[[Floats], Floats]:
    """What gives the states at any times within a span from one state. A short span's are a
    polynomial.
    """
    if not 0 < (reach := span * transition.rate) <= REACH / 2:
        return lambda times: transition.advance(np.tile(state, (len(times), 1)), times)
    terms = _series(transition.matrix * span, state, _terms(reach) + 2)
    return lambda times: np.vander(times / span, len(terms), increasing=True) @ terms


def _series(matrix: Matrix, state: Floats, count: int) -> Floats:
    """The first terms of exp(matrix) times a state."""
    terms = [state]
    for order in range(1, count):
        terms.append(matrix @ terms[-1] / order)
    return np.array(terms)


def _terms(reach: float) -> int:
    """How many terms of the series reach rounding, over a span of `reach` / rate."""
    count, last = 1, 1.0
    while last > 1e-15 and count < REACH_TERMS:
        count, last = count + 1, last * reach / count
    return count
