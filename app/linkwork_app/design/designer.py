"""The Design tab: its pages, and which one's results are on show."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Protocol

from PySide6.QtCore import QObject, Slot
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from linkwork_app.design.goal import Goals, Values
from linkwork_app.design.host import Host
from linkwork_app.design.optimum import OptimumPage
from linkwork_app.design.parameters import ICON, NONE_YET, Parameters
from linkwork_app.design.preview import Preview
from linkwork_app.design.runner import Findings, Runner
from linkwork_app.design.shelf import Shelf
from linkwork_app.design.sweep import SweepPage
from linkwork_app.design.tiles import Key
from linkwork_app.design.tolerance import TolerancePage
from linkwork_app.design.traces import paint_traces
from linkwork_app.editing.command import Command
from linkwork_app.scene.look import Look
from linkwork_app.scene.viewport import Viewport
from linkwork_app.widgets.controls import Segments
from linkwork_app.widgets.rows import Custom, Heading, Note, Readout, Row
from linkwork_app.widgets.side_panel import SidePanel, Tab

TITLE, ADJUST = "Design", "Adjust"
PAGES = (ADJUST, "Sweep", "Optimise", "Tolerances")


class Page(Protocol):
    runner: Runner

    def keep_up(self) -> None:
        """Start its study, if that runs by itself and is out of date."""

    def here(self) -> list[float]:
        """The document's own values of what is swept."""

    def rows(self) -> Iterator[Row]: ...


class Designer(QObject):
    """Give its `tab` to a side panel, and then `attach` that."""

    def __init__(self, host: Host[Any]) -> None:
        super().__init__(host.context)
        self._host, self._context, self._editor = host, host.context, host.context.editor
        self.parameters, self.goals = Parameters(host), Goals(host, self._values)
        self.tab = Tab(TITLE, self._rows, self._is_wanted)
        self.page = ADJUST
        self._study: Page | None = None  # on show
        self._findings = Findings()
        self._shelved = False

    def attach(self, panel: SidePanel) -> None:
        host, context = self._host, self._context
        self._panel, self.preview = panel, Preview(context)
        self.tiles, self.switch = Shelf(panel), Segments()
        self.switch.setParent(panel)
        self.switch.setProperty("tight", True)
        self.switch.hide()
        sweep = SweepPage(host, Runner(context, panel), self._values)
        self.pages: dict[str, Page] = {
            "Sweep": sweep,
            "Optimise": OptimumPage(host, Runner(context, panel), self.goals, self.parameters),
            "Tolerances": TolerancePage(host, Runner(context, panel), self.parameters),
        }
        for page in self.pages.values():
            page.runner.changed.connect(self._refresh)
        self.switch.chosen.connect(self.open)
        self.parameters.wanted.connect(partial(self.open, ADJUST))
        self.goals.wanted.connect(partial(self.open, "Optimise"))
        self.goals.trading.connect(sweep.vary)
        self.goals.trading.connect(lambda: self.open("Sweep"))
        self.tiles.pointed.connect(self._point_at)
        self.tiles.chosen.connect(self._take)
        panel.showing.connect(self._follow)

    def open(self, page: str) -> None:
        self._panel.form.finish_typing()
        if page != self.page:
            self._panel.area.verticalScrollBar().setValue(0)
        self.page = page
        self._panel.open(TITLE)

    def commands(self) -> list[Command]:
        return [
            Command(title, partial(self.open, page), "Simulate/Design", icon=icon, group="design")
            for title, page, icon in zip(
                ("Parameters", *PAGES[1:]),
                PAGES,
                (ICON, "chart-line", "target", "ruler"),
                strict=True,
            )
        ]

    def shelf(self) -> QWidget | None:
        return self.tiles if self._shelved else None

    def paint(self, painter: QPainter, viewport: Viewport, look: Look) -> bool:
        """Paint what there is of a study, and say whether that has covered the drawing."""
        if self.preview.caption:
            self.preview.paint(painter, viewport, look)
        elif self._findings.traces:
            paint_traces(painter, viewport, look, self._findings.traces)
        return bool(self.preview.caption)

    def _is_wanted(self) -> bool:
        return bool(self._editor.document.parameters or self._editor.document.goal)

    def _values(self) -> Values:
        """Those of the measures that are numbers."""
        scene, measures = self._context.scene, self._editor.document.measures
        found = scene.measured.items() if scene else ()
        return {
            name: each
            for name, each in found
            if name in measures and not (each.is_curve or each.error)
        }

    def _rows(self) -> Iterator[Row]:
        self.switch.show_options([(page, page) for page in PAGES], self.page)
        yield Custom(self.switch)
        yield from self._host.remarks()
        if not (page := self.pages.get(self.page)):
            yield from self.parameters.rows()
            if values := self._values():
                yield Heading("Measures")
                yield from (Readout(name, value.text) for name, value in values.items())
        elif self._editor.document.parameters or self.page == "Optimise":
            yield from page.rows()
        if page and not self._editor.document.parameters:
            yield Note(NONE_YET)

    @Slot()
    def _refresh(self) -> None:
        if self._panel.title == TITLE:
            self._panel.refresh()

    @Slot(str)
    def _follow(self, tab: str) -> None:
        """Results are on show only while their page is."""
        study = self.pages.get(self.page) if tab == TITLE else None
        if not (study or self._study):
            return
        if self._study not in (study, None, self.pages["Optimise"]) and self._study.runner.running:
            self._study.runner.forget()
        self._study = study
        if study:
            study.keep_up()
        before, self._findings = self._findings, study.runner.findings if study else Findings()
        tiles = study.runner.tiles if study else ()
        self.tiles.show_tiles(tiles, study.here() if study and tiles else [])
        if before.traces is not self._findings.traces:
            self._context.repaint_wanted.emit()
        if self._shelved != (shelved := bool(tiles or (study and study.runner.running))):
            self._shelved = shelved
            self._context.shelf_changed.emit()

    @Slot(object)
    def _point_at(self, key: Key | None) -> None:
        design, picture = self._findings.design, partial(self._host.picture, self._host.view())
        if key is None or design is None:
            self.preview.clear()
        else:
            self.preview.show(self._findings.label(key), lambda: picture(design(key)))

    @Slot(object)
    def _take(self, key: Key) -> None:
        self.preview.clear()
        with self._context.attempt():
            if self._study:
                self._study.runner.take(key)
