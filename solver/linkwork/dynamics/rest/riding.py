"""A linkage on a road as a rider, whose comfort is to be judged. It starts from its rest pose."""

import math
from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np
from msgspec.structs import replace

from linkwork.dynamics.forces import Forces
from linkwork.dynamics.loading import rubs
from linkwork.dynamics.rest.linear import Rest
from linkwork.errors import LinkworkError
from linkwork.kinematics.motion import Motion
from linkwork.linear.modes import Mode
from linkwork.model.base import Part
from linkwork.model.linkage import METRES, Input, Linkage
from linkwork.model.parts.motors import Rotary
from linkwork.model.road import HalfSine, Measured, Rough, Sine
from linkwork.model.vibration import ROAD
from linkwork.multibody.joints.road import road_springs, wheel_offsets
from linkwork.signals.roads import BAND, profile
from linkwork.vibration.comfort import Comfort, shock_comfort, steady_comfort
from linkwork.vibration.rider import Journey, Rider, Tyre
from linkwork.vibration.weighting import Weighting

TURN = 0.2  # radians from rest, within which a link's cosine stays 1 to 2 %
DEVIATIONS = 3.0  # which a random road passes for 0.13 % of the time
RINGING = 3  # periods of the slowest mode


class Free(Protocol):
    """A mechanism that can move freely."""

    document: Linkage

    @property
    def rest(self) -> Rest: ...

    def modes(self) -> list[Mode]: ...

    def drawn(self) -> Motion: ...

    def simulate(self, duration: float, steps: int) -> Motion: ...


def comfort(mechanism: Free, compiled: Callable[[Linkage], Free], weighting: Weighting) -> Comfort:
    """Steady on an endless road, and otherwise that of a shock."""
    document = mechanism.document
    if not document.rides:
        raise LinkworkError("Comfort needs a ride: put an anchor on a road, and give it a speed.")
    if any(map(_runs, document.inputs)) or any(load.scale for load in document.loads):
        raise LinkworkError("Comfort is that of the road alone: stop the motors and varying loads.")
    judge = steady_comfort if isinstance(document.road, Rough | Sine) else shock_comfort
    mechanism.modes()  # which says why there can be no rest
    return judge(_rider(mechanism.rest, compiled), weighting)


def _runs(drive: Input) -> bool:
    moves = (
        drive.rpm or drive.torque_table if isinstance(drive, Rotary) else drive.stroke and drive.cpm
    )
    return bool(moves or drive.program)


def _rider(rest: Rest, compiled: Callable[[Linkage], Free]) -> Rider:
    document, found, road = rest.document, rest.modes(), rest.document.road
    road = replace(road, start=0.0) if isinstance(road, HalfSine) else road
    document = replace(document, road=road, start=())
    speed, wheels = document.speed, wheel_offsets(document)
    seats = [name for name, point in document.points.items() if not point.anchor]
    seats = [name for name in seats if f"{name}.y" in rest.system.outputs]
    springs, metres, shape = document.springs, METRES[document.units], profile(road)
    tyres = road_springs(document)
    settled = compiled(document)
    statics = Forces(settled.drawn()).spring_pushes

    def journeys(seconds: float, steps: int) -> Iterator[Journey]:
        motion = settled.simulate(seconds, steps)
        if motion.limit:
            raise LinkworkError(f"Its motion ends after {motion.limit.time:.3g} s, at a limit.")
        heights, rates = (
            np.array([motion.location(Part("points", name), order).imag for name in seats]).T
            * metres
            for order in (0, 1)
        )
        pushes = Forces(motion).spring_pushes
        aloft = [np.r_[pushes[k] <= 0, False] for k in tyres if springs[k].tyre]
        times = np.r_[motion.times[1:], np.inf]
        landings = np.concatenate([[], *(times[each[:-1] & ~each[1:]] for each in aloft)])
        loads = [pushes[k] for k in tyres].__iter__
        yield Journey(motion.times, heights - heights[0], rates, 0 * rates[0], loads, landings, 0)

    passing = (shape.knots[-1] - min(wheels.values())) / speed
    waves = BAND[1] if isinstance(road, Rough | Measured) else shape.wavenumber / math.tau
    swings = [mode.hz for mode in found if mode.pole.imag] or [1.0]
    tabled = any(spring.force_table or spring.damping_table for spring in springs)
    system, room = rest.watching_stops()
    return Rider(
        system,
        {name: f"{name}.y" for name in seats},
        {
            document.name_of(Part("springs", k)): Tyre(float(statics[k][0]), springs[k].tyre)
            for k in tyres
        },
        road,
        speed,
        {(ROAD, speed / road.wavelength): road.amplitude} if isinstance(road, Sine) else {},
        passing,
        lambda: passing + RINGING / swings[0],
        max(waves * speed, *swings),
        is_linear=isinstance(road, Rough) and not (tabled or rubs(document)),
        is_damped=rubs(document) or tabled or bool(rest.system.damping.any()),
        run=journeys,
        reaches={**dict.fromkeys(rest.system.angles, TURN), **room},
        deviations=DEVIATIONS,
    )
