"""A drawing as loose points, tied by just those lengths and slots that an edit must keep."""

import itertools
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.geometry.curves import between
from linkwork.kinematics.steering import steer
from linkwork.model.base import Part
from linkwork.model.linkage import Linkage
from linkwork.multibody.bodies import Dimensions
from linkwork.multibody.clusters import ROUNDING
from linkwork.multibody.compiler import compile_multibody
from linkwork.multibody.constraints import Constraint, Distance, Linear, on_curve
from linkwork.multibody.draft import Merge
from linkwork.multibody.equations import Equations
from linkwork.multibody.newton import project
from linkwork.multibody.stops import Stops

Places = Mapping[str, complex]
STRIDE = 0.3


class Scaffold:
    """Points that start at `places`. Add ties, then `project` or `steer`; the `held` ones stay."""

    def __init__(self, document: Linkage, places: Places, held: Collection[str]) -> None:
        self.document, self.multibody = document, compile_multibody(document, Merge.NONE)
        self.drawn = [places[name] for name in document.points]
        self.held = {self.multibody.node_of[name] for name in held}
        self.rows: list[Constraint] = []
        self.stops: list[Stops] = []

    @property
    def places(self) -> dict[str, complex]:
        return dict(zip(self.multibody.names, self.drawn, strict=False))

    def keep_apart(self, part: Part, a: str, b: str, length: float) -> None:
        self.rows.append(Constraint(Distance, self._nodes(a, b), part, length))

    def keep_shape(self, part: Part, shape: Places) -> None:
        """Hold points rigid, laid out as in `shape`, and never mirrored."""
        pairs = itertools.combinations(shape, 2)
        a, b = max(pairs, key=lambda p: abs(shape[p[0]] - shape[p[1]]), default=2 * [*shape])
        base = shape[b] - shape[a]
        if base:
            self.keep_apart(part, a, b, abs(base))
        for name in [each for each in shape if each != a and not (base and each == b)]:
            share = (shape[name] - shape[a]) / base if base else 0j
            self._sum_to_zero(part, self._nodes(name, a, b), (1, share - 1, -share))

    def keep_heading(self, part: Part, a: str, b: str, heading: complex) -> None:
        """Hold the line from a to b along a direction."""
        normal = 1j * heading / abs(heading)
        self.rows.append(Constraint(Linear, self._nodes(b, a), part, 0.0, (normal, -normal)))

    def keep_in_slot(self, index: int) -> None:
        slider, part = self.document.sliders[index], Part("sliders", index)
        nodes = self._nodes(slider.point, *slider.along)
        start, end = (self.drawn[node] for node in nodes[1:])
        if start != end and abs(end - start) <= 2 * abs(slider.radius or end - start) * (
            1 + ROUNDING
        ):
            curve = between(start, end, slider.radius)
            self.rows.append(on_curve(curve, nodes, part))
            self.stops.append(Stops(part, nodes, curve))

    def project(self) -> bool:
        """Move the points as little as possible, so that the ties hold. False if they cannot."""
        equations, given = self._equations()
        q, miss = project(equations, equations.drawn(), given)
        self._adopt(equations, q)
        return miss < ROUNDING

    def steer(self, targets: Places) -> None:
        """From a pose where the ties hold, bring points as near their targets as they allow."""
        goals = dict(zip(self._nodes(*targets), targets.values(), strict=True))
        equations, given = self._equations(*goals)
        self._adopt(equations, steer(equations, equations.drawn(), given, goals, STRIDE))

    def overruns(self) -> list[tuple[Stops, int]]:
        """The sliders that are past an end of their slot, and which end."""
        values = np.array(self.drawn)[:, None]
        clearances = ((stops, stops.clearance(values)[:, 0]) for stops in self.stops)
        return [
            (stops, int(clearance.argmin()))
            for stops, clearance in clearances
            if clearance.min() < -ROUNDING
        ]

    def keep_at_end(self, stops: Stops, end: int) -> None:
        self._sum_to_zero(stops.part, (stops.nodes[0], stops.nodes[1 + end]), (1, -1))

    def _nodes(self, *names: str) -> tuple[int, ...]:
        return tuple(self.multibody.node_of[name] for name in names)

    def _sum_to_zero(
        self, part: Part, nodes: tuple[int, ...], factors: tuple[complex, ...]
    ) -> None:
        for axis in (1, 1j):
            weights = tuple(axis * factor.conjugate() for factor in factors)
            self.rows.append(Constraint(Linear, nodes, part, 0.0, weights))

    def _equations(self, *wanted: int) -> tuple[Equations, Complexes]:
        free = {*wanted, *(node for row in self.rows for node in row.nodes)} - self.held
        particles = [self.multibody.particle(node) for node in sorted(free)]
        multibody = replace(self.multibody, dimensions=Dimensions(self.drawn, {}))
        equations = Equations(multibody, particles, self.rows, self.held)
        return equations, equations.given(np.array(self.drawn)[:, None], np.zeros(1))

    def _adopt(self, equations: Equations, q: Floats) -> None:
        for node, place in zip(equations.nodes, (q[0::3] + 1j * q[1::3])[:, 0], strict=True):
            self.drawn[node] = complex(place)
