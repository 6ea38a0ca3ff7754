"""How far each input has moved from the drawn pose, as a function of time."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from linkwork.arrays import Floats
from linkwork.model.linkage import Input
from linkwork.model.parts.actuators import Actuator
from linkwork.signals.waveform import Waveform

RADIANS_PER_RPM = math.tau / 60


@dataclass(frozen=True)
class Steady:
    """Turning at `rate` rad/s."""

    rate: float

    @property
    def period(self) -> float:
        return math.tau / abs(self.rate)

    @property
    def time_scale(self) -> float:
        """The seconds in which it does about a radian's worth of moving."""
        return 1 / abs(self.rate)

    def at(self, times: Floats, order: int = 0) -> Floats:
        """The travel, or its first or second derivative."""
        return self.rate * times if order == 0 else np.full(len(times), self.rate * (order == 1))

    def kinks(self, start: float, end: float) -> Floats:
        """The times at which its speed jumps."""
        return np.empty(0)


@dataclass(frozen=True)
class Shuttle:
    """Going `stroke` out and back, along a cosine if `smooth` and otherwise at constant speed."""

    stroke: float
    period: float
    phase: float
    smooth: bool
    time_scale: float

    def at(self, times: Floats, order: int = 0) -> Floats:
        shape = self._shape(self.phase + times / self.period, order)
        start = self._shape(np.array([self.phase]), 0) if order == 0 else 0.0
        return self.stroke * (shape - start) / self.period**order

    def kinks(self, start: float, end: float) -> Floats:
        if self.smooth:
            return np.empty(0)
        first, last = (2 * (self.phase + time / self.period) for time in (start, end))
        return (np.arange(math.ceil(first), math.floor(last) + 1) / 2 - self.phase) * self.period

    def phase_after(self, travel: float) -> float:
        """The phase that keeps the ends of the stroke in place once it is moved by hand."""
        out = float(np.clip(self._shape(np.array([self.phase]), 0)[0] + travel / self.stroke, 0, 1))
        outward = math.acos(1 - 2 * out) / math.tau if self.smooth else out / 2
        return outward if self.phase <= 0.5 else 1 - outward

    def _shape(self, trips: Floats, order: int) -> Floats:
        if self.smooth:
            wave = -np.cos(math.tau * trips + order * math.pi / 2) * math.tau**order / 2
            return wave + 0.5 * (order == 0)
        if order == 0:
            return 1 - np.abs(1 - 2 * (trips % 1))
        # The nudge gives a reversal the speed that follows it, however its time was rounded.
        return np.where((trips + 1e-12) % 1 < 0.5, 2.0, -2.0) * (order == 1)


@dataclass(frozen=True)
class Ride:
    """Following a road at `speed` m/s, `lead` metres along it, in units of `metres` metres."""

    road: Waveform
    speed: float
    lead: float
    metres: float
    time_scale: float
    period = math.inf

    def at(self, times: Floats, order: int = 0) -> Floats:
        height = self.road.height(self.lead + self.speed * times, order)
        start = self.road.height(np.array([self.lead])) if order == 0 else 0.0
        return (height - start) * self.speed**order / self.metres

    def kinks(self, start: float, end: float) -> Floats:
        breaks = self.road.breaks(self.lead + self.speed * start, self.lead + self.speed * end)
        return (breaks - self.lead) / self.speed


Law = Steady | Shuttle | Ride


def law_of(drive: Input) -> Steady | Shuttle | None:
    """An input's travel in radians or in units of length. One that is held has none."""
    smooth = drive.law == "harmonic"
    if isinstance(drive, Actuator):
        if not drive.cpm or not drive.stroke:
            return None
        period = 60 / abs(drive.cpm)
        return Shuttle(drive.stroke, period, drive.phase, smooth, period / math.tau)
    if not drive.rpm or drive.torque_table:
        return None
    rate = drive.rpm * RADIANS_PER_RPM
    if not drive.swing:
        return Steady(rate)
    swing = math.copysign(math.radians(drive.swing), rate)
    period = 2 * swing / rate
    if smooth:  # its top speed is π/2 of its mean
        return Shuttle(swing, period, drive.phase, True, period / math.pi / max(abs(swing), 2))
    return Shuttle(swing, period, drive.phase, False, min(1 / abs(rate), period / 2))


def kinks(laws: Iterable[Law], start: float, end: float) -> Floats:
    """The times at which any of their speeds jump, in ascending order."""
    return np.sort(np.concatenate([[], *(law.kinks(start, end) for law in laws)]))
