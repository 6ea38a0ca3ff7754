"""Coulomb friction, against closed forms and equations reduced by hand."""

import cmath
import math

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.integrate import solve_ivp

from linkwork import (
    Cam,
    Force,
    Gear,
    Link,
    Mechanism,
    Point,
    Rotary,
    Segment,
    Slider,
    Spin,
    Spring,
    Torque,
    load,
    quantities,
)
from linkwork.analysis.findings import examine
from linkwork.model.base import Part
from linkwork.model.edits.parts import change
from linkwork.model.scales import Scale
from linkwork_resources import example
from tests.solver.drawings import RPM, drawing, four_bar, slider_crank

G = 9.81
DOWN = (0, -G)


def bead(start, end, at, radius=None, friction=0.0, anchors=(), **parts):
    """Two kilograms in a slot, in metres."""
    slider = Slider("P", ("E", "F"), radius, friction=friction)
    ends = {"E": start, "F": end, **dict(anchors)}
    links = {"bead": Link(("P",), 2.0)}
    return drawing(ends, {"P": at}, links, "m", sliders=(slider,), gravity=DOWN, **parts)


def rubbing(document, friction, radius, *points):
    for name in points:
        document = change(document, Part("points", name), friction=friction, pin_radius=radius)
    return document


def columns(document, duration=None, steps=60):
    found = quantities(Mechanism(document).simulate(duration, steps))
    return lambda name: found[name].values


def test_a_block_on_a_spring_loses_the_same_each_swing_and_then_never_creeps():
    spring = Spring(("W", "P"), 200, 0.3)
    document = bead(-0.2, 0.12, 0.055, friction=0.1, anchors={"W": -0.3}, springs=(spring,))
    half, band = math.pi / 10, 0.1 * 2 * G / 200
    x = columns(document, 200 * half, 200)("P.x")
    assert x[:4] == pytest.approx([(0.055 - 2 * k * band) * (-1) ** k for k in range(4)], abs=1e-8)
    assert np.ptp(x[4:]) < 1e-15


@pytest.mark.parametrize("degrees", [10, 16.6, 16.8, 40])
def test_a_block_slides_only_down_a_slope_steeper_than_its_friction(degrees):
    slope = math.radians(degrees)
    read = columns(bead(0, cmath.rect(9, -slope), cmath.rect(1, -slope), friction=0.3), 1.0)
    gain = G * max(math.sin(slope) - 0.3 * math.cos(slope), 0)
    assert np.hypot(read("P.x"), read("P.y")) == pytest.approx(1 + gain * read("t") ** 2 / 2)
    held = min(0.3 * math.cos(slope), math.sin(slope))
    assert read("slider 1.along") == pytest.approx(-2 * G * held)
    assert read("slider 1.fx") == pytest.approx(2 * gain * math.cos(slope), abs=1e-9)


def test_a_block_that_cannot_start_is_named():
    for slope, named in ((0.2, True), (0.4, False), (0.0, False)):
        document = bead(0, cmath.rect(900, -slope), cmath.rect(1, -slope), friction=0.3)
        said = [finding.problem for finding in examine(Mechanism(document))[1]]
        assert said == ["It is self-locking as drawn, held by the friction at slider 1"] * named


def test_a_car_that_never_reaches_its_bump_is_not_called_self_locking():
    car = load(example("bounce-and-pitch-car"))
    sliders = tuple(replace(slider, friction=0.1) for slider in car.sliders)
    _, findings = examine(Mechanism(replace(car, sliders=sliders, speed=0.01, duration=1.0)))
    assert [finding.problem for finding in findings] == ["The run ends before the road rises"]


def test_a_block_breaks_away_when_a_growing_push_reaches_its_friction():
    push = Force("P", (10, 0), scale=Scale("t", ((0, 0), (2, 2))))
    read = columns(bead(-1, 9, 0, friction=0.4, loads=(push,)), 2.0)
    since = np.maximum(read("t") - 0.4 * 2 * G / 10, 0)
    assert read("P.x") == pytest.approx(10 / 2 * since**3 / 6, abs=1e-7)


def test_a_bead_in_an_arc_is_pressed_by_its_speed_too():
    start = cmath.rect(1, math.radians(-160))
    document = bead(cmath.rect(1, -3), cmath.rect(1, -0.1), start, radius=1, friction=0.15)
    read = columns(document, 0.9, 9)

    def rates(_, state):
        angle, omega = state
        return omega, -G * math.cos(angle) - 0.15 * (omega**2 - G * math.sin(angle))

    way = solve_ivp(
        rates, (0, 0.9), (cmath.phase(start), 0), t_eval=read("t"), rtol=1e-11, atol=1e-12
    )
    assert np.arctan2(read("P.y"), read("P.x")) == pytest.approx(way.y[0], abs=1e-7)


def test_a_pendulum_s_pin_rubs_by_its_whole_reaction():
    arm = Link(("A", "B"), 3.0, 0.1, centre=(0.5, 0))
    document = drawing({"A": 0}, {"B": 1}, {"arm": arm}, "m", gravity=DOWN)
    read = columns(rubbing(document, 0.3, 0.1, "A"), 0.8, 8)

    def rates(_, state):
        angle, omega = state
        torque = 0.0
        for _ in range(40):
            alpha = (torque - 1.5 * G * math.cos(angle)) / 0.85
            torque = 0.03 * abs(cmath.rect(1.5, angle) * (1j * alpha - omega**2) + 3j * G)
        return omega, alpha

    way = solve_ivp(rates, (0, 0.8), (0, 0), t_eval=read("t"), rtol=1e-11, atol=1e-12)
    assert np.radians(read("arm.angle")) == pytest.approx(way.y[0], abs=1e-7)


def test_a_rotor_runs_down_evenly_and_stays():
    rotor = {"rotor": Link(("A", "B"), 4, 0.02, centre=(0, 0))}
    document = drawing({"A": 0}, {"B": 80}, rotor, gravity=DOWN, start=(Spin("rotor", 7),))
    read, torque = columns(rubbing(document, 0.15, 10, "A"), 3.6), 0.15 * 0.01 * 4 * G
    assert read("rotor.omega") == pytest.approx(np.maximum(7 - torque / 0.02 * read("t"), 0))
    assert read("A on rotor.torque") == pytest.approx(-torque * (read("rotor.omega") > 1e-9))
    assert read("friction loss")[-1] == pytest.approx(0.02 * 7**2 / 2)


def pushed_piston(friction, rod=100):
    document = slider_crank(40, rod, 0.3, loads=(Force("C", (-200, 0)),))
    return change(document, Part("sliders", 0), friction=friction)


def test_a_piston_s_friction_raises_the_side_load_that_causes_it():
    read = columns(pushed_piston(0.25))
    lean, sense = np.abs(np.tan(np.radians(read("BC.angle")))), np.sign(read("C.vx"))
    thrust = 200 / (1 - sense * 0.25 * lean)
    assert read("AB.torque") == pytest.approx(thrust * read("C.vx") / 1000)


def test_self_locking_is_named_and_has_no_effort():
    document = pushed_piston(0.9, rod=45)
    (finding,) = examine(Mechanism(document))[1]
    locking = math.pi + math.asin(45 / 40 * math.sin(math.atan(1 / 0.9))) - 0.3
    assert f"self-locking at {locking:.2f} s" in finding.problem
    read = columns(document)
    lean = np.abs(np.tan(np.radians(read("BC.angle"))))
    assert (np.isnan(read("AB.torque")) == ((0.9 * lean > 1) & (read("C.vx") > 0))).all()


@pytest.mark.parametrize(("pins", "blamed"), [("Z", {"BC", "DC"}), ("ZC", {"C"})])
def test_a_free_motion_blames_only_what_locks_it(pins, blamed):
    document = four_bar(60, 50, 50, 80, 1.5, gravity=DOWN)
    points = {"Z": Point((200, 0), True), "W": Point((260, -10), mass=1.0)}
    points["C"] = replace(document.points["C"], mass=1.0)
    links = document.links | {"ZW": Link(("Z", "W"))}
    document = replace(document, points=document.points | points, links=links)
    limit = Mechanism(rubbing(document, 0.1, 3.0, *pins)).simulate(1.0, 2).limit
    assert limit.time == pytest.approx(math.pi / 2 - 1.5, abs=1e-4)
    assert {part.key for part in limit.parts} == blamed
    assert ("self-locking" in limit.cause) == ("C" in pins)


def test_a_follower_s_guide_rubs_by_the_side_load_of_its_cam():
    program = Segment("cycloidal", 180, 20), Segment("cycloidal", 180, -20)
    document = drawing(
        {"O": 0, "E": 20j, "F": 90j},
        {"Q": 40j},
        {"cam": Link(("O",))},
        inputs=(Rotary("cam", "O", RPM),),
        sliders=(Slider("Q", ("E", "F"), friction=0.3),),
        cams=(Cam(link="cam", about="O", follower="Q", roller=5, program=program),),
        loads=(Force("Q", (0, -100)),),
    )
    read = columns(document, steps=11)
    rising = read("Q.vy") / 1000  # metres for each radian
    slope = rising / (read("Q.y") / 1000)  # the tangent of the pressure angle
    assert read("cam.torque") == pytest.approx(100 * rising / (1 - 0.3 * slope), abs=1e-9)


def test_a_bearing_rubs_by_the_force_between_the_teeth():
    document = drawing(
        {"A": 0, "D": 100},
        {"B": 20, "C": 120},
        "AB DC",
        inputs=(Rotary("AB", "A", RPM),),
        gears=(Gear(("AB", "DC"), -1),),
        loads=(Torque("DC", 3),),
    )
    drag = 0.2 * 0.01 / (0.05 * math.cos(math.radians(20)))
    torque = columns(rubbing(document, 0.2, 10, "A", "D"))("AB.torque")
    assert torque == pytest.approx(3 * (1 + drag) / (1 - drag))


def test_free_gears_slow_and_run_back_against_the_friction_that_their_teeth_cause():
    """Each bearing carries the tooth force N, and resists with μ ρ N. The large wheel drives the
    small one against its torque until both stop, and is then driven by it."""
    small, large, spin, torque, rub = 0.02, 0.3, 5.0, 2.0, 0.3 * 0.02
    document = drawing(
        {"A": 0, "D": 0.3j},
        {},
        {"pinion": Link(("A",), 1.0, small), "wheel": Link(("D",), 4.0, large)},
        "m",
        gears=(Gear(("pinion", "wheel"), -0.5, pressure_angle=25),),
        loads=(Torque("pinion", -torque),),
        start=(Spin("pinion", spin),),
    )
    base = 0.1 * math.cos(math.radians(25))
    slowing, gaining = (
        torque / (small + large / 2 * (base - way * rub) / (2 * base + way * rub))
        for way in (1, -1)
    )
    read = columns(rubbing(document, 0.3, 0.02, "A", "D"), 0.5, 20)
    since = read("t") - spin / slowing
    rates = np.where(since < 0, slowing, gaining)
    assert since[0] < 0 < since[-1]
    assert read("pinion.omega") == pytest.approx(-rates * since, abs=1e-7)
    push = large * rates / 2 / (2 * base - np.sign(since) * rub)
    assert np.abs(read("D on wheel.torque")) == pytest.approx(rub * push)


def test_pins_that_stick_together_hold_the_sum_of_what_each_can():
    """The coupler of a parallelogram is pushed along itself, across a crank that bears the rest."""
    document = drawing({"A": 0, "D": 2}, {"B": 1j, "C": 2 + 1j}, "AB BC DC", "m", gravity=DOWN)
    document = rubbing(change(document, Part("links", "BC"), mass=10.0), 0.1, 0.01, *"ABCD")
    push = Force("B", (1, 0), scale=Scale("t", ((0, 0), (1, 1))))
    read = columns(replace(document, loads=(push,)), 0.4, 400)
    moving = read("t")[np.abs(read("B.vx")) > 1e-12]
    assert moving[0] == pytest.approx(2 * 0.1 * 0.01 * 10 * G, abs=1.5e-3)
    assert np.isnan(read("A on AB.torque")[100]) and np.isfinite(read("A on AB.torque")[-1])


def test_friction_under_a_load_that_nothing_decides_is_named():
    document = four_bar(1, 2, 1, 2, 1.0, gravity=DOWN)
    extra = {"AB2": Link(("A", "B"), 1.0)}
    document = rubbing(replace(document, links=document.links | extra), 0.1, 0.1, "A")
    for each in (document, replace(document, inputs=())):
        assert "friction at A is unknown" in examine(Mechanism(each))[1][0].problem
