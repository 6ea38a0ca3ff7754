"""Spline slots, against SciPy's spline."""

import math

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.optimize import brentq

import linkwork
from linkwork import Link, LinkworkError, Mechanism, Point, Rotary, Slider
from linkwork.geometry.splines import spline_through
from tests.solver.drawings import RPM, drawing
from tests.solver.machines import GROOVE, face_cam, scipy_spline, spline

HILL = (-40 + 30j, -15 + 4j, 0j, 20 + 5j, 50 + 45j)


def bead(places, at, **parts):
    document = drawing(
        {}, {"P": at}, {}, curves={"wire": spline(places)}, sliders=(Slider("P", curve="wire"),)
    )
    return replace(document, points={"P": Point((at.real, at.imag), mass=1.0)}, **parts)


@pytest.mark.parametrize(("places", "closed"), [(GROOVE, True), (HILL, False), (GROOVE[::2], True)])
def test_it_is_the_natural_or_periodic_spline_by_chord_length(places, closed):
    theirs, ours = scipy_spline(places, closed), spline_through(places, closed)
    chords = np.linspace(0, theirs.x[-1], 20_001)
    normals = 1j * theirs(chords, 1) / np.abs(theirs(chords, 1))
    offset = ours.offset((theirs(chords) + 2 * normals)[::200])
    assert offset.distance == pytest.approx(2)
    assert offset.normal == pytest.approx(normals[::200])
    lengths = np.cumsum(np.abs(np.diff(theirs(chords))))
    assert ours.length == pytest.approx(lengths[-1])
    assert ours.at(lengths[6999] / lengths[-1]) == pytest.approx(theirs(chords[7000]), abs=1e-5)


def test_a_first_place_that_is_repeated_at_the_end_changes_nothing():
    assert spline_through((*GROOVE, GROOVE[0]), True).line == pytest.approx(
        spline_through(GROOVE, True).line
    )


def test_a_face_cam_lifts_its_pin_to_where_the_groove_crosses_the_slot():
    theirs, times = scipy_spline(GROOVE, True), np.linspace(0.1, 3, 12)
    chords = [
        brentq(lambda u, t=t: (theirs(u) * np.exp(1j * t)).real, 1e-9, theirs.x[3]) for t in times
    ]
    assert Mechanism(face_cam()).at(times).path("Q") == pytest.approx(1j * np.abs(theirs(chords)))


def test_a_pin_stays_on_its_own_turn_of_a_close_spiral():
    turns = np.linspace(0, 6 * math.tau, 145)
    radii = 30 + 0.3 * turns + 2.5 * np.sin(2 * turns)
    document = face_cam(tuple(1j * radii * np.exp(-1j * turns)))
    curves = {"groove": replace(document.curves["groove"], closed=False)}
    mechanism = Mechanism(replace(document, curves=curves))
    assert mechanism.cycle.end == pytest.approx(turns[-1], abs=1e-6)
    assert mechanism.at(turns[:-1]).path("Q") == pytest.approx(1j * radii[:-1])


def test_a_pin_goes_right_round_a_closed_slot_in_the_ground():
    document = drawing(
        {"A": 0},
        {"B": 70j, "P": GROOVE[0]},
        "AB",
        curves={"track": spline(GROOVE, True)},
        sliders=(Slider("P", ("A", "B")), Slider("P", curve="track")),
        inputs=(Rotary("AB", "A", -RPM),),
    )
    mechanism = Mechanism(document)
    assert mechanism.cycle.closes
    assert mechanism.at(np.arange(6) * math.tau / 6).path("P") == pytest.approx(GROOVE)


def test_a_bead_keeps_its_energy_and_swings_by_the_curvature_at_the_bottom():
    valley = (-40 + 30j, -15 + 4j, 0j, 15 + 4j, 40 + 30j)
    theirs, mechanism = (
        scipy_spline(valley, False),
        Mechanism(bead(valley, valley[1], gravity=(0, -10))),
    )
    motion = mechanism.simulate(0.5, 40)
    speeds = np.hypot(*motion.velocity("P").T)
    assert speeds**2 == pytest.approx(2e4 * (4 - motion.path("P").imag), abs=0.05)
    curvature = (theirs(theirs.x[2], 2) / theirs(theirs.x[2], 1) ** 2).imag
    assert mechanism.modes()[0].omega == pytest.approx(math.sqrt(1e4 * curvature), rel=1e-5)


@pytest.mark.parametrize(
    ("places", "words"),
    [
        (
            (0j, 30 + 30j, 15 + 45j, 30j, 30 + 0j),
            r"The curve wire crosses itself at \(15, 7.8\) mm",
        ),
        ((0j, 30 + 30j, 10 + 10j), "crosses itself"),
        ((0j, 30 + 0j, 30j, 0j), "The ends of the curve wire meet"),
        ((0j, 0j), "too few separate points"),
        ((5j, 30 + 5j), "P is 5 mm off its slot"),
    ],
)
def test_a_curve_that_cannot_guide_is_named(places, words):
    with pytest.raises(LinkworkError, match=words):
        Mechanism(bead(places, 0j, gravity=(0, -10))).simulate(1.0)


def test_a_reshaped_groove_takes_its_pin_along_and_a_resized_link_keeps_its_groove():
    document = linkwork.set_value(face_cam(), ["curves", "groove", "through", 0, 1], 44)
    assert (document.at("Q"), document.at("R")) == pytest.approx((44j, 84j))
    longer = linkwork.set_length(document, "B", "A", 25)
    assert np.array(longer.curves["groove"].through) == pytest.approx(
        np.array(document.curves["groove"].through)
    )


@pytest.mark.parametrize("locked", [False, True])
def test_dragging_a_link_turns_its_groove_and_the_pin_stays_in_it(locked):
    document = face_cam()
    links = {name: Link(link.points, locked=locked) for name, link in document.links.items()}
    turned = linkwork.move_points(
        replace(document, links=links), {"B": 15 * np.exp(1j * math.pi / 3)}
    )
    assert turned.at("Q") == pytest.approx(46j)
    assert Mechanism(turned).runs
