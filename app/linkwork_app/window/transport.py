"""Play, pause, step, scrub, speed and loop."""

import math
from typing import Any

from PySide6.QtCore import QEvent, QLineF, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QProgressBar,
    QSizePolicy,
    QToolButton,
    QToolTip,
    QWidget,
)

from linkwork_app.editing.command import Command
from linkwork_app.editing.context import DocumentContext
from linkwork_app.editing.edit_worker import STOP_BUTTON
from linkwork_app.scene.look import font
from linkwork_app.scene.painting import SMOOTH, draw_text, pen
from linkwork_app.scene.scene import Timeline
from linkwork_app.widgets.controls import icon_button, tooltip
from linkwork_app.widgets.icons import icon
from linkwork_app.widgets.menus import popup

FACTORS = (0.1, 0.25, 0.5, 1, 2, 4, 10)  # of a timeline's own rate


class Scrubber(QWidget):
    """The timeline, with its limits marked, and the time in figures."""

    INSET = 10

    def __init__(self, context: DocumentContext[Any]) -> None:
        super().__init__()
        self.context, self.playback = context, context.playback
        self._resume = False
        self.setAccessibleName("Timeline")
        self.setMinimumSize(220, 32)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.playback.moved.connect(self.update)

    def across(self, time: float) -> float:
        """The pixel of a time."""
        line = self.playback.timeline
        return self.INSET + (time - line.start) / (line.duration or 1) * self._length()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line, time = self.context.look.theme, self.playback.timeline, self.playback.time
        y = self.height() / 2
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.panel))
            painter.setRenderHints(SMOOTH)
            painter.setPen(pen(theme.border, 4))
            painter.drawLine(QLineF(self.INSET, y, self.INSET + self._length(), y))
            at = complex(self.width() - 6, y)
            at -= draw_text(painter, at, f" / {clock(line.end, line)} s", theme.muted, 1)
            draw_text(painter, at, clock(time, line), theme.ink, 1)
            if not line.duration:
                return
            painter.setPen(pen(theme.accent, 4))
            painter.drawLine(QLineF(self.across(0), y, self.across(time), y))
            ticks = [(mark.at, theme.bad, 8) for mark in line.limits]
            for place, colour, reach in ticks + [(0.0, theme.muted, 5)] * (line.start < 0):
                painter.setPen(pen(colour, 2.5))
                x = self.across(line.clamp(place))
                painter.drawLine(QLineF(x, y - reach, x, y + reach))
            painter.setPen(pen(theme.accent, 2))
            painter.setBrush(QColor(theme.paper))
            painter.drawEllipse(QPointF(self.across(time), y), 6.5, 6.5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().x() <= self._length() + 2 * self.INSET:
            self._resume = self.playback.playing
            self.playback.pause()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        line, x = self.playback.timeline, event.position().x()
        time = line.start + (x - self.INSET) / self._length() * line.duration
        self.playback.seek(0.0 if abs(x - self.across(0)) < 3 else time)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._resume:
            self._resume = False
            self.playback.play()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            limits = self.playback.timeline.limits
            near = [mark.label for mark in limits if abs(self.across(mark.at) - event.x()) < 12]
            QToolTip.showText(event.globalPos(), tooltip("\n".join(near)), self)
            return True
        return super().event(event)

    def _length(self) -> float:
        figures = len(clock(self.playback.timeline.end, self.playback.timeline))
        return self.width() - 2 * self.INSET - 16 * max(figures, 5) - 28


class Transport(QFrame):
    """`extras` are further buttons for its right end."""

    def __init__(self, context: DocumentContext[Any], extras: list[QToolButton]) -> None:
        super().__init__()
        self.setObjectName("transport")
        self.context = context
        playback = context.playback
        self.play = icon_button("", "Play or pause", playback.toggle, "Space")
        self.play.setObjectName("play")
        self.play.setFixedSize(32, 32)
        self.play.setIconSize(QSize(14, 14))
        self.scrubber = Scrubber(context)
        self.speed = icon_button("", "Playback speed, against real time", self._offer_rates)
        self.speed.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.speed.setFont(font(12))
        self.speed.setMinimumSize(44, 28)
        self.loop = icon_button("", "Loop", lambda: playback.set_looping(not playback.looping))
        self.loop.setCheckable(True)
        self.progress = QProgressBar()
        self.progress.setFixedWidth(70)
        self.stop = icon_button(
            "x-circle", "Stop solving, and keep this much", context.stop_solving
        )
        self.stop.setObjectName(STOP_BUTTON)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 5, 10, 5)
        row.setSpacing(3)
        for widget in (
            icon_button("skip-back", "Go to the start", lambda: playback.seek(0.0), "Home"),
            icon_button("caret-left", "Step back", lambda: playback.step(-1), "Left"),
            self.play,
            icon_button("caret-right", "Step forward", lambda: playback.step(1), "Right"),
            self.scrubber,
            self.progress,
            self.stop,
            self.speed,
            self.loop,
            *extras,
        ):
            row.addWidget(widget)
        self._shown: object = None
        playback.changed.connect(self._refresh)
        context.scene_changed.connect(self._refresh)
        self._refresh()

    def rate_commands(self, menu: str = "") -> list[Command]:
        playback = self.context.playback
        own = playback.timeline.rate

        def command(rate: float) -> Command:
            note = "  (real time)" if rate == 1 else "  (suggested)" if rate == own else ""
            return Command(
                f"{rate:.3g}×{note}",
                lambda: playback.set_rate(None if rate == own else rate),
                menu,
                checked=lambda: playback.rate == rate,
            )

        return [command(rate) for rate in sorted({1.0, *(own * factor for factor in FACTORS)})]

    def _offer_rates(self) -> None:
        popup(self.rate_commands(), self, self.speed.mapToGlobal(self.speed.rect().bottomLeft()))

    def _refresh(self) -> None:
        playback, scene = self.context.playback, self.context.scene
        endless = self.context.solving or (scene and scene.awaits_more)
        progress = 0.0 if endless else scene.progress if scene else None
        state = playback.playing, playback.looping, playback.timeline, playback.rate, progress
        if state == self._shown:
            return
        self._shown = state
        self.scrubber.update()
        self.play.setIcon(icon("pause-fill" if playback.playing else "play-fill", "paper"))
        self.speed.setText(f"{playback.rate:.3g}×")
        self.loop.setIcon(icon("arrows-left-right" if playback.timeline.rocks else "repeat"))
        self.loop.setChecked(playback.looping)
        self.progress.setMaximum(0 if progress == 0 else 100)  # which has no end, and keeps moving
        self.progress.setValue(round(100 * (progress or 0)))
        for widget in (self.progress, self.stop):
            widget.setVisible(progress is not None)


def clock(time: float, line: Timeline) -> str:
    """A time, to a few hundredths of the timeline."""
    decimals = min(max(2 - math.floor(math.log10(line.duration or 1)), 1), 9)
    return f"{round(time, decimals) + 0.0:.{decimals}f}".replace("-", "−")
