"""What floats over the canvas: the badge, the workspace's controls and passing messages."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from linkwork_app.editing.delay import Delay
from linkwork_app.editing.workspace import Badge, Workspace
from linkwork_app.widgets.controls import label, set_role, tooltip
from linkwork_app.widgets.icons import icon

MARGIN = 12
SYMBOLS = {"good": "check-bold", "warning": "warning-bold", "bad": "x-circle-bold"}


class BadgeView(QFrame):
    """A sentence with a symbol, so that its level never rests on colour alone."""

    clicked = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("badge")
        self.badge: Badge | None = None
        self._symbol, self._text = label(), label(wrap=True)
        row = QHBoxLayout(self)
        row.setContentsMargins(11, 6, 13, 6)
        row.setSpacing(7)
        row.addWidget(self._symbol)
        row.addWidget(self._text, 1)
        self.hide()

    def show_badge(self, badge: Badge | None) -> None:
        self.badge = badge
        self.setVisible(badge is not None)
        if badge:
            symbol = icon(SYMBOLS.get(badge.level, "info-bold"), badge.level)
            self._symbol.setPixmap(symbol.pixmap(14, 14))
            self._text.setText(badge.text)
            self.setToolTip(tooltip(badge.detail))
            set_role(self, badge.level)
            set_role(self._text, badge.level)

    def fit(self, room: int) -> None:
        """Take one line if there is room, or else wrap."""
        lines = self._text.text().split("\n")
        width = min(max(map(self._text.fontMetrics().horizontalAdvance, lines)) + 52, room)
        self.resize(width, max(self.heightForWidth(width), 30))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class Badges(QObject):
    """Keeps them in their places. They are not in a layout, so the canvas between them is free."""

    def __init__(self, canvas: QWidget, workspace: Workspace[Any]) -> None:
        super().__init__(canvas)
        self._canvas, self._workspace = canvas, workspace
        self.badge, self.message = BadgeView(canvas), BadgeView(canvas)
        self.badge.setCursor(Qt.CursorShape.PointingHandCursor)
        self.badge.clicked.connect(self._show_culprits)
        self.message.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = Delay(self, 0, self.message.hide)
        self.controls = workspace.toolbar()
        if self.controls:
            self.controls.setParent(canvas)
            self.controls.installEventFilter(self)
            self.controls.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.badge.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        canvas.installEventFilter(self)
        workspace.context.scene_changed.connect(self._show_badge)
        workspace.context.said.connect(self._say)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._place()
        return False

    def restyle(self) -> None:
        self.badge.show_badge(self.badge.badge)

    def _show_badge(self) -> None:
        badge = self._workspace.status()
        if badge != self.badge.badge:
            self.badge.show_badge(badge)
            self._place()

    def _show_culprits(self) -> None:
        with self._workspace.context.attempt():
            self._workspace.status_clicked()
        self._workspace.context.repaint_wanted.emit()

    def _say(self, text: str, trouble: bool) -> None:
        self.message.show_badge(Badge(text, "warning" if trouble else "muted") if text else None)
        self._timer.start(2000 + 60 * len(text))
        self._place()

    def _place(self) -> None:
        width, height = self._canvas.width(), self._canvas.height()
        room, top = width - 2 * MARGIN, MARGIN
        if self.controls and not self.controls.isHidden():
            self.controls.resize(self.controls.sizeHint())
            self.controls.move(width - MARGIN - self.controls.width(), MARGIN)
            if room - self.controls.width() > 280:
                room -= self.controls.width() + MARGIN
            else:
                top += self.controls.height() + 8
        self.badge.fit(room)
        self.badge.move(MARGIN, top)
        self.message.fit(min(width - 2 * MARGIN, 640))
        self.message.move((width - self.message.width()) // 2, height - 16 - self.message.height())
