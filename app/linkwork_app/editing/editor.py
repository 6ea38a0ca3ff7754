"""The open document, its selection and its history."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from linkwork.model.base import Part
from linkwork.model.linkage import Linkage
from linkwork.model.parameters import without_strays
from linkwork.model.vibration import Vibration

D = TypeVar("D", Linkage, Vibration)
Selection = tuple[Part, ...]


class Editor(QObject, Generic[D]):
    """Undo is a stack of documents. A gesture is any number of previews, then a commit or a cancel.

    `document` is what is shown, and `committed` what it was before the gesture in progress.
    """

    changed = Signal()  # of `document`: a preview, commit, cancel, undo or redo
    history_changed = Signal()  # of `committed`
    selection_changed = Signal()

    def __init__(self, document: D) -> None:
        super().__init__()
        self.document: D = document
        self.committed: D = document
        self.selection: Selection = ()
        self._done: list[tuple[str, D, Selection]] = []
        self._undone: list[tuple[str, D, Selection]] = []
        self._merging: str | None = None

    @property
    def previewing(self) -> bool:
        return self.document is not self.committed

    @property
    def undo_label(self) -> str | None:
        return self._done[-1][0] if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1][0] if self._undone else None

    def preview(self, document: D) -> None:
        """Show and solve a document without recording it."""
        self._show(document, self.selection)

    def cancel(self) -> None:
        """Drop the preview."""
        self._show(self.committed, self.selection)

    def commit(
        self,
        label: str,
        document: D | None = None,
        select: Iterable[Part] | None = None,
        merge: bool = False,
        always: bool = False,
    ) -> None:
        """Record a document, by default the preview, as one undo step labelled as "Move joint".

        An unchanged document is no step. With `merge`, a run of one label, as of nudges, is one.
        With `always`, an equal copy is a step too: its workspace tells the two apart.
        """
        document = without_strays(self.document if document is None else document)
        differs = always or document != self.committed
        if differs:
            if not (merge and self._merging == label):
                self._done.append((label, self.committed, self.selection))
            self._undone.clear()
            self.committed = document
        self._show(self.committed, self.selection if select is None else select)
        if differs:
            self._merging = label if merge else None
            self.history_changed.emit()

    def select(self, parts: Iterable[Part]) -> None:
        """Replace the selection, which keeps its order and only ever holds parts that exist."""
        self._show(self.document, parts)

    def undo(self) -> None:
        self._travel(self._done, self._undone)

    def redo(self) -> None:
        self._travel(self._undone, self._done)

    def _travel(
        self, source: list[tuple[str, D, Selection]], sink: list[tuple[str, D, Selection]]
    ) -> None:
        if source:
            label, document, selection = source.pop()
            sink.append((label, self.committed, self.selection))
            self.committed, self._merging = document, None
            self._show(document, selection)
            self.history_changed.emit()

    def _show(self, document: D, parts: Iterable[Part]) -> None:
        before = self.document, self.selection
        self.document = document
        self.selection = tuple(part for part in dict.fromkeys(parts) if self._holds(part))
        if document is not before[0]:
            self.changed.emit()
        if self.selection != before[1]:
            self._merging = None
            self.selection_changed.emit()

    def _holds(self, part: Part) -> bool:
        """A part that is no entry of a collection, such as the road, is always there."""
        held = getattr(self.document, part.kind, None)
        if isinstance(held, tuple):
            return part.key in range(len(held))
        return not isinstance(held, dict) or part.key in held
