"""The background picture: choosing its file, and placing it."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QBuffer, QByteArray
from PySide6.QtGui import QImageReader

from linkwork import limits
from linkwork.errors import LinkworkError
from linkwork.model.background import Background
from linkwork.model.edits.parts import xy
from linkwork.model.linkage import Linkage
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.widgets.dialogs import ask_to_read, document_window

PICTURES = "Pictures (*.png *.jpg *.jpeg *.bmp *.gif *.webp)"
FILLS = 0.8  # of the view, when first placed


def choose_picture(drawing: Drawing) -> None:
    """Ask for a file, and put it behind the drawing."""
    if path := ask_to_read(document_window(), drawing.context.folder, [PICTURES]):
        load_picture(drawing, path)
        drawing.context.use_tool("Picture")


def load_picture(drawing: Drawing, path: Path) -> None:
    """Store a picture in the document, filling most of the view."""
    try:
        limits.require_at_most(path.stat().st_size, limits.BACKGROUND_BYTES, "bytes of picture")
        content = path.read_bytes()
    except OSError as error:
        raise LinkworkError(f"{path.name} cannot be read: {error.strerror}.") from error
    buffer = QBuffer()
    buffer.setData(QByteArray(content))
    reader = QImageReader(buffer)
    size = reader.size()
    limits.require_at_most(size.width() * size.height(), limits.PICTURE_PIXELS, "pixels")
    if reader.read().isNull():
        raise LinkworkError(f"{path.name} is not a picture that can be read: use PNG or JPEG.")
    view = drawing.context.viewport
    pixel = FILLS * min(view.width / size.width(), view.height / size.height()) / view.scale
    picture = Background(content, xy(view.centre), pixel)
    drawing.amend("Add picture", lambda document: replace(document, background=picture), [])


def with_picture(document: Linkage, **fields: object) -> Linkage:
    """Set fields of the document's picture."""
    assert document.background
    return replace(document, background=replace(document.background, **fields))
