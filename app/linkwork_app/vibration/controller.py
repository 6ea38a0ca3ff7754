"""What the tools, the panel and the commands of the workbench share."""

from dataclasses import replace
from typing import Any

from msgspec import structs
from PySide6.QtCore import QObject, Signal, Slot

from linkwork.model.base import Part
from linkwork.model.edits import vibration_edits as edits
from linkwork.model.road import Measured, Road
from linkwork.model.vibration import Vibration
from linkwork_app.editing.context import DocumentContext
from linkwork_app.editing.tool import Pointer
from linkwork_app.vibration.renaming import options_following
from linkwork_app.vibration.view.mode_sheet import SideBySide
from linkwork_app.vibration.view.options import Options
from linkwork_app.vibration.view.plots import MOST_CURVES, usual_plots
from linkwork_app.vibration.view.scene import VibrationScene

REACH = 5  # pixels


class VibrationController(QObject):
    """A context, and the options with which it is watched."""

    field_wanted = Signal(str)  # the label of a row of the panel to type in

    def __init__(self, context: DocumentContext[Vibration]) -> None:
        super().__init__()
        self.context, self.editor = context, context.editor
        self.options = Options()
        self._usual_plots, self._watched = self.options.plots, self.editor.document
        self.editor.selection_changed.connect(self._plot_selection)

    @property
    def document(self) -> Vibration:
        return self.editor.document

    @property
    def scene(self) -> VibrationScene | None:
        return self.context.scene if isinstance(self.context.scene, VibrationScene) else None

    def watch(self, **changes: Any) -> None:
        """Change some options."""
        if (options := replace(self.options, **changes)) != self.options:
            self.options = options
            self.context.solve()

    def options_for(self, document: Vibration) -> Options:
        """The options, less a pull on a mass that the document no longer has. Until the user has
        chosen plots, they suit the document.
        """
        self.options = options_following(self.options, self._watched, document)
        self._watched = document
        before, self._usual_plots = self._usual_plots, usual_plots(document)
        if self.options.plots == before:
            self.options = replace(self.options, plots=self._usual_plots)
        if self.options.view == "spectra" and not document.ground:
            self.options = replace(self.options, view="ride")
        options = self.options
        if options.pull and options.pull[0] not in document.masses:
            view = "ride" if options.view == "release" else options.view
            self.options = replace(options, view=view, pull=None)
        return self.options

    def play(self, **changes: Any) -> None:
        """Change some options, and set the result moving."""
        self.watch(**changes)
        self.context.playback.play()

    def change(self, label: str, **values: Any) -> None:
        """Set some of the document's own values, as one undo step."""
        self.editor.commit(label, structs.replace(self.editor.committed, **values))

    def change_part(self, label: str, part: Part, **values: Any) -> None:
        """Set some values of a mass, a spring or a force, as one undo step."""
        document = self.editor.committed
        old = getattr(document, part.kind)[part.key]
        self.editor.commit(label, edits.put(document, part, structs.replace(old, **values)))

    def delete(self) -> None:
        self.editor.commit("Delete", edits.delete(self.document, self.editor.selection), select=())

    def set_road(self, road: Road | None) -> None:
        """Another kind of road needs a run of another length, and a model that moves along it."""
        document = self.editor.committed
        if type(road) is type(document.road) and not isinstance(road, Measured):
            self.change("Set road", road=road)
        else:
            self.change(
                "Set road", road=road, duration=None, speed=document.speed or edits.FIRST_SPEED
            )

    def start_from_rest(self) -> None:
        self.editor.commit("Start from rest", edits.at_rest(self.document))

    def rises(self) -> dict[str, float]:
        """How far above its rest each mass is drawn just now."""
        return self.scene.rises(self.context.playback.time) if self.scene else {}

    def part_at(self, pointer: Pointer) -> Part | None:
        """The part under the pointer. While the picture is of another document there is none."""
        scene = self.scene
        if not scene or isinstance(scene, SideBySide):
            return None
        part = scene.layout.part_at(pointer.at, self.rises(), REACH * pointer.pixel)
        return part if part and self._is_current(part, scene.layout.document) else None

    def offset_at(self, end: str, place: complex) -> float:
        """How far ahead of a mass's centre a place is, if it pitches."""
        return self.scene.layout.offset_at(end, place) if self.scene else 0.0

    def mass_at(self, pointer: Pointer) -> str | None:
        part = self.part_at(pointer)
        return str(part.key) if part and part.kind == "masses" else None

    @Slot()
    def _plot_selection(self) -> None:
        names = tuple(
            str(part.key) for part in self.editor.selection if part.kind in ("masses", "points")
        )
        if len(self.document.masses) + len(self.document.points) > MOST_CURVES:
            self.watch(plotted=names)

    def _is_current(self, part: Part, drawn: Vibration) -> bool:
        if part.kind in ("masses", "points"):
            return self.document.has(part)
        if part.kind == "forces":
            return drawn.forces == self.document.forces
        return len(drawn.springs) == len(self.document.springs)
