"""Frequency responses of every gauge to every source, and a drawn linkage's ride."""

import numpy as np
import pytest
from msgspec.structs import replace

import linkwork
from linkwork import (
    HalfSine,
    Linkage,
    LinkworkError,
    Mechanism,
    Model,
    Point,
    Rough,
    Sine,
    Slider,
    Spring,
)
from linkwork.model.vibration import Mass, Suspension, Vibration
from linkwork_resources import example

M, K, C = 40.0, 9000.0, 120.0
ZETA, HZ = C / 2 / (K * M) ** 0.5, np.array([0.3, 2.0, 2.4, 11.0])
S = 2j * np.pi * HZ
MOUNTED = Vibration(masses={"m": Mass(M)}, springs=(Suspension(("ground", "m"), K, C),))
RECEPTANCE = 1 / (M * S**2 + C * S + K)
PASSED = (K + C * S) * RECEPTANCE


@pytest.mark.parametrize(
    ("source", "of", "expected", "unit"),
    [
        ("m", "velocity", S * RECEPTANCE, "(m/s)/N"),
        ("m", "acceleration", S**2 * RECEPTANCE, "(m/s²)/N"),
        ("m", "force", PASSED, "N/N"),
        ("ground", "displacement", PASSED, "m/m"),
        ("ground", "travel", PASSED - 1, "m/m"),
        ("ground", "force", -M * S**2 * PASSED, "N/m"),
        ("unbalance on m", "displacement", -(S**2) * RECEPTANCE, "m/(kg·m)"),
        ("unbalance on m", "force", -(S**2) * PASSED, "N/(kg·m)"),
    ],
)
def test_one_mass_has_the_textbook_responses(source, of, expected, unit):
    response = Model(MOUNTED).frequency_response(source, HZ, of)
    for column, name in enumerate(response.outputs):
        assert response.values[:, column] == pytest.approx(expected, rel=1e-9)
        assert response.unit(name) == unit


def test_modal_damping_counts_in_what_all_the_supports_take():
    modal = replace(MOUNTED, springs=(Suspension(("ground", "m"), K),), modal_damping=ZETA)
    for source, expected in (("m", PASSED), ("ground", M * S**2 * PASSED)):
        response = Model(modal).frequency_response(source, HZ, "force")
        assert response.magnitude("all supports") == pytest.approx(np.abs(expected))


def test_each_gauge_has_its_own_peak():
    natural, height = (K / M) ** 0.5 / 2 / np.pi, 1 / (2 * ZETA * (1 - ZETA**2) ** 0.5)
    shift = (1 - 2 * ZETA**2) ** 0.5
    for of, peak in (
        ("displacement", (natural * shift, height / K)),
        ("velocity", (natural, 1 / C)),
        ("acceleration", (natural / shift, height / M)),
    ):
        (found,) = Model(MOUNTED).frequency_response("m", of=of).peaks("m")
        assert found == pytest.approx(peak, rel=1e-4)


def test_two_wheels_meet_the_road_one_after_the_other():
    springs = tuple(Suspension(("road", "m"), K / 2, C / 2, offsets=(x, x)) for x in (1.5, -1.5))
    cart = Vibration(masses={"m": Mass(M, inertia=30)}, springs=springs, road=Rough("A"), speed=12)
    response = Model(cart).frequency_response("road", HZ, "force")
    expected = np.abs(M * S**2 * PASSED * np.cos(np.pi * HZ * 3 / 12))
    assert response.magnitude("all supports") == pytest.approx(expected, abs=1e-6)


def quarter_cars(road):
    """One car, drawn in mm away from its rest, and as a vibration model."""
    heights = {"R": 0, "wheel": 300, "body": 800, "P": 100, "Q": 1500}
    masses = {"wheel": 35.0, "body": 250.0}
    drawn = Linkage(
        "mm",
        points={
            name: Point(
                (0, y), anchor=name not in masses, road=name == "R", mass=masses.get(name, 0)
            )
            for name, y in heights.items()
        },
        sliders=tuple(Slider(name, ("P", "Q")) for name in masses),
        springs=(
            Spring(("R", "wheel"), 160e3, 310, tyre=True, name="tyre"),
            Spring(("wheel", "body"), 16e3, 620, 1500),
        ),
        gravity=(0, -9.81),
        road=road,
        speed=15,
    )
    springs = (
        Suspension(("road", "wheel"), 160e3, tyre=True, name="tyre"),
        Suspension(("wheel", "body"), 16e3, 1500),
    )
    parts = {name: Mass(mass) for name, mass in masses.items()}
    return drawn, Vibration(masses=parts, springs=springs, road=road, speed=15)


@pytest.mark.parametrize(
    "road", [Rough("B"), Sine(0.01, 5), HalfSine(0.02, 2), HalfSine(0.07, 0.6)]
)
def test_a_drawn_car_rides_as_its_vibration_model_does(road):
    drawn, model = quarter_cars(road)
    ours, theirs = Mechanism(drawn).comfort(), Model(model).comfort()
    assert ours.steady == theirs.steady
    assert ours.rms == pytest.approx(theirs.rms, rel=5e-3)
    assert ours.dose == pytest.approx(theirs.dose, rel=5e-3)
    if ours.steady:
        assert ours.tyres["tyre"] == pytest.approx(theirs.tyres["tyre"], rel=5e-3)
        assert ours.tyres["tyre"].static == pytest.approx(285 * 9.81)


def test_a_drawn_car_has_the_same_springs_and_formulas():
    drawn, model = quarter_cars(Rough("B"))
    for of in ("travel", "force"):
        ours, theirs = (
            each.frequency_response("road", HZ, of) for each in (Mechanism(drawn), Model(model))
        )
        assert ours.values == pytest.approx(theirs.values[:, :2], rel=1e-6)
    formulas = "comfort(body)", "gain(road, body)"
    assert linkwork.measure(drawn, *formulas) == pytest.approx(linkwork.measure(model, *formulas))


def test_a_drawn_car_whose_tyre_lifts_follows_a_random_road_as_its_model_does(monkeypatch):
    for name, value in {"SAMPLES": 128, "SPACING": 0.25, "REPEATS_AFTER": 32.0}.items():
        monkeypatch.setattr(f"linkwork.signals.roads.{name}", value)
    monkeypatch.setattr("linkwork.vibration.comfort.REPEATS_AFTER", 32.0)
    drawn, model = quarter_cars(Rough("E", seed=3201))  # which no other test finds in a cache
    ours, theirs = Mechanism(drawn).comfort(), Model(model).comfort()
    assert 3 * theirs.tyres["tyre"].rms > theirs.tyres["tyre"].static
    assert ours.rms == pytest.approx(theirs.rms, rel=5e-3)
    assert ours.tyres["tyre"] == pytest.approx(theirs.tyres["tyre"], rel=5e-3)


def test_a_linkage_with_no_whole_ride_has_no_comfort():
    rest = Mechanism(quarter_cars(Rough("C"))[0]).rest.document
    low = replace(rest.points["Q"], at=(0, rest.at("body").imag + 3))
    with pytest.raises(LinkworkError, match="at a limit"):
        Mechanism(replace(rest, points={**rest.points, "Q": low})).comfort()
    with pytest.raises(LinkworkError, match="needs a ride"):
        Mechanism(linkwork.load(example("engine"))).comfort()
