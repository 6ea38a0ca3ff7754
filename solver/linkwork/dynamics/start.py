"""How a free motion begins, and how it takes a sudden change in an input's speed."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linkwork.arrays import Floats
from linkwork.dynamics.system import System
from linkwork.dynamics.tangent_coordinates import States, TangentCoordinates
from linkwork.dynamics.tree_equations import TreeEquations
from linkwork.model.base import Finding
from linkwork.multibody.newton import null_space
from linkwork.signals.laws import Ride


def drawn_state(coordinates: TangentCoordinates) -> States:
    """The drawn pose on the branch of some coordinates, with ẏ = 0."""
    y = -coordinates.basis @ coordinates.q
    return coordinates.locate(y, 0 * y, np.zeros(1))


def starting_rates(system: System, coordinates: TangentCoordinates) -> Floats:
    """q̇ just before time zero, when the motors are running but the road has not yet been met.

    Links turn as the document's `start` says. The others turn as little as they then can, and
    whatever that leaves open has the least kinetic energy.
    """
    rows = [replace(row, law=None) if isinstance(row.law, Ride) else row for row in system.rows]
    state = drawn_state(replace(coordinates, equations=TreeEquations(system.tree, rows)))
    multibody, rates, open_ways = system.multibody, state.rates, state.tangent[0]
    spins = multibody.document.start
    wishes = (
        (
            [multibody.angle_node(multibody.body_of[spin.link]) for spin in spins],
            [spin.omega for spin in spins],
        ),
        ([multibody.angle_node(body) for body in multibody.bodies], [0.0] * len(multibody.bodies)),
    )
    for angle_nodes, omegas in wishes:
        turns = system.motions(state.q, np.hstack((rates, open_ways)))[angle_nodes].real
        wanted, effects = np.array(omegas) - turns[:, 0], turns[:, 1:] * multibody.size
        kept = null_space(effects)
        used = null_space(kept.T)
        rates = (
            rates
            + open_ways @ used @ np.linalg.pinv(effects @ used) @ wanted[:, None] * multibody.size
        )
        open_ways = open_ways @ kept
    return np.asarray(rates + open_ways @ carried_over(system, state.q, open_ways, -rates), float)


def unmet_starts(system: System, coordinates: TangentCoordinates) -> Iterator[Finding]:
    """The starting speeds that the joints and the other speeds do not allow."""
    multibody, spins = system.multibody, system.multibody.document.start
    if not spins:
        return
    rates = system.motions(drawn_state(coordinates).q, starting_rates(system, coordinates))
    for spin in spins:
        omega = rates[multibody.angle_node(multibody.body_of[spin.link]), 0].real
        if abs(omega - spin.omega) > 1e-5 * max(abs(each.omega) for each in spins) + 1e-9:
            problem = (
                f"{spin.link} cannot start at {spin.omega:g} rad/s, given its joints and the other"
                " speeds"
            )
            yield Finding(problem, "remove one starting speed", system.structure.loose)


def carried_over(system: System, q: Floats, tangent: Floats, rates: Floats) -> Floats:
    """The ẏ with the same momentum along the free directions as some q̇.

    An impulse at a joint changes no such momentum.
    """
    mass = system.masses.matrix(system.motions(q, np.hstack((rates, tangent))))
    return np.asarray(np.linalg.lstsq(mass[1:, 1:], mass[1:, :1])[0], float)
