"""How far a point's path is from the one that is wanted."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.errors import LinkworkError
from linkwork.geometry.strokes import diagonal
from linkwork.kinematics.motion import Motion
from linkwork.model.linkage import Wanted
from linkwork.model.parts.motors import Rotary
from linkwork.model.parts.poses import PoseTarget
from linkwork.model.parts.targets import PathTarget

STEPS_OF_A_MISS = 720  # of a cycle, between which a parabola is as good as exact
NEIGHBOURS = 4  # samples that are tried for each place, since a path may cross itself
MANY = 400  # places, among which the few at a crossing count for nothing
FEW = 60  # places that decide where a timed path starts
ZOOM = np.linspace(-1, 1, 17)


def timing(target: PathTarget) -> Floats:
    """The degrees that the motor has turned since the first place, whichever way it goes."""
    turned: Floats = np.array(target.crank) - target.crank[0]
    return -turned if (np.diff(turned) <= 0).all() else turned


def target_miss(motion: Motion, point: str, targets: Sequence[Wanted] = ()) -> float:
    """A point's miss of the paths or poses that it comes nearest to, by default its document's."""
    document, path = motion.document, motion.path(point)
    motors = [index for index, drive in enumerate(document.inputs) if isinstance(drive, Rotary)]
    misses = []
    for target in targets or document.targets:
        if isinstance(target, PathTarget | PoseTarget) and diagonal(places := target.places):
            if not (isinstance(target, PathTarget) and target.crank):
                misses.append(miss(places, path))
            elif motors:
                turned = max(map(motion.input_values, motors), key=np.ptp)
                misses.append(timed_miss(places, timing(target), path, turned))
    if not misses:
        raise LinkworkError("There is no path to miss: draw one. A timed one needs a motor too.")
    return min(misses)


def per_cent(gaps: Any, places: Complexes) -> float:
    """The r.m.s. of some gaps, against the diagonal of some places."""
    return float(100 * np.sqrt(np.mean(np.abs(gaps) ** 2)) / diagonal(places))


def miss(places: Complexes, path: Complexes) -> float:
    """The r.m.s. distance of some places from a sampled path, in per cent of their diagonal."""
    from scipy.spatial import KDTree  # slow to import

    samples, wanted = (np.c_[each.real, each.imag] for each in (path, places))
    tried = 1 if len(places) > MANY else min(NEIGHBOURS, len(path))
    rows = KDTree(samples).query(wanted, [*range(1, tried + 1)])[1]
    nearest = np.abs(path[rows] - places[:, None])
    at, slope, bend = _parabolas(path, rows.clip(1, len(path) - 2))
    at, share = at - places[:, None], np.zeros(rows.shape)
    for _ in range(3):
        gap, tangent = at + share * (slope + share * bend), slope + 2 * share * bend
        weight = np.abs(tangent) ** 2 + 2 * (gap.conj() * bend).real.clip(0) + 1e-150
        share = (share - (gap.conj() * tangent).real / weight).clip(-1, 1)
    gaps = np.minimum(np.abs(at + share * (slope + share * bend)), nearest)
    return per_cent(gaps.min(axis=1), places)


def timed_miss(places: Complexes, crank: Floats, path: Complexes, turned: Floats) -> float:
    """The same, from where the path is when the motor has turned `crank` degrees.

    `turned` is how far it has at each sample. One that goes round may start from any pose.
    """
    turned = np.abs(turned - turned[0])
    out = slice(turned.argmax() + 1)
    whole = turned.max() > 360 - 1e-6

    def gaps(starts: Floats, chosen: slice) -> Any:
        degrees = starts[:, None] + crank[chosen]
        rows = np.interp(degrees % 360, turned[out], np.arange(len(turned))[out])
        middles = rows.round().astype(int).clip(1, len(path) - 2)
        (at, slope, bend), share = _parabolas(path, middles), rows - middles
        return at + share * (slope + share * bend) - places[chosen]

    start, few = np.zeros(1), slice(None, None, len(places) // FEW + 1)
    for offsets in (np.arange(0.0, 360, 2), *(ZOOM * 2 / 8**n for n in range(6))) if whole else ():
        starts = start + offsets
        start = starts[[(np.abs(gaps(starts, few)) ** 2).sum(axis=1).argmin()]]
    return per_cent(gaps(start, slice(None)), places)


def _parabolas(path: Complexes, rows: Any) -> tuple[Complexes, Complexes, Complexes]:
    """The terms of the parabola through each of some samples and its two neighbours."""
    before, at, after = (path[rows + step] for step in (-1, 0, 1))
    return at, (after - before) / 2, (after + before) / 2 - at
