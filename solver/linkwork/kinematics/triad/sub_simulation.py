"""The sub-simulation that assembles a triad: every pose of a plate on three legs.

Release one leg, and run the four-bar that is left. The freed corner draws a curve, and the
assemblies are where it meets the released leg's circle. The four-bar is driven by the plate's own
angle, which serves pinned and sliding legs alike. Both of its elbows are swept, exactly to their
dead points, and every crossing and near miss is refined in ever finer steps.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.geometry.loci import Circle, Intersection, Locus, Straight, intersect
from linkwork.multibody.constraints import TINY, Constraint, Distance, Linear, PointOnLine
from linkwork.multibody.equations import KNOWN, Equations

SAMPLES, MOST_SAMPLES = 240, 20_000
FINER = 16
ROUNDS = 5  # after which a straight line between two samples is as exact as a double
POLE = 1e-3  # of the size: a sign change this large is no crossing, but parallel slots
TOUCH = 1e-9  # of the size: a near miss this close is a double crossing


@dataclass(frozen=True)
class Leg:
    """Keeps the `corner` of the plate, measured from its origin as drawn, on a circle or a line.

    A circle has a `radius` about `base`. A line passes through `base` with a `normal`, which turns
    with the plate if the slot is the plate's own.
    """

    row: Constraint
    corner: complex
    base: complex
    radius: float = 0.0
    normal: complex = 0j
    on_plate: bool = False

    def locus(self, turn: Complexes) -> Locus:
        """Where it keeps the plate's origin."""
        place = self.base - turn * self.corner
        if self.normal:
            return Straight(place, self.normal * (turn if self.on_plate else 1 + 0 * turn))
        return Circle(place, self.radius)

    def miss(self, origin: Complexes, turn: Complexes) -> Floats:
        """How far the corner is outside the circle, or off the line."""
        return self.locus(turn).miss(origin)


def legs(equations: Equations, given: Complexes) -> list[Leg] | None:
    """The legs of a group that is one plate, for one column of `given`. None for other groups."""
    multibody, found = equations.multibody, []
    if len(equations.bodies) != 1 or len(equations.rows) != 3 or not equations.bodies[0].links:
        return None
    known = dict(zip(equations.fixed, given[:, 0].tolist(), strict=False))
    origin = multibody.drawn[equations.bodies[0].places[0]]
    targets = given[len(equations.fixed) :, 0].real.tolist()
    for row, sites, target in zip(equations.rows, equations.row_sites, targets, strict=True):
        own = [multibody.drawn[node] - origin for node, body in sites if body != KNOWN]
        other = [known[node] for node, body in sites if body == KNOWN]
        if not other or not multibody.angle_nodes.isdisjoint(row.nodes):
            return None
        if row.kind is Distance:
            found.append(Leg(row, own[0], other[0], radius=target))
        elif row.kind is Linear and len(sites) == 2 and len({*row.nodes}) == 1:  # a pin
            found.append(Leg(row, own[0], other[0], normal=row.weights[0]))
        elif arc := row.arc:
            start, end = (own if sites[1][1] != KNOWN else other)[-2:]
            centre = start + (end - start) * (arc.centre - arc.start) / (arc.end - arc.start)
            corner, base = (centre, other[0]) if sites[1][1] != KNOWN else (own[0], centre)
            found.append(Leg(row, corner, base, radius=abs(arc.radius - target)))
        elif row.kind is not PointOnLine:
            return None
        elif sites[1][1] == KNOWN:
            normal = 1j * (other[1] - other[0]) * row.weights[0]
            found.append(Leg(row, own[0], other[0] + normal * target, normal=normal))
        else:
            normal = 1j * (own[-1] - own[-2]) * row.weights[0]
            found.append(Leg(row, own[-2] + normal * target, other[0], 0.0, normal, True))
    return found


@dataclass(frozen=True)
class Circuit:
    """One closed circuit of the four-bar, run through by a phase from 0 to 2π.

    Between dead points at plate angles `low` and `high` it goes out on one elbow and back on the
    other. With an `elbow` given, the plate turns right round on that one.
    """

    low: float
    high: float
    elbow: float = 0.0

    def at(self, phase: Floats) -> tuple[Floats, Floats | float]:
        """The plate's angle, and the elbow."""
        if self.elbow:
            return phase, self.elbow
        angle = self.low + (self.high - self.low) * np.sin(phase / 2) ** 2
        return angle, np.where(np.sin(phase) < 0, -1.0, 1.0)


@dataclass
class ReleasedLeg:
    """The four-bar of two `kept` legs, run against the `released` one."""

    kept: Sequence[Leg]
    released: Leg
    size: float
    trail: list[tuple[Circuit, Floats]] = field(default_factory=list)  # each round of refinement

    def pose(self, circuit: Circuit, phase: Floats) -> tuple[Complexes, Floats]:
        """The plate's origin and angle."""
        angle, elbow = circuit.at(phase)
        return self._meet(np.exp(1j * angle)).place(elbow), angle

    def miss(self, circuit: Circuit, phase: Floats) -> Floats:
        origin, angle = self.pose(circuit, phase)
        return self.released.miss(origin, np.exp(1j * angle)) / self.size

    @cached_property
    def circuits(self) -> list[Circuit]:
        def reach(angle: Floats) -> Floats:
            return self._meet(np.exp(1j * angle)).reach / self.size**2

        if all(leg.normal for leg in self.kept):
            return [Circuit(0, 2 * np.pi, 1.0)]
        dead = _roots(reach, self._samples, [])
        if not len(dead):
            whole = reach(np.zeros(1))[0] > 0
            return [Circuit(0, 2 * np.pi, elbow) for elbow in (1.0, -1.0) if whole]
        low, high = dead, np.append(dead[1:], dead[0] + 2 * np.pi)
        inside = reach((low + high) / 2) > 0
        circuits = [Circuit(*ends) for ends in zip(low[inside], high[inside], strict=True)]
        return circuits + [Circuit(at, at) for at in dead[~inside & ~np.roll(inside, 1)]]

    @cached_property
    def crossings(self) -> list[tuple[Circuit, float]]:
        """Where on each circuit the released leg fits."""
        found = []
        for circuit in self.circuits:
            rounds: list[Floats] = []
            found += [
                (circuit, at)
                for at in _roots(partial(self.miss, circuit), self._samples, rounds).tolist()
            ]
            self.trail += [(circuit, phases) for phases in rounds]
        return found

    @property
    def _samples(self) -> int:
        """More for a near parallelogram, which swings right round while its plate hardly turns."""
        one, two = self.kept
        plate, ground = abs(one.corner - two.corner), abs(one.base - two.base)
        if one.normal or two.normal:
            return SAMPLES
        return int(np.clip(20 * plate / max(abs(plate - ground), TINY), SAMPLES, MOST_SAMPLES))

    def _meet(self, turn: Complexes) -> Intersection:
        """Where the kept legs let the plate's origin be."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return intersect(*(leg.locus(turn) for leg in self.kept))


def plate_assemblies(equations: Equations, given: Complexes) -> Floats | None:
    """q of every assembly of a plate on legs, some more than once. None for other groups.

    Each leg is released in turn, since a parallelogram's plate does not turn as it moves.
    """
    if not (three := legs(equations, given)):
        return None
    columns = []
    for index, released in enumerate(three):
        four_bar = ReleasedLeg(three[:index] + three[index + 1 :], released, equations.size)
        for circuit, phase in four_bar.crossings:
            (origin,), (angle,) = four_bar.pose(circuit, np.array([phase]))
            columns.append((origin.real, origin.imag, angle * equations.radius[0, 0]))
    return np.array(columns).reshape(-1, 3).T


def _roots(function: Callable[[Floats], Floats], samples: int, rounds: list[Floats]) -> Floats:
    """The zeros of a function of period 2π. `rounds` collects the places tried in each round."""
    width = 2 * np.pi / samples
    starts, pieces = np.array([0.37 * width]), samples  # off the round angles of neat drawings
    roots: list[Floats] = []
    with np.errstate(invalid="ignore", over="ignore"):
        for depth in range(ROUNDS + 1):
            places = starts[:, None] + width * np.arange(-1, pieces + 2)
            values = function(places)
            rounds.append(places[:, 1:-1])
            before, left, right, after = (values[:, k : k + pieces] for k in range(4))
            crosses = (left < 0) != (right < 0)
            crosses &= np.isfinite(left) & np.isfinite(right)
            # A near miss: the lines through both neighbouring steps reach zero within this one.
            grazes = ((2 * left - before) * left < 0) & ((2 * right - after) * right < 0) & ~crosses
            here, small = places[:, 1:-2], np.minimum(np.abs(left), np.abs(right)) < TOUCH
            if depth == 3:
                roots.append(here[grazes & small])
            if depth == ROUNDS:
                crosses &= np.abs(left) < POLE
                low, high = left[crosses], right[crosses]
                roots.append(here[crosses] + width * low / (low - high))
                break
            starts = here[crosses | grazes][:64]
            if not len(starts):
                break
            width, pieces = width / FINER, FINER
    return np.unique(np.concatenate([np.empty(0), *roots]) % (2 * np.pi))
