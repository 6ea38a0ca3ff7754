"""Angles as unit complex numbers, and back."""

import math

import numpy as np

from linkwork.arrays import Complexes, Floats

MANY = 1000


def unit(angles: Floats) -> Complexes:
    """exp(iθ) for each angle.

    A crank's evenly spaced angles are sums of a few coarse and a few fine ones, and multiplying
    those is several times quicker than a sine and a cosine of each.
    """
    count = angles.size
    if count > MANY and angles.ndim == 1:
        first, last, side = float(angles[0]), float(angles[-1]), math.isqrt(count) + 1
        even = np.arange(count) * ((last - first) / (count - 1))
        if np.abs(angles - first - even).max() <= 1e-15 * (abs(first) + abs(last)):
            coarse, fine = np.exp(1j * angles[::side]), np.exp(1j * even[:side])
            return np.asarray((coarse[:, None] * fine).ravel()[:count], complex)
    return np.asarray(np.exp(1j * angles), complex)


def nearest_turn(angle: Floats, reference: Floats) -> Floats:
    """An angle, plus the whole turns that bring it nearest to a reference."""
    return angle + 2 * np.pi * np.round((reference - angle) / (2 * np.pi))
