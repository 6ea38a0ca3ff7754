"""The views of a motion with one shape: a mode, or all the modes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import fields, replace

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.linear.modes import Mode
from linkwork.model.notation import convert, show
from linkwork_app.modal.charts import shape_text, watching_rate
from linkwork_app.modal.oscillation import free
from linkwork_app.modal.sheet import CYCLE, Cell, ModeSheet
from linkwork_app.scene.chart import TIME, Axis, Chart, Curve, Mark
from linkwork_app.scene.scene import Timeline
from linkwork_app.vibration.view import captions, mode_sheet
from linkwork_app.vibration.view.animation import Animation, fitting_gain
from linkwork_app.vibration.view.boxes import WHEEL, short
from linkwork_app.vibration.view.plots import MOST_CURVES
from linkwork_app.vibration.view.request import ViewRequest
from linkwork_app.vibration.view.scene import Captioned, VibrationScene

PHASES = np.linspace(0.0, 1.0, 145)  # in cycles
AMPLITUDE = 0.01  # metres: of a mode's largest part, and of a support in a steady response
MOST_TOGETHER, PAGE = 12, 6  # modes that are shown at once, and on each page if there are more
STILL = 1e-9  # of a shape's largest part: what moves less has no phase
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
    watched = free(request.model.network.system, number - 1)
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
        figure=Captioned(animation, watched.title, " · ".join(remarks)),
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
    """The page that has the chosen mode."""
    modes = request.model.modes()
    size = page_size(len(modes))
    first = min(request.options.mode, len(modes) - 1) // size * size
    page, still = range(len(modes))[first:][:size], request.still(f"modes from {first + 1}")
    if not page:
        yield still
        return
    sheet = sheet_of(request, page)
    if len(page) < len(modes):
        sheet = replace(sheet, heading=f"Modes {first + 1} to {page.stop} of {len(modes)}")
    charts = _shape_charts(request, {index + 1: modes[index] for index in page})
    still = replace(still, timeline=sheet.timeline, deflected_at=0.0, charts=charts)
    common = {field.name: getattr(still, field.name) for field in fields(still)}
    yield mode_sheet.SideBySide(**common, sheet=sheet, first=first)


def page_size(count: int) -> int:
    """The most modes on one page, for a model that has so many."""
    return MOST_TOGETHER if count <= MOST_TOGETHER else PAGE


def sheet_of(request: ViewRequest, indices: range) -> ModeSheet:
    """Some modes, each slowed to the same pace and labelled with its shape."""
    network, layout = request.model.network, request.layout
    titles = [free(network.system, index).title for index in indices]  # or refuse one
    modes = request.model.modes()[indices.start : indices.stop]
    labels = [
        {
            name: f"{short(name)}  {shape_text(z, mode, 2)}"
            for name, z in request.shape(mode).items()
        }
        for mode in modes
    ]
    bounds, cells = mode_sheet.labelled_bounds(layout, labels), []
    for mode, title, notes in zip(modes, titles, labels, strict=True):
        animation = replace(_mode_animation(request, mode, CYCLE), notes=notes)
        scene = mode_sheet.SmallDiagram(
            document=request.document,
            bounds=bounds,
            timeline=Timeline(0.0, CYCLE),
            deflected_at=CYCLE / 4 * animation.repeats,
            heading=title,
            layout=layout,
            animation=animation,
        )
        facts = [captions.nature(network, mode)] if network.pitches and mode.modal_mass else []
        facts += [f"{show(100 * mode.damping_ratio, '%', 3)} damping"] * bool(mode.damping_ratio)
        pace = f"{show(1 / (mode.hz * CYCLE), '', 2)}× speed" if mode.hz else "rigid"
        size = "" if network.system.angles else f"±{captions.length_text(AMPLITUDE)}, "
        cells.append(Cell(scene, tuple(facts), size + pace))
    return ModeSheet.of(cells, mode_sheet.key_of(layout))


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
    pitches = request.model.network.pitches
    vehicle = len(request.names) > MOST_CURVES and pitches  # its parts form no chain
    if vehicle and len(modes) == 1:
        return ()
    note = "up and down, without pitch" if vehicle else ""
    if not vehicle and len(modes) > MOST_CURVES:  # a chain's higher modes would hide the rest
        note = f"the lowest {MOST_CURVES} of {len(modes)} modes"
        modes = dict([*modes.items()][:MOST_CURVES])
    names = [name for name in request.names if not (vehicle and name in pitches)]
    count = len(names)
    places = np.r_[0.6, 1 : count + 1, count + 0.4]  # with room for the marks at both ends
    marks = tuple(Mark(at, short(name)) for at, name in enumerate(names, start=1))
    shapes = {
        n: np.array([np.nan, *map(request.shape(mode).get, names), np.nan])
        for n, mode in modes.items()
    }

    def chart(title: str, unit: str, part: Callable[[Complexes], Floats]) -> Chart:
        curves = tuple(
            Curve(f"mode {number}", places, part(shape), colour)
            for colour, (number, shape) in enumerate(shapes.items(), start=3)
        )
        named = marks if count <= MOST_TOGETHER else ()
        up = Axis(title.lower(), unit, holds_zero=True, step=90 * (unit == "°"))
        return Chart(title, Axis("mass", counts=True), up, curves, marks=named, note=note)

    unit = "1/√kg" if request.options.mass_normalised else ""
    if not any(mode.is_complex for mode in modes.values()):
        return (chart("Shape", unit, np.real),) if count > 1 else ()
    sizes = chart("Amplitude", unit, np.abs)
    return (sizes,) if vehicle else (sizes, chart("Phase", "°", _phases))


def _phases(shape: Complexes) -> Floats:
    moves = np.abs(shape) > STILL * np.nan_to_num(np.abs(shape)).max()
    return np.where(moves, np.angle(shape, deg=True), np.nan)
