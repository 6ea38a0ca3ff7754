"""The row of tools."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from linkwork_app.editing.command import Command
from linkwork_app.editing.context import DocumentContext
from linkwork_app.editing.tool import Tool
from linkwork_app.scene.look import text_width
from linkwork_app.widgets.controls import caption, tooltip
from linkwork_app.widgets.icons import icon
from linkwork_app.widgets.menus import popup

ICON = 24
CARET = 10
NARROWEST = 52


class ToolButton(QToolButton):
    """The button of one tool, or of a few that share it. It stands for the last of them used.

    A click on its caret, a right click, or a click while it is in use lists them all.
    """

    def __init__(self, context: DocumentContext[Any], tools: Sequence[Tool]) -> None:
        super().__init__()
        self._context, self.tools, self.tool = context, tools, tools[0]
        self.setObjectName("tool")
        self.setIconSize(QSize(ICON, ICON))
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        # As wide as the longest name, so that no button moves when another tool takes it.
        names = max(round(text_width(tool.title, 11)) + 10 for tool in tools)
        self.setFixedSize(max(names, NARROWEST + CARET * bool(tools[1:])), 48)
        self.clicked.connect(lambda: context.use_tool(self.tool.title))

    @property
    def caret(self) -> QRect:
        """Where a click lists the tools."""
        left = (self.width() + ICON) // 2 + 2
        return QRect(left, 0, self.width() - left, self.height()) if self.tools[1:] else QRect()

    def refresh(self) -> None:
        if self._context.tool in self.tools:
            self.tool = self._context.tool
        tool = self.tool
        self.setChecked(tool is self._context.tool)
        if self.accessibleName() != tool.title:
            others = ", ".join(other.title for other in self.tools if other is not tool)
            lines = [tool.title, tool.summary, others and f"Under the arrow: {others}."]
            self.setAccessibleName(tool.title)
            self.setText(caption(tool.title))
            self.setIcon(icon(tool.icon))
            self.setToolTip(tooltip("\n".join(filter(None, lines)), tool.key))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        right = event.button() == Qt.MouseButton.RightButton
        on_caret = self.caret.contains(event.position().toPoint())
        if self.tools[1:] and (right or on_caret or self.isChecked()):
            use = self._context.use_tool
            commands = [
                Command(tool.title, partial(use, tool.title), keys=(tool.key,), icon=tool.icon)
                for tool in self.tools
            ]
            popup(commands, self, self.mapToGlobal(self.rect().bottomLeft()))
        else:
            super().mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.tools[1:]:
            with QPainter(self) as painter:
                caret = icon("caret-down-bold", "accent" if self.isChecked() else "muted")
                caret.paint(painter, QRect(self.caret.left() + 2, 13, CARET, CARET))


class ToolBar(QFrame):
    """`extras` go at the right. The first of them gives up its place in a narrow window."""

    def __init__(self, context: DocumentContext[Any], extras: tuple[QWidget, QWidget]) -> None:
        super().__init__()
        self.setObjectName("tools")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._extras = extras
        own = [
            ToolButton(context, [tool, *(t for t in context.tools if t.shares == tool.title)])
            for tool in context.tools
            if not tool.shares
        ]
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 3, 14, 5)
        row.setSpacing(1)
        groups = [list(group) for _, group in groupby(own, lambda button: button.tool.group)]
        for before, group in pairwise([[], *groups]):
            if before and (before[1:] or group[1:]):
                row.addSpacing(4)
                row.addWidget(_divider())
                row.addSpacing(4)
            for button in group:
                row.addWidget(button)
                context.tool_changed.connect(button.refresh)
                button.refresh()
        self._tools_width = row.sizeHint().width()
        row.addStretch()
        for extra in extras:
            row.addSpacing(7)
            row.addWidget(extra)

    def resizeEvent(self, event: QResizeEvent) -> None:
        extras = sum(extra.sizeHint().width() + 8 for extra in self._extras)
        self._extras[0].setHidden(self._tools_width + extras > self.width())


def _divider() -> QFrame:
    divider = QFrame()
    divider.setObjectName("divider")
    divider.setFixedSize(1, 28)
    return divider
