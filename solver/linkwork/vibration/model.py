"""Every analysis of a vibration document."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from linkwork.arrays import Floats
from linkwork.errors import LinkworkError
from linkwork.linear.frequency import FrequencyResponse, frequency_response, sweep
from linkwork.linear.modes import Mode, frequency_matrix, mode_table, modes
from linkwork.linear.system import LinearSystem
from linkwork.model.road import HalfSine, Measured, Rough, Sine, Step
from linkwork.model.vibration import ROAD, Pulse, Vibration
from linkwork.signals.roads import BAND, profile
from linkwork.table import Table
from linkwork.vibration import diagnosis
from linkwork.vibration.comfort import Comfort, Weighting, require_damping, steady_rms, weighted_rms
from linkwork.vibration.network import Network
from linkwork.vibration.response import Response
from linkwork.vibration.run import run

PERIODS = 3  # of the slowest mode, that a default run goes on for after the last disturbance
MOST_PERIODS = 10_000  # of the fastest; a decay may be as many times faster again
WAVES = 10  # of an endless sine, that count as its disturbance
ROUGH_RUN = 10.0  # seconds of a random road, likewise
PER_PERIOD = 40  # default samples in a period of the fastest swing
FEWEST_STEPS, MOST_VALUES = 1000, 600_000  # of a default run


class Model:
    """A vibration document, ready to solve. Making one never raises: see `findings`."""

    def __init__(self, document: Vibration) -> None:
        self.document = document
        self.findings = tuple(diagnosis.findings(document))
        self.runs = not any(finding.blocks for finding in self.findings)

    @cached_property
    def network(self) -> Network:
        """The document as arrays."""
        if not self.runs:
            raise LinkworkError(str(self.findings[0]))
        return Network(self.document)

    @property
    def system(self) -> LinearSystem:
        """M, C and K, with the masses in the document's order and every tyre on the road."""
        return self.network.system

    def modes(self) -> list[Mode]:
        """The natural modes, in ascending order of frequency."""
        return list(self._modes)

    def mode_table(self, mass_normalised: bool = False) -> Table:
        """The modes, one to a row."""
        return mode_table(self._modes, self.document.wheel_diameter, mass_normalised)

    def frequency_matrix(self) -> Floats:
        """Ω = √(M^(−1/2) K M^(−1/2)), in rad/s."""
        return frequency_matrix(self.system)

    def frequency_response(
        self, source: str = ROAD, hz: ArrayLike | None = None
    ) -> FrequencyResponse:
        """The steady response to "road", or to a force on a mass; by default over all modes."""
        return frequency_response(self.system, source, sweep(self._modes) if hz is None else hz)

    @cached_property
    def duration(self) -> float:
        """The default length of a run in seconds: the document's, or else until the disturbances
        are over and then three periods of the slowest mode (one second, if there is none).

        Beside a very soft spring, that is cut to 10,000 periods of the fastest.
        """
        moving = [mode for mode in self._modes if mode.hz]
        spans = [PERIODS / moving[0].hz] if moving else [1.0]
        spans += [(MOST_PERIODS if m.pole.imag else MOST_PERIODS**2) / m.hz for m in moving]
        return self.document.duration or self._disturbed() + min(spans)

    def simulate(self, duration: float | None = None, steps: int | None = None) -> Response:
        """The motion at `steps` + 1 even times; by default enough to show the fastest swing."""
        return deque(self.stream(duration, steps), maxlen=1).pop()

    def stream(self, duration: float | None = None, steps: int | None = None) -> Iterator[Response]:
        """The same as ever longer responses. Stop iterating to cancel."""
        duration = self.duration if duration is None else duration
        steps = self._steps(duration) if steps is None else steps
        return run(self.document, self.network, duration, steps)

    def comfort(self, weighting: Weighting = "Wk", response: Response | None = None) -> Comfort:
        """The weighted r.m.s. accelerations over a run: by default, the default run.

        On a random road they are the steady values instead, unless a force acts or a tyre lifts.
        """
        document, road = self.document, self.document.road
        if isinstance(road, Rough) and document.speed and self.system.contacts:
            require_damping(self.system, self._modes)
            if self.network.tyres:
                response = response or self.simulate()
            if not document.forces and not (response and response.flights):
                rms = steady_rms(self.system, self._modes, road, document.speed, weighting)
                return Comfort(weighting, self._named(rms), steady=True)
        response = response or self.simulate()
        rms = weighted_rms(response.motion[2], response.times[1], weighting)
        return Comfort(weighting, self._named(rms), steady=False)

    def speed_sweep(self, speeds: Iterable[float]) -> Table:
        """Each mass's peak displacement and acceleration, at each of these speeds in m/s."""
        return deque(self.stream_speeds(speeds), maxlen=1).pop()

    def stream_speeds(self, speeds: Iterable[float]) -> Iterator[Table]:
        """The rows so far, as often as any run grows. Each has the default length for its speed."""
        speeds = list(speeds)
        if not speeds or not all(0 < speed < math.inf for speed in speeds):
            raise LinkworkError("give one or more speeds, each above zero.")
        if not (self.document.road and self.system.contacts):
            raise LinkworkError("speed changes nothing without a road: choose one, and ride on it.")
        peaks = np.zeros((len(speeds), len(self.network.names), 2))

        def table(count: int) -> Table:
            columns = {"speed [m/s]": np.array(speeds[:count], float)}
            for index, name in enumerate(self.network.names):
                columns[f"{name}.peak y [m]"] = peaks[:count, index, 0]
                columns[f"{name}.peak ay [m/s²]"] = peaks[:count, index, 1]
            return columns

        for done, speed in enumerate(speeds):
            other = Model(replace(self.document, speed=speed, duration=None))
            other.network, other._modes = self.network, self._modes
            for response in other.stream():
                if response.times[-1] < other.duration:
                    yield table(done)
            peaks[done] = np.abs(response.motion[::2]).max(axis=1).T
            yield table(done + 1)

    def pulled(self, mass: str, displacement: float) -> Vibration:
        """The document that starts from rest with one mass held aside, and the others settled."""
        if mass not in self.document.masses:
            raise LinkworkError(f"there is no mass named {mass!r}.")
        settled = self._named(self.network.held(mass, displacement))
        masses = {
            name: replace(part, displacement=settled[name], velocity=0.0)
            for name, part in self.document.masses.items()
        }
        return replace(self.document, masses=masses)

    @cached_property
    def _modes(self) -> list[Mode]:
        return modes(self.system)

    def _named(self, values: Floats) -> dict[str, float]:
        return dict(zip(self.network.names, values.tolist(), strict=True))

    def _disturbed(self) -> float:
        """For how many seconds the road and the forces count as acting."""
        match road := self.document.road:
            case HalfSine() | Step() | Measured():
                distance = float(profile(road).knots[-1])
            case Sine():
                distance = WAVES * road.wavelength
            case Rough():
                distance = ROUGH_RUN * self.document.speed
            case None:
                distance = 0.0
        ends = [
            force.start + force.duration if isinstance(force, Pulse) else WAVES / force.hz
            for force in self.document.forces
        ]
        return max([distance / self.document.speed if self.document.speed else 0.0, *ends])

    def _steps(self, duration: float) -> int:
        document, road = self.document, profile(self.document.road)
        waves = road.wavenumber / math.tau if len(road.knots) < 3 else BAND[1]
        swings = [abs(mode.pole.imag) / math.tau for mode in self._modes]
        swings += [0.5 / f.duration if isinstance(f, Pulse) else f.hz for f in document.forces]
        wanted = PER_PERIOD * duration * max([waves * document.speed, *swings])
        most = MOST_VALUES // len(document.masses)
        return max(FEWEST_STEPS, math.ceil(wanted) if wanted < most else most)
