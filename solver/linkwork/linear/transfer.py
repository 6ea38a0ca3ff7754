"""Solving (s² M + s C + K) x = f, at many complex frequencies s at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkwork.arrays import Complexes, Floats, Indices
from linkwork.cancellation import checkpoint
from linkwork.errors import LinkworkError
from linkwork.linear.system import LinearSystem
from linkwork.model.vibration import ROAD

BATCH = 20_000  # unknowns solved together


@dataclass(frozen=True)
class Transfer:
    """From the road, passed at `speed` m/s, or from a force on an output, to every output."""

    system: LinearSystem
    source: str
    speed: float

    def __post_init__(self) -> None:
        if self.source == ROAD and not self.system.contacts:
            raise LinkworkError("nothing touches the road: join a part to it, or choose a force.")
        if self.source != ROAD and self.source not in self.system.outputs:
            remedy = "choose the road or a moving part"
            raise LinkworkError(f"there is no {self.source!r} to push: {remedy}.")

    def forces(self, s: Complexes) -> Complexes:
        """f (frequencies, coordinates)."""
        return np.asarray(self._inputs(s[:, None])[0][0])

    def at(self, s: Complexes) -> tuple[Complexes, Complexes, Complexes]:
        """x (frequencies, coordinates), the outputs, and the outputs' derivatives by s."""
        count = min(len(s), 1 + len(s) * len(self.system.mass) // BATCH)
        batches = [self._solve(batch[:, None]) for batch in np.array_split(s, count)]
        vectors, values, rates = map(np.vstack, zip(*batches, strict=True))
        return vectors, values, rates

    def _inputs(self, s: Complexes) -> tuple[Complexes, Complexes]:
        """f and the outputs' direct share of the road, each followed by its derivative by s."""
        system = self.system
        forces = np.zeros((2, len(s), len(system.mass)), complex)
        direct = np.zeros((2, len(s), len(system.outputs)), complex)
        if self.source != ROAD:
            forces[0] = system.output_matrix[system.outputs.index(self.source)]
        for contact in system.contacts if self.source == ROAD else ():
            lead = contact.offset / self.speed if self.speed else 0.0
            push = contact.per_height + s * contact.per_rate + s**2 * contact.per_acceleration
            growth = lead * push + contact.per_rate + 2 * s * contact.per_acceleration
            forces += np.exp(s * lead) * np.array([push, growth])
            direct += np.exp(s * lead) * np.outer([1, lead], contact.direct)[:, None]
        return forces, direct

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
        forces, direct = self._inputs(s)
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
        outputs = self.system.output_matrix.T
        values, rates = both.real.copy() @ outputs + 1j * (both.imag.copy() @ outputs) + direct
        return both[0], values, rates
