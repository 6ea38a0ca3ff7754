"""The canvas: it shows the scene, and turns the mouse and the keys into a tool's events."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QKeyCombination, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QResizeEvent

from linkwork.model import notation
from linkwork_app.editing.delay import Delay
from linkwork_app.editing.tool import Pointer
from linkwork_app.editing.workspace import Workspace
from linkwork_app.scene.painting import SMOOTH, draw_text, paint_frame, pen, point, ruled_paper
from linkwork_app.scene.scene import Scene
from linkwork_app.scene.viewport import MARGIN, Bounds, Viewport
from linkwork_app.window.zoom_view import ZoomView

SLOP = 4  # pixels that a click may wander before it is a drag
FURTHEST, CLOSEST = 1 / 200, 1000  # zooms, against the fit
LABEL_ROOM, SPARE_FOOT = 32, 10  # pixels above a point, and of a fit's lower margin
PATIENCE_MS = 50  # how long a tool's preview waits for the scene that goes with it
Button, Modifier = Qt.MouseButton, Qt.KeyboardModifier


class Canvas(ZoomView):
    """The left button works the tool. The others pan, and a right click asks for a menu."""

    used = Signal()  # the tool has had an event
    menu_wanted = Signal(object, object)  # the Pointer, and its place on the screen

    def __init__(self, workspace: Workspace[Any]) -> None:
        super().__init__()
        self.workspace, self.context = workspace, workspace.context
        self._fitted = True  # until the user zooms, pans or draws
        self._steered = False  # until the user zooms or pans
        self._playing = False
        self.covered = 0  # pixels at the top, where notices may be, which a fit keeps clear of
        self._held = Button.NoButton
        self._dragging = False
        self._pressed_at = self._last_at = QPointF()
        self._taken_key, self._cursor = "", Qt.CursorShape.ArrowCursor
        self._painted: Scene | None = None
        self._patience = Delay(self, PATIENCE_MS, self.redraw)
        self.setAccessibleName("Canvas")
        self.setMinimumSize(320, 180)
        context = self.context
        context.edits.produced.connect(self._after_event)
        context.fit_wanted.connect(self.fit)
        context.tool_changed.connect(self._drop_gesture)
        context.editor.changed.connect(self._hold_still)
        context.playback.changed.connect(self._keep_motion_in_view)
        for signal in (
            context.repaint_wanted,
            context.shown_time_changed,
            context.editor.selection_changed,
        ):
            signal.connect(self._redraw_soon)

    def fit(self) -> None:
        self._fitted, self._steered = True, False
        if scene := self.context.scene:
            view = self._fitting(scene)
            self._look_at(view.centre, view.scale)

    def keep_in_view(self) -> None:
        """Fit a motion that leaves the view, unless the user chose that view."""
        if (scene := self.context.scene) and not self._steered:
            seen, motion = self.context.viewport.bounds, scene.bounds
            if Bounds.around([seen.low, seen.high, motion.low, motion.high]) != seen:
                self.fit()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        view, scene = self.context.viewport, self.context.scene
        if not scene:
            return
        fitted = self._fitting(scene).scale
        least, most = min(FURTHEST * fitted, view.scale), max(CLOSEST * fitted, view.scale)
        fixed = view.centre if about is None else view.to_world(complex(about.x(), about.y()))
        scale = min(max(view.scale * factor, least), most)
        self._fitted, self._steered = False, True
        self._look_at(fixed + (view.centre - fixed) * view.scale / scale, scale)

    def pan(self, pixels: QPointF) -> None:
        view = self.context.viewport
        self._fitted, self._steered = False, True
        self._look_at(view.centre - complex(pixels.x(), -pixels.y()) / view.scale, view.scale)

    def paint(self, painter: QPainter) -> None:
        context = self.context
        view, look = context.viewport, context.look
        self._patience.stop()
        if not context.scene:
            painter.fillRect(self.rect(), QColor(look.theme.paper))
            return
        self._painted = context.scene
        paper = ruled_paper(view, look, self.devicePixelRatioF())
        look = replace(look, draft=self._dragging and context.editor.previewing)
        paint_frame(painter, context.scene, view, look, context.shown_time, paper)
        painter.setRenderHints(SMOOTH)
        if not self._dragging:
            lines = self.workspace.empty_hint().splitlines()
            for index, line in enumerate(lines):
                at = complex(view.width / 2, view.height / 2 + 28 * (index - (len(lines) - 1) / 2))
                draw_text(painter, at, line, look.theme.muted, size=15)
        if context.scene.unit and look.grid:
            self._paint_scale(painter, context.scene.unit)
        overlays = self.workspace.paint_overlay, context.tool.paint
        for paint in () if context.scene.inert else overlays:
            painter.save()
            paint(painter, view, look)
            painter.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event and self._fitted and self.context.scene:
            self.fit()
        elif event:
            self._look_at(self.context.viewport.centre, self.context.viewport.scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._held & event.buttons() & ~event.button():
            return
        self._held, self._dragging = event.button(), False
        self._pressed_at = self._last_at = event.position()
        if self._held == Button.LeftButton:
            double = event.type() == QEvent.Type.MouseButtonDblClick
            self._send(self.context.tool.double_click if double else self.context.tool.press, event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if event.buttons() == Button.NoButton:
            self._send(self.context.tool.hover, event)
        elif self._held != Button.NoButton:
            self._dragging |= (at - self._pressed_at).manhattanLength() > SLOP
            if self._dragging and self._held == Button.LeftButton:
                self._send(self.context.tool.drag, event)
            elif self._dragging:
                self._point_with(Qt.CursorShape.ClosedHandCursor)
                self.pan(at - self._last_at)
                self._last_at = at

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != self._held:
            return
        clicked, self._held, self._dragging = not self._dragging, Button.NoButton, False
        if event.button() == Button.LeftButton:
            self._send(self._release, event)
        elif event.button() == Button.RightButton and clicked:
            self.menu_wanted.emit(self._pointer(event), event.globalPosition().toPoint())
        else:
            self._after_event()

    def leaveEvent(self, event: QEvent) -> None:
        self.context.tool.leave()
        self.redraw()

    def event(self, event: QEvent) -> bool:
        """The tool is offered each key before the window's shortcuts are.

        The menus of macOS ask first, with an event of their own that has no time. If that is
        accepted, the real key follows, and the tool must not have had it already.
        """
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if not (event.spontaneous() or event.timestamp()):
                event.accept()
                return True
            self._taken_key = self._offer(event)
            event.setAccepted(bool(self._taken_key))
            return True
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._taken_key == _key_name(event))

    def _offer(self, event: QKeyEvent) -> str:
        key, taken = _key_name(event), True
        with self.context.attempt():
            taken = self.context.tool.key_press(key)
        if taken:
            self._after_event()
        return key if taken else ""

    def _pointer(self, event: QMouseEvent) -> Pointer:
        view, held = self.context.viewport, event.modifiers()
        return Pointer(
            view.to_world(complex(event.position().x(), event.position().y())),
            1 / view.scale,
            shift=bool(held & Modifier.ShiftModifier),
            ctrl=bool(held & Modifier.ControlModifier),
            alt=bool(held & Modifier.AltModifier),
        )

    def _send(self, handle: Callable[[Pointer], None], event: QMouseEvent) -> None:
        if self.context.scene and self.context.scene.inert:
            return
        with self.context.attempt():
            handle(self._pointer(event))
        self._after_event()

    def _release(self, pointer: Pointer) -> None:
        """A drag ends where the mouse did, however far behind its solves were."""
        self.context.edits.catch_up()
        self.context.tool.release(pointer)

    def _after_event(self) -> None:
        self._point_with(self.context.tool.cursor())
        self._redraw_soon()
        self.used.emit()

    def _point_with(self, cursor: Qt.CursorShape) -> None:
        if cursor != self._cursor:
            self._cursor = cursor
            self.viewport().setCursor(cursor)

    def _redraw_soon(self) -> None:
        """Painting now would only hold up a scene that is about to need painting itself."""
        context = self.context
        if (context.worker.busy or context.edits.busy) and context.scene and not context.stoppable:
            self._patience.arm()
        else:
            self.redraw()

    def _drop_gesture(self) -> None:
        self._held, self._dragging = Button.NoButton, False
        self._after_event()

    def _hold_still(self) -> None:
        """A drawing stays where it is under the hand. A diagram goes on fitting itself."""
        if self.context.scene and self.context.scene.unit:
            self._fitted = False

    def _keep_motion_in_view(self) -> None:
        playing = self.context.playback.playing
        started, self._playing = playing > self._playing, playing
        if started:
            self.keep_in_view()

    def show_scene(self) -> None:
        if self._fitted and self._held == Button.NoButton:
            self.fit()
        scene, painted = self.context.scene, self._painted
        if not (scene and painted and scene.looks_like(painted)):
            same_design = scene and painted and scene.document is painted.document
            if same_design and self._dragging:  # the next move's picture may bring the news along
                self._patience.arm()
            elif self._dragging:  # ahead of the plots, and of the worker's next step
                self.viewport().repaint()
            else:
                self.redraw()

    def _fitting(self, scene: Scene) -> Viewport:
        bounds, width, height = scene.bounds, self.width(), self.height()
        if not (self.covered and scene.unit):  # a diagram's bounds hold its words
            return Viewport.fitting(bounds, width, height)
        top = min(self.covered + LABEL_ROOM - min(MARGIN, height / 6), height / 3)
        view = Viewport.fitting(bounds, width, height - top + SPARE_FOOT)
        lowered = 0.5j * (top + SPARE_FOOT) / view.scale
        return replace(view, centre=view.centre + lowered, height=height)

    def _look_at(self, centre: complex, scale: float) -> None:
        view = Viewport(centre, scale, self.width(), self.height())
        if view != self.context.viewport:
            self.context.viewport = view
            self.redraw()

    def _paint_scale(self, painter: QPainter, unit: str) -> None:
        view, colour = self.context.viewport, self.context.look.theme.muted
        left = complex(18, view.height - 16.5)
        right = left + round(view.grid_step * view.scale)
        painter.setPen(pen(colour, 1))
        painter.drawPolyline([point(p) for p in (left - 4j, left, right, right - 4j)])
        draw_text(painter, right + 7 - 2j, notation.show(view.grid_step, unit), colour, -1, 11)


def _key_name(event: QKeyEvent) -> str:
    held = event.modifiers() & ~Modifier.KeypadModifier
    return QKeySequence(QKeyCombination(held, Qt.Key(event.key()))).toString()
