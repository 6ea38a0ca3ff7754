"""Following a group with no closed form in many designs at once, a pose at a time."""

from copy import copy

import numpy as np

from linkwork.arrays import Complexes, Flags, Floats
from linkwork.cancellation import checkpoint
from linkwork.multibody.clusters import ROUNDING
from linkwork.multibody.equations import Equations, Pose
from linkwork.multibody.newton import SETTLED, STRIDE, solve_each

SHARES = 8  # in which the drawn dimensions become a candidate's
ITERATIONS = 6
ROWS = 3  # earlier poses, through which a parabola gives the guess


def follow_candidates(
    drawn: Equations,
    resized: Equations,
    values: Complexes,
    times: Floats,
    guide: Complexes | None = None,
) -> Floats:
    """Fill a group's nodes in `values` (nodes, poses, candidates), and give each pose's margin.

    The margin is det JᵀJ with J's columns scaled to one, which for two columns is sin² of the angle
    between them. From a lock onwards it is minus the share of the poses that are out of reach.
    A `guide` is the drawn design's own values (nodes, poses). It is quicker, but loses the
    candidates that move much otherwise.
    """
    ones = np.ones(values.shape[2])
    q, start = drawn.drawn() * ones, drawn.given(drawn.multibody.drawing, times[:1])
    sense = _orientation(drawn.at(drawn.drawn(), start))[0]
    between, end, alive = copy(resized), resized.given(values[:, 0], 0 * ones), ones > 0
    for share in np.arange(1, SHARES) / SHARES:
        between.arm = drawn.arm + share * (resized.arm - drawn.arm)
        # Sites are measured from the body's first place, so the drawn q still nearly fits.
        pose, alive = _corrected(between, q, start + share * (end - start), alive)
        q = pose.q

    if guide is not None:
        q = _corrected(resized, q, end, alive)[0].q
        return _beside(drawn.coordinates(guide), resized, values, times, q, sense, alive)

    margin, recent = np.empty(values.shape[1:]), list[Floats]()
    for row, time in enumerate(times):
        checkpoint()
        guess = _extrapolated(times[row - len(recent) : row], recent, time) if recent else q
        pose, alive = _corrected(resized, guess, resized.given(values[:, row], time * ones), alive)
        orientation, margin[row] = _orientation(pose)
        alive &= orientation == sense
        values[resized.nodes, row], recent = pose.values, [*recent[1 - ROWS :], pose.q]
        margin[row, ~alive] = np.nan
    return np.where(np.isnan(margin), -np.isnan(margin).mean(axis=0), margin)


def _beside(
    guide: Floats,
    resized: Equations,
    values: Complexes,
    times: Floats,
    start: Floats,
    sense: Floats,
    alive: Flags,
) -> Floats:
    """The same for all poses at once, from guesses that lead away from `start` as a guide's do."""
    shape, flat = values.shape[1:], copy(resized)
    flat.arm = np.tile(resized.arm * np.ones(shape[1]), shape[0])
    flat.constants = np.tile(resized.constants * np.ones(shape[1]), shape[0])
    given = flat.given(values.reshape(len(values), -1), times.repeat(shape[1]))
    guess = ((guide - guide[:, :1])[..., None] + start[:, None]).reshape(len(start), -1)
    pose, found = _corrected(flat, guess, given, np.tile(alive, shape[0]))
    orientation, margin = _orientation(pose)
    kept = (found & (orientation == sense)).reshape(shape)
    drift = ((pose.q - guess) * resized.measure).reshape(-1, *shape)
    kept &= np.abs(np.diff(drift, axis=1, prepend=0)).max(axis=0) < STRIDE / SHARES
    values[resized.nodes] = pose.values.reshape(-1, *shape)
    return np.where(np.logical_and.accumulate(kept), margin.reshape(shape), -1.0)


def _extrapolated(times: Floats, poses: list[Floats], time: float) -> Floats:
    apart = times[:, None] - times + np.eye(len(times))
    weights = np.where(np.eye(len(times)), 1, (time - times) / apart).prod(axis=1)
    # After poses that are very close, a parabola would magnify their rounding.
    return np.tensordot(weights, poses, 1) if np.abs(weights).max() < 100 else poses[-1]


def _corrected(
    equations: Equations, guess: Floats, given: Complexes, alive: Flags
) -> tuple[Pose, Flags]:
    """The poses that Newton's method finds near guesses, and which candidates still have one."""
    alive = alive & np.isfinite(given).all(axis=0)
    given, q = np.nan_to_num(given), guess
    for _ in range(ITERATIONS):
        pose = equations.at(q, given)
        step = np.nan_to_num(solve_each(pose.jacobian, pose.residual))
        length = np.abs(step * equations.measure).max(axis=0)
        q = q - step * (alive * STRIDE / np.maximum(length, STRIDE))
        if not (length[alive] > SETTLED).any():
            break
    pose = equations.at(q, given)
    near = np.abs((q - guess) * equations.measure).max(axis=0) < STRIDE
    return pose, alive & near & (np.abs(pose.residual).max(axis=0) < ROUNDING * equations.size)


def _orientation(pose: Pose) -> tuple[Floats, Floats]:
    """The sign of det J, which no branch changes, and the margin."""
    columns = pose.jacobian / np.linalg.norm(pose.jacobian, axis=1, keepdims=True)
    if columns.shape[1] > columns.shape[2]:
        return np.ones(len(columns)), np.linalg.det(columns.swapaxes(1, 2) @ columns)
    determinant = np.linalg.det(columns)
    return np.sign(determinant), determinant**2
