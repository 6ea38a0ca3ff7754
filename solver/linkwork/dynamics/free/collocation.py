"""One step of the integrator: Radau collocation, with all of its poses evaluated together."""

from dataclasses import dataclass, replace

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.cancellation import checkpoint
from linkwork.dynamics.free.mesh import Mesh
from linkwork.dynamics.system import System
from linkwork.dynamics.tangent_coordinates import States, TangentCoordinates, each_times
from linkwork.multibody.newton import STRIDE, solve

TOLERANCE = 1e-8  # of the speeds anywhere in a step; at its end they are far better
CONVERGED = 1e-9
MOST_ROUNDS = 16
ASTRAY = 1e-4  # radians from the path that its rates give, at which a pose is on another branch
STALE = 0.03  # radians that the poses may move before the matrix of the iteration is made anew
SLOW = 0.2  # or if a round leaves more than this share of the error


@dataclass(frozen=True)
class Step:
    """The motion from the `start` to the end of a `mesh`, with its states there.

    `speeds` are ẏ and `speed_rates` ÿ, of shape (freedoms, points).
    """

    system: System
    start: TangentCoordinates
    mesh: Mesh
    states: States
    speeds: Floats
    speed_rates: Floats
    rounds: int

    @property
    def end(self) -> float:
        return float(self.mesh.edges[-1])

    def error(self, decay: float) -> float:
        """In tolerances, if each term of a series is about `decay` times the one before."""
        start, mesh = self.start, self.mesh
        path = start.q + self.states.rates @ mesh.integral.T
        if np.abs((path - self.states.q) * start.equations.measure).max() > ASTRAY:
            return np.inf
        left_out = mesh.last_terms(self.speed_rates) @ (decay, 1) * mesh.lengths / (2 * mesh.order)
        return float(left_out.max()) / (TOLERANCE * _speed_scale(start, mesh, self.speeds))

    def at(self, times: Floats) -> States:
        start, integral = self.start, self.mesh.integral_at(times).T
        near = self.states.take(np.searchsorted(self.mesh.times[:-1], times))
        near.q = start.q + self.states.rates @ integral
        speeds = start.basis @ start.rates + self.speed_rates @ integral
        return start.locate(self.speeds @ integral, speeds, times, near)

    def kinematics(self, times: Floats) -> list[Complexes]:
        states = self.at(times)
        accelerations = self.system.accelerations(states, times)
        return self.system.kinematics(states.q, states.rates, accelerations)

    def coordinates_at(self, time: float) -> TangentCoordinates:
        """New coordinates, for a step that starts within this one or at its end."""
        point = [int(np.searchsorted(self.mesh.times[:-1], time))]
        state = self.states.take(point) if time == self.end else self.at(np.array([time]))
        accelerations = state.accelerations(self.speed_rates[:, point])
        tangent = np.linalg.qr(state.tangent[0])[0]
        return replace(
            self.start,
            time=time,
            q=state.q,
            rates=state.rates,
            accelerations=accelerations,
            tangent=tangent,
        )


def collocate(system: System, start: TangentCoordinates, mesh: Mesh, newton: bool) -> Step | None:
    """The step whose ÿ balances the forces at every point of the mesh, if that can be found.

    Each round improves the poses once, and then ÿ: by Picard's iteration, or by `newton`'s method.
    """
    times, integral = mesh.times, mesh.integral.T
    targets, states = start.targets(times, before=True), start.ahead(times)
    speed_rates = (start.basis @ start.accelerations).repeat(len(times), axis=1)
    speeds = start.basis @ start.rates + speed_rates @ integral
    sizes, linearised_at = [np.inf, np.inf], None
    for count in range(MOST_ROUNDS):
        checkpoint()
        states, errors = start.improve(speeds @ integral, speeds, times, targets, states, 1)
        if count and not errors.max() < STRIDE:
            break
        slow = newton and sizes[-1] > SLOW * sizes[-2]
        if linearised_at is None or slow or system.turning(states.q - linearised_at) > STALE:
            inverse, linearised_at = _inverse(system, mesh, states, newton), states.q
        forces = system.unbalanced(states, states.accelerations(speed_rates), times)
        change = (inverse @ forces.T.reshape(len(inverse), -1, 1)).reshape(len(times), -1).T
        speed_rates, faster = speed_rates + change, change @ integral
        speeds = speeds + faster
        size = max(np.abs(faster).max() / _speed_scale(start, mesh, speeds), errors.max())
        if size < CONVERGED:
            states.rates += each_times(states.tangent, faster)
            states.q += each_times(states.tangent, faster @ integral)
            return Step(system, start, mesh, states, speeds, speed_rates, count + 1)
        if not size < (np.inf if count < 3 else 2 * sizes[-1]):
            break
        sizes.append(size)
    return None


def _inverse(system: System, mesh: Mesh, states: States, newton: bool) -> Floats:
    """Of M at each point; or of M + C ∫ + K ∫∫ over all of them, with Coriolis's forces in C."""
    mass = system.mass(states)
    if not newton:
        return solve(mass, np.eye(mass.shape[1])[None])
    pose, size = system.pose(states.q), mass.shape[0] * mass.shape[1]
    motions = pose.motions(states.tangent)
    stiffness, damping = system.applied.linearised(
        mesh.times, pose.values, pose.velocities(states.rates), motions
    )
    ways = motions.swapaxes(0, 1)
    momenta = ways.conj().swapaxes(1, 2) * system.masses.inertias[:, 0]
    damping += 2 * (momenta @ mesh.derivative(ways)).real
    once, twice = mesh.integral[:, None, :, None], (mesh.integral @ mesh.integral)[:, None, :, None]
    matrix = once * damping[:, :, None] + twice * stiffness[:, :, None]
    matrix[range(len(mass)), :, range(len(mass))] += mass
    return solve(matrix.reshape(1, size, size), np.eye(size)[None])


def _speed_scale(start: TangentCoordinates, mesh: Mesh, speeds: Floats) -> float:
    """What errors in ẏ are measured against."""
    seconds = max(float(mesh.edges[-1]) - start.time, 1.0)
    return float(np.abs(speeds).max()) + start.equations.size / seconds
