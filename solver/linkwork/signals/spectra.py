"""The amplitude spectrum and the power spectral density of a curve against time."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from linkwork.arrays import Floats
from linkwork.errors import LinkworkError
from linkwork.table import Table

SpectrumKind = Literal["amplitude", "psd"]
Course = Literal["cycle", "transient", "ongoing"]
FEWEST_SAMPLES = 16
PADDING = 8  # with which a Hann window reads a sine's amplitude to 0.3 %
SEGMENTS = 4  # of an ongoing curve, end to end. They overlap by half.
QUIET = 0.05  # of its greatest swing, that a transient has left in its last tenth


@dataclass(frozen=True)
class Spectrum:
    """One-sided `values` at each of `hz`: amplitudes in the curve's unit, or densities in its
    square per Hz. Tones that are nearer than about the `resolution` in Hz merge.
    """

    hz: Floats
    values: Floats
    kind: SpectrumKind
    course: Course
    resolution: float
    unit: str = ""

    @property
    def method(self) -> str:
        """How it was found, in a few words."""
        ongoing = "Hann window" if self.kind == "amplitude" else "Welch's method"
        ways = {"cycle": "harmonics of", "transient": "no window, to", "ongoing": f"{ongoing}, to"}
        return f"{ways[self.course]} {self.resolution:.3g} Hz"

    def table(self) -> Table:
        """One row to a frequency."""
        title = "amplitude" if self.kind == "amplitude" else "PSD"
        return {"frequency [Hz]": self.hz, f"{title} [{self.unit or 1}]": self.values}


def spectrum_unit(unit: str, kind: SpectrumKind) -> str:
    """From a curve's unit to its spectrum's."""
    if kind == "amplitude":
        return unit
    return f"{unit}²/Hz" if unit.isalpha() else f"({unit})²/Hz" if unit else "1/Hz"


def course_of(values: Floats, cycle: bool) -> Course:
    """Whether a curve repeats, dies away or goes on. With `cycle`, its motion repeats."""
    span = np.ptp(values)
    if cycle and abs(values[-1] - values[0]) <= 2 * np.abs(np.diff(values)).max():
        return "cycle"
    return "transient" if np.ptp(values[-len(values) // 10 :]) <= QUIET * span else "ongoing"


def spectrum(
    times: ArrayLike,
    values: ArrayLike,
    kind: SpectrumKind = "amplitude",
    cycle: bool = False,
    unit: str = "",
    course: Course | None = None,
) -> Spectrum:
    """That of a curve about its mean, or about where a transient ends.

    A sine's amplitude is its peak's height, and the area under a density is the mean square. With
    `cycle`, the times span one period of the motion. Uneven times are resampled.
    """
    from scipy import signal  # slow to import

    times, values = np.asarray(times, float), np.asarray(values, float)
    if kind not in ("amplitude", "psd"):
        raise LinkworkError(f"there is no spectrum {kind!r}: use amplitude or psd.")
    if times.ndim != 1 or times.shape != values.shape or len(times) < FEWEST_SAMPLES:
        raise LinkworkError(f"a spectrum needs {FEWEST_SAMPLES} or more times, with a value each.")
    if not (np.diff(times).min() >= 0 and 0 < times[-1] - times[0] < math.inf):
        raise LinkworkError("a spectrum needs times that ascend.")
    if not np.isfinite(values).all():
        raise LinkworkError("a curve with gaps or without bound has no spectrum.")
    even, step = np.linspace(times[0], times[-1], len(times), retstep=True)
    values, rate = np.interp(even, times, values), 1 / float(step)
    course = course or course_of(values, cycle)
    level = values[-1] if course == "transient" else values[:-1].mean()
    values, window = values[:-1] - level, "hann" if course == "ongoing" else "boxcar"
    count = len(values) // (SEGMENTS if (kind, course) == ("psd", "ongoing") else 1)
    size = count * (PADDING if kind == "amplitude" and course != "cycle" else 1)
    scaling: Literal["spectrum", "density"] = "spectrum" if kind == "amplitude" else "density"
    hz, power = signal.welch(values, rate, window, count, None, size, False, scaling=scaling)
    if kind == "amplitude":
        power[-1] /= 1 + (size % 2 == 0)  # the last tone is a cosine sampled at its very peaks
        power = np.sqrt(2 * power)
    return Spectrum(hz[1:], power[1:], kind, course, rate / count, spectrum_unit(unit, kind))
