"""The measures that the + button offers for a vibration model."""

from collections.abc import Iterator

from linkwork.model.base import Part
from linkwork.model.formula import quoted
from linkwork.model.vibration import Vibration
from linkwork_app.editing.command import Command
from linkwork_app.editing.workspace import Workspace
from linkwork_app.measures.commands import offer
from linkwork_app.vibration.view.boxes import short
from linkwork_app.vibration.view.plots import comfort_figures, spring_name
from linkwork_app.vibration.view.request import sources

MOST = 24  # masses, springs or modes in a menu


def additions(workspace: Workspace[Vibration]) -> Iterator[Command]:
    document = workspace.context.editor.document
    masses = [*document.masses][:MOST]
    for mass in masses:
        own, source = quoted(mass), quoted(sources(document)[0])
        for menu, name, formula in (
            *comfort_figures(mass),
            ("Greatest displacement", f"peak displacement of {mass}", f"max(abs({own}.y))"),
            ("Greatest acceleration", f"peak acceleration of {mass}", f"max(abs({own}.ay))"),
            ("Peak of the frequency response", f"peak gain of {mass}", f"gain({source}, {own})"),
        ):
            yield offer(workspace, short(mass), name, formula, menu)
    for index in range(min(len(document.springs), MOST)):
        title, own = spring_name(document, index), quoted(document.name_of(Part("springs", index)))
        for column in ("travel", "force"):
            name, formula = f"peak {column} of {title}", f"max(abs({own}.{column}))"
            yield offer(workspace, title, name, formula, f"Greatest spring {column}")
    for mode in range(1, len(masses) + 1):
        yield offer(workspace, f"Mode {mode}", f"mode {mode}", f"hz({mode})", "Natural frequency")
