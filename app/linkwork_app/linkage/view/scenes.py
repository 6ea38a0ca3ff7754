"""From a document and view options to scenes. This runs on the worker's thread."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from math import tau

import numpy as np
from msgspec import structs

from linkwork.analysis.edit_state import EditState
from linkwork.analysis.formulas.measuring import evaluator_of
from linkwork.analysis.formulas.sampled import DRAFT, EXACT
from linkwork.analysis.run import Run, draft_run, runs, unsolved
from linkwork.analysis.summary import classical_measures, summarise
from linkwork.dynamics.elements.varying_loads import shares
from linkwork.dynamics.loading import is_loaded
from linkwork.errors import LinkworkError
from linkwork.linear.gauges import Gauged
from linkwork.mechanism import Mechanism
from linkwork.model.linkage import Linkage
from linkwork.model.looks import mechanics
from linkwork.model.plots import Plot
from linkwork_app.editing.memory import Memory
from linkwork_app.editing.pace import Pace
from linkwork_app.linkage.view.arrows import Arrows, arrows_of
from linkwork_app.linkage.view.artwork import background_corners
from linkwork_app.linkage.view.charts import chart, plots_of
from linkwork_app.linkage.view.figure import Figure
from linkwork_app.linkage.view.function_chart import error_charts
from linkwork_app.linkage.view.options import Shaking, ViewOptions
from linkwork_app.linkage.view.riding import comfort_of, tyre_measures
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.linkage.view.symbols import SYMBOLS
from linkwork_app.linkage.view.triad import TriadView, triad_view
from linkwork_app.linkage.view.vibrating import ModalAnalysis, Vibrating, modal_analysis, vibrating
from linkwork_app.measures import results
from linkwork_app.modal.charts import watching_rate
from linkwork_app.scene.chart import Chart, Mark
from linkwork_app.scene.scene import Timeline
from linkwork_app.scene.value import Value
from linkwork_app.scene.viewport import Bounds

LEAST_SECONDS = 4.0  # of the clock, that a free motion takes to play
CURVE_REACH = 0.9  # diagonals from the centre: a curve that goes further would dwarf the parts
MEASURES_BUDGET, SUMMARY_BUDGET = 0.025, 0.005  # seconds after each picture of a drag

Stage = tuple[Pace, Callable[[LinkageScene], LinkageScene]]
Scenes = Generator[LinkageScene, None, LinkageScene]  # those on the way, and then the result


def default_scenes(
    document: Linkage, mode: int | None = None, duration: float | None = None
) -> Iterator[LinkageScene]:
    """A document as it first opens, or one of its modes, counted from 1."""
    if mode is None:
        timed = structs.replace(document, duration=duration) if duration else document
        yield from scenes(timed, ViewOptions(), Memory())
    else:
        mechanism, options = Mechanism(document), ViewOptions(watching=mode - 1)
        yield _vibrating_scene(document, mechanism, modal_analysis(mechanism), options, Memory())


def frequency_scene(document: Linkage, source: str, of: Gauged) -> LinkageScene:
    """The steady motion at the first resonance, with the frequency response."""
    mechanism, options = Mechanism(document), ViewOptions(watching=Shaking(), source=source, of=of)
    mechanism.frequency_response(source, 1.0, of)  # which refuses what it lacks
    return _vibrating_scene(document, mechanism, modal_analysis(mechanism), options, Memory())


def scenes(document: Linkage, options: ViewOptions, memory: Memory) -> Iterator[LinkageScene]:
    """The scenes that `options` ask for. Where there is no such mode, those of the motion."""
    for scene in pictures(document, options, memory):
        if scene.provisional:
            scene = replace(_with_summary(_with_measures(_with_plots(scene))), provisional=False)
        yield scene


def pictures(
    document: Linkage, options: ViewOptions, memory: Memory, draft: bool = False
) -> Iterator[LinkageScene]:
    """The same, but a motion's scenes are provisional: they have no forces, plots or summary.

    A `draft`, for one frame of a drag, may have fewer samples.
    """
    key = mechanics(document)
    mechanism = memory.recall("mechanism", key, lambda: Mechanism(document))

    def modes() -> ModalAnalysis:
        return memory.recall("modes", key, lambda: modal_analysis(mechanism))

    if options.watching is not None:
        with suppress(LinkworkError):
            yield _vibrating_scene(document, mechanism, modes(), options, memory)
            return
    driven = draft and mechanism.runs and mechanism.structure.laws
    if driven and not memory.holds("run", key) and mechanism.repeats:
        with suppress(LinkworkError):
            run = memory.recall("draft", key, lambda: draft_run(mechanism))
            yield _picture(document, run.restyled(document), options, None, tolerance=DRAFT)
            return
    for run in memory.stream("run", key, lambda: runs(mechanism)):
        found = modes() if mechanism.is_free and run.progress != 0 else None
        scene = _picture(document, run.restyled(document), options, found)
        # With the same run and formulas, as after a click, no measure is worked out again.
        kept = memory.recall(
            "evaluator", (run, _named_in_formulas(document)), partial(getattr, scene, "evaluator")
        )
        yield replace(scene, evaluator=kept)


class Pacer:
    """Shows a picture ahead of those of its results that would hold it up."""

    def __init__(self) -> None:
        self._solving, self._plots = Pace(), Pace()
        self._measures, self._summary = Pace(MEASURES_BUDGET), Pace(SUMMARY_BUDGET)

    def scenes(
        self,
        pictures: Iterator[LinkageScene],
        early: Callable[[], LinkageScene] | None,
        last: LinkageScene | None,
        dragging: bool = False,
    ) -> Iterator[LinkageScene]:
        """Ever fuller scenes. `early` makes a picture like the first of `pictures`, but sooner."""
        if early:
            if not self._solving.keeps_up():
                last = yield from self._early(early(), last)
            with self._solving.timed():
                pictures = chain([next(pictures)], pictures)
        for scene in pictures:
            if scene.provisional:
                scene = yield from self._completed(self._filled(scene, last), dragging)
            yield scene

    def _completed(self, scene: LinkageScene, dragging: bool) -> Scenes:
        measures = [(self._measures, _with_measures)] * _is_measured(scene)
        numbers, plots = [*measures, (self._summary, _with_summary)], [(self._plots, _with_plots)]
        if dragging and scene.options.measures:
            scene = yield from self._followed(scene, numbers)
            numbers = []
        scene = yield from self._paced(scene, plots + numbers, dragging)
        return replace(scene, provisional=False)

    def _paced(self, scene: LinkageScene, stages: Sequence[Stage], dragging: bool) -> Scenes:
        for pace, complete in stages:
            if not pace.keeps_up() and _is_whole(scene):
                yield replace(scene, awaits_rest=pace.costly)
            with pace.timed(dragging or pace is self._plots):
                scene = complete(scene)
        return scene

    def _followed(self, scene: LinkageScene, stages: Sequence[Stage]) -> Scenes:
        """A drag's numbers: the quick ones straight after its picture, and the rest when they can.

        Those are said to lag even when they are new, so that they do not blink.
        """
        prompt = [stage for stage in stages if stage[0].prompt]
        if prompt and _is_whole(scene):
            shown = (scene.measured or scene.offered).values()
            yield replace(scene, promises=not shown or any(each.lags for each in shown))
        for pace, complete in prompt:
            with pace.timed():
                scene = complete(scene)
        for stage in (stage for stage in stages if stage not in prompt):
            scene = yield from self._paced(scene, [stage], True)
            if stage[0] is self._measures:
                scene = replace(scene, measured=_lagging(scene.measured))
            else:
                scene = replace(scene, offered=_lagging(scene.offered))
        return scene

    def _early(self, scene: LinkageScene, last: LinkageScene | None) -> Scenes:
        """The picture, and then its measures and plots too if it can tell them."""
        scene = self._filled(scene, last)
        if scene.run.closes:
            stages: list[Stage] = [
                (self._measures, lambda s: replace(s, measured=_renewed(s, s.measured)))
            ] * bool(scene.measured)
            stages += [
                (self._summary, lambda s: replace(s, offered=_renewed(s, s.offered)))
            ] * bool(scene.offered)
            scene = yield from self._followed(scene, [e for e in stages if not e[0].costly])
        plots = plots_of(scene.document, scene.run, scene.options.selection)
        if all(scene.run.knows(each.measure) for plot in plots for each in (plot.x, plot.y)):
            if last and last.editable:
                yield replace(scene, charts=last.charts)
            others = last.charts[len(plots) :] if last and last.editable else ()
            scene = replace(scene, charts=(*_charts(scene, plots), *others))
        yield replace(scene, awaits_rest=self._solving.costly)
        return scene

    def _filled(self, scene: LinkageScene, last: LinkageScene | None) -> LinkageScene:
        """With the last scene's results, for a moment, so that they do not flicker."""
        for pace in (self._plots, self._measures, self._summary):
            pace.outdate()
        if not (last and last.editable):
            return scene
        plotted = last if self._plots.recent else last.without_results()
        summed = last if self._summary.recent else scene
        measured = last.measured if self._measures.recent and _is_measured(scene) else {}
        offered = summed.offered if scene.options.offers else {}
        if not (last.document is scene.document or last.evaluator is scene.evaluator):
            measured, offered = _lagging(measured), _lagging(offered)
        return replace(
            scene,
            charts=plotted.charts,
            forces=_fitting(plotted, scene),
            measured=measured,
            summary=summed.summary,
            offered=offered,
            comfort=summed.comfort,
        )


def early_picture(state: EditState, options: ViewOptions) -> Callable[[], LinkageScene] | None:
    """A way to show an edit in mid-cycle from the solve that it has had already."""
    onward, document = state.onward, state.running
    # Teeth and spirals are painted from the drawn pose, so they would jump.
    if (
        not onward
        or document.gears
        or document.racks
        or document.torsion_springs
        or options.watching is not None
    ):
        return None
    return lambda: _picture(document, draft_run(onward, state.time), options, None, tolerance=DRAFT)


def unsolved_scene(document: Linkage) -> LinkageScene:
    return replace(_picture(document, unsolved(document), ViewOptions(), None), solved=False)


def _vibrating_scene(
    document: Linkage,
    mechanism: Mechanism,
    found: ModalAnalysis,
    options: ViewOptions,
    memory: Memory,
) -> LinkageScene:
    watched = vibrating(mechanism, found, options, memory)
    scene = _picture(document, watched.run.restyled(document), options, found, watched)
    if not document.measures:
        return scene
    # They are still those of its own motion.
    own = memory.recall(
        "own evaluator",
        (mechanism, _named_in_formulas(document)),
        lambda: evaluator_of(
            document if mechanism.is_free else [*runs(mechanism)][-1].restyled(document)
        ),
    )
    return _with_measures(replace(scene, evaluator=own))


def _picture(
    document: Linkage,
    run: Run,
    options: ViewOptions,
    found: ModalAnalysis | None,
    watched: Vibrating | None = None,
    tolerance: float = EXACT,
) -> LinkageScene:
    scales = enumerate(load.scale for load in run.document.loads) if run.moves else ()
    varying = {index: shares(run.motion, scale) for index, scale in scales if scale}
    figure = Figure(run.mechanism, run.motion, options.groups, varying)
    triad = triad_view(run, options)
    rates = replace(options, reactions=False, shaking=False)
    return LinkageScene(
        document=document,
        bounds=_bounds(figure, triad),
        timeline=_timeline(run),
        charts=watched.charts if watched else (),
        unit=document.units,
        progress=run.progress,
        subject=watched.oscillation.subject if watched else "",
        provisional=not watched,
        deflected_at=0.0 if watched else None,
        heading=watched.oscillation.title if watched else "",
        run=run,
        evaluator=evaluator_of(run, tolerance),
        options=options,
        figure=figure,
        triad=triad,
        rates=[] if watched else arrows_of(run, figure, rates),
        modal_analysis=found,
        vibrating=watched,
    )


def _with_plots(scene: LinkageScene) -> LinkageScene:
    run, options = scene.run, replace(scene.options, velocities=False, accelerations=False)
    plots = plots_of(scene.document, run, options.selection)
    shows_efforts = options.reactions and run.moves and is_loaded(scene.document)
    return replace(
        scene,
        charts=(*_charts(scene, plots), *error_charts(scene.document, run), *_curves(scene, plots)),
        forces=arrows_of(run, scene.figure, options),
        efforts=run.forces.efforts if shows_efforts else [],
    )


def _charts(scene: LinkageScene, plots: tuple[Plot, ...]) -> Iterator[Chart]:
    evaluator = scene.evaluator if _is_whole(scene) else None
    for plot in plots:
        drawn = chart(scene.run, plot, evaluator)
        yield (
            results.with_levels(drawn, evaluator)
            if evaluator and scene.document.measures
            else drawn
        )


def _curves(scene: LinkageScene, plots: tuple[Plot, ...]) -> Iterator[Chart]:
    """The plots of the measures that change with time."""
    if scene.document.measures and _is_whole(scene):
        for each in results.curve_charts(scene.evaluator, [plot.y.formula for plot in plots]):
            yield results.with_levels(each, scene.evaluator)


def _is_whole(scene: LinkageScene) -> bool:
    return scene.progress is None


def _named_in_formulas(document: Linkage) -> object:
    """Those of a document's looks that a formula's value can depend on."""
    return document.measures, document.parameters, document.markers, document.targets


def _is_measured(scene: LinkageScene) -> bool:
    return scene.options.measures and bool(scene.document.measures)


def _with_measures(scene: LinkageScene) -> LinkageScene:
    measures = scene.document.measures if _is_whole(scene) else {}
    return replace(scene, measured=results.values(scene.evaluator, measures))


def _renewed(scene: LinkageScene, old: dict[str, Value]) -> dict[str, Value]:
    """Some values anew, as far as a run that is drawn in mid-cycle can tell them."""
    new = results.values(scene.evaluator, {name: each.formula for name, each in old.items()})
    return {name: old[name] if each.error else each for name, each in new.items()}


def _lagging(values: dict[str, Value]) -> dict[str, Value]:
    return {name: replace(each, lags=True) for name, each in values.items()}


def _with_summary(scene: LinkageScene) -> LinkageScene:
    run, options = scene.run, scene.options
    formulas = (
        classical_measures(run, options.selection) if options.offers and _is_whole(scene) else {}
    )
    comfort = comfort_of(run.mechanism, options) if options.offers and _is_whole(scene) else ""
    offered = results.values(
        scene.evaluator, formulas | (tyre_measures(scene.document) if comfort else {})
    )
    return replace(scene, summary=summarise(run), offered=offered, comfort=comfort)


def _fitting(last: LinkageScene, scene: LinkageScene) -> list[Arrows]:
    """An earlier scene's arrows of force, if they can be drawn on this one."""
    had, has = len(last.motion.times), len(scene.motion.times)
    if last.document.points.keys() != scene.document.points.keys():
        return []
    if had != has and last.run.closes and scene.run.closes:  # a drag has fewer samples
        rows = np.linspace(0, had - 1, has).round().astype(int)
        return [replace(kind, vectors=kind.vectors[:, rows]) for kind in last.forces]
    return last.forces if had == has else []


def _timeline(run: Run) -> Timeline:
    if not run.moves:
        return Timeline()
    mechanism, duration = run.mechanism, run.end - run.start
    if run.exact:
        hz = max(1 / (tau * mechanism.structure.time_scale), 0.5 / duration)
        rate = min(1.0, watching_rate(hz))
    elif run.closes:  # one period of a vibration
        rate = watching_rate(1 / duration)
    else:
        rate = min(1.0, watching_rate(LEAST_SECONDS / mechanism.cycle.end))
    marks = tuple(Mark(limit.time, "limit") for limit in run.limits)
    return Timeline(run.start, run.end, rate, run.exact and bool(marks), marks, run.closes)


def _bounds(figure: Figure, triad: TriadView | None) -> Bounds:
    motion, document = figure.motion, figure.motion.document
    places = [motion.paths.ravel(), np.array(background_corners(document))]
    places += [path for symbol in SYMBOLS.values() for path in symbol.extent(figure)]
    if triad and (found := triad.at(triad.run.delay)):
        places.append(np.array([crossing.corner for crossing in found.crossings]))
        drawn = Bounds.around(np.concatenate(places))
        reach = CURVE_REACH * abs(drawn.size)
        places += [line for line in found.curves if np.abs(line - drawn.centre).max() < reach]
    return Bounds.around(np.concatenate(places))
