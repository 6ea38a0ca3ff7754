"""A document's tie to its file: saving it, and never letting unsaved work go unasked."""

import os
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtWidgets import QWidget

from linkwork import LinkworkError, save
from linkwork.formats.files import is_imported
from linkwork_app.editing.context import DocumentContext
from linkwork_app.editing.delay import Delay
from linkwork_app.widgets import dialogs
from linkwork_app.window.preferences import Preferences
from linkwork_app.window.recovery import Origin, RecoveryCopy

AUTOSAVE_MS = 1000  # after an edit


def origin_of(path: Path) -> Origin:
    return Origin(path.stem, str(path), _stamp(path))


class DocumentFile(QObject):
    """Given a `recovered` copy, the document counts as unsaved from the start."""

    changed = Signal()  # the name, or whether there is unsaved work

    def __init__(
        self,
        parent: QWidget,
        context: DocumentContext[Any],
        preferences: Preferences,
        origin: Origin,
        recovered: RecoveryCopy | None = None,
    ) -> None:
        super().__init__(parent)
        self._parent, self._context, self._preferences = parent, context, preferences
        self._saved = None if recovered else context.editor.committed
        self.recovery_copy = recovered or RecoveryCopy(preferences.folder / "unsaved")
        self.recovery_copy.failed.connect(self._warn_of_autosave)
        self._warned = False
        self._imported = os.path.realpath(origin.path) if is_imported(origin.path) else None
        self._timer = Delay(self, AUTOSAVE_MS, self.autosave)
        context.editor.history_changed.connect(self._note_edit)
        self._settle(origin)

    @property
    def unsaved(self) -> bool:
        return bool(self._context.editor.committed != self._saved)

    @property
    def path(self) -> Path | None:
        return Path(self.origin.path) if self.origin.path else None

    def save(self) -> bool:
        """Whether the document is now safe in a file."""
        path = self.path
        if not path or is_imported(path):
            return self.save_as()
        if _stamp(path) in (0, self.origin.stamp):
            return self.save_to(path)
        answer = dialogs.ask(
            self._parent,
            f"{path.name} has changed since it was opened here.",
            "Another window or program has saved it. Replacing it loses those changes.",
            "Save as…",
            "Replace",
            "Cancel",
        )
        return answer != "Cancel" and (
            self.save_to(path) if answer == "Replace" else self.save_as()
        )

    def save_as(self, kind: str = "Linkwork document", ending: str = "linkwork") -> bool:
        context = self._context
        path = dialogs.ask_to_write(self._parent, context.folder, context.name, kind, ending)
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        """A file of another program's format is only a copy, which leaves the document unsaved."""
        document = self._context.editor.committed
        try:
            if os.path.realpath(path) == self._imported:
                raise LinkworkError(f"{path} is the imported original: choose another name.")
            if is_imported(path):  # its warnings take a solve
                left_out = self._context.edits.result_of(lambda: save(document, path))
            else:
                left_out = save(document, path)
        except LinkworkError as error:
            kept = "Nothing is lost: the document is still open. Try File > Save as."
            dialogs.tell(self._parent, "The document was not saved.", [str(error), kept])
            return False
        if left_out:
            dialogs.tell(self._parent, f"{path.name} could not hold everything.", left_out, False)
        self._context.say(f"Saved {path.name}")
        if is_imported(path):
            return False
        self._saved = document
        self._settle(origin_of(path))
        self.autosave()
        return True

    def may_close(self) -> bool:
        if not self.unsaved:
            return True
        answer = dialogs.ask(
            self._parent,
            f"Save the changes to “{self.origin.name}”?",
            "They will be lost if you do not.",
            "Save",
            "Discard",
            "Cancel",
        )
        return answer == "Discard" or (answer == "Save" and self.save())

    def autosave(self) -> None:
        self._timer.stop()
        if self.unsaved:
            self.recovery_copy.keep(self._context.editor.committed, self.origin)
        else:
            self.recovery_copy.drop()

    def close(self) -> None:
        """The user has saved the document, or given it up."""
        self._timer.stop()
        self._context.editor.history_changed.disconnect(self._note_edit)
        self.recovery_copy.drop()
        self.recovery_copy.close()

    def _settle(self, origin: Origin) -> None:
        self.origin, self._context.name = origin, origin.name
        if self.path:
            self._preferences.remember(self.path)
        self._context.folder = next((path.parent for path in self._preferences.recent), Path.cwd())
        self.changed.emit()

    def _note_edit(self) -> None:
        self._timer.arm()
        self.changed.emit()

    @Slot(str)
    def _warn_of_autosave(self, cause: str) -> None:
        if not self._warned:
            self._warned = True
            self._context.say(f"Autosave failed, so save your work often. {cause}", trouble=True)


def _stamp(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0
