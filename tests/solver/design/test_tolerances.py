"""Tolerances against derivatives by hand."""

import math

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import Bands, LinkworkError, Parameter, monte_carlo, set_parameters, tolerance
from tests.solver.design.designs import at, designed, oscillator, peak, side, swing, wiper
from tests.solver.drawings import four_bar, slider_crank

ENGINE = designed(
    slider_crank(30, 100, 1, offset=12),
    {"outer": "max(C.x)"},
    r=side("AB", tolerance=0.05),
    l=side("BC", tolerance=0.1),
    e=Parameter((("points", "E", "at", 1), ("points", "F", "at", 1)), tolerance=0.2),
)
OUTER = math.sqrt(130**2 - 12**2)


def toggle(coupler):
    """It locks with a coupler below 50."""
    return set_parameters(wiper(b=side("BC", tolerance=0.1)), {"b": coupler})


def test_the_dead_centre_of_an_offset_slider_crank():
    found = tolerance(ENGINE)["outer"]
    effects = np.array([0.1 * 130, 0.05 * 130, 0.2 * 12]) / OUTER
    assert found.value == pytest.approx(OUTER) and found.unit == "mm" and not found.doubt
    assert found.sensitivity == pytest.approx(
        {"r": 130 / OUTER, "l": 130 / OUTER, "e": -12 / OUTER}
    )
    assert (found.worst, found.rss) == pytest.approx((effects.sum(), np.linalg.norm(effects)))
    assert [*found.shares] == ["l", "r", "e"]
    assert [*found.shares.values()] == pytest.approx(effects / effects.sum())
    assert found.highest == pytest.approx(math.sqrt(130.15**2 - 11.8**2))


def test_a_vibration_model():
    found = tolerance(oscillator(k=at("springs", 0, "stiffness", tolerance=20)))
    assert found["pitch"].worst == pytest.approx(20 / (4 * math.pi * 20))
    assert found["peak"].sensitivity["k"] == pytest.approx(-peak(400, 2) / (2 * 399), rel=1e-5)


def test_a_measure_with_no_bound_has_no_spread():
    undamped = set_parameters(oscillator(c=at("springs", 0, "damping", tolerance=1)), {"c": 0})
    stiff = replace(undamped, parameters={"k": at("springs", 0, "stiffness", tolerance=20)})
    for document in undamped, stiff:
        found = tolerance(document)["peak"]
        assert found.value == math.inf and math.isnan(found.worst) and found.doubt


def test_first_order_is_doubted_near_a_toggle_and_where_it_sees_nothing():
    assert not tolerance(toggle(60))["swing"].doubt
    near = tolerance(toggle(50.11))["swing"]
    assert near.doubt.startswith("At the limits it changes by")
    assert near.highest == pytest.approx(swing(20, 50.01, 70))
    assert tolerance(toggle(50.05))["swing"].doubt.startswith(
        "Within the tolerances a design locks"
    )
    level = replace(set_parameters(ENGINE, {"e": 0}), parameters={"e": ENGINE.parameters["e"]})
    assert tolerance(level)["outer"].doubt.startswith("At the limits it changes by -0.000154 to 0")


def test_monte_carlo_has_the_spread_of_the_root_sum_square_and_is_seeded():
    found, rss = monte_carlo(ENGINE, 4000), tolerance(ENGINE)["outer"].rss
    cut = 0.9866  # of a normal distribution's deviation is left, within three of them
    assert found.statistics("outer")["deviation"] == pytest.approx(cut * rss / 3, rel=0.04)
    assert found.failed == 0 and np.abs(found.parameters["l"] - 100).max() <= 0.1
    runs = [monte_carlo(ENGINE, 20, seed).measures["outer"].tolist() for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


def test_monte_carlo_counts_the_designs_that_lock():
    found = monte_carlo(toggle(50.05), 60, even=True)
    assert (found.works == (found.parameters["b"] > 50)).all()
    assert found.failed == np.mean(found.parameters["b"] < 50) == pytest.approx(0.25, abs=0.15)


def test_bands_round_a_trace_and_a_series():
    times, bands = np.linspace(0, 2 * np.pi, 73), Bands(ENGINE)
    outer, inner = bands.trace("B", times).edges()
    assert np.abs(outer[1:-1]) == pytest.approx(30.05)
    assert np.abs(inner[1:-1]) == pytest.approx(29.95)
    band, angle = bands.series("C.x", times), times + 1
    rise = 30 * np.sin(angle) - 12
    run = np.sqrt(100**2 - rise**2)
    shifts = np.array(
        [0.05 * (np.cos(angle) - rise * np.sin(angle) / run), 10 / run, 0.2 * rise / run]
    )
    assert band.shifts == pytest.approx(shifts, abs=1e-6) and not band.doubtful.any()
    assert band.edges(rss=True)[1] - band.nominal == pytest.approx(
        np.linalg.norm(shifts, axis=0), abs=1e-6
    )


def test_a_band_is_doubtful_from_where_a_design_locks():
    times = np.linspace(0, 6, 61)
    doubtful = Bands(toggle(50.05)).series("DC.angle", times).doubtful
    assert not doubtful[:15].any() and doubtful[22:].all()


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (wiper(), "No parameter has a tolerance"),
        (replace(ENGINE, measures={}), "no measure"),
        (toggle(49), "design itself locks"),
        (
            designed(four_bar(20, 70, 60, 80, 1), arm=side("AB DC", tolerance=1)),
            "length D–C is not",
        ),
    ],
)
def test_bad_input_is_named(document, words):
    with pytest.raises(LinkworkError, match=words):
        tolerance(document)
