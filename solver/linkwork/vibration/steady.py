"""The motion that a document's endless sines tend to, and whether a run has yet got there."""

from typing import NamedTuple

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.linear.frequency import phasors
from linkwork.model.road import Rough
from linkwork.model.vibration import ROAD, Vibration
from linkwork.vibration.duration import sines
from linkwork.vibration.network import Network
from linkwork.vibration.response import Response

GROWTH = 1.005  # the least that counts


class Largest(NamedTuple):
    """A mass's largest `displacement` in a run, in m. If it is still `growing` at the end, `limit`
    is the steady amplitude that it tends to: infinite if there is none, and None if unknown.
    """

    displacement: float
    growing: bool = False
    limit: float | None = None


def steady_motions(document: Vibration, network: Network) -> tuple[Floats, Complexes, Floats]:
    """The sines' frequencies in Hz, and at each the amplitudes in m of the masses (frequencies,
    masses) and of the road, with every tyre held down. An undamped resonance is infinite.
    """
    hz, motions = phasors(network.system, acting := sines(document), document.speed)
    return hz, motions, np.array([acting.get((ROAD, each), 0.0).real for each in hz])


def largest(document: Vibration, response: Response, mass: str) -> Largest:
    """How far a mass moves in a run of this document, and whether it would go further."""
    network, times = response.network, response.times
    time, peak = response.peak(mass)
    if isinstance(document.road, Rough) and document.rides:
        return Largest(peak)
    hz, motions, _ = steady_motions(document, network)
    if len(hz) == 1 and not (response.flights or network.laws or document.ground):
        limit = float(abs(motions[0, network.names.index(mass)]))
        if limit > GROWTH * peak:
            beats = limit < np.inf and not network.is_damped  # for ever, and past that limit
            return Largest(peak, True, None if beats else limit)
    lately = time >= times[-1] - (1 / hz[0] if len(hz) else 0.0)
    earlier = response.peak(mass, until=0.75 * times[-1])[1]
    return Largest(peak, bool(lately and peak > GROWTH * earlier))
