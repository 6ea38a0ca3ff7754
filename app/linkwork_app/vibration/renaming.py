"""What goes by the name of a mass or a point, and so must follow it to another."""

from dataclasses import replace

from linkwork.linear.transfer import UNBALANCE
from linkwork.model.vibration import Vibration
from linkwork_app.scene.chart import Chart
from linkwork_app.vibration.view.boxes import short
from linkwork_app.vibration.view.options import Options


def options_following(options: Options, before: Vibration, after: Vibration) -> Options:
    if not (names := _new_names(before, after)):
        return options
    names |= {UNBALANCE + old: UNBALANCE + new for old, new in names.items()}
    seat, source, pull = options.seat, options.source, options.pull
    return replace(
        options,
        seat=seat and names.get(seat, seat),
        source=source and names.get(source, source),
        pull=pull and (names.get(pull[0], pull[0]), pull[1]),
        plotted=tuple(names.get(name, name) for name in options.plotted),
    )


def chart_following(chart: Chart, before: Vibration, after: Vibration) -> Chart:
    """A title ends in the seat, or in what a frequency response is to."""
    if chart.measure or not (renamed := _new_names(before, after)):
        return chart
    names = {name: name for name in (*before.masses, *before.points)} | renamed
    endings = {f" of {short(old)}": f" of {short(new)}" for old, new in names.items()}
    endings |= {f" on {old}": f" on {new}" for old, new in names.items()}
    # The longest counts, since "front of body" is not "body".
    was = max(filter(chart.title.endswith, endings), key=len, default="")
    title = chart.title.removesuffix(was) + endings.get(was, "")
    return chart if title == chart.title else replace(chart, title=title)


def _new_names(before: Vibration, after: Vibration) -> dict[str, str]:
    """They are told from the two documents, so that undo and redo need nothing more."""
    old, new = [*before.masses, *before.points], [*after.masses, *after.points]
    if len(old) != len(new) or [*before.masses.values()] != [*after.masses.values()]:
        return {}
    return {was: now for was, now in zip(old, new, strict=True) if was != now}
