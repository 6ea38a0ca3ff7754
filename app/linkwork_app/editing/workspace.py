"""What one kind of document gives the window."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Literal

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from linkwork_app.editing.command import Command
from linkwork_app.editing.context import DocumentContext
from linkwork_app.editing.editor import D
from linkwork_app.editing.tool import Pointer, Tool
from linkwork_app.scene.chart import Chart
from linkwork_app.scene.look import Look
from linkwork_app.scene.scene import Scene
from linkwork_app.scene.viewport import Viewport


@dataclass(frozen=True)
class Badge:
    """The document's state in a line, in the corner of the canvas. `detail` is its tooltip."""

    text: str
    level: Literal["good", "warning", "bad", "muted"] = "good"
    detail: str = ""


class Workspace(ABC, Generic[D]):
    """One is made for each document that is opened. It keeps its own view options.

    The window has the commands for files, export, undo, playback (Space, Left, Right, Home), zoom
    (F, +, -), grid, labels, themes and help. Esc cancels the gesture, or else goes back to the
    first tool, or else clears the selection. The window also pins and exports charts.
    """

    def __init__(self, context: DocumentContext[D]) -> None:
        self.context: DocumentContext[D] = context
        self._committed: D = context.editor.committed
        context.editor.history_changed.connect(self._follow_edit)

    @abstractmethod
    def scenes(self, document: D) -> Iterator[Scene]:
        """Called on the window's thread: return a generator, whose body then runs on the worker.

        Hand it the view options as a frozen value. A long run yields growing scenes, each with its
        `progress` but the last, and is abandoned when overtaken.
        """

    def mechanics(self, document: D) -> object:
        """What decides the solve. While this stays equal, a solve that has begun carries on."""
        return document

    def amend(self, label: str | None, edit: Callable[[D], D]) -> None:
        """Make an edit that moves nothing, as one undo step. With no label it is only previewed."""
        editor = self.context.editor
        if label:
            editor.commit(label, edit(editor.document))
        else:
            editor.preview(edit(editor.document))

    def unsolved(self, document: D) -> Scene | None:
        """The drawing alone, as a provisional scene. It is made on the window's thread."""
        return None

    @abstractmethod
    def tools(self) -> Sequence[Tool]:
        """Asked once. The first is the one that Esc goes back to."""

    @abstractmethod
    def commands(self) -> Sequence[Command]:
        """Asked once. Menus are File, Edit, View, Simulate, Help, and any other that they name."""

    @abstractmethod
    def panel(self) -> QWidget:
        """Asked once: a `SidePanel` of the tabs that this kind of document has."""

    def toolbar(self) -> QWidget | None:
        """Asked once: controls that float at the top right of the canvas, such as a view switch."""
        return None

    def shelf(self) -> QWidget | None:
        """Asked after each change of selection: what stands in place of the plots, if anything."""
        return None

    def first_plot(self) -> QWidget | None:
        """Asked after each scene: a widget of its own to go before the plots, if there is one."""
        return None

    def status(self) -> Badge | None:
        """The `badge`, once there is a solution for it to speak of."""
        context = self.context
        under_way = context.worker.busy or context.edits.busy
        if context.solving:
            return Badge("Solving…", "muted", "Simulate > Stop solving ends it.")
        if context.scene and context.scene.provisional and not under_way:
            return Badge("Not solved: click to try again", "warning")
        return self.badge()

    def status_clicked(self) -> None:
        if self.context.scene and self.context.scene.provisional:
            self.context.solve()
        else:
            self.badge_clicked()

    def badge(self) -> Badge | None:
        """Asked after each scene."""
        return None

    def badge_clicked(self) -> None:
        """Show the culprits."""
        return

    def caption(self) -> Badge | None:
        """Asked after each scene and `repaint_wanted`: what is on show, if not the document."""
        return None

    def empty_hint(self) -> str:
        """Asked at each repaint: lines for the middle of a canvas that has nothing on it."""
        return ""

    def context_menu(self, pointer: Pointer) -> Sequence[Command]:
        """What a right click there offers."""
        return ()

    def selection_menu(self) -> Sequence[Command]:
        """What a right click on the selection would offer, for the search."""
        return ()

    def paint_overlay(self, painter: QPainter, viewport: Viewport, look: Look) -> None:
        """Draw what is never exported, such as the selection, between the scene and the tool."""
        return

    def add_chart_menu(self) -> Sequence[Command]:
        """What the Plot button offers, asked at each click. A lone command runs at once."""
        return ()

    def chart_menu(self, index: int) -> Sequence[Command]:
        """What the menu of `scene.charts[index]` offers besides pinning and CSV, such as Remove."""
        return ()

    def chart_clicked(self, index: int, x: float) -> None:
        """A click or drag on a chart that does not follow time, such as at a frequency."""
        return

    @abstractmethod
    def chart_following(self, chart: Chart, before: D, after: D) -> Chart | None:
        """With the title that an edit gives it, or None if that title now means another part."""

    def _follow_edit(self) -> None:
        before, self._committed = self._committed, self.context.editor.committed
        shown = self.context.scene.charts if self.context.scene else ()
        self.context.plots.follow(lambda c: self.chart_following(c, before, self._committed), shown)
