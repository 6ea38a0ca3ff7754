"""From a document and view options to scenes. This runs on the worker's thread."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from linkwork.errors import LinkworkError
from linkwork.mechanism import Mechanism
from linkwork.model.linkage import Linkage
from linkwork_app.linkage.view.arrows import arrows_of
from linkwork_app.linkage.view.artwork import background_corners
from linkwork_app.linkage.view.charts import chart, plots_of
from linkwork_app.linkage.view.figure import Figure
from linkwork_app.linkage.view.labels import Labels
from linkwork_app.linkage.view.modal import Study, Vibrating, study, vibrating
from linkwork_app.linkage.view.options import ViewOptions
from linkwork_app.linkage.view.run import Run, Runs
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.linkage.view.symbols import SYMBOLS
from linkwork_app.linkage.view.triad import TriadView, triad_view
from linkwork_app.scene.viewport import Bounds

CURVE_REACH = 0.9  # diagonals from the centre: a curve that goes further would dwarf the parts


def default_scenes(
    document: Linkage, mode: int | None = None, duration: float | None = None
) -> Iterator[LinkageScene]:
    """A document as it first opens, or one of its modes, counted from 1."""
    if mode is None:
        timed = replace(document, duration=duration) if duration else document
        yield from scenes(timed, ViewOptions(), Runs(timed))
    else:
        yield _vibrating_scene(document, Mechanism(document), ViewOptions(watching=mode - 1))


def scenes(
    document: Linkage, options: ViewOptions, runs: Runs, labels: Labels | None = None
) -> Iterator[LinkageScene]:
    """The scenes that `options` ask for. Where there is no such mode, those of the motion.

    `runs` must serve the document. `labels` are an earlier scene's, to be kept.
    """
    mechanism = runs.mechanism
    if options.watching is not None:
        with suppress(LinkworkError):
            yield _vibrating_scene(document, mechanism, options)
            return
    for run in runs:
        found = study(mechanism) if mechanism.is_free and run.progress != 0 else None
        yield _scene(document, run, options, found, labels=labels)


def _vibrating_scene(document: Linkage, mechanism: Mechanism, options: ViewOptions) -> LinkageScene:
    found = study(mechanism)
    watched = vibrating(mechanism, found, options)
    return _scene(document, watched.run, options, found, watched)


def _scene(
    document: Linkage,
    run: Run,
    options: ViewOptions,
    found: Study | None,
    watched: Vibrating | None = None,
    labels: Labels | None = None,
) -> LinkageScene:
    figure, triad = Figure(run.mechanism, run.motion, options.groups), triad_view(run, options)
    plots = () if watched else plots_of(document, run, options.selection)
    return LinkageScene(
        document=document,
        bounds=_bounds(figure, triad),
        timeline=run.timeline,
        charts=watched.charts if watched else tuple(chart(run, plot) for plot in plots),
        unit=document.units,
        progress=run.progress,
        subject=watched.subject if watched else "",
        run=run,
        options=options,
        figure=figure,
        triad=triad,
        vectors=[] if watched else arrows_of(run, figure, options),
        study=found,
        vibrating=watched,
        kept_labels=labels,
    )


def _bounds(figure: Figure, triad: TriadView | None) -> Bounds:
    motion, document = figure.motion, figure.motion.document
    places = [motion.paths.ravel(), np.array(background_corners(document))]
    places += [path for symbol in SYMBOLS.values() for path in symbol.extent(figure)]
    if triad and (found := triad.at(0.0)):
        places.append(np.array([crossing.corner for crossing in found.crossings]))
        drawn = Bounds.around(np.concatenate(places))
        reach = CURVE_REACH * abs(drawn.size)
        places += [line for line in found.curves if np.abs(line - drawn.centre).max() < reach]
    return Bounds.around(np.concatenate(places))
