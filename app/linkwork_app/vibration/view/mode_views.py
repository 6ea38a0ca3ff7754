"""The views of a motion with one shape: a mode, or all the modes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.linear.modes import Mode
from linkwork.model.notation import convert, show
from linkwork_app.modal.charts import shape_text, watching_rate
from linkwork_app.modal.oscillation import free
from linkwork_app.scene.chart import TIME, Axis, Chart, Curve, Mark
from linkwork_app.scene.scene import Timeline
from linkwork_app.scene.viewport import Bounds
from linkwork_app.vibration.view import captions
from linkwork_app.vibration.view.animation import Animation, fitting_gain
from linkwork_app.vibration.view.boxes import WHEEL, short
from linkwork_app.vibration.view.plots import MOST_CURVES
from linkwork_app.vibration.view.request import ViewRequest
from linkwork_app.vibration.view.scene import (
    BETWEEN,
    Figure,
    VibrationScene,
    figure_span,
    length_text,
)

PHASES = np.linspace(0.0, 1.0, 145)  # in cycles
AMPLITUDE = 0.01  # metres: of a mode's largest part, and of a support in a steady response
SIDE_BY_SIDE, CYCLE = 6, 1.6  # modes shown together, and the seconds that each takes to swing
CAPTIONS = 3.4  # the room between two rows of long diagrams
ROLL = math.tau * WHEEL  # units of track in each cycle: the wheel turns once


def one_mode(request: ViewRequest) -> Iterator[VibrationScene]:
    """A mode, on a wheel that turns at the speed that excites it."""
    modes = request.model.modes()
    if not modes:
        yield request.still("mode")
        return
    number = min(request.options.mode, len(modes) - 1) + 1
    mode, diameter = modes[number - 1], request.document.wheel_diameter
    animation = _mode_animation(request, mode, 1 / (mode.hz or 1.0))
    watched = free(request.model.system, number - 1)
    remarks = [captions.amplitudes(request.model.network, np.abs(animation.heights).max(axis=0))]
    remarks += filter(None, [watched.caveat])
    if diameter and mode.pole.imag:
        speed = convert(mode.unbalance_speed(diameter), "m/s", "km/h")
        remarks.append(f"travelling at {show(round(speed, 1), 'km/h')}")
    turns = request.document.moves == "torsional"
    unit = "°" if turns else "mm"
    sizes = animation.heights.T * convert(1.0, request.document.terms.length_unit, unit)
    curves = (
        Curve(name, animation.times, sizes[request.names.index(name)], colour)
        for name, colour in request.plotted.items()
    )
    title = "Angle" if turns else "Displacement"
    yield replace(
        request.still(watched.subject),
        figures=(Figure(animation, watched.title, " · ".join(remarks)),),
        timeline=Timeline(
            0.0, animation.times[-1], watching_rate(mode.hz or 0.5), closes=animation.repeats
        ),
        deflected_at=animation.times[-1] / 4 * animation.repeats,
        charts=(
            Chart(title, TIME, Axis(title.lower(), unit), tuple(curves)),
            *_shape_charts(request, {number: mode}),
        ),
    )


def all_modes(request: ViewRequest) -> Iterator[VibrationScene]:
    """Several modes from the chosen one's page on, each slowed to the same pace."""
    modes = request.model.modes()
    first = min(request.options.mode, len(modes) - 1) // SIDE_BY_SIDE * SIDE_BY_SIDE
    shown = dict(list(enumerate(modes, start=1))[first : first + SIDE_BY_SIDE])
    still = request.still(f"modes from {first + 1}")
    if not shown:
        yield still
        return
    left, right = figure_span(request.layout)
    top = request.layout.bounds.high.imag + 0.6
    pitch, drop, figures = right - left + BETWEEN, top + CAPTIONS, []
    abreast = min(len(shown), 3 if pitch * len(shown) > 9 * top else SIDE_BY_SIDE)
    for place, (number, mode) in enumerate(shown.items()):
        notes = {name: shape_text(value, mode, 2) for name, value in request.shape(mode).items()}
        animation = replace(_mode_animation(request, mode, CYCLE), notes=notes)
        pace = f"{show(1 / (mode.hz * CYCLE), '', 2)}× speed" if mode.hz else "rigid"
        remark = pace if request.model.system.angles else f"±{length_text(AMPLITUDE)}, {pace}"
        title = free(request.model.system, number - 1).title
        offset = complex(place % abreast * pitch, -(place // abreast) * drop)
        figures.append(Figure(animation, title, remark, offset, number - 1))
    bottom = figures[-1].offset.imag + min(request.layout.bounds.low.imag, 0.0) - 0.3
    yield replace(
        still,
        figures=tuple(figures),
        bounds=Bounds(complex(left, bottom), complex(right + pitch * (abreast - 1), top)),
        timeline=Timeline(0.0, CYCLE, closes=True),
        deflected_at=CYCLE / 4,
        charts=_shape_charts(request, shown),
    )


def swing(amplitudes: Complexes) -> Floats:
    """(phases, outputs) over one cycle."""
    return np.outer(np.exp(1j * math.tau * PHASES), amplitudes).imag


def _mode_animation(request: ViewRequest, mode: Mode, period: float) -> Animation:
    """An oscillation keeps its amplitude, so that its shape and its phases can be followed."""
    shape = np.array(list(mode.shape.values()))
    shape *= AMPLITUDE / (np.abs(shape).max() or 1.0)
    if mode.pole.imag:
        heights = swing(shape)
    else:
        creep = np.exp(-math.tau * PHASES) if mode.omega else 2 * PHASES - 1
        heights = np.outer(creep, shape.real)
    gain = fitting_gain(request.model.network, heights) * request.options.magnification
    return Animation(
        request.names, PHASES * period, heights, gain, ROLL / period, bool(mode.pole.imag)
    )


def _shape_charts(request: ViewRequest, modes: dict[int, Mode]) -> tuple[Chart, ...]:
    """Shapes along the masses, in the document's order. Complex ones have sizes and phases."""
    count = len(request.names)
    places = np.r_[0.6, 1 : count + 1, count + 0.4]  # with room for the marks at both ends
    marks = tuple(Mark(at, short(name)) for at, name in enumerate(request.names, start=1))
    shapes = {
        n: np.array([np.nan, *request.shape(mode).values(), np.nan]) for n, mode in modes.items()
    }

    def chart(title: str, unit: str, part: Callable[[Complexes], Floats]) -> Chart:
        curves = tuple(
            Curve(f"mode {number}", places, part(shape), colour)
            for colour, (number, shape) in enumerate(shapes.items(), start=3)
        )
        named = marks if count <= MOST_CURVES else ()
        up = Axis(title.lower(), unit, holds_zero=True, step=90 * (unit == "°"))
        return Chart(title, Axis("mass", counts=True), up, curves, marks=named)

    unit = "1/√kg" if request.options.mass_normalised else ""
    if not any(mode.is_complex for mode in modes.values()):
        return (chart("Shape", unit, np.real),) if count > 1 else ()
    return chart("Size", unit, np.abs), chart("Phase", "°", lambda z: np.degrees(np.angle(z)))
