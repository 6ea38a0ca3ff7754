"""Pinned plots, which follow their parts from one edit to the next."""

from collections.abc import Iterable
from dataclasses import replace

from msgspec import structs

from linkwork.model.base import Part
from linkwork.model.edits.following import formulas_following
from linkwork.model.linkage import Linkage
from linkwork.model.plots import Plot
from linkwork_app.linkage.view.charts import axes_of, title_of
from linkwork_app.scene.chart import Chart


def pinned_plots(document: Linkage, pins: Iterable[Chart]) -> tuple[Plot, ...]:
    """Those whose parts are still the ones that were pinned."""
    return tuple(
        plot
        for pin in pins
        if (plot := pin.plot)
        and all(map(document.has, plot.parts))
        and title_of(document, plot) == pin.title
    )


def chart_following(chart: Chart, before: Linkage, after: Linkage) -> Chart | None:
    """With its parts' new names and numbers. One whose part has lost its number goes too."""
    if not (chart.plot and pinned_plots(before, [chart])):
        return chart
    handles = _handles(before, after)
    if not all(handles.get(part, part) for part in chart.plot.parts):
        return None
    kept = {old: new for old, new in handles.items() if new}
    plotted = structs.replace(after, plots=(chart.plot.following(kept),))
    (plot,) = formulas_following(before, plotted, handles).plots or ()
    return chart if (plot,) == pinned_plots(after, [chart]) else _retitled(chart, plot, after)


def _retitled(pin: Chart, plot: Plot, document: Linkage) -> Chart:
    if not all(map(document.has, plot.parts)):  # an undo may bring them back
        return pin
    x, y = axes_of(document, plot, pin.x.unit, pin.y.unit)
    return replace(pin, title=title_of(document, plot), x=x, y=y, plot=plot)


def _handles(before: Linkage, after: Linkage) -> dict[Part, Part | None]:
    """The new handles of parts that were renamed or renumbered, and None for a number that is gone.

    They are told from the two documents, so that undo and redo need nothing more.
    """
    old, new = dict(before.parts()), dict(after.parts())
    if [part.kind for part in old] == [part.kind for part in new]:
        in_place = [*before.places().values()] == [*after.places().values()]
        return dict(zip(old, new, strict=True)) if in_place else {}
    handles: dict[Part, Part | None] = {}
    for part, item in old.items():
        others = getattr(after, part.kind)
        if isinstance(part.key, int) and new.get(part) != item:
            if item in others:
                handles[part] = Part(part.kind, others.index(item))
            elif len(others) < len(getattr(before, part.kind)):
                handles[part] = None
    return handles
