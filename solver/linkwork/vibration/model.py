"""Every analysis of a vibration document."""

import dataclasses
import math
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from linkwork.arrays import Floats
from linkwork.errors import LinkworkError
from linkwork.linear.frequency import FrequencyResponse, frequency_response
from linkwork.linear.gauges import Gauged
from linkwork.linear.modes import Mode, frequency_matrix, mode_table, modes
from linkwork.linear.response_spectra import DAMPING, ResponseSpectrum, response_spectrum
from linkwork.linear.system import LinearSystem
from linkwork.model.road import Rough, Sine
from linkwork.model.validation import examined, validated
from linkwork.model.vibration import ROAD, Vibration
from linkwork.table import Table
from linkwork.vibration import diagnosis
from linkwork.vibration.comfort import Comfort
from linkwork.vibration.duration import MOST_VALUES, default_duration, default_steps
from linkwork.vibration.excitation import Excitation
from linkwork.vibration.history import History
from linkwork.vibration.network import Network
from linkwork.vibration.peaks import Peaks, peaks
from linkwork.vibration.response import Response
from linkwork.vibration.riding import comfort
from linkwork.vibration.run import run
from linkwork.vibration.steady import Largest, largest, steady_motions
from linkwork.vibration.weighting import Weighting

STRETCH = 200.0  # metres of a random road, over which speeds are compared


class Model:
    """A vibration document, ready to solve. Making one never raises: see `findings`.

    It can take the `network` of a model with the same masses and springs, and so its modes.
    """

    def __init__(self, document: Vibration, network: Network | None = None) -> None:
        self._network = network
        self.document, unreadable = examined(document, Vibration)
        self.findings = unreadable or tuple(
            sorted(diagnosis.findings(self.document), key=lambda finding: not finding.blocks)
        )
        self.runs = not any(finding.blocks for finding in self.findings)
        pitches = self.runs and any(mass.inertia for mass in self.document.masses.values())
        if pitches and self.network.tyres and (tips := tuple(diagnosis.tipping(self.network))):
            self.findings, self.runs = tips + self.findings, False
            del self.network

    @cached_property
    def network(self) -> Network:
        """The document as arrays."""
        if not self.runs:
            raise LinkworkError(str(self.findings[0]))
        return self._network or Network(self.document)

    @cached_property
    def system(self) -> LinearSystem:
        """M, C and K over the masses in the document's order and then their pitches: with every
        tyre on the road, each table at its slope at rest, and no friction.
        """
        system = self.network.system
        delays = len(system.contacts) > 1
        return dataclasses.replace(system, speed=self.document.speed) if delays else system

    @property
    def assumptions(self) -> list[str]:
        """What the modes and the frequency response leave out, as sentences."""
        if not self.network.laws:
            return []
        return ["Modes and frequency response take each table at rest, and leave friction out."]

    def modes(self) -> list[Mode]:
        """The natural modes, in ascending order of frequency."""
        return modes(self.network.system)

    def mode_table(self, mass_normalised: bool = False) -> Table:
        """The modes, one to a row. Those of a building have their periods."""
        table = mode_table(self.modes(), self.document.wheel_diameter, mass_normalised)
        periods = [1 / mode.hz if mode.hz else math.inf for mode in self.modes()]
        return {**table, "period [s]": periods} if self.document.moves == "horizontal" else table

    def frequency_matrix(self) -> Floats:
        """Ω = √(M^(−1/2) K M^(−1/2)), in rad/s."""
        return frequency_matrix(self.system)

    def frequency_response(
        self, source: str = ROAD, hz: ArrayLike | None = None, of: Gauged = "displacement"
    ) -> FrequencyResponse:
        """The steady response to "road", "ground", a force on a mass, or "unbalance on" one; by
        default over all modes. It is `of` their motion, or of each spring's "travel" or "force".
        """
        return frequency_response(self.network.system, source, hz, self.document.speed, of)

    def response_spectrum(
        self, damping: float | None = None, periods: ArrayLike | None = None
    ) -> ResponseSpectrum:
        """That of the ground's record; by default at the modal damping, or else at 5 %."""
        if not (ground := self.document.ground):
            raise LinkworkError("a response spectrum needs a ground record: load one.")
        usual = self.document.modal_damping or DAMPING
        return response_spectrum(
            ground.accelerations, usual if damping is None else damping, periods
        )

    @cached_property
    def duration(self) -> float:
        """The default length of a run in seconds: the document's, or else one that shows all."""
        network = self.network
        return self.document.duration or default_duration(self.document, network)

    def simulate(self, duration: float | None = None, steps: int | None = None) -> Response:
        """The motion at `steps` + 1 even times; by default enough to show the fastest swing."""
        return deque(self.stream(duration, steps), maxlen=1).pop()

    def stream(self, duration: float | None = None, steps: int | None = None) -> Iterator[Response]:
        """The same as ever longer responses. Stop iterating to cancel."""
        duration = self.duration if duration is None else duration
        if not 0 < duration < math.inf:
            raise LinkworkError("the duration must be above zero, and finite.")
        steps = default_steps(self.document, self.network, duration) if steps is None else steps
        return run(self.document, self.network, duration, steps)

    def history(self, multiple: int = 1) -> History:
        """The default run at any times. Its samples, a `multiple` of so many, miss no bump."""
        document, duration = self.document, self.duration
        breaks = Excitation(document, self.network).each_between(0.0, duration)
        bends = max((len(times) for _, times, _ in breaks), default=0)
        steps = max(
            default_steps(document, self.network, duration),
            min(2 * bends, MOST_VALUES // len(document.masses)),
        )
        return History(document, self.network, duration, multiple * math.ceil(steps / multiple))

    def peaks(self, columns: Iterable[str] | None = None) -> Peaks:
        """The greatest size in the default run of each displacement from the ground, acceleration,
        spring's travel and force, and of the base shear; or else of some `columns`.
        """
        return peaks(self.document, self.history(), columns)

    def largest(self, response: Response, mass: str) -> Largest:
        """How far a mass moves in a run of this model, and whether that is still growing."""
        return largest(self.document, response, mass)

    def comfort(self, weighting: Weighting = "Wk") -> Comfort:
        """The weighted accelerations: steady ones, or a shock's peak 1 s r.m.s. and its dose."""
        return comfort(self.document, self.network, weighting)

    def at_speed(self, speed: float) -> "Model":
        """The model at a speed in m/s, with a run that covers the same road at every speed."""
        duration = STRETCH / speed if isinstance(self.document.road, Rough) else None
        return Model(replace(self.document, speed=speed, duration=duration), self.network)

    def critical_speeds(self) -> list[float]:
        """The speeds in m/s at which a road of waves meets each mode; on other roads, none."""
        road = self.document.road
        swings = [mode.hz for mode in self.modes() if mode.pole.imag]
        return [road.wavelength * hz for hz in swings] if isinstance(road, Sine) else []

    def speed_sweep(self, speeds: Iterable[float]) -> Table:
        """Each mass's peak displacement and acceleration, at each of these speeds in m/s."""
        return deque(self.stream_speeds(speeds), maxlen=1).pop()

    def stream_speeds(self, speeds: Iterable[float]) -> Iterator[Table]:
        """The rows so far, as often as any run grows."""
        speeds = list(speeds)
        if not speeds or not all(0 < speed < math.inf for speed in speeds):
            raise LinkworkError("give one or more speeds, each above zero.")
        if not (self.system.contacts and self.document.road):
            raise LinkworkError("speed changes nothing without a road: choose one, and ride on it.")
        found = np.zeros((len(speeds), len(self.network.names), 2))

        def table(count: int) -> Table:
            columns = {"speed [m/s]": np.array(speeds[:count], float)}
            for index, name in enumerate(self.network.names):
                if name not in self.network.pitches:
                    columns[f"{name}.peak y [m]"] = found[:count, index, 0]
                    columns[f"{name}.peak ay [m/s²]"] = found[:count, index, 1]
            return columns

        for done, speed in enumerate(speeds):
            other = self.at_speed(speed)
            for response in other.stream():
                if response.times[-1] < other.duration:
                    yield table(done)
            found[done, :, 0] = [response.peak(name)[1] for name in self.network.names]
            found[done, :, 1] = np.abs(response.motion[2]).max(axis=0)
            # A resonance may be too slow for the run to reach its top.
            if not (response.flights or self.network.laws):
                hz, motions, _ = steady_motions(other.document, self.network)
                limits = np.abs(motions)[..., None] * (math.tau * hz[:, None, None]) ** [0, 2]
                found[done] = np.maximum(found[done], limits.max(axis=0, initial=0.0))
            yield table(done + 1)

    def pulled(self, mass: str, displacement: float) -> Vibration:
        """The document that starts from rest with one mass held aside, and the others settled."""
        network = self.network  # which refuses a document that does not run
        if mass not in self.document.masses:
            raise LinkworkError(f"there is no mass named {mass!r}.")
        settled = network.named(network.held(mass, displacement))
        masses = {
            name: replace(part, displacement=settled[name], velocity=0.0)
            for name, part in self.document.masses.items()
        }
        return validated(replace(self.document, masses=masses))

    def released(self, mass: str, displacement: float) -> "Model":
        """The model that is let go from there, with no road and no force."""
        pulled = self.pulled(mass, displacement)
        alone = replace(pulled, road=None, speed=0.0, forces=(), duration=None)
        if pulled.ground:
            return Model(replace(alone, ground=None, direction=pulled.moves))
        return Model(alone, self.network)
