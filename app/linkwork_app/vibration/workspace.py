"""The workbench, as the window sees it."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from linkwork.errors import capitalised
from linkwork.geometry.rounding import significant
from linkwork.model.notation import convert
from linkwork.model.vibration import Vibration
from linkwork.vibration import Model
from linkwork_app.design.designer import Designer
from linkwork_app.editing.command import Command
from linkwork_app.editing.context import DocumentContext
from linkwork_app.editing.memory import Memory
from linkwork_app.editing.tool import Pointer, Tool
from linkwork_app.editing.workspace import Badge, Workspace
from linkwork_app.measures.commands import formula_command
from linkwork_app.measures.tab import MeasureTab
from linkwork_app.modal.oscillation import clicked_hz
from linkwork_app.scene.look import Look
from linkwork_app.scene.scene import Scene
from linkwork_app.scene.viewport import Viewport
from linkwork_app.vibration import commands
from linkwork_app.vibration.controller import VibrationController
from linkwork_app.vibration.designing import VibrationHost
from linkwork_app.vibration.panels.additions import additions
from linkwork_app.vibration.panels.switch import ViewSwitch
from linkwork_app.vibration.panels.tabs import VibrationPanel
from linkwork_app.vibration.renaming import chart_following
from linkwork_app.vibration.tools.base import paint_highlight
from linkwork_app.vibration.tools.build import AddForce, AddMass, AddTyre, Connect
from linkwork_app.vibration.tools.pull import Pull
from linkwork_app.vibration.tools.select import Select
from linkwork_app.vibration.view import request
from linkwork_app.vibration.view.diagrams import lay_out
from linkwork_app.vibration.view.ride import top_speed
from linkwork_app.vibration.view.scenes import scenes


class VibrationWorkspace(Workspace[Vibration]):
    chart_following = staticmethod(chart_following)

    def __init__(self, context: DocumentContext[Vibration]) -> None:
        super().__init__(context)
        self.controller = VibrationController(context)
        self.designer = Designer(VibrationHost(self, self.controller))
        self._memory = Memory()

    def scenes(self, document: Vibration) -> Iterator[Scene]:
        return scenes(document, self.controller.options_for(document), self._memory)

    def mechanics(self, document: Vibration) -> object:
        return request.mechanics(document)

    def unsolved(self, document: Vibration) -> Scene | None:
        if request.is_large(document):  # the worker lays it out, and sends it ahead
            return None
        layout = lay_out(document, self.controller.scene.layout if self.controller.scene else None)
        return request.diagram(document, layout, Model(document)).without_results()

    def tools(self) -> Sequence[Tool]:
        controller = self.controller
        joins = Connect(controller, "spring", "S"), Connect(controller, "damper", "D")
        return (
            Select(controller),
            Pull(controller),
            AddMass(controller),
            *joins,
            AddTyre(controller),
            AddForce(controller),
        )

    def commands(self) -> Sequence[Command]:
        return [*commands.menu_commands(self.controller), *self.designer.commands()]

    def panel(self) -> QWidget:
        measures = MeasureTab(self, partial(additions, self))
        measures.more = self.designer.goals.commands
        return VibrationPanel(self.controller, measures, self.designer)

    def shelf(self) -> QWidget | None:
        return self.designer.shelf()

    def toolbar(self) -> QWidget:
        return ViewSwitch(self.controller)

    def badge(self) -> Badge | None:
        scene = self.controller.scene
        if not scene or scene.provisional or not scene.model.document.masses:
            return None
        if findings := scene.model.findings:
            text = findings[0].problem
            detail = "\n".join(map(str, findings))
            return Badge(capitalised(text), "warning" if scene.model.runs else "bad", detail)
        if scene.progress is not None and not scene.modes:
            return None
        count, rigid = len(scene.modes), sum(not mode.omega for mode in scene.modes)
        text = f"{count} mode{'s' * (count != 1)}"
        if rigid:
            detail = "A part that no spring holds to the ground or the road has a mode of 0 Hz."
            return Badge(f"{text} · {rigid} unanchored", "warning", detail)
        if scene.pulling:
            detail = (
                "A linear spring pulls on the road where a wheel would leave it. "
                "To let it leave, select the spring and make it a tyre."
            )
            return Badge(f"{text} · the wheel would lift", "warning", detail)
        return Badge(text + ("" if any(m.damping_ratio for m in scene.modes) else " · undamped"))

    def badge_clicked(self) -> None:
        if (scene := self.controller.scene) and (badge := self.badge()):
            culprits = [part for finding in scene.model.findings for part in finding.parts]
            self.context.editor.select(culprits or scene.pulling)
            if badge.detail:
                self.context.say(badge.detail)

    def empty_hint(self) -> str:
        if self.controller.document.masses:
            return ""
        return (
            "Press M and click to add a mass.\n"
            "Press S and drag from it to the ground, or to another mass, for a spring.\n"
            "Press P, pull the mass aside and let go."
        )

    def context_menu(self, pointer: Pointer) -> Sequence[Command]:
        return list(commands.context_commands(self.controller, pointer))

    def caption(self) -> Badge | None:
        return self.designer.caption()

    def selection_menu(self) -> Sequence[Command]:
        selection = self.context.editor.selection
        return list(commands.part_commands(self.controller, selection[0])) if selection else ()

    def paint_overlay(self, painter: QPainter, viewport: Viewport, look: Look) -> None:
        if not self.designer.paint(painter, viewport, look):
            paint_highlight(painter, viewport, look, self.controller, self.context.editor.selection)

    def add_chart_menu(self) -> Sequence[Command]:
        if not self._plots_time:
            return ()
        return [*commands.plot_switches(self.controller), formula_command(self)]

    def chart_menu(self, index: int) -> Sequence[Command]:
        plots = self.controller.options.plots[index:] if self._plots_time else ()
        remove = partial(commands.switch_plot, self.controller)
        return [Command("Remove", partial(remove, plot), icon="trash") for plot in plots[:1]]

    def chart_clicked(self, index: int, x: float) -> None:
        controller = self.controller
        if controller.options.view == "frequency" and controller.scene:
            controller.play(hz=clicked_hz(controller.scene.modes, x))
        elif controller.options.view == "speed":
            speed = convert(significant(x, 3), "km/h", "m/s")
            controller.watch(
                top_speed=controller.options.top_speed or top_speed(controller.document.speed)
            )
            controller.editor.commit(
                "Set speed", replace(controller.document, speed=speed), merge=True
            )

    @property
    def _plots_time(self) -> bool:
        return self.controller.options.view in ("ride", "release")
