"""The result of solving a document, ready to be painted at any time."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from PySide6.QtGui import QPainter

from linkwork.model.document import Document
from linkwork_app.scene.chart import Chart, Mark
from linkwork_app.scene.look import Look
from linkwork_app.scene.value import Value
from linkwork_app.scene.viewport import Bounds, Viewport

NOT_YET = "Not solved yet."


@dataclass(frozen=True)
class Timeline:
    """The times that can be shown, in seconds. Time zero lies between `start` and `end`.

    `rate` is the simulated seconds to a second of the clock at which the eye can follow the motion.
    At its end the motion starts again, or if it `rocks`, runs back. `limits` are where it locks.
    """

    start: float = 0.0
    end: float = 0.0
    rate: float = 1.0
    rocks: bool = False
    limits: tuple[Mark, ...] = ()
    closes: bool = False  # the end is the start again, so that later times repeat it

    @property
    def duration(self) -> float:
        return self.end - self.start

    def clamp(self, time: float) -> float:
        return min(max(time, self.start), self.end)


@dataclass(frozen=True, kw_only=True, eq=False)
class Scene(ABC):
    """One document, solved. Each kind of view is a frozen dataclass derived from this one.

    A scene is made on the worker thread and painted on any, so it holds no widget or QPixmap.

    `bounds` hold the whole motion. `unit` names the world's unit of length for the grid's scale, or
    is empty for a diagram. `progress` runs from 0 to 1 while longer scenes are still to come.
    `subject` says what is being watched, such as "mode 2": when it changes, playback rewinds and
    takes the timeline's rate, and the canvas fits the bounds. A `provisional` scene comes
    ahead of its plots and numbers, and meanwhile may hold the last scene's. If it
    `awaits_rest`, a drag puts off the next scene until the mouse rests. If it `promises` its
    results, they come next, however far the mouse has moved on.

    A mode is deflected most at `deflected_at`, where a still is taken. An export carries the
    `heading`, which the window shows beside the scene, and has room for `least_size` pixels.
    """

    document: Document
    bounds: Bounds
    timeline: Timeline = Timeline()
    charts: tuple[Chart, ...] = ()
    unit: str = ""
    progress: float | None = None
    subject: str = ""
    provisional: bool = False
    awaits_rest: bool = False
    promises: bool = False
    awaits_more: bool = False  # it is whole, but for a slow result that the user may stop
    deflected_at: float | None = None
    heading: str = ""
    inert: bool = False  # its parts are not where tools would find them
    least_size: tuple[float, float] = (0, 0)
    measured: dict[str, Value] = field(default_factory=dict)  # the document's measures

    @property
    def solves_each_time(self) -> bool:
        """Whether `solve_at` has anything to do."""
        return False

    def solve_at(self, time: float) -> None:
        """Solve, and keep for a while, what painting at a time needs. The worker calls it first."""
        return

    def looks_like(self, other: "Scene") -> bool:
        """Whether it is known to paint the same picture."""
        return False

    @property
    def footer(self) -> float:
        """The pixels that a caption takes at the foot of the picture."""
        return 0.0

    @property
    def exported_as(self) -> Literal["picture", "parts"] | None:
        """What an export of it is most likely to be, if the scene can tell."""
        return None

    def for_export(self) -> "Scene":
        """The same, without the room that it leaves for the window's own controls."""
        return self

    def without_results(self) -> Self:
        """The same picture, with nothing that could be read as a result."""
        charts = tuple(
            Chart(each.title, each.x, each.y, (), note=NOT_YET, spectrum_of=each.spectrum_of)
            for each in self.charts
        )
        return replace(self, charts=charts, measured={}, provisional=True)

    def stopped(self) -> Self:
        """As it stands once nothing more is to come."""
        return replace(self, progress=None, awaits_more=False)

    @abstractmethod
    def paint(self, painter: QPainter, viewport: Viewport, look: Look, time: float) -> None:
        """Draw the scene in pixels, over paper and grid, at a time within the timeline."""
