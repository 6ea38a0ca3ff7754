"""Ride comfort by ISO 2631-1. No figure depends on how long the user chooses to watch."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from linkwork.arrays import Floats
from linkwork.errors import LinkworkError
from linkwork.linear.frequency import frequency_response, phasors
from linkwork.linear.gauges import Gauged, gauges
from linkwork.linear.modes import Mode, modes
from linkwork.linear.transfer import Transfer
from linkwork.model.road import Measured, Rough
from linkwork.model.vibration import ROAD
from linkwork.signals.roads import BAND, REPEATS_AFTER, roughness
from linkwork.table import Table
from linkwork.vibration import duration
from linkwork.vibration.rider import Journey, Rider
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
RATES = (400.0, 2000.0)  # the fewest and the most samples in a second
LEVEL = 0.02  # the standard error at which a mean of bouncing counts as settled
FLIGHTS = 6_000  # the most in one run, since each takes milliseconds to find
VALUES = 30_000_000  # the most samples of all the masses together


class TyreLoad(NamedTuple):
    """In N: the weight that it carries, and the r.m.s. of its load about that."""

    static: float
    rms: float


@dataclass(frozen=True)
class Comfort:
    """Each seat's weighted r.m.s. acceleration in m/s². Under a vibration that goes on,
    `rms` is the `steady` value. After a shock it is the greatest over any one second.

    A shock also has a vibration `dose` value in m/s^1.75, which is infinite if the motion never
    dies away. A measured road also has the `mean` r.m.s. from its first sample to its last.
    A steady ride has the load of each of the `tyres`.
    """

    weighting: Weighting
    rms: dict[str, float]
    steady: bool
    dose: dict[str, float] = field(default_factory=dict)
    mean: dict[str, float] = field(default_factory=dict)
    tyres: dict[str, TyreLoad] = field(default_factory=dict)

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


def steady_comfort(rider: Rider, weighting: Weighting) -> Comfort:
    """Under a random road and endless sines."""
    ride = _Ride(rider, weighting)
    rms, loads = ride.steady()
    pairs = zip(rider.tyres.items(), loads.tolist(), strict=True)
    tyres = {name: TyreLoad(tyre.static, load) for (name, tyre), load in pairs}
    return Comfort(weighting, ride.named(rms), steady=True, tyres=tyres)


def shock_comfort(rider: Rider, weighting: Weighting) -> Comfort:
    """From the first disturbance until the motion has died away."""
    return _Ride(rider, weighting).shock()


@dataclass(frozen=True)
class _Ride:
    rider: Rider
    weighting: Weighting

    def named(self, values: Floats) -> dict[str, float]:
        return dict(zip(self.rider.seats, values.tolist(), strict=True))

    def steady(self) -> tuple[Floats, Floats]:
        """The r.m.s. of the seats and of the tyres' loads: from the frequency response while it
        stays linear, and otherwise from a run.
        """
        rider = self.rider
        if not rider.is_linear:
            return self._settled()[:2]
        lifts = np.array([tyre.lifts for tyre in rider.tyres.values()], bool)
        if undamped := _undamped(rider):
            if isinstance(rider.road, Rough):
                raise LinkworkError(
                    f"mode {undamped} is undamped, so there is no steady response to a random "
                    "road: add a damper."
                )
            if np.isinf(phasors(rider.system, rider.sines, rider.speed)[1]).any() > lifts.any():
                raise LinkworkError("an undamped resonance grows without limit: add a damper.")
            return self._settled()[:2]
        rms, _ = self._linear("acceleration", [*rider.seats.values()])
        loads, reach = self._linear("force", [*rider.tyres])
        swings = (
            self._linear("displacement", [*rider.reaches])[1] > [*rider.reaches.values()]
        ).any()
        if swings or (reach > [tyre.static for tyre in rider.tyres.values()])[lifts].any():
            found = self._settled()
            if found[2] or swings:
                return found[:2]
        return rms, loads

    def _linear(self, of: Gauged, names: Sequence[str]) -> tuple[Floats, Floats]:
        """The steady r.m.s. of some gauges, and how far they reach. Accelerations are weighted."""
        rider = self.rider
        if not names:
            return np.zeros(0), np.zeros(0)
        columns = [*map([*gauges(rider.system, of).units].index, names)]

        def gains(hz: Floats) -> Floats:
            return np.abs(weight(self.weighting, hz) if of == "acceleration" else hz**0)[:, None]

        hz, sines = phasors(rider.system, rider.sines, rider.speed, of)
        sizes, random = np.abs(sines[:, columns]) * gains(hz), np.zeros(len(names))
        if isinstance(rider.road, Rough):
            hz = _across_band(modes(rider.system), rider.speed)
            road = roughness(rider.road, hz / rider.speed)[:, None] / rider.speed
            values = frequency_response(rider.system, ROAD, hz, rider.speed, of).values[:, columns]
            random = np.asarray(np.trapezoid(road * (np.abs(values) * gains(hz)) ** 2, hz, axis=0))
        # A sine counts double, as it may when it starts.
        reach = 2 * sizes.sum(axis=0) + rider.deviations * np.sqrt(random)
        return np.sqrt((sizes**2).sum(axis=0) / 2 + random), reach

    def shock(self) -> Comfort:
        """Follow the motion, in ever longer runs, until what is left adds nothing to the dose."""
        rider = self.rider
        end, decay = rider.last_shock, self._time_constant()
        undamped = math.isinf(decay) and not rider.is_damped
        endless = undamped or bool(rider.sines)
        tail = rider.duration() - end if endless else 3 * decay
        tail, done = max(2.0, tail if rider.sines else min(tail, 20.0)), 0.0
        peak, dose, mean, left = np.zeros((4, len(rider.seats)))
        while True:
            earlier = left.copy()
            journey = self._run(end + tail, since=done - end)
            times, step = journey.times, journey.times[1]
            second = max(1, round(1 / step))
            for mass, record in enumerate(self._weighted(journey)):
                squares = record**2
                energy = np.r_[np.zeros(second), np.cumsum(squares)]
                seconds = (energy[second:] - energy[:-second])[times >= done] / second
                peak[mass] = max(peak[mass], seconds.max())
                dose[mass] += (squares[times >= done] ** 2).sum() * step
                left[mass] = (squares[times >= times[-1] - tail / 2] ** 2).mean()
                mean[mass] = mean[mass] if done else squares[times <= end].mean()
            moving = left > 1e-16 * dose.max()
            lasting = math.inf if endless else decay / 4  # the time constant of the fourth power
            aloft = np.isinf(journey.landings).any()
            unfinished = aloft or (left[moving] * lasting > 2e-3 * dose[moving]).any()
            affordable = tail < 500 and 4 * (journey.landings > end).sum() < FLIGHTS
            if done and math.isinf(decay) and (left > earlier / 2)[moving].any():
                break  # an undamped mode swings on
            if endless or not (unfinished and affordable and self._steps(end + 4 * tail, tail)):
                break
            tail, done = 4 * tail, times[-1]
        # The rest of the decay, from its mean over the last half of the tail.
        fall = math.expm1(min(tail / 2 / lasting, 100.0))
        dose[moving] += left[moving] * (tail / 2 / fall if fall else math.inf)
        named = self.named
        means = named(np.sqrt(mean)) if isinstance(rider.road, Measured) else {}
        return Comfort(self.weighting, named(peak**0.5), False, named(dose**0.25), means)

    def _settled(self) -> tuple[Floats, Floats, bool]:
        """The same over whole laps of the road, or whole waves, once the start is forgotten; and
        whether a tyre lifts in them.
        """
        rider = self.rider
        if isinstance(rider.road, Rough):
            lap = REPEATS_AFTER / rider.speed
        else:
            hz = min(hz for _, hz in rider.sines)
            lap = math.ceil(10 * hz) / hz
        lead = float(np.clip(duration.SETTLED * self._time_constant(), RINGING, 100.0))
        for laps in (1, 4, 16, 64):
            journey = self._run(lead + laps * lap)
            count = round(laps * lap / journey.times[1]) // 4
            records = (record[-4 * count :].reshape(4, -1) for record in self._weighted(journey))
            quarters = np.sqrt([np.mean(record**2, axis=1) for record in records])
            rms = np.sqrt(np.mean(quarters**2, axis=1))
            # Bouncing may never repeat. Its mean then serves, once its four quarters agree.
            errors = quarters.std(axis=1, ddof=1) / 2 - 1e-9 * rms.max()
            flights = int((journey.landings > lead).sum())
            if _repeats(journey, lap) or (laps > 1 and (errors < LEVEL * rms).all()):
                loads = np.array([load[-4 * count :].std() for load in journey.loads()])
                return rms, loads, bool(flights)
            if 4 * max(flights, journey.switches // 2 - len(journey.landings)) > FLIGHTS:
                break
        raise LinkworkError(
            f"the motion has not settled after {journey.times[-1]:.0f} s, so it has no steady "
            "comfort: add a damper."
        )

    def _steps(self, seconds: float, since: float) -> int:
        """Enough for the swings that are left `since` seconds after the last shock; or 0, if that
        would be too many.
        """
        found, fastest = modes(self.rider.system), self.rider.fastest_hz
        wanted = seconds * np.clip(12 * fastest, *RATES)
        if since > 0:
            left = [
                m.pole for m in found if duration.SETTLED * duration.time_constant(m.pole) > since
            ]
            fastest = max((pole.imag / math.tau for pole in left), default=0.0)
            wanted = min(wanted, seconds * max(12 * fastest, 50.0))
        steps = math.ceil(min(wanted, VALUES // len(self.rider.seats), 4_000_000))
        return steps if steps >= seconds * min(4 * fastest, 160.0) else 0

    def _run(self, seconds: float, since: float = 0.0) -> Journey:
        if not (steps := self._steps(seconds, since)):
            raise LinkworkError(
                f"comfort needs a run of {seconds:.3g} s, which is too long for a model of this "
                "size: use fewer masses, a shorter road or a higher speed."
            )
        for journey in self.rider.run(seconds, steps):
            # A random road is alike all along, so its first stretch foretells the whole count.
            foretold = 0.05 + 1.25 * journey.times[-1] / seconds
            share = min(foretold, 1.0) if isinstance(self.rider.road, Rough) else 1.0
            if journey.switches > 4 * FLIGHTS * share:
                raise LinkworkError(
                    f"comfort needs a run of {seconds:.3g} s, in which springs switch or "
                    "tyres lift too often to follow: add a damper, or use a smoother or a "
                    "shorter road, or a higher speed."
                )
        return journey

    def _weighted(self, journey: Journey) -> Iterator[Floats]:
        return weighted(journey.velocities, journey.before, journey.times[1], self.weighting)

    def _time_constant(self) -> float:
        """That of the swing that lasts longest."""
        swings = [mode.pole for mode in modes(self.rider.system) if mode.pole.imag]
        return max(map(duration.time_constant, swings), default=1.0)


def _repeats(journey: Journey, lap: float) -> bool:
    """Whether the last second of a run is as it was a lap before."""
    times = journey.times
    last = times > times[-1] - 1
    return all(
        np.abs(x[last] - np.interp(times[last] - lap, times, x)).max() <= 2e-3 * np.abs(x).max()
        for x in journey.heights.T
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


def _undamped(rider: Rider) -> int:
    """The number of a mode that one of the sources feeds and nothing damps, or else 0."""
    system, sources = rider.system, [ROAD] * bool(rider.road) + [on for on, _ in rider.sines]
    pushes = [Transfer(system, each, rider.speed).forces(np.array([1j]))[0] for each in sources]
    for number, mode in enumerate(modes(system), start=1):
        fed = any(abs(mode.vector @ push) > 1e-9 * np.abs(push).max() for push in pushes)
        if fed and mode.omega and not mode.damping_ratio:
            return number
    return 0
