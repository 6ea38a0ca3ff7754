"""A value that a drag in a panel changes: shown at every move, and recorded once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from linkwork_app.editing.editor import D, Editor

S = TypeVar("S")
T = TypeVar("T")


@dataclass(frozen=True)
class Live(Generic[T]):
    """A drag is any number of previews, then a `set` or a `cancel`. Typing is a `set` alone.

    Each value applies to the document as it was before the first.
    """

    preview: Callable[[T], object]
    set: Callable[[T], object]
    cancel: Callable[[], object]

    @staticmethod
    def of(editor: Editor[D], label: str, edit: Callable[[D, T], D]) -> "Live[T]":
        """For an edit that solves nothing. `label` names the undo step."""
        return Live(
            lambda value: editor.preview(edit(editor.committed, value)),
            lambda value: editor.commit(label, edit(editor.committed, value)),
            editor.cancel,
        )

    def through(self, convert: Callable[[S], T]) -> "Live[S]":
        """The same, for a value that must be converted first."""
        return Live(
            lambda value: self.preview(convert(value)),
            lambda value: self.set(convert(value)),
            self.cancel,
        )
