"""Two benchmarks of multibody dynamics, for the tests and for `make bench`."""

import cmath
import math

from scipy.integrate import solve_ivp

import linkwork
from linkwork import Link, Spin
from linkwork_resources import example
from tests.solver.drawings import drawing

ANDREWS = linkwork.load(example("andrews-squeezer"))
# The IVP Test Set's reference state at 0.03 s, turned from angles into points, in metres.
ANDREWS_END = {
    "D": complex(-0.01563206598475029, 0.0155612140749627),
    "E": complex(-0.034921618394915456, -0.002240841082110967),
    "F": complex(-0.006963039426224058, -0.0007183884386941004),
}


def andrews_error(motion):
    """The furthest that a point is from its published place, in metres."""
    metres = {"m": 1, "mm": 1e-3}[ANDREWS.units]
    return max(abs(motion.path(name)[-1] * metres - at) for name, at in ANDREWS_END.items())


def four_bars_end(count, duration):
    """Where the first top ends up, from the one equation that so many parallelograms reduce to."""

    moment, inertia = count + (count + 1) / 2, count + (count + 1) / 3

    def slope(_, state):
        return state[1], -moment * 9.81 * math.cos(state[0]) / inertia

    solved = solve_ivp(slope, (0, duration), (math.pi / 2, -1), "DOP853", rtol=1e-13, atol=1e-13)
    return cmath.rect(1, solved.y[0, -1])


def double_four_bar():
    """The IFToMM benchmark: five uniform rods of 1 m and 1 kg, with the tops moving at 1 m/s."""
    rods = {name: Link(tuple(name), 1, 1 / 12) for name in ("AP", "BQ", "CR", "PQ", "QR")}
    anchors, tops = {"A": 0, "B": 1, "C": 2}, {"P": 1j, "Q": 1 + 1j, "R": 2 + 1j}
    return drawing(anchors, tops, rods, "m", gravity=(0, -9.81), start=(Spin("AP", -1),))
