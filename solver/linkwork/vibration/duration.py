"""How long a run lasts, and how finely it is sampled, unless the user says."""

import cmath
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from linkwork.linear.modes import Mode, modes
from linkwork.model.road import HalfSine, Measured, Rough, Sine, Step
from linkwork.model.tables import Rows
from linkwork.model.vibration import ROAD, Harmonic, Pulse, Recorded, Unbalance, Vibration
from linkwork.signals.roads import BAND, profile
from linkwork.vibration.network import Network

if TYPE_CHECKING:
    from linkwork.vibration.sparse import SparseSpace

PERIODS = 3  # of the slowest mode, that a run goes on for after the last disturbance
MOST_PERIODS = 10_000  # of the fastest; a decay may be as many times faster again
SETTLED = 8.0  # time constants, after which a free swing is gone
FEWEST_WAVES, MOST_WAVES = 10, 2000  # of an endless sine, that count as its disturbance
ROUGH_RUN = 10.0  # seconds of a random road, likewise
PER_PERIOD = 40  # samples in a period of the fastest swing
FEWEST_STEPS, MOST_VALUES = 1000, 600_000


def default_duration(document: Vibration, network: Network) -> float:
    """Until the disturbances are over, and then three periods of the slowest mode (one second, if
    there is none). Beside a very soft spring, that is cut to 10,000 periods of the fastest.
    """
    frequencies = {hz for _, hz in sines(document)}
    ramps = {f.hz: f.ramp for f in document.forces if isinstance(f, Unbalance) and f.ramp}
    ends = [last_shock(document), *(ramps.get(hz) or _built_up(hz, network) for hz in frequencies)]
    if isinstance(document.road, Sine) and document.speed:
        ends[1:] = [end + network.lags[-1] / document.speed for end in ends[1:]]
    if isinstance(document.road, Rough) and document.speed:
        ends.append(ROUGH_RUN)
    return max(ends) + _ringing(network)


def default_steps(document: Vibration, network: Network, duration: float) -> int:
    """Enough to show the fastest swing, if the result is then not too large."""
    if (most := MOST_VALUES // len(document.masses)) <= FEWEST_STEPS:
        return FEWEST_STEPS
    if space := _sparse(network):
        fastest = max(fastest_hz(document, ()), space.swing / math.tau)
    else:
        fastest = max(fastest_hz(document, modes(network.system)), _hardest_stop_hz(network))
    wanted = PER_PERIOD * duration * fastest
    return max(FEWEST_STEPS, math.ceil(min(wanted, most)))


def fastest_hz(document: Vibration, found: Sequence[Mode]) -> float:
    """The highest frequency among the modes, the road and the forces."""
    road = profile(document.road)
    waves = road.wavenumber / math.tau if len(road.knots) < 3 else BAND[1]
    swings = [abs(mode.pole.imag) / math.tau for mode in found]
    swings += [0.5 / f.duration for f in document.forces if isinstance(f, Pulse)]
    swings += [f.hz for f in document.forces if isinstance(f, Harmonic | Unbalance)]
    swings += [0.1 * len(rows) / rows[-1][0] for rows in records(document) if rows[-1][0]]
    return max([waves * document.speed, *swings])


def last_shock(document: Vibration) -> float:
    """When the last pulse, record or run-up ends, or the road is level for good, in seconds."""
    ends = [force.start + force.duration for force in document.forces if isinstance(force, Pulse)]
    ends += [force.ramp for force in document.forces if isinstance(force, Unbalance)]
    ends += [rows[-1][0] for rows in records(document)]
    if isinstance(document.road, HalfSine | Step | Measured) and document.speed:
        ends.append(float(profile(document.road).knots[-1] + document.lags[-1]) / document.speed)
    return max(ends, default=0.0)


def sines(document: Vibration) -> dict[tuple[str, float], complex]:
    """The phasor of each endless sine that acts, in m or N, by its source and its Hz."""
    found: dict[tuple[str, float], complex] = {}
    if isinstance(road := document.road, Sine) and document.rides:
        found[ROAD, document.speed / road.wavelength] = road.amplitude
    for force in document.forces:
        if isinstance(force, Harmonic | Unbalance):
            found[force.on, force.hz] = found.get((force.on, force.hz), 0.0) + _phasor(force)
    return found


def time_constant(pole: complex) -> float:
    """The seconds in which a mode's motion falls to 1/e; infinite if nothing damps it."""
    return -1 / pole.real if pole.real < 0 else math.inf


def _hardest_stop_hz(network: Network) -> float:
    """That of a spring's two ends on the steepest part of its table, which no mode tells of."""
    squares = [0.0]
    for law in (law for law in network.laws if not law.order):
        ends = np.flatnonzero(row := network.incidence[law.spring])
        mobility = row[ends] ** 2 @ (1 / network.masses[ends])
        squares += [piece.slope * mobility for piece in law.pieces]
    return math.sqrt(max(squares)) / math.tau


def _phasor(force: Harmonic | Unbalance) -> complex:
    if isinstance(force, Harmonic):
        return force.value
    omega = math.tau * force.hz
    return cmath.rect(force.unbalance * omega**2, -omega * force.ramp / 2)


def records(document: Vibration) -> list[Rows]:
    forces = [force.values for force in document.forces if isinstance(force, Recorded)]
    return [document.ground.accelerations, *forces] if document.ground else forces


def _sparse(network: Network) -> "SparseSpace | None":
    """For so many masses that their modes cost more than the run."""
    if not network.is_sparse:
        return None
    from linkwork.vibration.sparse import sparse_space  # slow to import

    return sparse_space(network, frozenset())


def _ringing(network: Network) -> float:
    """The seconds for which a run goes on after the last disturbance."""
    if (space := _sparse(network)) and space.is_anchored() and (poles := space.poles_near(0, 2)):
        slowest, fastest = min(map(abs, poles)), max(space.swing, space.decay / MOST_PERIODS)
        if PERIODS / slowest < MOST_PERIODS / fastest:
            return PERIODS * math.tau / slowest
    moving = [mode for mode in modes(network.system) if mode.hz]
    spans = [PERIODS / moving[0].hz] if moving else [1.0]
    return min(spans + [(MOST_PERIODS if m.pole.imag else MOST_PERIODS**2) / m.hz for m in moving])


def _built_up(hz: float, network: Network) -> float:
    """Until each mode has died away, or has beaten once against a sine: it then grows no more."""
    space, spans = _sparse(network), [FEWEST_WAVES / hz]
    nearest = space.poles_near(math.tau * hz * (1j + 1e-6), 8) if space else []
    for pole in nearest or [mode.pole for mode in modes(network.system)]:
        detuning = abs(abs(pole.imag) / math.tau - hz)
        spans.append(min(SETTLED * time_constant(pole), 1 / detuning if detuning else math.inf))
    return max(span for span in spans if span <= MOST_WAVES / hz)
