"""The dyad of three pins (RRR). It is the commonest group, so it has formulas of its own."""

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.kinematics.closed_form.steps import REGULAR, Dyad, Step, finishing
from linkwork.multibody.blocks import Block
from linkwork.multibody.bodies import Size
from linkwork.multibody.system import Multibody


class PinnedDyad(Dyad):
    """A `joint` at given `reaches` from two known `bases`, to their left if `side` is 1."""

    def __init__(self, bases: tuple[int, int], joint: int, reaches: tuple[Size, Size]) -> None:
        self.bases, self.joint, self.reaches, self.side = bases, joint, reaches, 1.0

    @property
    def nodes(self) -> list[int]:
        return [self.joint]

    @property
    def assemblies(self) -> int:
        return 2

    @property
    def leverage(self) -> float:
        return float(max(self.reaches) / min(self.reaches))

    def margin(self, values: Complexes, times: Floats) -> Floats:
        a, b = self.reaches
        cosine = (self._base(values)[1] - (a * a + b * b)) * (0.5 / (a * b))
        return np.asarray(1 - cosine * cosine, float)

    def fill(self, values: Complexes, times: Floats) -> None:
        self._place(values, *self._base(values))

    def fill_if_regular(self, values: Complexes, times: Floats) -> bool:
        (a, b), (base, squares) = self.reaches, self._base(values)
        middle, spread = a * a + b * b, 2 * a * b * (1 - REGULAR) ** 0.5
        if regular := bool(middle - spread < squares.min() and squares.max() < middle + spread):
            self._place(values, base, squares)
        return regular

    def fill_rates(self, values: Complexes, v: Complexes, a: Complexes, times: Floats) -> None:
        first, second = self.bases
        one, two = values[self.joint] - values[first], values[self.joint] - values[second]
        cross = (two.conj() * one).imag
        omega = -(two.conj() * (v[second] - v[first])).real / cross
        v[self.joint] = v[first] + 1j * omega * one
        inward = np.abs(v[self.joint] - v[second]) ** 2
        alpha = (inward - (two.conj() * (a[second] - a[first] + omega**2 * one)).real) / cross
        a[self.joint] = a[first] + (1j * alpha - omega**2) * one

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


def pinned_dyad(multibody: Multibody, block: Block) -> tuple[Dyad, list[Step]] | None:
    """A block of two bodies and three pins, and the steps that then finish them."""
    if block.rows or len(block.bodies) != 2 or len(block.known) != 2:
        return None
    first, second = (set(body.places) for body in block.bodies)
    if any(len(pins) != 1 for pins in (first & second, first & block.known)):
        return None
    (joint,), (start,), (end,) = first & second, first & block.known, block.known - first
    one, two = (multibody.drawn[joint] - multibody.drawn[base] for base in (start, end))
    if not one or not two:
        return None
    pins = dict(zip(block.bodies, ((start, joint), (end, joint)), strict=True))
    near, far = (abs(multibody.dimensions.arm(body, *pins[body])) for body in pins)
    dyad = PinnedDyad((start, end), joint, (near, far))
    dyad.side = 1.0 if (one.conjugate() * two).imag > 0 else -1.0
    return dyad, finishing(multibody, pins)
