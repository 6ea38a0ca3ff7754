"""Cut, copy, paste and duplicate. The clipboard holds the text of a .linkwork file."""

from contextlib import suppress

from PySide6.QtGui import QGuiApplication

from linkwork.errors import LinkworkError
from linkwork.formats import native
from linkwork.model.edits import copying, placing
from linkwork.model.linkage import Linkage
from linkwork_app.linkage.arranging import places_of
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.picking import in_view
from linkwork_app.scene.viewport import Bounds


def copy(drawing: Drawing) -> None:
    QGuiApplication.clipboard().setText(native.dumps(_selected(drawing)).decode())


def paste(drawing: Drawing, at: complex | None = None) -> None:
    piece = None
    with suppress(LinkworkError):
        piece = native.loads(QGuiApplication.clipboard().text().encode(errors="replace"))
    if not isinstance(piece, Linkage):
        raise LinkworkError("The clipboard holds no parts of a linkage: copy some first.")
    _insert(drawing, "Paste", piece, at)


def duplicate(drawing: Drawing) -> None:
    _insert(drawing, "Duplicate", _selected(drawing), None)


def _selected(drawing: Drawing) -> Linkage:
    return copying.extract(drawing.still.shown, drawing.editor.selection)


def _insert(drawing: Drawing, label: str, piece: Linkage, at: complex | None) -> None:
    """With no place given, parts keep their own if that is in view, clear of their originals."""
    before, viewport = drawing.still, drawing.context.viewport
    piece = placing.converted(piece, before.shown.units)
    places = places_of(piece, [part for part, _ in piece.parts()])
    centre = Bounds.around(places).centre
    if at is None:
        at = centre if in_view(viewport, centre) else viewport.centre
    shift = at - centre
    taken = [before.shown.at(name) for name in before.shown.points]
    while places and any(abs(places[0] + shift - other) * viewport.scale < 1 for other in taken):
        shift += (1 - 1j) * viewport.grid_step
    edited, added = copying.paste(before.shown, piece, shift)
    drawing.context.use_tool("Select")
    drawing.commit(label, before.showing(edited), added)
    if not all(in_view(viewport, place + shift) for place in places):
        drawing.context.fit_wanted.emit()
