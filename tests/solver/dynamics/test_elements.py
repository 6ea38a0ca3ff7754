"""Every kind of force element against finite differences of its own forces and potential."""

import numpy as np
import pytest

from linkwork import Force, Link, Spring, Torque, TorsionSpring
from linkwork.dynamics.elements.applied import KINDS, AppliedForces
from linkwork.dynamics.loading import compile_loaded
from linkwork.dynamics.masses import Masses
from linkwork.multibody.compiler import compile_multibody
from tests.solver.drawings import drawing

TIMES = np.array([0.0, 0.3, 1.1])
STEP = 1e-5


@pytest.fixture(params=KINDS)
def sample(request):
    """An element, and random values, velocities and motions of its nodes."""
    document = drawing(
        {"A": 0, "D": 3},
        {"B": 1j, "C": 2 + 2j},
        {"AB": Link(("A", "B"), 2, 0.1), "BC": Link(("B", "C"), 3, 0.2)},
        "in",
        gravity=(1, -9),
        springs=(Spring(("D", "C"), 900, 1.5, 40), Spring(("A", "C"), 500, 0, 70)),
        torsion_springs=(
            TorsionSpring("AB", "A", 2, None, 30, 1),
            TorsionSpring("BC", "B", 3, "AB", -9, 2),
        ),
        loads=(Force("C", (3, -8)), Torque("BC", 0.2)),
    )
    multibody = compile_loaded(compile_multibody(document))
    element = request.param(multibody, Masses(multibody))
    assert element.nodes.size, "give the document a part of this kind"
    random = np.random.default_rng(1).normal(size=(2, len(multibody.drawn), len(TIMES), 6))
    random[1, list(multibody.angle_nodes)] = 0
    random = (random[0] + 1j * random[1])[element.nodes]
    return element, random[..., 0], random[..., 1], random[..., 2:]


def slopes(function, motions):
    """Central differences along each motion, on a new last axis."""
    ways = STEP * np.moveaxis(motions, -1, 0)
    return np.stack([function(way) - function(-way) for way in ways], axis=-1) / (2 * STEP)


def test_the_linearisation_is_the_slope_of_the_forces(sample):
    element, z, v, motions = sample
    changes = (
        slopes(lambda way: element.forces(TIMES, z + way, v), motions),
        slopes(lambda way: element.forces(TIMES, z, v + way), motions),
    )
    for matrix, change in zip(element.linearised(TIMES, z, v, motions), changes, strict=True):
        expected = -np.einsum("epti,eptj->tij", motions.conj(), change).real
        assert matrix == pytest.approx(expected, abs=1e-7)


def test_the_forces_at_rest_are_the_slope_of_the_potential(sample):
    element, z, v, motions = sample
    work = np.einsum("ept,epti->ti", element.forces(TIMES, z, 0 * v).conj(), motions).real
    assert slopes(lambda way: element.potential(z + way), motions) == pytest.approx(-work, abs=1e-7)


def test_a_spring_of_no_length_is_as_stiff_in_every_direction():
    document = drawing({"A": 0}, {"B": 0}, "", "m", springs=(Spring(("A", "B"), 7, 0),))
    multibody = compile_loaded(compile_multibody(document))
    values, motions = multibody.drawing, np.zeros((len(multibody.drawn), 1, 2), complex)
    motions[multibody.node_of["B"]] = 1, 1j
    applied = AppliedForces(multibody, Masses(multibody))
    assert applied.linearised(TIMES[:1], values, 0 * values, motions).stiffness[0] == pytest.approx(
        7 * np.eye(2)
    )
