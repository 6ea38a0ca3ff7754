"""A motion to be drawn on a diagram."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from linkwork.arrays import Floats
from linkwork.model.vibration import GROUND, ROAD
from linkwork.vibration.network import Network
from linkwork_app.vibration.view.boxes import LEAST_GAP, TYPE, WHEEL

MOST_TRAVEL, MOST_RISE = LEAST_GAP - TYPE - 0.04, 0.6  # in the diagram's units
RIM = WHEEL * np.exp(1j * np.linspace(0, np.pi, 41))  # its underside: across + i down


@dataclass(frozen=True, eq=False)
class Animation:
    """`heights` (times, masses) are in metres, and drawn at `gain` units to the metre.

    `road` gives its height in metres at any times, and `lift` (wheels, times) how far above it each
    wheel is, which passes a place after its one of the `delays`. All sways with the `ground`, which
    is in units at each of `times`.
    `forces` gives each force at a time, from −1 to 1. The road and the trails go by at
    `scroll` units a second. An animation that `repeats` does so both ways. Unless it `rolls`, the
    road stands still.
    """

    names: tuple[str, ...]
    times: Floats
    heights: Floats
    gain: float = 1.0
    scroll: float = 0.0
    repeats: bool = False
    rolls: bool = True
    road: Callable[[Floats], Floats] = np.zeros_like
    corners: Callable[[float, float], Floats] = lambda start, end: np.zeros(0)  # the road's
    lift: Floats | None = None
    delays: tuple[float, ...] = (0.0,)
    ground: Floats | None = None
    forces: Callable[[float], list[float]] | None = None
    notes: dict[str, str] = field(default_factory=dict)  # in place of every label

    def rises(self, time: float) -> dict[str, float]:
        """How far above its rest each mass, and the wheel, is drawn."""
        at = self._within(np.array([time]))
        after = min(int(np.searchsorted(self.times, at[0])), len(self.times) - 1)
        span = self.times[after] - self.times[after - 1]
        early = np.clip((self.times[after] - at[0]) / span, 0, 1) if span > 0 else 0.0
        heights = self.heights[after] + early * (self.heights[after - 1] - self.heights[after])
        slid = 0.0 if self.ground is None else float(np.interp(time, self.times, self.ground))
        rises = dict(zip(self.names, heights * self.gain + slid, strict=True))
        wheels = {wheel_name(k): self._wheel(k, time) for k in range(len(self.delays))}
        return {**rises, **wheels, GROUND: slid}

    def trail(self, name: str, times: Floats) -> Floats:
        """A mass's drawn rise at each of these times."""
        rows = np.searchsorted(self.times, at := self._within(times))
        near = slice(max(rows.min() - 1, 0), rows.max() + 1)
        heights = self.heights[near, self.names.index(name)]
        return self.gain * np.interp(at, self.times[near], heights)

    def _wheel(self, wheel: int, time: float) -> float:
        """The model touches the road at a point. The drawn wheel rolls over it, never through."""
        lift = 0.0 if self.lift is None else np.interp(time, self.times, self.lift[wheel])
        along = RIM.real / self.scroll if self.rolls and self.scroll else np.zeros(len(RIM))
        under = self.gain * self.road(time - self.delays[wheel] + along)
        return float(max((under + RIM.imag - WHEEL).max(), under[len(RIM) // 2] + self.gain * lift))

    def _within(self, times: Floats) -> Floats:
        return times % self.times[-1] if self.repeats else times.clip(0, self.times[-1])


def wheel_name(wheel: int) -> str:
    """What stands for a wheel among the rises, counting from the foremost."""
    return f"{ROAD}\t{wheel}" if wheel else ROAD


def fitting_gain(network: Network, heights: Floats, supports: Floats | None = None) -> float:
    """The largest scale, in units to the metre, at which no box meets its neighbour."""
    if supports is None:
        supports = np.zeros((len(heights), network.on_support.shape[1]))
    travels = (network.travels(heights, supports, some) for some in network.batches(len(heights)))
    travel = max((np.abs(each).max() for each in travels), default=0.0)
    arms = np.abs(network.incidence).max(axis=0, initial=1.0)  # a pitch lifts a beam's ends
    rise = max(np.abs(heights).max(), (np.abs(heights[:, : len(arms)]) * arms).max())
    extent = max(travel / MOST_TRAVEL, rise / MOST_RISE)
    return float(1 / extent) if extent > 1e-200 else 1.0
