import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from linkwork import load
from linkwork.model.road import HalfSine, Measured, Rough, Step
from linkwork.model.vibration import Mass
from linkwork.vibration import Model
from linkwork_resources import example
from tests.solver.vibration.networks import assert_near, half_sine, integrate, network

G = 9.81


def ball(velocity, stiffness=1e4):
    return network({"a": Mass(1, velocity=velocity)}, ("road", "a", stiffness, 0, True))


@pytest.mark.parametrize("excess", [10, 1.01, 1 + 1e-4])
def test_a_bouncing_ball_lifts_and_lands_at_the_times_of_the_closed_form(excess):
    omega, sag = 100, G / 1e4
    velocity = excess * omega * sag
    lift_off = np.arcsin(1 / excess) / omega
    flight = 2 * np.sqrt(velocity**2 - (omega * sag) ** 2) / G
    period = flight + np.pi / omega + 2 * lift_off
    flights = Model(ball(velocity)).simulate(4.5 * period, 1).flights
    expected = [(0, lift_off + k * period, lift_off + flight + k * period) for k in range(4)]
    assert np.array(flights[:4]) == approx(np.array(expected), abs=1e-9)


def test_a_tyre_that_stays_loaded_is_a_linear_spring():
    response = Model(ball(0.999 * G / 100)).simulate(1, 10)
    assert not response.flights
    assert response.displacement("a") == approx(0.999 * G / 1e4 * np.sin(100 * response.times))


def test_a_ball_dropped_from_above_falls_freely_and_keeps_its_energy():
    document = network({"a": Mass(2, displacement=1)}, ("ground", "a", 1e4, 0, True))
    response = Model(document).simulate(5, 500)
    assert response.flights[0][1:] == approx((0, np.sqrt(2 * (1 - 2 * G / 1e4) / G)))
    assert response.acceleration("a")[:40] == approx(-G)
    assert response.energy() == approx(response.energy()[0], rel=1e-9)


@pytest.mark.parametrize("tyre_damping", [0, 400])
def test_a_quarter_car_against_runge_kutta(tyre_damping):
    springs = ("road", "wheel", 163250, tyre_damping, True), ("wheel", "body", 15825, 600)
    document = network({"wheel": 37.5, "body": 250}, *springs, road=HalfSine(0.1, 0.6), speed=15)
    response = Model(document).simulate(0.6, 24)
    expected, _ = integrate(document, response.times, *half_sine(0.1, 0.6, 15), max_step=1e-3)
    assert response.flights
    assert_near(response.motion[0], expected, 1e-7)


def test_two_tyres_that_leave_at_different_times():
    tyres = ("road", "a", 9e4, 100, True), ("road", "b", 2e5, 0, True)
    springs = ("a", "body", 2e4, 300), ("b", "body", 9e3, 200), ("ground", "body", 3e3)
    masses = {"a": 20, "b": 45, "body": 200}
    document = network(masses, *tyres, *springs, road=HalfSine(0.1, 0.6, 0.3), speed=12)
    response = Model(document).simulate(0.5, 20)
    expected, _ = integrate(document, response.times, *half_sine(0.1, 0.6, 12, 0.3), max_step=1e-3)
    assert {flight.spring for flight in response.flights} == {0, 1}
    assert_near(response.motion[0], expected, 1e-7)


def test_a_tyre_under_a_massless_junction_is_two_springs_in_series():
    springs = ("road", "j", 3e4, 0, True), ("j", "a", 1.5e4)
    document = network({"j": 0, "a": Mass(1, velocity=1)}, *springs)
    got, expected = (Model(each).simulate(1, 50) for each in (document, ball(1)))
    assert got.displacement("a") == approx(expected.displacement("a"), abs=1e-10)


def test_a_damped_tyre_under_a_massless_junction_never_pulls():
    springs = ("road", "j", 3e4, 40, True), ("j", "a", 1.5e4)
    response = Model(network({"j": 0, "a": Mass(1, velocity=1)}, *springs)).simulate(2, 5000)
    assert len(response.flights) > 3
    assert response.load(0).min() > -1e-6
    assert response.load(0) - G == approx(response.acceleration("a"), abs=1e-6)


def test_a_damped_tyre_is_not_pulled_down_a_step():
    document = network({"a": 1}, ("road", "a", 1e4, 30, True), road=Step(-0.5, 1), speed=10)
    response = Model(document).simulate(0.4, 4)
    assert response.displacement("a")[1:] == approx(-G / 2 * np.array([0, 0.1, 0.2, 0.3]) ** 2)


def test_on_a_rough_road_a_tyre_never_pulls_and_the_step_count_changes_nothing():
    document = load(example("quarter-car"))
    tyre = replace(document.springs[0], damping=200)
    model = Model(replace(document, springs=(tyre, document.springs[1]), road=Rough("E")))
    coarse, fine = model.simulate(2, 8), model.simulate(2, 40_000)
    assert len(fine.flights) > 10
    assert fine.load(0).min() > -1e-6
    assert (fine.load(0)[fine.clearance(0) > 1e-9] == 0).all()
    assert_near(coarse.motion[0], fine.motion[0, ::5000], 1e-9)


def test_pulling_the_body_up_far_enough_lifts_the_wheel_with_it():
    model = Model(load(example("quarter-car")))
    gently, far = (model.pulled("body", by).masses["wheel"].displacement for by in (0.01, 1.0))
    assert gently == approx(0.01 * 15825 / (15825 + 163250))
    assert far == approx(1.0 - 287.5 * G / 15825)


@pytest.mark.parametrize("stiffness", [1e10, 1e12])
def test_a_nearly_rigid_tyre_is_thrown_as_a_rigid_one_would_be(stiffness):
    """It meets the ramp at v relative to it, and so leaves at 2 v."""
    ramp = Measured((0, 1000), (0, 100))
    model = Model(network({"a": 40}, ("road", "a", stiffness, 0, True), road=ramp, speed=20))
    flights = model.simulate(1.3, 10).flights
    assert [flight.landing for flight in flights[:3]] == approx(4 / G * np.arange(1, 4), rel=2e-3)


def test_a_stiff_tyre_under_a_car_bounces_on_and_never_pulls():
    springs = ("road", "w", 1e10, 0, True), ("w", "b", 2e4, 1500)
    car = network({"w": 40, "b": 250}, *springs, road=HalfSine(0.05, 0.5), speed=20)
    response = Model(car).simulate(0.62, 2000)
    assert len(response.flights) > 5 and response.load(0).min() > -1e-3
