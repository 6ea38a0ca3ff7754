"""Change points, dead centres and locks, against closed forms."""

import cmath
import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from linkwork import Actuator, Link, LinkworkError, Mechanism, Part, Point, Rotary, Slider
from tests.solver.drawings import (
    RPM,
    drawing,
    elbow,
    four_bar,
    hinged,
    mapped,
    paths,
    slider_crank,
    stretch,
    triad,
)

few = settings(max_examples=12)
angles = st.floats(0.01, 3.13) | st.floats(-3.13, -0.01)
turns = st.floats(0, 6.28).map(lambda angle: cmath.rect(1, angle))
roundings = st.sampled_from([None, 6])


def parallelogram(angle, crank=20, ground=80):
    b = cmath.rect(crank, angle)
    return hinged(b, b + ground, ground)


@few
@given(angles | st.sampled_from([0, math.pi]), st.floats(15, 150), turns, roundings)
@example(math.pi / 3, 20, 1, None)
@example(0, 20, 1, 6)
def test_a_parallelogram_stays_one(angle, crank, turn, decimals):
    motion = Mechanism(mapped(parallelogram(angle, crank), turn, 7j, decimals)).simulate(13, 600)
    arm = turn * crank * np.exp(1j * (angle + motion.times))
    slack = 1e4 if decimals else 1
    assert motion.limit is None
    assert np.abs(motion.path("C") - (7j + 80 * turn + arm)).max() < 1e-7 * slack
    assert np.abs(motion.omega("DC") - 1).max() < 1e-6 * slack
    assert np.abs(motion.alpha("DC")).max() < 1e-4 * slack


@few
@given(angles, turns, roundings)
def test_a_kite_needs_two_turns(angle, turn, decimals):
    def apex(crank_angle):
        half = crank_angle / 2
        return (40 * np.cos(half) + np.sqrt(80**2 - (40 * np.sin(half)) ** 2)) * np.exp(1j * half)

    kite = hinged(cmath.rect(40, angle), apex(angle), 40)
    mechanism = Mechanism(mapped(kite, turn, 0, decimals))
    motion = mechanism.simulate(steps=720)
    assert mechanism.cycle.closes
    assert mechanism.cycle.end == pytest.approx(4 * math.pi)
    within = 1e-3 if decimals else 1e-7
    assert np.abs(motion.path("C") - turn * apex(angle + motion.times)).max() < within


@few
@given(st.floats(-1.5, 1.5), turns, roundings)
def test_an_isosceles_slider_passes_through_the_centre(angle, turn, decimals):
    motion = Mechanism(mapped(slider_crank(30, 30, angle), turn, 0, decimals)).simulate(7, 500)
    expected = turn * 60 * np.cos(angle + motion.times)
    assert np.abs(motion.path("C") - expected).max() < (1e-3 if decimals else 1e-7)


@few
@given(st.floats(-5.5, -2), st.floats(0.3, 2.8))
def test_a_near_parallelogram_keeps_its_elbow(exponent, angle):
    rocker = 20 + 80 * 10**exponent
    motion = Mechanism(four_bar(20, 80, rocker, 80, angle)).simulate(7, 700)
    expected = elbow(20 * np.exp(1j * (angle + motion.times)), 80, 80, rocker)
    assert motion.limit is None
    assert np.abs(motion.path("C") - expected).max() < 1e-7


@few
@given(st.floats(-5.5, -1), st.floats(-2, 2))
def test_a_lock_is_found_both_ways_however_narrow(exponent, angle):
    reach = 130 - 100 * 10**exponent
    cycle = Mechanism(four_bar(30, 75, reach - 75, 100, angle)).cycle
    locked = math.acos((30**2 + 100**2 - reach**2) / (2 * 30 * 100))
    assert cycle.forward.time == pytest.approx(locked - angle, abs=1e-7)
    assert cycle.backward.time == pytest.approx(-locked - angle, abs=1e-7)
    assert set(cycle.forward.parts) == {Part("links", "BC"), Part("links", "DC")}


def test_the_rows_end_before_a_lock_and_the_lock_itself_can_be_shown():
    mechanism = Mechanism(four_bar(50, 40, 60, 80, 1.0))
    locked = math.acos((50**2 + 80**2 - 100**2) / 8000) - 1
    motion = mechanism.simulate(2, 100)
    assert len(motion.times) == math.floor(locked / 0.02) + 1
    at_lock = mechanism.at(mechanism.cycle.end)
    assert abs(at_lock.path("B")[0] - 80) == pytest.approx(100)
    assert np.isnan(at_lock.velocity("C")).all()
    assert np.isfinite(at_lock.velocity("B")).all()
    with pytest.raises(LinkworkError, match="runs only from"):
        mechanism.at(locked + 0.01)


@pytest.mark.parametrize("decimals", [None, 6])
@pytest.mark.parametrize("way", [1, -1])
def test_drawn_at_a_dead_centre_it_rocks_the_way_that_it_can(way, decimals):
    b = cmath.rect(50, locked := math.acos((50**2 + 80**2 - 100**2) / 8000))
    document = mapped(hinged(b, b + (80 - b) * 0.4, 80, way * RPM), decimals=decimals)
    first, second = (Mechanism(replace(document, branch=branch)) for branch in (0, 1))
    assert first.branches == 2
    assert first.structure.mobility == 1
    span = (-2 * locked, 0) if way == 1 else (0, 2 * locked)
    assert (first.cycle.start, first.cycle.end) == pytest.approx(span, abs=1e-6)
    elbows = {complex(np.round(m.at(-way * locked).path("C")[0], 3)) for m in (first, second)}
    assert elbows == {complex(np.round(elbow(50, 80, 40, 60, side), 3)) for side in (1, -1)}


def test_the_file_keeps_the_other_branch_of_a_change_point():
    motion = Mechanism(replace(parallelogram(0), branch=1)).simulate(1, 10)
    crossed = elbow(20 * np.exp(1j * motion.times[1:]), 80, 80, 20, -1)
    assert motion.path("C")[1:] == pytest.approx(crossed)


def test_a_kite_drawn_folded_still_runs():
    motion = Mechanism(hinged(40, 120, 40)).simulate(1, 10)
    assert motion.limit is None
    assert np.angle(motion.path("C")) == pytest.approx(motion.times / 2, abs=1e-7)


@pytest.mark.parametrize("decimals", [None, 6])
@pytest.mark.parametrize("angle", [0, 1])
def test_a_row_of_parallelograms_crosses_its_change_points_together(angle, decimals):
    arm = cmath.rect(20, angle)
    anchors = {"A": 0, "D": 50, "E": 110, "G": 150}
    tips = {tip: anchors[base] + arm for tip, base in zip("BCFH", anchors, strict=True)}
    row = drawing(anchors, tips, "AB BC DC CF EF FH GH", inputs=(Rotary("AB", "A", RPM),))
    motion = Mechanism(mapped(row, cmath.rect(1, 0.3), 0, decimals)).simulate(7, 300)
    assert motion.limit is None
    assert motion.angle("GH") == pytest.approx(motion.angle("AB"), abs=1e-4)


@settings(max_examples=5)
@given(st.floats(0.2, 1.3), turns)
def test_rounding_does_not_build_up_through_a_scissor_lift(angle, turn):
    rise, points, links = cmath.rect(100, angle), {}, {}
    for k in range(7):
        level = 1j * k * rise.imag
        points |= {f"L{k}": level, f"R{k}": level + rise.real, f"M{k}": level + rise / 2}
        links |= {f"{a}{k}": Link((f"{a}{k}", f"M{k}", f"{b}{k + 1}")) for a, b in ("LR", "RL")}
    del points["M6"], links["L6"], links["R6"]
    lift = drawing(
        {"E": -300, "F": 300, "L0": points.pop("L0")},
        points,
        links,
        inputs=(Rotary("L0", "L0", RPM),),
        sliders=(Slider("R0", ("E", "F")),),
    )
    motion = Mechanism(mapped(lift, turn, 0, 6)).simulate(6.3, 100)
    assert motion.limit is None
    assert np.abs(motion.angle("L5", "L0")).max() < 1e-4


@pytest.mark.parametrize("decimals", [None, 6])
@pytest.mark.parametrize(("third", "angle"), [(40 + 40j, 1), (40 + 40j, 0), (30, 1), (30, 0)])
def test_an_extra_parallel_bar_is_redundant(third, angle, decimals):
    arm = cmath.rect(20, angle)
    document = drawing(
        {"A": 0, "D": 80, "E": third},
        {"B": arm, "C": 80 + arm, "F": third + arm},
        "AB BCF DC EF",
        inputs=(Rotary("AB", "A", RPM),),
    )
    mechanism = Mechanism(mapped(document, cmath.rect(1, 0.7), 0, decimals))
    motion = mechanism.simulate(7, 200)
    assert (mechanism.structure.mobility, mechanism.structure.redundant) == (1, 1)
    assert motion.limit is None
    assert motion.angle("EF") == pytest.approx(motion.angle("AB"), abs=1e-4)


def test_a_motor_that_turns_back_at_a_dead_centre_retraces_its_way():
    swing = math.acos((50**2 + 80**2 - 100**2) / 8000) - 1
    motor = Rotary("AB", "A", RPM, swing=math.degrees(swing))
    motion = Mechanism(replace(four_bar(50, 40, 60, 80, 1.0), inputs=(motor,))).simulate(steps=40)
    assert motion.limit is None
    assert motion.path("C") == pytest.approx(motion.path("C")[::-1], abs=1e-4)


@pytest.mark.parametrize("overrun", [1e-3, 1.0])
def test_an_end_stop_locks_even_between_samples(overrun):
    mechanism = Mechanism(slider_crank(20, 70, 0.005, ends=(50 + overrun, 200)))
    x = 50 + overrun
    locked = math.acos((x**2 + 20**2 - 70**2) / (40 * x))
    assert mechanism.cycle.forward.time == pytest.approx(locked - 0.005, abs=1e-7)
    assert Part("sliders", 0) in mechanism.cycle.forward.parts


def test_a_slider_may_just_touch_both_stops():
    assert Mechanism(slider_crank(20, 70, 0, ends=(50, 90))).cycle.closes


def test_a_curved_slot_ends_where_its_arc_does():
    ends = {"E": cmath.rect(40, -0.5), "F": cmath.rect(40, 0.8)}
    document = drawing(
        {"A": 0, "O": 10, **ends},
        {"T": 100, "P": 40},
        "OT",
        sliders=(Slider("P", ("E", "F"), 40), Slider("P", ("O", "T"))),
        inputs=(Rotary("OT", "O", RPM),),
    )
    cycle = Mechanism(document).cycle
    expected = [cmath.phase(end - 10) for end in ends.values()]
    assert [cycle.start, cycle.end] == pytest.approx(expected, abs=1e-8)


def test_an_actuator_locks_when_the_arm_is_straight():
    document = drawing({"A": 0, "R": 30}, {"P": 40j}, "AP", inputs=(Actuator(("R", "P"), 40, 30),))
    assert Mechanism(document).cycle.end == pytest.approx(0.5, abs=1e-7)


def test_a_triad_locks_where_its_three_legs_meet_in_a_point():
    mechanism = Mechanism(triad(9.1))
    at = {name: path[0] for name, path in paths(mechanism.at(mechanism.cycle.end)).items()}
    lines = [(at[b] - at[a], (at[a].conjugate() * at[b]).imag) for a, b in ("BH", "DG", "FI")]
    matrix = np.array([(d.real / abs(d), d.imag / abs(d), m / abs(d) / 50) for d, m in lines])
    assert abs(np.linalg.det(matrix)) < 1e-3
    assert stretch(mechanism.document, at) < 1e-8


def test_a_distant_anchor_changes_nothing():
    near = four_bar(20, 80, 20.001, 80, 1.0)
    far = replace(near, points={**near.points, "Z": Point((1e9, 0), anchor=True)})
    far = replace(far, links={**far.links, "frame": Link(("A", "Z"))})
    assert Mechanism(far).simulate().path("C") == pytest.approx(
        Mechanism(near).simulate().path("C")
    )


def lever(pivot, offset=0.0):
    """A crank of 30 in the long slot of a lever, which passes `offset` from the lever's pivot."""
    b = cmath.rect(30, 0.87)
    way = cmath.rect(190, cmath.phase(b - pivot) - math.asin(offset / abs(b - pivot)))
    parts = {"inputs": (Rotary("AB", "A", RPM),), "sliders": (Slider("B", ("E", "F")),)}
    return drawing({"A": 0, "D": pivot}, {"B": b, "E": b - way, "F": b + way}, "AB DEF", **parts)


@pytest.mark.parametrize("gap", [0.01, -0.01])
def test_a_lever_whips_round_where_the_pin_just_misses_its_pivot(gap):
    motion = Mechanism(lever(-30 - gap)).simulate()
    assert motion.limit is None
    way = motion.path("B") + 30 + gap
    assert (motion.path("F") - motion.path("E")) / 380 == pytest.approx(way / abs(way))


def test_an_offset_lever_goes_smoothly_through_its_change_point():
    motion = Mechanism(lever(-50, 20)).simulate(4, 50)
    arm, past = motion.path("B") + 50, motion.times + 0.87 > math.pi
    aside = np.arcsin(20 / abs(arm))
    way = arm / abs(arm) * np.exp(-1j * np.where(past, math.pi - aside, aside))
    assert (motion.path("F") - motion.path("E")) / 380 == pytest.approx(way)
