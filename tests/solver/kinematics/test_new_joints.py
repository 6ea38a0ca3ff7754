"""The manual's recipe for a new kind of joint, and for a new kind of curve."""

import cmath
import math

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import Link, Mechanism, Part, Rotary, Slider, Spring, Topology
from linkwork.dynamics import Forces
from linkwork.geometry.curves import between
from linkwork.kinematics.assemblies import assemblies
from linkwork.multibody import compiler
from linkwork.multibody.constraints import Constraint, Linear
from linkwork.multibody.joints import JOINTS, sliders
from tests.solver.drawings import RPM, Grower, drawing

RADIUS = 0.02


def rack(draft):
    """P moves along its fixed slot by RADIUS × the pinion's turn."""
    pin, start, end = map(draft.document.at, "PEF")
    way = (end - start) / abs(end - start)
    nodes = draft.node_of["P"], draft.angle_node(draft.body_of["pinion"])
    along = (way.conjugate() * pin).real
    draft.add(Constraint(Linear, nodes, Part("racks", 0), along, (way, -RADIUS)))


@pytest.fixture(params=[0, 30, 90, 215])
def way(request, monkeypatch):
    monkeypatch.setattr(compiler, "JOINTS", (*JOINTS, rack))
    return cmath.rect(1, math.radians(request.param))


def pinion_and_rack(way, centre="A", **parts):
    pin = -1j * RADIUS * way
    document = drawing(
        {"A": 0, "E": pin - 0.05 * way, "F": pin + 0.1 * way},
        {"P": pin},
        {"pinion": Link((centre,), inertia=4e-4)},
        "m",
        sliders=(Slider("P", ("E", "F")),),
        **parts,
    )
    points = document.points | {"P": replace(document.points["P"], mass=3.0)}
    return replace(document, points=points)


def test_a_rack_is_driven_along_any_guide_to_its_stops(way):
    document = pinion_and_rack(way, inputs=(Rotary("pinion", "A", RPM),), gravity=(0, -10))
    mechanism, times = Mechanism(document), np.linspace(0, 4, 9)
    motion, path = mechanism.at(times), document.at("P") + RADIUS * times * way
    assert (mechanism.cycle.start, mechanism.cycle.end) == pytest.approx((-2.5, 5))
    assert motion.path("P") == pytest.approx(path)
    assert motion.velocity("P") @ [1, 1j] == pytest.approx(np.full(9, RADIUS * way))
    assert Forces(motion).efforts[0] == pytest.approx(np.full(9, 30 * way.imag * RADIUS))
    assert len(assemblies(mechanism).poses) == 1
    topology = Topology(document)
    assert topology.evaluate(topology.drawn, times).path("P")[0] == pytest.approx(path)


@pytest.mark.parametrize(("centre", "mass"), [("A", 3 + 4e-4 / RADIUS**2), ("P", 4.0)])
def test_a_sprung_rack_or_rolling_wheel_swings_with_the_mass_of_both(way, centre, mass):
    mechanism = Mechanism(pinion_and_rack(way, centre, springs=(Spring(("E", "P"), 400, 0.06),)))
    omega, motion = math.sqrt(400 / mass), mechanism.simulate(1.0, 20)
    assert [mode.omega for mode in mechanism.modes()] == pytest.approx([omega])
    travel = (motion.path("P") - mechanism.document.at("P")) / way
    assert travel == pytest.approx(0.01 * (1 - np.cos(omega * motion.times)), abs=1e-8)


class Unknown:
    """A curve that no closed form recognises, though it is an arc."""

    def __init__(self, *arc):
        self.arc = between(*arc)

    def __getattr__(self, name):
        return getattr(self.arc, name)


@pytest.mark.parametrize("kind", ["arc", "curved_lever"])
def test_any_curve_is_followed_by_the_general_method(kind, monkeypatch):
    document = Grower(1).grown(1, [kind])
    closed = Mechanism(document)
    monkeypatch.setattr(sliders, "between", Unknown)
    general, times = Mechanism(document), np.linspace(0, 0.9 * closed.cycle.end, 30)
    assert closed.structure.subsystems[-1].dyad
    assert not general.structure.subsystems[-1].dyad
    assert general.cycle.end == pytest.approx(closed.cycle.end)
    assert general.at(times).derivative(2) == pytest.approx(closed.at(times).derivative(2))
