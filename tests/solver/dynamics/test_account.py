"""The energy of random machines balances, however they are sampled or ordered."""

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import Force, Mechanism, Rotary, Spring, quantities
from linkwork.analysis.run import runs
from linkwork.model.parts.stops import Stop
from linkwork.model.scales import Scale
from tests.solver.drawings import Grower, four_bar, shuffled, slider_crank

KINDS = ("dyad", "slider", "piston", "arc", "lever", "curved_lever", "yoke")
DURATION = 0.6


def machine(seed, kinds=KINDS):
    """A crank and a group or two, with every kind of force. Half of them have a loose arm."""
    grower, random = Grower(seed), np.random.default_rng([seed, 1])
    grower.grown(random.integers(1, 3), kinds)
    stops = ()
    if loose := random.random() < 0.5:
        pin = str(
            random.choice(
                [p for p in grower.points if any(p in k.points for k in grower.links.values())]
            )
        )
        base = next(name for name, link in grower.links.items() if pin in link.points)
        stops = (Stop(grower.link(pin, grower.point()), pin, -20, 30, base, random.random() * 0.7),)
    document = grower.grown(0)
    moving = [name for name, point in document.points.items() if not point.anchor]
    some = lambda: str(random.choice(moving))  # noqa: E731
    rubbing = lambda most: random.uniform(0, most) * (random.random() < 0.5)  # noqa: E731
    end, (motor,) = some(), document.inputs
    line = None if loose and random.random() < 0.5 else ((0, 0.3), (60, 0.2), (120, 0))
    spring = Spring(
        ("P0", end),
        None,
        abs(document.at(end)),
        force_table=((-10, -1), (0, 0), (2, 0), (10, 3)),
        damping_table=((-1, -3), (0, 0), (1, 1)),
        tyre=bool(random.random() < 0.3),
    )
    scale = Scale("L0.angle", ((0, 0), (0, 1), (50, 0.3), (50, 0)), 90, "t > 0.1")
    return replace(
        document,
        points={
            n: replace(p, friction=rubbing(0.3), pin_radius=2.0) for n, p in document.points.items()
        },
        links={
            n: replace(k, mass=random.uniform(0.1, 0.4), inertia=3e-4)
            for n, k in document.links.items()
        },
        sliders=tuple(
            replace(each, friction=rubbing(0.2), restitution=random.random() * 0.7)
            for each in document.sliders
        ),
        inputs=(replace(motor, rpm=random.uniform(20, 60), torque_table=line),),
        stops=stops,
        springs=(spring,),
        loads=(Force(some(), (1, -2), scale=scale),),
        gravity=(0, -9.81),
    )


def imbalance(mechanism, motion):
    """As a share of the largest term."""
    table = mechanism.table(motion)
    total = table["total energy [J]"]
    losses = [table[f"{kind} loss [J]"] for kind in ("friction", "damping", "impact")]
    terms = np.array(
        [
            table["work in [J]"],
            -table["work out [J]"],
            total[0] - total,
            *(-each for each in losses),
        ]
    )
    assert np.diff(losses).min(initial=0) > -1e-9
    return np.abs(terms.sum(axis=0)).max() / (np.abs(terms).max() + 1e-12)


@pytest.mark.parametrize("seed", [1, 3, 7, 9])
def test_the_energy_of_a_random_machine_balances(seed):
    document = machine(seed)
    mechanism = Mechanism(document)
    motion = mechanism.simulate(DURATION, 12)
    if len(motion.times) == 1:
        pytest.skip(motion.limit.cause)
    assert imbalance(mechanism, motion) < 1e-6
    other = Mechanism(shuffled(document, np.random.default_rng(seed))).simulate(DURATION, 36)
    for name in document.points:
        assert other.path(name)[::3] == pytest.approx(motion.path(name), abs=1e-2)


@pytest.mark.parametrize("kind", ["cam_arm", "rack", "spline", "sliding_triad"])
def test_the_energy_balances_with_each_kind_of_joint(kind):
    mechanism = Mechanism(machine(9, [kind]))
    assert imbalance(mechanism, mechanism.simulate(DURATION / 2, 12)) < 1e-6


def test_the_work_of_a_driven_press_is_the_area_under_its_load():
    scale = Scale("C.x", ((130, 0), (135, 1), (140, 1)), only_while="C.vx > 0")
    document = slider_crank(40, 100, 2.0, loads=(Force("C", (-5000, 0), scale=scale),))
    read = quantities(Mechanism(document).simulate(steps=3))
    for name in ("work in", "work out"):
        assert read[name].values[-1] == pytest.approx(5000 * 0.0075)


def test_a_motor_that_reverses_in_no_time_does_the_work_of_each_jolt():
    document = slider_crank(40, 100, 1.0, gravity=(0, -9.81))
    document = replace(
        document,
        inputs=(Rotary("AB", "A", 60, swing=100),),
        links={name: replace(link, mass=1.0) for name, link in document.links.items()},
        sliders=(replace(document.sliders[0], friction=0.3),),
    )
    mechanism = Mechanism(document)
    assert imbalance(mechanism, mechanism.simulate(1.5, 7)) < 1e-6


def test_friction_that_locks_near_a_dead_centre_leaves_the_rest_of_the_account():
    document = four_bar(60, 50, 50, 80, 0.5, loads=(Force("C", (0, -10)),))
    pins = {name: replace(p, friction=0.2, pin_radius=5.0) for name, p in document.points.items()}
    *_, run = runs(Mechanism(replace(document, points=pins)))
    found, middle = run.mechanism.account(run.motion), np.abs(run.motion.times) < 0.3
    stored = run.forces.energy.total
    assert "self-locking" in run.findings[0].problem and run.start < -1
    assert (found.work_in - found.friction)[middle] == pytest.approx(stored[middle], abs=1e-8)
