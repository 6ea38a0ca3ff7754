"""Newton's method on many poses at once, and its damped form for one loose or singular pose."""

from collections.abc import Callable

import numpy as np

from linkwork.arrays import Complexes, Flags, Floats
from linkwork.cancellation import checkpoint
from linkwork.multibody.equations import Equations

SETTLED = 1e-7  # a step this small leaves an error of about its square
DEFICIENT = 1e-6  # a singular value that counts as zero
STRIDE = 0.5  # the longest step, in radians or fractions of the size
CELLS = 2_000_000  # of Jacobians held at a time
_AROUND = np.array([1, 2, 0, 1])  # the row after each of three, and the one after that


def solve(matrices: Floats, columns: Floats) -> Floats:
    """Least-squares solutions of (poses, rows, unknowns) against (poses, rows, columns)."""
    if matrices.shape[1] == matrices.shape[2]:
        try:
            return np.asarray(np.linalg.solve(matrices, columns), float)
        except np.linalg.LinAlgError:
            pass
    transposed = matrices.transpose(0, 2, 1)
    normal = transposed @ matrices + 1e-14 * np.eye(matrices.shape[2])
    return np.asarray(np.linalg.solve(normal, transposed @ columns), float)


def solve_each(matrices: Floats, vectors: Floats) -> Floats:
    """The same for one vector to a pose, with the poses last."""
    if matrices.shape[1:] == (3, 3) and len(matrices) > 64:
        # For one body in many poses, Cramer's rule is several times quicker than LAPACK.
        m = matrices.transpose(1, 2, 0)
        ring = m.take(_AROUND, 0).take(_AROUND, 1)
        cofactors = ring[:3, :3] * ring[1:, 1:] - ring[:3, 1:] * ring[1:, :3]
        determinant = (m[0] * cofactors[0]).sum(axis=0)
        if determinant.all():
            return np.asarray((cofactors * vectors[:, None]).sum(axis=0) / determinant, float)
    return solve(matrices, vectors.T[:, :, None])[:, :, 0].T


def batch_size(equations: Equations) -> int:
    """How many poses to take at a time."""
    return min(max(CELLS // (3 * len(equations.bodies) * len(equations.rows) + 1), 2), 4096)


def newton(
    equations: Equations, guess: Floats, given: Complexes, iterations: int = 8
) -> tuple[Floats, Flags]:
    """q from a guess (coordinates, poses), and which poses converged."""
    q, converged = guess.copy(), np.zeros(guess.shape[1], bool)
    batch = batch_size(equations)
    for start in range(0, len(converged), batch):
        active = np.arange(start, min(start + batch, len(converged)))
        for _ in range(iterations):
            checkpoint()
            pose = equations.at(q.take(active, axis=1), given.take(active, axis=1))
            step = solve_each(pose.jacobian, pose.residual)
            length = np.abs(step * equations.measure).max(axis=0)
            q[:, active] = pose.q - step * (STRIDE / np.maximum(length, STRIDE))
            converged[active] = length < SETTLED
            active = active[length >= SETTLED]
            if not len(active):
                break
    return q, converged


def fill_rates(
    equations: Equations,
    values: Complexes,
    v: Complexes,
    a: Complexes,
    times: Floats,
    amended: Callable[[Floats, Floats, int], Floats] = lambda rates, times, order: rates,
) -> None:
    """Write the velocities and accelerations of the equations' nodes, from those that are known.

    `amended` may replace q̇ (order 1) or q̈ (order 2) in poses where J does not decide them.
    """
    nodes, batch = equations.nodes, batch_size(equations)
    for start in range(0, len(times), batch):
        part = slice(start, start + batch)
        now = times[part]
        given, given_v, given_a = (
            equations.given(each[:, part], now, order) for order, each in enumerate((values, v, a))
        )
        pose = equations.at(equations.coordinates(values[:, part]), given)
        rates = amended(solve_each(pose.jacobian, pose.nu(given_v)), now, 1)
        gains = amended(solve_each(pose.jacobian, pose.gamma(rates, given_v, given_a)), now, 2)
        v[nodes, part] = pose.site_rates(rates)[: len(nodes)]
        a[nodes, part] = (pose.site_rates(gains) + pose.centripetal(rates))[: len(nodes)]


def project(equations: Equations, guess: Floats, given: Complexes) -> tuple[Floats, float]:
    """The nearest pose that fits, for any rank of J, and its worst miss as a fraction of the size.

    The damping follows the residual (Levenberg and Marquardt), so rounding in redundant rows cannot
    throw the pose far away.
    """
    pose = equations.at(guess, given)
    miss, caution = float(np.linalg.norm(pose.residual)) / equations.size, 0.1
    for _ in range(80):
        checkpoint()
        if miss < 1e-14 or caution > 1e4:
            break
        u, sigma, vt = np.linalg.svd(pose.jacobian[0], full_matrices=False)
        gains = sigma / (sigma**2 + caution * miss)
        trial = equations.at(pose.q - vt.T @ (gains[:, None] * (u.T @ pose.residual)), given)
        trial_miss = float(np.linalg.norm(trial.residual)) / equations.size
        stalled = 0.999 * miss < trial_miss < 1.001 * miss
        if trial_miss < miss:
            pose, miss, caution = trial, trial_miss, max(caution / 4, 0.01)
        else:
            caution *= 10
        if stalled:
            break
    return pose.q, float(np.abs(pose.residual).max(initial=0.0)) / equations.size


def null_space(jacobian: Floats, tolerance: float = DEFICIENT) -> Floats:
    """An orthonormal basis (coordinates, freedoms) of the motions that one Jacobian allows."""
    _, sigma, vt = np.linalg.svd(jacobian)
    return np.asarray(vt[np.count_nonzero(sigma > tolerance) :].T, float)
