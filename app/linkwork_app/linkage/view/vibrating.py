"""A mode or a steady motion, as a run of the drawn mechanism with its charts."""

from cmath import phase
from dataclasses import dataclass
from math import degrees, pi, tau

import numpy as np

from linkwork.analysis.run import Run
from linkwork.errors import LinkworkError
from linkwork.kinematics.motion import Motion
from linkwork.linear.gauges import GAUGED
from linkwork.linear.modes import Mode
from linkwork.linear.transfer import UNBALANCE
from linkwork.mechanism import Mechanism
from linkwork.model.notation import show
from linkwork.model.vibration import ROAD
from linkwork_app.editing.memory import Memory
from linkwork_app.linkage.view.options import ViewOptions
from linkwork_app.modal.charts import response_charts, spring_colours
from linkwork_app.modal.oscillation import Oscillation, forced, free, whole_response
from linkwork_app.scene.chart import Chart

SWING = 0.06  # of the drawing's diagonal: large enough to see, and small enough to look linear
STEPS = 240
RIGID_HZ = 0.5  # at which a mode with no frequency is rocked, to show its shape
MOST_OUTPUTS = 3
MOST_AMPLITUDES = 4  # of links, and as many of points
STILL = 1e-6  # of the whole swing


@dataclass(frozen=True)
class ModalAnalysis:
    """A mechanism's modes, or the `trouble` that leaves it with none."""

    modes: tuple[Mode, ...] = ()
    trouble: str = ""


@dataclass(frozen=True)
class Vibrating:
    """One period of a mode or a steady motion, and what is said of it.

    `shape` has the amplitudes, as drawn, of the outputs that move most.
    """

    run: Run
    source: str
    oscillation: Oscillation
    charts: tuple[Chart, ...]
    shape: dict[str, str]
    rest: Motion  # of one pose


def modal_analysis(mechanism: Mechanism) -> ModalAnalysis:
    try:
        return ModalAnalysis(tuple(mechanism.modes()))
    except LinkworkError as error:
        return ModalAnalysis(trouble=str(error))


def sources(mechanism: Mechanism) -> list[str]:
    """What can shake it: the road, if it is on one, a force or torque, or an unbalance."""
    system = mechanism.rest.system
    rotors = [UNBALANCE + name for name in system.outputs if name not in system.angles]
    return [*[ROAD] * bool(system.contacts), *system.outputs, *rotors]


def vibrating(
    mechanism: Mechanism, found: ModalAnalysis, options: ViewOptions, memory: Memory
) -> Vibrating:
    """What `options.watching` asks for. A LinkworkError says why that cannot be shown."""
    if not found.modes:
        raise LinkworkError(found.trouble or "Nothing that has mass can move.")
    rest, watching = mechanism.rest, options.watching
    source = options.source if options.source in sources(mechanism) else None
    source = source or (ROAD if rest.system.contacts else _liveliest(mechanism, found.modes[0])[0])
    on_road = source == ROAD and not isinstance(watching, int)
    if isinstance(watching, int):
        watched = free(rest.system, watching)
    else:
        watched = forced(rest.system, source, watching.hz if watching else None)
    hz, vector = watched.hz, watched.vector
    period = 1 / (hz or RIGID_HZ)
    places = mechanism.drawn().paths
    amplitude = SWING * (np.hypot(np.ptp(places.real), np.ptp(places.imag)) or mechanism.size)
    omega, times = tau / period, np.linspace(0, period, STEPS + 1)
    run = Run(mechanism, rest.animate(vector, omega, times, amplitude, on_road), closes=True)
    shape = _in_words(mechanism, rest.amplitudes(vector, omega, amplitude, on_road), amplitude)

    of = options.of if mechanism.document.springs or options.of in GAUGED[:3] else "displacement"
    response = whole_response(rest.system, source, of, memory)
    colours: dict[str, int | str] = {
        n: k for k, n in enumerate(_plotted(mechanism, found, options))
    }
    if of in GAUGED[3:]:
        selected = filter(mechanism.document.has, options.selection)
        springs = [mechanism.document.name_of(part) for part in selected if part.kind == "springs"]
        colours = spring_colours(response, springs)
    charts = response_charts(response, found.modes, colours, hz or None)
    return Vibrating(run, source, watched, charts, shape, rest.animate(vector, 0.0, times[:1], 0.0))


def _in_words(mechanism: Mechanism, shape: dict[str, complex], swing: float) -> dict[str, str]:
    """The largest angles and the largest displacements, with signs or else with phases."""
    angles, words = mechanism.rest.system.angles, {}
    for turning, unit, scale in ((True, "°", 180 / pi), (False, mechanism.document.units, 1.0)):
        least = STILL * swing / (mechanism.size if turning else 1)
        moving = [n for n in shape if (n in angles) == turning and abs(shape[n]) > least]
        largest = sorted(moving, key=lambda name: -abs(shape[name]))[:MOST_AMPLITUDES]
        for name in sorted(largest, key=moving.index):
            value = shape[name] * scale
            if any(abs(shape[each].imag) > STILL * abs(shape[each]) for each in moving):
                words[name] = f"{show(abs(value), unit, 3)} at {round(degrees(phase(value)))}°"
            else:
                words[name] = show(value.real, unit, 3)
    return {name: text.replace("-", "−") for name, text in words.items()}


def _plotted(mechanism: Mechanism, found: ModalAnalysis, options: ViewOptions) -> list[str]:
    """The outputs of the parts selected, or else the liveliest one of each of the first modes."""
    chosen = [f"{key}.{axis}" for _, key in options.selection for axis in ("x", "y", "angle")]
    moving = [name for name in chosen if any(abs(m.shape.get(name, 0)) > 1e-9 for m in found.modes)]
    if moving:
        return moving[: 2 * MOST_OUTPUTS]
    for mode in found.modes[:MOST_OUTPUTS]:
        moving += [name for name in _liveliest(mechanism, mode) if name not in moving][:1]
    return moving


def _liveliest(mechanism: Mechanism, mode: Mode) -> list[str]:
    """The points' outputs, largest first. Where links only turn on anchors, their angles."""
    document, angles = mechanism.document, mechanism.rest.system.angles
    sizes = {name: abs(value) for name, value in mode.shape.items() if abs(value) > STILL}
    shafts = all(any(document.points[p].anchor for p in k.points) for k in document.links.values())
    return sorted(sizes, key=lambda name: ((name in angles) != shafts, -sizes[name]))
