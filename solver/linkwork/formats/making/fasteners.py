"""A kit's pins, shafts and screws, at the lengths to cut or buy. All is in millimetres."""

import math
from typing import NamedTuple

from linkwork.formats.making.pieces import FLAT, is_keyed
from linkwork.kit.stack import Pin, Stack

STUB = 10.0  # of a driven shaft behind the base, for a knob or a motor's coupling
SCREWS = (4, 5, 6, 8, 10, 12, 16, 20, 25, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90, 100, 120, 150)
NUT, HEAD = 0.8, 0.8  # their heights, in diameters. Both are two diameters across


class Fastener(NamedTuple):
    """A shank from `back` to `front`. A screw has a head before it, and a nut behind `seat`."""

    pin: Pin
    back: float
    front: float
    description: str
    size: str
    seat: float = 0.0


def fasteners(stack: Stack) -> list[Fastener]:
    """The shortest first."""
    return sorted((_fastener(stack, pin) for pin in stack.pins), key=lambda f: f.front - f.back)


def _fastener(stack: Stack, pin: Pin) -> Fastener:
    diameter = stack.sizes.pin
    back, front = stack.heights(pin.back, pin.front)
    if pin.screw:
        return _screw(stack, pin, back)
    if pin.driven and pin.back <= 0:
        back -= STUB
    size = f"Ø{diameter:g} × {millimetres(front - back)} mm"
    if is_keyed(pin):
        size += f", {millimetres((0.5 + FLAT) * diameter)} mm across its flat"
    return Fastener(pin, back, front, "keyed shaft" if is_keyed(pin) else "pin", size)


def millimetres(length: float) -> str:
    """To a tenth."""
    return f"{round(length, 1):g}"


def _screw(stack: Stack, pin: Pin, limit: float) -> Fastener:
    """The shortest in stock that fills its nut. One that would reach the next layer is cut."""
    diameter, gap = stack.sizes.pin, stack.sizes.gap
    held = [layer for layer in range(pin.back, pin.front + 1) if layer not in pin.caps]
    seat, front = stack.heights(held[0], held[-1])
    seat, front = seat - gap / 2, front + gap / 2
    least = front - seat + NUT * diameter
    stocked = next((each for each in SCREWS if each >= least - 1e-9), 10 * math.ceil(least / 10))
    length = stocked if pin.back < 0 else min(stocked, front - limit)
    size = f"M{diameter:g} × {stocked} mm"
    size += f", cut to {millimetres(length)} mm" * (length < stocked)
    return Fastener(pin, front - length, front, "screw and nut", size, seat)
