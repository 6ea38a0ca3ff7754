"""A network between one switch and the next: one linear system, its inputs among its states."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from linkwork.arrays import Floats, Indices, Matrix
from linkwork.cancellation import checkpoint
from linkwork.linear.state_space import StateSpace, state_space
from linkwork.linear.transition import REACH, SparseTransition, StateTransition
from linkwork.vibration.excitation import ONE, Excitation
from linkwork.vibration.network import MANY, Network

VALUES = 1_500_000  # in the states that are handled together
JUMP_STRIDES = 10  # what it costs to carry one jump to its row by dense exponentials


class Regime(NamedTuple):
    """The tyres that are in the air, and the piece that each of the network's laws is on."""

    airborne: frozenset[int]
    pieces: tuple[int, ...]


class ContactPhase:
    """The state is the network's z followed by the excitation's w.

    `motion` has three matrices (outputs, size), which turn a state into displacements, velocities
    and accelerations. They are `sparse` on request, which needs a plain network. `extras`
    (laws, size) gives how much harder each law pushes than its rate at rest would.
    """

    def __init__(
        self, network: Network, excitation: Excitation, regime: Regime, sparse: bool
    ) -> None:
        self.network, self.excitation, self.regime = network, excitation, regime
        airborne = regime.airborne
        join: Callable[[list[list[Matrix]]], Matrix] = np.block
        if sparse:
            from scipy.sparse import block_array  # slow to import, and a small model needs none

            from linkwork.vibration.sparse import SparseSpace, sparse_space

            self.space: StateSpace | SparseSpace = sparse_space(network, airborne)
            join = partial(block_array, format="csr")
        else:
            self.space = state_space(network.without(airborne) if airborne else network.system)
        space, self._join = self.space, join
        self.own = own = space.dynamics.shape[0]
        per_height, per_rate = network.support_pushes(airborne)
        heights, rates = excitation.supports[:2]
        pushes = excitation.pushes + per_height @ heights + per_rate @ rates
        for tyre in airborne:
            pushes[:, ONE] -= network.preloads[tyre] * network.incidence[tyre]
        inputs = [np.zeros((excitation.size, own)), excitation.generator]
        matrix = join([[space.dynamics, space.forcing @ pushes], inputs])
        self._displacement = displacement = join([[space.displacement, space.compliance @ pushes]])
        self.one = np.eye(1, matrix.shape[0], own + ONE)[0]
        self.extras = self._apply_laws(matrix) if network.laws else np.zeros((0, len(self.one)))
        self.dynamics = matrix[:own, :own]
        rate = max(abs(self.dynamics).sum(axis=1).max(initial=1.0), 2 * excitation.fastest)
        self.transition = (SparseTransition if sparse else StateTransition)(matrix, rate)
        self.batch = VALUES // (matrix.shape[0] + 8 * (len(network.tyres) + len(network.laws)))
        if network.has_points:
            displacement = network.outputs @ displacement
        velocity = displacement @ matrix
        self.motion = displacement, velocity, velocity @ matrix
        impulses = network.step_dampings(airborne)[..., None] * network.on_support
        self._per_rise, self._per_drop = (
            (space.forcing @ (network.incidence.T @ each)).T for each in impulses
        )

    def squeezes(self, springs: list[int]) -> Floats:
        """(springs, size): from a state to how far these springs are squeezed."""
        rows: Floats = -self.network.incidence[springs] @ self._displacement
        rows[:, self.own :] += self.network.on_support[springs] @ self.excitation.supports[0]
        return rows

    def start(self, displacements: Floats, velocities: Floats) -> Floats:
        """The state at time zero, just after any step in the road there."""
        state = self._state(displacements, velocities, np.zeros(self.excitation.size))
        started: Floats = state + self.state_jumps(self.excitation.start()[None])[0]
        return started

    def taken_over(self, other: "ContactPhase", state: Floats) -> Floats:
        """Another contact phase's state as one of this."""
        if other.space is self.space:
            return state
        count = len(self.network.masses)
        displacements, velocities = ((matrix @ state)[:count] for matrix in other.motion[:2])
        return self._state(displacements, velocities, state[other.own :])

    def state_jumps(self, jumps: Floats) -> Floats:
        """The jumps in the state that go with these jumps in the excitation."""
        rises = jumps @ self.excitation.supports[0].T
        felt = rises.clip(min=0) @ self._per_rise + rises.clip(max=0) @ self._per_drop
        return np.hstack([felt, jumps])

    def sample(self, state: Floats, start: float, times: Floats, step: float) -> Floats:
        """The states at `times`, which are `step` apart and none of them before `start`."""
        if (parts := self._parts(start, times, step)) > 1:
            return self._sample_finely(state, start, times, step, parts)
        states, transition = np.zeros((len(times), len(state))), self.transition
        states[0] = transition.advance(state[None], times[:1] - start)
        near = max(step, times[0] - start) * transition.rate <= REACH
        if near and self.excitation.is_busy and isinstance(transition, StateTransition):
            transition.scatter(states, self._felt(start, times, step))
        else:
            for instants, jumps in self.excitation.jumps_between(start, times[-1], self.batch):
                checkpoint()
                rows = np.searchsorted(times, instants)
                felt = transition.advance(self.state_jumps(jumps), times[rows] - instants)
                firsts = np.flatnonzero(np.diff(rows, prepend=-1))
                states[rows[firsts]] += np.add.reduceat(felt, firsts)
        transition.accumulate(states, step)
        return states

    def read(self, states: Floats, times: Floats, values: Floats) -> Floats:
        """Fill in a response's `values` (values, times), which must be zero so far."""
        first, road = 3 * len(self.network.names), self.excitation.road
        if isinstance(self._readings, np.ndarray):
            np.matmul(self._readings, states.T, out=values[:first])
        else:
            values[:first] = self._readings @ states.T
        supports = self.excitation.supports.reshape(-1, self.excitation.size)
        for row, place in np.argwhere(supports):
            np.multiply(states[:, self.own + place], supports[row, place], out=values[first + row])
        values[first + len(supports) :] = self.extras @ states.T
        if not road.period:  # so that it is level again with no rounding
            values[first] = self.excitation.road_at(times)
        return values

    @cached_property
    def fastest(self) -> float:
        """In rad/s, the fastest swing to follow. Very fast decays never turn back."""
        if isinstance(self.space, StateSpace):
            poles = np.linalg.eigvals(self.dynamics)
        else:
            poles = np.array([1j * self.space.swing, self.space.decay])
        swings = np.maximum(np.abs(poles.imag), np.minimum(np.abs(poles), 1e3))
        return float(swings.max(initial=max(self.excitation.fastest, 10.0)))

    @cached_property
    def _readings(self) -> Matrix:
        return self._join([[rows] for rows in self.motion])

    def _parts(self, start: float, times: Floats, step: float) -> int:
        """Into how many to split a step, if that costs less than carrying each jump to its end."""
        parts = int(step * self.transition.rate / (0.99 * REACH)) + 1
        if parts == 1 or self.own < MANY or not self.excitation.is_busy:
            return 1
        jumps = sum(len(each) for _, each, _ in self.excitation.each_between(start, times[-1]))
        each = JUMP_STRIDES if isinstance(self.transition, StateTransition) else parts
        return parts if jumps * each > parts * len(times) else 1

    def _sample_finely(
        self, state: Floats, start: float, times: Floats, step: float, parts: int
    ) -> Floats:
        """`sample`, by way of so many `parts` of each step."""
        kept, fine, end = [], step / parts, (len(times) - 1) * parts + 1
        for first in range(-int((times[0] - start) / fine), end, self.batch):
            checkpoint()
            numbers = np.arange(first, min(first + self.batch, end))
            rows = numbers.clip(0) // parts
            some = (times[rows] + (numbers - rows * parts) * fine).clip(start)
            states = self.sample(state, start, some, fine)
            kept.append(states[numbers == rows * parts])
            state, start = states[-1], some[-1]
        return np.vstack(kept)

    def _felt(
        self, start: float, times: Floats, step: float
    ) -> Iterator[tuple[int, Floats, Indices, Floats]]:
        """The inputs' jumps up to the last of some times, as `scatter` takes them."""
        for first, instants, jumps in self.excitation.each_between(start, times[-1]):
            rows = np.ceil((instants - times[0]) / step).astype(np.intp).clip(0, len(times) - 1)
            for place, sizes in enumerate(jumps.T, start=self.own + first):
                if sizes.any():
                    yield place, sizes, rows, times.take(rows) - instants

    def _apply_laws(self, matrix: Floats) -> Floats:
        """Add their pushes to the matrix, and return those. One that grips pushes as it must."""
        network, laws, own = self.network, self.network.laws, self.own
        springs = [law.spring for law in laws]
        squeezes = self.squeezes(springs)
        closing, forcing = squeezes @ matrix, self.space.forcing @ network.incidence[springs].T
        extras, grips = np.zeros_like(squeezes), np.zeros(len(laws))
        for k, (law, number) in enumerate(zip(laws, self.regime.pieces, strict=True)):
            if law.spring not in self.regime.airborne:
                piece, x = law.pieces[number], (squeezes, closing)[law.order][k]
                extras[k] = piece.base * self.one + (piece.slope - law.rate) * x
                grips[k] = piece.grip
        matrix[:own] += forcing @ extras
        if len(held := np.flatnonzero(grips)):
            # Where several hold the same motion, each takes a share in proportion to its grip.
            shares = np.sqrt(grips[held])
            mobility = closing[held, :own] @ forcing[:, held] * shares
            holds = shares[:, None] * np.linalg.pinv(mobility, 1e-10) @ closing[held] @ matrix
            extras[held] -= holds
            matrix[:own] -= forcing[:, held] @ holds
        return extras

    def _state(self, displacements: Floats, velocities: Floats, signals: Floats) -> Floats:
        own = self.space.from_displacement @ displacements + self.space.from_velocity @ velocities
        return np.concatenate([own, signals])
