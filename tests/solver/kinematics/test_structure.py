"""Freedoms, findings, cycles, and the kinds of input and gear."""

import cmath
import math

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import (
    Actuator,
    Gear,
    Link,
    Linkage,
    LinkworkError,
    Mechanism,
    Part,
    Point,
    Rotary,
    Slider,
)
from linkwork.kinematics.closed_form.pinned import PinnedDyad
from tests.solver.drawings import RPM, drawing, elbow, four_bar, slider_crank

FOUR_BAR = four_bar(20, 70, 60, 80, 1.0)


def wheels(*motors, gears=()):
    inputs = tuple(Rotary(link, link[0], rpm) for link, rpm in motors)
    return drawing({"A": 0, "C": 50}, {"B": 10, "D": 60}, "AB CD", inputs=inputs, gears=gears)


def test_an_empty_drawing_stands_still():
    mechanism = Mechanism(Linkage("mm"))
    assert mechanism.findings == ()
    assert list(mechanism.simulate(steps=2).table()) == ["t [s]"]


@pytest.mark.parametrize(
    ("document", "problem", "parts"),
    [
        (drawing({}, {"A": 0, "B": 9}, "AB"), "Nothing is anchored", "AB"),
        (replace(FOUR_BAR, inputs=()), "Nothing drives", "AB BC DC"),
        (
            drawing({"A": 0}, {"B": 9, "C": 9j}, "AB BC", inputs=FOUR_BAR.inputs),
            "BC can move freely",
            "BC",
        ),
        (replace(FOUR_BAR, inputs=(Rotary("BC", "B", 1),)), "nothing to push against", 0),
        (replace(FOUR_BAR, inputs=(Rotary("AB", "D", 1),)), "is not on AB", 0),
        (replace(FOUR_BAR, inputs=(Rotary("gone", "A", 1),)), "does not exist", 0),
        (replace(FOUR_BAR, sliders=(Slider("C", ("A", "B")),)), "off its slot", 0),
        (replace(FOUR_BAR, sliders=(Slider("C", ("B", "D")),)), "is not held", 0),
        (replace(FOUR_BAR, sliders=(Slider("C", ("A", "D"), 5),)), "too tightly curved", 0),
    ],
)
def test_an_unfinished_drawing_says_what_it_needs(document, problem, parts):
    mechanism = Mechanism(document)
    finding = mechanism.findings[0]
    assert not mechanism.runs
    assert problem in finding.problem
    assert sorted(part.key for part in finding.parts) == (parts.split() if parts else [0])
    with pytest.raises(LinkworkError, match=problem):
        mechanism.simulate()


def test_a_point_that_only_looks_connected_is_flagged():
    document = drawing({"A": 0, "D": 80}, {"B": 20j, "C": 80 + 20j, "E": 40 + 20j}, "AB BC DE")
    (finding,) = (each for each in Mechanism(document).findings if not each.blocks)
    assert finding.parts == (Part("points", "E"), Part("links", "BC"))


def test_moving_one_pin_of_an_extra_bar_locks_the_mechanism():
    points = {"B": 20j, "C": 80 + 20j, "F": 41 + 60j}
    document = drawing({"A": 0, "D": 80, "E": 40 + 40j}, points, "AB BCF DC EF")
    mechanism = Mechanism(replace(document, inputs=FOUR_BAR.inputs))
    assert (mechanism.structure.mobility, mechanism.structure.redundant) == (0, 0)
    assert mechanism.cycle.forward.time == 0
    assert "lock each other" in mechanism.findings[0].problem
    assert len(mechanism.simulate().times) == 1


def test_two_links_across_the_same_pins_and_a_frame_link_are_redundant():
    links = {**FOUR_BAR.links, "twin": Link(("C", "B")), "frame": Link(("A", "D"))}
    mechanism = Mechanism(replace(FOUR_BAR, links=links))
    assert (mechanism.structure.mobility, mechanism.structure.redundant) == (1, 2)
    assert mechanism.simulate().path("C") == pytest.approx(Mechanism(FOUR_BAR).simulate().path("C"))


def test_a_flat_triangle_of_bars_is_rigid():
    middle = (FOUR_BAR.at("B") + FOUR_BAR.at("C")) / 2
    document = replace(
        FOUR_BAR,
        points={**FOUR_BAR.points, "M": Point((middle.real, middle.imag))},
        links={**FOUR_BAR.links, "BM": Link(("B", "M")), "MC": Link(("M", "C"))},
    )
    motion = Mechanism(document).simulate()
    assert motion.path("M") == pytest.approx((motion.path("B") + motion.path("C")) / 2)


def test_motors_that_agree_run_and_motors_that_fight_are_named():
    gear = (Gear(("AB", "CD"), -2),)
    assert Mechanism(wheels(("AB", 30), ("CD", -60), gears=gear)).runs
    (finding,) = Mechanism(wheels(("AB", 30), ("CD", 60), gears=gear)).findings
    assert "fight each other" in finding.problem
    assert {Part("inputs", 0), Part("inputs", 1), Part("gears", 0)} <= set(finding.parts)


def test_a_motor_on_a_fixed_link_is_named():
    document = drawing({"A": 0, "B": 9}, {}, "AB", inputs=FOUR_BAR.inputs)
    assert "one rigid body" in Mechanism(document).findings[0].problem


@pytest.mark.parametrize(
    ("document", "seconds", "closes"),
    [
        (wheels(("AB", 30), ("CD", -45)), 4, True),
        (wheels(("AB", 30), ("CD", 30 * math.sqrt(2))), 40, False),
        (wheels(("AB", 30), gears=(Gear(("AB", "CD"), 1 / 3),)), 6, True),
        (wheels(("AB", 0), ("CD", 0)), 2, True),
    ],
)
def test_a_cycle_lasts_until_the_pose_closes(document, seconds, closes):
    cycle = Mechanism(document).cycle
    assert (cycle.end, cycle.closes) == (pytest.approx(seconds), closes)


def test_a_very_long_run_repeats_its_cycle():
    motion = Mechanism(FOUR_BAR).simulate(1e6, 3)
    assert motion.angle("AB") == pytest.approx(1 + motion.times, abs=1e-8)
    assert motion.path("C") == pytest.approx(elbow(20 * np.exp(1j + 1j * motion.times), 80, 70, 60))


def test_a_cycle_too_long_to_follow_says_so():
    (finding,) = Mechanism(wheels(("AB", 1e5), ("CD", 1))).findings
    assert "are followed" in finding.problem


def test_a_planetary_train_follows_willis():
    sun, planet, ring = 20, 15, 50
    document = drawing(
        {"O": 0},
        {"P": 35},
        {
            "sun": Link(("O",)),
            "arm": Link(("O", "P")),
            "planet": Link(("P",)),
            "ring": Link(("O",)),
        },
        gears=(
            Gear(("sun", "planet"), -sun / planet, "arm"),
            Gear(("planet", "ring"), planet / ring, "arm"),
        ),
        inputs=(Rotary("sun", "O", RPM), Rotary("ring", "O", 0)),
    )
    motion = Mechanism(document).simulate(40, 2)
    assert motion.angle("arm") == pytest.approx(motion.times * sun / (sun + ring))


def test_a_gear_on_a_dyad_counts_whole_turns():
    drag_link = four_bar(50, 60, 55, 20, 1.0)
    document = replace(
        drag_link,
        points={**drag_link.points, "W": Point((0, 200), anchor=True)},
        links={**drag_link.links, "wheel": Link(("W",))},
        gears=(Gear(("DC", "wheel"), -0.3),),
    )
    motion = Mechanism(document).simulate(6 * math.pi, 1)
    assert motion.angle("wheel") == pytest.approx([0, -0.3 * 6 * math.pi])


def test_an_oscillating_motor_goes_out_and_back():
    motor = Rotary("AB", "A", -10, swing=60, phase=0.25)
    motion = Mechanism(replace(FOUR_BAR, inputs=(motor,))).simulate(steps=4)
    assert motion.times[-1] == pytest.approx(2)
    assert np.degrees(motion.angle("AB") - 1) == pytest.approx([0, -30, 0, 30, 0], abs=1e-9)
    assert motion.input_values(0) == pytest.approx([0, -30, 0, 30, 0], abs=1e-9)


def test_an_actuator_pushes_a_bare_pin_along_its_slot():
    document = drawing(
        {"A": 0, "E": 10, "F": 100},
        {"P": 20},
        "",
        sliders=(Slider("P", ("E", "F")),),
        inputs=(Actuator(("A", "P"), 50, 30),),
    )
    motion = Mechanism(document).simulate(steps=8)
    assert motion.path("P") == pytest.approx(45 - 25 * np.cos(np.pi * motion.times))


def test_a_slider_crank_has_its_closed_form_rates():
    motion = Mechanism(slider_crank(20, 70, 0.3)).simulate(steps=50)
    angle = 0.3 + motion.times
    rod = np.sqrt(70**2 - (20 * np.sin(angle)) ** 2)
    speed = -20 * np.sin(angle) * (1 + 20 * np.cos(angle) / rod)
    assert motion.velocity("C")[:, 0] == pytest.approx(speed, abs=1e-9)


def test_a_link_drawn_leftwards_starts_at_plus_180_degrees():
    document = drawing({"A": 0}, {"B": complex(-5, -0.0)}, "AB", inputs=FOUR_BAR.inputs)
    assert Mechanism(document).simulate().table()["AB.angle [deg]"][[0, -1]] == pytest.approx(
        [180, 540]
    )


def test_a_wrong_pose_never_leaves_the_solver(monkeypatch):
    fill = PinnedDyad.fill_if_regular

    def slightly_off(self, values, times):
        regular = fill(self, values, times)
        values[self.joint] += cmath.rect(1e-6, 0.3)
        return regular

    monkeypatch.setattr(PinnedDyad, "fill_if_regular", slightly_off)
    with pytest.raises(LinkworkError, match="could not keep link"):
        Mechanism(FOUR_BAR).simulate()


@pytest.mark.parametrize(("duration", "steps"), [(1, 0), (-1, 9), (math.nan, 9), (1, 10**9)])
def test_an_impossible_request_is_refused(duration, steps):
    with pytest.raises(LinkworkError):
        Mechanism(FOUR_BAR).simulate(duration, steps)
