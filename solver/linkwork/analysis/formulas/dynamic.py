"""The figures of a linear system, which both kinds of document have."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import ArrayLike

from linkwork.errors import LinkworkError
from linkwork.linear.frequency import FrequencyResponse
from linkwork.linear.modes import Mode

if TYPE_CHECKING:
    from linkwork.vibration.comfort import Comfort

COMFORT_UNITS = {"comfort": "m/s²", "vdv": "m/s^1.75"}


class Vibrating(Protocol):
    def modes(self) -> list[Mode]: ...

    def frequency_response(self, source: str, hz: ArrayLike | None = None) -> FrequencyResponse: ...


def natural_frequency(modes: Sequence[Mode], number: float) -> float:
    """In Hz. Modes count from 1."""
    if number not in range(1, len(modes) + 1):
        raise LinkworkError(f"There is no mode {number:g}: they count from 1 to {len(modes)}.")
    return modes[int(number) - 1].hz


def comfort_figure(comfort: "Comfort", function: str, seat: str) -> float:
    """The weighted r.m.s., or the dose if there is one."""
    if seat not in comfort.rms:
        raise LinkworkError(f"There is no mass or moving point called {seat}.")
    return (comfort.rms if function == "comfort" else comfort.dose).get(seat, math.nan)


def peak_gain(model: Vibrating, source: str, output: str) -> float:
    """The greatest magnitude at any frequency, which may be the limit at either end."""
    response = model.frequency_response(source)
    sizes = response.magnitude(output)
    low, high = response.hz[[0, -1]]
    if not (sizes[0] > 0.9 * sizes.max() or sizes[-1] > 0.5 * sizes.max() or sizes[0] > sizes[1]):
        return float(sizes.max())
    beyond = np.geomspace(1, 1e4, 161)
    below, above = (
        model.frequency_response(source, hz).magnitude(output)
        for hz in (low / beyond, high * beyond)
    )
    drifts = below[40] > 3 * below[20] > 0 or above[-1] > 3 * above[-41] > sizes.max()
    return math.inf if drifts else float(max(sizes.max(), below.max(), above.max()))
