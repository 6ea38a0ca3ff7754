"""A network while no tyre lifts or lands: one linear system, its inputs among its states."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from linkwork.arrays import Floats, Matrix
from linkwork.cancellation import checkpoint
from linkwork.linear.state_space import StateSpace, state_space
from linkwork.linear.transition import SparseTransition, StateTransition
from linkwork.vibration.excitation import HEIGHT, ONE, RATE, Excitation
from linkwork.vibration.network import Network

VALUES = 1_000_000  # in the states that are handled together


class ContactPhase:
    """The state is the network's z followed by the excitation's w.

    `motion` has three matrices (masses, size), which turn a state into displacements, velocities
    and accelerations. They are `sparse` on request, which needs every mass to be above zero.
    """

    def __init__(
        self, network: Network, excitation: Excitation, airborne: frozenset[int], sparse: bool
    ) -> None:
        self.network, self.excitation, self.airborne = network, excitation, airborne
        join: Callable[[list[list[Matrix]]], Matrix] = np.block
        if sparse:
            from scipy.sparse import block_array  # slow to import, and a small model needs none

            from linkwork.vibration.sparse import SparseSpace

            self.space: StateSpace | SparseSpace = SparseSpace(network, airborne)
            join = partial(block_array, format="csr")
        else:
            self.space = state_space(network.without(airborne) if airborne else network.system)
        space = self.space
        self._own = own = space.dynamics.shape[0]
        pushes = excitation.pushes.copy()
        on_road, ends = network.on_road * network.attached(airborne), network.incidence
        pushes[:, HEIGHT] = (on_road * network.stiffnesses) @ ends
        pushes[:, RATE] = (on_road * network.dampings) @ ends
        for tyre in airborne:
            pushes[:, ONE] -= network.preloads[tyre] * network.incidence[tyre]
        inputs = [np.zeros((excitation.size, own)), excitation.generator]
        matrix = join([[space.dynamics, space.forcing @ pushes], inputs])
        rate = max(abs(space.dynamics).sum(axis=1).max(initial=1.0), excitation.fastest)
        self.transition = (SparseTransition if sparse else StateTransition)(matrix, rate)
        self.batch = VALUES // (matrix.shape[0] + 4 * len(network.tyres))
        displacement = join([[space.displacement, space.compliance @ pushes]])
        velocity = displacement @ matrix
        self.motion = displacement, velocity, velocity @ matrix
        # A damper passes a sheer step in the road on as an impulse, unless a tyre would be pulling.
        pulling = on_road * network.attached(network.tyres)
        self._per_rise = space.forcing @ pushes[:, RATE]
        self._per_drop = space.forcing @ ((pulling * network.dampings) @ ends)

    def start(self, displacements: Floats, velocities: Floats) -> Floats:
        """The state at time zero, just after any step in the road there."""
        state = self._state(displacements, velocities, np.zeros(self.excitation.size))
        started: Floats = state + self.state_jumps(self.excitation.start()[None])[0]
        return started

    def taken_over(self, other: "ContactPhase", state: Floats) -> Floats:
        """Another contact phase's state as one of this."""
        displacements, velocities = (matrix @ state for matrix in other.motion[:2])
        return self._state(displacements, velocities, state[-self.excitation.size :])

    def state_jumps(self, jumps: Floats) -> Floats:
        """The jumps in the state that go with these jumps in the excitation."""
        rise = jumps[:, [HEIGHT]]
        return np.hstack([rise * np.where(rise > 0, self._per_rise, self._per_drop), jumps])

    def sample(self, state: Floats, start: float, times: Floats, step: float) -> Floats:
        """The states at `times`, which are `step` apart and none of them before `start`."""
        states = np.zeros((len(times), len(state)))
        states[0] = self.transition.advance(state[None], times[:1] - start)
        for instants, jumps in self.excitation.jumps_between(start, times[-1], self.batch):
            checkpoint()
            rows = np.searchsorted(times, instants)
            felt = self.transition.advance(self.state_jumps(jumps), times[rows] - instants)
            firsts = np.flatnonzero(np.diff(rows, prepend=-1))
            states[rows[firsts]] += np.add.reduceat(felt, firsts)
        self.transition.accumulate(states, step)
        return states

    @cached_property
    def contact_forces(self) -> Floats:
        """(2, tyres, size): from a state to the push of each tyre's spring alone, and with its
        damper, in N and with the weight. A tyre is on the road while both are positive.
        """
        network, tyres = self.network, self.network.tyres
        travel = network.incidence[tyres] @ self.motion[0]
        travel[:, self._own + HEIGHT] -= network.on_road[tyres]
        spring = -network.stiffnesses[tyres, None] * travel
        spring[:, self._own + ONE] += network.preloads[tyres]
        return np.array(
            [spring, spring - (network.dampings[tyres, None] * travel) @ self.transition.matrix]
        )

    @cached_property
    def fastest(self) -> float:
        """In rad/s, the fastest swing to follow. Very fast decays never turn back."""
        if isinstance(self.space, StateSpace):
            poles = np.linalg.eigvals(self.space.dynamics)
        else:
            poles = np.array([1j * self.space.swing, self.space.decay])
        swings = np.maximum(np.abs(poles.imag), np.minimum(np.abs(poles), 1e3))
        return float(swings.max(initial=max(self.excitation.fastest, 10.0)))

    def _state(self, displacements: Floats, velocities: Floats, signals: Floats) -> Floats:
        own = self.space.from_displacement @ displacements + self.space.from_velocity @ velocities
        return np.concatenate([own, signals])
