"""What the Design tab needs from one kind of document."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic

from linkwork.arrays import Complexes, Floats
from linkwork.model.document import Document
from linkwork_app.editing.context import DocumentContext
from linkwork_app.editing.editor import D
from linkwork_app.editing.workspace import Workspace
from linkwork_app.scene.scene import Scene
from linkwork_app.widgets.rows import Row


@dataclass(frozen=True, eq=False)
class Picture:
    """One design, solved. If it has `times`, those are its `traces`' and the only ones to paint.

    `settled` is its document, with what was left to the program written in, such as a duration.
    """

    scene: Scene
    settled: Document
    times: Floats | None = None
    traces: tuple[Complexes, ...] = ()


Picturing = Callable[[Any], Picture]  # from a document, on a worker


class Host(ABC, Generic[D]):
    def __init__(self, workspace: Workspace[D]) -> None:
        self.context: DocumentContext[D] = workspace.context
        self.amend: Callable[[str, Callable[[D], D]], None] = workspace.amend

    @abstractmethod
    def view(self) -> Any:
        """What decides which plots a design has, as a value that can be compared."""

    @abstractmethod
    def picture(self, view: Any, document: D) -> Picture:
        """Called on a worker."""

    def remarks(self) -> Iterable[Row]:
        """Rows that say how what is seen differs from what is studied."""
        return ()
