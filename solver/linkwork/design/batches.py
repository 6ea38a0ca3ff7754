"""Measuring many designs of a driven linkage at once, wherever samples leave no doubt."""

import math
from collections.abc import Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from linkwork.analysis.formulas.evaluator import Evaluator
from linkwork.analysis.formulas.sampled import Sampled
from linkwork.arrays import Complexes, Flags, Floats
from linkwork.design.dimensions import Resizing, by_target, with_coordinate
from linkwork.design.outcomes import UNASSEMBLED, Outcomes, locking
from linkwork.errors import LinkworkError
from linkwork.geometry.angles import nearest_turn
from linkwork.kinematics.cycle import durations
from linkwork.kinematics.driven import Driven
from linkwork.kinematics.measures import transmission_angles
from linkwork.kinematics.motion import ANGULAR
from linkwork.kinematics.topology import STEP, Topology
from linkwork.kinematics.trajectory import Limit
from linkwork.model.base import Part
from linkwork.model.linkage import Linkage
from linkwork.model.parameters import unit_of, value_of
from linkwork.model.targets import Target, motor_of, value_at
from linkwork.multibody.bodies import Size
from linkwork.multibody.clusters import ROUNDING
from linkwork.signals.laws import Steady, law_of
from linkwork.table import Series

SAMPLES = 72  # to a turn of the fastest input
FINER = (1, 4, 16)  # times as many, for the designs that are still in doubt
CELLS = 400_000  # nodes × poses × designs at a time
CLEAR = 100 * ROUNDING  # a margin nearer to zero may be a change point
LEAP = 0.5  # radians between samples, past which a link's whole turns are unsure


class Batches:
    """Raises LinkworkError for parameters, formulas or linkages that only the full solver knows."""

    def __init__(self, document: Linkage, names: Sequence[str], formulas: Sequence[str]) -> None:
        self._names, self._formulas = names, formulas
        self._mechanism, self._topology = Driven(document), Topology(document)
        self._document, structure = self._topology.multibody.document, self._mechanism.structure
        self._end = self._mechanism.cycle.end if document.gears else durations(structure)[0]
        _require(self._mechanism.repeats or not document.gears)
        _require(bool(structure.laws) and not (structure.free or document.touches_road))
        _require(not any(len(law.kinks(0, self._end)) for law in structure.laws))
        self._samples = 9 * math.ceil(
            SAMPLES / 9 * self._end / structure.time_scale / math.tau - 1e-9
        )
        self._cells = len(self._topology.multibody.drawn) * self._samples
        _require(self._cells * FINER[-1] <= 10 * CELLS)
        self._culprits = self._binding_parts()
        self.in_closed_form = None not in self._culprits
        self.size = min(max(CELLS // self._cells, 16), 512)  # designs to ask for at a time
        drawn = np.array([[value_of(document, name) for name in names]])
        _require(all(map(self._knows, self._resizing(drawn).rest)))
        self._numbers(drawn, np.zeros((len(self._topology.multibody.drawn), 10, 1), complex))

    def outcomes(self, rows: Floats, finely: bool = False) -> Outcomes:
        """Those of designs (designs, names). The ones in doubt are left not `done`."""
        found = Outcomes.pending(len(rows), len(self._formulas))
        with np.errstate(all="ignore"):
            candidates = self._candidates(rows)
            open_ = np.flatnonzero(np.isfinite(candidates).all(axis=1))
            for finer in FINER[finely : None if self.in_closed_form else 2]:
                size = max(self.size // finer, 16)
                for some in (open_[at : at + size] for at in range(0, len(open_), size)):
                    found.put(some, self._sampled(rows[some], candidates[some], finer))
                open_ = open_[~found.done[open_] & (found.failures[open_] == "")]
        return found

    def _sampled(self, rows: Floats, candidates: Floats, finer: int) -> Outcomes:
        found = Outcomes.pending(len(rows), len(self._formulas))
        times = np.linspace(0, self._end, finer * self._samples + 1)
        values, (_, *each) = self._topology.survey(candidates, times)
        margins = np.array(each).reshape(len(each), len(times), len(rows))
        clear = _is_clear(margins)
        runs = clear.all(axis=(0, 1))
        for design in np.flatnonzero(~(margins >= 0).all(axis=(0, 1))):
            row, group = np.argwhere(~(margins[..., design].T >= 0))[0]
            parts = self._culprits[group]
            found.failures[design] = locking(Limit(0, parts or ())) if row else UNASSEMBLED
            found.done[design] = (
                parts is not None
                and margins[group, row, design] < -CLEAR
                and clear[:group, : row + 1, design].all()
            )
        if runs.any():
            found.values[runs], found.done[runs] = self._numbers(rows[runs], values[..., runs])
        return found

    def _numbers(self, rows: Floats, values: Complexes) -> tuple[Floats, Flags]:
        """The formulas' values for some designs that run, and which of those can be trusted."""
        document, times = self._document, np.linspace(0, self._end, values.shape[1])
        given = self._unchanging | dict(zip(self._names, rows.T, strict=True))
        columns = _Columns(self._mechanism, self._topology, values, times)
        sampled = Sampled(times, columns.series, closes=True, designs=len(rows))
        parameters = {name: (held, unit_of(document, name)) for name, held in given.items()}
        evaluator = Evaluator(sampled, document.measures, parameters)
        numbers = [np.broadcast_to(evaluator.number(each), len(rows)) for each in self._formulas]
        return np.reshape(numbers, (-1, len(rows))).T, ~(sampled.doubtful | columns.doubtful)

    @cached_property
    def _unchanging(self) -> dict[str, Size]:
        """The values of the parameters that no other parameter can move."""
        document, found = self._document, {}
        for name, each in document.parameters.items():
            kind, *keys = each.sets[0]
            if kind == "length":
                bodies = set.intersection(*({*document.bodies_at(str(end))} for end in keys))
                stays = bool(bodies) and None not in bodies
            else:
                stays = kind == "turn" or {"at", "centre", "wound", "angle"}.isdisjoint(keys)
            found |= {name: value_of(document, name)} if stays else {}
        return found

    def _resizing(self, rows: Floats) -> Resizing:
        values = dict(zip(self._names, rows.T, strict=True))
        return Resizing.of(self._document, by_target(self._document, values))

    def _knows(self, target: Target) -> bool:
        """Whether a target is a steady motor's turn, or the place of a point that only traces."""
        document = self._document
        match list(target):
            case ["turn", link]:
                law = law_of(document.inputs[motor_of(document, link)])
                return law is None or isinstance(law, Steady)
            case ["points", str(name), "at", _]:
                users = [p for p, item in document.parts() if ("points", name) in item.references()]
                link = len(users) == 1 and document.links.get(str(users[0].key))
                sides = self._resizing(np.zeros((1, len(self._names)))).sides
                alone = not any(name in side for side in sides)
                return bool(link and alone and not link.locked and name not in link.points[:2])
        return False

    def _candidates(self, rows: Floats) -> Floats:
        """The topology's rows, with NaN for a design that it cannot stand for."""
        document, topology, resizing = self._document, self._topology, self._resizing(rows)
        unturned = resizing.candidates(topology, len(rows))
        candidates, index = unturned.copy(), topology.names.index
        for target, value in resizing.rest.items():
            if target[0] == "turn":
                motor = Part("inputs", motor_of(document, target[1]))
                turn = np.radians(value - value_at(document, target))
                candidates[:, index(f"{motor}.start")] += turn
        if most := np.nan_to_num(np.abs(candidates - unturned)).max():
            candidates[~self._turns_freely(unturned, candidates, most)] = np.nan
        if tracers := [target for target in resizing.rest if target[0] == "points"]:
            start = topology.survey(candidates, np.zeros(1))[0][:, 0]
            places = dict(zip(document.points, start, strict=False))
            for target in tracers:
                name = str(target[1])
                places[name] = with_coordinate(places[name], target[3], resizing.rest[target])
                (link,) = document.bodies_at(name)
                first, second = map(places.__getitem__, document.links[str(link)].points[:2])
                local = (places[name] - first) * abs(second - first) / (second - first)
                columns = [index(f"{link}.{name}.{axis}") for axis in "xy"]
                candidates[:, columns] = np.column_stack((local.real, local.imag))
        return candidates

    def _turns_freely(self, before: Floats, after: Floats, radians: float) -> Flags:
        """Whether the motors can go from one set of rows to the other, clear of singular poses."""
        _require(radians < 100 * math.tau)
        shares = np.linspace(0, 1, math.ceil(radians / STEP) + 2)[:, None, None]
        way = (before + shares * (after - before)).reshape(-1, before.shape[1])
        margins = np.array(self._topology.survey(way, np.zeros(1))[1])
        return np.asarray(_is_clear(margins.reshape(-1, len(shares), len(before))).all(axis=(0, 1)))

    def _binding_parts(self) -> list[tuple[Part, ...] | None]:
        """What each margin stands for. None is a group that may only have been lost track of."""
        multibody, groups = self._topology.multibody, self._topology.subsystems
        stops = ((each.part, multibody.point(each.nodes[0])) for each in multibody.stops)
        return [
            *(each.parts if each.dyad else None for each in groups if not each.turned),
            *(parts for parts in stops for _ in range(2)),
        ]


class _Columns:
    """The columns of `run` that poses alone decide, from values (nodes, poses, designs)."""

    def __init__(
        self, mechanism: Driven, topology: Topology, values: Complexes, times: Floats
    ) -> None:
        self._mechanism, self._multibody = mechanism, topology.multibody
        self._values, self._times = values, times
        paths = values[: len(self._multibody.names)]
        self.doubtful = np.abs(paths[:, -1] - paths[:, 0]).max(axis=0) > ROUNDING * mechanism.size

    def series(self, name: str) -> Series | None:
        document, (stem, _, quantity) = self._multibody.document, name.rpartition(".")
        if stem in document.points and quantity in ("x", "y", "vx", "vy", "ax", "ay"):
            order, path = ("", "v", "a").index(quantity[:-1]), self._path(stem)
            unit = document.units + ("", "/s", "/s²")[order]
            values = self._rate(path.real if quantity[-1] == "x" else path.imag, order)
        elif stem in document.links and quantity in (kinds := [each[0] for each in ANGULAR]):
            order, angle = kinds.index(quantity), self._angle(stem)
            unit, values = (
                ANGULAR[order][1],
                self._rate(angle, order) if order else np.degrees(angle),
            )
        elif quantity == "transmission" and stem in self._transmissions:
            unit, values = (
                "deg",
                np.degrees(self._transmissions[stem]).reshape(len(self._times), -1),
            )
        else:
            return None
        return Series(name, unit, lambda: values.T)

    def _path(self, point: str) -> Complexes:
        return np.asarray(self._values[self._multibody.node_of[point]], complex)

    def _angle(self, link: str) -> Floats:
        """In radians, from above −π to π at time zero."""
        first, *others = self._multibody.document.links[link].points
        node = self._multibody.body_of[link].angle_node
        turned = None if node is None else self._values[node].real - self._values[node, 0].real
        if not others and turned is not None:
            return np.asarray(turned, float)
        angle = np.angle(self._path(others[0]) - self._path(first))
        angle[0] += math.tau * (angle[0] < 1e-12 - math.pi)
        angle = (
            np.unwrap(angle, axis=0) if turned is None else nearest_turn(angle, angle[0] + turned)
        )
        self.doubtful |= np.abs(np.diff(angle, axis=0)).max(axis=0) > LEAP
        return angle

    def _rate(self, values: Floats, order: int) -> Floats:
        """By its Fourier series, since but for whole turns each cycle is like the last."""
        if not order:
            return values
        period, count = self._times[-1], len(values) - 1
        mean = (values[-1] - values[0]) / period
        spectrum = np.fft.rfft((values - mean * self._times[:, None])[:-1], axis=0)
        spectrum *= (1j * math.tau * np.fft.rfftfreq(count, period / count)[:, None]) ** order
        rates = np.fft.irfft(spectrum, count, axis=0) + mean * (order == 1)
        return np.vstack((rates, rates[:1]))

    @cached_property
    def _transmissions(self) -> dict[str, Floats]:
        """The full solver's, whose nodes are numbered its own way past the points."""
        own, points = self._mechanism.structure.multibody, len(self._multibody.names)
        nodes = [own.dimensions.copies.get(node, node) % points for node in range(len(own.drawn))]
        poses: Any = SimpleNamespace(values=self._values[nodes].reshape(len(nodes), -1))
        return transmission_angles(self._mechanism, poses)


def _is_clear(margins: Floats) -> Flags:
    """Where margins (groups, poses, designs) are too high to reach zero between the poses."""
    bends = np.abs(np.diff(margins, 2, axis=1))
    return np.asarray(margins > CLEAR**2 + np.pad(bends, ((0, 0), (1, 1), (0, 0)), "edge"))


def _require(holds: bool) -> None:
    if not holds:
        raise LinkworkError("This needs the full solver.")
