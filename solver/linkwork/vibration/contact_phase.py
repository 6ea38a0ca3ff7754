"""A network while no tyre lifts or lands: one linear system, its inputs among its states."""

from functools import cached_property

import numpy as np

from linkwork.arrays import Floats
from linkwork.linear.state_space import state_space
from linkwork.linear.transition import StateTransition
from linkwork.vibration.excitation import HEIGHT, ONE, RATE, Excitation
from linkwork.vibration.network import Network

JUMPS_AT_ONCE = 16_384


class ContactPhase:
    """The state is the network's z followed by the excitation's w.

    `motion` (3, masses, size) turns a state into displacements, velocities and accelerations.
    """

    def __init__(self, network: Network, excitation: Excitation, airborne: frozenset[int]) -> None:
        self.network, self.excitation, self.airborne = network, excitation, airborne
        self.space = space = state_space(network.without(airborne) if airborne else network.system)
        self._own = own = len(space.dynamics)
        pushes = excitation.pushes.copy()
        on_road = network.on_road * network.attached(airborne) * network.incidence.T
        pushes[:, HEIGHT] = on_road @ network.stiffnesses
        pushes[:, RATE] = on_road @ network.dampings
        for tyre in airborne:
            pushes[:, ONE] -= network.preloads[tyre] * network.incidence[tyre]
        matrix = np.block(
            [
                [space.dynamics, space.forcing @ pushes],
                [np.zeros((excitation.size, own)), excitation.generator],
            ]
        )
        rate = np.abs(space.dynamics).sum(axis=1).max(initial=1.0)
        self.transition = StateTransition(matrix, max(rate, excitation.fastest))
        displacement = np.hstack([space.displacement, space.compliance @ pushes])
        velocity = displacement @ matrix
        self.motion = np.array([displacement, velocity, velocity @ matrix])
        # A damper passes a sheer step in the road on as an impulse, unless a tyre would be pulling.
        pulling = on_road * network.attached(network.tyres)
        self._per_rise = space.forcing @ pushes[:, RATE]
        self._per_drop = space.forcing @ (pulling @ network.dampings)

    def start(self, displacements: Floats, velocities: Floats) -> Floats:
        """The state at time zero, just after any step in the road there."""
        state = self._state(displacements, velocities, np.zeros(self.excitation.size))
        started: Floats = state + self.state_jumps(self.excitation.start()[None])[0]
        return started

    def taken_over(self, other: "ContactPhase", state: Floats) -> Floats:
        """Another contact phase's state as one of this."""
        displacements, velocities, _ = other.motion @ state
        return self._state(displacements, velocities, state[-self.excitation.size :])

    def state_jumps(self, jumps: Floats) -> Floats:
        """The jumps in the state that go with these jumps in the excitation."""
        rise = jumps[:, [HEIGHT]]
        return np.hstack([rise * np.where(rise > 0, self._per_rise, self._per_drop), jumps])

    def sample(self, state: Floats, start: float, times: Floats, step: float) -> Floats:
        """The states at `times`, which are `step` apart and none of them before `start`."""
        states = np.zeros((len(times), len(state)))
        states[0] = self.transition.advance(state[None], times[:1] - start)
        instants, jumps = self.excitation.jumps_between(start, times[-1])
        for first in range(0, len(instants), JUMPS_AT_ONCE):
            batch = slice(first, first + JUMPS_AT_ONCE)
            rows = np.searchsorted(times, instants[batch])
            felt = self.transition.advance(
                self.state_jumps(jumps[batch]), times[rows] - instants[batch]
            )
            np.add.at(states, rows, felt)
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
            [spring, spring - network.dampings[tyres, None] * travel @ self.transition.matrix]
        )

    @cached_property
    def fastest(self) -> float:
        """In rad/s, the fastest swing to follow. Very fast decays never turn back."""
        poles = np.linalg.eigvals(self.space.dynamics)
        swings = np.maximum(np.abs(poles.imag), np.minimum(np.abs(poles), 1e3))
        return float(swings.max(initial=max(self.excitation.fastest, 10.0)))

    def _state(self, displacements: Floats, velocities: Floats, signals: Floats) -> Floats:
        own = self.space.from_displacement @ displacements + self.space.from_velocity @ velocities
        return np.concatenate([own, signals])
