"""What the drawing of a mechanism needs that stays the same from one pose to the next."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainterPath

from linkwork.arrays import Complexes, Floats
from linkwork.errors import LinkworkError
from linkwork.geometry.outlines import Skeleton, chords
from linkwork.kinematics.motion import Motion
from linkwork.mechanism import Mechanism
from linkwork.model.base import Part
from linkwork.model.edits.parts import record
from linkwork.model.hardware import Shape, Wheel
from linkwork.model.mass import mass_properties
from linkwork.model.meshing import toothed_wheels
from linkwork.model.parts.motors import Rotary
from linkwork.model.parts.sliders import slot_link
from linkwork.model.skeletons import local_skeleton
from linkwork_app.linkage.view import shapes, sizes

BAR, DRIVEN = 0, 1  # places in a theme's series
PLATES = (2, 3, 4)
GROUPS = (0, 2, 3, 4, 5)


class Slot(NamedTuple):
    """A slot's middle line as drawn, the link that it is cut in, and the points that ride in it."""

    line: Complexes
    link: str | None
    riders: list[str]
    rubs: bool
    bounces: bool
    spline: bool = False


@dataclass(frozen=True, eq=False)
class Figure:
    mechanism: Mechanism
    motion: Motion
    by_group: bool
    shares: Mapping[int, Floats] = field(default_factory=dict)  # of the loads that vary, by index

    @cached_property
    def skeletons(self) -> dict[str, Skeleton]:
        """Each link's shape as drawn, about its first point."""
        document = self.motion.document
        return {name: local_skeleton(document, link) for name, link in document.links.items()}

    @cached_property
    def group_numbers(self) -> dict[str, int]:
        """The place of each link's group in the solving order, from 1."""
        groups = self.mechanism.structure.groups
        return {link: number for number, group in enumerate(groups, 1) for link in group.links}

    @cached_property
    def colours(self) -> dict[str, int | str]:
        """Each link's colour, as `Theme.colour` takes it."""
        document, plates = self.motion.document, cycle(PLATES)
        driven = {drive.link for drive in document.motors()}
        colours: dict[str, int | str] = {}
        for name, link in document.links.items():
            if self.by_group and name in self.group_numbers:
                colours[name] = GROUPS[(self.group_numbers[name] - 1) % len(GROUPS)]
            elif self.by_group:
                colours[name] = DRIVEN if name in driven else "muted"
            elif link.colour or name in driven:
                colours[name] = link.colour or DRIVEN
            elif sum(document.points[point].anchor for point in link.points) > 1:
                colours[name] = "muted"
            else:
                colours[name] = next(plates) if len(link.points) > 2 else BAR
        return colours

    @cached_property
    def slots(self) -> list[Slot]:
        document = self.motion.document
        slots: dict[object, Slot] = {}
        for slider in document.sliders:
            key = slider.curve or (slider.along, slider.radius)
            if key not in slots:
                line = shapes.slot_line(document, slider)
                bounces = slider.restitution is not None and line[0] != line[-1]
                slots[key] = Slot(
                    line,
                    slot_link(document, slider),
                    [],
                    bool(slider.friction),
                    bounces,
                    bool(slider.curve),
                )
            slots[key].riders.append(slider.point)
        for name, spline in document.curves.items():
            if name not in slots and (curve := spline.curve):
                slots[name] = Slot(np.array(chords(curve)), spline.link, [], False, False, True)
        return list(slots.values())

    @cached_property
    def wheels(self) -> dict[Part, tuple[Wheel, ...]]:
        return toothed_wheels(self.motion.document)

    def hardware(self, part: Part) -> tuple[Shape, ...]:
        """A coupling's shapes as drawn, which suit the whole motion. None if it makes no sense."""
        if part not in self._hardware:
            document, wheels, found = self.motion.document, self.wheels.get(part, ()), ()
            with suppress(LinkworkError):
                found = record(document, part).hardware(document, wheels, self.motion.track).shapes
            self._hardware[part] = found
        return self._hardware[part]

    @cached_property
    def _hardware(self) -> dict[Part, tuple[Shape, ...]]:
        return {}

    @cached_property
    def bodies(self) -> Counter[str]:
        """How many links, springs, rams and sliding blocks meet at each point."""
        document = self.motion.document
        lists = [link.points for link in document.links.values()]
        lists += [part.between for part in document.springs]
        lists += [ram.between for ram in document.actuators()]
        lists += [(slider.point,) for slider in document.sliders]
        lists += [(point,) for point in document.riders()]
        return Counter(point for points in lists for point in points)

    @cached_property
    def stops(self) -> set[str]:
        """The points that are nothing but the end of a slot."""
        document = self.motion.document
        ends = {end for slider in document.sliders for end in slider.along}
        ends -= {slider.point for slider in document.sliders}
        return {end for end in ends if self.bodies[end] + document.points[end].anchor < 2}

    @cached_property
    def suspects(self) -> list[str]:
        """The points that are on no link, or only look connected."""
        firsts = [f.parts[0] for f in self.mechanism.findings if f.parts and not f.blocks]
        return [str(key) for kind, key in firsts if kind == "points"]

    @cached_property
    def stands(self) -> dict[str, complex]:
        """Which way the ground lies from each anchor, in pixels: down, unless its links hang."""
        document, paths = self.motion.document, self.motion.paths
        sums = dict(zip(document.points, paths.sum(axis=1).tolist(), strict=True))
        stands = {
            name: 1j
            for name, point in document.points.items()
            if point.anchor and not point.road and name not in self.stops
        }
        pulls = dict.fromkeys(stands, 0j)
        joined = [link.points for link in document.links.values()]
        for points in joined + [spring.between for spring in document.springs]:
            for name in stands.keys() & points:
                pulls[name] += sum(sums[other] - sums[name] for other in points)
        turning = {
            drive.about
            for drive in document.inputs
            if isinstance(drive, Rotary) and (drive.rpm or drive.program)
        }
        hanging = {name for name, pull in pulls.items() if -pull.imag > 1.5 * abs(pull.real)}
        return stands | dict.fromkeys(hanging - turning, -1j)

    @cached_property
    def centres(self) -> dict[str, complex]:
        """The centre of mass, as drawn, of each link that has mass."""
        document = self.motion.document
        heavy = [name for name, link in document.links.items() if link.mass or link.stock]
        return {name: mass_properties(document, name).centre for name in heavy}

    @cached_property
    def traces(self) -> list[tuple[Complexes, str]]:
        """Each traced path, with its colour."""
        document = self.motion.document
        points = [(self.motion.path(n), p.colour) for n, p in document.points.items() if p.trace]
        pens = [
            (self.carried(complex(*sketch.through[0]), sketch.link, sketch.point), sketch.colour)
            for sketch in document.sketches
            if sketch.trace
        ]
        return [(path, colour or "ink") for path, colour in points + pens]

    def carried(self, drawn: complex, link: str | None, point: str | None = None) -> Complexes:
        """The path of a drawn place that moves with a link, or follows a point, or stays still."""
        if link:
            shift, turn = self.motion.placement(link)
            return shift + turn * drawn
        if point:
            return self.motion.path(point) + drawn - self.motion.document.at(point)
        return np.full(len(self.motion.times), drawn)


class Outlines:
    """A figure's shapes as drawn, at `scale` pixels to a unit of length. Symbols have a `size`."""

    def __init__(self, figure: Figure, scale: float) -> None:
        self._figure, self._links, self._scale = figure, figure.motion.document.links, scale
        self.size = sizes.shrink(figure.motion.document, scale)

    @cached_property
    def links(self) -> dict[str, QPainterPath]:
        """Each about its first point."""
        return {
            name: shapes.rounded(shape, self._scale, self._half_width(name))
            for name, shape in self._figure.skeletons.items()
        }

    @cached_property
    def slots(self) -> list[QPainterPath]:
        """Each about its start."""
        slots = []
        for slot in self._figure.slots:
            radius = sizes.SLOT * self.size
            if slot.link:  # it stays within a narrow link
                radius = min(radius, self._half_width(slot.link) / 2)
            line = tuple((slot.line - slot.line[0]).tolist())
            if line[2:]:
                slots.append(shapes.rounded_line(line, self._scale, radius))
            else:
                slots.append(shapes.rounded(Skeleton((line,)), self._scale, radius))
        return slots

    def _half_width(self, link: str) -> float:
        return shapes.half_width(self._links[link], self._scale, self.size)
