"""Each road, record and force as the first state of a small linear system, whose state jumps."""

import math
from dataclasses import dataclass

import numpy as np

from linkwork import limits
from linkwork.arrays import Floats
from linkwork.model.tables import Rows
from linkwork.model.vibration import Unbalance
from linkwork.signals.waveform import Waveform

# A break that falls on a sample is taken to come just before it, however either was rounded.
EARLY = 1 - 1e-14
ORDER, TURN = 12, 0.5  # the states of a run-up, and the most radians in each of its pieces


@dataclass(frozen=True)
class Input:
    """ẇ = `generator` w from w = 0, and w gains `jumps` (knots, size) at `knots` + `delay`.

    With a `period` the knots repeat, and the very first of them gives `entry` instead.
    """

    generator: Floats
    knots: Floats
    jumps: Floats
    fastest: float = 0.0  # rad/s
    delay: float = 0.0
    period: float | None = None
    entry: Floats | None = None

    @property
    def last_break(self) -> float:
        return math.inf if self.period else float(self.knots[-1]) + self.delay

    def between(self, start: float, end: float) -> tuple[Floats, Floats]:
        """The times after `start` and up to `end` at which w jumps, and the jumps."""
        count, period = len(self.knots), self.period or 0.0

        def number(time: float) -> int:
            since = max(time - self.delay, 0.0)
            lap, within = divmod(since, period) if period else (0, since)
            return int(lap) * count + int(np.searchsorted(self.knots, within))

        first, last = max(number(start) - 1, 0), number(end / EARLY**2) + 1
        limits.require_at_most(last - first - 2, limits.STEPS, "pieces of road")
        last = last if period else min(last, count)
        laps = (numbers := np.arange(first, last)) // count
        times = self.knots.take(piece := numbers - laps * count) + (laps * period + self.delay)
        times, jumps = times * EARLY, self.jumps.take(piece, axis=0)
        if self.entry is not None and not first:
            jumps[0] = self.entry
        within = slice(*np.searchsorted(times, [start, end], side="right"))
        return times[within], jumps[within]


def of_waveform(wave: Waveform) -> Input:
    """Its states are the value and the rate."""
    knots, jumps = wave.jumps(wave.knots[0], wave.knots[-1])
    jumps[np.abs(jumps[:, 0]) < 1e-13 * np.abs(wave.heights).max(), 0] = 0.0  # rounding alone
    generator = np.array([[0.0, 1.0], [-(wave.wavenumber**2), 0.0]])
    entry = np.array([wave.heights[0], wave.slopes[0]]) if wave.period else None
    return Input(generator, knots, jumps.copy("C"), wave.wavenumber, 0.0, wave.period, entry)


def recorded(rows: Rows) -> Waveform:
    """A table against time, and zero outside it."""
    times, values = np.array(rows, float).T
    wide = np.flatnonzero(np.diff(times))
    slopes = np.diff(values)[wide] / np.diff(times)[wide]
    return Waveform(np.r_[times[wide], times[-1]], np.r_[values[wide], 0.0], np.r_[slopes, 0.0])


def of_accelerations(rows: Rows) -> Input:
    """Its states are the displacement from rest, and three derivatives."""
    table = of_waveform(recorded(rows))
    return Input(np.eye(4, k=1), table.knots, np.hstack([0 * table.jumps, table.jumps]))


def at_full_speed(rotor: Unbalance) -> Waveform:
    """An unbalance's force once its run-up is over."""
    omega = math.tau * rotor.hz
    size, angle = rotor.unbalance * omega**2, omega * rotor.ramp / 2
    start = [[rotor.ramp], [size * math.sin(angle)], [size * omega * math.cos(angle)]]
    knots, heights, slopes = np.array(start)
    return Waveform(knots, heights, slopes, omega)


def running_up(rotor: Unbalance) -> Input:
    """An unbalance's force during its run-up, to about 1e-10 of its size.

    No linear system gives a rising tone, so this one follows the force's first derivatives from
    each of many knots. Its states are (1 + D/λ)ᵏ f and decay at the rate λ, as then does their
    rounding, which plain derivatives would integrate without bound.
    """
    gain = math.tau * rotor.hz / rotor.ramp
    rate = gain * rotor.ramp + 3 * math.sqrt(gain)
    count = math.ceil(rate * rotor.ramp / TURN)
    limits.require_at_most(count / 4 / math.pi, limits.RUN_UP_TURNS, "turns in a run-up")
    times = np.linspace(0.0, rotor.ramp, count + 1)
    waves = [np.zeros(count + 1, complex), np.exp(0.5j * gain * times**2)]  # Dⁿ exp(iθ) / λⁿ
    for n in range(ORDER + 1):
        waves.append(1j * gain / rate * (times * waves[-1] + n / rate * waves[-2]))
    binomials = np.array([[math.comb(k, n) for k in range(ORDER)] for n in range(ORDER)])
    states = -rotor.unbalance * rate**2 * np.imag(waves[3:]).T @ binomials
    turn = rate * times[1]
    onward = sum(np.eye(ORDER, k=-k) * turn**k / math.factorial(k) for k in range(ORDER))
    states[-1] = 0.0
    states[1:] -= states[:-1] @ onward * math.exp(-turn)
    return Input(rate * (np.eye(ORDER, k=1) - np.eye(ORDER)), times, states, rate)
