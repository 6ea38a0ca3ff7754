"""The shapes of springs, dampers, supports and forces, as lines in the diagram's units."""

import numpy as np
from msgspec.structs import replace

from linkwork.arrays import Complexes
from linkwork.model.vibration import Suspension
from linkwork_app.vibration.view.boxes import GAP, SYMBOL, symbol_width
from linkwork_app.vibration.view.occupancy import Box
from linkwork_app.vibration.view.routes import STUB, Route

# Across in half widths + i along from 0 to 1.
COIL = np.r_[0, 0.08j, (-1) ** np.arange(8) + 1j * (0.08 + 0.105 * (np.arange(8) + 0.5)), 0.92j, 1j]
STRIKE = np.array([-0.55 + 0.15j, 0.55 + 0.85j])
PAD = np.array([0, 0.2j, 0.1 + 0.2j, 0.1 + 0.7j, 0.3 + 0.7j, 0.3 + 0.35j, 0.1 + 0.35j])
ARROW = np.array([-0.25, 0.25, 0.25 + 0.6j, 1 + 0.6j, 1j, -1 + 0.6j, -0.25 + 0.6j])


def spring_lines(spring: Suspension, route: Route, path: list[complex]) -> list[Complexes]:
    """The rod from a route's lower end, the rod from its upper, and a coil, a dashpot or both."""
    span = route.bars[1] - route.bars[0]
    rest = np.copysign(min(abs(span), 1.3 * GAP if route.share == 0.5 else GAP - 2 * STUB), span)
    start = path[2] + 1j * (route.share * span - rest / 2)
    end = path[3] - 1j * ((1 - route.share) * span - rest / 2)
    rods = [np.array([*path[:3], start]), np.array([end, *path[3:]])]
    return rods + _symbols(spring, start, end, rest)


def strut_lines(
    spring: Suspension, foot: complex, head: complex, rest: float, coil: bool = True
) -> list[Complexes]:
    """The same on a straight line, which is `rest` long at rest."""
    length, rod = abs(head - foot), max(0.07, (rest - 0.9) / 2)
    start, end = 1j * rod, 1j * (length - rod)
    lines = [np.array([0, start]), np.array([end, 1j * length])]
    shown = spring if coil else replace(spring, stiffness=0.0, force_table=None)
    lines += _symbols(shown, start, end, max(rest - 2 * rod, 0.05))
    return [foot + line * (head - foot) / (1j * length or 1.0) for line in lines]


def _symbols(spring: Suspension, start: complex, end: complex, rest: float) -> list[Complexes]:
    """Side by side and upright. One that follows a table is struck through."""
    aside, span = (symbol_width(spring) - SYMBOL) / 2, end - start
    lines = [np.array([place - aside, place + aside]) for place in (start, end) if aside]
    lanes = (start - aside + (SYMBOL + 0.08) * number for number in range(3))
    if spring.has_spring or not (spring.has_damper or spring.friction):
        foot = next(lanes)
        lines.append(foot + 0.4 * SYMBOL * COIL.real + span * COIL.imag)
        lines += [foot + SYMBOL * STRIKE.real + span * STRIKE.imag] * bool(spring.force_table)
    if spring.has_damper:
        foot = next(lanes)
        lines += _dashpot(foot, foot + span, rest)
        lines += [foot + SYMBOL * STRIKE.real + span * STRIKE.imag] * bool(spring.damping_table)
    if spring.friction:
        foot = next(lanes)
        lines += [foot + SYMBOL * PAD.real + 1j * rest * PAD.imag]
        lines += [foot + span - SYMBOL * PAD.real - 1j * rest * PAD.imag]
    return lines


def pad(place: complex, width: float) -> list[Complexes]:
    """A short piece of ground."""
    tops = place + np.linspace(-0.3, 0.5, 4) * width
    return [
        place + np.array([-0.5, 0.5]) * width,
        *(top - np.array([0, 0.09 + 0.1j]) for top in tops),
    ]


def arrow(box: Box, strength: float) -> Complexes:
    """An arrow that fills a box at strength 1, and points down or left if that is negative."""
    width, length = sorted((box.size.real, box.size.imag))
    across = width / 2 * min(1.0, 0.3 + abs(strength)) * ARROW.real
    upright = across + 1j * length * strength * (ARROW.imag - 0.5)
    return np.asarray(box.centre + upright * (1 if length == box.size.imag else -1j))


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
