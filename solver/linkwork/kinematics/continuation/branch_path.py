"""A group's motion along one branch, at any time: the general method behind the closed forms."""

from dataclasses import dataclass

import numpy as np

from linkwork.arrays import Complexes, Flags, Floats, Indices
from linkwork.kinematics.continuation.change_points import ChangePointCrossing
from linkwork.multibody.equations import Equations
from linkwork.multibody.newton import batch_size, fill_rates, newton

WINDOW = 10  # poses through which a polynomial gives the guess, which is then mostly exact
EXACT = 1e-14  # of the size: a miss that Newton's method could not improve
BULGE, DOUBT = 1e-3, 1e-8  # the most that the polynomial, and its last term, may add


@dataclass(frozen=True)
class BranchPath:
    """Certified poses `q` at ascending `knots`, so close that Newton's method keeps the branch."""

    equations: Equations
    knots: Floats
    q: Floats
    crossings: list[ChangePointCrossing]

    def fill(self, values: Complexes, times: Floats) -> None:
        equations, batch = self.equations, batch_size(self.equations)
        for start in range(0, len(times), batch):
            part = slice(start, start + batch)
            now = times[part]
            given, (q, known) = equations.given(values[:, part], now), self._guess(now)
            pose = equations.at(q, given)
            found = pose.values
            if not known.all():
                misses = np.abs(pose.residual).max(axis=0)
                if len(rough := np.flatnonzero(~known & (misses > EXACT * equations.size))):
                    given = given.take(rough, axis=1)
                    found[:, rough] = equations.at(
                        self._polished(q.take(rough, axis=1), given), given
                    ).values
            values[equations.nodes, part] = found

    def fill_rates(self, values: Complexes, v: Complexes, a: Complexes, times: Floats) -> None:
        fill_rates(self.equations, values, v, a, times, self._across_change_points)

    def _guess(self, times: Floats) -> tuple[Floats, Flags]:
        """q between the certified poses, and which times need no better."""
        after = self.knots[:-1].searchsorted(times)
        known = times == self.knots[after]
        if known.all():
            q = self.q.take(after, axis=1)
        else:
            q = np.array([np.interp(times, self.knots, coordinate) for coordinate in self.q])
            if len(self.knots) >= WINDOW:
                # Near a lock or a jump in speed, only the straight line is safe.
                bulge, doubt = _interpolated(self.knots, self.q, times, after)
                bulge -= q
                sizes = (
                    np.abs(each * self.equations.measure).max(axis=0) for each in (bulge, doubt)
                )
                q += bulge * ((next(sizes) < BULGE) & (next(sizes) < DOUBT) & ~known)
        return self._across_change_points(q, times, 0), known | (self._span(times) >= 0)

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


def _interpolated(knots: Floats, q: Floats, times: Floats, after: Indices) -> tuple[Floats, Floats]:
    """The polynomial through the poses near a time in Newton's form, and its last term."""
    first = (after - WINDOW // 2).clip(0, len(knots) - WINDOW)
    span = slice(first.min(), first.max() + WINDOW)
    knots, differences, first = knots[span], q[:, span], first - span.start
    total, product = differences.take(first, axis=1), np.ones(len(times))
    for order in range(1, WINDOW):
        differences = (differences[:, 1:] - differences[:, :-1]) / (knots[order:] - knots[:-order])
        product *= times - knots[order - 1 :].take(first)
        term = differences.take(first, axis=1)
        term *= product
        total += term
    return total, term
