"""The views of a motion with one shape: a mode, all the modes, or a steady response."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from msgspec import structs

from linkwork.arrays import Complexes, Floats
from linkwork.errors import LinkworkError
from linkwork.linear.modes import Mode
from linkwork.model.notation import convert, show, show_short
from linkwork.model.vibration import ROAD, Harmonic
from linkwork_app.modal.charts import FREQUENCY, response_charts, shape_text, watching_rate
from linkwork_app.modal.oscillation import forced, free, whole_response
from linkwork_app.scene.chart import TIME, Axis, Chart, Curve, Mark
from linkwork_app.scene.scene import Timeline
from linkwork_app.scene.viewport import Bounds
from linkwork_app.vibration.view import captions
from linkwork_app.vibration.view.animation import Animation, fitting_gain
from linkwork_app.vibration.view.boxes import WHEEL, short
from linkwork_app.vibration.view.diagrams import lay_out
from linkwork_app.vibration.view.plots import MOST_CURVES
from linkwork_app.vibration.view.request import ViewRequest, seat, source
from linkwork_app.vibration.view.scene import (
    BETWEEN,
    Figure,
    VibrationScene,
    figure_span,
    length_text,
)

PHASES = np.linspace(0.0, 1.0, 145)  # in cycles
AMPLITUDE = 0.01  # metres: of a mode's largest part, and of the road in a steady response
PUSH = 1000.0  # newtons, in a steady response
SIDE_BY_SIDE, CYCLE = 6, 1.6  # modes shown together, and the seconds that each takes to swing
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
    pitch, figures = right - left + BETWEEN, []
    for column, (number, mode) in enumerate(shown.items()):
        notes = {name: shape_text(value, mode, 2) for name, value in request.shape(mode).items()}
        animation = replace(_mode_animation(request, mode, CYCLE), notes=notes)
        pace = f"{show(1 / (mode.hz * CYCLE), '', 2)}× speed" if mode.hz else "rigid"
        remark = pace if request.model.system.angles else f"±{length_text(AMPLITUDE)}, {pace}"
        title = free(request.model.system, number - 1).title
        figures.append(Figure(animation, title, remark, column * pitch, number - 1))
    top = request.layout.bounds.high.imag + 0.6
    yield replace(
        still,
        figures=tuple(figures),
        bounds=Bounds(left - 0.3j, complex(right + pitch * (len(shown) - 1), top)),
        timeline=Timeline(0.0, CYCLE, closes=True),
        charts=_shape_charts(request, shown),
    )


def steady(request: ViewRequest) -> Iterator[VibrationScene]:
    """The frequency response, and the steady motion at one frequency of it."""
    model, origin = request.model, source(request.document, request.options)
    still = request.still("steady")
    try:
        response = whole_response(model.system, origin, request.memory)
        watched = forced(model.system, origin, request.options.hz)
    except LinkworkError as error:
        yield replace(still, charts=(Chart("Response", FREQUENCY, Axis(""), (), note=str(error)),))
        return
    hz, size = watched.hz, AMPLITUDE if origin == ROAD else PUSH
    heights = _swing(watched.values * size)

    def wave(times: Floats) -> Floats:
        return np.sin(math.tau * hz * times)

    def road(times: Floats) -> Floats:
        return wave(times) * (AMPLITUDE if origin == ROAD else 0.0)

    gain = (
        fitting_gain(
            model.network, heights, np.outer(road(PHASES / hz), [1] * len(model.network.lags) + [0])
        )
        * request.options.magnification
    )
    animation = Animation(
        request.names, PHASES / hz, heights, gain, 2 * ROLL * hz, repeats=True, road=road
    )
    pushes = () if origin == ROAD else (Harmonic(origin, size, 1.0),)
    cause = f"a road of ±{length_text(size)}"
    if pushes:
        cause = f"±{show_short(size, 'N')} on {short(origin)}"
        animation = replace(animation, forces=lambda time: wave(np.array([time])).tolist())
    sizes, rider = np.abs(watched.values * size), seat(request.document, request.options)
    remark = f"{cause} moves {captions.amplitudes(request.model.network, sizes, rider)}"

    yield replace(
        still,
        layout=lay_out(structs.replace(request.document, forces=pushes)),
        figures=(Figure(animation, watched.title, watched.caveat or remark),),
        timeline=Timeline(0.0, 1 / hz, watching_rate(hz), closes=True),
        charts=response_charts(response, still.modes, request.plotted, hz),
        tables={**still.tables, "Frequency response": response.table},
    )


def _swing(amplitudes: Complexes) -> Floats:
    return np.outer(np.exp(1j * math.tau * PHASES), amplitudes).imag


def _mode_animation(request: ViewRequest, mode: Mode, period: float) -> Animation:
    """An oscillation keeps its amplitude, so that its shape and its phases can be followed."""
    shape = np.array(list(mode.shape.values()))
    shape *= AMPLITUDE / (np.abs(shape).max() or 1.0)
    if mode.pole.imag:
        heights = _swing(shape)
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
        up = Axis(title.lower(), unit, holds_zero=True)
        return Chart(title, Axis("mass", counts=True), up, curves, marks=named)

    unit = "1/√kg" if request.options.mass_normalised else ""
    if not any(mode.is_complex for mode in modes.values()):
        return (chart("Shape", unit, np.real),) if count > 1 else ()
    return chart("Size", unit, np.abs), chart("Phase", "°", lambda z: np.degrees(np.angle(z)))
