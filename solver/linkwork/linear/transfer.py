"""Solving (s² M + s C + K) x = f, at many complex frequencies s at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkwork.arrays import Complexes, Floats, Indices
from linkwork.cancellation import checkpoint
from linkwork.errors import LinkworkError
from linkwork.linear.gauges import Gauged, Gauges, gauges
from linkwork.linear.system import LinearSystem
from linkwork.model.vibration import GROUND, ROAD, SUPPORTS

BATCH = 20_000  # unknowns solved together
UNBALANCE = "unbalance on "  # and an output's name


def source_of(system: LinearSystem, source: str) -> tuple[str, bool]:
    """The support or the output that a source acts on, and whether it is an unbalance."""
    rotates = source not in system.outputs and source.startswith(UNBALANCE)
    return source.removeprefix(UNBALANCE if rotates else ""), rotates


@dataclass(frozen=True)
class Transfer:
    """From the road, passed at `speed` m/s, the ground, or a force or an unbalance on an output,
    to each gauge `of` one kind.
    """

    system: LinearSystem
    source: str
    speed: float
    of: Gauged = "displacement"

    def __post_init__(self) -> None:
        system, (place, rotates) = self.system, source_of(self.system, self.source)
        if self.source == ROAD and not system.contacts:
            raise LinkworkError("nothing touches the road: join a part to it, or choose a force.")
        if self.source == GROUND and not system.ground:
            raise LinkworkError("no spring stands on a ground that can shake: choose a force.")
        if self.source not in SUPPORTS and place not in system.outputs:
            raise LinkworkError(f"there is no {place!r} to push: choose the road or a moving part.")
        if rotates and place in system.angles:
            raise LinkworkError(f"an unbalance is a force, and {place} turns: choose a torque.")

    @cached_property
    def gauges(self) -> Gauges:
        return gauges(self.system, self.of)

    @property
    def per(self) -> str:
        """The unit of the source."""
        system, (place, rotates) = self.system, source_of(self.system, self.source)
        if self.source in SUPPORTS:
            return "rad" if system.springs and system.springs.twist else "m"
        return "kg·m" if rotates else "N·m" if place in system.angles else "N"

    @property
    def delay(self) -> float:
        """The seconds from the first wheel to the last, if the source is the road."""
        if self.source != ROAD or not self.speed:
            return 0.0
        return float(np.ptp([contact.offset for contact in self.system.contacts])) / self.speed

    def forces(self, s: Complexes) -> Complexes:
        """f (frequencies, coordinates)."""
        return np.asarray(self._inputs(s[:, None])[0][0])

    def at(self, s: Complexes) -> tuple[Complexes, Complexes, Complexes]:
        """x (frequencies, coordinates), the gauges' readings, and their derivatives by s."""
        count = min(len(s), 1 + len(s) * len(self.system.mass) // BATCH)
        batches = [self._solve(batch[:, None]) for batch in np.array_split(s, count)]
        vectors, values, rates = map(np.vstack, zip(*batches, strict=True))
        return vectors, values, rates

    def _inputs(self, s: Complexes) -> tuple[Complexes, Complexes]:
        """f and the motion r of the supports, each followed by its derivative by s."""
        system = self.system
        forces = np.zeros((2, len(s), len(system.mass)), complex)
        moved = np.zeros((2, len(s), len(system.contacts) + 1), complex)
        if self.source not in SUPPORTS:
            place, rotates = source_of(system, self.source)
            size = np.array([-(s**2), -2 * s] if rotates else [1 + 0 * s, 0 * s])
            return size * system.output_matrix[system.outputs.index(place)], moved
        supports = enumerate(system.contacts) if self.source == ROAD else [(-1, system.ground)]
        for index, contact in supports:
            assert contact
            lead = contact.offset / self.speed if self.speed else 0.0
            push = contact.per_height + s * contact.per_rate + s**2 * contact.per_acceleration
            growth = lead * push + contact.per_rate + 2 * s * contact.per_acceleration
            forces += np.exp(s * lead) * np.array([push, growth])
            moved[..., index] = np.outer([1, lead], np.exp(s * lead))
        return forces, moved

    @cached_property
    def _entries(self) -> tuple[Indices, Indices, Floats]:
        """The rows and the columns where M, C or K is not zero, and their values there."""
        matrices = np.array([self.system.mass, self.system.damping, self.system.stiffness])
        rows, columns = np.nonzero(matrices.any(axis=0))
        return rows, columns, matrices[:, rows, columns]

    def _solve(self, s: Complexes) -> tuple[Complexes, Complexes, Complexes]:
        """One sparse, block-diagonal system holds every frequency."""
        from scipy.sparse import csc_array  # slow to import, and the first window does not need it
        from scipy.sparse.linalg import splu

        checkpoint()
        rows, columns, (mass, damping, stiffness) = self._entries
        forces, moved = self._inputs(s)
        corner = len(self.system.mass) * np.arange(len(s))[:, None]
        places, shape = ((corner + rows).ravel(), (corner + columns).ravel()), (forces[0].size,) * 2
        matrix: Complexes = (s**2 * mass + s * damping + stiffness).ravel()
        slope: Complexes = (2 * s * mass + damping).ravel()
        try:
            solver = splu(csc_array((matrix, places), shape))
        except RuntimeError as error:
            raise LinkworkError(
                "a part that nothing holds has no steady response: anchor it, or leave out 0 Hz."
            ) from error
        x = solver.solve(forces[0].ravel())
        change = csc_array((slope, places), shape)
        both = np.array([x, solver.solve(forces[1].ravel() - change @ x)]).reshape(forces.shape)
        values, rates = np.zeros((2, len(s), len(self.gauges.units)), complex)
        for power, (weights, direct) in self.gauges.terms.items():
            read = both.real.copy() @ weights.T + 1j * (both.imag.copy() @ weights.T)
            read += moved @ direct.T
            values += s**power * read[0]
            rates += s**power * read[1] + power * s ** max(power - 1, 0) * read[0]
        return both[0], values, rates
