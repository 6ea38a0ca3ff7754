"""The ways onward from a singular pose."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.kinematics.continuation.change_points import ChangePointCrossing, Given, find_crossing
from linkwork.kinematics.triad.sub_simulation import plate_assemblies
from linkwork.multibody.clusters import ROUNDING
from linkwork.multibody.equations import Equations
from linkwork.multibody.newton import newton, null_space

SINGULAR = ROUNDING**0.5  # the least singular value at which a mismatch of rounding shows
FIRST_STEP = 1e-6  # radians
PROBE = 0.02  # radians


@dataclass(frozen=True)
class Start:
    """A regular pose just after the drawn one, and the crossing that leads there if any does."""

    time: float
    q: Floats
    crossing: ChangePointCrossing | None = None


def distinct(equations: Equations, q: Floats, apart: float) -> Floats:
    """The columns of q without repeats. Whole turns make no difference."""
    turns = np.exp(1j * q[2::3] / equations.radius)
    marks = np.concatenate((q[0::3] / equations.size, q[1::3] / equations.size, turns))
    left, kept = np.arange(q.shape[1]), []
    while len(left):
        kept.append(left[0])
        left = left[np.abs(marks[:, left] - marks[:, left[:1]]).max(axis=0) > apart]
    return q[:, kept]


def fitting(equations: Equations, guesses: Floats, given: Complexes) -> Floats:
    """Each assembly that Newton's method reaches from some guesses, for one column of `given`."""
    given = given.repeat(guesses.shape[1], axis=1)
    q, _ = newton(equations, guesses, given, 40)
    misses = np.abs(equations.at(q, given).residual).max(axis=0, initial=0.0) / equations.size
    order = np.argsort(misses)
    return distinct(equations, q[:, order[misses[order] < 1.5 * ROUNDING]], 1e-5)


def continuations(
    equations: Equations, given: Complexes, q: Floats, within: float = 0.02
) -> Floats:
    """The assemblies close to a singular q: one column each.

    The sub-simulation finds those of a plate on legs; guesses along J's weakest directions find
    those of any group.
    """
    _, sigma, vt = np.linalg.svd(equations.at(q, given).jacobian[0])
    weak = vt[-2:].T @ np.array([[1, -1, 1, -1, 1, -1, 0, 0], [0, 0, 1, -1, -1, 1, 1, -1]])
    if (count := int((sigma < SINGULAR).sum())) > 2:  # each may be taken either way
        weights = np.random.default_rng(0).normal(size=(count, min(4 << count, 128)))
        weak = np.hstack((weak, vt[-count:].T @ weights))
    weak /= np.abs(weak * equations.measure).max(axis=0)
    guesses = [q + weak * within * fraction for fraction in (0.02, 0.2, 0.8)]
    swept = plate_assemblies(equations, given)
    if swept is not None:
        whole_turn = 2 * np.pi * equations.radius[0]
        swept[2] += whole_turn * np.round((q[2] - swept[2]) / whole_turn)
        swept = swept[:, np.abs((swept - q) * equations.measure).max(axis=0) < 2 * within]
        guesses = [swept] if swept.size else []
    if not guesses:
        return q[:, :0]
    found = fitting(equations, np.concatenate(guesses, axis=1), given)
    found = found[:, np.abs((found - q) * equations.measure).max(axis=0) < within]
    if len(equations.rows) == len(q):
        misses = np.abs(equations.at(found, given.repeat(found.shape[1], 1)).residual).max(axis=0)
        found = found[:, misses < 1e-10 * equations.size]
    return found[:, np.argsort(weak[:, 0] @ found)]


def starts(
    equations: Equations,
    given: Given,
    time_scale: float,
    way: float,
    earlier: Sequence[ChangePointCrossing],
) -> list[Start]:
    """The branches that leave the drawn pose, forwards in time if `way` is 1.

    A regular pose has one, a change point has several, and a dead centre has two or none.
    """
    q = equations.drawn()
    jacobian = equations.at(q, given(np.zeros(1))).jacobian[0]
    if np.linalg.svd(jacobian, compute_uv=False)[-1] > SINGULAR:
        return [Start(0.0, q)]
    if crossings := _through(equations, given, q, time_scale, earlier):
        return [Start(way * b.half, b.at(np.array([way * b.half])), b) for b in crossings]
    time = way * FIRST_STEP * time_scale
    found = continuations(equations, given(np.array([time])), q)
    return [Start(time, column[:, None]) for column in found.T]


def _through(
    equations: Equations,
    given: Given,
    q: Floats,
    time_scale: float,
    earlier: Sequence[ChangePointCrossing],
) -> list[ChangePointCrossing]:
    """The smooth branches through a drawn change point."""
    probe, found = PROBE * time_scale, []
    ahead = given(np.array([probe]))
    for column in continuations(equations, ahead, q, 0.5).T:
        if null_space(equations.at(column[:, None], ahead).jacobian[0]).size:
            continue  # Some links are loose on this branch, so it is no way out.
        slope = (column[:, None] - q) / probe
        pace = max(float(np.abs(slope * equations.measure).max()), 1 / time_scale)
        line = partial(_line, q, slope)
        if candidate := find_crossing(equations, given, line, 0.0, 1 / pace, earlier):
            gap = np.abs((candidate.at(np.zeros(1)) - q) * equations.measure).max()
            found.append((float(gap), candidate))
    # A pose drawn a little way along one branch has chosen it.
    enough = min(max(1e-5, 3 * min((gap for gap, _ in found), default=0.0)), 10 * SINGULAR)
    return [candidate for gap, candidate in found if gap <= enough]


def _line(q: Floats, slope: Floats, times: Floats) -> Floats:
    return q + slope * times
