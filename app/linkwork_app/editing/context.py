"""Everything about one open document that its tools, panels and views share. It needs no window."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, Protocol

from PySide6.QtCore import QObject, Signal, Slot

from linkwork.errors import LinkworkError
from linkwork_app.editing.delay import Delay
from linkwork_app.editing.edit_worker import EditWorker
from linkwork_app.editing.editor import D, Editor
from linkwork_app.editing.playback import Playback
from linkwork_app.editing.plot_choices import PlotChoices
from linkwork_app.editing.tool import Tool
from linkwork_app.editing.worker import PATIENCE, Worker
from linkwork_app.scene.chart import Chart
from linkwork_app.scene.look import Look
from linkwork_app.scene.scene import Scene
from linkwork_app.scene.spectra import Wanted, with_spectra
from linkwork_app.scene.viewport import Viewport

FIRST_PATIENCE_MS = 40  # while the canvas is blank
REST_MS = 50  # without a new picture, after which the mouse counts as resting


class Source(Protocol):
    """The part of a `Workspace` that makes scenes."""

    def scenes(self, document: Any) -> Iterator[Scene]: ...
    def mechanics(self, document: Any) -> object: ...
    def unsolved(self, document: Any) -> Scene | None: ...


class DocumentContext(QObject, Generic[D]):
    """gesture → editor → worker → `scene` → playback → views.

    `scene` is the newest one solved: None at first, and a moment behind the editor after an edit.
    The canvas paints it at `shown_time`, which is a moment behind the playback's. If a solve keeps
    the user waiting, `solving` is set, and `scene` is the drawing without any result.
    The window keeps `viewport`, `look`, `name` and `folder` up to date.
    """

    scene_changed = Signal()  # also of `solving`, and of `charts`
    shown_time_changed = Signal()
    tool_changed = Signal()  # another tool, or its gesture cancelled
    said = Signal(str, bool)
    repaint_wanted = Signal()
    fit_wanted = Signal()
    open_wanted = Signal(object)  # a pasted PMKS+ address, in place of this document
    measure_wanted = Signal(object)  # the name of one to edit, "" for their tab, None for a new one
    shelf_changed = Signal()  # see `Workspace.shelf`
    export_wanted = Signal(str, object)  # a plot's title, and the stretch of it that is seen

    def __init__(self, document: D) -> None:
        super().__init__()
        self.editor: Editor[D] = Editor(document)
        self.playback: Playback = Playback()
        self.worker: Worker = Worker(self)
        self.edits: EditWorker = EditWorker(self)
        self._workers: list[Worker] = [self.worker, self.edits]
        self._poses: Worker = self.add_worker()
        self.scene: Scene | None = None
        self.shown_time: float = 0.0
        self.solving: bool = False
        self.plots: PlotChoices = PlotChoices(self)
        self.tools: Sequence[Tool] = ()
        self.tool: Tool = Tool()
        self.viewport: Viewport = Viewport(0j, 4.0, 1000, 600)
        self.look: Look = Look()
        self.name: str = "Untitled"
        self.folder: Path = Path.home()  # where file dialogs start
        self._source: Source | None = None
        self._unfinished: bool = False  # an edit has cut a solve short, and asked for no other
        self._solved: D | None = None  # the editor's document that `scene` solves, if it solves any
        self._overdue: Delay = Delay(self, FIRST_PATIENCE_MS, self._show_busy)
        for part in (self.editor, self.playback):
            part.setParent(self)
        self.editor.changed.connect(self.solve)
        self.plots.changed.connect(self.scene_changed)
        self.plots.solve_wanted.connect(self.solve)
        self.playback.moved.connect(self._follow_playback)
        self.worker.produced.connect(self._take_scene)
        self._poses.produced.connect(self._take_pose)
        self.edits.produced.connect(self._take_edit)
        self.edits.began.connect(self._make_way)
        self.edits.overdue.connect(self._interrupt)
        self.edits.overdue.connect(self._show_busy)
        self.worker.failed.connect(self._fail)
        self.edits.failed.connect(self._refuse)
        for signal in (self.worker.finished, self.edits.finished, self.edits.cancelled):
            signal.connect(self._settle)

    @property
    def busy(self) -> bool:
        """Whether anything is still to be shown, other than playback's next frame."""
        playing = self._poses if self.playback.playing else None
        return any(worker.busy for worker in self._workers if worker is not playing)

    @property
    def picture_due(self) -> bool:
        """Whether the canvas is about to show a newer document."""
        return self.edits.busy or (self.worker.busy and self._solved is not self.editor.document)

    @property
    def charts(self) -> tuple[Chart, ...]:
        """The scene's charts, as the user has chosen to see them."""
        return self.plots.applied_to(self.scene.charts if self.scene else ())

    @property
    def stoppable(self) -> bool:
        scene = self.scene
        return self.solving or bool(scene and (scene.progress is not None or scene.awaits_more))

    def start(self, source: Source, tools: Sequence[Tool]) -> None:
        """Take a workspace and its tools, and solve for the first time."""
        self._source, self.tools, self.tool = source, tools, tools[0]
        self.solve()

    def add_worker(self) -> Worker:
        """A worker of a panel's own, which stops with the document."""
        worker = Worker(self)
        worker.failed.connect(self._refuse)
        self._workers.append(worker)
        return worker

    def close(self) -> None:
        """Stop all work, for good."""
        self.playback.pause()
        self._overdue.stop()
        for worker in self._workers:
            worker.close()

    def solve(self) -> None:
        """Solve again, as after a view option has changed. Every edit does this by itself."""
        if source := self._source:
            document, self._unfinished = self.editor.document, False
            scenes = self._posed(document, source.scenes(document), self.plots.spectra)
            self.worker.request(scenes, source.mechanics(document))
            self._overdue.arm()
            if self.scene and self._solved is None:
                self._show_busy()

    def stop_solving(self) -> None:
        """End a long solve, and keep what there is of it."""
        if self.stoppable:
            self.worker.cancel()
            self.cancel_gesture()
            self._stop()

    def use_tool(self, title: str) -> None:
        self.cancel_gesture()
        self.tool.leave()
        self.tool = next(tool for tool in self.tools if tool.title == title)
        self.tool_changed.emit()

    def cancel_gesture(self) -> bool:
        """Abandon the gesture in progress, and say whether there was one."""
        self.edits.cancel()
        busy = self.tool.cancel() or self.editor.previewing
        self.editor.cancel()
        self.tool_changed.emit()
        return busy

    def say(self, message: str, trouble: bool = False) -> None:
        """Show a passing message over the canvas."""
        self.said.emit(message, trouble)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Turn a refusal into a message, and abandon the gesture that led to it."""
        try:
            yield
        except LinkworkError as error:
            self.cancel_gesture()
            self.say(str(error), trouble=True)

    def _posed(
        self, document: D, scenes: Iterator[Scene], spectra: Sequence[Wanted]
    ) -> Iterator[tuple[D, Scene, float]]:
        """On the worker: each scene, ready to be painted at the playback's time."""
        for scene in scenes:
            time = 0.0 if self._is_new(scene) else scene.timeline.clamp(self.playback.time)
            scene.solve_at(time)
            yield document, with_spectra(scene, spectra), time

    def _is_new(self, scene: Scene) -> bool:
        return self.scene is None or scene.subject != self.scene.subject

    @Slot(object)
    def _take_scene(self, result: tuple[D, Scene, float]) -> None:
        document, scene, time = result
        overtaken = document is not self.editor.document and not self.editor.previewing
        if overtaken and self.scene and self._solved is None:
            return  # a newer drawing is on show already
        self._solved, self.shown_time = document, time
        self.solving &= scene.provisional
        if scene.awaits_rest and self.editor.previewing and not self.worker.behind:
            self.worker.rest(REST_MS)
        if scene.promises:
            self.worker.promise()
        self._overdue.start(round(1000 * PATIENCE))
        if self._solved is self.editor.document and not (scene.provisional or self.worker.behind):
            self._overdue.stop()
        self._show(scene)

    def _show(self, scene: Scene) -> None:
        afresh, self.scene = self._is_new(scene), scene
        self.playback.follow(scene.timeline, growing=scene.progress is not None, afresh=afresh)
        self._follow_playback()
        if afresh:
            self.fit_wanted.emit()
        self.scene_changed.emit()

    def _follow_playback(self) -> None:
        scene, time = self.scene, self.playback.time
        if scene and scene.solves_each_time and time != self.shown_time:
            self._poses.request(_pose(scene, time), single=True)
        else:
            self._poses.cancel()
            self._take_pose((scene, time))

    @Slot(object)
    def _take_pose(self, result: tuple[Scene | None, float]) -> None:
        if result[0] is self.scene and result[1] != self.shown_time:
            self.shown_time = result[1]
            self.shown_time_changed.emit()

    @Slot(object)
    def _take_edit(self, show: Callable[[], object]) -> None:
        with self.attempt():
            show()

    def _make_way(self) -> None:
        """A drag has moved on, so the rest of the last scene would only hold it up."""
        self._overdue.arm()
        if self.scene and self.scene.provisional:
            self._interrupt()

    def _interrupt(self) -> None:
        """Drop a solve that an edit is about to outdate. If none does, it is asked for again."""
        if self.worker.busy:
            self._unfinished |= not self.worker.behind
            self.worker.overtake()

    def _settle(self) -> None:
        """Some work has ended: take up a solve that it cut short, or take down the busy sign."""
        if self._unfinished and not self.edits.busy:
            self.solve()
        if not (self.worker.busy or self.edits.busy):
            self._overdue.stop()
            if self.solving:
                self.solving = False
                self.scene_changed.emit()

    def _show_busy(self) -> None:
        self.solving = True
        self._drop_stale_results()
        self.scene_changed.emit()

    def _drop_stale_results(self) -> None:
        """Show the editor's drawing in place of an older scene, and no result of an older one."""
        last, document = self.scene, self.editor.document
        stale = self._solved is not document
        drawing = self._source.unsolved(document) if stale and self._source else None
        if last and (stale or last.provisional):
            self.scene = last.without_results()
        if drawing:
            self._solved = None
            if last and self.scene:  # the time, the view and the plots keep their places
                self.scene = replace(
                    drawing, timeline=last.timeline, subject=last.subject, charts=self.scene.charts
                )
            else:
                self._show(drawing)

    def _stop(self) -> None:
        self._overdue.stop()
        self._drop_stale_results()
        self.solving = False
        if self.scene:
            self._show(self.scene.stopped())
        else:
            self.scene_changed.emit()

    @Slot(object)
    def _fail(self, error: Exception) -> None:
        """The refusal of a document that has since been edited is not told."""
        newest = not self.worker.busy
        if newest:
            self._stop()
        if not isinstance(error, LinkworkError):
            raise error
        if newest:
            self.say(str(error), trouble=True)

    @Slot(object)
    def _refuse(self, error: Exception) -> None:
        self._settle()
        with self.attempt():
            raise error


def _pose(scene: Scene, time: float) -> Iterator[tuple[Scene, float]]:
    scene.solve_at(time)
    yield scene, time
