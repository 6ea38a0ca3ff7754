"""A study in the background, and what it has found so far."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtWidgets import QProgressBar, QWidget

from linkwork.errors import LinkworkError
from linkwork.model.document import Document
from linkwork.model.looks import dressed_as
from linkwork_app.design.tiles import Key, Tile
from linkwork_app.design.traces import Trace
from linkwork_app.editing.command import Command
from linkwork_app.editing.context import DocumentContext
from linkwork_app.widgets.rows import Buttons, Choice, Custom, Note, Row

PACE = 0.2  # seconds between one result and the next
SETS = {
    "Measures": "each measure",
    "Plots": "the plots",
    "Causes": "what matters most",
    "Scatter": "the random designs",
}


@dataclass(frozen=True, eq=False)
class Findings:
    """`tiles` come in sets by title, to go below the canvas. `traces` go on it, and `rows` beside.

    A design is known by its key in a tile. `design` solves for it, and `label` says what it is.
    `study` is the solver's own result.
    """

    progress: float = 0.0
    tiles: Mapping[str, tuple[Tile, ...]] = field(default_factory=dict)
    traces: tuple[Trace, ...] = ()
    rows: tuple[Row, ...] = ()
    design: Callable[[Key], Document] | None = None
    label: Callable[[Key], str] = str
    study: Any = None


class Runner(QObject):
    """Its findings are `current` only for the document that was studied, and those taken from it.

    Any other change of the document stops it, unless that is of a title or a colour.
    """

    changed = Signal()

    def __init__(self, context: DocumentContext[Any], parent: QWidget) -> None:
        super().__init__(context)
        self._context, self._editor = context, context.editor
        self.query: object = None
        self.trouble = ""
        self._findings = Findings()
        self._documents: list[Document] = []
        self._was_current = False
        self._chosen = ""  # of the sets of tiles
        self._bar = QProgressBar(parent)
        self._bar.hide()
        self._worker = context.add_worker()
        self._worker.produced.connect(self._show)
        self._worker.finished.connect(self.changed)
        self._editor.changed.connect(self._follow)

    @property
    def current(self) -> bool:
        return any(map(self.is_open, self._documents))

    def is_open(self, design: Document) -> bool:
        document: Document = self._editor.document
        return dressed_as(design, document) == document

    @property
    def outdated(self) -> bool:
        return bool(self._documents) and not self.current

    @property
    def running(self) -> bool:
        return self._worker.busy

    @property
    def findings(self) -> Findings:
        return self._findings if self.current else Findings()

    @property
    def tiles(self) -> tuple[Tile, ...]:
        return self.findings.tiles.get(self._shown, ())

    @property
    def _sets(self) -> list[str]:
        return [title for title, tiles in self.findings.tiles.items() if tiles]

    @property
    def _shown(self) -> str:
        return self._chosen if self._chosen in self._sets else next(iter(self._sets), "")

    def run(self, query: object, study: Callable[[Any], Iterator[Findings]]) -> None:
        """Study the document as it is. The `query` stands for what else the study depends on."""
        self._worker.cancel()
        self._study = study
        self.query, self.trouble, self._findings = query, "", Findings()
        self._documents, self._was_current = [self._editor.committed], True
        self._worker.request(_guarded(study, self._editor.committed))
        self.changed.emit()

    def keep_up(self, query: object, study: Callable[[Any], Iterator[Findings]]) -> None:
        """Run a study, unless it has been run already, or a gesture is under way."""
        if not (self._editor.previewing or (self.current and query == self.query)):
            self.run(query, study)

    def stop(self) -> None:
        self._worker.cancel()
        self.changed.emit()

    def forget(self) -> None:
        self._documents = []
        self.stop()

    def take(self, key: Key) -> None:
        """Make one of its designs the document, as one undo step."""
        findings = self.findings
        if design := findings.design:
            taken = self._context.edits.result_of(lambda: design(key))
            self._documents.append(taken)
            self._editor.commit("Take a design", dressed_as(taken, self._editor.document))

    def rows(self) -> Iterator[Row]:
        """Which tiles to show, and its progress or why it has not finished."""
        findings = self.findings
        if self._sets[1:]:
            yield Choice(
                "Show", self._shown, [(key, SETS[key]) for key in self._sets], self._choose
            )
        if self.running:
            self._bar.setValue(round(100 * findings.progress))
            yield Buttons([Command("Stop", self.stop)])
            yield Custom(self._bar)
        elif self.current and self.trouble:
            yield Note(self.trouble, "bad")
        elif self.current and findings.progress < 1:
            again = Command(
                "Start again", lambda: self.run(self.query, self._study), icon="arrow-clockwise"
            )
            yield Note(f"Stopped at {100 * findings.progress:.0f} %.", "warning", [again])

    def _choose(self, title: str) -> None:
        self._chosen = title
        self.changed.emit()

    @Slot(object)
    def _show(self, found: Findings | LinkworkError) -> None:
        if isinstance(found, LinkworkError):
            self.trouble = str(found)
        else:
            self._findings = found
        self.changed.emit()

    @Slot()
    def _follow(self) -> None:
        was, self._was_current = self._was_current, self.current
        if was != self._was_current:
            if self.running:  # it would hold up the drawing, for results that nobody could use
                self._worker.cancel()
                self.query = None
            self.changed.emit()


def _guarded(
    study: Callable[[Any], Iterator[Findings]], document: Document
) -> Iterator[Findings | LinkworkError]:
    """A refusal belongs beside the study, and must not end a gesture that has begun since."""
    try:
        yield from study(document)
    except LinkworkError as error:
        yield error
