"""Small designs with parameters, and their closed forms."""

import numpy as np
from msgspec.structs import replace

from linkwork import Goal, Mass, Parameter, Suspension, Vibration
from tests.solver.drawings import four_bar


def designed(document, measures=(), goal=None, **parameters):
    """Each parameter is a `Parameter`, or two letters for the length between those points."""
    named = {k: side(each) if isinstance(each, str) else each for k, each in parameters.items()}
    return replace(document, parameters=named, measures=dict(measures), goal=goal)


def side(ends, *bounds, **keys):
    """`ends` is like "AB", or "AB CD" for two lengths."""
    return Parameter(tuple(("length", *each) for each in ends.split()), *bounds, **keys)


def at(*path, bounds=(), **keys):
    return Parameter((path,), *bounds, **keys)


def wiper(aim="worst", *conditions, **parameters):
    """A four-bar on a ground of 100."""
    measures = {"swing": "range(DC.angle)", "worst": "90 - max(abs(transmission(C) - 90))"}
    usual = {"a": side("AB", 10, 45), "b": side("BC", 40, 160), "c": side("DC", 30, 120)}
    goal = Goal(maximise=aim, subject_to=conditions)
    return designed(four_bar(20, 90, 70, 100, 1), measures, goal, **parameters or usual)


def opposite(one, two, third):
    """The angle in degrees between two sides of a triangle."""
    return np.degrees(np.arccos((one**2 + two**2 - third**2) / (2 * one * two)))


def swing(a, b, c, d=100):
    return opposite(c, d, b + a) - opposite(c, d, b - a)


def worst(a, b, c, d=100):
    return 90 - np.maximum(*(np.abs(opposite(b, c, d + way * a) - 90) for way in (-1, 1)))


def oscillator(goal=None, **parameters):
    """One kilogram on 400 N/m."""
    model = Vibration(masses={"m": Mass(1.0)}, springs=(Suspension(("ground", "m"), 400.0, 2.0),))
    return designed(model, {"peak": "gain(m, m)", "pitch": "hz(1)"}, goal, **parameters)


def peak(k, c):
    """That of the oscillator, in m/N."""
    return 1 / (c * np.sqrt(k - c**2 / 4))
