"""Choosing frequencies that miss no peak and no notch, and following the phase along them.

Both go by g = d log H / d log ω. Its real part is zero at each extreme of the magnitude, and its
imaginary part is the rate of the phase.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.linear.modes import Mode
from linkwork.linear.transfer import Transfer

GROWTH = 1e-8  # of the sine, so that an undamped peak or notch has a width, and its phase a way
PER_DECADE = 100
CURVATURE = 0.3  # the most that g may change between neighbours, times their distance
MISS = 1e-9  # the share by which an extreme may lie beyond the samples
NOISE = 1e-11  # of the largest output: what is smaller guides nothing
ROUNDS = 24
WORK = 20_000  # unknowns spent on extremes in each round


class Samples(NamedTuple):
    """Ascending `hz`, and for each output the `values` H and the `slopes` g."""

    hz: Floats
    values: Complexes
    slopes: Complexes

    def turns(self) -> Floats:
        """How far each output's phase has turned since the first sample, in radians."""
        steps, slopes = np.diff(np.angle(self.values), axis=0), self.slopes
        widths = np.diff(np.log(self.hz))[:, None]
        # Across an extreme that is too sharp to follow, a notch adds half a turn and a peak takes
        # it away. Elsewhere the slopes say how many whole turns there were.
        sides = np.sign(slopes.real)
        sharp = np.abs(np.diff(slopes, axis=0)) * widths > np.pi / 2
        smooth = (slopes[1:] + slopes[:-1]).imag * widths / 2
        expected = np.where(sharp, np.diff(sides, axis=0) * np.pi / 8, smooth)
        steps += 2 * np.pi * np.round((expected - steps) / (2 * np.pi))
        return np.cumsum(np.vstack([np.zeros_like(steps[:1]), steps]), axis=0)


def across_modes(transfer: Transfer, modes: Sequence[Mode]) -> Samples:
    """From a tenth of the lowest mode to four times the highest, with every extreme between."""
    natural = np.array([mode.hz for mode in modes if mode.omega])
    low, high = (natural[0] / 10, natural[-1] * 4) if len(natural) else (0.1, 10.0)
    even = np.geomspace(low, high, max(400, round(PER_DECADE * np.log10(high / low) / 2)))
    # Equal steps of phase through each resonance, since a weak one may show nowhere else.
    light = [mode for mode in modes if mode.pole.imag and mode.damping_ratio < 0.1]
    across = np.tan(np.linspace(-1.2, 1.2, 2 * min(3, 100 // (len(light) + 1)) + 2))
    flanks = [mode.hz * np.exp(across * (mode.damping_ratio or 1e-3)) for mode in light[:100]]
    peaks = np.array([mode.hz for mode in light])
    hz = np.concatenate([even, peaks, np.sqrt(peaks[1:] * peaks[:-1]), *flanks])
    return _refined(transfer, np.unique(hz), extremes=True)


def beyond(transfer: Transfer, start: float, end: float) -> Samples:
    """From `start` up or down to past `end`, at frequencies that do not depend on `end`."""
    decades = np.log10(end / start)
    steps = np.sign(decades) * np.arange(np.ceil(abs(decades) * PER_DECADE) + 2)
    return _refined(transfer, np.sort(start * 10 ** (steps / PER_DECADE)), extremes=False)


def _refined(transfer: Transfer, hz: Floats, extremes: bool) -> Samples:
    size = len(transfer.system.mass)
    samples = _sampled(transfer, hz)
    for _ in range(ROUNDS):
        places = _curved(samples, finest=max(1e-3, 5e-5 * size))
        if extremes:
            places = np.r_[places, _extremes(samples, max(WORK // size, 40))]
        if not len(hz := np.setdiff1d(np.exp(places), samples.hz)):
            break
        order = np.argsort(np.r_[samples.hz, hz])
        pairs = zip(samples, _sampled(transfer, hz), strict=True)
        samples = Samples(*(np.concatenate(pair)[order] for pair in pairs))
    return samples


def _sampled(transfer: Transfer, hz: Floats) -> Samples:
    s = np.asarray(2 * np.pi * hz * (1j + GROWTH), complex)
    _, values, rates = transfer.at(s)
    sizes = np.abs(values)
    known = sizes > np.maximum(NOISE * sizes.max(axis=1, keepdims=True), 1e-290)
    slopes = np.divide(rates * s[:, None], values, out=np.zeros_like(values), where=known)
    return Samples(hz, values, slopes)


def _curved(samples: Samples, finest: float) -> Floats:
    """The middle of each interval in which some output is far from straight, as log Hz."""
    places, slopes = np.log(samples.hz), samples.slopes
    widths = np.diff(places)
    changes = np.abs(np.diff(slopes, axis=0)) * ((slopes[1:] != 0) & (slopes[:-1] != 0))
    middles = places[:-1] + widths / 2
    return np.asarray(middles[(changes.max(axis=1) * widths > CURVATURE) & (widths > finest)])


def _extremes(samples: Samples, most: int) -> Floats:
    """Where the samples miss a peak or a notch by most, as log Hz: the highest peaks first."""
    places, slopes, sizes = np.log(samples.hz), samples.slopes, np.abs(samples.values)
    rows, outputs = np.nonzero(slopes.real[:-1] * slopes.real[1:] < 0)
    ends, widths = (
        np.array([slopes[rows, outputs], slopes[rows + 1, outputs]]),
        np.diff(places)[rows],
    )
    # Beside a pole or a zero it is 1 / g that is straight, and its real part has the same root.
    lines = np.where(np.abs(ends).min(axis=0) * widths > 1, 1 / ends, ends).real
    shares = lines[0] / (lines[0] - lines[1])
    misses = (np.abs(ends.real) * np.array([shares, 1 - shares]) * widths).min(axis=0)
    highest = np.maximum(sizes[rows, outputs], sizes[rows + 1, outputs]) / sizes.max(0)[outputs]
    order = np.lexsort((-misses, highest < 0.5))
    order = order[(misses[order] > MISS) & (widths[order] > GROWTH / 100)]
    firsts = np.sort(np.unique(rows[order], return_index=True)[1])  # one to an interval
    found: Floats = (places[rows] + shares * widths)[order[firsts[:most]]]
    return found
