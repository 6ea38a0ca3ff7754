"""The view options of one open linkage."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from linkwork.analysis.edit_state import EditState
from linkwork.model.linkage import Linkage
from linkwork.model.looks import mechanics
from linkwork_app.editing.context import DocumentContext
from linkwork_app.editing.memory import Memory
from linkwork_app.linkage.pins import pinned_plots
from linkwork_app.linkage.view.options import ViewOptions
from linkwork_app.linkage.view.pacer import Pacer
from linkwork_app.linkage.view.riding import PENDING, comfort_of
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.linkage.view.scenes import early_picture, pictures, unsolved_scene


class Settings:
    def __init__(self, context: DocumentContext[Linkage]) -> None:
        self.context = context
        self.options = ViewOptions()
        self.dress: Callable[[LinkageScene], LinkageScene] | None = None  # each scene, with a kit
        self._memory, self._pacer = Memory(), Pacer()
        self._draft, self._tab = False, ""
        context.editor.history_changed.connect(self._finish_draft)

    @property
    def scene(self) -> LinkageScene | None:
        """The newest scene, unless that is only the drawing."""
        scene = self.context.scene
        return scene if isinstance(scene, LinkageScene) and scene.solved else None

    def change(self, **options: Any) -> None:
        self.options = replace(self.options, **options)
        self.context.solve()

    def scenes(self, state: EditState) -> Iterator[LinkageScene]:
        """Nothing is solved again when only looks or options have changed."""
        last, editor = self.context.scene, self.context.editor
        assert last is None or isinstance(last, LinkageScene)
        edited = editor.previewing or editor.undo_label
        if self.options.assemblies is None and edited and not (last and last.triad):
            # A triad that was opened keeps its curves. Once there is none, they come only if asked.
            self.options = replace(self.options, assemblies=False)
        options, words = replace(self.options, selection=editor.selection), self._kept_words()

        document = state.running
        self._draft = draft = editor.previewing
        options = replace(
            options,
            measures=not draft or self._tab in ("Measures", "Design"),
            pinned_plots=pinned_plots(document, self.context.plots.pins.values()),
            offers=not draft or self._tab == "Measures",
        )
        early = early_picture(state, options) if draft else None
        dress, patient = self.dress, self._tab == "Measures" and not draft

        def steps() -> Iterator[LinkageScene]:
            if state.solved:
                self._memory.keep("mechanism", mechanics(document), state.solved)
            if last and last.was_stopped:
                self._memory.keep("run", mechanics(last.document), replace(last.run, progress=None))
            for scene in self._pacer.scenes(
                pictures(document, options, self._memory, draft), early, last, draft
            ):
                scene = replace(dress(scene) if dress else scene, **words)
                slow = patient and scene.comfort is PENDING and not scene.provisional
                yield replace(scene, awaits_more=True) if slow else scene
                if slow:
                    yield replace(scene, comfort=comfort_of(scene.run.mechanism, options))

        return steps()

    def follow_tab(self, title: str) -> None:
        """A drag's measures, and a slow comfort, are worked out only while they can be seen."""
        opened = title == "Measures" and self._tab != title
        self._tab = title
        if opened and (scene := self.scene) and scene.document.rides:
            self.context.solve()

    def unsolved(self, document: Linkage) -> LinkageScene:
        return replace(unsolved_scene(document), **self._kept_words())

    def _finish_draft(self) -> None:
        """A drag's last document stays as it is, but now deserves all of its samples."""
        if self._draft:
            self.context.solve()

    def _kept_words(self) -> dict[str, Any]:
        """In a drag, labels and tags keep the places that they had."""
        last, scale = self.context.scene, self.context.viewport.scale
        if not (isinstance(last, LinkageScene) and self.context.editor.previewing):
            return {}
        tags = last.planned_tags(scale) if last.options.dimensions else None
        return {"kept_labels": last.planned_labels(scale), "kept_tags": tags}
