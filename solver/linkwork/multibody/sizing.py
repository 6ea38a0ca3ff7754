"""A multibody's dimensions as one vector of named numbers."""

from collections.abc import Mapping
from dataclasses import replace

import msgspec
import numpy as np

from linkwork.arrays import Floats
from linkwork.model.linkage import Linkage
from linkwork.multibody.bodies import Body, Size
from linkwork.multibody.constraints import Constraint
from linkwork.multibody.system import Multibody

Terms = list[tuple[int, complex]]  # a place as Σ value[index] × direction


class Sizing:
    """The `names` and `drawn` values of a multibody whose moving bodies are one link each.

    An anchor has `A.x` and `A.y`. A link has `rod.length` from its first point to its second, and
    `rod.P.x` along that line and `rod.P.y` to its left for each other point. `input 1.start` and
    `gear 1.start` are radians from the drawing, or an actuator's length. Places are linear in all.
    """

    def __init__(self, multibody: Multibody) -> None:
        self._multibody, document = multibody, multibody.document
        self.names: list[str] = []
        self.drawn: list[float] = []
        self._places: dict[tuple[Body, int], Terms] = {}
        self._constants: dict[Constraint, int] = {}
        for node in sorted(multibody.ground.places):
            if node < len(multibody.names):
                self._place(multibody.ground, node, multibody.names[node], multibody.drawn[node], 1)
        for body in multibody.bodies:
            (link,) = body.links
            first, *others = (multibody.node_of[name] for name in document.links[link].points)
            arms = [multibody.drawn[node] - multibody.drawn[first] for node in others]
            heading = next((arm / abs(arm) for arm in arms if arm), 1 + 0j)
            self._places[body, first] = []
            for node, arm in zip(others, arms, strict=True):
                if node == others[0] and arm:
                    self._places[body, node] = [(self._add(f"{link}.length", abs(arm)), heading)]
                else:
                    self._place(body, node, f"{link}.{multibody.names[node]}", arm, heading)
        for row in multibody.constraints:
            if row.part.kind in ("inputs", "gears"):
                self._constants[row] = self._add(f"{row.part}.start", row.drawn / row.gain)

    def resized(self, candidates: Floats) -> Multibody:
        """The same multibody with the dimensions of candidates (candidates, names)."""
        columns, zero = np.ascontiguousarray(candidates.T), np.zeros(len(candidates), complex)
        places: dict[tuple[Body, int], Size] = {
            site: sum((columns[index] * way for index, way in terms), zero)
            for site, terms in self._places.items()
        }
        constants = {row: columns[index] * row.gain for row, index in self._constants.items()}
        dimensions = replace(self._multibody.dimensions, places=places, constants=constants)
        return replace(self._multibody, dimensions=dimensions)

    def candidates(self, shapes: Mapping[str | None, Mapping[str, Size]], count: int) -> Floats:
        """The rows for so many shapes of some links, each lying as drawn, or of the ground."""
        multibody, rows = self._multibody, np.tile(self.drawn, (count, 1))
        for link, shape in shapes.items():
            body = multibody.carrier(link)
            origin = (
                0
                if body is multibody.ground
                else shape[multibody.document.links[str(link)].points[0]]
            )
            for name, place in shape.items():
                for index, way in self._places[body, multibody.node_of[name]]:
                    rows[:, index] = np.real((place - origin) * np.conj(way))
        return rows

    def with_arcs(self, resized: Linkage) -> Linkage:
        """A resized document whose curved slots have grown with their chords, as they do here."""

        def chord(document: Linkage, ends: tuple[str, ...]) -> float:
            return abs(document.at(ends[1]) - document.at(ends[0]))

        drawn = self._multibody.document
        sliders = (
            msgspec.structs.replace(
                each,
                radius=each.radius
                and each.radius * chord(resized, each.along) / chord(drawn, each.along),
            )
            for each in resized.sliders
        )
        return msgspec.structs.replace(resized, sliders=tuple(sliders))

    def _place(self, body: Body, node: int, name: str, place: complex, heading: complex) -> None:
        local = place / heading
        x, y = self._add(f"{name}.x", local.real), self._add(f"{name}.y", local.imag)
        self._places[body, node] = [(x, heading), (y, 1j * heading)]

    def _add(self, name: str, value: float) -> int:
        self.names.append(name)
        self.drawn.append(value)
        return len(self.names) - 1
