"""The check of every pose against every constraint, before it leaves the solver."""

from collections.abc import Sequence

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.errors import LinkworkError
from linkwork.model.base import Part
from linkwork.multibody.constraints import Constraint
from linkwork.multibody.system import Multibody

EXACT = 1e-9  # of the size
CACHED = 6000  # values to check at a time


class Verifier:
    """Checks that each body keeps its shape and its angle, and that each constraint holds."""

    def __init__(self, multibody: Multibody, rows: Sequence[Constraint]) -> None:
        self.multibody, self.rows = multibody, rows
        sized = [b for b in multibody.bodies if len(b.places) > 1 and self._arm(*b.places[:2])]
        # A body's first two places give its turn, unless an angle node does.
        self.bars = [body for body in sized if body.angle_node is None]
        self.plates = [
            body for body in sized if body.angle_node is not None or len(body.places) > 2
        ]
        self.ends = np.array([body.places[:2] for body in self.bars], np.intp).reshape(-1, 2).T
        self.lengths = np.array([body.radius for body in self.bars])
        self.noise = 4e-15 * max(map(abs, multibody.drawn))

    def __call__(self, values: Complexes, times: Floats, rounding: float) -> None:
        """Raise unless all poses (nodes, poses) fit, exactly or within the file's `rounding`."""
        if not len(times):
            return
        within = max(2 * rounding, EXACT) * self.multibody.size + self.noise
        fits = np.abs(np.sqrt(self._extremes(values)) - self.lengths).max(axis=0) <= within
        if not fits.all():
            _refuse(self.bars[fits.argmin()].parts[0])
        for body in self.plates:
            origin, turn = body.places[0], self.multibody.turn(body, values)
            for node in body.places[1 + (body.angle_node is None) :]:
                gap = turn * (arm := self._arm(origin, node))
                gap += values[origin]
                gap -= values[node]
                if not np.abs(gap.view(float)).max() <= within * max(1.0, abs(arm) / body.radius):
                    _refuse(body.parts[0])
        for row in self.rows:
            if not row.miss(values, times).max() <= within:
                _refuse(row.part)

    def _extremes(self, values: Complexes) -> Floats:
        """The least and the greatest square of each bar's length: shape (2, bars)."""
        extremes, batch = np.empty((2, len(self.bars))), max(1, CACHED // values.shape[1])
        for start in range(0, len(self.bars), batch):
            part = slice(start, start + batch) if batch > 1 else start  # one row needs no copy
            base = values[self.ends[1, part]] - values[self.ends[0, part]]
            squares = base.real**2 + base.imag**2
            extremes[:, part] = squares.min(axis=-1), squares.max(axis=-1)
        return extremes

    def _arm(self, origin: int, node: int) -> complex:
        return self.multibody.drawn[node] - self.multibody.drawn[origin]


def _refuse(part: Part) -> None:
    raise LinkworkError(
        f"The solver could not keep {part} exact, so it gives no result: move a joint slightly,"
        " away from the singular pose that it meets."
    )
