"""The steady response of a linear system to a sinusoidal road, ground, force or unbalance."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from linkwork import limits
from linkwork.arrays import Complexes, Flags, Floats
from linkwork.errors import LinkworkError
from linkwork.linear import sampling
from linkwork.linear.gauges import Gauged, gauges
from linkwork.linear.modes import modes
from linkwork.linear.system import LinearSystem
from linkwork.linear.transfer import Transfer
from linkwork.table import Table

GROWTH = 1e-13  # of the sine, which decides the phase at an undamped notch
RESONANT = 1e-11  # how near an undamped mode's frequency counts as on it
UNSEEN = 1e-9  # of the most that a mode could give an output
PROMINENT = 1.001  # times the lowest on either side, that makes a peak
SAME = 1e-4  # the share of their frequency within which two peaks are one


@dataclass(frozen=True)
class FrequencyResponse:
    """Under the source Re(exp(iωt)), each output moves as Re(value exp(iωt)).

    `values` (frequencies, outputs) and `vectors` (frequencies, coordinates) are per unit of the
    source, in SI. Where an output is `unbounded`, at an undamped resonance, they give only the
    shape of the growing motion.
    """

    transfer: Transfer
    hz: Floats
    values: Complexes
    vectors: Complexes
    unbounded: Flags
    _sweep: Callable[[], sampling.Samples]

    @property
    def source(self) -> str:
        """The road, the ground, the output that is pushed, or "unbalance on" an output."""
        return self.transfer.source

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of the columns of `values`."""
        return tuple(self.transfer.gauges.units)

    @property
    def angles(self) -> frozenset[str]:
        """The outputs that are in radians."""
        return self.transfer.system.angles

    def unit(self, output: str) -> str:
        """That of an output's magnitude."""
        self._column(output)
        units = self.transfer.gauges.units[output], self.transfer.per
        return "/".join(unit if unit.isalpha() else f"({unit})" for unit in units)

    def peaks(self, output: str) -> list[tuple[float, float]]:
        """The Hz and the magnitude of each peak among the frequencies, highest first."""
        sizes = self.magnitude(output)
        lows = np.maximum(np.minimum.accumulate(sizes), np.minimum.accumulate(sizes[::-1])[::-1])
        tops = 1 + np.flatnonzero((sizes[1:-1] > sizes[:-2]) & (sizes[1:-1] >= sizes[2:]))
        floor = UNSEEN * np.abs(self.values[tops]).max(axis=1)
        tops = tops[sizes[tops] > np.maximum(PROMINENT * lows[tops], floor)]
        found: list[tuple[float, float]] = []
        for top in tops[np.argsort(-sizes[tops])]:
            if all(abs(self.hz[top] / hz - 1) > SAME for hz, _ in found):
                found.append((float(self.hz[top]), float(sizes[top])))
        return found

    def magnitude(self, output: str) -> Floats:
        """An output's amplitude at each frequency; infinite at an undamped resonance."""
        column = self._column(output)
        return np.where(self.unbounded[:, column], np.inf, np.abs(self.values[:, column]))

    def phase(self, output: str) -> Floats:
        """By how many degrees an output leads the source. Whole turns are counted from below the
        lowest mode, whichever frequencies were asked for.
        """
        column, (hz, followed) = self._column(output), self._followed
        phase = np.angle(self.values[:, column], deg=True)
        near = np.degrees(np.interp(self.hz, hz, followed[:, column]))
        return np.asarray(phase + 360 * np.round((near - phase) / 360))

    def table(self) -> Table:
        """One row to a frequency."""
        table = {"frequency [Hz]": self.hz}
        for name in self.outputs:
            table[f"{name}.magnitude [{self.unit(name)}]"] = self.magnitude(name)
            table[f"{name}.phase [deg]"] = self.phase(name)
        return table

    def _column(self, output: str) -> int:
        if output not in self.outputs:
            what = "spring" if self.transfer.of in ("travel", "force") else "moving part"
            raise LinkworkError(f"there is no {what} named {output!r}.")
        return self.outputs.index(output)

    @cached_property
    def _followed(self) -> tuple[Floats, Floats]:
        """Frequencies that span these, and each output's continuous phase along them."""
        sweep = self._sweep()
        start = (np.angle(sweep.values[0]) + 1.25 * np.pi) % (2 * np.pi) - 1.25 * np.pi
        hz, phases = sweep.hz, start + sweep.turns()
        if self.hz.max() > hz[-1]:
            above = sampling.beyond(self.transfer, hz[-1], self.hz.max())
            hz, phases = np.r_[hz, above.hz], np.vstack([phases, phases[-1] + above.turns()])
        if (lowest := self.hz[self.hz > 0].min(initial=np.inf)) < hz[0]:
            below = sampling.beyond(self.transfer, hz[0], max(lowest, 1e-6 * hz[0]))
            turns = below.turns()
            hz, phases = np.r_[below.hz, hz], np.vstack([start + turns - turns[-1], phases])
        return hz, phases


def frequency_response(
    system: LinearSystem,
    source: str,
    hz: ArrayLike | None = None,
    speed: float | None = None,
    of: Gauged = "displacement",
) -> FrequencyResponse:
    """The response to "road", "ground", a force on the output that `source` names, or "unbalance
    on" one. It is `of` the outputs' motion, or of the springs' travel or force.

    By default the frequencies span the modes, and include each peak and notch. `speed` in m/s sets
    the delays between road contacts; at zero they all move together. By default it is the system's.
    """
    transfer = Transfer(system, source, system.speed if speed is None else speed, of)
    sweep = cache(partial(sampling.across_modes, transfer, modes(system)))
    hz = np.atleast_1d(np.asarray(sweep().hz if hz is None else hz, dtype=float))
    if not hz.size or not ((hz >= 0) & (hz <= limits.MAGNITUDE)).all():
        raise LinkworkError("a frequency must be a finite number of Hz, zero or more.")
    limits.require_at_most(8 * hz.size * len(transfer.gauges.units), limits.VALUES, "values")
    resonant, unbounded = _resonances(transfer, hz)
    s = 2 * np.pi * hz * (1j + np.where(resonant, sampling.GROWTH, GROWTH))
    vectors, values, _ = transfer.at(s)
    return FrequencyResponse(transfer, hz, values, vectors, unbounded, sweep)


def phasors(
    system: LinearSystem,
    sines: Mapping[tuple[str, float], complex],
    speed: float,
    of: Gauged = "displacement",
) -> tuple[Floats, Complexes]:
    """The Hz of some sines, which are phasors by their source and Hz, and at each the steady
    phasors (frequencies, outputs). An undamped resonance is infinite.
    """
    frequencies = sorted({hz for _, hz in sines})
    found = np.zeros((len(frequencies), len(gauges(system, of).units)), complex)
    for (source, hz), size in sines.items():
        response = frequency_response(system, source, hz, speed, of)
        unbounded = response.unbounded[0] & bool(size)
        found[frequencies.index(hz)] += np.where(unbounded, np.inf, size * response.values[0])
    return np.array(frequencies), found


def _resonances(transfer: Transfer, hz: Floats) -> tuple[Flags, Flags]:
    """Which frequencies are those of undamped modes, and which outputs the source then moves."""
    system = transfer.system
    undamped = [mode for mode in modes(system) if mode.omega and not mode.damping_ratio]
    matches = np.abs(hz[:, None] / [mode.hz for mode in undamped] - 1) < RESONANT
    resonant, unbounded = matches.any(axis=1), np.zeros((len(hz), len(transfer.gauges.units)), bool)
    if resonant.any():
        vectors = np.array([mode.vector / mode.modal_mass**0.5 for mode in undamped])
        poles, terms = np.array([[mode.pole] for mode in undamped]), transfer.gauges.terms
        shapes = np.sum([poles**power * vectors @ terms[power][0].T for power in terms], axis=0)
        forces = transfer.forces(np.asarray(2j * np.pi * hz[resonant], complex))
        residues = (matches[resonant] * (forces @ vectors.conj().T)) @ shapes
        reach = matches[resonant] @ (np.abs(vectors).max(axis=1) * np.abs(shapes).max(axis=1))
        unbounded[resonant] = np.abs(residues) > UNSEEN * (reach * np.abs(forces).max(1))[:, None]
    return np.asarray(resonant), unbounded
