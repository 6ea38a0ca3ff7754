"""Which rows the side panel shows, and when it looks again."""

from collections.abc import Callable, Iterator

from linkwork.model.base import Part
from linkwork.model.edits.parts import fittings_at
from linkwork.model.linkage import Linkage
from linkwork.model.parts.points import Point
from linkwork_app.editing.delay import Delay
from linkwork_app.linkage.actions import Actions
from linkwork_app.linkage.context_menu import removal_command
from linkwork_app.linkage.panels import several, world
from linkwork_app.linkage.panels.hand import HandControls
from linkwork_app.linkage.parts.base.coordinates import Coordinates
from linkwork_app.linkage.parts.base.fields import Fields
from linkwork_app.linkage.parts.base.kind import kind_of
from linkwork_app.widgets.form import Form
from linkwork_app.widgets.rows import Buttons, Heading, Note, Row

PAUSE_MS = 60  # between refreshes while things move
MOST_CONTROLS = 8
AT_ZERO = "While it plays, these are the values at time zero."


class Inspector(Form):
    """`among` puts the rows of the selection among the panel's others."""

    def __init__(self, actions: Actions, among: Callable[[list[Row]], list[Row]]) -> None:
        super().__init__()
        self._actions, self._drawing, self._among = actions, actions.drawing, among
        self._coordinates = Coordinates(self.refresh)
        self._hand = HandControls(self._drawing)
        self._soon = Delay(self, PAUSE_MS, self.refresh)
        context = self._drawing.context
        context.editor.selection_changed.connect(self.refresh)
        context.editor.history_changed.connect(self.refresh)
        for signal in (context.scene_changed, context.playback.moved, context.playback.changed):
            signal.connect(self._refresh_soon)
        self.refresh()

    def refresh(self) -> None:
        self._soon.stop()
        self._hand.collect()
        self.show_rows(self._among(list(self._own_rows())))
        if self._hand.waiting:
            self._soon.start()

    def _refresh_soon(self) -> None:
        """A drag comes first: the rows catch up whenever the mouse rests."""
        if self._drawing.editor.previewing or not self._soon.isActive():
            self._soon.start()

    def _own_rows(self) -> Iterator[Row]:
        drawing = self._drawing
        shown, selection = drawing.still.shown, drawing.editor.selection
        if selection and drawing.context.playback.playing:
            yield Note(AT_ZERO)
        if selection:
            fields = Fields(drawing, shown, selection[0], self._coordinates)
            many = len(selection) > 1
            yield from several.selection_rows(self._actions, fields) if many else self._rows(fields)
        else:
            yield from world.document_rows(drawing)
        yield from self._hand_rows(shown, selection)
        if not drawing.still.at_start:
            yield Heading("Start pose")
            yield Note("The pose shown is not the one that is saved. Edits leave that one be.")
            yield Buttons([self._actions.use_as_start, self._actions.go_to_start])

    def _rows(self, fields: Fields) -> Iterator[Row]:
        """A joint's rows are followed by those of whatever is fitted at it."""
        yield from kind_of(fields.shown, fields.part).rows(fields)
        if isinstance(fields.item, Point):
            for part in fittings_at(fields.shown, fields.name):
                yield from self._rows(fields.of(part))
                yield Buttons([removal_command(self._drawing, part, fields.name)])
            if fields.item.road:
                yield from world.travel_rows(self._drawing)

    def _hand_rows(self, shown: Linkage, selection: tuple[Part, ...]) -> Iterator[Row]:
        """The controls of the inputs that act on the selection, or with none of them all."""
        indices = [
            index
            for index, item in enumerate(shown.inputs)
            if not selection or {Part("inputs", index), *item.references()}.intersection(selection)
        ][:MOST_CONTROLS]
        if rows := [row for index in indices for row in self._hand.rows(index)]:
            yield Heading("Move by hand")
            yield from rows
            if self._drawing.context.playback.playing and not selection:
                yield Note(AT_ZERO)
