"""Spectra of curves and of ground records, against closed forms and an integrator."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.signal import lsim

import linkwork
from linkwork import LinkworkError, Model, Rough, response_spectrum, spectrum, spectrum_of
from linkwork.model.vibration import Ground, Mass, Suspension, Vibration
from linkwork_resources import example

T = np.linspace(0, 20, 8001)
PERIODS = np.array([0.013, 0.1, 0.37, 1.0, 4.0, 60.0])
OMEGA = 2 * np.pi / PERIODS


@pytest.mark.parametrize("hz", [3.0, 3.0131, 7.025, 41.77])
def test_a_sine_has_its_amplitude_wherever_it_falls_between_the_frequencies(hz):
    found = spectrum(T, 5 + 2 * np.sin(2 * np.pi * hz * T + 1), unit="mm")
    assert found.course == "ongoing"
    assert found.values.max() == pytest.approx(2, rel=3e-3)
    assert found.hz[found.values.argmax()] == pytest.approx(hz, abs=found.resolution / 8)


def test_the_area_under_a_density_is_the_mean_square():
    waves = 2 * np.sin(19 * T) + np.cos(130 * T)
    found = spectrum(T, waves, "psd", unit="m/s")
    assert found.values.sum() * found.resolution == pytest.approx(2.5, rel=1e-3)
    assert found.unit == "(m/s)²/Hz"


def test_a_transient_has_no_window_and_so_its_fourier_transform():
    found = spectrum(T, 3 + np.exp(-T) * np.sin(20 * T))
    s = 2j * np.pi * found.hz[:2000]
    assert found.values[:2000] == pytest.approx(
        2 / 20 * np.abs(20 / ((s + 1) ** 2 + 400)), rel=5e-3
    )


def test_a_piston_has_the_harmonics_of_its_closed_form():
    engine = linkwork.load(example("engine"))
    (slider,), (motor,) = engine.sliders, engine.inputs
    pin = next(name for name in engine.links[motor.link].points if name != motor.about)
    crank, rod = (abs(engine.at(pin) - engine.at(end)) for end in (motor.about, slider.point))
    angles = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    place = crank * np.cos(angles) + np.sqrt(rod**2 - (crank * np.sin(angles)) ** 2)
    found = spectrum_of(engine, f"distance({motor.about}, {slider.point})")
    assert found.hz[:4] == pytest.approx(abs(motor.rpm) / 60 * np.arange(1, 5))
    expected = [abs(2 * np.mean(place * np.cos(n * angles))) for n in range(1, 5)]
    assert found.values[:4] == pytest.approx(expected, abs=1e-7 * crank)


def test_a_random_road_has_the_density_of_its_class():
    car = linkwork.load(example("quarter-car"))
    car = replace(car, road=Rough("B"), speed=20.0, duration=20.0, measures={}, goal=None)
    found = spectrum_of(car, "road.y", "psd")
    standard = 64e-6 * (found.hz / 20 / 0.1) ** -2 / 20
    for low in (2, 6, 16):
        band = (found.hz > low) & (found.hz < 3 * low)
        assert (found.values / standard)[band].mean() == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize(
    ("times", "values", "cause"),
    [(T[:5], T[:5], "16 or more"), (-T, T, "ascend"), (T, np.where(T > 1, T, np.nan), "gaps")],
)
def test_what_has_no_spectrum_is_refused(times, values, cause):
    with pytest.raises(LinkworkError, match=cause):
        spectrum(times, values)


@pytest.mark.parametrize("damping", [0.0, 0.02, 0.3])
def test_a_sudden_acceleration_overshoots_as_the_closed_form_says(damping):
    found = response_spectrum([(0, 3), (600, 3), (6000, 0)], damping, PERIODS)
    overshoot = 1 + np.exp(-np.pi * damping / np.sqrt(1 - damping**2))
    assert found.pseudo_acceleration == pytest.approx(3 * overshoot, rel=1e-9)


def test_a_short_pulse_peaks_after_it_has_ended():
    found = response_spectrum([(1, 0), (1, 2), (1.005, 2), (1.005, 0)], 0.0, PERIODS)
    assert found.displacement == pytest.approx(4 / OMEGA**2 * np.sin(OMEGA * 0.0025), rel=1e-6)


@pytest.mark.parametrize("damping", [0.0, 0.05, 0.9])
def test_peaks_between_the_rows_of_an_uneven_record_match_a_fine_integration(damping):
    rng = np.random.default_rng(3)
    times = np.r_[0, np.cumsum(rng.choice([0.004, 0.008, 0.02], 300))]
    values = np.r_[0, rng.normal(size=299), 0]
    fine = np.arange(0, times[-1] + 0.6, 2e-4)
    found = response_spectrum(np.c_[times, values], damping, periods := [0.02, 0.11, 0.9])
    for period, peak in zip(periods, found.displacement, strict=True):
        omega = 2 * np.pi / period
        _, drift, _ = lsim(
            ([1], [1, 2 * damping * omega, omega**2]), np.interp(fine, times, values), fine
        )
        assert -1e-9 < peak / np.abs(drift).max() - 1 < 6e-4


def test_a_storey_drifts_by_its_place_on_the_spectrum():
    rows = tuple((0.02 * k, float(np.sin(k**1.3))) for k in range(200))
    spring = Suspension(("ground", "m"), 2 * 9.0**2)
    storey = Vibration(
        masses={"m": Mass(2)}, springs=(spring,), ground=Ground(rows), modal_damping=0.03
    )
    drift = linkwork.measure(storey, "max(abs(m.y - ground.y))").popitem()[1]
    found = Model(storey).response_spectrum(periods=2 * np.pi / 9)
    assert found.displacement == pytest.approx(drift, rel=1e-6)


@pytest.mark.parametrize(("damping", "periods"), [(1, 1), (-0.1, 1), (np.nan, 1), (0, 0), (0, 1e3)])
def test_a_response_spectrum_refuses_what_does_not_swing(damping, periods):
    with pytest.raises(LinkworkError):
        response_spectrum([(0, 1), (1, 0)], damping, periods)
