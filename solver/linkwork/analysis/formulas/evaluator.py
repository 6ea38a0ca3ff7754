"""The value of a formula: a number for each design, or a curve in time."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linkwork.analysis.formulas import expansion
from linkwork.analysis.formulas.expansion import SLOPE
from linkwork.analysis.formulas.sampled import Sampled
from linkwork.analysis.formulas.simplifying import Formula, Simplifier
from linkwork.analysis.formulas.subject import Batch, Subject
from linkwork.arrays import Flags, Floats, Indices
from linkwork.cancellation import checkpoint
from linkwork.errors import LinkworkError, capitalised
from linkwork.model.formulas.syntax import Call, FormulaError, Name, Node, Number, parse
from linkwork.model.formulas.units import Units, spelt
from linkwork.signals import panels, reductions
from linkwork.signals.panels import Signal, Spans
from linkwork.signals.pointwise import CONSTANTS, applied, is_arithmetic
from linkwork.signals.reductions import Crossings, quietly

STILL = 1e-7  # of a rate's size nearby: where two are both less, their ratio is rounding
ROUND_OFF = 1e-11  # of the values that a result comes from: what is less is zero
KEPT_SIGNALS = 64
BATCH_TERMS = 500  # in one curve, each of which holds the samples of every design
_SUMS = ("+", "-", "abs")
_PICKS = ("min", "max", "range", "mean", "rms", "at", "rising", "falling")

_Switches = list[tuple[Node, Callable[[Floats], Indices] | None]]


class _Moments(NamedTuple):
    """Where a curve is wanted: its columns there, the design of each, and how to take a slope."""

    column: Callable[[str], Floats]
    rows: Any
    slope: Callable[[Floats], Floats]


class Evaluator:
    """Formulas of one design or of many. Numbers have the shape (designs,).

    NaN is no value, and ±inf is no bound. Each parameter is its values and its unit.
    Numbers are taken from time zero on, however far back the curves go, unless it is `whole`.
    """

    def __init__(
        self,
        subject: Subject | Sampled,
        measures: Mapping[str, str] = {},
        parameters: Mapping[str, tuple[ArrayLike, str]] = {},
        whole: bool = False,
    ) -> None:
        self.subject = Batch(subject) if isinstance(subject, Sampled) else subject
        self.measures, self._parameters, self._whole = measures, parameters, whole
        self._units = Units(measures, self._unit_of)
        self._terms = Simplifier(self.subject, measures, parameters)
        self._plain: set[Node] = set()  # curves that hide nothing between their first samples
        self._numbers: dict[Node, Floats] = {}
        self._signal = lru_cache(KEPT_SIGNALS)(self._signal_of)
        # Measures that name each other share their terms, with far more ways to them than terms.
        self._size, self._usual = cache(self._size_of), cache(self._usual_of)

    def is_number(self, formula: Formula) -> bool:
        """Whether it is the same throughout the run."""
        return not self._terms.columns[self._terms.compiled(formula)]

    def unit(self, formula: Formula) -> str:
        self._terms.compiled(formula)
        return spelt(self._units.of(parse(formula) if isinstance(formula, str) else formula))

    def number(self, formula: Formula) -> Floats:
        if self._onwards:
            return self._onwards.number(formula)
        node = self._terms.compiled(formula)
        if self._terms.columns[node]:
            place = parse(formula) if isinstance(formula, str) else formula
            cause = "This changes with time: take a number from it, with max, mean or the like."
            raise FormulaError(cause, place)
        values = self._number(node)
        if len(values) == 1 and abs(values[0]) < ROUND_OFF * self._size(node):
            values = np.zeros(1)
        return values + np.zeros(max(len(values), self._designs))

    def curve(self, formula: Formula, times: Floats) -> Floats:
        """Of one design, closely enough to plot."""
        signal = self._signal(self._terms.compiled(formula))
        return reductions.values_at(signal, np.zeros(len(times), int), times, deepest=2)

    def is_unbounded(self, formula: Formula) -> bool:
        """Of one design: whether its `curve` soars or plunges anywhere."""
        node = self._terms.compiled(formula)
        return any(np.isinf(self._extreme(way, node)).any() for way in (1, -1))

    def crossings(self, formula: Formula, level: Floats | float) -> Crossings:
        signal = self._signal(self._terms.compiled(formula))
        return reductions.crossings(signal, np.zeros(signal.designs) + level)

    @cached_property
    def _designs(self) -> int:
        sizes = [np.size(values) for values, _ in self._parameters.values()]
        return max(sizes, default=1)

    @cached_property
    def _over_cycle(self) -> "Evaluator":
        return Evaluator(self.subject.over_cycle(), self.measures, self._parameters, whole=True)

    @cached_property
    def _onwards(self) -> "Evaluator | None":
        """The one that works out its numbers, if that is another. They share their terms."""
        if self._whole or (subject := self.subject.onwards()) is self.subject:
            return None
        other = Evaluator(subject, self.measures, self._parameters)
        other._terms = self._terms
        return other

    def _unit_of(self, node: Node) -> str:
        if isinstance(node, Call):
            with _pointing_at(node):
                return self.subject.unit(node)
        assert isinstance(node, Name)
        if node.column in self._parameters:
            return self._parameters[node.column][1]
        series = self.subject.sampled.series(node.column)
        return series.unit if series else "s"

    def _number(self, node: Node) -> Floats:
        if self._onwards:
            return self._onwards._number(node)
        if node not in self._numbers:
            with np.errstate(all="ignore"):
                self._numbers[node] = np.atleast_1d(np.asarray(self._worked_out(node), float))
        return self._numbers[node]

    @quietly
    def _size_of(self, node: Node) -> float:
        """Of one design: that of the values which a number is picked from, or is a sum of."""
        if not isinstance(node, Call) or node.function not in (*_SUMS, *_PICKS):
            return 0.0
        if not is_arithmetic(node):
            return self._usual(node.operands[0])
        sources = [
            each
            for each in node.operands
            if node.function in _SUMS or self._number(each) == self._number(node)
        ]
        return max((max(abs(self._number(e)[0]), self._size(e)) for e in sources), default=0.0)

    def _usual_of(self, curve: Node) -> float:
        """The size of a curve's values, or of those that it is a sum of."""
        if isinstance(curve, Call) and curve.function in _SUMS:
            return max(map(self._usual, curve.operands))
        samples = np.abs(self._signal(curve).first.values)
        usual = float(np.median(np.r_[samples[np.isfinite(samples)], 0.0]))
        # A point that does not move in x has nothing but rounding there.
        is_motion = isinstance(curve, Name) and curve.attribute in expansion.COLUMN_RATES
        return max(usual, float(is_motion))

    def _worked_out(self, node: Node) -> ArrayLike:
        if isinstance(node, Number):
            return node.value
        if isinstance(node, Name):
            return CONSTANTS.get(node.column) or self._parameters[node.column][0]
        assert isinstance(node, Call)
        function, operands = node.function, node.operands
        if is_arithmetic(node):
            return applied(function, [self._number(each) for each in operands])
        checkpoint()
        if function == "over_cycle":
            with _pointing_at(node):
                return self._over_cycle.number(operands[0])
        if function == "range":
            return self._extreme(1, *operands) - self._extreme(-1, *operands)
        if function in ("min", "max"):
            return self._extreme(1 if function == "max" else -1, *operands)
        if function in ("mean", "rms"):
            return self._mean(function == "rms", *operands)
        if function == "at":
            return self._at(operands[0], self._number(operands[1]))
        if function in ("rising", "falling"):
            return self._at(operands[0], self._passing(function == "rising", *operands[1:]))
        if function == "time_ratio":
            return self._time_ratio(operands[0])
        with _pointing_at(node):
            return self.subject.figure(node, [float(self._number(each)[0]) for each in operands])

    def _extreme(self, way: int, node: Node, condition: Node | None = None) -> Floats:
        signed = node if way > 0 else self._terms.filled("-a", node, node)
        # For the shocks: the logarithm of false is −∞, which grows no more.
        masked = (
            self._terms.filled("a + log(b != 0)", node, signed, condition) if condition else signed
        )
        key = self._terms.core(Call(node.source, node.start, node.end, "greatest", (masked,)))
        if key not in self._numbers:
            found = reductions.greatest(
                self._signal(signed), self._signal(condition) if condition else None
            )
            unbounded = any(rises for rises, _ in self._shocks(masked, signed))
            self._numbers[key] = np.where(unbounded & ~np.isnan(found), math.inf, found)
        return way * self._numbers[key]

    def _mean(self, squared: bool, node: Node, condition: Node | None = None) -> Floats:
        """An impulse or a pole leaves a mean unknown, and an r.m.s. without bound."""
        template = "a * a" if squared else "a"
        if condition:
            template += " * (b != 0)"
        weighed = self._terms.filled(template, node, node, condition or node)
        total, steep = reductions.mean(self._signal(weighed))
        if condition:
            total = total / self._number(self._terms.filled("mean(a != 0)", node, condition))
        if steep.any() or any(map(any, self._shocks(weighed, weighed))):
            unbounded = np.isinf(self._extreme(1, self._terms.filled("abs(a)", node, weighed)))
            total = np.where(unbounded, math.inf if squared else math.nan, total)
        return np.sqrt(total) if squared else total

    def _at(self, node: Node, times: Floats) -> Floats:
        signal = self._signal(node)
        rows = np.arange(signal.designs)
        return reductions.values_at(signal, rows, times + np.zeros(len(rows)))

    def _passing(self, rising: bool, node: Node, level: Node) -> Floats:
        """When each design first passes a level that way. One that locks starts before zero."""
        found = self.crossings(node, self._number(level))
        rows, times = (each[found.rising == rising] for each in (found.rows, found.times))
        order = np.argsort(times < 0, kind="stable")[::-1]
        firsts = np.full(self._signal(node).designs, np.nan)
        firsts[rows[order]] = times[order]
        return firsts

    def _time_ratio(self, node: Node) -> Floats:
        """Of what goes out and back once in a cycle that repeats, and never dwells."""
        rate = self._terms.rate(node)
        found, signal = self.crossings(rate, 0.0), self._signal(rate)
        sizes = np.abs(signal.first.values[1:]).reshape(panels.STEPS, signal.designs, -1)
        still = (sizes <= STILL * np.fmax.reduce(sizes, axis=(0, 2))[:, None]).sum(axis=(0, 2))
        out = np.abs(np.bincount(found.rows, found.times * (2 * found.rising - 1), signal.designs))
        once = (np.bincount(found.rows, minlength=signal.designs) == 2) & (still <= 4)
        ratio = out / (signal.duration - out)
        return np.where(once & signal.closes, np.maximum(ratio, 1 / ratio), np.nan)

    def _signal_of(self, node: Node) -> Signal:
        sampled = self.subject.sampled
        switches = self.subject.switches(self._terms.columns[node])
        read = partial(
            self._read, node, [(self._terms.core(parse(f)), piece) for f, piece in switches]
        )
        designs, sloped = max(sampled.designs, self._designs), node in self._terms.sloped
        return Signal(sampled.times, designs, read, sampled.tolerance, sampled.closes, sloped)

    @quietly
    def _read(self, node: Node, switches: _Switches, spans: Spans) -> tuple[Floats, Flags]:
        """A curve on some spans, and in which of them a brief window may lie between samples."""
        sampled, known = self.subject.sampled, dict[Node, Floats]()
        slope = partial(panels.slopes, spans=spans, tolerance=sampled.tolerance)
        moments = _Moments(partial(sampled.read, spans=spans), spans.rows, slope)

        def values(node: Node) -> Floats:
            found, shape = self._values(node, moments, known), (panels.STEPS + 1, len(spans.rows))
            return found if found.shape == shape else np.broadcast_to(found, shape)

        def hidden(pieces: list[Indices]) -> Flags:
            """Of the tests that have been worked out, and the pieces of some tables."""
            tests = [each for each in known if isinstance(each, Call) and each.compares]
            sides = [pair for test in tests for pair in pairwise(map(values, test.operands))]
            return panels.hiding(len(spans.rows), sides, pieces)

        if node in self._plain:
            return values(node), np.zeros(len(spans.rows), bool)
        switched = [(values(each), piece) for each, piece in switches]
        pieces = [piece(each) for each, piece in switched if piece]
        if switches and not spans.depth:
            sampled.distrust(hidden(pieces))
        curve, found = values(node), hidden(pieces)
        if not (spans.depth or found.any()):
            self._plain.add(node)
        return curve, found

    def _shocks(self, node: Node, like: Node) -> Iterator[tuple[bool, bool]]:
        """Whether a curve rises, and falls, without bound at moments that no sample can show.

        It is of the same size as the curve that it is `like`.
        """
        for shock in self.subject.shocks(self._terms.columns[node]):
            moments, first = _Moments(shock.column, 0, np.zeros_like), self._signal(like).first
            usual = np.abs(first.values[np.isfinite(first.values)])
            yield shock.ways(self._values(node, moments, {}), float(np.median(np.r_[usual, 0.0])))

    def _values(self, node: Node, moments: _Moments, known: dict[Node, Floats]) -> Floats:
        if not self._terms.columns[node]:
            number = self._number(node)
            return np.asarray(number[moments.rows] if len(number) > 1 else number)
        if isinstance(node, Name):
            return moments.column(node.column)
        assert isinstance(node, Call)
        if node not in known:
            if len(known) > BATCH_TERMS and isinstance(self.subject, Batch):
                raise LinkworkError("This is too long to work out for many designs at once.")
            operands = node.operands[2:] if node.function == "d" else node.operands
            values = [self._values(each, moments, known) for each in operands]
            if node.function == SLOPE:
                known[node] = moments.slope(values[0])
            else:
                known[node] = (
                    _ratio(*values) if node.function == "d" else applied(node.function, values)
                )
        return known[node]


def _ratio(above: Floats, below: Floats) -> Floats:
    """Of two rates. Where both stop together the samples round about tell it."""
    stopped = [np.abs(e) <= STILL * np.fmax.reduce(np.abs(e), axis=0) for e in (above, below)]
    return np.where(stopped[0] & stopped[1], np.nan, above / below)


@contextmanager
def _pointing_at(node: Node) -> Iterator[None]:
    try:
        yield
    except FormulaError:
        raise
    except LinkworkError as error:
        raise FormulaError(capitalised(str(error)), node) from error
