"""The measures of a design over a grid of its parameters, or of the best design over a level."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from linkwork import limits
from linkwork.analysis.formulas.measuring import asked, evaluator_of
from linkwork.arrays import Floats, Indices
from linkwork.design.cores import Cores
from linkwork.design.designs import Designs, units_of, whole
from linkwork.design.goals import goal_of, levels_of, with_level
from linkwork.design.optimising import Optimum, optimise, varied_in
from linkwork.design.outcomes import Outcomes
from linkwork.design.studies import Study
from linkwork.errors import LinkworkError
from linkwork.model.document import Document
from linkwork.model.parameters import parameter
from linkwork.model.validation import validated
from linkwork.table import Table


@dataclass(frozen=True)
class Sweep(Study):
    """Its arrays have one dimension for each of the `axes`, in their order."""

    axes: dict[str, Floats]

    def label(self, *index: int) -> str:
        """What was swept to for one design, such as "reach = 56 mm"."""
        pairs = zip(self.axes.items(), index, strict=True)
        said = (f"{name} = {held[at]:.6g} {self.units[name]}" for (name, held), at in pairs)
        return ", ".join(each.strip().replace(" deg", "°") for each in said)

    def family(self, most: int = 7) -> dict[str, Document]:
        """A few designs that work, evenly spread and by label, to draw or plot together."""
        return {self.label(*at): self.design(*at) for at in self.few(most)}

    def few(self, most: int) -> list[list[int]]:
        """The indices of the designs of a `family`."""
        working = np.argwhere(self.works)
        chosen = np.linspace(0, len(working) - 1, min(most, len(working))).round().astype(int)
        return [*working[chosen].tolist()]


@dataclass(frozen=True)
class TradeOff(Sweep):
    """The best design at each level of one condition. Its `parameters` are the optimiser's.

    The one axis is named after what the condition `limits`, as in "limit on travel".
    """

    limits: str

    def design(self, *index: int) -> Document:
        """The best design at one level, with that level in its goal."""
        ((_, levels),) = self.axes.items()
        if not self.works[index]:
            raise LinkworkError(f"There is no design for {self.label(*index)}.")
        return with_level(super().design(*index), self.limits, levels[index])

    def table(self) -> Table:
        return {**{self.header(n): levels for n, levels in self.axes.items()}, **super().table()}


def sweep(document: Document, values: Mapping[str, ArrayLike], seed: int = 0) -> Sweep:
    """Measure the design for every combination of some parameters' values, by name.

    In place of parameters, name one thing that a condition of the goal limits. The design is then
    optimised for each level, with the `seed`, which gives the trade-off between the two aims.
    """
    return deque(sweeping(document, values, seed), 1)[0]


def sweeping(document: Document, values: Mapping[str, ArrayLike], seed: int = 0) -> Iterator[Sweep]:
    """`sweep`, as it fills in. Stop iterating to cancel."""
    document = validated(document)
    if not (isinstance(values, Mapping) and values):
        raise LinkworkError('Give the values to sweep by name, as in {"crank": [20, 25, 30]}.')
    axes = {name: _axis(name, held) for name, held in values.items()}
    first = next(iter(axes))
    if len(axes) == 1 and first not in document.parameters and first in levels_of(document):
        return _trading(document, first, axes[first], whole(seed, "seed", 0))
    for name in axes:
        parameter(document, name)
    limits.require_at_most(math.prod(map(len, axes.values())), limits.DESIGNS, "designs")
    return _sweeping(document, axes)


def _axis(name: str, values: ArrayLike) -> Floats:
    try:
        axis = np.array(values, float, ndmin=1)
    except (TypeError, ValueError):
        axis = np.empty(0)
    if axis.ndim > 1 or not (len(axis) and (np.abs(axis) <= limits.MAGNITUDE).all()):
        raise LinkworkError(f"The values of {name} must be a list of finite numbers.")
    return axis


def _sweeping(document: Document, axes: dict[str, Floats]) -> Iterator[Sweep]:
    designs, shape = Designs(document, [*axes]), tuple(map(len, axes.values()))
    count, formulas = math.prod(shape), designs.formulas
    limits.require_at_most(count * len(formulas), limits.VALUES // 4, "values")
    found = Outcomes.pending(count, len(formulas))
    grids = dict(zip(axes, np.meshgrid(*axes.values(), indexing="ij", copy=False), strict=True))

    def rows_at(designs: Indices) -> Floats:
        return np.column_stack([grid.flat[designs] for grid in grids.values()])

    result = Sweep(
        document,
        grids,
        {name: held.reshape(shape) for name, held in zip(formulas, found.values.T, strict=True)},
        designs.units,
        found.failures.reshape(shape),
        found.done.reshape(shape),
        0.0,
        axes,
    )
    with designs:
        for done in designs.filling(found, rows_at):
            yield replace(result, progress=done / count)


def _trading(document: Document, name: str, levels: Floats, seed: int) -> Iterator[TradeOff]:
    limits.require_at_most(len(levels), limits.OPTIMA, "levels")
    evaluator = evaluator_of(document)
    formulas, aim, axis = asked(evaluator), goal_of(document).aim, f"limit on {name}"
    extra = {aim: aim} if aim and aim.strip() not in formulas.values() else {}
    units = units_of(document, evaluator, formulas | extra | {axis: formulas.get(name, name)})
    found = Outcomes.pending(len(levels), 0)
    parameters, measures = (
        {each: np.full(len(levels), np.nan) for each in names}
        for names in (varied_in(document), formulas | extra)
    )
    result = TradeOff(
        document, parameters, measures, units, found.failures, found.done, 0.0, {axis: levels}, name
    )
    yield result
    with Cores(partial(_best_at, document, name, seed)) as cores:
        for index, optimum in enumerate(cores.map(levels.tolist(), len(levels))):
            best = optimum.best
            values = best.parameters | best.measures | dict.fromkeys(extra, best.aim)
            for each, column in (parameters | measures).items() if optimum.met else ():
                column[index] = values[each]
            found.failures[index] = "" if optimum.met else optimum.remarks()[0].removesuffix(".")
            found.done[index] = True
            yield replace(result, progress=(index + 1) / len(levels))


def _best_at(document: Document, name: str, seed: int, level: float) -> Optimum:
    return optimise(with_level(document, name, level), seed)
