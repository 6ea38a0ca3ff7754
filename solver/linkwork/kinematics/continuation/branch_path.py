"""A group's motion along one branch, at any time: the general method behind the closed forms."""

from dataclasses import dataclass

import numpy as np

from linkwork.arrays import Complexes, Floats, Indices
from linkwork.kinematics.continuation.change_points import ChangePointCrossing
from linkwork.multibody.equations import Equations
from linkwork.multibody.newton import fill_rates, newton


@dataclass(frozen=True)
class BranchPath:
    """Certified poses `q` at ascending `knots`, so close that Newton's method keeps the branch."""

    equations: Equations
    knots: Floats
    q: Floats
    crossings: list[ChangePointCrossing]

    def fill(self, values: Complexes, times: Floats) -> None:
        equations = self.equations
        given = equations.given(values, times)
        q = self._guess(times)
        nearest = self.knots.take(np.searchsorted(self.knots, times), mode="clip")
        rough = np.flatnonzero((times != nearest) & (self._span(times) < 0))
        if len(rough):
            q[:, rough] = self._polished(q.take(rough, axis=1), given.take(rough, axis=1))
        values[equations.nodes] = equations.at(q, given).values

    def fill_rates(self, values: Complexes, v: Complexes, a: Complexes, times: Floats) -> None:
        fill_rates(self.equations, values, v, a, times, self._across_change_points)

    def _guess(self, times: Floats) -> Floats:
        q = np.array([np.interp(times, self.knots, coordinate) for coordinate in self.q])
        return self._across_change_points(q, times, 0)

    def _polished(self, guess: Floats, given: Complexes) -> Floats:
        q, converged = newton(self.equations, guess, given, 12)
        if not converged.all():
            # At a dead centre Newton's method wanders, and the guess may be the better pose.
            after, before = (
                np.abs(self.equations.at(x, given).residual).max(0) for x in (q, guess)
            )
            q = np.where(converged | (after < before), q, guess)
        return q

    def _span(self, times: Floats) -> Indices:
        """The crossing that each time is on, or −1."""
        if not self.crossings:
            return np.full(len(times), -1)
        starts, ends = np.array([(b.centre - b.half, b.centre + b.half) for b in self.crossings]).T
        last = np.searchsorted(starts, times) - 1
        return np.where(times < ends[last], last, -1)

    def _across_change_points(self, q: Floats, times: Floats, order: int) -> Floats:
        if self.crossings:
            span = self._span(times)
            for index in np.unique(span[span >= 0]):
                q[:, span == index] = self.crossings[index].at(times[span == index], order)
        return q
