"""Swings, strokes and time ratios from a few samples, against closed forms."""

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import Link, Mechanism, Point, Rotary, Slider, load
from linkwork.kinematics.measures import stroke
from linkwork.model.base import Part
from linkwork.model.linkage import Linkage
from linkwork_resources import example


def stroke_of(document, kind, key):
    mechanism = Mechanism(document)
    return stroke(mechanism, mechanism.simulate(steps=37), Part(kind, key))


def corner(a, b, opposite):
    return np.arccos((a**2 + b**2 - opposite**2) / (2 * a * b))


def test_a_crank_rocker_turns_back_where_crank_and_coupler_are_in_line():
    document = load(example("four-bar"))
    extent, ratio = stroke_of(document, "links", "rocker")
    between = abs(corner(80, 95, 60) - corner(80, 45, 60))
    assert extent == pytest.approx(corner(80, 60, 95) - corner(80, 60, 45), abs=1e-9)
    assert ratio == pytest.approx((np.pi + between) / (np.pi - between), abs=1e-5)
    assert stroke_of(document, "links", "crank") is None


def test_an_offset_slider_crank():
    places = {"A": (0, 0), "B": (0, 20), "C": (40, -10), "E": (10, -10), "F": (90, -10)}
    document = Linkage(
        "mm",
        points={name: Point(at, anchor=name in "AEF") for name, at in places.items()},
        links={"crank": Link(("A", "B")), "rod": Link(("B", "C"))},
        sliders=(Slider("C", ("E", "F")),),
        inputs=(Rotary("crank", "A", 30),),
    )
    extent, ratio = stroke_of(document, "sliders", 0)
    between = np.arcsin(10 / 30) - np.arcsin(10 / 70)
    assert extent == pytest.approx(np.sqrt(70**2 - 100) - np.sqrt(30**2 - 100), abs=1e-8)
    assert ratio == pytest.approx((np.pi + between) / (np.pi - between), abs=1e-5)


def test_a_reversal_between_samples_is_found():
    document = load(example("four-bar"))
    motor = replace(document.inputs[0], swing=70.0, phase=0.123)
    extent, ratio = stroke_of(replace(document, inputs=(motor,)), "links", "crank")
    assert (np.degrees(extent), ratio) == pytest.approx((70, 1), abs=1e-3)


def test_a_mechanism_that_locks_has_no_time_ratio():
    document = load(example("watt"))
    assert stroke_of(document, "links", document.inputs[0].link).time_ratio is None
