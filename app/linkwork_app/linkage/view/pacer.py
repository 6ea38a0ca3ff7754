"""The order in which a picture and its results reach the window. This runs on the worker."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from linkwork_app.editing.pace import Pace
from linkwork_app.linkage.view.arrows import Arrows
from linkwork_app.linkage.view.charts import plots_of
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.linkage.view.scenes import (
    is_whole,
    plotted_charts,
    with_measures,
    with_plots,
    with_summary,
)
from linkwork_app.measures import results
from linkwork_app.scene.value import Value

MEASURES_BUDGET, SUMMARY_BUDGET = 0.025, 0.005  # seconds after each picture of a drag

Values = dict[str, Value]
Scenes = Generator[LinkageScene, None, LinkageScene]  # those on the way, and then the result


class Finish(NamedTuple):
    """What completes a scene, and the `key` of the values that it gives that, if it gives any."""

    pace: Pace
    complete: Callable[[LinkageScene], LinkageScene]
    key: str = ""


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
            is_due = self._solving.keeps_up()
            if not is_due or (dragging and self._solving.costly):
                last = yield from self._early(early(), last)
                yield _ahead(last, self._solving, is_due)
            with self._solving.timed():
                pictures = chain([next(pictures)], pictures)
        for scene in pictures:
            if scene.provisional:
                scene = yield from self._completed(self._filled(scene, last), dragging)
            yield scene

    def _completed(self, scene: LinkageScene, dragging: bool) -> Scenes:
        numbers = [Finish(self._measures, with_measures, "measured")] * _is_measured(scene)
        numbers += [Finish(self._summary, partial(with_summary, dragging=dragging), "offered")]
        stages = [Finish(self._plots, with_plots), *numbers]
        if dragging and scene.options.measures:
            scene = yield from self._followed(scene, stages)
        else:
            scene = yield from self._paced(scene, stages, dragging)
        return replace(scene, provisional=False)

    def _paced(self, scene: LinkageScene, stages: Sequence[Finish], dragging: bool) -> Scenes:
        for pace, complete, key in stages:
            is_due = pace.keeps_up()
            if is_whole(scene) and (not is_due or (dragging and pace.costly)):
                yield _ahead(scene, pace, is_due)
            with pace.timed(dragging or not key):
                scene = complete(scene)
            if dragging and key:  # even new ones are said to lag, so that they do not blink
                scene = _changed(key, _lagging, scene)
        return scene

    def _followed(self, scene: LinkageScene, stages: Sequence[Finish]) -> Scenes:
        """In a drag: quick numbers straight after the picture, and the rest when they can."""
        prompt = [each for each in stages if each.pace.prompt]
        if prompt and is_whole(scene):
            shown = (scene.measured or scene.offered).values()
            yield replace(scene, promises=not shown or any(each.lags for each in shown))
        for pace, complete, _ in prompt:
            with pace.timed():
                scene = complete(scene)
        rest = [each for each in stages if each not in prompt]
        rest.sort(key=lambda each: (not each.pace.keeps_up(), each.pace.costly))
        return (yield from self._paced(scene, rest, True))

    def _early(self, scene: LinkageScene, last: LinkageScene | None) -> Scenes:
        """The picture, and then its measures and plots too if it can tell them."""
        scene = self._filled(scene, last)
        stages = [
            Finish(pace, partial(_changed, key, partial(_renewed, scene)), key)
            for pace, key in ((self._measures, "measured"), (self._summary, "offered"))
            if scene.run.closes and getattr(scene, key) and (pace.prompt or pace.keeps_up())
        ]
        scene = yield from self._followed(scene, stages)
        options = scene.options
        plots = plots_of(scene.document, scene.run, options.selection, options.pinned_plots)
        if all(scene.run.knows(each.measure) for plot in plots for each in (plot.x, plot.y)):
            if last and last.editable:
                yield replace(scene, charts=last.charts)
            others = last.charts[len(plots) :] if last and last.editable else ()
            scene = replace(scene, charts=(*plotted_charts(scene, plots), *others))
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


def _ahead(scene: LinkageScene, pace: Pace, is_due: bool) -> LinkageScene:
    """A picture that goes before some work. If that is due, no further move may overtake it."""
    return replace(scene, promises=is_due, awaits_rest=pace.costly and not is_due)


def _is_measured(scene: LinkageScene) -> bool:
    return scene.options.measures and bool(scene.document.measures)


def _renewed(scene: LinkageScene, old: Values) -> Values:
    """Some values anew, as far as a run that is drawn in mid-cycle can tell them."""
    new = results.values(scene.evaluator, {name: each.formula for name, each in old.items()})
    return {name: old[name] if each.error else each for name, each in new.items()}


def _changed(key: str, change: Callable[[Values], Values], scene: LinkageScene) -> LinkageScene:
    return replace(scene, **{key: change(getattr(scene, key))})  # type: ignore[arg-type]


def _lagging(values: Values) -> Values:
    return {name: replace(each, lags=True) for name, each in values.items()}


def _fitting(last: LinkageScene, scene: LinkageScene) -> list[Arrows]:
    """An earlier scene's arrows of force, if they can be drawn on this one."""
    had, has = len(last.motion.times), len(scene.motion.times)
    if last.document.points.keys() != scene.document.points.keys():
        return []
    if had != has and last.run.closes and scene.run.closes:  # a drag has fewer samples
        rows = np.linspace(0, had - 1, has).round().astype(int)
        return [replace(kind, vectors=kind.vectors[:, rows]) for kind in last.forces]
    return last.forces if had == has else []
