"""Ride comfort by ISO 2631-1: the r.m.s. of the acceleration, weighted by frequency."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from linkwork.arrays import Complexes, Floats
from linkwork.errors import LinkworkError
from linkwork.linear.frequency import frequency_response
from linkwork.linear.modes import Mode
from linkwork.linear.system import LinearSystem
from linkwork.model.road import Rough
from linkwork.model.vibration import ROAD
from linkwork.signals.roads import BAND, roughness
from linkwork.table import Table

Weighting = Literal["Wk", "Wb"]

# f3, f4, Q4, f5, Q5, f6, Q6 and the gain. Wk is for vertical vibration, and Wb for rail vehicles.
FILTERS = {
    "Wk": (12.5, 12.5, 0.63, 2.37, 0.91, 3.35, 0.91, 1.0),
    "Wb": (16.0, 16.0, 0.55, 2.5, 0.9, 4.0, 0.95, 1.024),
}
# In m/s². The standard's bands overlap.
BANDS = (
    (0.0, 0.315, "not"),
    (0.315, 0.63, "a little"),
    (0.5, 1.0, "fairly"),
    (0.8, 1.6, ""),
    (1.25, 2.5, "very"),
    (2.0, np.inf, "extremely"),
)
RINGING = 4.0  # seconds for which the weighting filter rings on after a record ends


@dataclass(frozen=True)
class Comfort:
    """Each mass's weighted r.m.s. acceleration in m/s²: the `steady` value that a random road
    tends to, or else the value over one run.
    """

    weighting: Weighting
    rms: dict[str, float]
    steady: bool

    def band(self, mass: str) -> str:
        """How passengers on that mass would find the ride. Where two bands overlap, both."""
        words = [word for low, high, word in BANDS if low <= self.rms[mass] < high]
        if "" in words:
            return " to ".join(f"{word} uncomfortable".strip() for word in words)
        return f"{' to '.join(words)} uncomfortable"

    def table(self) -> Table:
        """One row to a mass."""
        return {
            "mass": list(self.rms),
            f"{self.weighting} r.m.s. acceleration [m/s²]": list(self.rms.values()),
            "comfort": [self.band(mass) for mass in self.rms],
        }


def weight(weighting: Weighting, hz: ArrayLike) -> Complexes:
    """A weighting filter's response."""
    if weighting not in FILTERS:
        raise LinkworkError(f"there is no weighting {weighting!r}: use Wk or Wb.")
    f3, f4, q4, f5, q5, f6, q6, gain = FILTERS[weighting]
    s = 1j * np.asarray(hz, dtype=float)

    def resonator(corner: float, q: float = 0.5**0.5) -> Complexes:
        terms: Complexes = 1 + s / (q * corner) + (s / corner) ** 2
        return terms

    band = (s / 0.4) ** 2 / resonator(0.4) / resonator(100.0)
    transition = (1 + s / f3) / resonator(f4, q4)
    upward_step = (f5 / f6) ** 2 * resonator(f5, q5) / resonator(f6, q6)
    response: Complexes = gain * band * transition * upward_step
    return response


def weighted_rms(accelerations: Floats, step: float, weighting: Weighting) -> Floats:
    """The weighted r.m.s. of each column of a record (times, columns) sampled `step` s apart."""
    count = len(accelerations)
    size = 2 ** int(np.ceil(np.log2(count + min(RINGING / step, 2**18))))
    gains = _power_gains(weighting, size, float(step))
    power = [gains @ np.abs(np.fft.rfft(column, size)) ** 2 for column in accelerations.T]
    rms: Floats = np.sqrt(2 * np.array(power) / (size * count))
    return rms


@lru_cache(maxsize=1)
def _power_gains(weighting: Weighting, size: int, step: float) -> Floats:
    return np.abs(weight(weighting, np.fft.rfftfreq(size, step))) ** 2


def steady_rms(
    system: LinearSystem, found: Sequence[Mode], road: Rough, speed: float, weighting: Weighting
) -> Floats:
    """Each output's weighted r.m.s. acceleration on a random road, from the road's spectrum."""
    low, high = np.array(BAND) * speed
    sharp = [
        mode for mode in found if 0 < mode.damping_ratio < 0.03 and low / 2 < mode.hz < 2 * high
    ]
    peaks = [mode.hz * (1 + _across_peak(mode.damping_ratio)) for mode in sharp]
    hz = np.unique(np.concatenate([np.geomspace(low, high, 1200), *peaks]).clip(low, high))
    gains = np.abs(frequency_response(system, ROAD, hz, speed).values.T * weight(weighting, hz))
    density = (gains * (2 * np.pi * hz) ** 2) ** 2 * roughness(road, hz / speed) / speed
    rms: Floats = np.sqrt(np.trapezoid(density, hz))
    return rms


def _across_peak(ratio: float) -> Floats:
    """Shares of a resonant frequency, in steps of a tenth of its width that lengthen outward."""
    reach = np.arcsinh(0.05 / ratio)
    return np.asarray(ratio * np.sinh(np.arange(-reach, reach, 0.1)))


def require_damping(system: LinearSystem, found: Sequence[Mode]) -> None:
    """Refuse a system in which the road feeds a mode that nothing damps."""
    for number, mode in enumerate(found, start=1):
        fed = any(
            abs(mode.vector @ contact.per_height) > 1e-9 * mode.modal_mass * mode.omega**2
            for contact in system.contacts
        )
        if fed and mode.omega and not mode.damping_ratio:
            raise LinkworkError(
                f"mode {number} is undamped, so there is no steady response to a random road: "
                "add a damper."
            )
