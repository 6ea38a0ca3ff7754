"""Spline slots and sketches: drawn by clicks or free-hand, and reshaped by their points."""

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import Mechanism
from linkwork.model.base import Part

ROUND = [complex(-20 + 25 * np.exp(1j * a)) for a in np.linspace(0, 6.2, 24)]


@pytest.fixture
def loose(open_window, four_bar):
    """A crank and a coupler whose end C, at (60, 50), is free."""
    links = {name: four_bar.links[name] for name in ("crank", "coupler")}
    points = {name: four_bar.points[name] for name in "ABC"}
    user = open_window(replace(four_bar, links=links, points=points))
    user.key("-", "-")
    return user


@pytest.fixture
def slotted(loose):
    loose.key("U")
    for place in (10 + 50j, 35 + 40j, 60 + 50j, 100 + 30j):
        loose.click(place)
    loose.key("Return", "V")
    return loose


def places(item):
    return [complex(*at) for at in item.through]


def length(document):
    return abs(document.at("C") - document.at("B"))


def test_a_slot_drawn_through_a_joint_guides_it(slotted):
    (slider,), (spline,) = slotted.document.sliders, slotted.document.curves.values()
    assert (slider.point, spline.link, spline.closed) == ("C", None, False)
    path = Mechanism(slotted.document).simulate(steps=36).path("C")
    assert np.abs(spline.curve.offset(path).distance).max() < 1e-8 < np.ptp(path.real) - 20
    slotted.key("Ctrl+Z")
    assert not slotted.document.curves


def test_its_points_move_alone_come_and_go_and_no_link_stretches(slotted):
    before = slotted.document
    old = places(before.curves["curve1"])
    slotted.drag(old[1], 35 + 30j, modifiers="Ctrl")
    new = places(slotted.document.curves["curve1"])
    assert new[1] == pytest.approx(35 + 30j, abs=0.5) and new[::2] == old[::2]
    slotted.context_menu(new[1], "Remove this point")
    slotted.context_menu(slotted.document.curves["curve1"].curve.at(0.85), "Add a point here")
    spline = slotted.document.curves["curve1"]
    assert len(spline.through) == 4 and spline.through[2][0] > 60
    slotted.drag(spline.curve.at(0.12), spline.curve.at(0.12) - 5j)
    moved = slotted.document.curves["curve1"]
    assert np.subtract(places(moved), places(spline)) == pytest.approx([-5j] * 4, abs=0.5)
    assert moved.curve.nearest(slotted.document.at("C")) == pytest.approx(slotted.document.at("C"))
    assert length(slotted.document) == pytest.approx(length(before))


def test_a_slot_may_wait_for_a_joint_to_be_dropped_on_it(loose):
    loose.key("U")
    loose.drag(20 + 10j, 40 + 25j, 70 + 30j, 100 + 20j)
    loose.key("Return", "V")
    assert not loose.document.sliders
    loose.drag(60 + 50j, loose.document.curves["curve1"].curve.at(0.5))
    assert [(each.point, each.curve) for each in loose.document.sliders] == [("C", "curve1")]


def test_a_groove_begun_on_a_link_is_cut_in_it_and_closes_on_its_first_point(loose):
    loose.key("U")
    for place in (15j, -15 + 5j, -8j, 15 + 5j, 15j, -15 + 5j):
        loose.click(place)
    (spline,), (slider,) = loose.document.curves.values(), loose.document.sliders
    assert (spline.link, spline.closed, len(spline.through)) == ("crank", True, 4)
    assert loose.document.at(slider.point) == pytest.approx(-15 + 5j, abs=0.5)


def test_a_sketch_is_a_smooth_stroke_or_corners_that_move_alone(blank):
    blank.key("N")
    blank.drag(*ROUND)
    for place in (30, 70, 70 + 40j, 30):
        blank.click(place)
    ring, triangle = blank.document.sketches
    assert ring.smooth and ring.closed and triangle.closed and not triangle.smooth
    assert np.abs(ring.line + 20) == pytest.approx(25, abs=1)
    blank.key("V")
    blank.drag(70 + 40j, 60 + 30j)
    blank.drag(50, 50 - 20j)
    assert places(blank.document.sketches[1]) == [30, 50 - 20j, 70, 60 + 30j]
    assert blank.context.editor.selection == (Part("sketches", 1),)
