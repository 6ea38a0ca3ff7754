"""The view options of one open linkage."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from linkwork.model.linkage import Linkage
from linkwork_app.editing.context import DocumentContext
from linkwork_app.linkage.view.options import ViewOptions
from linkwork_app.linkage.view.run import Runs
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.linkage.view.scenes import scenes


class Settings:
    def __init__(self, context: DocumentContext[Linkage]) -> None:
        self.context = context
        self.options = ViewOptions()
        self._runs = Runs(context.editor.document)

    @property
    def scene(self) -> LinkageScene | None:
        """The newest scene, once there is one."""
        return self.context.scene if isinstance(self.context.scene, LinkageScene) else None

    def change(self, **options: Any) -> None:
        self.options = replace(self.options, **options)
        self.context.solve()

    def scenes(self, document: Linkage) -> Iterator[LinkageScene]:
        """The mechanism is not solved again when only the way of showing it has changed."""
        last, runs, editor = self.scene, self._runs, self.context.editor
        if self.options.assemblies is None and (editor.previewing or editor.undo_label):
            # From the first edit on, the sub-simulation comes and goes only when asked to.
            self.options = replace(self.options, assemblies=bool(last and last.triad))
        options, labels = replace(self.options, selection=editor.selection), None
        if not runs.serve(document):
            self._runs = Runs(document)
        elif last and last.was_stopped and runs.serve(last.document):
            self._runs = runs.stopped_at(last.run)
        if last and editor.previewing:
            labels = last.planned_labels(self.context.viewport.scale)
        return scenes(document, options, self._runs, labels)
