"""Poses of random four-bars, worked out from their links' lengths alone."""

import numpy as np

from linkwork import PoseTarget
from tests.solver.design.curves import carried, diagonal, four_bar, pairs


def coupler_poses(seed, count):
    """Poses of a random four-bar's coupler, and its four pivots in the first of them."""
    rng = np.random.default_rng(seed)
    while True:
        (a, d), _, (b, c), _ = four_bar(rng)
        rows = (rng.integers(360) + np.sort(rng.choice(36, count, replace=False)) * 10) % 360
        places, pivots = carried(rng, b, c)[rows], np.array([a, b, c, d])[:, rows[0]]
        spans = np.append(np.diff(pivots), pivots[1:3] - places[0])
        if np.abs(spans).max() < 4.9 * diagonal(places):
            angles = np.degrees(np.angle(c - b))[rows] + rng.uniform(-180, 180)
            return PoseTarget(pairs(places), tuple(angles.tolist())), pivots


def pivots_of(document):
    return np.array([document.at(name) for name in "ABCD"])
