"""The row of tools."""

from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from linkwork_app.editing.context import DocumentContext
from linkwork_app.editing.tool import Tool
from linkwork_app.scene.look import text_width
from linkwork_app.widgets.controls import caption, icon_button, tooltip

BARE = 32  # the width of a button without its name


class ToolBar(QFrame):
    """Each tool has its name under its icon, if there is room.

    `extras` go at the right. The first of them gives up its place to keep the names.
    """

    def __init__(self, context: DocumentContext[Any], extras: tuple[QWidget, QWidget]) -> None:
        super().__init__()
        self.setObjectName("tools")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.context, self._extras = context, extras
        self.buttons = {tool.title: self._button(tool) for tool in context.tools}
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 3, 14, 5)
        row.setSpacing(1)
        for before, tool in zip((context.tools[0], *context.tools), context.tools, strict=False):
            if tool.group != before.group:
                divider = QFrame()
                divider.setObjectName("divider")
                divider.setFixedSize(1, 28)
                row.addSpacing(4)
                row.addWidget(divider)
                row.addSpacing(4)
            row.addWidget(self.buttons[tool.title])
        row.addStretch()
        for extra in extras:
            row.addSpacing(7)
            row.addWidget(extra)
        context.tool_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        widths = {title: max(round(text_width(title, 11)) + 12, 46) for title in self.buttons}
        groups = len({tool.group for tool in self.context.tools})
        needed = sum(widths.values()) + len(widths) + 10 * groups + 20
        spare, last = (extra.sizeHint().width() + 8 for extra in self._extras)
        named = needed + last <= self.width()
        self._extras[0].setHidden(named and needed + last + spare > self.width())
        styles = Qt.ToolButtonStyle
        for title, button in self.buttons.items():
            button.setToolButtonStyle(
                styles.ToolButtonTextUnderIcon if named else styles.ToolButtonIconOnly
            )
            button.setFixedSize(widths[title] if named else BARE, 48 if named else 36)

    def _button(self, tool: Tool) -> QToolButton:
        button = icon_button(tool.icon, tool.title, lambda: self.context.use_tool(tool.title))
        button.setObjectName("tool")
        button.setText(caption(tool.title))
        button.setToolTip(tooltip(f"{tool.title}\n{tool.summary}".strip(), tool.key))
        button.setIconSize(QSize(24, 24))
        button.setCheckable(True)
        return button

    def _refresh(self) -> None:
        for title, button in self.buttons.items():
            button.setChecked(title == self.context.tool.title)
