"""The charts of a time response."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linkwork.analysis.catalogue import Catalogue
from linkwork.model.formula import quoted, written
from linkwork.model.notation import convert, fitting_unit
from linkwork.model.vibration import ROAD, Vibration
from linkwork.vibration.response import Response
from linkwork_app.scene.chart import TIME, Axis, Chart, Curve, Span
from linkwork_app.vibration.view.boxes import short
from linkwork_app.vibration.view.options import SEAT

MOST_CURVES = 6
MOST_SPANS = 400
TYRES = "Tyre force"

Lines = Iterator[tuple[str, str, int | str]]  # a label, the name of a quantity, and a colour


def plotted_masses(document: Vibration, first: Sequence[str]) -> dict[str, int]:
    """The masses to plot, with their colours: all of a few, or those chosen, or an even spread."""
    colours = {name: index for index, name in enumerate(document.masses)}
    if len(colours) <= MOST_CURVES:
        return colours
    spread = [list(colours)[round(at)] for at in np.linspace(0, len(colours) - 1, 4)]
    chosen = [name for name in first if name in colours][:MOST_CURVES]
    return {name: colours[name] for name in chosen or spread}


def spring_name(document: Vibration, index: int) -> str:
    """A spring's own name, or else what it joins, with its number if another joins the same."""
    if name := document.springs[index].name:
        return name
    ends = document.springs[index].between
    twins = sum(set(other.between) == set(ends) for other in document.springs)
    return "–".join(map(short, ends)) + (f" ({index + 1})" if twins > 1 else "")


@dataclass(frozen=True)
class Plotter:
    """`masses` are those to plot, with their colours, and `seat` the one whose comfort counts."""

    document: Vibration
    response: Response
    masses: dict[str, int]
    seat: str
    measurable: bool = True  # whether it is the document's own run

    def chart(self, plot: str) -> Chart:
        shown, lines = PLOTS[plot]
        if plot in (TYRES, "Spring force"):
            # From the weight rather than the motion, so that a pinned curve keeps its axis.
            shown = fitting_unit(10 * float(self.response.network.masses.sum()), shown)
        curves = tuple(self._curve(*line, shown) for line in lines(self))
        title = f"Acceleration of {short(self.seat)}" if plot == SEAT else plot
        note = "" if curves else "There is no such spring to plot."
        return Chart(title, TIME, Axis(plot.lower(), shown), curves, spans=self._spans, note=note)

    def _curve(self, label: str, column: str, colour: int | str, shown: str) -> Curve:
        series, (stem, _, attribute) = self._quantities[column], column.rpartition(".")
        scale, formula, network = (
            convert(1.0, series.unit, shown),
            written(column),
            self.response.network,
        )
        values = series.values * scale
        if attribute == "travel" and not network.upright[network.spring_names.index(stem)]:
            values, formula = -values, f"-{formula}"  # it is plotted as the ends part
        curve = Curve(label, self.response.times, values, colour, unit=series.unit, scale=scale)
        if not self.measurable:
            return curve
        subject = f"{attribute} of {label}" if attribute in ("travel", "force", "load") else ""
        figures = comfort_figures(stem) if attribute == "ay" else ()
        return replace(curve, formula=formula, subject=subject, figures=figures)

    def displacements(self) -> Lines:
        yield from self.of_masses("y")
        if self.response.road[0].any() and self.response.network.on_road.any():
            yield ROAD, "road.y", "muted"

    def of_masses(self, column: str) -> Lines:
        return ((name, f"{name}.{column}", colour) for name, colour in self.masses.items())

    def of_seat(self) -> Lines:
        colour = list(self.document.masses).index(self.seat)
        yield self.seat, f"{self.seat}.ay", colour

    def of_springs(self, column: str, among: Sequence[int] | None = None) -> Lines:
        if among is None:
            springs = enumerate(self.document.springs)
            among = [index for index, spring in springs if self.masses.keys() & set(spring.between)]
        for colour, index in enumerate(among[:MOST_CURVES]):
            yield (
                spring_name(self.document, index),
                f"{self.response.network.spring_names[index]}.{column}",
                colour,
            )

    def energies(self) -> Lines:
        yield "kinetic", "kinetic energy", 0
        yield "potential", "potential energy", 1
        yield "total", "energy", "ink"

    @cached_property
    def pulls(self) -> dict[int, list[tuple[float, float]]]:
        """When each linear spring on the road pulls, if it ever does."""
        spells = {index: self.response.pulls(index) for index in tyres(self.document)}
        return {index: found for index, found in spells.items() if found}

    @cached_property
    def _quantities(self) -> Catalogue:
        return Catalogue(self.response.series)

    @cached_property
    def _spans(self) -> tuple[Span, ...]:
        end, flights = self.response.times[-1], self.response.flights
        spans = [Span(f.lift_off, min(f.landing, end), "off the road", "warning") for f in flights]
        spans += [Span(*spell, "tyre pulls") for found in self.pulls.values() for spell in found]
        return tuple(spans[:MOST_SPANS])


def comfort_figures(mass: str) -> tuple[tuple[str, str, str], ...]:
    """The title, the name and the formula of each."""
    return (
        ("Comfort (weighted r.m.s.)", f"comfort of {mass}", f"comfort({quoted(mass)})"),
        ("Vibration dose", f"dose of {mass}", f"vdv({quoted(mass)})"),
    )


def tyres(document: Vibration) -> list[int]:
    """The springs that are tyres, or stand in for one."""
    springs = enumerate(document.springs)
    return [i for i, s in springs if s.tyre or (ROAD in s.between and s.stiffness)]


# By title: the unit shown, and the lines.
PLOTS: dict[str, tuple[str, Callable[[Plotter], Lines]]] = {
    "Displacement": ("mm", Plotter.displacements),
    "Velocity": ("m/s", lambda p: p.of_masses("vy")),
    "Acceleration": ("m/s²", lambda p: p.of_masses("ay")),
    SEAT: ("m/s²", Plotter.of_seat),
    "Spring travel": ("mm", lambda p: p.of_springs("travel")),
    "Spring force": ("N", lambda p: p.of_springs("force")),
    TYRES: ("N", lambda p: p.of_springs("load", tyres(p.document))),
    "Energy": ("J", Plotter.energies),
}
