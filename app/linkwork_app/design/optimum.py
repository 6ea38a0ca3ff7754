"""The Optimise page: the goal, and the best design beside the start."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from linkwork.design.outcomes import remedies
from linkwork.errors import sentence
from linkwork.model.document import Document
from linkwork_app.design.families import FamilyMember, family_tiles, family_traces
from linkwork_app.design.goal import Goals, in_words
from linkwork_app.design.host import Host, Picturing
from linkwork_app.design.parameters import Parameters
from linkwork_app.design.runner import PACE, Findings, Runner
from linkwork_app.editing.command import Command
from linkwork_app.editing.waiting import paced
from linkwork_app.scene.value import amount
from linkwork_app.widgets.rows import Buttons, Choice, Heading, Note, Readout, Row

if TYPE_CHECKING:
    from linkwork.design.optimising import Optimum

START, BEST = (0,), (1,)
SEED = 0
OUTDATED = "The design has changed since it was optimised."
EFFORTS = [(1, "quick"), (4, "4 times as wide"), (16, "16 times as wide")]
ENDS = {"min": "least", "max": "greatest"}


class OptimumPage:
    def __init__(
        self, host: Host[Any], runner: Runner, goals: Goals, parameters: Parameters
    ) -> None:
        self._host, self._editor, self.runner = host, host.context.editor, runner
        self._goals, self._parameters = goals, parameters
        self._effort = 1

    def keep_up(self) -> None:
        """A search is long, so it waits to be asked for."""

    def here(self) -> list[float]:
        return []

    def start(self) -> None:
        self._host.context.playback.pause()  # each would halve the other's speed
        picture = partial(self._host.picture, self._host.view())
        self.runner.run(None, partial(_findings, picture, self._effort))

    def rows(self) -> Iterator[Row]:
        runner, document = self.runner, self._editor.document
        findings = runner.findings
        yield from self._goals.rows()
        if not runner.running:
            yield Buttons([Command("Optimise", self.start, icon="play", obstacle=self._obstacle)])
        yield from runner.rows()
        if runner.outdated:
            yield Note(OUTDATED)
        if optimum := findings.study:
            taken = "This is the design now." if runner.is_open(optimum.best.document) else ""
            title = "Take the best" if optimum.met else "Take the nearest"
            yield Buttons(
                [Command(title, partial(runner.take, BEST), icon="check", obstacle=lambda: taken)]
            )
            yield from findings.rows
        if len(document.parameters) > 1 or any(each.fixed for each in document.parameters.values()):
            yield Heading("What may change")
            yield from (self._parameters.free_row(name, name) for name in document.parameters)
        if document.parameters and document.goal:
            yield Heading("Options")
            yield Choice("Search", self._effort, EFFORTS, self._set_effort)

    def _set_effort(self, effort: int) -> None:
        self._effort = effort
        self.runner.changed.emit()

    def _obstacle(self) -> str:
        document = self._editor.document
        if not document.parameters:
            return "Make a parameter first, for it to change."
        return "" if document.goal and document.goal.formulas else "Set a goal first."


def _findings(picture: Picturing, effort: int, document: Document) -> Iterator[Findings]:
    from linkwork.design.optimising import optimising  # slow to import

    start = FamilyMember(START, "start", "start", "muted", picture(document))
    shown = None
    for optimum in paced(optimising(document, SEED, effort), PACE):
        if optimum.best is not shown:
            shown = optimum.best
            own = start.picture if shown is optimum.start else picture(shown.document)
            best = FamilyMember(BEST, "best", "best", 1, own)
            plots, traces = family_tiles([start, best]), family_traces([start, best])
        yield Findings(
            optimum.progress,
            {"Plots": plots},
            traces,
            tuple(_rows(optimum)),
            partial(_design, optimum),
            lambda key: "The best design" if key == BEST else "The design at the start",
            optimum,
        )


def _design(optimum: "Optimum", key: tuple[int, ...]) -> Document:
    return (optimum.best if key == BEST else optimum.start).document


def _rows(optimum: "Optimum") -> Iterator[Row]:
    start, best, over = optimum.start, optimum.best, optimum.progress == 1
    if over:
        yield from _verdict(optimum)
    yield Heading(f"Start → best{' so far' * (not over)}")
    goal, units = best.document.goal, optimum.units
    pairs = {name: (start.parameters[name], best.parameters[name]) for name in optimum.varied}
    pairs |= {name: (start.measures[name], value) for name, value in best.measures.items()}
    if goal and goal.aim and goal.aim.strip("\"' ") not in pairs:
        pairs[goal.aim] = start.aim, best.aim
    for name, (old, new) in pairs.items():
        yield Readout(name, f"{amount(old)} → {amount(new, units.get(name, ''))}")


def _verdict(optimum: "Optimum") -> Iterator[Note]:
    """What cannot be met, and what keeps the design from being better."""
    if (failure := optimum.start.failure) and not optimum.best.failure:
        yield Note(" ".join([f"The start {failure}.", *remedies(failure)]), "warning")
    sides = [side for each in optimum.conditions for side in (each.left, each.right)]
    if optimum.met:
        yield Note("The goal is met.", "good")
    elif optimum.best.failure or np.isnan(sides).any() or all(c.holds for c in optimum.conditions):
        yield Note(optimum.remarks()[0], "bad")
        return
    for each in optimum.conditions:
        words = in_words(each.text, each.unit)
        if not each.holds:
            nearest = f"{amount(each.left, each.unit)} against {amount(each.right, each.unit)}"
            yield Note(f"Nothing within the bounds keeps {words}: the nearest is {nearest}.", "bad")
        elif each.binds:
            yield Note(f"Keeping {words} holds it back.")
    for name, end in optimum.bounds.items():
        yield Note(f"{name} is at its {ENDS[end]}: wider bounds may do better.")
    if optimum.obstacle:
        yield Note(sentence(f"a design just beside this one {optimum.obstacle}"), "warning")
