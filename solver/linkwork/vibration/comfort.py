"""Ride comfort by ISO 2631-1. No figure depends on how long the user chooses to watch."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from linkwork.arrays import Complexes, Floats
from linkwork.errors import LinkworkError
from linkwork.linear.frequency import frequency_response
from linkwork.linear.modes import Mode, modes
from linkwork.linear.transfer import Transfer
from linkwork.model import vibration_edits as edits
from linkwork.model.road import HalfSine, Measured, Rough, Sine, Step
from linkwork.model.vibration import ROAD, Harmonic, Pulse, Unbalance, Vibration
from linkwork.signals.roads import BAND, REPEATS_AFTER, roughness
from linkwork.table import Table
from linkwork.vibration import duration
from linkwork.vibration.network import Network, starts
from linkwork.vibration.response import Response
from linkwork.vibration.run import run
from linkwork.vibration.steady import steady_motions
from linkwork.vibration.weighting import RINGING, Weighting, weight, weighted

# In m/s². The standard's bands overlap.
BANDS = (
    (0.0, 0.315, "not"),
    (0.315, 0.63, "a little"),
    (0.5, 1.0, "fairly"),
    (0.8, 1.6, ""),
    (1.25, 2.5, "very"),
    (2.0, np.inf, "extremely"),
)
NEVER = 6.0  # standard deviations of a tyre's load, which a random road does not reach
RATES = (400.0, 2000.0)  # the fewest and the most samples in a second
LEVEL = 0.02  # the standard error at which a mean of bouncing counts as settled
FLIGHTS = 6_000  # the most in one run, since each takes milliseconds to find
VALUES = 30_000_000  # the most samples of all the masses together


@dataclass(frozen=True)
class Comfort:
    """Each mass's weighted r.m.s. acceleration in m/s². Under a vibration that goes on, `rms` is
    the `steady` value. After a shock it is the greatest over any one second.

    A shock also has a vibration `dose` value in m/s^1.75, which is infinite if the motion never
    dies away. A measured road also has the `mean` r.m.s. from its first sample to its last.
    """

    weighting: Weighting
    rms: dict[str, float]
    steady: bool
    dose: dict[str, float] = field(default_factory=dict)
    mean: dict[str, float] = field(default_factory=dict)

    def band(self, mass: str) -> str:
        """How passengers on that mass would find the ride. Where two bands overlap, both."""
        if mass not in self.rms:
            raise LinkworkError(f"there is no mass named {mass!r}.")
        words = [word for low, high, word in BANDS if low <= self.rms[mass] < high]
        if "" in words:
            return " to ".join(f"{word} uncomfortable".strip() for word in words)
        return f"{' to '.join(words)} uncomfortable"

    def table(self) -> Table:
        """One row to a mass."""
        others = {"dose [m/s^1.75]": self.dose, "mean r.m.s. [m/s²]": self.mean}
        return {
            "mass": list(self.rms),
            f"{self.weighting} r.m.s. acceleration [m/s²]": list(self.rms.values()),
            "comfort": [self.band(mass) for mass in self.rms],
            "r.m.s. is": ["steady" if self.steady else "peak over 1 s"] * len(self.rms),
            **{f"{self.weighting} {title}": [*of.values()] for title, of in others.items() if of},
        }


def comfort(document: Vibration, network: Network, weighting: Weighting) -> Comfort:
    """Steady on an endless road, or under harmonic forces alone; otherwise that of a shock."""
    if document.moves != "vertical":
        raise LinkworkError(f"comfort is judged of vertical motion, and this is {document.moves}.")
    document = document if document.rides else replace(document, road=None)
    harmonics = tuple(
        replace(force, ramp=0.0) if isinstance(force, Unbalance) else force
        for force in document.forces
        if isinstance(force, Harmonic | Unbalance)
    )
    only_harmonics = 0 < len(harmonics) == len(document.forces)
    if isinstance(document.road, Rough | Sine) or (
        only_harmonics and not (document.road or document.ground)
    ):
        rms = _Ride(replace(document, forces=harmonics, ground=None), network, weighting).steady()
        return Comfort(weighting, network.named(rms), steady=True)
    return _Ride(_without_run_up(document), network, weighting).shock()


@dataclass(frozen=True)
class _Ride:
    document: Vibration
    network: Network
    weighting: Weighting

    def steady(self) -> Floats:
        """From the frequency response while the model stays linear, and otherwise from a run."""
        document, network = self.document, self.network
        if network.laws:
            return self._settled()[0]
        undamped = _undamped(
            network, [ROAD] * bool(document.road) + [f.on for f in document.forces], document.speed
        )
        if undamped and isinstance(document.road, Rough):
            raise LinkworkError(
                f"mode {undamped} is undamped, so there is no steady response to a random road: "
                "add a damper."
            )
        hz, motions, road = steady_motions(document, network)
        if np.isinf(motions).any() and not network.tyres:
            raise LinkworkError("an undamped resonance grows without limit: add a damper.")
        if undamped:
            return self._settled()[0]
        variance = self._accelerations(hz, motions).sum(axis=0) / 2
        # A sine counts double, as it may when it starts.
        loads = 2 * self._tyre_loads(hz, motions, road).sum(axis=0)
        if isinstance(document.road, Rough):
            hz = _across_band(modes(network.system), document.speed)
            road = np.sqrt(roughness(document.road, hz / document.speed) / document.speed)
            motions = frequency_response(network.system, ROAD, hz, document.speed).values
            motions = motions * road[:, None]
            variance += np.trapezoid(self._accelerations(hz, motions), hz, axis=0)
            loads += (
                NEVER * np.trapezoid(self._tyre_loads(hz, motions, road) ** 2, hz, axis=0) ** 0.5
            )
        if network.tyres and (loads > network.preloads[network.tyres]).any():
            rms, lifts = self._settled()
            if lifts:
                return rms
        return np.asarray(np.sqrt(variance))

    def shock(self) -> Comfort:
        """Follow the motion, in ever longer runs, until what is left adds nothing to the dose."""
        document = self.document
        end, decay = duration.last_shock(document), self._time_constant()
        undamped = math.isinf(decay) and not self.network.is_damped
        endless = undamped or bool(duration.sines(document))
        tail = duration.default_duration(document, self.network) - end if endless else 3 * decay
        tail, done = max(2.0, tail if duration.sines(document) else min(tail, 20.0)), 0.0
        peak, dose, mean, left = np.zeros((4, len(self.network.names)))
        while True:
            response = self._run(end + tail, since=done - end)
            times, step = response.times, response.times[1]
            second = max(1, round(1 / step))
            for mass, record in enumerate(self._weighted(response)):
                squares = record**2
                energy = np.r_[np.zeros(second), np.cumsum(squares)]
                seconds = (energy[second:] - energy[:-second])[times >= done] / second
                peak[mass] = max(peak[mass], seconds.max())
                dose[mass] += (squares[times >= done] ** 2).sum() * step
                left[mass] = (squares[times >= times[-1] - tail / 2] ** 2).mean()
                mean[mass] = mean[mass] if done else squares[times <= end].mean()
            moving = left > 1e-16 * dose.max()
            lasting = math.inf if endless else decay / 4  # the time constant of the fourth power
            aloft = any(math.isinf(flight.landing) for flight in response.flights)
            unfinished = aloft or (left[moving] * lasting > 2e-3 * dose[moving]).any()
            affordable = tail < 500 and 4 * sum(f.landing > end for f in response.flights) < FLIGHTS
            if endless or not (unfinished and affordable and self._steps(end + 4 * tail, tail)):
                break
            tail, done = 4 * tail, times[-1]
        # The rest of the decay, from its mean over the last half of the tail.
        fall = math.expm1(min(tail / 2 / lasting, 100.0))
        dose[moving] += left[moving] * (tail / 2 / fall if fall else math.inf)
        named = self.network.named
        means = named(np.sqrt(mean)) if isinstance(document.road, Measured) else {}
        return Comfort(self.weighting, named(peak**0.5), False, named(dose**0.25), means)

    def _settled(self) -> tuple[Floats, bool]:
        """The r.m.s. over whole laps of the road, or whole waves, once the start is forgotten;
        and whether a tyre lifts in them.
        """
        document = self.document
        if isinstance(document.road, Rough):
            lap = REPEATS_AFTER / document.speed
        else:
            hz = min(hz for _, hz in duration.sines(document))
            lap = math.ceil(10 * hz) / hz
        lead = float(np.clip(duration.SETTLED * self._time_constant(), RINGING, 100.0))
        for laps in (1, 4, 16, 64):
            response = self._run(lead + laps * lap)
            count = round(laps * lap / response.times[1]) // 4
            records = (record[-4 * count :].reshape(4, -1) for record in self._weighted(response))
            quarters = np.sqrt([np.mean(record**2, axis=1) for record in records])
            rms = np.sqrt(np.mean(quarters**2, axis=1))
            # Bouncing may never repeat. Its mean then serves, once its four quarters agree.
            errors = quarters.std(axis=1, ddof=1) / 2 - 1e-9 * rms.max()
            if _repeats(response, lap) or (laps > 1 and (errors < LEVEL * rms).all()):
                return rms, any(flight.landing > lead for flight in response.flights)
            flights = sum(flight.landing > lead for flight in response.flights)
            if 4 * max(flights, response.switches // 2 - len(response.flights)) > FLIGHTS:
                break
        raise LinkworkError(
            f"the motion has not settled after {response.times[-1]:.0f} s, so it has no steady "
            "comfort: add a damper."
        )

    def _steps(self, seconds: float, since: float) -> int:
        """Enough for the swings that are left `since` seconds after the last shock; or 0, if that
        would be too many.
        """
        found = modes(self.network.system)
        fastest = duration.fastest_hz(self.document, found)
        wanted = seconds * np.clip(12 * fastest, *RATES)
        if since > 0:
            left = [
                m.pole for m in found if duration.SETTLED * duration.time_constant(m.pole) > since
            ]
            fastest = max((pole.imag / math.tau for pole in left), default=0.0)
            wanted = min(wanted, seconds * max(12 * fastest, 50.0))
        steps = math.ceil(min(wanted, VALUES // len(self.network.names), 4_000_000))
        return steps if steps >= seconds * min(4 * fastest, 160.0) else 0

    def _run(self, seconds: float, since: float = 0.0) -> Response:
        if not (steps := self._steps(seconds, since)):
            raise LinkworkError(
                f"comfort needs a run of {seconds:.3g} s, which is too long for a model of this "
                "size: use fewer masses, a shorter road or a higher speed."
            )
        for response in run(self.document, self.network, seconds, steps):
            if response.switches > 4 * FLIGHTS:
                raise LinkworkError(
                    f"comfort needs a run of {seconds:.3g} s, in which springs switch or "
                    "tyres lift too often to follow: add a damper, or use a smoother or a "
                    "shorter road."
                )
        return response

    def _weighted(self, response: Response) -> Iterator[Floats]:
        before = self.network.outputs @ starts(self.document, self.network)[1]
        return weighted(response.motion[1], before, response.times[1], self.weighting)

    def _time_constant(self) -> float:
        """That of the swing that lasts longest."""
        swings = [mode.pole for mode in modes(self.network.system) if mode.pole.imag]
        return max(map(duration.time_constant, swings), default=1.0)

    def _accelerations(self, hz: Floats, motions: Complexes) -> Floats:
        """The squared amplitudes of the weighted acceleration (frequencies, masses)."""
        gains = (2 * np.pi * hz) ** 2 * weight(self.weighting, hz)
        return np.asarray(np.abs(motions * gains[:, None]) ** 2)

    def _tyre_loads(self, hz: Floats, motions: Complexes, road: Floats) -> Floats:
        """The amplitudes of the load (frequencies, tyres), in N."""
        network, tyres = self.network, self.network.tyres
        delays = np.array(network.lags) / (self.document.speed or np.inf)
        wheels = road[:, None] * np.exp(-2j * np.pi * np.outer(hz, delays))
        travels = motions[:, : len(network.masses)] @ network.incidence[tyres].T
        travels -= wheels @ network.on_support[tyres, :-1].T
        rates = network.stiffnesses[tyres] + 2j * np.pi * np.outer(hz, network.dampings[tyres])
        return np.asarray(np.abs(rates * travels))


def _without_run_up(document: Vibration) -> Vibration:
    """The same events, less the idle time before the first."""
    road, speed = document.road, document.speed
    begins = [force.start if isinstance(force, Pulse) else 0.0 for force in document.forces]
    if document.ground:
        return document
    if road:
        begins.append(road.start / speed if isinstance(road, HalfSine | Step) else 0.0)
    if not (idle := min(begins, default=0.0)) or edits.at_rest(document) != document:
        return document
    if isinstance(road, HalfSine | Step):
        road = replace(road, start=max(road.start - idle * speed, 0.0))
    pulses = [replace(f, start=f.start - idle) for f in document.forces if isinstance(f, Pulse)]
    return replace(document, road=road, forces=tuple(pulses))


def _repeats(response: Response, lap: float) -> bool:
    """Whether the last second of a run is as it was a lap before."""
    times = response.times
    last = times > times[-1] - 1
    return all(
        np.abs(x[last] - np.interp(times[last] - lap, times, x)).max() <= 2e-3 * np.abs(x).max()
        for x in response.motion[0].T
    )


def _across_band(found: Sequence[Mode], speed: float) -> Floats:
    """The frequencies of a random road, closer at each sharp resonance."""
    low, high = np.array(BAND) * speed
    sharp = [
        mode for mode in found if 0 < mode.damping_ratio < 0.03 and low / 2 < mode.hz < 2 * high
    ]
    peaks = [mode.hz * (1 + _across_peak(mode.damping_ratio, len(sharp))) for mode in sharp]
    hz: Floats = np.unique(np.concatenate([np.geomspace(low, high, 1200), *peaks]).clip(low, high))
    return hz


def _across_peak(ratio: float, peaks: int) -> Floats:
    """Shares of a resonant frequency, in steps of a tenth of its width that lengthen outward.

    Where there are very many `peaks`, they fill each other's flanks, and longer steps serve.
    """
    reach = np.arcsinh(0.05 / ratio)
    step = max(0.1, 2 * reach * peaks / 15_000)
    return np.asarray(ratio * np.sinh(np.arange(-reach, reach, step)))


def _undamped(network: Network, sources: Sequence[str], speed: float) -> int:
    """The number of a mode that one of the sources feeds and nothing damps, or else 0."""
    system = network.system
    pushes = [Transfer(system, source, speed).forces(np.array([1j]))[0] for source in sources]
    for number, mode in enumerate(modes(system), start=1):
        fed = any(abs(mode.vector @ push) > 1e-9 * np.abs(push).max() for push in pushes)
        if fed and mode.omega and not mode.damping_ratio:
            return number
    return 0
