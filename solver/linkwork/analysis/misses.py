"""How far a point's path is from the one that is wanted."""

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.model.parts.targets import PathTarget

NEIGHBOURS = 4  # samples that are tried for each place, since a path may cross itself
STARTS = 360  # of a timed path's crank, that are tried before the best is refined


def places_of(target: PathTarget) -> Complexes:
    """Its places, as x + iy."""
    return np.array(target.through, float).view(complex)[:, 0]


def diagonal(places: Complexes) -> float:
    """Of the upright box about some places."""
    return float(np.hypot(np.ptp(places.real), np.ptp(places.imag)))


def miss(places: Complexes, path: Complexes) -> float:
    """The r.m.s. distance of some places from a path, in per cent of their diagonal.

    Between its samples the path is taken as a parabola through three of them.
    """
    from scipy.spatial import KDTree  # slow to import

    samples, wanted = (np.c_[each.real, each.imag] for each in (path, places))
    rows = KDTree(samples).query(wanted, [*range(1, min(NEIGHBOURS, len(path)) + 1)])[1]
    rows = rows.clip(1, len(path) - 2)
    before, at, after = (path[rows + step] - places[:, None] for step in (-1, 0, 1))
    slope, bend, share = (after - before) / 2, (after + before) / 2 - at, np.zeros(rows.shape)
    for _ in range(3):
        gap, tangent = at + share * (slope + share * bend), slope + 2 * share * bend
        weight = np.abs(tangent) ** 2 + 2 * (gap.conj() * bend).real.clip(0) + 1e-300
        share = (share - (gap.conj() * tangent).real / weight).clip(-1, 1)
    gaps = np.minimum(np.abs(at + share * (slope + share * bend)), np.abs(at)).min(axis=1)
    return per_cent(gaps, places)


def per_cent(gaps: Floats, places: Complexes) -> float:
    """The r.m.s. of some gaps, against the diagonal of some places."""
    return float(100 * np.sqrt(np.mean(gaps**2)) / diagonal(places))
