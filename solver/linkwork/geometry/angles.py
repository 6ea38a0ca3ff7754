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
        first, last, side = angles.item(0), angles.item(-1), math.isqrt(count) + 1
        steps = angles[1:] - angles[:-1]
        if steps.max() - steps.min() <= 2e-15 * (abs(first) + abs(last)):
            fine = np.exp(np.arange(side) * (1j * (last - first) / (count - 1)))
            turns: Complexes = np.multiply.outer(np.exp(1j * angles[::side]), fine)
            return turns.ravel()[:count]
    return np.asarray(np.exp(1j * angles), complex)


def nearest_turn(angle: Floats, reference: Floats) -> Floats:
    """An angle, plus the whole turns that bring it nearest to a reference."""
    return angle + 2 * np.pi * np.round((reference - angle) / (2 * np.pi))


def cross(u: complex, v: complex) -> float:
    """|u| |v| times the sine of the angle from u to v."""
    return (u.conjugate() * v).imag
