"""Fields that report only what the user has typed, so that looking at a value never rounds it."""

from typing import Final

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit

from linkwork.errors import LinkworkError
from linkwork.model import notation

HISTORY = [QKeySequence(keys) for keys in ("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y")]


class TextField(QLineEdit):
    """Enter, or leaving the field, takes what was typed; Esc puts back what was there."""

    typed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._shown = ""
        self.editingFinished.connect(self.finish)

    def show_text(self, text: str) -> None:
        """Show a new value, unless the user is in the middle of typing one."""
        self._shown = text
        if not self.isModified() and text != self.text():
            selected = self.hasSelectedText()
            self.setText(text)
            self.setCursorPosition(0)
            if selected:
                self.selectAll()

    def finish(self) -> None:
        if self.isModified():
            text = self.text()
            self.setText(self._shown)
            self.typed.emit(text)

    def event(self, event: QEvent) -> bool:
        """Until something is typed, Undo and Redo are the document's."""
        offered = event.type() == QEvent.Type.ShortcutOverride and not self.isModified()
        if (
            offered
            and isinstance(event, QKeyEvent)
            and QKeySequence(event.keyCombination()) in HISTORY
        ):
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            # The click that follows would undo a selection made now.
            QTimer.singleShot(0, self, self._select_untouched)

    def _select_untouched(self) -> None:
        if self.hasFocus() and not self.isModified():
            self.selectAll()


class QuantityField(TextField):
    """A number in `unit`, which may be typed in any other unit of the same kind.

    The unit never changes, so that a bare number means the same every time that it is typed.
    """

    entered = Signal(float)
    refused = Signal(str)

    def __init__(self, unit: str, value: float | None = None) -> None:
        super().__init__()
        self.unit: Final = unit
        self.show_value(value)
        self.typed.connect(self._read)

    def show_value(self, value: float | None) -> None:
        self.value = value
        self.show_text("" if value is None else notation.show(value, self.unit))

    def _read(self, text: str) -> None:
        if not text.strip():
            return
        try:
            value = notation.parse(text, self.unit)
        except LinkworkError as error:
            self.refused.emit(str(error))
        else:
            self.show_value(value)
            self.entered.emit(value)
