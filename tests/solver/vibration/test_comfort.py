import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from linkwork import LinkworkError
from linkwork.model.road import HalfSine, Measured, Rough, Sine, Step
from linkwork.model.vibration import Harmonic, Mass, Pulse
from linkwork.vibration import Model, riding
from linkwork.vibration.comfort import Comfort
from linkwork.vibration.weighting import weight, weighted
from tests.solver.vibration.networks import half_sine, integrate, network, subway_car


def weighted_rms(accelerations, step, weighting):
    """Of each column, taken as one period."""
    gains = np.abs(weight(weighting, np.fft.fftfreq(len(accelerations), step)))
    return np.linalg.norm(gains * np.fft.fft(accelerations.T, norm="forward"), axis=1)


def quarter_car(damping=1500, tyre=True, **rest):
    springs = ("road", "wheel", 163250, 0, tyre), ("wheel", "body", 15825, damping)
    return network({"wheel": 37.5, "body": 250}, *springs, **{"speed": 20, **rest})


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
    (record,) = weighted(sine[:, None] / (2 * np.pi * 10**1.6), np.zeros(1), 1 / 200, "Wk")
    assert record.std() == approx(0.316 / np.sqrt(2), rel=1e-3)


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


@pytest.mark.parametrize("damping", [500, 700])
def test_comfort_is_that_of_a_long_ride_when_a_tyre_lifts(damping):
    model = Model(quarter_car(damping, road=Rough("C"), duration=1))
    ride = model.simulate(1.5 * 81.92, 90_000)
    assert ride.flights
    lap = weighted_rms(ride.motion[2, -60_000:], ride.times[1], "Wk")
    assert list(model.comfort().rms.values()) == approx(lap, rel=2e-3)


@pytest.mark.parametrize("amplitude", [0.002, 0.02])
def test_comfort_on_waves_is_steady_whether_or_not_the_wheel_hops(amplitude):
    model = Model(quarter_car(road=Sine(amplitude, 2), forces=(Harmonic("body", 300, 4),)))
    ride = model.simulate(20, 40_000)
    assert bool(ride.flights) == (amplitude > 0.01)
    late = weighted_rms(ride.motion[2, -20_000:], ride.times[1], "Wk")
    assert list(model.comfort().rms.values()) == approx(late, rel=5e-3)


@pytest.mark.parametrize(("damping", "seconds"), [(1500, 4), (100, 12)])
def test_a_shock_is_judged_by_its_dose_and_its_worst_second(damping, seconds):
    document = quarter_car(damping, tyre=False, road=HalfSine(0.03, 1), speed=10)
    times = np.arange(1000 * seconds) / 1000
    x, v = integrate(document, times, *half_sine(0.03, 1, 10))
    body = (15825 * (x[:, 0] - x[:, 1]) + damping * (v[:, 0] - v[:, 1])) / 250
    felt = np.fft.irfft(np.fft.rfft(body, 2**15) * weight("Wk", np.fft.rfftfreq(2**15, 1e-3)))
    worst = np.convolve(felt**2, np.ones(1000) / 1000).max() ** 0.5
    comfort = Model(document).comfort()
    assert comfort.dose["body"] == approx((np.sum(felt**4) / 1000) ** 0.25, rel=2e-3)
    assert comfort.rms["body"] == approx(worst, rel=2e-3) and not comfort.steady


@pytest.mark.parametrize(
    "shock",
    [
        lambda wait: {"road": HalfSine(0.08, 0.6, 20 * wait)},
        lambda wait: {"road": Step(0.02, 20 * wait)},
        lambda wait: {"road": Measured((-1, 20 * wait, 20 * wait + 1), (0, 0, 0.05))},
        lambda wait: {"forces": (Pulse("body", 900, 0.2, wait),)},
    ],
)
def test_idle_time_before_or_after_a_shock_changes_nothing(shock):
    soon, late = (
        Model(quarter_car(**shock(wait), duration=duration)).comfort()
        for wait, duration in ((0, 0.05), (5, 100))
    )
    assert (late.rms, late.dose) == (approx(soon.rms, rel=2e-3), approx(soon.dose, rel=2e-3))


def test_the_dose_of_a_slow_decay_is_whole_and_that_of_none_is_infinite():
    def comfort(damping):
        spring = "ground", "a", 1000, damping
        return Model(network({"a": Mass(1, displacement=1e-3)}, spring)).comfort()

    amplitude = abs(weight("Wk", np.sqrt(1000) / (2 * np.pi)))
    for damping in (0.05, 5e-4):  # the mean of cos⁴ is 3/8, and it decays at 2 c / m
        dose = amplitude * (3 / 8 / (2 * damping)) ** 0.25
        assert comfort(damping).dose["a"] == approx(dose, rel=0.01)
    assert comfort(0).dose["a"] == np.inf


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


def test_a_knock_on_a_free_mass_has_a_finite_dose():
    held, free = (
        Model(network({"a": 1}, *springs, forces=(Pulse("a", 1, 0.1),))).comfort()
        for springs in ([("ground", "a", 0, 1e-6)], [])
    )
    assert free.dose == approx(held.dose, rel=1e-3)


def test_too_many_switches_on_a_random_road_are_foreseen(monkeypatch):
    car = quarter_car(road=Rough("C"), speed=0.5)
    car = replace(car, springs=(car.springs[0], replace(car.springs[1], friction=1.0)))
    counts, run = [], riding.run

    def counted(*arguments):
        for response in run(*arguments):
            counts.append(response.switches)
            yield response

    monkeypatch.setattr(riding, "run", counted)
    monkeypatch.setattr("linkwork.vibration.comfort.FLIGHTS", 500)
    with pytest.raises(LinkworkError, match="too often"):
        Model(car).comfort()
    assert counts[-1] < 200  # of the 2,000 that are allowed


def test_bouncing_that_has_not_settled_gives_no_figure(monkeypatch):
    model = Model(quarter_car(300, road=Sine(0.08, 3)))
    monkeypatch.setattr("linkwork.vibration.comfort.LEVEL", 1e-4)
    monkeypatch.setattr("linkwork.vibration.comfort.FLIGHTS", 150)
    with pytest.raises(LinkworkError, match="has not settled"):
        model.comfort()
    monkeypatch.setattr("linkwork.vibration.comfort.FLIGHTS", 10)
    with pytest.raises(LinkworkError, match="lift too often"):
        model.comfort()
