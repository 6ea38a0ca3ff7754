"""An earthquake of our own making, to try a building on."""

import numpy as np

from linkwork.model.vibration import Ground

MADE_UP = "A made-up earthquake"
SECONDS, STEP = 20.0, 0.02
SOIL, SOIL_DAMPING, LOWEST = 2.4, 0.6, 0.4  # Hz, a ratio, and Hz
PEAK = 0.3 * 9.80665  # m/s²


def made_up_quake(seed: int = 0) -> Ground:
    """Noise with Kanai and Tajimi's spectrum, which swells and fades, and leaves the ground where
    it was. Its peak is 0.3 g.
    """
    times = np.arange(round(SECONDS / STEP) + 1) * STEP
    s = 1j * np.fft.rfftfreq(len(times), STEP)
    soil = (1 + 2 * SOIL_DAMPING * s / SOIL) / (1 + 2 * SOIL_DAMPING * s / SOIL + (s / SOIL) ** 2)
    band = s**2 / (s**2 + 1.4 * LOWEST * s + LOWEST**2) / (1 + s / 12)
    phases = np.exp(2j * np.pi * np.random.default_rng(seed).random(len(s)))
    swell = times**2 * np.exp(-times / 2.4) * (1 - (times / SECONDS) ** 4)
    shaking = swell * np.fft.irfft(soil * band * phases, len(times))
    # The last velocity and displacement are the record's area and its moment.
    moments = np.array([times**0, times])
    shaking -= swell * (np.linalg.solve(moments * swell @ moments.T, moments @ shaking) @ moments)
    rows = np.c_[times.round(2), (shaking * PEAK / np.abs(shaking).max()).round(4) + 0.0]
    return Ground(tuple(map(tuple, rows.tolist())), MADE_UP)
