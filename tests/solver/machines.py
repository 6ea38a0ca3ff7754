"""Small machines with cams, racks, Geneva wheels and spline slots, and their closed forms."""

import cmath
import math

import numpy as np
from scipy.interpolate import CubicSpline

from linkwork import Cam, Gear, Link, Rack, Rotary, Segment, Slider, Spline
from tests.solver.drawings import RPM, drawing

MOTOR = (Rotary("disc", "A", RPM),)
GROOVE = tuple(
    cmath.rect(radius, math.radians(90 - 60 * step))
    for step, radius in enumerate((40, 46, 55, 50, 38, 35))
)


def rise_and_return(lift, law="cycloidal", span=120):
    dwell = Segment("dwell", 180 - span)
    return Segment(law, span, lift), dwell, Segment(law, span, -lift), dwell


def lift_of(lift, angle, span=120):
    """That of the cycloidal `rise_and_return`, at radians of the cam."""
    up, down = (np.clip((np.degrees(angle) % 360 - start) / span, 0, 1) for start in (0, 180))
    return lift * (up - down - (np.sin(math.tau * up) - np.sin(math.tau * down)) / math.tau)


def tappet(program=None, offset=8, height=40, roller=6, mass=0.0, inputs=MOTOR, **parts):
    """A cam under a follower Q that slides upwards."""
    return drawing(
        {"A": 0, "E": offset + 5j, "F": offset + 160j},
        {"Q": offset + 1j * height, "R": offset + 1j * (height + 40)},
        {"disc": Link(("A",), inertia=mass * 1e-3), "tappet": Link(("Q", "R"), mass)},
        sliders=(Slider("Q", ("E", "F")), Slider("R", ("E", "F"))),
        cams=(Cam("disc", "A", "Q", roller, program or rise_and_return(25)),),
        inputs=inputs,
        **parts,
    )


def rocker(program=None, mass=0.0, inputs=MOTOR, **parts):
    """A cam under a follower Q on an arm, which it swings anticlockwise."""
    return drawing(
        {"A": 0, "D": -70 + 50j},
        {"B": 12, "Q": 4 + 42j},
        {"disc": Link(("A", "B"), inertia=mass * 1e-3), "arm": Link(("D", "Q"), mass)},
        cams=(Cam("disc", "A", "Q", 7, program or rise_and_return(15)),),
        inputs=inputs,
        **parts,
    )


def face_cam(through=GROOVE, mass=0.0, inputs=MOTOR, **parts):
    """A closed groove in a disc, in which the pin Q of an upright tappet runs."""
    return drawing(
        {"A": 0, "E": 5j, "F": 160j},
        {"B": 15, "Q": through[0], "R": through[0] + 40j},
        {"disc": Link(("A", "B"), inertia=mass * 1e-3), "tappet": Link(("Q", "R"), mass)},
        curves={"groove": spline(through, True, "disc")},
        sliders=(Slider("Q", ("E", "F")), Slider("R", ("E", "F")), Slider("Q", curve="groove")),
        inputs=inputs,
        **parts,
    )


def spline(places, closed=False, link=None):
    return Spline(tuple((complex(z).real, complex(z).imag) for z in places), closed, link)


def scipy_spline(places, closed):
    places = np.array([*places, *places[:closed]])
    chords = np.cumsum([0, *np.abs(np.diff(places))])
    return CubicSpline(chords, places, bc_type="periodic" if closed else "natural")


def rack(way=1, radius=12, below=15, mass=0.0, inputs=MOTOR, **parts):
    """A pinion over a bar P–Q, which is `below` its centre if the bar runs along x."""
    e, f, p, q = ((along - 1j * below) * way for along in (-150, 200, -20, 30))
    return drawing(
        {"A": 0, "E": e, "F": f},
        {"P": p, "Q": q},
        {"disc": Link(("A",), inertia=mass * 1e-3), "bar": Link(("P", "Q"), mass)},
        sliders=(Slider("P", ("E", "F")), Slider("Q", ("E", "F"))),
        racks=(Rack("disc", "P", radius),),
        inputs=inputs,
        **parts,
    )


def geneva(slots=4, phase=-98.0, mass=0.0, inputs=MOTOR, **parts):
    return drawing(
        {"A": 0, "D": 60},
        {"C": 85},
        {"disc": Link(("A",), inertia=mass * 1e-3), "wheel": Link(("D", "C"), mass)},
        gears=(Gear(("disc", "wheel"), geneva=slots, phase=phase),),
        inputs=inputs,
        **parts,
    )


MACHINES = (tappet, rocker, face_cam, rack, geneva)
