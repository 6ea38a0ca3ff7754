"""A hand control for each input. Like the Pose tool, it leaves the document as it is."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from linkwork.errors import LinkworkError
from linkwork.kinematics import posing
from linkwork.kinematics.edit_state import EditState
from linkwork.model.edits.drives import travel
from linkwork.model.linkage import Linkage
from linkwork.model.parts.motors import Rotary
from linkwork_app.linkage.drawing import Drawing
from linkwork_app.linkage.parts.base.coordinates import tidy
from linkwork_app.linkage.view.quantities import link_name
from linkwork_app.widgets.rows import Number, Row, Slide

_SOLVER = ThreadPoolExecutor(1, thread_name_prefix="ranges")


class HandControls:
    """Settings are in degrees or length from the start pose."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._ranges: dict[int, tuple[float, float]] = {}
        self._asked: dict[int, Future[tuple[float, float]]] = {}
        self._fresh: set[int] = (
            set()
        )  # the inputs whose range is that of `_ranged`, or soon will be
        self._ranged: Linkage | None = None
        self._last: tuple[Linkage, int, float] | None = None

    @property
    def waiting(self) -> bool:
        """Whether a range has been asked for that no row has shown yet."""
        return bool(self._asked)

    def rows(self, index: int) -> Iterator[Row]:
        document, known = self._drawing.editor.document, self._range(index)
        low, high = known or (0.0, 1.0)
        if low == high:
            return
        item = document.inputs[index]
        if isinstance(item, Rotary):
            name, unit = f"Turn {link_name(item.link)}", "°"
        else:
            name, unit = "Extend {}–{}".format(*item.between), document.units
        setting = tidy(self._setting(self._drawing.still.shown, index), 1e3 * (high - low))
        yield Number(name, setting, unit, lambda to: self._type(index, to))
        if known:
            yield Slide("", setting, low, high, lambda to: self._slide(index, to), self._let_go)

    def collect(self) -> None:
        """Take in the ranges that have been solved, and give up those of an earlier document."""
        running = self._drawing.running(self._drawing.editor.committed)
        if running is not self._ranged:
            for future in self._asked.values():
                future.cancel()
            self._ranged, self._asked, self._fresh = running, {}, set()
        for index in [index for index, future in self._asked.items() if future.done()]:
            low, high = self._asked.pop(index).result()
            offset = self._setting(running, index)
            self._ranges[index] = low + offset, high + offset

    def _range(self, index: int) -> tuple[float, float] | None:
        """Ranges take a solve each, so those from before an edit stand until the new ones come."""
        if index not in self._fresh and self._ranged and not self._drawing.editor.previewing:
            self._fresh.add(index)
            self._asked[index] = _SOLVER.submit(_input_range, self._ranged, index)
        return self._ranges.get(index)

    def _setting(self, pose: Linkage, index: int) -> float:
        """A pose does not tell how many whole turns led to it, so the last setting is kept."""
        if self._last and self._last[0] is pose and self._last[1] == index:
            return self._last[2]
        return travel(self._drawing.editor.document, pose, index)

    def _type(self, index: int, setting: float) -> None:
        self._drawing.commit("Move by hand", self._moved(index, setting))

    def _slide(self, index: int, setting: float) -> None:
        self._drawing.preview(self._moved(index, setting))

    def _let_go(self) -> None:
        if self._drawing.editor.previewing:
            self._drawing.commit("Move by hand", self._drawing.still, merge=True)

    def _moved(self, index: int, setting: float) -> EditState:
        """An input that stands still, such as a reverser, can be set while the rest runs on."""
        item = self._drawing.editor.document.inputs[index]
        runs = item.rpm if isinstance(item, Rotary) else item.cpm
        before = self._drawing.freeze() if runs else self._drawing.still
        pose = posing.set_input(before.shown, index, setting - self._setting(before.shown, index))
        self._last = pose, index, setting
        return before.posed(pose)


def _input_range(document: Linkage, index: int) -> tuple[float, float]:
    try:
        return posing.input_range(document, index)
    except LinkworkError:
        return 0.0, 0.0
