"""Exact solutions of ż = A z, by the matrix exponential. States are rows."""

import numpy as np

from linkwork.arrays import Floats

TERMS = 12  # of the series, which reach rounding over a span of 1 / (4 rate)


class StateTransition:
    """`rate` bounds how fast any state changes, in 1/s."""

    def __init__(self, matrix: Floats, rate: float) -> None:
        self.matrix = matrix
        self.rate = rate
        self._tick = 0.25 / rate
        self._powers: dict[float, list[Floats]] = {}

    def advance(self, states: Floats, spans: Floats) -> Floats:
        """Each state (n, size) after its own span of time (n,).

        A span is a sum of powers of two ticks, whose exponentials are shared, and a short rest.
        """
        ticks, rest = np.divmod(spans, self._tick)
        moved = states
        for term in range(TERMS, 0, -1):
            moved = states + moved @ self.matrix.T * (rest[:, None] / term)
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

    def _power(self, step: float, doublings: int) -> Floats:
        """The transpose of exp(A step 2^doublings)."""
        from scipy.linalg import expm  # slow to import, and the first window does not need it

        powers = self._powers.setdefault(step, [])
        while len(powers) <= doublings:
            powers.append(powers[-1] @ powers[-1] if powers else expm(self.matrix.T * step))
        return powers[doublings]
