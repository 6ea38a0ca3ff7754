"""The views of a time response: the ride, a mass that is let go, and the peaks against speed."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
from msgspec import structs

from linkwork.errors import LinkworkError
from linkwork.model.base import Part
from linkwork.model.notation import convert, show
from linkwork.model.road import Rough
from linkwork.model.vibration import ROAD
from linkwork.table import Table
from linkwork.vibration import Model
from linkwork.vibration.comfort import Comfort
from linkwork.vibration.drive import Drive
from linkwork.vibration.response import Response
from linkwork_app.modal.charts import watching_rate
from linkwork_app.scene.chart import Axis, Chart, Curve
from linkwork_app.scene.scene import Timeline
from linkwork_app.scene.viewport import round_step
from linkwork_app.vibration.drawing.boxes import short
from linkwork_app.vibration.drawing.film import Film, fitting_gain
from linkwork_app.vibration.plots import Plotter
from linkwork_app.vibration.scene import Figure, VibrationScene, length_text
from linkwork_app.vibration.study import Study, seat

T = TypeVar("T")

PATIENCE = 0.15  # seconds of the clock between one growing scene and the next
SCROLL = 2.4  # units of the diagram in a second of the clock
LEAD_IN = 0.8  # seconds of the clock in which the road comes up to the wheel
SHORTEST_PLAY = 4.0  # seconds of the clock
PULL_GAIN = 10.0  # units to the metre
IDLE = "pull a mass and let go, add a force or a road, or watch a mode"
SPEEDS = 60
SPEED = Axis("speed", "km/h")


def ride(study: Study) -> Iterator[VibrationScene]:
    """The response to the road, the forces and the starting values."""
    model = study.model
    for response in _responses(study):
        yield _scene(study, model, response)


def release(study: Study) -> Iterator[VibrationScene]:
    """One mass let go from where it was pulled to, with no road and no force."""
    name, distance = study.options.pull or ("", 0.0)
    pulled = study.model.pulled(name, distance)
    model = Model(structs.replace(pulled, road=None, speed=0.0, forces=(), duration=None))
    for response in _paced(model.stream()):
        scene = _scene(study, model, response, f"{short(name)} let go")
        figure = scene.figures[0]
        # At the scale of the pull, the mass starts from under the pointer.
        gain = min(PULL_GAIN, 1.6 * figure.film.gain) if distance else PULL_GAIN
        yield replace(scene, figures=(figure._replace(film=replace(figure.film, gain=gain)),))


def speeds(study: Study) -> Iterator[VibrationScene]:
    """The ride at the document's speed, over the peaks at every speed."""
    document, model = study.document, study.model
    for response in _responses(study):
        scene = _scene(study, model, response)
        if scene.progress is not None:
            yield replace(scene, charts=())
    top = study.options.top_speed or top_speed(document.speed)
    key = structs.replace(model.document, speed=0.0, duration=None), study.names, top
    sweep = partial(model.stream_speeds, np.linspace(0, top, SPEEDS + 1)[1:].tolist())
    try:
        for table in _paced(study.memory.stream("speeds", key, sweep)):
            done = len(table["speed [m/s]"]) / SPEEDS
            yield replace(
                scene,
                charts=_speed_charts(study, table, response),
                progress=done if done < 1 else None,
                tables={**scene.tables, "Peaks against speed": partial(dict, table)},
            )
    except LinkworkError as error:
        yield replace(
            scene, charts=(Chart("Peak displacement", SPEED, Axis(""), (), note=str(error)),)
        )


def top_speed(speed: float) -> float:
    """Where a sweep ends unless the user says, in m/s: at a round number of km/h past `speed`."""
    return convert(max(150.0, round_step(convert(speed, "m/s", "km/h") or 1.0)), "km/h", "m/s")


def _responses(study: Study) -> Iterator[Response]:
    return _paced(study.memory.stream("response", study.key, study.model.stream))


def _paced(results: Iterator[T]) -> Iterator[T]:
    """Of growing results, the last, and one now and then: a short run is only ever shown whole."""
    due, unsent = time.perf_counter() + PATIENCE, []
    for result in results:
        unsent = [result]
        if time.perf_counter() > due:
            yield unsent.pop()
            due = time.perf_counter() + PATIENCE
    yield from unsent


def _speed_charts(study: Study, table: Table, shown: Response) -> tuple[Chart, ...]:
    """The ride that is `shown` joins the sweep, so that the cursor reads its very peaks."""
    per_hour = convert(1.0, "m/s", "km/h")
    speed, rider = np.array(table["speed [m/s]"]) * per_hour, seat(study.document, study.options)
    cursor = study.document.speed * per_hour
    within = [cursor] if 0 < cursor <= speed.max(initial=0) else []
    speed, rows = np.unique(np.r_[speed, within], return_index=True)
    columns = {"peak y [m]": shown.displacement, "peak ay [m/s²]": shown.acceleration}

    def chart(title: str, axis: Axis, column: str, factor: float, masses: dict[str, int]) -> Chart:
        curves = []
        for name, colour in masses.items():
            peaks = np.append(table[f"{name}.{column}"], np.abs(columns[column](name)).max())
            curves.append(Curve(name, speed, peaks[rows] * factor, colour))
        return Chart(title, SPEED, axis, tuple(curves), cursor=cursor)

    return (
        chart("Peak displacement", Axis("peak", "mm"), "peak y [m]", 1e3, study.plotted),
        chart(
            f"Peak acceleration of {short(rider)}",
            Axis("peak", "m/s²"),
            "peak ay [m/s²]",
            1.0,
            {rider: study.names.index(rider)},
        ),
    )


def _scene(study: Study, model: Model, response: Response, title: str = "") -> VibrationScene:
    title = title or ("Ride" if model.system.contacts else "Response")
    document, options, end = study.document, study.options, float(response.times[-1])
    whole, rider, still = end >= model.duration, seat(document, options), study.still("ride")
    if whole and not response.motion.any() and not response.road.any():
        return replace(still, figures=(still.figures[0]._replace(title="At rest", remark=IDLE),))
    rate = min(watching_rate(response.typical_hz()), 1 / round_step(SHORTEST_PLAY / model.duration))
    riding = bool(model.system.contacts and model.document.road and model.document.speed)
    approaches = (
        riding and not response.motion[:2, 0].any() and not isinstance(document.road, Rough)
    )
    comfort = _comfort(study, model, response) if whole and riding else ""
    largest = length_text(np.abs(response.motion[0]).max())
    remark = f"largest displacement {largest} in {show(end, 's', 3)}"
    tables = {"Motion": response.table, "Springs and energy": response.spring_table}
    if riding:
        title += f" at {show(convert(document.speed, 'm/s', 'km/h'), 'km/h', 3)}"
    if isinstance(comfort, Comfort):
        rms = f"{show(comfort.rms[rider], 'm/s²', 3)} {comfort.weighting}"
        remark += f" · {short(rider)} {rms}, {comfort.band(rider)}"
        tables["Comfort"] = comfort.table
    plotter = Plotter(document, response, study.plotted, rider)
    return replace(
        still,
        figures=(Figure(_film(study, model, response, rate), title, remark),),
        timeline=Timeline(-LEAD_IN * rate if approaches else 0.0, end, rate),
        charts=tuple(map(plotter.chart, options.plots)),
        progress=None if whole else end / model.duration,
        comfort=comfort,
        pulling=tuple(Part("springs", i) for i in plotter.pulls),
        tables={**still.tables, **tables},
    )


def _comfort(study: Study, model: Model, response: Response) -> Comfort | str:
    weighting = study.options.weighting
    try:
        solve = partial(model.comfort, weighting, response)
        return study.memory.recall("comfort", (study.key, weighting), solve)
    except LinkworkError as error:
        return str(error)


def _film(study: Study, model: Model, response: Response, rate: float) -> Film:
    document, drive, network = model.document, Drive(model.document), model.network
    heights = response.motion[0]
    fit = partial(fitting_gain, network, heights, response.road[0])
    gain = study.memory.recall("gain", (model, len(heights)), fit) * study.options.magnification
    standing = [index for index, spring in enumerate(document.springs) if ROAD in spring.between]
    travels = not standing or document.speed > 0
    peaks = [abs(force.value) or 1.0 for force in document.forces]

    def forces(at: float) -> list[float]:
        return [push / peak for push, peak in zip(drive.forces_at(at), peaks, strict=True)]

    return Film(
        study.names,
        response.times,
        heights,
        gain,
        scroll=SCROLL / rate,
        rolls=travels,
        road=drive.road_at,
        corners=drive.road.breaks,
        lift=np.min([response.clearance(index) for index in standing], axis=0)
        if standing
        else None,
        forces=forces if document.forces else None,
    )
