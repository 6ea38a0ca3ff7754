"""Crossing a change point, where two branches meet and the equations cannot tell them apart.

Solve well-conditioned poses on either side, and pass a polynomial through them. If it keeps every
constraint within the file's rounding, it is the smooth way through, and it gives positions and
rates across the gap. If not, the branches only come close, and the motion must follow its own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import polynomial

from linkwork.arrays import Complexes, Floats
from linkwork.multibody.clusters import ROUNDING
from linkwork.multibody.equations import Equations
from linkwork.multibody.newton import newton

Given = Callable[[Floats], Complexes]  # what a group's equations are given at any times

NODES = np.array([-4.0, -3, -2, -1, 1, 2, 3, 4])  # in half-widths from the centre
CHECKS = np.linspace(-1.5, 1.5, 31)
WIDTHS = (0.04, 0.013, 0.0044, 0.0015)  # radians; the widest leaves the least rounding in the rates
EXACT = 1e-11
MAGNIFIED = 10
MOST_INHERITED = 1e-4


@dataclass(frozen=True)
class ChangePointCrossing:
    """q(t) within `half` seconds of `centre`. It misses the constraints by `miss` of the size."""

    centre: float
    half: float
    coefficients: Floats
    miss: float = np.inf

    def at(self, times: Floats, order: int = 0) -> Floats:
        """q, or its first or second derivative: shape (coordinates, poses)."""
        derived = polynomial.polyder(self.coefficients, order, 1 / self.half)
        return np.asarray(polynomial.polyval((times - self.centre) / self.half, derived), float)

    @property
    def nodes(self) -> Floats:
        return np.asarray(self.centre + self.half * NODES, float)


def find_crossing(
    equations: Equations,
    given: Given,
    line: Callable[[Floats], Floats],
    centre: float,
    time_scale: float,
    earlier: Sequence[ChangePointCrossing],
) -> ChangePointCrossing | None:
    """The crossing near `centre` on the branch that `line` roughly follows, if there is one.

    Groups before this one may be on their `earlier` crossings at the same moment, as the stages of
    a scissor lift are. Their rounding reaches it magnified, and is no mismatch of its own.
    """
    together = [b for b in earlier if abs(b.centre - centre) < b.half]
    inherited = max((b.miss for b in together), default=0.0)
    allowed = min(1.5 * ROUNDING * (1 + len(together)) + MAGNIFIED * inherited, MOST_INHERITED)
    exact = EXACT + noise(equations)
    if together:  # on the same nodes, their polynomials fit with its own
        shared, _ = _fitted(equations, given, line, together[-1].centre, together[-1].half)
        if shared and shared.miss < (allowed if inherited > exact else MAGNIFIED * exact):
            return shared
    best = None
    for width in WIDTHS:
        found, centre = _fitted(equations, given, line, centre, width * time_scale)
        if found and best and best.miss < min(4 * found.miss, 1e-4):
            break  # narrower is no better, so the mismatch is in the mechanism
        best = found or best
        if best and best.miss < exact:
            break
    return best if best and best.miss < allowed else None


def _fitted(
    equations: Equations, given: Given, line: Callable[[Floats], Floats], centre: float, half: float
) -> tuple[ChangePointCrossing | None, float]:
    """The polynomial on these nodes, if it crosses a singular pose, and a better centre."""
    times = centre + half * NODES
    q, converged = newton(equations, line(times), given(times))
    if not converged.all():
        return None, centre
    origin = line(np.array([centre]))
    coefficients = polynomial.polyfit(NODES, (q - origin).T, len(NODES) - 1)
    coefficients[0] += origin[:, 0]
    times = centre + half * CHECKS
    pose = equations.at(ChangePointCrossing(centre, half, coefficients).at(times), given(times))
    miss = float(np.abs(pose.residual).max()) / equations.size
    # A narrow enough polynomial also fits the bend where two branches only come close.
    sigma = np.linalg.svd(pose.jacobian, compute_uv=False)[:, -1]
    crosses = sigma[np.abs(CHECKS) < 1].min() < max(sigma.max() / 10, ROUNDING)
    found = ChangePointCrossing(centre, half, coefficients, miss) if crosses else None
    return found, float(times[sigma.argmin()])


def noise(equations: Equations) -> float:
    """Floating-point rounding as a fraction of the size, which grows far from the origin."""
    furthest = max(abs(equations.multibody.drawn[node]) for node in equations.nodes)
    return 2e-15 * furthest / equations.size
