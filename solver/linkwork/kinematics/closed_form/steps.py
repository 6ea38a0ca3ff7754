"""The steps that place bodies in closed form.

A step's `fill` writes its nodes into `values` (nodes, poses), from the nodes before it, and
`fill_rates` does the same for velocities `v` and accelerations `a`.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.geometry.angles import nearest_turn, unit
from linkwork.multibody.bodies import Body
from linkwork.multibody.constraints import Constraint
from linkwork.multibody.system import Multibody

REGULAR = 0.02  # a dyad's margin above which no singular pose can hide between samples


class Step(Protocol):
    def fill(self, values: Complexes, times: Floats) -> None: ...

    def fill_rates(self, values: Complexes, v: Complexes, a: Complexes, times: Floats) -> None: ...


class Turned:
    """A body on one known pin, whose angle a motor or a gear gives."""

    def __init__(self, multibody: Multibody, body: Body, pin: int, row: Constraint) -> None:
        self.angle_node, self.pin, self.row = multibody.angle_node(body), pin, row
        self.others = dict(zip(row.nodes, np.real(row.weights).tolist(), strict=True))
        self.weight: float = self.others.pop(self.angle_node)
        self.arms = [
            (node, multibody.drawn[node] - multibody.drawn[pin])
            for node in body.places
            if node != pin
        ]

    def fill(self, values: Complexes, times: Floats) -> None:
        values[self.angle_node] = self._angle(values, times, 0)
        turn = unit(values[self.angle_node].real)
        for node, arm in self.arms:
            np.add(values[self.pin], turn * arm, out=values[node])

    def fill_rates(self, values: Complexes, v: Complexes, a: Complexes, times: Floats) -> None:
        v[self.angle_node] = omega = self._angle(v, times, 1)
        a[self.angle_node] = alpha = self._angle(a, times, 2)
        for node, _ in self.arms:
            arm = values[node] - values[self.pin]
            v[node] = v[self.pin] + 1j * omega * arm
            a[node] = a[self.pin] + (1j * alpha - omega**2) * arm

    def _angle(self, values: Complexes, times: Floats, order: int) -> Floats | float:
        total = self.row.target(times, order)
        for node, weight in self.others.items():
            total = total - weight * values[node].real
        return total / self.weight


class Carried:
    """The other places of a body, once two of them are known."""

    def __init__(self, multibody: Multibody, body: Body, first: int, second: int) -> None:
        self.first, self.second = first, second
        origin, base = multibody.drawn[first], multibody.drawn[second] - multibody.drawn[first]
        others = (node for node in body.places if node not in (first, second))
        self.shapes = [(node, (multibody.drawn[node] - origin) / base) for node in others]

    def fill(self, values: Complexes, times: Floats) -> None:
        base = values[self.second] - values[self.first]
        for node, shape in self.shapes:
            values[node] = values[self.first] + base * shape

    def fill_rates(self, values: Complexes, v: Complexes, a: Complexes, times: Floats) -> None:
        self.fill(v, times)
        self.fill(a, times)


@dataclass
class BodyAngle:
    """The angle of a body whose places are known. Whole turns come from the `surveyed` angles."""

    multibody: Multibody
    body: Body
    surveyed: tuple[Floats, Floats] | None = None

    def fill(self, values: Complexes, times: Floats) -> None:
        first, second = self.body.places[:2]
        drawn = self.multibody.drawn[second] - self.multibody.drawn[first]
        angle = np.angle((values[second] - values[first]) / drawn)
        if self.surveyed:
            angle = nearest_turn(angle, np.interp(times, *self.surveyed))
        values[self.body.angle_node] = angle

    def fill_rates(self, values: Complexes, v: Complexes, a: Complexes, times: Floats) -> None:
        v[self.body.angle_node] = spin(self.body, values, v)
        a[self.body.angle_node] = spin(self.body, values, a)


def spin(body: Body, values: Complexes, rates: Complexes) -> Floats:
    """A body's ω from the velocities of two places, or its α from their accelerations."""
    first, second = body.places[:2]
    rate: Floats = ((rates[second] - rates[first]) / (values[second] - values[first])).imag
    return rate


@dataclass(frozen=True)
class Dyad:
    """A pin at given `reaches` from two known `bases`, to their left if `side` is 1."""

    bases: tuple[int, int]
    joint: int
    reaches: tuple[float, float]
    side: float

    def margin(self, values: Complexes) -> Floats:
        """sin² of the angle at the pin: zero in line, and negative out of reach."""
        a, b = self.reaches
        cosine = (self._base(values)[1] - (a * a + b * b)) * (0.5 / (a * b))
        return 1 - cosine * cosine

    def fill(self, values: Complexes, times: Floats) -> None:
        self._place(values, *self._base(values))

    def fill_if_regular(self, values: Complexes) -> bool:
        """`fill`, if the margin is above REGULAR in every pose."""
        (a, b), (base, squares) = self.reaches, self._base(values)
        middle, spread = a * a + b * b, 2 * a * b * (1 - REGULAR) ** 0.5
        if regular := bool(middle - spread < squares.min() and squares.max() < middle + spread):
            self._place(values, base, squares)
        return regular

    def _base(self, values: Complexes) -> tuple[Complexes, Floats]:
        """From one base to the other, and the square of that distance."""
        base = values[self.bases[1]] - values[self.bases[0]]
        return base, base.real**2 + base.imag**2

    def _place(self, values: Complexes, base: Complexes, squares: Floats) -> None:
        a, b = self.reaches
        ratio = (a * a) / squares
        along = ratio * ((1 - (b / a) ** 2) / 2) + 0.5
        across = np.sqrt(np.abs(ratio - along * along))
        joint = values[self.joint]
        joint.real, joint.imag = along, across if self.side > 0 else -across
        joint *= base
        joint += values[self.bases[0]]

    def fill_rates(self, values: Complexes, v: Complexes, a: Complexes, times: Floats) -> None:
        first, second = self.bases
        one, two = values[self.joint] - values[first], values[self.joint] - values[second]
        cross = (two.conj() * one).imag
        omega = -(two.conj() * (v[second] - v[first])).real / cross
        v[self.joint] = v[first] + 1j * omega * one
        inward = np.abs(v[self.joint] - v[second]) ** 2
        alpha = (inward - (two.conj() * (a[second] - a[first] + omega**2 * one)).real) / cross
        a[self.joint] = a[first] + (1j * alpha - omega**2) * one
