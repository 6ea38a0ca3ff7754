"""The ends of slots, and of a pin's turn."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.geometry.curves import Curve
from linkwork.model.base import Part
from linkwork.multibody.clusters import ROUNDING
from linkwork.multibody.constraints import TINY, Constraint, Linear
from linkwork.signals.zeros import dips, last_inside, lowest


@dataclass(frozen=True)
class Stops:
    """The ends of a slider's curve. The nodes are the pin and both ends."""

    part: Part
    nodes: tuple[int, ...]
    curve: Curve

    def clearance(self, values: Complexes) -> Floats:
        """The distance to each end, as a fraction of the slot's length: shape (2, poses)."""
        pin, start, end = values[list(self.nodes)]
        share, curve = (pin - start) / np.where(end == start, TINY**0.5, end - start), self.curve
        along = curve.along(curve.start + share * (curve.end - curve.start))
        return np.array((along, 1 - along))

    def held_at(self, end: int) -> list[Constraint]:
        """The rows that hold it at its first or its second end."""
        nodes = (self.nodes[0], self.nodes[1 + end])
        return [Constraint(Linear, nodes, self.part, 0.0, (axis, -axis)) for axis in (1, 1j)]

    def first_met(
        self,
        grid: Floats,
        values: Complexes,
        values_at: Callable[[Floats], Complexes],
        within: float,
    ) -> float | None:
        """When on a grid's way the pin passes an end, if it does. A touch is no pass."""
        met, clearances = [], self.clearance(values)
        stride = np.abs(clearances[0, 1:] - clearances[0, :-1]).max(initial=0.0)
        for end, clearance in enumerate(clearances):
            if clearance.min() > 2 * stride:
                continue
            slack = ROUNDING - min(clearance[0], 0.0)

            def clearance_at(times: Floats, end: int = end) -> Floats:
                return np.asarray(self.clearance(values_at(times))[end], float)

            for index in np.flatnonzero(dips(grid, clearance, -slack) | (clearance[1:] < -slack)):
                outside, least = grid[index + 1], clearance[index + 1]
                if least >= -slack:
                    outside, least = lowest(clearance_at, *grid[index : index + 2])
                if least < -slack:
                    inside = grid[np.flatnonzero(clearance[: index + 1] >= 0).max(initial=0)]
                    met.append(last_inside(clearance_at, inside, outside, within))
                    break
        return min(met, key=abs, default=None)


class TurnStops(Stops):
    """The nodes are a pin and two angles, whose difference stays on a line of real numbers."""

    def clearance(self, values: Complexes) -> Floats:
        """In radians."""
        turn = (values[self.nodes[1]] - values[self.nodes[2]]).real
        return np.array((turn - self.curve.start.real, self.curve.end.real - turn))

    def held_at(self, end: int) -> list[Constraint]:
        turn = (self.curve.start, self.curve.end)[end].real
        return [Constraint(Linear, self.nodes[1:], self.part, turn, (1, -1))]
