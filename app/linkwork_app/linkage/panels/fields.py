"""Rows that are bound to the fields of one part."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from linkwork.model.base import Part
from linkwork.model.edits.naming import rename
from linkwork.model.edits.parts import change, record
from linkwork.model.linkage import Linkage
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.widgets.rows import Choice, Number, Swatches, Text, Toggle


@dataclass(frozen=True)
class Fields:
    """`shown` is the pose that places are read from, and typed into."""

    drawing: Drawing
    shown: Linkage
    part: Part

    @property
    def item(self) -> Any:
        """The part as the document has it."""
        return record(self.drawing.editor.document, self.part)

    @property
    def name(self) -> str:
        return str(self.part.key)

    def of(self, part: Part) -> "Fields":
        return Fields(self.drawing, self.shown, part)

    def set(self, **fields: object) -> None:
        """Set fields that are the same in every pose."""
        self.drawing.amend(f"Change {self.part}", lambda pose: change(pose, self.part, **fields))

    def place(self, **fields: object) -> None:
        """Set fields that are meant of the pose shown."""
        self.reshape(lambda shown: change(shown, self.part, **fields))

    def reshape(self, edit: Callable[[Linkage], Linkage]) -> None:
        self.drawing.reshape(f"Change {self.part}", edit)

    def number(
        self, label: str, field: str, unit: str, at_least: float | None = None, shown: str = ""
    ) -> Number:
        value = getattr(self.item, field)
        return Number(label, value, unit, self._setter(field), shown, at_least)

    def phase(self) -> Number:
        """How much of an input's round trip is done at time zero."""
        percent = 100 * self.item.phase
        return Number(
            "Starts at", percent, "%", lambda to: self.set(phase=to / 100), at_least=0, at_most=100
        )

    def toggle(self, label: str, field: str) -> Toggle:
        return Toggle(label, getattr(self.item, field), self._setter(field))

    def choice(self, label: str, field: str, options: Sequence[tuple[Any, str]]) -> Choice:
        return Choice(label, getattr(self.item, field), options, self._setter(field))

    def colour(self) -> Swatches:
        return Swatches("Colour", self.item.colour, self._setter("colour"))

    def name_row(self) -> Text:
        def set_name(name: str) -> None:
            renamed = [Part(self.part.kind, name.strip())]
            self.drawing.amend("Rename", lambda pose: rename(pose, self.part, name), renamed)

        return Text("Name", self.name, set_name)

    def _setter(self, field: str) -> Callable[[Any], None]:
        return lambda value: self.set(**{field: value})


def bodies(links: Iterable[str], ground: bool = True) -> list[tuple[str | None, str]]:
    """Links as the options of a choice, after the ground."""
    return [*([(None, "The ground")] if ground else []), *((name, name) for name in links)]


def tidy(value: float, size: float) -> float:
    """A value without the rounding error of arithmetic on numbers of about this size."""
    return 0.0 if abs(value) < 1e-11 * size else value
