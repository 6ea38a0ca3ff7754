"""Racks, rolling wheels, Geneva wheels and teeth."""

import cmath
import math

import numpy as np
import pytest
import shapely
from msgspec.structs import replace

from linkwork import (
    Actuator,
    Force,
    Forces,
    Gear,
    Link,
    LinkworkError,
    Mechanism,
    Rack,
    Rotary,
    Slider,
    Spring,
    Torque,
)
from linkwork.geometry import genevas
from linkwork.model.base import Part
from linkwork.model.meshing import toothed_wheels
from linkwork.model.parts.racks import rack_outline
from linkwork.model.validation import validated
from tests.solver.drawings import RPM, drawing
from tests.solver.machines import MOTOR, geneva, rack

TIMES = np.linspace(0, 6, 25)
WAYS = [cmath.rect(1, math.radians(angle)) for angle in (0, 90, 215)]


def polygon(places):
    return shapely.Polygon(np.column_stack((places.real, places.imag)))


@pytest.mark.parametrize("way", WAYS)
def test_a_pinion_pushes_its_rack_along_the_line_of_action(way):
    load = -50 * way
    motion = Mechanism(rack(way, loads=(Force("Q", (load.real, load.imag)),))).at(TIMES)
    forces, push = Forces(motion), 50 * (1 - 1j * math.tan(math.radians(20))) * way
    assert motion.path("P") == pytest.approx((12 * TIMES - 20 - 15j) * way)
    assert forces.efforts[0] == pytest.approx(0.6)
    assert forces.passed("racks")[0] == pytest.approx(push)
    assert forces.reactions["A", "disc"] == pytest.approx(push)
    guides = [(motion.path(pin), forces.slot_reactions[n]) for n, pin in enumerate("PQ")]
    on_bar = [*guides, (motion.path("Q"), load), (-12j * way, push)]
    assert sum(force for _, force in on_bar) == pytest.approx(0, abs=1e-9)
    assert sum((np.conj(at) * force).imag for at, force in on_bar) == pytest.approx(0, abs=1e-7)


def test_a_rack_turns_its_pinion():
    motion = Mechanism(rack(radius=-2, inputs=(Actuator(("E", "P"), 60, 10),))).simulate(steps=8)
    assert motion.angle("disc") == pytest.approx(-motion.input_values(0) / 2)


@pytest.mark.parametrize("way", WAYS)
def test_a_wheel_rolls_down_its_slot_with_the_mass_and_inertia_of_a_disc(way):
    document = drawing(
        {"E": -way, "F": way},
        {"P": 0},
        {"wheel": Link(("P",), 2.0, 0.01)},
        "m",
        sliders=(Slider("P", ("E", "F")),),
        racks=(Rack("wheel", "P", -0.1),),
        gravity=(3 * way.real, 3 * way.imag),
    )
    motion = Mechanism(document).simulate(0.9, 9)
    assert motion.path("P") == pytest.approx(way * motion.times**2)
    assert motion.angle("wheel") == pytest.approx(-10 * motion.times**2)
    assert Forces(motion).passed("racks")[0] == pytest.approx(-2 * way)


def test_a_sprung_rack_swings_with_the_inertia_of_its_pinion():
    (mode,) = Mechanism(rack(mass=3.0, inputs=(), springs=(Spring(("E", "P"), 400, 130),))).modes()
    assert mode.omega == pytest.approx(math.sqrt(400 / (3 + 3e-3 / 0.012**2)))


def test_a_rack_in_a_turning_arm_runs_round_a_fixed_pinion():
    document = drawing(
        {"A": 0},
        {"E": -50 - 10j, "F": 90 - 10j, "P": 80 - 10j},
        {"disc": Link(("A", "E", "F")), "sun": Link(("A",))},
        sliders=(Slider("P", ("E", "F")),),
        racks=(Rack("sun", "P", 10),),
        inputs=(*MOTOR, Rotary("sun", "A", 0.0)),
    )
    involute = (80 - 10 * TIMES - 10j) * np.exp(1j * TIMES)
    assert Mechanism(document).at(TIMES).path("P") == pytest.approx(involute)


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (rack(radius=0), "has no radius"),
        (replace(rack(), sliders=()), "put P in one straight slot"),
    ],
)
def test_a_rack_that_makes_no_sense_is_named(document, words):
    with pytest.raises(LinkworkError, match=f"The rack of disc .*{words}"):
        Mechanism(document).simulate()


@pytest.mark.parametrize("slots", [3, 4, 12])
def test_a_geneva_wheel_keeps_a_slot_on_the_pin_and_is_still_between(slots):
    mechanism = Mechanism(geneva(slots, -120.0, loads=(Torque("wheel", 3.0),)))
    motion = mechanism.at(np.linspace(0, math.tau, 77))
    pin = 60 * math.sin(math.pi / slots) * np.exp(1j * (motion.times - math.radians(120))) - 60
    engaged = np.abs(pin) < 60 * math.cos(math.pi / slots)
    slot = -np.exp(1j * (motion.angle("wheel") + math.pi / slots))
    assert np.angle(pin / slot)[engaged] == pytest.approx(0, abs=1e-9)
    assert motion.omega("wheel")[~engaged] == pytest.approx(0)
    assert mechanism.cycle.end == pytest.approx(slots * math.tau)
    push = Forces(motion).tooth_forces[0]
    assert (pin.conj() * push)[engaged] == pytest.approx(-3000j)
    assert np.isnan(push[~engaged].real).all()


@pytest.mark.parametrize("slots", [3, 4, 6, 20])
def test_a_geneva_wheel_clears_its_pin_and_its_locking_disc(slots):
    shapes = genevas.outlines(slots)
    for angle in np.linspace(-np.pi, np.pi, 37):
        wheel = polygon(1 + shapes.wheel * np.exp(1j * genevas.indexed(slots, angle)[0]))
        pin = cmath.rect(genevas.crank(slots), angle)
        lock = polygon(shapes.lock * np.exp(1j * angle))
        gaps = wheel.distance(shapely.Point(pin.real, pin.imag)) - shapes.pin, wheel.distance(lock)
        assert gaps[0] > -1e-4
        assert wheel.intersection(lock).area < 1e-4
        assert min(gaps) < 1e-3  # one or the other always holds it


def test_geneva_wheels_on_the_ground_and_on_a_carrier_move_freely_together():
    one = geneva(4, -20.0, 1.0, (), loads=(Torque("disc", 0.01), Torque("small", 0.002)))
    more = {"small": Link(("C",), inertia=1e-3), "star": Link(("D",), inertia=1e-3)}
    carried = Gear(("small", "star"), carrier="wheel", geneva=4, phase=-20.0)
    both = replace(one, links=one.links | more, gears=(*one.gears, carried))
    motion = Mechanism(both).simulate(0.2, 10)
    disc, wheel, small, star = (motion.angle(name) - motion.angle(name)[0] for name in both.links)
    for driver, driven in ((disc, wheel), (small - wheel, star - wheel)):
        pin = math.sin(math.pi / 4) * np.exp(1j * (driver - math.radians(20)))
        assert abs(driver[-1]) > 0.01
        assert driven == pytest.approx(np.angle((1 - pin) / (1 - pin[0])), abs=1e-6)


def pair(teeth, **keys):
    return drawing(
        {"A": 0, "D": 30 + 40j, "G": -20 + 40j},
        {},
        {name: Link((centre,)) for name, centre in (("disc", "A"), ("mate", "D"), ("last", "G"))},
        gears=(
            Gear(("disc", "mate"), teeth=teeth, **keys),
            Gear(("last", "mate"), teeth=teeth, **keys),
        ),
        inputs=(Rotary("disc", "A", RPM),),
    )


@pytest.mark.parametrize(
    ("teeth", "angle"),
    [((20, 45), 20), ((9, 31), 20), ((18, 18), 25), ((19, -50), 20), ((-50, 19), 20)],
)
def test_teeth_touch_and_never_overlap_as_they_turn(teeth, angle):
    document = pair(teeth, pressure_angle=angle)
    motion, meshes = Mechanism(document).at(np.linspace(0, 1, 9)), toothed_wheels(document)
    assert motion.omega("mate") == pytest.approx(-teeth[0] / teeth[1])
    assert meshes[Part("gears", 0)][1] == meshes[Part("gears", 1)][1]
    for wheels in meshes.values():
        for row in range(9):
            one, other = (
                polygon(
                    document.at(w.circle.centre)
                    + w.outline() * np.exp(1j * motion.angle(w.circle.link)[row])
                )
                for w in sorted(wheels, key=lambda wheel: wheel.teeth)
            )
            other = other.buffer(0)
            overlap = other - one.buffer(0) if min(teeth) < 0 else other & one.buffer(0)
            assert overlap.area < 0.02 * wheels[0].module ** 2
            assert one.exterior.distance(other.boundary) < 0.03 * wheels[0].module


@pytest.mark.parametrize("sense", [1, -1])
def test_a_racks_teeth_mesh_with_its_pinion(sense):
    document = rack(WAYS[2], 12 * sense, 15 * sense)
    (wheel,) = toothed_wheels(document)[Part("racks", 0)]
    outline = rack_outline(document, document.racks[0], wheel, (0, 24 * sense))
    for turn in np.linspace(0, 2, 9):
        bar = polygon(outline + 12 * sense * turn * WAYS[2])
        pinion = polygon(wheel.outline() * np.exp(1j * turn))
        assert (bar & pinion).area < 0.02 * wheel.module**2
        assert bar.distance(pinion) < 0.03 * wheel.module


@pytest.mark.parametrize(("teeth", "apart"), [((20, 30), 1), ((20, -60), -1)])
def test_teeth_push_their_centres_apart_by_the_pressure_angle(teeth, apart):
    document = replace(pair(teeth, pressure_angle=25), loads=(Torque("mate", 2.0),))
    push = Forces(Mechanism(document).at([0.3])).tooth_forces[0] / (0.6 + 0.8j)
    assert push.real / np.abs(push.imag) == pytest.approx(apart * math.tan(math.radians(25)))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"teeth": (3, 20)}, "too few teeth"),
        ({"teeth": (30, -20)}, "no room"),
        ({"teeth": (20, 20), "ratio": 1.0}, "has `ratio` and `teeth`"),
    ],
)
def test_teeth_that_cannot_mesh_are_named(keys, words):
    with pytest.raises(LinkworkError, match=words):
        validated(pair(**keys))
