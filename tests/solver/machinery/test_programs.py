"""Programs of moves and dwells, against their published factors and closed forms."""

import math

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import Actuator, Forces, Link, LinkworkError, Mechanism, Rotary, Segment, peaks
from linkwork.formats import native
from linkwork.model.motion_laws import travel_of
from linkwork.model.programs import backwards
from linkwork.model.validation import validated
from tests.solver.drawings import drawing

# The greatest speed and acceleration of a unit move in unit time, as cam handbooks list them.
FACTORS = {
    "harmonic": (1.5708, 4.9348),
    "cycloidal": (2.0, 6.2832),
    "polynomial-345": (1.875, 5.7735),
    "modified-sine": (1.7596, 5.5280),
    "modified-trapezoid": (2.0, 4.8881),
}


def table(*program, **keys):
    motor = Rotary("disc", "A", program=program, **keys)
    return drawing({"A": 0}, {"B": 50}, {"disc": Link(("A", "B"), inertia=2.0)}, inputs=(motor,))


@pytest.mark.parametrize("law", FACTORS)
def test_each_law_has_its_published_peaks_and_its_own_derivatives(law):
    travel = travel_of((Segment(law, 2.0, 3.0), Segment("dwell", 1.0)))
    found = [travel(np.linspace(0, 2, 2001), order).max() * 2**order / 3 for order in (1, 2)]
    assert found == pytest.approx(FACTORS[law], abs=1e-4)
    assert travel(np.array([0, 1, 2, 2.5, 3, 7])) == pytest.approx([0, 1.5, 3, 3, 3, 7.5])
    times = np.linspace(0.01, 1.99, 40)
    for order in range(3):
        slopes = (travel(times + 1e-6, order) - travel(times - 1e-6, order)) / 2e-6
        assert travel(times, order + 1) == pytest.approx(slopes, abs=1e-6)


@pytest.mark.parametrize("law", FACTORS)
def test_a_way_out_and_back_is_the_same_as_its_program(law):
    def ram(**keys):
        drive = Actuator(("D", "B"), **keys)
        document = drawing({"A": 0, "D": 80}, {"B": 50j}, "AB", inputs=(drive,))
        return Mechanism(native.loads(native.dumps(document))).simulate(steps=17).paths

    program = Segment(law, 1.5, 9), Segment(law, 1.5, -9)
    assert ram(stroke=9, cpm=20, law=law) == pytest.approx(ram(program=program))


def test_a_ramp_runs_up_evenly_to_the_speed_that_follows():
    document = table(Segment("ramp", 2), Segment("linear", 1, 180), Segment("ramp", 4))
    motion = Mechanism(document).at([1, 2.5, 5, 7])
    assert motion.omega("disc") == pytest.approx(np.pi * np.array([0.5, 1, 0.5, 0]), abs=1e-12)
    assert np.degrees(motion.angle("disc")) == pytest.approx([45, 270, 630, 720])
    assert Forces(motion).efforts[0][:3] == pytest.approx([np.pi, 0, -np.pi / 2])


def test_only_a_jump_in_speed_makes_the_torque_unbounded():
    def torque(law):
        document = table(Segment(law, 1, 90), Segment("dwell", 1))
        return peaks(Mechanism(document).simulate(steps=3200), "disc.torque")["disc.torque"]

    assert torque("cycloidal") == pytest.approx(2 * math.tau * math.pi / 2)
    assert torque("linear") == math.inf


@pytest.mark.parametrize("shape", [lambda t: 40 * np.sin(t), lambda t: 3 * t**2])
def test_a_measured_table_gives_the_rates_of_what_was_measured(shape):
    times = np.linspace(0, math.tau, 121)
    rows = tuple(zip((times + 5).tolist(), (shape(times) + 7).tolist(), strict=True))
    travel, between = travel_of((Segment("measured", math.tau, table=rows),)), times[:-1] + 0.02
    bends = (shape(between + 1e-3) - 2 * shape(between) + shape(between - 1e-3)) / 1e-6
    assert travel(between) == pytest.approx(shape(between), abs=1e-5)
    assert travel(between, 2) == pytest.approx(bends, abs=0.02)


def measured(times, heights):
    rows = tuple(zip(times.tolist(), heights.tolist(), strict=True))
    return travel_of((Segment("measured", times[-1], table=rows),))


@pytest.mark.parametrize("scatter", [0, 0.02])
def test_a_loggers_rounding_and_scatter_are_not_taken_for_acceleration(scatter):
    times = np.linspace(0, math.tau, 3000)
    noise = np.pad(np.random.default_rng(0).normal(0, scatter, len(times) - 2), 1)
    travel = measured(times, np.round(40 * np.sin(times) + noise, 2))
    assert travel(times) == pytest.approx(40 * np.sin(times), abs=0.02)
    assert travel(times, 2) == pytest.approx(-40 * np.sin(times), abs=3)


@pytest.mark.parametrize(("rows_to_a_wave", "rise"), [(2, 0), (3, 0), (5, 1), (16, 1)])
def test_a_wave_that_was_really_measured_is_followed_through_every_row(rows_to_a_wave, rise):
    times = np.arange(241.0)
    heights = rise * times + np.cos(math.tau * times / rows_to_a_wave) - 1
    assert measured(times, heights)(times) == pytest.approx(heights, abs=1e-9)


def test_a_program_backwards_retraces_itself():
    rows = (0.0, 0.0), (1.0, 0.5), (1.5, 2.0), (4.0, 3.0)
    program = (
        Segment("ramp", 1),
        Segment("measured", 2, table=rows),
        Segment("modified-sine", 1, -2),
    )
    times, there = np.linspace(0, 4, 30), travel_of(program)
    assert travel_of(backwards(program))(times) == pytest.approx(there(4 - times) - there.advance)


def test_a_long_dwell_is_not_taken_for_a_cycle():
    mechanism = Mechanism(table(Segment("dwell", 100), Segment("cycloidal", 1e-3, 90)))
    assert mechanism.cycle.cut_short and not mechanism.repeats


def test_a_pose_goes_on_with_the_rest_of_its_program():
    mechanism = Mechanism(table(Segment("cycloidal", 0.7, 60), Segment("dwell", 0.4)))
    later = Mechanism(mechanism.at([1.4]).document_at(0))
    assert mechanism.cycle.end == pytest.approx(6.6)
    assert later.at([0.3, 2]).paths == pytest.approx(mechanism.at([1.7, 3.4]).paths)


@pytest.mark.parametrize(
    ("segment", "keys", "words"),
    [
        (Segment("dwell", 1, 5), {}, "segment 1 of input 1 has a move"),
        (Segment("measured", 1), {}, "two rows or more"),
        (Segment("measured", 1, table=((0, 0), (2, 1), (1, 2))), {}, "out of order at row 3"),
        (Segment("linear", 1, 5), {"rpm": 3.0}, "has `program` and `rpm`"),
        (Segment("linear", 1, 5), {"swing": 3.0}, "both a swing and a program"),
    ],
)
def test_a_program_that_makes_no_sense_is_named(segment, keys, words):
    with pytest.raises(LinkworkError, match=words):
        validated(table(segment, **keys))


def test_an_input_needs_a_speed_or_a_program():
    with pytest.raises(LinkworkError, match="missing key: give it either `rpm`, or `program`"):
        validated(replace(table(), inputs=(Rotary("disc", "A"),)))


def test_the_rows_of_all_its_measured_segments_count_together(monkeypatch):
    monkeypatch.setattr("linkwork.limits.TABLE_ROWS", 4)
    measured = Segment("measured", 1.0, table=((0.0, 0.0), (1.0, 90.0)))
    validated(table(measured, measured))
    with pytest.raises(LinkworkError, match="more rows than the limit of 4"):
        validated(table(measured, measured, measured))
