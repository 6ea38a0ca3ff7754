"""The time response: one contact phase after another, sampled wherever the caller asks."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from linkwork import limits
from linkwork.arrays import Floats
from linkwork.cancellation import checkpoint
from linkwork.errors import LinkworkError
from linkwork.model.vibration import Vibration
from linkwork.vibration.contact_phase import ContactPhase
from linkwork.vibration.excitation import Excitation
from linkwork.vibration.network import Network
from linkwork.vibration.response import Flight, Response
from linkwork.vibration.tyres import Reached, follow

LONGEST = 1e11  # radians of the fastest motion, over which rounding can add up to 1e-5
ROWS = 32_768  # the most that each growing result adds
MANY = 100  # masses, from which sparse matrices can pay


class Stretch(NamedTuple):
    """Some states (times, size) of one contact phase."""

    phase: ContactPhase
    times: Floats
    states: Floats


def run(
    document: Vibration,
    network: Network,
    duration: float,
    steps: int,
    keep: Callable[[Stretch], None] = lambda _: None,
) -> Iterator[Response]:
    """Ever longer responses. The last has `steps` + 1 rows, evenly spaced over `duration`.

    `keep` is given the states at the start of each contact phase, and at every row.
    """
    if not 0 < duration <= limits.MAGNITUDE:
        raise LinkworkError("the duration must be a positive number of seconds.")
    if steps < 1:
        raise LinkworkError("a run needs at least one step.")
    limits.require_at_most(steps, limits.STEPS, "steps")
    limits.require_at_most((steps + 1) * (3 * len(network.names) + 2), limits.VALUES, "values")
    excitation = Excitation(document)
    times = np.arange(steps + 1) * duration / steps
    times[-1] = duration
    motion, road = np.empty((3, steps + 1, len(network.names))), np.empty((2, steps + 1))

    sparse = _is_sparse(network, duration)

    @lru_cache(maxsize=16 if sparse or len(network.names) + excitation.size < MANY else 2)
    def phase_of(airborne: frozenset[int]) -> ContactPhase:
        phase = ContactPhase(network, excitation, airborne, sparse)
        if phase.transition.rate * duration > LONGEST:
            raise LinkworkError(
                f"{duration:.3g} s is too long to follow accurately beside a motion of "
                f"{phase.transition.rate:.0e} rad/s: shorten the run, or check the extreme values."
            )
        return phase

    phase, flights = phase_of(frozenset()), _Flights(network)
    starts = np.array([(mass.displacement, mass.velocity) for mass in document.masses.values()])
    state, time, done = phase.start(*starts.T), 0.0, 0
    chunk = min(phase.batch, ROWS)
    keep(Stretch(phase, np.zeros(1), state[None]))
    while done <= steps:
        checkpoint()
        calm = time - flights.last_switch
        reached = follow(phase, state, time, duration, calm) if network.tyres else None
        stop = _rows_before(reached, times) if reached else min(done + chunk, steps + 1)
        for first in range(done, stop, chunk):
            checkpoint()
            rows = slice(first, done := min(first + chunk, stop))
            if reached and 8 * (stop - first) < len(reached.times):  # a sample is near each row
                near = np.searchsorted(reached.times, times[rows], side="right") - 1
                spans = times[rows] - reached.times[near]
                states = phase.transition.advance(reached.states[near], spans)
            else:
                states = phase.sample(state, time, times[rows], duration / steps)
            keep(Stretch(phase, times[rows], states))
            state, time = states[-1], times[done - 1]
            for order, matrix in enumerate(phase.motion):
                motion[order, rows] = states @ matrix.T
            road[:, rows] = excitation.road_at(times[rows]), excitation.road_at(times[rows], 1)
            yield Response(network, times[:done], motion[:, :done], road[:, :done], flights.all())
        if reached:
            time, state, tyre = reached[:3]
            if tyre is not None:
                flights.switch(tyre, time)
                before, phase = phase, phase_of(phase.airborne ^ {tyre})
                state = phase.taken_over(before, state)
                keep(Stretch(phase, np.array([time]), state[None]))


def _is_sparse(network: Network, duration: float) -> bool:
    """Whether striding through the time costs less than dense exponentials, of each tyre's too."""
    if len(network.names) < MANY or not network.masses.all():
        return False
    from linkwork.vibration.sparse import SparseSpace  # slow to import

    space = SparseSpace(network)
    work = (space.swing + space.decay) * duration * (8_000 + space.dynamics.nnz)
    return bool(work < (6 if network.tyres else 1.5) * space.dynamics.shape[0] ** 3)


def _rows_before(reached: Reached, times: Floats) -> int:
    finished = reached.tyre is None and reached.time >= times[-1]
    return len(times) if finished else int(np.searchsorted(times, reached.time))


class _Flights:
    """The log of lift-offs and landings."""

    STALLED = 1000  # switches at one instant

    def __init__(self, network: Network) -> None:
        self._network = network
        self._flights: list[Flight] = []
        self._open: dict[int, int] = {}
        self.last_switch, self._repeats = -1.0, 0

    def all(self) -> tuple[Flight, ...]:
        return tuple(self._flights)

    def switch(self, tyre: int, time: float) -> None:
        self._repeats = self._repeats + 1 if math.isclose(time, self.last_switch) else 0
        self.last_switch = time
        if self._repeats > self.STALLED + len(self._network.tyres):
            carries = self._network.incidence[tyre] @ self._network.masses
            remedy = "make that tyre softer, or damp it" if carries else "put a mass on that tyre"
            raise LinkworkError(
                f"at {time:.6g} s {self._network.spring_names[tyre]} can neither stay on the road "
                f"nor leave it: {remedy}."
            )
        if (index := self._open.pop(tyre, None)) is None:
            self._open[tyre] = len(self._flights)
            self._flights.append(Flight(tyre, float(time), math.inf))
        else:
            self._flights[index] = self._flights[index]._replace(landing=float(time))
