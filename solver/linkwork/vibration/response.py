"""A network's motion over time, and what follows from it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from linkwork import limits
from linkwork.arrays import Flags, Floats
from linkwork.errors import LinkworkError
from linkwork.table import Series, Table, tabulate
from linkwork.vibration.network import Network


class Flight(NamedTuple):
    """A spell in the air, in seconds. `landing` is infinite if the run ends first."""

    spring: int
    lift_off: float
    landing: float


@dataclass(frozen=True)
class Response:
    """All SI, upward from the rest position. Every method gives one value for each of `times`.

    `motion` (3, times, masses) holds displacements, velocities and accelerations, and `road`
    (2, times) the road's height and rate. Springs go by their index in the document.
    """

    network: Network
    times: Floats
    motion: Floats
    road: Floats
    flights: tuple[Flight, ...] = ()

    def displacement(self, mass: str) -> Floats:
        """In m."""
        return self._of(mass, 0)

    def velocity(self, mass: str) -> Floats:
        """In m/s."""
        return self._of(mass, 1)

    def acceleration(self, mass: str) -> Floats:
        """In m/s²."""
        return self._of(mass, 2)

    def peak(self, mass: str, until: float = math.inf) -> tuple[float, float]:
        """When a mass is furthest from rest, and how far in m, between the times too."""
        count = int(np.searchsorted(self.times, until, side="right"))
        times, (y, v, a) = self.times[:count], (self._of(mass, k)[:count] for k in range(3))
        near = (y * a < 0) & (np.abs(v) < np.abs(a) * times[-1] / count)
        shifts = np.divide(-v, a, out=np.zeros(count), where=near)
        shifts = (times + shifts).clip(0, times[-1]) - times
        sizes = np.abs(y + shifts * (v + a * shifts / 2))
        return float((times + shifts)[sizes.argmax()]), float(sizes.max())

    def travel(self, spring: int) -> Floats:
        """How far the spring's ends have parted, in m. Negative is a squeeze."""
        return self._stretch(spring, 0)

    def force(self, spring: int) -> Floats:
        """How much harder than at rest the spring and its damper push their ends apart, in N."""
        network, travel, rate = self.network, self.travel(spring), self._stretch(spring, 1)
        push: Floats = -network.stiffnesses[spring] * travel - network.dampings[spring] * rate
        push[self.airborne(spring)] = -network.preloads[spring]
        return push

    def load(self, spring: int) -> Floats:
        """The whole push with the weight, in N: a tyre's force. Negative is a pull."""
        load: Floats = self.force(spring) + self.network.preloads[spring]
        return load

    def airborne(self, spring: int) -> Flags:
        """Whether a tyre is off the road."""
        switches = [
            time for flight in self.flights if flight.spring == spring for time in flight[1:]
        ]
        return np.searchsorted(switches, self.times, side="right") % 2 > 0

    def clearance(self, spring: int) -> Floats:
        """How far above the road a tyre is, in m."""
        network = self.network
        if spring not in network.tyres:
            return np.zeros(len(self.times))
        squeeze = network.preloads[spring] / network.stiffnesses[spring]
        gap: Floats = np.maximum(self.travel(spring) - squeeze, 0.0)
        return gap

    def pulls(self, spring: int) -> list[tuple[float, float]]:
        """From when to when a spring's load is a pull, as interpolated between the times."""
        load, times = self.load(spring), self.times
        pulling = load < -1e-9 * np.abs(load).max()
        edges = np.flatnonzero(np.diff(pulling))
        shares = load[edges] / (load[edges] - load[edges + 1])
        crossings = times[edges] + shares * (times[edges + 1] - times[edges])
        ends = np.r_[times[:1][pulling[:1]], crossings, times[-1:][pulling[-1:]]].tolist()
        return list(zip(ends[::2], ends[1::2], strict=True))

    def typical_hz(self) -> float:
        """The frequency of a sine with the same ratio of r.m.s. velocity to displacement."""
        displacement, velocity = (float(np.linalg.norm(values)) for values in self.motion[:2])
        return velocity / displacement / (2 * np.pi) if displacement else 0.0

    def kinetic_energy(self) -> Floats:
        """In J."""
        energy: Floats = self.motion[1] ** 2 @ self.network.masses / 2
        return energy

    def potential_energy(self) -> Floats:
        """In J, of the springs and gravity together; zero at rest."""
        network, energy = self.network, np.zeros(len(self.times))
        for springs in network.batches(len(self.times)):
            travel = network.travels(self.motion[0], self.road[0], springs)
            energy += travel**2 @ network.stiffnesses[springs] / 2
        for tyre in network.tyres:
            energy -= network.stiffnesses[tyre] * self.clearance(tyre) ** 2 / 2
        return energy

    def energy(self) -> Floats:
        """Kinetic and potential, in J."""
        return self.kinetic_energy() + self.potential_energy()

    def series(self) -> Iterator[Series]:
        """Every quantity, by name: the columns of `table`, and more. Some come twice."""
        yield from self._mass_series()
        yield from self._spring_columns()
        yield from self._spring_series()
        yield Series("kinetic energy", "J", self.kinetic_energy)
        yield Series("potential energy", "J", self.potential_energy)

    def table(self) -> Table:
        """The columns of `linkwork run`."""
        limits.require_at_most(
            2 * len(self.times) * len(self.network.incidence), limits.VALUES, "values"
        )
        return tabulate([*self._mass_series(), *self._spring_columns()])

    def spring_table(self) -> Table:
        """Each spring's travel, force and load, and the energy. Springs count from 1."""
        limits.require_at_most(
            3 * len(self.times) * len(self.network.incidence), limits.VALUES, "values"
        )
        return tabulate([next(self._mass_series()), *self._spring_series()])

    def _mass_series(self) -> Iterator[Series]:
        yield Series("t", "s", lambda: self.times)
        yield Series("road.y", "m", lambda: self.road[0])
        for name in self.network.names:
            for order, (column, unit) in enumerate((("y", "m"), ("vy", "m/s"), ("ay", "m/s²"))):
                yield Series(f"{name}.{column}", unit, partial(self._of, name, order))

    def _spring_columns(self) -> Iterator[Series]:
        """Here a travel is the second end's less the first's, whichever of them is on top."""

        def travel(spring: int) -> Floats:
            return self.travel(spring) * (1 if self.network.upright[spring] else -1)

        for spring, name in enumerate(self.network.spring_names):
            yield Series(f"{name}.travel", "m", partial(travel, spring))
            yield Series(f"{name}.force", "N", partial(self.force, spring))

    def _spring_series(self) -> Iterator[Series]:
        reads = ("travel", "m", self.travel), ("force", "N", self.force), ("load", "N", self.load)
        for spring in range(len(self.network.incidence)):
            for column, unit, read in reads:
                yield Series(
                    f"{self.network.spring_names[spring]}.{column}", unit, partial(read, spring)
                )
        yield Series("energy", "J", self.energy)

    def _stretch(self, spring: int, order: int) -> Floats:
        if spring not in range(len(self.network.incidence)):
            raise LinkworkError(f"there is no spring with the index {spring!r}.")
        one = slice(spring, spring + 1)
        return self.network.travels(self.motion[order], self.road[order], one)[:, 0]

    def _of(self, mass: str, order: int) -> Floats:
        if mass not in self.network.names:
            raise LinkworkError(f"there is no mass named {mass!r}.")
        return self.motion[order, :, self.network.names.index(mass)]
