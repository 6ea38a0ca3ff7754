"""Charts and words for modes and for a frequency response."""

import cmath
import math
from collections.abc import Container, Mapping, Sequence

import numpy as np

from linkwork.linear.frequency import FrequencyResponse
from linkwork.linear.modes import Mode
from linkwork.model.formula import quoted
from linkwork.model.notation import show
from linkwork.model.vibration import ROAD
from linkwork_app.scene.chart import Axis, Chart, Curve, Mark
from linkwork_app.scene.viewport import round_step

FREQUENCY = Axis("frequency", "Hz", log=True)
MOST_MARKS = 12
DECADES = 8  # of magnitude below the highest peak; what is smaller is left out
GAP = 2e-3  # left in the curves on each side of an undamped resonance, as a share of its frequency
WATCHED_HZ = 0.8  # on the screen, at most


def watching_rate(hz: float) -> float:
    """A round playback rate at which the eye can follow this frequency."""
    return 1 / round_step(hz / WATCHED_HZ) if hz else 1.0


def shape_text(value: complex, mode: Mode, digits: int = 4) -> str:
    """One part of a mode's shape: a signed number, or a size and a phase if the mode is complex."""
    if abs(value) < 1e-12:
        return "0"
    if not mode.is_complex:
        return show(value.real, digits=digits).replace("-", "−")
    phase = round(math.degrees(cmath.phase(value)))
    return f"{show(abs(value), digits=digits)} at {phase}°".replace("-", "−")


def source_name(source: str, angles: Container[str]) -> str:
    """What shakes a system, in words."""
    if source in angles:
        return f"a torque on {source.rpartition('.')[0]}"
    return "the road" if source == ROAD else f"a force on {source}"


def response_charts(
    response: FrequencyResponse,
    modes: Sequence[Mode],
    colours: Mapping[str, int | str],
    cursor: float | None,
) -> tuple[Chart, Chart]:
    """Magnitude and phase of the outputs that `colours` names, with the resonances marked.

    `cursor` is the frequency being watched.
    """
    source = source_name(response.source, response.angles)
    resonant = [(number, mode) for number, mode in enumerate(modes, start=1) if mode.pole.imag]
    unbounded = response.hz[response.unbounded.any(axis=1)]
    beside = (np.abs(response.hz[:, None] / unbounded - 1) < GAP).any(axis=1)
    marks = tuple(
        Mark(mode.hz, f"{number}" + ": ∞" * (mode.hz in unbounded))
        for number, mode in resonant[:MOST_MARKS]
    )
    sizes = {name: response.magnitude(name) for name in colours}
    floor = max((y[~beside].max(initial=0) for y in sizes.values()), default=0) / 10**DECADES
    magnitudes, phases = [], []
    units = dict.fromkeys(response.unit(name) for name in colours)
    for name, colour in colours.items():
        shown = np.where((sizes[name] > floor) & ~beside, 1.0, np.nan)
        label = f"{name} ({response.unit(name)})" if len(units) > 1 else name
        endless = bool(np.isinf(sizes[name]).any())
        peak = "Peak", f"peak gain of {name}", f"gain({quoted(response.source)}, {quoted(name)})"
        magnitudes.append(
            Curve(
                label,
                response.hz,
                sizes[name] * shown,
                colour,
                unbounded=endless,
                subject=name,
                figures=(peak,),
            )
        )
        phase = np.where(sizes[name] > floor, response.phase(name), np.nan)
        phases.append(Curve(name, response.hz, phase, colour))
    size = Axis("magnitude", " or ".join(units), log=True)
    return (
        Chart(f"Response to {source}", FREQUENCY, size, (*magnitudes,), cursor=cursor, marks=marks),
        Chart("Phase", FREQUENCY, Axis("phase", "°"), (*phases,), cursor=cursor, marks=marks),
    )
