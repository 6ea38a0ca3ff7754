"""Quantities by name, and mechanical advantage by virtual work."""

import numpy as np
import pytest
from msgspec.structs import replace

import linkwork
from linkwork import Actuator, Force, LinkworkError, Marker, Mechanism, Part, Rotary
from linkwork.analysis.readings import read
from linkwork.analysis.run import runs
from linkwork.dynamics import Forces
from linkwork.kinematics.measures import mechanical_advantage
from linkwork.model.plots import Quantity
from linkwork_resources import example
from tests.solver.drawings import drawing, four_bar, hinged

BOOM = Part("links", "AB")


def last_run(document):
    return list(runs(Mechanism(document)))[-1]


@pytest.mark.parametrize("name", ["engine", "excavator", "four-bar"])
def test_every_column_is_in_the_catalogue_under_its_name(name):
    mechanism = Mechanism(linkwork.load(example(name)))
    motion = mechanism.simulate(steps=12)
    found = linkwork.quantities(motion)
    for header, values in mechanism.table(motion).items():
        series = found[header.rpartition(" [")[0]]
        assert series.header == header
        assert np.array_equal(series.values, values, equal_nan=True)


def test_the_catalogue_has_markers_travel_and_transmission_angles_too():
    document = four_bar(20, 70, 60, 80, 0.0, markers={"tip": Marker((10.0, 0.0), 0.0, "AB")})
    found = linkwork.quantities(Mechanism(document).simulate(steps=4))
    assert found["tip.x"].values == pytest.approx([10, 0, -10, 0, 10])
    assert found["AB.travel"].values == pytest.approx([0, 90, 180, 270, 360])
    assert found["C.transmission"].values[0] == pytest.approx(np.degrees(np.arccos(70 / 120)))
    assert list(found.table("t", "C.vx")) == ["t [s]", "C.vx [mm/s]"]
    with pytest.raises(LinkworkError, match=r"no quantity called AB.omga: did you mean AB.omega"):
        found["AB.omga"]


def boom(cpm):
    """An arm of 100 about A, lifted by a ram from 80 below A."""
    ram = Actuator(("G", "B"), 30, cpm)
    return drawing({"A": 0, "G": -80j}, {"B": 100}, "AB", inputs=(ram,))


def lever_arm(motion):
    """The distance from A to the ram's line."""
    along = motion.path("B") + 80j
    return np.abs((along.conj() * 80j).imag) / np.abs(along)


@pytest.mark.parametrize("cpm", [10, 0])
def test_a_ram_has_its_lever_arm_at_the_ends_of_its_stroke_and_when_held(cpm):
    motion = Mechanism(boom(cpm)).simulate(steps=8)
    assert mechanical_advantage(motion, 0, BOOM) == pytest.approx(lever_arm(motion))


def test_a_plot_calls_it_unbounded_only_where_the_output_stops_by_itself():
    run = last_run(boom(10))
    reading = read(run, Quantity("advantage", BOOM))
    assert reading.curves["ratio"] == pytest.approx(lever_arm(run.motion) / 1000)
    assert (reading.unit, reading.note) == ("N·m per N", "")
    rocker = read(
        last_run(four_bar(20, 70, 60, 80, 1.0)), Quantity("advantage", Part("links", "DC"))
    )
    assert "Unbounded" in rocker.note


@pytest.mark.parametrize("rpm", [0, 7])
def test_among_several_inputs_each_has_the_lever_arm_of_its_own_joint(rpm):
    motors = Rotary("AB", "A", 10), Rotary("BC", "B", rpm, against="AB")
    arm = drawing({"A": 0}, {"B": 50, "C": 50 + 30j}, "AB BC", inputs=motors)
    motion, hand = Mechanism(arm).simulate(2.0, 8), Part("points", "C")
    assert mechanical_advantage(motion, 0, hand) == pytest.approx(1 / np.abs(motion.path("C")))
    assert mechanical_advantage(motion, 1, hand) == pytest.approx(np.full(9, 1 / 30))
    still = read(last_run(arm), Quantity("advantage", BOOM, Part("inputs", 1)))
    assert still.note == "This input does not move it."


def test_a_held_reverser_carries_the_valves_load_by_its_advantage():
    gear = linkwork.load(example("stephenson-valve-gear"))
    motion = Mechanism(replace(gear, loads=(Force("valve", (100.0, 0.0)),))).simulate(steps=12)
    advantage = mechanical_advantage(motion, 1, Part("points", "valve"))
    assert np.abs(Forces(motion).efforts[1]) == pytest.approx(100 / advantage / 1000)


def test_a_parallelogram_has_an_advantage_of_one_even_lying_flat():
    motion = Mechanism(hinged(20j, 80 + 20j, 80)).simulate(steps=8)
    assert mechanical_advantage(motion, 0, Part("links", "DC")) == pytest.approx(np.ones(9), 1e-5)
