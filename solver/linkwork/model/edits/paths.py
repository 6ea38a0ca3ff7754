"""Changing the places and the timing of a wanted path."""

import numpy as np
from msgspec.structs import replace

from linkwork.arrays import Complexes
from linkwork.geometry.strokes import lengths
from linkwork.model.edits.parts import xy
from linkwork.model.parts.targets import PathTarget

REACH = 0.1  # of a path's length, within which neighbours follow a pulled place
OPEN_TURN = 180.0  # degrees of crank for an open path, until it is told otherwise


def pulled(path: PathTarget, index: int, shift: complex, alone: bool = False) -> PathTarget:
    """With one place shifted, and unless it is `alone`, its near neighbours in part."""
    along = lengths(path.places, path.closed)
    apart = np.abs(along[: len(path.through)] - along[index]) / (along[-1] or 1)
    apart = np.minimum(apart, 1 - apart) if path.closed else apart
    shares = (apart < REACH) * np.cos(np.pi / 2 * apart / REACH) ** 2 * (not alone)
    shares[index] = 1
    return redrawn(path, path.places + shift * shares)


def redrawn(path: PathTarget, places: Complexes) -> PathTarget:
    return replace(path, through=tuple(map(xy, places)))


def with_place(path: PathTarget, index: int, place: complex) -> PathTarget:
    """With a new place after the one at an index, timed half way to the next."""
    crank = path.crank
    if crank:
        following = (*crank, crank[0] + np.copysign(360, crank[-1] - crank[0]))[index + 1]
        crank = (*crank[: index + 1], float(crank[index] + following) / 2, *crank[index + 1 :])
    return replace(redrawn(path, np.insert(path.places, index + 1, place)), crank=crank)


def without_place(path: PathTarget, index: int) -> PathTarget:
    crank = path.crank[:index] + path.crank[index + 1 :]
    return replace(redrawn(path, np.delete(path.places, index)), crank=crank)


def timed(path: PathTarget, steady: bool) -> PathTarget:
    """With equal turns of the crank from place to place, or for a `steady` speed along it."""
    count = len(path.through)
    along = lengths(path.places, path.closed) if steady else np.arange(count + path.closed)
    turn = 360 if path.closed else abs(path.crank[-1] - path.crank[0]) if path.crank else OPEN_TURN
    return replace(path, crank=tuple((turn * along[:count] / (along[-1] or 1)).round(6).tolist()))
