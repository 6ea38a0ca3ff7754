"""The pages of the studies, and the results of the one that is open, on the canvas and below it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from linkwork.model.looks import dressed_as
from linkwork_app.design.goal import Goals, Values
from linkwork_app.design.host import Host
from linkwork_app.design.optimum import OptimumPage
from linkwork_app.design.parameters import Parameters
from linkwork_app.design.preview import DesignPreview
from linkwork_app.design.runner import Findings, Runner
from linkwork_app.design.shelf import Shelf
from linkwork_app.design.sweep import SweepPage
from linkwork_app.design.tiles import Key
from linkwork_app.design.tolerance import TolerancePage
from linkwork_app.design.traces import paint_traces
from linkwork_app.scene.look import Look
from linkwork_app.scene.viewport import Viewport
from linkwork_app.widgets.rows import Row


class StudyPage(Protocol):
    runner: Runner

    def keep_up(self) -> None:
        """Start its study, if that runs by itself and is out of date."""

    def here(self) -> list[float]:
        """The document's own values of what is swept."""

    def rows(self) -> Iterator[Row]: ...


class Studies(QObject):
    """`shelved` says whether the `shelf` has anything to show."""

    changed = Signal()

    def __init__(
        self,
        host: Host[Any],
        parent: QWidget,
        parameters: Parameters,
        goals: Goals,
        values: Callable[[], Values],
    ) -> None:
        super().__init__(context := host.context)
        self._host, self._context = host, context
        self.shelf, self.preview, self.shelved = Shelf(parent), DesignPreview(context), False
        self.sweep = SweepPage(host, Runner(context, parent), values)
        self._optimum = OptimumPage(host, Runner(context, parent), goals, parameters)
        tolerances = TolerancePage(host, Runner(context, parent), parameters)
        self.pages: dict[str, StudyPage] = {
            "Sweep": self.sweep,
            "Optimise": self._optimum,
            "Tolerances": tolerances,
        }
        self._page: StudyPage | None = None
        self._findings = Findings()
        for page in self.pages.values():
            page.runner.changed.connect(self.changed)
        self.shelf.pointed.connect(self._point_at)
        self.shelf.chosen.connect(self._take)

    def show(self, title: str) -> None:
        """Show the results of one page, or for any other title of none."""
        left, self._page = self._page, (page := self.pages.get(title))
        if left and left is not page:
            self.shelf.point_at(None)
            if left is not self._optimum and left.runner.running:
                left.runner.forget()  # it starts again by itself
        if page:
            page.keep_up()
        before, self._findings = self._findings, page.runner.findings if page else Findings()
        tiles = page.runner.tiles if page else ()
        self.shelf.show_tiles(tiles, page.here() if page and tiles else [])
        if before.traces is not self._findings.traces:
            self._context.repaint_wanted.emit()
        if self.shelved != (shelved := bool(tiles or (page and page.runner.running))):
            self.shelved = shelved
            self._context.shelf_changed.emit()

    def paint(self, painter: QPainter, viewport: Viewport, look: Look) -> bool:
        """Paint over the drawing, and say whether that has covered it."""
        if self.preview.caption:
            self.preview.paint(painter, viewport, look)
        elif self._findings.traces:
            paint_traces(painter, viewport, look, self._findings.traces)
        return bool(self.preview.caption)

    @Slot(object)
    def _point_at(self, key: Key | None) -> None:
        design, picture = self._findings.design, partial(self._host.picture, self._host.view())
        looks = self._context.editor.document
        if key is None or design is None:
            self.preview.clear()
        else:
            self.preview.show(
                self._findings.label(key), lambda: picture(dressed_as(design(key), looks))
            )

    @Slot(object)
    def _take(self, key: Key) -> None:
        self.preview.clear()
        with self._context.attempt():
            if self._page:
                self._page.runner.take(key)
