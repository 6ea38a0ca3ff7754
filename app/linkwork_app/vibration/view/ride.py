"""The views of a time response: the ride, a mass that is let go, and the peaks against speed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from msgspec import structs

from linkwork.errors import LinkworkError
from linkwork.linear.modes import modes
from linkwork.model.base import Part
from linkwork.model.notation import convert, show
from linkwork.model.road import Rough
from linkwork.model.vibration import GROUND
from linkwork.table import Table
from linkwork.vibration import Model
from linkwork.vibration.comfort import Comfort
from linkwork.vibration.response import Response
from linkwork_app.editing.waiting import meanwhile, paced, promptly
from linkwork_app.modal.charts import watching_rate
from linkwork_app.scene.chart import Axis, Chart, Curve
from linkwork_app.scene.scene import Timeline
from linkwork_app.scene.viewport import round_step
from linkwork_app.vibration.view import captions
from linkwork_app.vibration.view.boxes import short
from linkwork_app.vibration.view.plots import Plotter, colours_of
from linkwork_app.vibration.view.request import ViewRequest, seat
from linkwork_app.vibration.view.run_animation import run_animation
from linkwork_app.vibration.view.scene import Captioned, VibrationScene

PATIENCE = 0.15  # seconds of the clock between one growing scene and the next
COMFORT_PATIENCE = 0.04  # seconds for which a whole ride waits for its comfort
LEAD_IN = 0.8  # seconds of the clock in which the road comes up to the wheel
SHORTEST_PLAY = 4.0  # seconds of the clock
PULL_GAIN = 10.0  # units to the metre
IDLE = "pull a mass and let go, add a force or a road, or watch a mode"
MOST_STOREYS = 24  # whose drifts are listed
SPEEDS = 60
SPEED = Axis("speed", "km/h")


def ride(request: ViewRequest) -> Iterator[VibrationScene]:
    """The response to the road, the forces and the starting values."""
    for scene in _rides(request):
        for comfortable in _with_comfort(request, scene):
            yield from _with_peaks(request, comfortable)


def release(request: ViewRequest) -> Iterator[VibrationScene]:
    """One mass let go from where it was pulled to, with no road and no force."""
    name, distance = request.options.pull or ("", 0.0)
    key = request.key, name, distance
    model = request.memory.recall("released", key, lambda: request.model.released(name, distance))
    for response in paced(request.memory.stream("release", key, model.stream), PATIENCE):
        scene = _scene(request, model, response, f"{short(name)} let go")
        figure = scene.figure
        # At the scale of the pull, the mass starts from under the pointer.
        gain = min(PULL_GAIN, 1.6 * figure.animation.gain) if distance else PULL_GAIN
        yield replace(scene, figure=figure._replace(animation=replace(figure.animation, gain=gain)))


def speeds(request: ViewRequest) -> Iterator[VibrationScene]:
    """The ride at the document's speed, over the peaks at every speed."""
    document, model = request.document, request.model
    for response in _responses(request):
        for scene in _with_comfort(request, _scene(request, model, response)):
            if scene.progress is not None:
                yield replace(scene, charts=())
    top = request.options.top_speed or top_speed(document.speed)
    key = structs.replace(model.document, speed=0.0, duration=None), request.names, top
    critical = [speed for speed in model.critical_speeds()[:SPEEDS] if top / SPEEDS < speed < top]
    tried = np.union1d(np.linspace(0, top, SPEEDS + 1)[1:], critical).tolist()
    sweep = partial(model.stream_speeds, tried)
    try:
        for table in paced(request.memory.stream("speeds", key, sweep), PATIENCE):
            done = len(table["speed [m/s]"]) / len(tried)
            yield replace(
                scene,
                charts=_speed_charts(request, table, response),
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


def _responses(request: ViewRequest) -> Iterator[Response]:
    return paced(request.memory.stream("response", request.key, request.model.stream), PATIENCE)


def _rides(request: ViewRequest) -> Iterator[VibrationScene]:
    """Many masses can ride without their modes, which are found alongside and shown after."""
    model = request.model
    if not (request.is_new and model.network.is_sparse):
        yield from (_scene(request, model, response) for response in _responses(request))
        return
    # A sparse model's ride needs no modes, so it does not wait for them.
    with meanwhile(partial(modes, model.network.system)) as found:
        for response in _responses(request):
            scene = _scene(request, model, response, with_modes=False)
            yield replace(scene, progress=0.99) if scene.progress is None else scene
        scene = replace(scene, modes=tuple(found()))
    yield replace(scene, progress=0.99)
    yield scene


def _speed_charts(request: ViewRequest, table: Table, shown: Response) -> tuple[Chart, ...]:
    """The ride that is `shown` joins the sweep, so that the cursor reads its very peaks. A sweep
    that falls short of it has no cursor, which would read those of another speed.
    """
    per_hour = convert(1.0, "m/s", "km/h")
    speed = np.array(table["speed [m/s]"]) * per_hour
    rider = seat(request.document, request.options)
    cursor = request.document.speed * per_hour
    within = [cursor] if 0 < cursor <= speed.max(initial=0) else []
    speed, rows = np.unique(np.r_[speed, within], return_index=True)
    columns: dict[str, Callable[[str], float]] = {
        "peak y [m]": lambda name: shown.peak(name)[1],
        "peak ay [m/s²]": lambda name: np.abs(shown.acceleration(name)).max(),
    }

    def chart(title: str, axis: Axis, column: str, factor: float, masses: dict[str, int]) -> Chart:
        curves = []
        for name, colour in masses.items():
            peaks = np.append(table[f"{name}.{column}"], columns[column](name))
            endless = np.isinf(peaks[rows])
            y = np.where(endless, np.nan, peaks[rows] * factor)
            curves.append(Curve(name, speed, y, colour, unbounded=bool(endless.any())))
        return Chart(title, SPEED, axis, tuple(curves), cursor=cursor if within else None)

    return (
        chart("Peak displacement", Axis("peak", "mm"), "peak y [m]", 1e3, request.plotted),
        chart(
            f"Peak acceleration of {short(rider)}",
            Axis("peak", "m/s²"),
            "peak ay [m/s²]",
            1.0,
            {rider: colours_of(request.document)[rider]},
        ),
    )


def _scene(
    request: ViewRequest, model: Model, response: Response, title: str = "", with_modes: bool = True
) -> VibrationScene:
    title = title or ("Ride" if model.system.contacts else "Response")
    document, options, end = request.document, request.options, float(response.times[-1])
    whole, rider = end >= model.duration, seat(document, options)
    still = request.still("ride", with_modes)
    if whole and not response.motion.any() and not response.supports.any():
        return replace(still, figure=Captioned(still.figure.animation, "At rest", IDLE))
    rate = min(watching_rate(response.typical_hz()), 1 / round_step(SHORTEST_PLAY / model.duration))
    riding = model.document.rides
    approaches = (
        riding and not response.motion[:2, 0].any() and not isinstance(document.road, Rough)
    )
    shaken = model.document.ground
    largest = partial(captions.largest, model, response, rider)
    remark = (
        request.memory.recall("largest", (response, rider), largest) if whole and not shaken else ""
    )
    title = short(shaken.name) if shaken and shaken.name and not riding else title
    tables = {"Motion": response.table, "Springs and energy": response.spring_table}
    if model is request.model:
        tables["Peaks"] = lambda: model.peaks().table()
    if riding:
        title += f" at {show(convert(document.speed, 'm/s', 'km/h'), 'km/h', 3)}"

    plotter = Plotter(document, response, request.plotted, rider, options.view == "ride")
    return replace(
        still,
        figure=Captioned(run_animation(request, model, response, rate), title, remark),
        timeline=Timeline(-LEAD_IN * rate if approaches else 0.0, end, rate),
        charts=tuple(map(plotter.chart, options.plots)),
        progress=None if whole else end / model.duration,
        pulling=tuple(Part("springs", i) for i in plotter.pulls),
        tables={**still.tables, **tables},
    )


def _with_comfort(request: ViewRequest, scene: VibrationScene) -> Iterator[VibrationScene]:
    """A whole ride's scene with its comfort. If that is slow to settle, the ride comes ahead."""
    model, figure = request.model, scene.figure
    if scene.progress is not None or not (model.document.rides and figure.animation.names):
        yield scene
        return

    recall = partial(request.comfort, request.options.weighting)
    if (comfort := promptly(recall, COMFORT_PATIENCE)) is None:
        yield replace(scene, progress=0.99)
        comfort = recall()
    if isinstance(comfort, Comfort):
        verdict = captions.verdict(comfort, seat(request.document, request.options))
        scene = replace(
            scene,
            figure=figure._replace(title=f"{figure.title} · {verdict}"),
            tables={**scene.tables, "Comfort": comfort.table},
        )
    yield replace(scene, comfort=comfort)


def _with_peaks(request: ViewRequest, scene: VibrationScene) -> Iterator[VibrationScene]:
    """A shaken model's whole scene with its sways, its drifts and its base shear."""
    model, figure, terms = request.model, scene.figure, request.document.terms
    if scene.progress is not None or not (model.document.ground and figure.animation.names):
        yield scene
        return
    rider = seat(request.document, request.options)
    columns = [f"{rider}.sway", f"{rider}.{terms.motion[2]}", f"{GROUND}.{terms.force}"]
    if len(model.network.spring_names) <= MOST_STOREYS:
        columns += [f"{name}.{terms.travel}" for name in model.network.spring_names]
    key = request.key, columns
    recall = partial(request.memory.recall, "peaks", key, partial(model.peaks, columns))
    if (peaks := promptly(recall, COMFORT_PATIENCE)) is None:
        yield replace(scene, progress=0.99)
        peaks = recall()
    captioned = figure._replace(remark=captions.shaken(model, peaks, rider))
    yield replace(scene, figure=captioned, peaks=peaks)
