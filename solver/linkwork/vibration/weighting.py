"""ISO 2631-1's weightings of acceleration by frequency."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from linkwork.arrays import Complexes, Floats
from linkwork.cancellation import checkpoint
from linkwork.errors import LinkworkError

Weighting = Literal["Wk", "Wb"]

# f3, f4, Q4, f5, Q5, f6, Q6 and the gain. Wk is for vertical vibration, and Wb for rail vehicles.
FILTERS = {
    "Wk": (12.5, 12.5, 0.63, 2.37, 0.91, 3.35, 0.91, 1.0),
    "Wb": (16.0, 16.0, 0.55, 2.5, 0.9, 4.0, 0.95, 1.024),
}
RINGING = 4.0  # seconds for which a filter rings on after a record ends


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


def weighted(
    velocities: Floats, before: Floats, step: float, weighting: Weighting
) -> Iterator[Floats]:
    """The weighted acceleration for each column of velocities (times, columns), which are `step`
    seconds apart and follow those `before`.

    Velocities hold all of a jolt that falls between two samples, where accelerations would miss it.
    """
    count = len(velocities)
    size = 2 ** int(np.ceil(np.log2(count + min(RINGING / step, 2**18))))
    hz = np.fft.rfftfreq(size, step)
    gains = weight(weighting, hz) / (step * np.sinc(hz * step))  # a difference is a sinc's mean
    for column, first in zip(velocities.T, before, strict=True):
        checkpoint()
        yield np.fft.irfft(gains * np.fft.rfft(np.diff(column, prepend=first), size))[:count]
