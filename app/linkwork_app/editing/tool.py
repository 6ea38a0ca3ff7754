"""Tools are small state machines, fed events that need no window."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from linkwork_app.scene.look import Look
from linkwork_app.scene.viewport import Viewport


@dataclass(frozen=True)
class Pointer:
    """The mouse, `at` a place of the world, where one pixel is `pixel` world units long."""

    at: complex
    pixel: float = 1.0
    shift: bool = False
    ctrl: bool = False
    alt: bool = False


class Tool:
    """A way of using the left button. This one does nothing: override what is needed.

    After each event the canvas repaints and asks again for the hint and the cursor. If an event
    raises a LinkworkError, the gesture is cancelled and the message shown.
    """

    title = ""  # on its button, so keep it short; `use_tool` takes it
    key = ""
    icon = ""
    group = ""  # a line divides neighbours of different groups
    shares = ""  # the title of the tool whose button it shares, if it has none of its own
    summary = ""  # its tooltip

    def hint(self) -> str:
        """What the next click or key will do."""
        return self.summary

    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor

    def hover(self, pointer: Pointer) -> None:
        """The mouse moved with the button up."""

    def press(self, pointer: Pointer) -> None:
        """The button went down."""

    def drag(self, pointer: Pointer) -> None:
        """The mouse moved with the button down, having once gone a few pixels from the press."""

    def release(self, pointer: Pointer) -> None:
        """The button came up. With no drag since the press, that was a click."""

    def double_click(self, pointer: Pointer) -> None:
        """Comes in place of the second press, and a release follows."""
        self.press(pointer)

    def leave(self) -> None:
        """The mouse left the canvas."""

    def key_press(self, key: str) -> bool:
        """Offered each key, as "Return" or "Shift+Left", before the menus. True takes it."""
        return False

    def cancel(self) -> bool:
        """Forget the gesture in progress, and say whether there was one.

        Called on Esc, on a change of tool, and before a command that may edit. The caller drops the
        editor's preview, and sends no more of that gesture's drags, nor its release.
        """
        return False

    def paint(self, painter: QPainter, viewport: Viewport, look: Look) -> None:
        """Draw previews and guides over the scene, in pixels."""
