"""The pictures of docs/first-linkage.md and docs/editor.md: the canvas, caught mid-gesture."""

from pathlib import Path

from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from linkwork.model.linkage import Linkage
from linkwork_app.editing.tool import Pointer
from linkwork_app.kinds import workspace_for
from linkwork_app.scene.painting import SMOOTH, paint_frame
from linkwork_app.scene.viewport import Viewport

IMAGES = Path(__file__).parents[1] / "images"
VIEW, SCALE = Viewport(35 + 22j, 3.4, 500, 360), 1.5

application = QApplication([])
workspace = workspace_for(Linkage("mm"))
context = workspace.context
context.viewport = VIEW


def use(tool, *places, let_go=True):
    """Click at one place, or drag between two."""
    start, end = (Pointer(complex(at), 1 / VIEW.scale) for at in (places[0], places[-1]))
    context.use_tool(tool)
    context.tool.press(start)
    if start != end:
        context.tool.drag(end)
    if let_go:
        context.tool.release(end)
    while context.busy:
        application.processEvents()


def draw(image, half):
    with QPainter(image) as painter:
        painter.scale(SCALE, SCALE)
        painter.translate(half * VIEW.width, 0)
        paint_frame(painter, context.scene, VIEW, context.look, 0.0)
        painter.setRenderHints(SMOOTH)
        workspace.paint_overlay(painter, VIEW, context.look)
        context.tool.paint(painter, VIEW, context.look)


def sheet():
    size = round(2 * VIEW.width * SCALE), round(VIEW.height * SCALE)
    return QImage(*size, QImage.Format.Format_RGB32)


first, editor = sheet(), sheet()
use("Link", -10, 20j)
use("Link", 20j, 60 + 40j)
use("Link", 60 + 40j, 60, let_go=False)
draw(first, 0)
use("Link", 60 + 40j, 60)
for tool, place in (("Anchor", -10), ("Anchor", 60), ("Motor", -10), ("Trace", 30 + 30j)):
    use(tool, place)
use("Select", 30 + 30j, 20 + 50j)
use("Select", 90 + 60j)
draw(first, 1)
first.save(str(IMAGES / "first-linkage.png"))

use("Link", 100, 100 + 30j)
use("Select", 100 + 30j, 60 + 20j, let_go=False)
draw(editor, 0)
context.cancel_gesture()
context.editor.undo()
use("Select", -30 - 20j, 70 + 60j)
draw(editor, 1)
editor.save(str(IMAGES / "editor.png"))
context.close()
