"""What comfort needs to know of whatever rides: a vibration model, or a drawn linkage."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from linkwork.arrays import Floats
from linkwork.linear.system import LinearSystem
from linkwork.model.road import Road


class Journey(NamedTuple):
    """A run. `heights` and `velocities` are (times, seats), and `before` the velocities at first.

    `loads` gives each tyre's push. A flight that the run cuts short has an infinite landing, and
    `switches` counts every change of law.
    """

    times: Floats
    heights: Floats
    velocities: Floats
    before: Floats
    loads: Callable[[], Iterator[Floats]]
    landings: Floats
    switches: int


class Tyre(NamedTuple):
    """A spring on the road: its `static` load in N, and whether it `lifts` rather than pull."""

    static: float
    lifts: bool


@dataclass(frozen=True)
class Rider:
    """`seats` names the output of the `system` that is each one's height. `sines` has the phasor of
    each endless sine, by its source and Hz; all else is over at `last_shock` seconds.

    `run` takes seconds and steps, and yields ever longer journeys. It `is_linear` while its tyres
    stay down and no output passes its `reaches`. A random motion reaches so many `deviations`.
    """

    system: LinearSystem
    seats: dict[str, str]
    tyres: dict[str, Tyre]
    road: Road | None
    speed: float
    sines: dict[tuple[str, float], complex]
    last_shock: float
    duration: Callable[[], float]
    fastest_hz: float
    is_linear: bool
    is_damped: bool
    run: Callable[[float, int], Iterator[Journey]]
    reaches: dict[str, float] = field(default_factory=dict)
    deviations: float = 6.0
