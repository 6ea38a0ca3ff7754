"""The whole diagram at rest: boxes, the routes of springs, arrows and labels, all kept apart."""

import math
from collections import Counter
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from linkwork.model.base import Part
from linkwork.model.vibration import ROAD, Vibration
from linkwork.vibration.network import storeys
from linkwork_app.scene.viewport import Bounds
from linkwork_app.vibration.view.animation import MOST_TRAVEL
from linkwork_app.vibration.view.boxes import TYPE, mass_label, place_boxes, text_width
from linkwork_app.vibration.view.occupancy import Box, Occupancy
from linkwork_app.vibration.view.routes import Label, Rises, Router

GROWTHS = (1.7, 1.35)  # by which labels may be enlarged in a small picture
ARROW = 0.24 + 0.5j
WHEEL_PART = Part("road", "")


class Layout:
    """`boxes` has the masses, and the wheel under "road". A label with no room is left out."""

    def __init__(self, document: Vibration) -> None:
        self.document = document
        self.boxes = place_boxes(document)
        self.labels: dict[str, Label] = {}
        self._occupancy = Occupancy(self.boxes.values())
        self._inside: Counter[str] = Counter()
        self._leftmost: dict[str, Box] = {}
        self.arrows = [self._arrow(force.on) for force in document.forces]
        for name in document.masses:
            self._label(name)
        storey, router = storeys(document), Router(self.boxes, self._occupancy)
        ends = [
            (a, b) if storey[a] <= storey[b] else (b, a)
            for a, b in (spring.between for spring in document.springs)
        ]
        uses = Counter(ends)
        routes = {
            index: router.route(document.springs[index], *ends[index], uses[ends[index]] > 1)
            for index in sorted(range(len(ends)), key=lambda index: router.length(*ends[index]))
        }
        self.routes = [routes[index] for index in range(len(ends))]
        self._drop_crossed_labels()
        centres, sizes = self._occupancy.taken.T
        self.bounds = Bounds.around([*(centres - sizes / 2), *(centres + sizes / 2), 0j])

    @property
    def on_road(self) -> bool:
        return ROAD in self.boxes

    @cached_property
    def trailing(self) -> set[str]:
        """The masses whose trails, to their left, would run into no other mass or label."""
        others = Occupancy([*self.boxes.values(), *self.label_boxes({}).values()])
        left = self.bounds.low.real - 1
        return {
            name
            for name, box in self.boxes.items()
            if others.is_free(Box.between(complex(left, box.high.imag), box.low))
        }

    @cached_property
    def label_growth(self) -> float:
        """How much every label can grow, away from its part, and still meet nothing in motion."""
        owned = [(label.box, self.boxes[name].centre.real) for name, label in self.labels.items()]
        owned += [(route.label.box, route.lane) for route in self.routes if route.label]

        def fits(growth: float) -> bool:
            occupancy = Occupancy([*self.outlines({}).values(), *self._rods()])
            for box, owner in owned:
                shift = math.copysign((growth - 1) * box.size.real / 2, box.centre.real - owner)
                grown = Box(box.centre + shift, growth * box.size + 0.5j * MOST_TRAVEL)
                if not occupancy.is_free(grown):
                    return False
                occupancy.take(grown)
            return True

        return next(filter(fits, GROWTHS), 1.0)

    def part_at(self, place: complex, rises: Rises, reach: float) -> Part | None:
        """The part at a place, or within `reach` of it. A part's label counts as the part."""
        boxes = [*self.outlines(rises).items(), *self.label_boxes(rises).items()]
        spots = Box(place, 0j), Box(place, 2 * reach * (1 + 1j))
        return next((part for spot in spots for part, box in boxes if spot.meets(box)), None)

    def outlines(self, rises: Rises) -> dict[Part, Box]:
        """The box that each part is drawn in."""
        boxes = {}
        for index, (force, box) in enumerate(zip(self.document.forces, self.arrows, strict=True)):
            boxes[Part("forces", index)] = box.moved(1j * rises.get(force.on, 0.0))
        for name, box in self.boxes.items():
            part = WHEEL_PART if name == ROAD else Part("masses", name)
            boxes[part] = box.moved(1j * rises.get(name, 0.0))
        for index, route in enumerate(self.routes):
            start, end = route.path(rises)[2:4]
            boxes[Part("springs", index)] = Box.between(
                start - route.width / 2, end + route.width / 2
            )
        return boxes

    def label_boxes(self, rises: Rises) -> dict[Part, Box]:
        """The box that each part's label is written in."""
        boxes = {
            Part("masses", name): label.box.moved(1j * rises.get(name, 0.0))
            for name, label in self.labels.items()
        }
        for index, route in enumerate(self.routes):
            if route.label:
                boxes[Part("springs", index)] = route.label.box.moved(1j * route.rise(rises))
        return boxes

    def _label(self, name: str) -> None:
        box, text = self.boxes[name], mass_label(self.document, name)
        size = complex(text_width(text), TYPE)
        beside = (box.size.real + size.real) / 2 + 0.18
        for place in (Box(box.centre + beside, size), Box(box.centre - beside, size)):
            if self._occupancy.is_free(place):
                self.labels[name] = Label(text, place)
                self._occupancy.take(place)
                return

    def _rods(self) -> list[Box]:
        paths = (route.path({}) for route in self.routes)
        return [Box.between(*ends) for path in paths for ends in pairwise(path)]

    def _drop_crossed_labels(self) -> None:
        """In a crowded diagram, a later spring's rod may have had to cross an earlier label."""
        rods = Occupancy(self._rods())
        self.labels = {
            name: label for name, label in self.labels.items() if rods.is_free(label.box)
        }
        self.routes = [
            route if route.label and rods.is_free(route.label.box) else replace(route, label=None)
            for route in self.routes
        ]

    def _arrow(self, name: str) -> Box:
        """Inside its mass if there is room, and otherwise at its left."""
        box = self.boxes[name]
        inside = Box(box.centre + 0.3 * self._inside[name], ARROW)
        if box.size.imag > ARROW.imag + 0.08 and inside.high.real < box.high.real:
            self._inside[name] += 1
            return inside
        spot = self._leftmost.get(name, Box(box.centre - box.size.real / 2 - 0.16, ARROW))
        while not self._occupancy.is_free(spot):
            spot = spot.moved(-0.3)
        self._occupancy.take(spot)
        self._leftmost[name] = spot
        return spot
