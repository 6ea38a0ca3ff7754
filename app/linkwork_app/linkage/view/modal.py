"""The modes of a drawn mechanism, and its steady motion when shaken, as runs and charts."""

from dataclasses import dataclass
from math import tau

import numpy as np

from linkwork.analysis.run import Run
from linkwork.errors import LinkworkError
from linkwork.kinematics.findings import counted
from linkwork.kinematics.motion import Motion
from linkwork.linear.frequency import frequency_response, sweep
from linkwork.linear.modes import Mode
from linkwork.mechanism import Mechanism
from linkwork.model.notation import show
from linkwork.model.vibration import ROAD
from linkwork_app.linkage.view.options import Shaking, ViewOptions
from linkwork_app.modal.charts import response_charts
from linkwork_app.scene.chart import Chart

SWING = 0.06  # of the drawing's diagonal: large enough to see, and small enough to look linear
STEPS = 240
RIGID_HZ = 0.5  # at which a mode with no frequency is rocked, to show its shape
MOST_OUTPUTS = 3


@dataclass(frozen=True)
class Study:
    """A mechanism's modes, or the `trouble` that leaves it with none."""

    modes: tuple[Mode, ...] = ()
    trouble: str = ""


@dataclass(frozen=True)
class Vibrating:
    """One period of a mode or a steady motion, and what is said of it."""

    run: Run
    source: str
    hz: float
    subject: str
    caption: str
    charts: tuple[Chart, ...]


def study(mechanism: Mechanism) -> Study:
    try:
        return Study(tuple(mechanism.modes()))
    except LinkworkError as error:
        return Study(trouble=str(error))


def sources(mechanism: Mechanism) -> list[str]:
    """What can shake it: the road, if it is on one, and a force on each output."""
    system = mechanism.rest.system
    return [ROAD] * bool(system.contacts) + list(system.outputs)


def vibrating(mechanism: Mechanism, found: Study, options: ViewOptions) -> Vibrating:
    """What `options.watching` asks for. A LinkworkError says why that cannot be shown."""
    if not found.modes:
        raise LinkworkError(found.trouble or "Nothing that has mass can move.")
    rest, watching, speed = mechanism.rest, options.watching, mechanism.document.speed
    source = options.source if options.source in sources(mechanism) else None
    source = source or (ROAD if rest.system.contacts else _liveliest(found.modes[0])[0])
    lifts: list[complex] = []
    if isinstance(watching, int):
        if not 0 <= watching < len(found.modes):
            count = counted(len(found.modes), "mode")
            raise LinkworkError(f"There is no mode {watching + 1}: the mechanism has {count}.")
        mode = found.modes[watching]
        hz, vector, subject = mode.hz, mode.vector, f"Mode {watching + 1}"
        caption = f"{subject} · {show(hz, 'Hz', 4)}"
    else:
        assert isinstance(watching, Shaking)
        hz = watching.hz or next((mode.hz for mode in found.modes if mode.hz), 1.0)
        vector = frequency_response(rest.system, source, hz, speed).vectors[0]
        subject, caption = "Steady motion", f"Steady motion at {show(hz, 'Hz', 4)}"
        if source == ROAD:
            lifts = [
                np.exp(1j * tau * hz * contact.offset / speed) if speed else 1.0
                for contact in rest.system.contacts
            ]
    period = 1 / (hz or RIGID_HZ)
    places = mechanism.drawn().paths
    amplitude = SWING * np.hypot(np.ptp(places.real), np.ptp(places.imag))
    motion = rest.animate(vector, tau / period, np.linspace(0, period, STEPS + 1), amplitude, lifts)

    response = frequency_response(rest.system, source, sweep(found.modes), speed)
    colours = {name: k for k, name in enumerate(_plotted(found, options))}
    charts = response_charts(response, found.modes, colours, hz or None)
    return Vibrating(Run(mechanism, motion, closes=True), source, hz, subject, caption, charts)


def amplitudes(motion: Motion) -> dict[str, float]:
    """How far the points that move most in a vibration go from the middle of their paths."""
    paths = motion.paths[:, :-1]
    reaches = np.abs(paths - paths.mean(axis=1, keepdims=True)).max(axis=1)
    names = list(motion.document.points)
    return {names[k]: float(reaches[k]) for k in np.argsort(-reaches)[:MOST_OUTPUTS] if reaches[k]}


def _plotted(found: Study, options: ViewOptions) -> list[str]:
    """The outputs of the points selected, or else the liveliest one of each of the first modes."""
    chosen = [f"{key}.{axis}" for _, key in options.selection for axis in ("x", "y", "angle")]
    moving = [name for name in chosen if any(abs(m.shape.get(name, 0)) > 1e-9 for m in found.modes)]
    if moving:
        return moving[: 2 * MOST_OUTPUTS]
    for mode in found.modes[:MOST_OUTPUTS]:
        moving += [name for name in _liveliest(mode) if name not in moving][:1]
    return moving


def _liveliest(mode: Mode) -> list[str]:
    return sorted(mode.shape, key=lambda name: -abs(mode.shape[name]))
