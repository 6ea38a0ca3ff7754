"""What the user has chosen of a document's plots, which is not saved with it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from linkwork_app.scene.chart import Chart, SizeScale
from linkwork_app.scene.spectra import Wanted


class PlotChoices(QObject):
    changed = Signal()  # of how the scene's charts are shown
    solve_wanted = Signal()  # the scene needs other charts

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pins: dict[str, Chart] = {}  # by title
        self.spectra: tuple[Wanted, ...] = ()
        self.scales: dict[str, SizeScale] = {}  # by the label of the axis

    def applied_to(self, charts: Iterable[Chart]) -> tuple[Chart, ...]:
        """With their pinned curves, on the scales chosen."""
        pinned = (
            chart.with_pinned(self.pins[chart.title]) if chart.title in self.pins else chart
            for chart in charts
        )
        return tuple(chart.on_scale(self.scales.get(chart.y.label)) for chart in pinned)

    def set_scale(self, label: str, scale: SizeScale) -> None:
        """That of every y axis with this label."""
        self.scales[label] = scale
        self.changed.emit()

    def switch_spectrum(self, wanted: Wanted) -> None:
        others = tuple(each for each in self.spectra if each != wanted)
        self.spectra = others if wanted in self.spectra else (*others, wanted)
        self.solve_wanted.emit()

    def pin(self, charts: Sequence[Chart]) -> None:
        """Keep these charts' curves, in place of those kept so far, to compare with later ones."""
        self.pins = {chart.title: chart for chart in charts}
        self.changed.emit()
        self.solve_wanted.emit()  # a plot may have been there only for its pin

    def follow(self, becomes: Callable[[Chart], Chart | None], shown: Sequence[Chart]) -> None:
        """Take the pins and the spectra to what an edit makes of their charts."""
        if not (self.pins or self.spectra):
            return
        titles = {chart.title: (new.title if (new := becomes(chart)) else "") for chart in shown}

        def following(pin: Chart) -> Chart | None:
            if not pin.spectrum_of:
                return becomes(pin)
            old, kind = pin.spectrum_of
            if (title := titles.get(old, old)) in ("", old):
                return pin if title else None
            return replace(
                pin, title=pin.title.removesuffix(old) + title, spectrum_of=(title, kind)
            )

        pins = [*filter(None, map(following, self.pins.values()))]
        spectra = tuple((now, kind) for old, kind in self.spectra if (now := titles.get(old, old)))
        if (pins, spectra) != ([*self.pins.values()], self.spectra):
            self.spectra = spectra
            self.pin(pins)
