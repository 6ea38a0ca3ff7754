"""One document under one choice of options: what every view starts from."""

import numpy as np
from msgspec.structs import replace

from linkwork.linear.modes import Mode
from linkwork.model import vibration_edits as edits
from linkwork.model.vibration import ROAD, Vibration
from linkwork.vibration import Model
from linkwork_app.editing.memory import Memory
from linkwork_app.vibration.view.animation import Animation
from linkwork_app.vibration.view.layout import Layout
from linkwork_app.vibration.view.options import Options
from linkwork_app.vibration.view.plots import plotted_masses
from linkwork_app.vibration.view.scene import Figure, VibrationScene, frame


def seat(document: Vibration, options: Options) -> str:
    """The mass whose comfort counts: the one chosen, or else the last of the heaviest."""
    if options.seat in document.masses:
        return str(options.seat)
    return max(reversed(document.masses), key=lambda name: document.masses[name].mass)


def sources(document: Vibration) -> list[str]:
    """What a frequency response can be to, the likeliest first."""
    on_road = [ROAD for spring in document.springs if ROAD in spring.between]
    return list(dict.fromkeys([*on_road, *(f.on for f in document.forces), *document.masses]))


def source(document: Vibration, options: Options) -> str:
    choices = sources(document)
    return options.source if options.source in choices else choices[0]


class ViewRequest:
    """`model` is of the document without its drawing and its words, which change no result."""

    def __init__(self, document: Vibration, options: Options, memory: Memory) -> None:
        self.document, self.options, self.memory = document, options, memory
        physics = replace(edits.unplaced(document), title="", description="")
        if options.view == "speed":  # one duration would not suit every speed
            physics = replace(physics, duration=None)
        # Dictionaries are equal in any order, but the order of the masses is that of the results.
        self.key = physics, list(document.masses)
        self.model = memory.recall("model", self.key, lambda: Model(physics))
        self.names = tuple(document.masses)
        self.plotted = plotted_masses(document, options.plotted)
        self.layout = memory.recall("layout", (document, self.names), lambda: Layout(document))

    def shape(self, mode: Mode) -> dict[str, complex]:
        return mode.mass_normalised() if self.options.mass_normalised else mode.shape

    def still(self, subject: str) -> VibrationScene:
        """The diagram at rest, with the modes if it has any. Views replace what they add."""
        runs = self.model.runs
        tables = {"Modes": lambda: self.model.mode_table(self.options.mass_normalised)}
        return VibrationScene(
            document=self.document,
            bounds=frame(self.layout),
            subject=subject,
            model=self.model,
            layout=self.layout,
            figures=(Figure(Animation((), np.zeros(0), np.zeros((0, 0)))),),
            modes=tuple(self.model.modes()) if runs else (),
            tables=tables if runs else {},
        )
