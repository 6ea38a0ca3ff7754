"""The examples' measures mean what they say, and their goals can be met."""

import numpy as np
import pytest

from linkwork import Forces, Mechanism, Model, load, measure, optimise, set_parameters, sweep
from linkwork_resources import example


def best(name):
    optimum = optimise(load(example(name)), effort=0.3)
    assert optimum.met
    return optimum.best


def events(gear, outward):
    """Lead, cut-off and release at the front end and then the back, from 36,000 poses."""
    motion = Mechanism(gear).simulate(steps=36000)
    piston, lap = motion.path("piston").real[:-1], float(gear.measures["lap"])
    opening = outward * (motion.path("valve") - (gear.at("V1") + gear.at("V2")) / 2).real[:-1]
    for way in (1, -1):
        place, own = (np.roll(way * each, -(way * piston).argmax()) for each in (piston, opening))
        done = 100 * (place[0] - place) / np.ptp(place)
        yield from (own[0] - lap, done[(own < lap).argmax()], done[(own < 0).argmax()])


@pytest.mark.parametrize(
    ("name", "outward"), [("stephenson-valve-gear", -1), ("walschaerts-valve-gear", 1)]
)
def test_a_valve_gear_is_equalised_and_notches_up(name, outward):
    design = best(name)
    found = [*events(design.document, outward)]
    names = [
        f"{end} {each}" for end in ("front", "back") for each in ("lead", "cut-off", "release")
    ]
    assert [design.measures[each] for each in names] == pytest.approx(found, abs=0.02)
    assert found[:2] == pytest.approx(found[3:5], abs=0.03)
    notches = np.linspace(0, design.document.parameters["reverser"].max, 5)
    cut_off = sweep(design.document, {"reverser": notches}).measures["front cut-off"]
    assert (np.diff(cut_off) < 0).all() and cut_off[0] > 2 * cut_off[-1]


def test_the_bicycles_leverage_is_wheel_travel_by_shock_travel():
    design = best("bicycle-suspension")
    motion = Mechanism(design.document).simulate(1.5, 2000)
    wheel, shock = motion.path("axle").imag, np.abs(motion.path("U") - motion.path("L"))
    first, last = (-np.diff(wheel) / np.diff(shock))[[0, -1]]
    assert np.ptp(wheel) == pytest.approx(150) and last == pytest.approx(0.75 * first, rel=1e-4)


def test_jansens_leg_steps_higher_and_flatter():
    def step(leg):
        foot = Mechanism(leg).simulate(steps=3600).path("F")
        middle = np.abs(2 * foot.real - foot.real.max() - foot.real.min()) < 0.7 * np.ptp(foot.real)
        return np.ptp(foot.imag), np.ptp(foot.imag[middle & (np.gradient(foot.real) > 0)])

    (lift, waviness), (higher, flatter) = map(
        step, (load(example("jansen")), best("jansen").document)
    )
    assert higher > 1.15 * lift and flatter < 0.8 * waviness


def test_the_subway_cars_best_damper_uses_all_the_travel():
    design = best("subway-car-damped")
    columns = Model(design.document).simulate(steps=6000).table()
    assert np.abs(columns["body.y [m]"] - columns["chassis.y [m]"]).max() == pytest.approx(
        0.1, 1e-4
    )
    stiffer = set_parameters(design.document, {"damper": 1.1 * design.parameters["damper"]})
    assert measure(stiffer)["dose"] > design.measures["dose"]


def test_the_best_absorber_is_den_hartogs():
    design, mu = best("tuned-mass-damper"), 0.05
    damping = 2 * 50 * np.sqrt(39.478 * 3 * mu / (8 * (1 + mu) ** 3))
    assert design.aim == pytest.approx(design.measures["Den Hartog's peak"], rel=2e-3)
    assert design.parameters["stiffness"] == pytest.approx(39478 * mu / (1 + mu) ** 2, rel=2e-3)
    assert design.parameters["damping"] == pytest.approx(damping, rel=0.02)


def test_the_best_counterweight_shakes_less_than_its_neighbours():
    def shaking(mass):
        engine = set_parameters(load(example("engine")), {"crank mass": mass})
        return np.abs(Forces(Mechanism(engine).simulate(steps=3600)).shaking).max()

    mass = best("engine").parameters["crank mass"]
    assert shaking(mass - 0.01) > shaking(mass) < shaking(mass + 0.01)
