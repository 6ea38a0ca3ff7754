"""How far candidates overstep the limits, or stray from a path between its places.

Each limit is aimed at from just inside, so that what the penalty lets through still meets it.
"""

from functools import reduce
from typing import Any

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.cancellation import checkpoint
from linkwork.design.synthesis.candidates import Candidates, squared, traced
from linkwork.design.synthesis.wanted_path import WantedPath

SECTORS = 4  # of the crank's turn. The worst pose in each is penalised.
SPARE_ANGLE, SPARE_LENGTH, SPARE_ROOM = np.radians(0.4), 0.005, 0.006
NEAREST_TOGGLE = 3.0  # degrees, whatever the limits allow
ALONG_BARS = np.linspace(0, 1, 4)
STRAYING = 0.5  # the weight of a stray, against the r.m.s. miss


def toggle(path: WantedPath) -> float:
    """The radians that transmission angles must keep from a toggle."""
    return float(np.radians(max(path.limits.transmission, NEAREST_TOGGLE)))


def survey(batch: Candidates, path: WantedPath, poses: int) -> tuple[Floats, Floats]:
    """The `excesses` at their worst, (rows, penalties), and the angles where they are so."""
    first, last = batch.angles[:, :1], batch.angles[:, -1:]
    if batch.family.rocks:
        angles = first + (last - first) * np.linspace(0, 1, poses)
    else:
        angles = first + np.linspace(0, 2 * np.pi, poses, endpoint=False)
    moving, fixed = _excesses(batch, path, angles, slice(None))
    sectors = moving.reshape(len(batch), -1, poses // SECTORS)
    starts = np.arange(sectors.shape[1]) % SECTORS * (poses // SECTORS)
    worst = np.take_along_axis(angles, sectors.argmax(axis=2) + starts, axis=1)
    return np.hstack([sectors.max(axis=2), fixed]), worst


def excesses(batch: Candidates, path: WantedPath, worst: Floats) -> Floats:
    """Each penalty, at its own angle of a `survey`. It is above zero if the limit is overstepped.

    The first `SECTORS` are strays. The batch's shapes and placings may have a leading axis.
    """
    moving, fixed = _excesses(batch, path, worst, slice(-SECTORS, None))
    each = np.arange(worst.shape[1])
    return np.concatenate([moving[..., each // SECTORS, each], fixed], axis=-1)


def _excesses(
    batch: Candidates, path: WantedPath, angles: Floats, swept: slice
) -> tuple[Floats, Floats]:
    """Those that vary with the pose, (rows, kinds, angles), and the rest, (rows, kinds).

    The last kind may be that of keeping clear, which is costly, and so found only where `swept`.
    """
    turns, regions = batch.turns(angles), path.regions
    pose = batch.pose(turns)
    pen = traced(batch.placings, *batch.basis(turns, pose))
    moving = [_stray(pen, (batch.angles[:, None, 1:] <= angles[..., None]).sum(axis=2), path)]
    if pose.cosine is not None:
        moving.append(np.abs(pose.cosine) - np.cos(toggle(path) + SPARE_ANGLE))
    poses = swept if "clear" in regions else slice(1)
    at = {name: place[..., poses] for name, place in pose.joints.items()}
    frame, scale = batch.family.frame(batch.shape, at), np.abs(batch.placings[..., 1:2])
    arms = [(batch.placed(end[..., poses]), pen[..., poses]) for end in (pose.pin, pose.far)]
    lengths = [scale * np.abs(a - b)[..., :1] for a, b in frame.bars]
    lengths += [np.abs(a - b)[..., :1] for a, b in arms]
    fixed = [np.log(np.concatenate(lengths, axis=-1) / path.limits.longest + 1e-9) + SPARE_LENGTH]
    if np.isfinite(path.floor):
        heights = (batch.placed(place).imag for place in pose.joints.values())
        moving.append(path.floor + SPARE_ROOM - reduce(np.minimum, heights))
        fixed += [
            path.floor + SPARE_ROOM + scale * radius - batch.placed(centre).imag
            for centre, radius in frame.wheels
        ]
    if outlines := regions.get("pivots"):
        pivots = [batch.placed(each)[..., :1] for each in batch.family.pivots(batch.shape, at)]
        fixed.append(SPARE_ROOM - _depth(np.concatenate(pivots, axis=-1), outlines))
    if outlines := regions.get("clear"):
        shape = pen[..., poses].shape
        bars = np.array([[np.broadcast_to(end, shape) for end in bar] for bar in frame.bars])
        start, end = np.concatenate([batch.placed(bars), arms]).swapaxes(0, 1)
        probes = start + np.multiply.outer(ALONG_BARS, end - start)
        moving.append(np.zeros(pen.shape))
        moving[-1][..., poses] = _near_depth(probes, outlines).max(axis=(0, 1)) + SPARE_ROOM
        fixed += [
            _depth(batch.placed(centre), outlines) + scale * radius + SPARE_ROOM
            for centre, radius in frame.wheels
        ]
    return np.stack(moving, axis=-2), np.concatenate(fixed, axis=-1)


def _stray(pen: Complexes, stretch: Any, path: WantedPath) -> Floats:
    """Beyond its corridor, from the stretch of the path that the point should then be on."""
    gap = _from_stretch(pen - path.places[stretch], path.stretches[stretch])
    return np.asarray(np.sqrt(gap) - path.corridor[stretch], float)


def _from_stretch(offset: Complexes, stretch: Any) -> Floats:
    """The squared distance of a place, at `offset` from a stretch's start."""
    local: Complexes = offset * (1 / stretch)
    return squared(local - local.real.clip(0, 1)) * squared(stretch)


def _near_depth(places: Complexes, outlines: list[Complexes]) -> Floats:
    """`_depth`, where it can matter. Most places are well outside the outlines' box."""
    corners, near = np.concatenate(outlines), np.ones(places.shape, bool)
    for own, theirs in ((places.real, corners.real), (places.imag, corners.imag)):
        near &= (theirs.min() - 2 * SPARE_ROOM < own) & (own < theirs.max() + 2 * SPARE_ROOM)
    depths = np.full(places.shape, -2 * SPARE_ROOM)
    depths[near] = _depth(places[near], outlines)
    return depths


def _depth(places: Complexes, outlines: list[Complexes]) -> Floats:
    """How far inside some outlines each place is. Outside them it is negative."""
    nearest, inside = np.full(places.shape, np.inf), np.zeros(places.shape, bool)
    for corners in outlines:
        for start, side in zip(corners[:-1], np.diff(corners), strict=True):
            checkpoint()
            offset = places - start
            np.minimum(nearest, _from_stretch(offset, side), out=nearest)
            if side.imag:
                level = (offset.imag < 0) != (offset.imag < side.imag)
                inside ^= level & (offset.real < offset.imag * (side.real / side.imag))
    return np.asarray(np.sqrt(nearest) * np.where(inside, 1, -1), float)
