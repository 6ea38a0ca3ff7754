"""The editor's cells, which are worked like a spreadsheet's."""

from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from linkwork_app.scene.look import font
from linkwork_app.widgets.fields import TextField
from linkwork_app.widgets.icons import icon
from linkwork_app.widgets.style import current_theme
from linkwork_app.widgets.tables.entries import Entries

Index = QModelIndex | QPersistentModelIndex
Role, Key, Align = Qt.ItemDataRole, Qt.Key, Qt.AlignmentFlag
LINE = 23  # pixels
MOST_LINES = 7  # that it asks for room for
ARROWS = (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Home, Key.Key_End)
ENTER = (Key.Key_Return, Key.Key_Enter, Key.Key_F2)


class Grid(QTableView):
    """It changes nothing itself. `faulty` is the line that is shown as wrong."""

    typed = Signal(int, int, str)
    choosing = Signal(int, int)  # a cell that has choices wants them offered

    def __init__(self, entries: Entries) -> None:
        super().__init__()
        self.entries, self.faulty = entries, -1
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setItemDelegate(_Typing(self))
        self.setFont(font(12))
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabKeyNavigation(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setHighlightSections(False)
            header.setMinimumSectionSize(16)
        self.verticalHeader().setDefaultSectionSize(LINE)
        self.horizontalHeader().setFixedHeight(LINE + 2)
        self.clicked.connect(self._offer)

    @property
    def lines(self) -> list[int]:
        """Those that are selected."""
        spans: Any = self.selectionModel().selection()
        return sorted({line for span in spans for line in range(span.top(), span.bottom() + 1)})

    def show_entries(self, entries: Entries, faulty: int = -1) -> None:
        self.faulty, current = faulty, self.currentIndex()
        if (len(entries.row.value), entries.headings()) == self._cells.shape:
            self.entries = entries
            self.viewport().update()
            return
        line, column = current.row(), current.column()
        self._cells.beginResetModel()
        self.entries = entries
        self._cells.shape = len(entries.row.value), entries.headings()
        self._cells.endResetModel()
        if line >= 0:
            self.choose(min(line, len(entries.row.value) - 1), column)
        self.updateGeometry()

    def choose(self, line: int, column: int | None = None) -> None:
        column = self.currentIndex().column() if column is None else column
        self.setCurrentIndex(self._cells.index(line, column if column >= 0 else 1))

    def sizeHint(self) -> QSize:
        lines = self._cells.shape[0]
        return QSize(280, 6 + round(LINE * (1 + min(lines, MOST_LINES + 0.5))))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        shares = self.entries.widths
        for column, share in enumerate(shares):
            self.setColumnWidth(column, self.viewport().width() * share // sum(shares))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Until it is clicked, the wheel is left to scroll the panel."""
        super().wheelEvent(event) if self.hasFocus() else event.ignore()

    def event(self, event: QEvent) -> bool:
        """Arrows and digits work the cells, and not the playback or the tools."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            numeral = plain and event.text() and event.text() in "0123456789+-.,"
            if numeral or event.key() in ARROWS + ENTER or event.text() == "\x01":  # Ctrl+A
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif self.state() != QTableView.State.EditingState and self.currentIndex().isValid():
            self._offer(self.currentIndex()) or self.edit(self.currentIndex())

    def _offer(self, index: Index) -> bool:
        has_choices = bool(self.entries.choices(index.row(), index.column()))
        if has_choices and not QApplication.keyboardModifiers():
            self.choosing.emit(index.row(), index.column())
        return has_choices


class _Cells(QAbstractTableModel):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self.shape: tuple[int, list[str]] = 0, []

    def rowCount(self, parent: Index | None = None) -> int:
        return self.shape[0]

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.shape[1])

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        grid: Any = self.parent()
        if role in (Role.DisplayRole, Role.EditRole):
            return grid.entries.text(index.row(), index.column())
        if role == Role.TextAlignmentRole:
            return self._alignment(index.column())
        if role == Role.ForegroundRole and index.row() == grid.faulty:
            return QColor(current_theme().bad)
        return None

    def headerData(
        self, at: int, direction: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        across = direction == Qt.Orientation.Horizontal
        if role == Role.TextAlignmentRole:
            return self._alignment(at) if across else Align.AlignCenter
        if role == Role.DisplayRole:
            return self.shape[1][at] if across else str(at + 1)
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags if self._is_words(index.column()) else flags | Qt.ItemFlag.ItemIsEditable

    def _is_words(self, column: int) -> bool:
        """The last two columns hold numbers."""
        return column < len(self.shape[1]) - 2

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return Align.AlignVCenter | (
            Align.AlignLeft if self._is_words(column) else Align.AlignRight
        )


class _Typing(QStyledItemDelegate):
    """Cells are typed in like any other field: what is only looked at is not rounded."""

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        """A cell that cannot be typed in shows that it has choices."""
        option.state &= ~QStyle.StateFlag.State_HasFocus
        super().paint(painter, option, index)
        if not index.flags() & Qt.ItemFlag.ItemIsEditable:
            middle = option.rect.center().y()
            icon("caret-down", "muted").paint(painter, option.rect.right() - 10, middle - 4, 10, 10)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field, line, column = TextField(), index.row(), index.column()
        grid: Any = self.parent()
        field.setParent(parent)
        field.setObjectName("cell")
        field.setAlignment(Align.AlignRight)
        field.typed.connect(lambda text: grid.typed.emit(line, column, text))
        return field

    def setEditorData(self, editor: Any, index: Index) -> None:
        editor.show_text(index.data())
        editor.selectAll()

    def setModelData(self, editor: Any, model: QAbstractItemModel, index: Index) -> None:
        editor.finish()

    def eventFilter(self, editor: Any, event: QEvent) -> bool:
        """Enter goes down a line, and Esc takes nothing."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            grid: Any = self.parent()
            if event.key() == Key.Key_Escape:
                editor.setModified(False)
            elif event.key() in ENTER:
                editor.finish()
                self.closeEditor.emit(editor)
                grid.choose(min(grid.currentIndex().row() + 1, grid.model().rowCount() - 1))
                return True
        return super().eventFilter(editor, event)
