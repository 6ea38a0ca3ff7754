"""The steady response of a linear system to a sinusoidal road or force."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from linkwork.arrays import Complexes, Floats
from linkwork.errors import LinkworkError
from linkwork.linear.modes import Mode
from linkwork.linear.system import LinearSystem
from linkwork.model.vibration import ROAD
from linkwork.table import Table

# A sine that grows this slowly keeps an undamped resonance finite, and makes its phase fall.
GROWTH = 1e-13
BATCH = 50_000  # unknowns solved together


@dataclass(frozen=True)
class FrequencyResponse:
    """Under the source Re(exp(iωt)), each output moves as Re(value exp(iωt)).

    `values` (frequencies, outputs) and `vectors` (frequencies, coordinates) are per metre of road,
    per newton of force, or per N·m if the source is one of the `angles`.
    """

    source: str
    hz: Floats
    outputs: tuple[str, ...]
    values: Complexes
    vectors: Complexes
    angles: frozenset[str] = frozenset()

    def unit(self, output: str, length: str = "m") -> str:
        """That of an output's magnitude. `length` is the unit of the outputs that are no angles."""
        per = "m" if self.source == ROAD else "(N·m)" if self.source in self.angles else "N"
        return f"{'rad' if output in self.angles else length}/{per}"

    def magnitude(self, output: str) -> Floats:
        """An output's amplitude at each frequency."""
        return np.abs(self.values[:, self.outputs.index(output)])

    def phase(self, output: str) -> Floats:
        """By how many degrees an output leads the source, continuous along the frequencies."""
        return np.degrees(np.unwrap(np.angle(self.values[:, self.outputs.index(output)])))

    def table(self, length: str = "m") -> Table:
        """One row to a frequency. `length` is the unit of the outputs."""
        table = {"frequency [Hz]": self.hz}
        for name in self.outputs:
            table[f"{name}.magnitude [{self.unit(name, length)}]"] = self.magnitude(name)
            table[f"{name}.phase [deg]"] = self.phase(name)
        return table


def frequency_response(
    system: LinearSystem, source: str, hz: ArrayLike, speed: float | None = None
) -> FrequencyResponse:
    """The response to "road", or to a force on the output that `source` names.

    `speed` in m/s sets the delays between road contacts; at zero they all move together. By
    default it is the system's own.
    """
    speed = system.speed if speed is None else speed
    hz = np.atleast_1d(np.asarray(hz, dtype=float))
    if not hz.size or not (np.isfinite(hz) & (hz >= 0)).all():
        raise LinkworkError("a frequency must be a finite number of Hz, zero or more.")
    s = 2 * np.pi * hz[:, None] * (1j + GROWTH)
    forces = np.zeros((len(hz), len(system.mass)), complex)
    direct = np.zeros((len(hz), len(system.outputs)), complex)
    if source == ROAD and system.contacts:
        for contact in system.contacts:
            road = np.exp(s * contact.offset / speed) if speed else 1.0
            push = contact.per_height + s * contact.per_rate + s**2 * contact.per_acceleration
            forces += road * push
            direct += road * contact.direct
    elif source in system.outputs:
        forces += system.output_matrix[system.outputs.index(source)]
    elif source == ROAD:
        raise LinkworkError("nothing touches the road: join a part to it, or choose a force.")
    else:
        raise LinkworkError(f"there is no {source!r} to push: choose the road or a moving part.")
    batches = np.array_split(np.arange(len(hz)), 1 + min(forces.size // BATCH, len(hz) - 1))
    vectors = np.vstack([_solve(system, s[rows], forces[rows]) for rows in batches])
    values = vectors @ system.output_matrix.T + direct
    return FrequencyResponse(source, hz, system.outputs, values, vectors, system.angles)


def sweep(found: Sequence[Mode], count: int = 400) -> Floats:
    """Frequencies in Hz that span the modes, evenly in the logarithm and closer at each peak."""
    moving = [mode for mode in found if mode.omega]
    low, high = (moving[0].hz / 10, moving[-1].hz * 4) if moving else (0.1, 10.0)
    # Equal steps of phase through each resonance, which stop short of an undamped one's pole.
    across = np.tan(np.linspace(-1.5, 1.5, 2 * max(1, min(12, count // (2 * len(moving) + 1)))))
    peaks = [mode.hz * np.exp(across * max(mode.damping_ratio, 0.01)) for mode in moving]
    hz: Floats = np.unique(np.concatenate([np.geomspace(low, high, count), *peaks]).clip(low, high))
    return hz


def _solve(system: LinearSystem, s: Complexes, forces: Complexes) -> Complexes:
    """Solve (s² M + s C + K) x = f at every s at once, as one sparse block-diagonal system."""
    from scipy.sparse import csc_array  # slow to import, and the first window does not need it
    from scipy.sparse.linalg import splu

    matrices = np.array([system.mass, system.damping, system.stiffness])
    rows, columns = np.nonzero(matrices.any(axis=0))
    mass, damping, stiffness = matrices[:, rows, columns]
    corner = len(system.mass) * np.arange(len(s))[:, None]
    places = (corner + rows).ravel(), (corner + columns).ravel()
    blocks = csc_array(
        ((s**2 * mass + s * damping + stiffness).ravel(), places), (forces.size,) * 2
    )
    try:
        solved = splu(blocks).solve(forces.ravel())
    except RuntimeError as error:
        raise LinkworkError(
            "a part that nothing holds has no steady response: anchor it, or leave out 0 Hz."
        ) from error
    return np.asarray(solved, dtype=complex).reshape(forces.shape)
