"""A vibration model as a rider, whose comfort is to be judged."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from msgspec.structs import replace

from linkwork.errors import LinkworkError
from linkwork.linear.modes import modes
from linkwork.model.edits import vibration_edits as edits
from linkwork.model.road import HalfSine, Rough, Sine, Step
from linkwork.model.vibration import Harmonic, Pulse, Unbalance, Vibration
from linkwork.vibration import duration
from linkwork.vibration.comfort import Comfort, shock_comfort, steady_comfort
from linkwork.vibration.network import Network, starts
from linkwork.vibration.rider import Journey, Rider, Tyre
from linkwork.vibration.run import run
from linkwork.vibration.weighting import Weighting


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
        lasting = replace(document, forces=harmonics, ground=None)
        return steady_comfort(_rider(lasting, network), weighting)
    return shock_comfort(_rider(_without_idle_start(document), network), weighting)


def _rider(document: Vibration, network: Network) -> Rider:
    seats = [name for name in network.names if name not in network.pitches]
    columns = [*map(network.column, seats)] if network.pitches else slice(None)
    before = (network.outputs @ starts(document, network)[1])[columns]
    tyres = sorted({*network.tyres, *np.flatnonzero(network.on_road * network.stiffnesses)})

    def journeys(seconds: float, steps: int) -> Iterator[Journey]:
        for response in run(document, network, seconds, steps):
            heights, velocities = response.motion[:2, :, columns]
            landings = np.array([flight.landing for flight in response.flights])
            loads = partial(map, response.load, tyres)
            yield Journey(
                response.times, heights, velocities, before, loads, landings, response.switches
            )

    return Rider(
        network.system,
        {name: name for name in seats},
        {
            network.spring_names[k]: Tyre(float(network.preloads[k]), k in network.tyres)
            for k in tyres
        },
        document.road,
        document.speed,
        duration.sines(document),
        duration.last_shock(document),
        partial(duration.default_duration, document, network),
        duration.fastest_hz(document, modes(network.system)),
        is_linear=not network.laws,
        is_damped=network.is_damped,
        run=journeys,
    )


def _without_idle_start(document: Vibration) -> Vibration:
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
