"""The shapes of springs, dampers, supports and forces, as lines in the diagram's units."""

import numpy as np

from linkwork.arrays import Complexes
from linkwork.model.vibration import Suspension
from linkwork_app.vibration.view.boxes import GAP
from linkwork_app.vibration.view.occupancy import Box
from linkwork_app.vibration.view.routes import STUB, SYMBOL, Route

# Across in half widths + i along from 0 to 1.
COIL = np.r_[0, 0.08j, (-1) ** np.arange(8) + 1j * (0.08 + 0.105 * (np.arange(8) + 0.5)), 0.92j, 1j]
ARROW = np.array([-0.25, 0.25, 0.25 + 0.6j, 1 + 0.6j, 1j, -1 + 0.6j, -0.25 + 0.6j])


def spring_lines(spring: Suspension, route: Route, path: list[complex]) -> list[Complexes]:
    """The rod from a route's lower end, the rod from its upper, and a coil, a dashpot or both."""
    span = route.bars[1] - route.bars[0]
    rest = np.copysign(min(abs(span), 1.3 * GAP if route.share == 0.5 else GAP - 2 * STUB), span)
    start = path[2] + 1j * (route.share * span - rest / 2)
    end = path[3] - 1j * ((1 - route.share) * span - rest / 2)
    lines = [np.array([*path[:3], start]), np.array([end, *path[3:]])]
    aside = (route.width - SYMBOL) / 2
    if aside:
        lines += [np.array([place - aside, place + aside]) for place in (start, end)]
    if spring.stiffness or not spring.damping:
        lines.append(start - aside + 0.4 * SYMBOL * COIL.real + (end - start) * COIL.imag)
    if spring.damping:
        lines += _dashpot(start + aside, end + aside, rest)
    return lines


def pad(place: complex, width: float) -> list[Complexes]:
    """A short piece of ground."""
    tops = place + np.linspace(-0.3, 0.5, 4) * width
    return [
        place + np.array([-0.5, 0.5]) * width,
        *(top - np.array([0, 0.09 + 0.1j]) for top in tops),
    ]


def arrow(box: Box, strength: float) -> Complexes:
    """The outline of an arrow that fills a box at strength 1, and points down if negative."""
    length = box.size.imag * strength
    across = box.size.real / 2 * min(1.0, 0.3 + abs(strength)) * ARROW.real
    return np.asarray(box.centre + across + 1j * length * (ARROW.imag - 0.5))


def _dashpot(start: complex, end: complex, rest: float) -> list[Complexes]:
    length = (end - start).imag
    half, floor = 0.36 * SYMBOL, start + 0.2j * min(length, rest, key=abs)
    rim = floor + 0.55j * min(1.2 * length, rest, key=abs)
    piston = floor + (rim - floor) * np.clip(0.55 + 0.7 * (length / rest - 1), 0.12, 0.95)
    return [
        np.array([start, floor]),
        np.array([rim - half, floor - half, floor + half, rim + half]),
        np.array([piston - 0.62 * half, piston + 0.62 * half]),
        np.array([piston, end]),
    ]
