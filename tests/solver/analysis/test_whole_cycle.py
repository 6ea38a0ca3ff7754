"""The figures of a whole cycle, and the flywheel that is offered."""

import math

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import (
    Force,
    Gear,
    Link,
    LinkworkError,
    Mechanism,
    Rotary,
    Torque,
    TorsionSpring,
    measure,
)
from linkwork.analysis.classical import classical_measures
from linkwork.analysis.run import runs
from linkwork.model.scales import Scale
from tests.solver.drawings import RPM, drawing, four_bar, slider_crank

FLYWHEEL = "Flywheel to add for ±2.5 %"
# 2 N·m against a wheel for one turn in two, as in a four-stroke engine.
FOUR_STROKE = Torque("AB", -2.0, scale=Scale("AB.angle", ((360, 1), (360, 0)), 720))


def value(document, formula):
    return measure(document, formula)[formula]


def offered(document):
    """The values that the offered figures have once they are kept."""
    *_, run = runs(Mechanism(document))
    return {name: value(document, each) for name, each in classical_measures(run).items()}


def wheel(inertia, rpm, *loads, line=None, **parts):
    motor = Rotary("AB", "A", rpm, torque_table=line)
    document = drawing({"A": 0}, {"B": 10}, "AB", inputs=(motor,), loads=loads, **parts)
    return replace(document, links={"AB": Link(("A", "B"), 0, inertia)})


def test_a_mechanism_that_locks_is_measured_from_one_lock_to_the_other():
    reach = math.degrees(math.acos((50**2 + 80**2 - 85**2) / (2 * 50 * 80)))
    document = four_bar(50, 40, 45, 80, 0.2)
    assert value(document, "over_cycle(range(AB.angle))") == pytest.approx(2 * reach)
    assert value(document, "range(AB.angle)") == pytest.approx(reach - math.degrees(0.2))
    assert offered(document) == pytest.approx(offered(four_bar(50, 40, 45, 80, 0.9)), nan_ok=True)


def test_the_flywheel_stores_the_work_of_a_stroke():
    document = slider_crank(40, 100, 0.3, loads=(Force("C", (-200, 0)),))
    assert offered(document)[FLYWHEEL] == pytest.approx(200 * 0.08 / 0.05)  # at 1 rad/s


@pytest.mark.parametrize(("inertia", "wanted"), [(0, 40 * math.pi), (100, 40 * math.pi - 100)])
def test_a_load_of_two_turns_is_measured_over_both(inertia, wanted):
    found = offered(wheel(inertia, RPM, FOUR_STROKE))
    assert found[FLYWHEEL] == pytest.approx(wanted)
    assert found["R.m.s. torque"] == pytest.approx(2**0.5)


def test_a_machine_with_inertia_enough_needs_no_flywheel():
    assert offered(wheel(200, RPM, FOUR_STROKE))[FLYWHEEL] == 0


@pytest.mark.parametrize("rpm", [300.0, -300.0])
def test_the_offered_flywheel_keeps_a_free_run_within_its_limits(rpm):
    """The slider is so heavy that the textbook's swing of work would be a tenth too much."""
    document = slider_crank(40, 100, 0.3, loads=(Force("C", (-20, 0)),))
    points = document.points | {"C": replace(document.points["C"], mass=30.0)}
    crank, motor = Link(("A", "B"), 0, 0.1), replace(document.inputs[0], rpm=rpm)
    document = replace(
        document, points=points, links=document.links | {"AB": crank}, inputs=(motor,)
    )
    crank = replace(crank, inertia=0.1 + offered(document)[FLYWHEEL])
    coasting = replace(motor, torque_table=((0, 0), (1, 0)))
    free = replace(document, links=document.links | {"AB": crank}, inputs=(coasting,))
    speeds = np.abs(Mechanism(free).simulate(0.25, 500).omega("AB"))
    assert np.ptp(speeds) / (speeds.max() + speeds.min()) == pytest.approx(0.025, rel=0.005)
    with pytest.raises(LinkworkError, match="at a steady speed"):
        value(free, "flywheel(AB.omega, 0.05)")


def test_a_typed_flywheel_is_for_the_whole_cycle_of_one_motor():
    flywheel, load = "flywheel(AB.omega, 0.05)", (Force("C", (-20, 0)),)
    assert value(wheel(0, RPM, FOUR_STROKE), flywheel) == pytest.approx(40 * math.pi)
    motors = Rotary("AB", "A", RPM), Rotary("AC", "A", RPM)
    two = drawing({"A": 0}, {"B": 10, "C": 10j}, "AB AC", inputs=motors, loads=load)
    for document in (four_bar(50, 40, 45, 80, 0.2, loads=load), two):
        with pytest.raises(LinkworkError, match="one motor turns at a steady speed"):
            value(document, flywheel)


def test_a_geared_machine_s_idle_stroke_is_not_taken_for_its_cycle():
    """Its slow shaft turns once in 25, against a mean of 20 / 12 N·m."""
    blow = Scale("DC.angle", ((0, 0), (150, 0), (180, 1), (210, 0), (360, 0)), 360)
    document = drawing(
        {"A": 0, "D": 100},
        {"B": 10, "C": 150},
        {"AB": Link(("A", "B"), 0, 0.01), "DC": Link(("D", "C"))},
        inputs=(Rotary("AB", "A", 600.0, torque_table=((0, 20), (600, 0))),),
        gears=(Gear(("AB", "DC"), 1 / 25),),
        loads=(Torque("DC", -20.0, scale=blow),),
    )
    torque = "over_cycle(mean(AB.torque * AB.omega) / mean(AB.omega))"
    assert value(replace(document, duration=3.0), torque) == pytest.approx(20 / 12 / 25, rel=1e-4)
    for short in (document, replace(document, inputs=(Rotary("AB", "A", 600.0),))):
        with pytest.raises(LinkworkError, match="repeat"):
            value(short, torque)


def test_round_off_is_judged_by_the_values_that_make_a_result():
    assert value(four_bar(50, 40, 45, 80, 0.2), "min(max(abs(C.vy)), 3)") == 3  # unbounded, or 3
    assert value(slider_crank(40, 100, 0.3), "max(abs(C.vy))") == 0


@pytest.mark.parametrize(("rpm", "way"), [(0.0, 1), (90.0, 1), (-10.0, 1), (20.0, -1)])
def test_a_motor_s_figures_are_those_of_the_speed_that_it_settles_to(rpm, way):
    """Its line meets the load at 60 rpm, and its run is a fifth of its time constant."""
    line = sorted(((0, 6.0 * way), (120 * way, 0)))
    document = wheel(10.0, rpm * way, Torque("AB", -3.0 * way), line=tuple(line), duration=4.0)
    assert value(document, "over_cycle(mean(AB.omega))") == pytest.approx(way * math.tau, rel=1e-5)


def test_it_settles_over_both_turns_of_its_load():
    document = wheel(5.0, 50.0, FOUR_STROKE, line=((0, 2.0), (120, 0)))
    work = value(document, "over_cycle(mean(AB.torque * AB.omega) * range(t))")
    assert work == pytest.approx(2 * math.tau, rel=1e-4)


def test_with_a_second_freedom_the_run_itself_must_settle():
    document = wheel(0.05, 10.0, Torque("AC", -3.0), line=((0, 6.0), (120, 0)), duration=8.0)
    document = replace(
        document,
        points=document.points | {"C": replace(document.points["B"], at=(0.0, 10.0))},
        links=document.links | {"AC": Link(("A", "C"), 0, 0.05)},
        torsion_springs=(TorsionSpring("AC", "A", 5.0, against="AB", damping=1.0),),
    )
    assert value(document, "over_cycle(mean(AB.omega))") == pytest.approx(math.tau, rel=1e-5)
    heavy = replace(document, links=document.links | {"AC": Link(("A", "C"), 0, 1.0)})
    with pytest.raises(LinkworkError, match="longer duration"):
        value(heavy, "over_cycle(mean(AB.omega))")


@pytest.mark.parametrize(
    ("load", "damping", "words"),
    [
        (-3.0, 3.0, "AB still slipping against AC.* t > 6"),
        (0.0, 0.02, "ends before its motion repeats"),
        (0.0, 0.001, "still slipping.* a longer duration"),  # it dies away, but only in minutes
    ],
)
def test_a_slip_that_lasts_is_told_from_one_that_dies_away(load, damping, words):
    """A fluid coupling slips by its load over its damping. With no load, AC is catching up."""
    document = wheel(0.05, 10.0, Torque("AC", load), line=((0, 6.0), (120, 0)), duration=8.0)
    document = replace(
        document,
        points=document.points | {"C": replace(document.points["B"], at=(0.0, 10.0))},
        links=document.links | {"AC": Link(("A", "C"), 0, 0.05)},
        torsion_springs=(TorsionSpring("AC", "A", 0.0, against="AB", damping=damping),),
    )
    with pytest.raises(LinkworkError, match=words):
        value(document, "over_cycle(mean(AB.omega))")
    if load:
        assert value(document, "mean(AB.omega - AC.omega, t > 6)") == pytest.approx(1.0)


def test_shafts_that_are_geared_through_a_spring_do_not_slip():
    """AF is on the motor's axle, and turns once in 25."""
    document = drawing(
        {"A": 0, "D": 100},
        {"B": 10, "C": 10j, "E": 150, "F": -10},
        {name: Link(tuple(name), 0, 0.01) for name in ("AB", "AC", "DE", "AF")},
        inputs=(Rotary("AB", "A", 600.0, torque_table=((0, 20), (600, 0))),),
        torsion_springs=(TorsionSpring("AC", "A", 5.0, against="AB", damping=1.0),),
        gears=(Gear(("AC", "DE"), -1 / 5), Gear(("DE", "AF"), -1 / 5)),
    )
    with pytest.raises(LinkworkError, match="ends before its motion repeats"):
        value(document, "over_cycle(mean(AB.omega))")


def test_a_motor_that_stalls_or_runs_away_has_no_cycle():
    brake = Torque("AB", -9.0, scale=Scale("AB.omega", ((-0.1, -1), (0.1, 1))))
    with pytest.raises(LinkworkError, match="does not keep turning"):
        value(wheel(1.0, 30.0, brake, line=((0, 0), (1, 0))), "over_cycle(mean(AB.omega))")
    with pytest.raises(LinkworkError, match="no steady speed"):
        value(wheel(1.0, 30.0, line=((0, 1), (1, 1))), "over_cycle(mean(AB.omega))")


def test_a_load_that_skips_a_turn_counts_though_each_turn_ends_at_full_speed():
    """The spring leaves the cycle to the run itself. The blow's mean is 0.2 N·m over two turns."""
    blow = Scale("AB.angle", ((0, 0), (36, 1), (72, 0), (720, 0)), 720)
    document = wheel(0.001, 120.0, Torque("AB", -4.0, scale=blow), line=((0, 6.0), (120, 0)))
    document = replace(
        document,
        duration=7.0,
        points=document.points | {"C": replace(document.points["B"], at=(0.0, 10.0))},
        links=document.links | {"AC": Link(("A", "C"), 0, 0.001)},
        torsion_springs=(TorsionSpring("AC", "A", 5.0, against="AB", damping=0.1),),
    )
    torque = "over_cycle(mean(AB.torque * AB.omega) / mean(AB.omega))"
    assert value(document, torque) == pytest.approx(0.2, rel=0.05)  # the spring's damper adds some
