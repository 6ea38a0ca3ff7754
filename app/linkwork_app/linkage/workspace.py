"""Puts the linkage's tools, commands, panel and views together for the window."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from linkwork.model.base import Part
from linkwork.model.linkage import Linkage
from linkwork.model.looks import mechanics
from linkwork_app.design.designer import Designer
from linkwork_app.editing.command import Command
from linkwork_app.editing.context import DocumentContext
from linkwork_app.editing.tool import Pointer, Tool
from linkwork_app.editing.workspace import Badge, Workspace
from linkwork_app.linkage.actions import Actions
from linkwork_app.linkage.context_menu import context_commands
from linkwork_app.linkage.designing import LinkageHost
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.make.maker import Maker
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.panels.analysis import AnalysisControls
from linkwork_app.linkage.panels.inspector import Inspector
from linkwork_app.linkage.panels.timing import Timing
from linkwork_app.linkage.parts.base.kind import part_tools
from linkwork_app.linkage.picking import part_at
from linkwork_app.linkage.pins import chart_following
from linkwork_app.linkage.selected_lengths import SelectedLengths
from linkwork_app.linkage.synthesis.cards import Cards, described
from linkwork_app.linkage.synthesis.commands import fit_command
from linkwork_app.linkage.synthesis.finder import Finder
from linkwork_app.linkage.synthesis.path_tool import PathTool, load_command
from linkwork_app.linkage.synthesis.preview import CardPreview
from linkwork_app.linkage.tools.corners import Outline
from linkwork_app.linkage.tools.picture import PictureTool
from linkwork_app.linkage.tools.placing import PlacingTool
from linkwork_app.linkage.tools.pose import PoseTool
from linkwork_app.linkage.tools.select import SelectTool
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.measures.commands import formula_command
from linkwork_app.measures.tab import MeasureTab
from linkwork_app.scene.look import Look
from linkwork_app.scene.scene import Scene
from linkwork_app.scene.viewport import Viewport
from linkwork_app.widgets.controls import with_native_keys

FIRST_STEPS = (
    "Press L and drag to draw a link. Ends that meet are pinned.\n"
    "G anchors a joint, M gives an anchor a motor, and Space runs it.\n"
    "Or press E and draw a path, to get mechanisms that trace it."
)
HELD = "Not the start pose. Ctrl+Enter keeps it, Shift+Home goes back."


class LinkageWorkspace(Workspace[Linkage]):
    chart_following = staticmethod(chart_following)

    def __init__(self, context: DocumentContext[Linkage]) -> None:
        super().__init__(context)
        self.drawing = Drawing(context)
        self.analysis = AnalysisControls(self.drawing, MeasureTab(self))
        self.actions = Actions(self.drawing, rename=lambda: self.inspector.focus("Name"))
        self.finder, self.preview = Finder(self.drawing), CardPreview(context)
        self.designer = Designer(LinkageHost(self, self.actions, self.analysis.settings))
        self.maker = Maker(self.drawing, self.analysis.settings)
        self.inspector: Inspector = Inspector(
            self.actions,
            self.analysis,
            self.finder,
            self.designer,
            self.maker.tab,
            self.maker.command(),
        )
        self.maker.attach(self.inspector)
        self.analysis.measures.more = self.designer.goals.commands
        self._playing, self._lengths = False, SelectedLengths()
        context.playback.changed.connect(self._follow_playback)
        context.editor.history_changed.connect(self._reset_tool)

    def scenes(self, document: Linkage) -> Iterator[Scene]:
        return self.analysis.settings.scenes(self.drawing.known(document))

    def mechanics(self, document: Linkage) -> object:
        return mechanics(self.drawing.running(document))

    def amend(self, label: str | None, edit: Callable[[Linkage], Linkage]) -> None:
        if label:
            self.drawing.amend(label, edit)
        else:
            self.drawing.preview(self.drawing.still.amended(edit))

    def unsolved(self, document: Linkage) -> Scene:
        return self.analysis.settings.unsolved(self.drawing.shown)

    def tools(self) -> Sequence[Tool]:
        select = SelectTool(self.drawing, self.analysis)
        return [
            select,
            PoseTool(self.drawing),
            *part_tools(self.drawing),
            PictureTool(self.drawing),
        ]

    def commands(self) -> Sequence[Command]:
        return [
            *self.actions.all(),
            *self.analysis.commands(),
            *self.designer.commands(),
            load_command(self.drawing, "File"),
            self.maker.command(),
            fit_command(self.drawing, "Edit"),
        ]

    def panel(self) -> QWidget:
        return self.inspector

    def toolbar(self) -> QWidget | None:
        return self.analysis.toolbar()

    def shelf(self) -> QWidget | None:
        shelf = self.designer.shelf() or self.maker.shelf()
        return shelf or (self.cards if self.finder.part else None)

    @cached_property
    def cards(self) -> Cards:
        cards = Cards(self.finder)
        cards.pointed.connect(self.preview.show)
        return cards

    def first_plot(self) -> QWidget | None:
        inputs = self.context.editor.committed.inputs
        return self.timing if any(drive.program for drive in inputs) else None

    @cached_property
    def timing(self) -> Timing:
        return Timing(self.drawing)

    def badge(self) -> Badge | None:
        return self.analysis.badge()

    def badge_clicked(self) -> None:
        self.analysis.badge_clicked()

    def caption(self) -> Badge | None:
        if self.preview.offer:
            return Badge(described(self.preview.offer), "muted")
        held = self.drawing.running(document := self.context.editor.document) is not document
        return self.designer.caption() or (Badge(with_native_keys(HELD), "muted") if held else None)

    def empty_hint(self) -> str:
        document = self.context.editor.document
        tool = self.context.tool
        begun = isinstance(tool, PlacingTool) and bool(tool.stops or tool.entry.text)
        begun |= tool.group == PathTool.group
        return "" if begun or document.background or any(document.parts()) else FIRST_STEPS

    def context_menu(self, pointer: Pointer) -> Sequence[Command]:
        if self.context.scene and self.context.scene.inert:
            return ()
        part = part_at(self.drawing.shown, self.context.viewport, pointer.at)
        if part not in self.context.editor.selection:
            self.context.editor.select([part] if part else [])
        return self._menu(part, pointer)

    def selection_menu(self) -> Sequence[Command]:
        selection, scene = self.context.editor.selection, self.context.scene
        if not selection or (scene and scene.inert):
            return ()
        return self._menu(selection[0], Pointer(self.context.viewport.centre))

    def paint_overlay(self, painter: QPainter, viewport: Viewport, look: Look) -> None:
        if self.designer.paint(painter, viewport, look):
            return
        if self.preview.offer:
            self.preview.paint(painter, viewport, look)
            return
        selection = self.context.editor.selection
        if not selection:
            return
        overlay = Overlay(painter, viewport, look, self.drawing.shown)
        if outline := Outline.selected(self.drawing):
            outline.paint(overlay)
        elif not self.finder.part:
            overlay.highlight(selection)
        elif len(overlay.document.targets) > 1:  # else its cards show that it is selected
            overlay.highlight(selection, strong=False)
        tool = self.context.tool
        busy = isinstance(tool, PoseTool) or (isinstance(tool, SelectTool) and tool.connecting)
        if len(selection) == 1 and not (busy or self.context.playback.playing):
            self._paint_sizes(overlay, selection[0])

    def add_chart_menu(self) -> Sequence[Command]:
        offers = self.analysis.add_chart_menu()
        return [*offers, formula_command(self)] if offers else ()

    def chart_menu(self, index: int) -> Sequence[Command]:
        return self.analysis.chart_menu(index)

    def chart_clicked(self, index: int, x: float) -> None:
        self.analysis.chart_clicked(index, x)

    def _menu(self, part: Part | None, pointer: Pointer) -> Sequence[Command]:
        if part:
            self.drawing.freeze()
        return [*context_commands(self.actions, part, pointer), *self.analysis.menu(part)]

    def _paint_sizes(self, overlay: Overlay, part: Part) -> None:
        scene, shown = self.context.scene, overlay.document
        if part.kind == "links" and len(points := shown.links[str(part.key)].points) > 2:
            overlay.heading(*map(shown.at, points[:2]))
        if isinstance(scene, LinkageScene) and not (
            scene.options.dimensions and overlay.look.labels
        ):
            self._lengths.paint(overlay, scene, self.context.shown_time, part)

    def _reset_tool(self) -> None:
        """What a tool was aiming at may have been moved, renamed or deleted."""
        self.context.tool.cancel()

    def _follow_playback(self) -> None:
        """Play ends the drawing, so that the next drag reshapes and does not add a part."""
        started = self.context.playback.playing and not self._playing
        self._playing = self.context.playback.playing
        if started and not isinstance(self.context.tool, SelectTool | PoseTool):
            self.context.use_tool(SelectTool.title)
