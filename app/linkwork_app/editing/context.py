"""Everything about one open document that its tools, panels and views share. It needs no window."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Generic

from PySide6.QtCore import QObject, Signal, Slot

from linkwork.errors import LinkworkError
from linkwork_app.editing.editor import D, Editor
from linkwork_app.editing.playback import Playback
from linkwork_app.editing.tool import Tool
from linkwork_app.editing.worker import Worker
from linkwork_app.scene.chart import Chart
from linkwork_app.scene.look import Look
from linkwork_app.scene.scene import Scene
from linkwork_app.scene.viewport import Viewport


class DocumentContext(QObject, Generic[D]):
    """gesture → editor → worker → `scene` → playback → views.

    `scene` is the newest one solved: None at first, and a moment behind the editor after an edit.
    The window keeps `viewport`, `look`, `name` and `folder` up to date.
    """

    scene_changed = Signal()  # also when a pin changes `charts`
    tool_changed = Signal()  # another tool, or its gesture cancelled
    said = Signal(str, bool)
    repaint_wanted = Signal()
    fit_wanted = Signal()

    def __init__(self, document: D) -> None:
        super().__init__()
        self.editor: Editor[D] = Editor(document)
        self.playback: Playback = Playback()
        self.worker: Worker = Worker()
        self.scene: Scene | None = None
        self.pins: dict[str, Chart] = {}
        self.tools: Sequence[Tool] = ()
        self.tool: Tool = Tool()
        self.viewport: Viewport = Viewport(0j, 4.0, 1000, 600)
        self.look: Look = Look()
        self.name: str = "Untitled"
        self.folder: Path = Path.home()  # where file dialogs start
        self._scenes: Callable[[D], Iterator[Scene]] = lambda document: iter(())
        for part in (self.editor, self.playback, self.worker):
            part.setParent(self)
        self.editor.changed.connect(self.solve)
        self.worker.solved.connect(self._show)
        self.worker.failed.connect(self._fail)

    def start(self, scenes: Callable[[D], Iterator[Scene]], tools: Sequence[Tool]) -> None:
        """Take a workspace's `scenes` and `tools`, and solve for the first time."""
        self._scenes, self.tools, self.tool = scenes, tools, tools[0]
        self.solve()

    def solve(self) -> None:
        """Solve again, as after a view option has changed. Every edit does this by itself."""
        self.worker.request(self._scenes(self.editor.document))

    def stop_solving(self) -> None:
        """End a long run, and keep what there is of it."""
        if self.scene and self.scene.progress is not None:
            self.worker.cancel()
            self._show(replace(self.scene, progress=None))

    @property
    def charts(self) -> tuple[Chart, ...]:
        """The scene's charts, with the curves that the user has pinned."""
        return tuple(
            chart.with_pinned(self.pins[chart.title]) if chart.title in self.pins else chart
            for chart in (self.scene.charts if self.scene else ())
        )

    def pin(self, charts: Sequence[Chart]) -> None:
        """Keep these charts' curves, in place of those kept so far, to compare with later ones."""
        self.pins = {chart.title: chart for chart in charts}
        self.scene_changed.emit()

    def use_tool(self, title: str) -> None:
        self.cancel_gesture()
        self.tool.leave()
        self.tool = next(tool for tool in self.tools if tool.title == title)
        self.tool_changed.emit()

    def cancel_gesture(self) -> bool:
        """Abandon the gesture in progress, and say whether there was one."""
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

    @Slot(object)
    def _show(self, scene: Scene) -> None:
        afresh = self.scene is None or scene.subject != self.scene.subject
        self.scene = scene
        self.playback.follow(scene.timeline, growing=scene.progress is not None, afresh=afresh)
        if afresh:
            self.fit_wanted.emit()
        self.scene_changed.emit()

    @Slot(object)
    def _fail(self, error: Exception) -> None:
        if self.scene and self.scene.progress is not None:
            self._show(replace(self.scene, progress=None))
        if not isinstance(error, LinkworkError):
            raise error
        self.say(str(error), trouble=True)
