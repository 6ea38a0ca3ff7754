"""Finding each spring a vertical lane that keeps clear of masses, labels and other springs."""

from dataclasses import dataclass

import numpy as np

from linkwork.arrays import Floats
from linkwork.model.vibration import GROUND, ROAD, Suspension
from linkwork_app.vibration.view.boxes import GAP, TYPE, symbol_width, text_width
from linkwork_app.vibration.view.diagram import Label, Rises
from linkwork_app.vibration.view.occupancy import Box, Occupancy

STUB = 0.11  # from a box to the bar that leads to a spring beside it
SHIFTS = 0.15 * np.outer(np.r_[0:40, 40:240:5], (-1, 1)).ravel()  # where a lane may go
UNLABELLED = 18.0  # what losing its label costs a spring, where going 1 aside costs from 1 to 3


@dataclass(frozen=True)
class Route:
    """A spring stands in a vertical `lane` between two `bars`, which stubs join to its `feet`.

    Each of those is for the lower end and then the upper. The symbols are at `share` of the way up.
    """

    ends: tuple[str, str]
    feet: tuple[complex, complex]
    bars: tuple[float, float]
    lane: float
    width: float
    share: float
    label: Label | None

    def path(self, rises: Rises) -> list[complex]:
        """Six corners from the lower foot to the upper. The spring is between the middle two."""
        sides = []
        for end, foot, bar in zip(self.ends, self.feet, self.bars, strict=True):
            rise = 1j * rises.get(end, 0.0)
            corners = foot, complex(foot.real, bar), complex(self.lane, bar)
            sides.append([corner + rise for corner in corners])
        return sides[0] + sides[1][::-1]

    def rise(self, rises: Rises) -> float:
        """How far the symbols and their label have moved."""
        lower, upper = (rises.get(end, 0.0) for end in self.ends)
        return lower + self.share * (upper - lower)


class Router:
    """`boxes` are the masses and the wheel. `occupancy` has those and all else placed."""

    def __init__(self, boxes: dict[str, Box], occupancy: Occupancy) -> None:
        self._boxes, self._occupancy, self._solids = boxes, occupancy, Occupancy(boxes.values())

    def length(self, lower: str, upper: str) -> float:
        """Short springs should choose first, and those that can stand anywhere last."""
        if lower == GROUND:
            return 0.0 if self._stands(upper) else np.inf
        return abs(self._boxes[upper].centre - self._boxes[lower].centre)

    def route(self, spring: Suspension, text: str, lower: str, upper: str, shared: bool) -> Route:
        """Place a spring. If another has the same ends, it is `shared`, and leaves it room."""
        base, top = self._base(lower, upper), self._boxes[upper]
        if top.high.imag < base.low.imag and abs((top.centre - base.centre).real) < 2:
            (lower, base), (upper, top) = (upper, top), (lower, base)
        levels, stub = (base.high.imag, top.low.imag), STUB
        if abs(levels[1] - levels[0] - 2 * STUB) < 0.4:  # side by side: from under to over
            levels, stub = (base.low.imag, top.high.imag), -STUB
        bars = levels[0] + stub, levels[1] - stub
        direct = stub > 0 and bars[1] > bars[0]
        if direct and base.centre.real != top.centre.real:
            bars = self._cleared(bars, base, top)
        narrow = top if lower == ROAD else min(base, top, key=lambda box: box.size.real)
        wanted = narrow.centre.real - shared * 0.3 * narrow.size.real
        wanted = wanted if direct else (base.centre + top.centre).real / 2
        width = symbol_width(spring)
        column = Box.between(
            complex(wanted - width / 2, bars[0]), complex(wanted + width / 2, bars[1])
        )
        # Symbols on a long spring go just under its upper end, in a gap between two rows.
        share = max(0.5, 1 - (GAP / 2 - STUB) / column.size.imag)
        middle = complex(wanted, bars[0] + share * (bars[1] - bars[0]))
        size = complex(text_width(text), TYPE)
        aside = (width + size.real) / 2 + 0.16
        words = [Box(middle + side * aside, size) for side in ((-1, 1) if shared else (1, -1))]
        clearance = 0.3 + 0.7j if lower == GROUND else 0.15 + 0.3j
        passes = self._solids.free_shifts(column.grown(clearance), SHIFTS, (base, top))
        left, right = sorted((base.centre.real, top.centre.real))
        detour = abs(wanted + SHIFTS - np.clip(wanted + SHIFTS, left, right))
        costs = abs(SHIFTS) + 2 * detour + 20 * ~passes
        shift, label = self._choose(column.grown(0.15), words, costs, UNLABELLED if direct else 1.0)
        lane = wanted + shift
        feet = _foot(base, lane, levels[0], lower == ROAD), _foot(top, lane, levels[1])
        leads = [
            Box.between(complex(foot.real, bar), complex(lane, bar))
            for foot, bar in zip(feet, bars, strict=True)
            if foot.real != lane
        ]
        self._occupancy.take(column.moved(shift).grown(0.1), *leads, *filter(None, [label]))
        named = Label(text, label) if label else None
        return Route((lower, upper), feet, bars, lane, width, share, named)

    def _choose(
        self, column: Box, words: list[Box], costs: Floats, unlabelled: float
    ) -> tuple[float, Box | None]:
        """The cheapest shift at which the column is free, and the place for its label there."""
        fits = np.array([self._occupancy.free_shifts(box, SHIFTS) for box in words])
        blocked = ~self._occupancy.free_shifts(column, SHIFTS)
        best = np.argmin(costs + unlabelled * ~fits.any(axis=0) + 100 * blocked)
        shift = float(SHIFTS[best])
        free = (box.moved(shift) for box, fit in zip(words, fits[:, best], strict=True) if fit)
        return shift, next(free, None)

    def _cleared(self, bars: tuple[float, float], base: Box, top: Box) -> tuple[float, float]:
        """The bars, moved to pass any taller boxes between the ends, if that leaves a spring."""
        crossed = (
            self._solids.meeting(
                Box.between(base.centre.real + 1j * bar, top.centre.real + 1j * bar)
            )
            for bar in bars
        )
        under, over = crossed
        low = max([bars[0], *(box.high.imag + STUB for box in under)])
        high = min([bars[1], *(box.low.imag - STUB for box in over)])
        return (low, high) if high - low > 0.5 else bars

    def _base(self, lower: str, upper: str) -> Box:
        """What a spring stands on. The ground is the floor, or a pad just under a higher mass."""
        if lower != GROUND:
            return self._boxes[lower]
        top = self._boxes[upper]
        level = 0.0 if self._stands(upper) else top.low.imag - GAP
        return Box(complex(top.centre.real, max(level, 0.25 * (ROAD in self._boxes))), 1e6 + 0j)

    def _stands(self, name: str) -> bool:
        box = self._boxes[name]
        below = Box.between(complex(box.high.real, 0), box.low)
        return ROAD not in self._boxes and self._solids.is_free(below)


def _foot(box: Box, lane: float, level: float, wheel: bool = False) -> complex:
    reach = 0.0 if wheel else max(box.size.real / 2 - 0.12, 0.0)
    return complex(min(max(lane, box.centre.real - reach), box.centre.real + reach), level)
