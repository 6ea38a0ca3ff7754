"""The height of each kind of road along its length, in metres."""

from functools import lru_cache

import numpy as np

from linkwork.arrays import Floats
from linkwork.model.road import HalfSine, Measured, Road, Rough, Sine, Step
from linkwork.signals.waveform import Waveform, levels, sine

BAND = (0.011, 2.83)  # cycle/m: what an ISO 8608 road holds
SPACING = 0.025  # m between the samples of a random road
SAMPLES = 2**16
REPEATS_AFTER = SAMPLES * SPACING  # m


def profile(road: Road | None) -> Waveform:
    """A road's height against distance. No road is a level one."""
    match road:
        case None:
            return levels([0.0], [0.0])
        case Step():
            return levels([road.start], [road.height])
        case Sine():
            return sine(road.amplitude, 2 * np.pi / road.wavelength)
        case HalfSine():
            wavenumber = np.pi / road.length
            ends = np.array([road.start, road.start + road.length])
            return Waveform(ends, np.zeros(2), np.array([road.height * wavenumber, 0]), wavenumber)
        case Measured():
            distances, heights = np.array(road.distances), np.array(road.heights)
            slopes = np.append(np.diff(heights) / np.diff(distances), 0.0)
            return Waveform(distances - distances[0], heights - heights[0], slopes)
        case Rough():
            return _random(road)


def roughness(road: Rough, cycles_per_metre: Floats) -> Floats:
    """ISO 8608's spectral density of height in m³, at the centre of the road's class."""
    at_a_tenth: float = 16e-6 * 4.0 ** (ord(road.grade) - ord("A"))
    return at_a_tenth * (cycles_per_metre / 0.1) ** -2


@lru_cache(maxsize=4)
def _random(road: Rough) -> Waveform:
    """Cosines of random phase, each with the variance that the spectrum has around it."""
    period = REPEATS_AFTER
    cycles = np.fft.rfftfreq(SAMPLES, SPACING)
    low, high = (np.clip(cycles + half / period, *BAND) for half in (-0.5, 0.5))
    variances = roughness(road, low) * low - roughness(road, high) * high
    # Straight lines between the samples weaken each cosine by sinc².
    amplitudes = np.sqrt(2 * variances) / np.sinc(cycles * SPACING) ** 2
    phases = np.exp(2j * np.pi * np.random.default_rng(road.seed).random(len(cycles)))
    heights = np.fft.irfft(amplitudes * phases / 2, norm="forward")
    heights = np.roll(heights, -int(np.abs(heights).argmin()))
    slopes = (np.roll(heights, -1) - heights) / SPACING
    knots = np.linspace(0.0, period, SAMPLES, endpoint=False)
    return Waveform(knots, heights - heights[0], slopes, period=period)
