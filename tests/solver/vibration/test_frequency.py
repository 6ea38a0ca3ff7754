import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from linkwork import LinkworkError, load
from linkwork.linear.frequency import frequency_response
from linkwork.linear.system import Contact, LinearSystem
from linkwork.model.road import HalfSine, Rough, Sine
from linkwork.vibration import Model
from linkwork.vibration.comfort import Comfort, weight, weighted_rms
from linkwork_resources import example
from tests.solver.vibration.networks import network, subway_car


def test_ansys_vm90():
    springs = ("ground", "a", 200), ("a", "b", 200), ("b", "ground", 200)
    response = Model(network({"a": 0.5, "b": 0.5}, *springs)).frequency_response("a", [1.5, 4, 6.5])
    assert 200 * response.magnitude("a") == approx([0.82272, 0.51145, 0.58513], abs=5e-5)
    assert 200 * response.magnitude("b") == approx([0.46274, 1.2153, 0.26966], abs=5e-5)


@pytest.mark.parametrize("damping", [0, 0.003, 0.012, 5])
def test_den_hartogs_fixed_points(damping):
    springs = ("ground", "main", 1), ("main", "tuned", 0.05 / 1.05**2, damping)
    model = Model(network({"main": 1, "tuned": 0.05}, *springs))
    response = model.frequency_response("main", np.array([0.896462, 1.049342]) / (2 * np.pi))
    assert response.magnitude("main") == approx(6.403124, rel=3e-5)


def test_the_tuned_damper_example_keeps_the_peak_near_the_fixed_points():
    response = Model(load(example("tuned-mass-damper"))).frequency_response("structure")
    assert 39478 * response.magnitude("structure").max() == approx(6.403124, rel=3e-3)


def test_the_time_response_settles_into_the_frequency_response():
    model = Model(replace(load(example("quarter-car")), road=Sine(0.002, 4), speed=12))
    steady, ride = model.frequency_response("road", 3), model.simulate(20, 1234)
    angle = 6 * np.pi * ride.times[-20:] + np.radians(steady.phase("body"))
    assert ride.displacement("body")[-20:] == approx(
        0.002 * steady.magnitude("body") * np.sin(angle)
    )


def test_an_undamped_phase_falls_by_half_a_turn_at_each_resonance():
    response = Model(subway_car()).frequency_response()
    assert response.phase("body")[[0, -1]] == approx([0, -540], abs=1e-6)
    assert response.table()["body.magnitude [m/m]"][0] == approx(1, abs=0.02)


def test_two_wheels_half_a_wave_apart_cancel():
    one, zero = np.ones(1), np.zeros(1)
    wheels = tuple(Contact(offset, 50 * one, zero, zero, zero) for offset in (0.0, -2.5))
    system = LinearSystem(np.eye(1), np.zeros((1, 1)), 100 * np.eye(1), ("y",), np.eye(1), wheels)
    response = frequency_response(system, "road", [2, 4], speed=10)
    assert response.magnitude("y") == approx([0, 100 / ((8 * np.pi) ** 2 - 100)], abs=1e-9)


@pytest.mark.parametrize(
    ("source", "hz", "cause"),
    [
        ("road", 1, "nothing touches"),
        ("b", 1, "no 'b'"),
        ("a", -1, "zero or more"),
        ("a", 0, "anchor"),
    ],
)
def test_refusals(source, hz, cause):
    with pytest.raises(LinkworkError, match=cause):
        Model(network({"a": 1})).frequency_response(source, hz)


def test_the_peak_against_speed_follows_the_shock_spectrum_of_a_half_sine():
    model = Model(network({"a": 1}, ("road", "a", 4 * np.pi**2), road=HalfSine(1, 1), speed=1))
    ratio = np.array([1.5, 2.5, 5.0])  # of the bump's frequency to the mode's
    expected = 2 * ratio * np.cos(np.pi / 2 / ratio) / (ratio**2 - 1)
    assert model.speed_sweep(2 * ratio)["a.peak y [m]"] == approx(expected, rel=1e-3)
    with pytest.raises(LinkworkError, match="without a road"):
        Model(network({"a": 1})).speed_sweep([1])


@pytest.mark.parametrize(
    ("weighting", "tabulated"),
    [
        ("Wk", [0.4825, 0.5308, 1.039, 0.9884, 0.6373, 0.316]),
        ("Wb", [0.3853, 0.4168, 1.026, 0.9745, 0.7088, 0.395]),
    ],
)
def test_the_weightings_match_the_standards_tables(weighting, tabulated):
    hz = 10 ** np.array([0, 0.3, 0.7, 1, 1.3, 1.6])
    assert np.abs(weight(weighting, hz)) == approx(tabulated, rel=1e-3)


def test_a_sine_sampled_coarsely_is_weighted_in_full():
    sine = np.sin(2 * np.pi * 10**1.6 * np.arange(20_000) / 200)
    assert weighted_rms(sine[:, None], 1 / 200, "Wk") == approx(0.316 / np.sqrt(2), rel=1e-3)


@pytest.mark.parametrize(("damping", "within"), [(1500, 1e-3), (60, 2e-2)])
def test_the_steady_comfort_on_a_random_road_is_that_of_a_long_ride(damping, within):
    springs = ("road", "wheel", 163250), ("wheel", "body", 15825, damping)
    model = Model(network({"wheel": 37.5, "body": 250}, *springs, road=Rough("B"), speed=20))
    lap = model.simulate(2 * 81.92, 100_000).motion[2, 50_000:]
    comfort = model.comfort("Wb")
    assert comfort.steady
    assert list(comfort.rms.values()) == approx(weighted_rms(lap, 81.92 / 50_000, "Wb"), rel=within)


def test_a_nearly_undamped_resonance_is_resolved():
    def squared(damping):
        document = network({"a": 1}, ("road", "a", 1000, damping), road=Rough("A"), speed=20)
        return Model(document).comfort().rms["a"] ** 2

    omega = np.sqrt(1000)
    hz, density = omega / (2 * np.pi), 16e-6 * 0.1**2 * 20
    # White noise of one-sided density S through a sharp resonance has the variance S ω² / (4 c).
    expected = abs(weight("Wk", hz)) ** 2 * omega**4 * density / hz**2 * omega**2 / (4 * 1e-4)
    assert squared(1e-4) == approx(expected, rel=0.01)


def test_an_undamped_model_has_no_steady_comfort():
    with pytest.raises(LinkworkError, match="no steady response"):
        Model(replace(subway_car(), road=Rough("A"))).comfort()


def test_comfort_comes_from_the_run_once_a_tyre_lifts():
    document = load(example("quarter-car"))
    assert Model(replace(document, road=Rough("A"))).comfort().steady
    assert not Model(replace(document, road=Rough("E"), duration=1)).comfort().steady


@pytest.mark.parametrize(
    ("rms", "band"),
    [
        (0.2, "not uncomfortable"),
        (0.55, "a little to fairly uncomfortable"),
        (1.1, "uncomfortable"),
        (1.4, "uncomfortable to very uncomfortable"),
        (3, "extremely uncomfortable"),
    ],
)
def test_comfort_bands(rms, band):
    assert Comfort("Wk", {"seat": rms}, steady=True).table()["comfort"] == [band]
