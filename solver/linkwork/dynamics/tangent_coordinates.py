"""Coordinates y for the freedoms that no input drives, near one pose.

y measures movement along the directions that are free in that pose. Adding Bᵀ(q − q₀) = y to the
constraints leaves nothing free, so every pose comes from Newton's method and none drifts.
"""

from dataclasses import dataclass, fields

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.kinematics.continuation.change_points import NODES, noise
from linkwork.multibody.clusters import ROUNDING
from linkwork.multibody.equations import Equations
from linkwork.multibody.newton import STRIDE, solve

NEAR_SINGULAR = 4e-3
WIDTHS = (0.03, 0.01)  # radians between the poses that stand in for a singular one
WEIGHTS = np.linalg.inv(np.vander(NODES, increasing=True))[0]  # give the polynomial's value at 0


@dataclass
class States:
    """q, q̇, and what q̈ would be if ÿ were zero; `tangent` is ∂q/∂y. Poses are on the last axis.

    A pose that does not exist is NaN.
    """

    q: Floats
    rates: Floats
    bias_acceleration: Floats
    tangent: Floats


@dataclass
class TangentCoordinates:
    """About the pose `q` at `time`, whose `rates` and `accelerations` say which branch it is on.

    Inputs take their speeds from within the `smooth` interval, at whose ends they may jump.
    """

    equations: Equations
    time_scale: float
    time: float
    q: Floats
    rates: Floats
    accelerations: Floats
    tangent: Floats
    smooth: tuple[float, float] = (-np.inf, np.inf)

    def __post_init__(self) -> None:
        self.basis = np.linalg.pinv(self.tangent)
        self._drawn = np.array(self.equations.multibody.drawn)[:, None]
        self._driven = any(row.law for row in self.equations.rows)
        self._still = [
            self.equations.given(self._drawn * (n == 0), np.zeros(1), n) for n in range(3)
        ]
        self._within = 1.5 * ROUNDING + noise(self.equations)

    def given(self, times: Floats, order: int = 0) -> Complexes:
        if not self._driven:
            return self._still[order].repeat(len(times), axis=1)
        if order:
            start, end = self.smooth
            times = np.clip(times, start + 1e-9 * self.time_scale, end - 1e-9 * self.time_scale)
        return self.equations.given(self._drawn * (order == 0), times, order)

    def locate(self, y: Floats, speeds: Floats, times: Floats) -> States:
        """The states with coordinates y and rates ẏ (freedoms, poses)."""
        states, sigma = self._solved(y, speeds, times)
        for pose in np.flatnonzero(sigma < NEAR_SINGULAR):
            if across := self._across_change_points(y[:, [pose]], speeds[:, [pose]], times[pose]):
                for field in fields(States):
                    getattr(states, field.name)[..., pose] = getattr(across, field.name)
        return states

    def _guess(self, y: Floats, times: Floats) -> Floats:
        lapse = times - self.time
        path = lapse * (self.rates + lapse / 2 * self.accelerations)
        return np.asarray(self.q + path + self.tangent @ (y - self.basis @ path), float)

    def _matrices(self, jacobians: Floats) -> Floats:
        return np.concatenate((jacobians, self.basis[None].repeat(len(jacobians), axis=0)), axis=1)

    def _solved(self, y: Floats, speeds: Floats, times: Floats) -> tuple[States, Floats]:
        """The states by Newton's method, and about the least singular value of each."""
        equations, q, given = self.equations, self._guess(y, times), self.given(times)
        identity = np.eye(len(equations.rows) + len(y))[None]
        for _ in range(10):
            pose = equations.at(q, given)
            inverse = solve(self._matrices(pose.jacobian), identity)
            step = _times(inverse, pose.residual, self.basis @ (q - self.q) - y)
            length = np.abs(step * equations.measure).max(axis=0)
            q = q - step * (STRIDE / np.maximum(length, STRIDE))
            if not (length > 1e-10).any():
                break
        given_rates = self.given(times, 1)
        rates = _times(inverse, pose.nu(given_rates), speeds) if self._driven else None
        tangent = inverse[:, :, len(equations.rows) :].transpose(1, 2, 0)
        rates = (tangent * speeds).sum(axis=1) if rates is None else rates
        bias_acceleration = _times(
            inverse, pose.gamma(rates, given_rates, self.given(times, 2)), 0 * speeds
        )
        misses = np.abs(pose.residual).max(axis=0, initial=0.0) / equations.size
        q[:, ~((length < 1e-7) & (misses < self._within))] = np.nan
        return States(q, rates, bias_acceleration, tangent), 1 / np.abs(inverse).max(axis=(1, 2))

    def _across_change_points(self, y: Floats, speeds: Floats, time: float) -> States | None:
        """The state at a change point, from a polynomial through regular ones on either side."""
        equations, freedoms = self.equations, len(y)
        scales = 1 / np.abs(self.tangent * equations.measure).max(axis=0)
        ways = np.diag([*scales, self.time_scale])[
            :, : freedoms + self._driven
        ]  # in y, then in time
        probes = np.hstack((ways, -ways)) * WIDTHS[0]
        times = time + probes[-1]
        jacobians = equations.at(self._guess(y + probes[:-1], times), self.given(times)).jacobian
        sigma = np.linalg.svd(self._matrices(jacobians), compute_uv=False)[:, -1]
        way = ways[:, [sigma.reshape(2, -1).min(axis=0).argmax()]]

        best, least = None, self._within
        for width in WIDTHS:
            offsets = way * width * NODES
            nodes, _ = self._solved(y + offsets[:-1], speeds + 0 * NODES, time + offsets[-1])
            across = States(*(getattr(nodes, field.name) @ WEIGHTS for field in fields(States)))
            pose = equations.at(across.q[:, None], self.given(np.array([time])))
            miss = np.abs(pose.residual).max() / equations.size
            if miss < least:
                best, least = across, miss / 4
                if miss < 1e-11:
                    break
        return best


def _times(inverse: Floats, *parts: Floats) -> Floats:
    """Each pose's matrix times its column of the stacked parts."""
    return np.asarray((inverse @ np.concatenate(parts).T[:, :, None])[:, :, 0].T, float)
