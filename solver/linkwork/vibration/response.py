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
from linkwork.model.vibration import TURNING
from linkwork.signals.piecewise import Piecewise
from linkwork.table import Series, Table, tabulate
from linkwork.vibration.network import Network


class Flight(NamedTuple):
    """A spell in the air, in seconds. `landing` is infinite if the run ends first."""

    spring: int
    lift_off: float
    landing: float


@dataclass(frozen=True, eq=False)
class Response:
    """All SI, upward from the rest position. Every method gives one value for each of `times`.

    A mass goes by its name, which may also be a point's or a pitch's, and a spring by its index in
    the document. `values` (values, times) holds the `motion`, the `supports` and the extra push of
    each of the network's laws. `switches` counts the lift-offs, the landings and the changes from
    one piece of a law to another.
    """

    network: Network
    times: Floats
    values: Floats
    flights: tuple[Flight, ...] = ()
    switches: int = 0

    @property
    def motion(self) -> Floats:
        """(3, times, names): displacements, velocities and accelerations."""
        count = len(self.network.names)
        return self.values[: 3 * count].reshape(3, count, -1).mT

    @property
    def supports(self) -> Floats:
        """(3, times, supports): the same for each wheel, and last for the ground."""
        first, count = 3 * len(self.network.names), len(self.network.lags) + 1
        return self.values[first : first + 3 * count].reshape(3, count, -1).mT

    @property
    def road(self) -> Floats:
        """(2, times): the road's height and rate under the foremost wheel."""
        return self.supports[:2, :, 0]

    @property
    def ground(self) -> Floats:
        """(3, times): the ground's displacement, velocity and acceleration."""
        return self.supports[..., -1]

    def sway(self, mass: str) -> Floats:
        """The displacement from the ground, in m."""
        sway: Floats = self._of(mass, 0) - self.ground[0] * (mass not in self.network.pitches)
        return sway

    def base_shear(self) -> Floats:
        """The force in N that the springs and their dampers put on the ground, the way y runs."""
        standing = np.flatnonzero(self.network.on_support[:, -1])
        return -sum((self.force(int(spring)) for spring in standing), np.zeros(len(self.times)))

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
        for row, law in enumerate(network.laws, start=-len(network.laws)):
            if law.spring == spring:
                push += self.values[row]
        if spring in network.tyres:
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
        gap: Floats = np.maximum(self.travel(spring) - network.lift_travel(spring), 0.0)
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
        relative = self.motion[:2]
        if self.network.shaken:
            follows = self.network.outputs @ self.network.influence
            relative = relative - self.ground[:2, :, None] * follows
        displacement, velocity = (float(np.linalg.norm(values)) for values in relative)
        return velocity / displacement / (2 * np.pi) if displacement else 0.0

    def kinetic_energy(self) -> Floats:
        """In J."""
        energy: Floats = (
            self.motion[1, :, : len(self.network.masses)] ** 2 @ self.network.masses / 2
        )
        return energy

    def potential_energy(self) -> Floats:
        """In J, of the springs and gravity together; zero at rest."""
        network, energy = self.network, np.zeros(len(self.times))
        linear = network.attached([*network.tyres, *network.tables]) * network.stiffnesses
        for springs in network.batches(len(self.times)):
            travel = network.travels(self.motion[0], self.supports[0], springs)
            energy += travel**2 @ linear[springs] / 2
        for spring in {*network.tyres, *network.tables}:
            gap = self.clearance(spring)
            rows = network.tables.get(spring, ((0.0, 0.0), (1.0, network.stiffnesses[spring])))
            energy += Piecewise(rows, continued=True).integral(gap - self.travel(spring))
            energy += network.preloads[spring] * gap if spring in network.tyres else 0.0
        return energy

    def energy(self) -> Floats:
        """Kinetic and potential, in J."""
        return self.kinetic_energy() + self.potential_energy()

    def series(self) -> Iterator[Series]:
        """Every quantity, by name: the columns of `table`, and more."""
        yield from self._mass_series()
        yield from self._spring_columns()
        for spring, name in enumerate(self.network.spring_names):
            yield Series(f"{name}.load", self.network.terms.force_unit, partial(self.load, spring))
        yield Series("energy", "J", self.energy)
        yield Series("kinetic energy", "J", self.kinetic_energy)
        yield Series("potential energy", "J", self.potential_energy)
        if self.network.shaken or self.network.on_support[:, -1].any():
            yield from self._ground_series()

    def table(self) -> Table:
        """The columns of `linkwork run`."""
        limits.require_at_most(
            2 * len(self.times) * len(self.network.incidence), limits.VALUES, "values"
        )
        shaken = self.network.shaken
        return tabulate(
            [
                *self._mass_series(),
                *self._spring_columns(),
                *(self._ground_series() if shaken else ()),
            ]
        )

    def spring_table(self) -> Table:
        """Each spring's `travel`, `force` and `load` as those methods give them, and the energy."""
        limits.require_at_most(
            3 * len(self.times) * len(self.network.incidence), limits.VALUES, "values"
        )
        return tabulate([next(self._mass_series()), *self._spring_series()])

    def _mass_series(self) -> Iterator[Series]:
        yield Series("t", "s", lambda: self.times)
        network, terms = self.network, self.network.terms
        if network.moves != "torsional":
            yield Series("road.y", "m", lambda: self.road[0])
        for name in network.names:
            columns = zip((f".{each}" for each in terms.motion), terms.motion_units, strict=True)
            if name in network.pitches:
                columns = zip(("", "_rate", "_acceleration"), TURNING.motion_units, strict=True)
            for order, (column, unit) in enumerate(columns):
                yield Series(name + column, unit, partial(self._of, name, order))

    def _ground_series(self) -> Iterator[Series]:
        network, terms = self.network, self.network.terms
        for order, (column, unit) in enumerate(zip(terms.motion, terms.motion_units, strict=True)):
            yield Series(f"ground.{column}", unit, partial(self.ground.__getitem__, order))
        yield Series(f"ground.{terms.force}", terms.force_unit, self.base_shear)
        for name in (name for name in network.names if name not in network.pitches):
            yield Series(f"{name}.sway", terms.length_unit, partial(self.sway, name))

    def _spring_columns(self) -> Iterator[Series]:
        """Here a travel is the second end's less the first's, whichever of them is on top."""

        def travel(spring: int) -> Floats:
            return self.travel(spring) * (1 if self.network.upright[spring] else -1)

        terms = self.network.terms
        for spring, name in enumerate(self.network.spring_names):
            yield Series(f"{name}.{terms.travel}", terms.length_unit, partial(travel, spring))
            yield Series(f"{name}.{terms.force}", terms.force_unit, partial(self.force, spring))

    def _spring_series(self) -> Iterator[Series]:
        terms = self.network.terms
        reads = (
            (terms.travel, terms.length_unit, self.travel),
            (terms.force, terms.force_unit, self.force),
            ("load", terms.force_unit, self.load),
        )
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
        return self.network.travels(self.motion[order], self.supports[order], one)[:, 0]

    def _of(self, mass: str, order: int) -> Floats:
        return self.motion[order, :, self.network.column(mass)]


def count_values(network: Network) -> int:
    """How many a response holds for each time."""
    return 3 * (len(network.names) + len(network.lags) + 1) + len(network.laws)
