"""Moving a loose pose towards a goal, by the least movement that keeps every constraint."""

from collections.abc import Callable, Mapping

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.multibody.clusters import ROUNDING
from linkwork.multibody.equations import Equations, Pose
from linkwork.multibody.newton import DEFICIENT, project

MOST_STEPS = 300
NEAR_SINGULAR = 1e-3  # a step this long crosses a change point, but no real gap between branches


def steer(
    equations: Equations,
    q: Floats,
    given: Complexes,
    targets: Mapping[int, complex],
    stride: float,
    allowed: Callable[[Pose], bool] = lambda _: True,
) -> Floats:
    """Bring some nodes as near their targets as small steps downhill can.

    A step is at most `stride` radians or fractions of the size, and shorter near a singular pose,
    where another branch is close.
    """
    sites = [equations.nodes.index(node) for node in targets]
    goal = np.array(list(targets.values()))
    pose, reach = equations.at(q, given), stride
    for _ in range(MOST_STEPS):
        gap = goal - pose.z[sites, 0]
        _, sigma, vt = np.linalg.svd(pose.jacobian[0])
        rank = np.count_nonzero(sigma > DEFICIENT)
        motions = vt[rank:].T
        effects = pose.site_rates(motions)[sites]
        matrix, wanted = (np.concatenate((each.real, each.imag)) for each in (effects, gap))
        step = motions @ np.linalg.lstsq(matrix, wanted, rcond=1e-6)[0][:, None]
        length = np.abs(step * equations.measure).max()
        reach = min(reach, length, max(10 * stride * sigma[:rank].min(initial=1.0), NEAR_SINGULAR))
        if reach < 1e-11:
            break
        moved, miss = project(equations, pose.q + step * (reach / length), given)
        trial = equations.at(moved, given)
        gain = np.linalg.norm(gap) - np.linalg.norm(goal - trial.z[sites, 0])
        if miss < ROUNDING and gain > 0 and allowed(trial):
            pose, reach = trial, min(stride, 2 * reach)
            if gain < 1e-10 * equations.size:
                break
        else:
            reach /= 4
    return pose.q
