"""The stable pose that a linkage sinks to, with its inputs held."""

from dataclasses import replace

import numpy as np

from linkwork.arrays import Floats
from linkwork.dynamics.start import drawn_state
from linkwork.dynamics.system import System
from linkwork.dynamics.tangent_coordinates import TangentCoordinates
from linkwork.errors import LinkworkError
from linkwork.kinematics.findings import listed

MOST_STEPS = 800
TURN = 0.1  # radians in one step, so that it stops in the first hollow
FURTHEST = 1e6  # sizes
BALANCED = 1e-12  # of the forces at work
FLAT = 1e-9  # of the stiffness that those forces could give


def stiffness(system: System, chart: TangentCoordinates) -> Floats:
    """The potential's Hessian in a chart's coordinates, at its own pose.

    Paths that keep the constraints are curved, so gravity and preload stiffen it too.
    """
    count = chart.tangent.shape[1]
    first, second = np.triu_indices(count)
    ways = np.eye(count)[:, first] + np.eye(count)[:, second]
    states = chart.locate(0 * ways, ways, np.zeros(len(first)))
    if not np.isfinite(states.q).all():
        raise LinkworkError(
            "It sinks to a singular pose, which has no modes: move a joint a little."
        )
    bends = system.loading.curvature(
        *system.kinematics(states.q, states.rates, states.bias_acceleration)
    )
    own = bends[first == second] / 4
    matrix = np.zeros((count, count))
    matrix[first, second] = matrix[second, first] = (bends - own[first] - own[second]) / 2
    return matrix


def force_scale(system: System, q: Floats) -> float:
    """How large the forces in a pose are, in joules per unit of length, however they cancel."""
    loading, values = system.loading, system.values(q)
    forces = np.abs(loading.forces(values, 0 * values) - loading.steady) + np.abs(loading.steady)
    forces[list(system.multibody.angle_nodes)] /= system.multibody.size
    return float(forces.sum())


def rest_chart(system: System, chart: TangentCoordinates) -> TangentCoordinates:
    """A chart at the rest pose: downhill in short steps, which end as Newton's method."""
    equations, loading = system.equations, system.loading
    state, reach = drawn_state(chart), TURN * equations.size
    for _ in range(MOST_STEPS):
        tangent = np.linalg.qr(state.tangent[:, :, 0])[0]
        chart = replace(chart, q=state.q, tangent=tangent)
        values = system.values(chart.q)
        push = (system.motions(chart.q, tangent).conj().T @ loading.forces(values, 0 * values)).real
        curves, axes = np.linalg.eigh(stiffness(system, chart))
        pushes, scale = (axes.T @ push)[:, 0], force_scale(system, chart.q)
        flat = FLAT * scale / equations.size
        noise = BALANCED * (scale + np.abs(curves) * np.abs(chart.q).max() / 100)
        pushes[np.abs(pushes) <= noise + 1e-15 * np.abs(curves).max() * equations.size] = 0
        if not pushes.any():
            if curves[0] >= -flat - 1e-12 * curves[-1]:
                return chart
            pushes[0] = -curves[0] * reach  # balanced on a hilltop: the least touch sends it down

        # Far from rest this is the steepest way down; near it, Newton's step.
        step = pushes / (np.maximum(curves, 0) + np.linalg.norm(pushes) / reach)
        turn = np.abs((tangent @ axes @ step)[2::3] / equations.radius[:, 0]).max()
        step *= TURN / max(turn, TURN)
        y = axes @ step[:, None]
        trial = chart.locate(y, 0 * y, np.zeros(1))
        expected = pushes @ step - curves @ step**2 / 2
        length, trusted = float(np.linalg.norm(y)), False
        if np.isfinite(trial.q).all():
            gain = (loading.potential(values) - loading.potential(system.values(trial.q)))[0]
            trusted = abs(gain - expected) < expected / 4 or length < 1e-5 * equations.size
        if trusted:
            state, reach = trial, min(2 * reach, max(4 * length, TURN * equations.size))
            _require_room(system, state.q)
        else:
            reach = length / 4
        strayed = np.abs(state.q - equations.drawn()).max() > FURTHEST * equations.size
        if strayed or reach < 1e-15 * equations.size:
            break
    moving = listed(system.moved_by(tangent @ y / length))
    raise LinkworkError(
        f"There is no stable rest pose, since nothing stops {moving}: add a spring or an anchor."
    )


def _require_room(system: System, q: Floats) -> None:
    for stops in system.multibody.stops:
        if stops.clearance(system.values(q)).min() < -1e-6:
            raise LinkworkError(
                f"There is no stable rest pose, since {system.multibody.names[stops.nodes[0]]}"
                " sinks to the end of its slot: lengthen the slot, or stiffen a spring."
            )
