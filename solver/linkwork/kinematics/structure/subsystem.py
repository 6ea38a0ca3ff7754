"""How each block is solved: in closed form where there is one, and otherwise by its equations."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkwork.kinematics.closed_form.pinned import PinnedDyad, pinned_dyad
from linkwork.kinematics.closed_form.sliding import sliding_dyad
from linkwork.kinematics.closed_form.steps import ClosedForm, Dyad, Turned, finishing
from linkwork.model.base import Part
from linkwork.multibody.blocks import Block
from linkwork.multibody.bodies import Body
from linkwork.multibody.equations import Equations
from linkwork.multibody.system import Multibody

SHORTEST_BAR = 1e-3  # of its body's radius; a shorter one would magnify rounding


@dataclass(eq=False)
class Subsystem:
    """One block's way to a pose.

    A body held by just two pins is a bar: one equation in place of three unknowns, which leaves a
    triad with only its plate. The bars are placed afterwards.
    """

    multibody: Multibody
    block: Block

    def __post_init__(self) -> None:
        multibody, block = self.multibody, self.block
        self.turned = _turned(multibody, block)
        self.dyad, self.after_dyad = (None, []) if self.turned else _closed_form(multibody, block)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """What to blame when it binds."""
        bodies = self.block.bodies
        return tuple(p for body in bodies for p in self.multibody.parts(body))

    @cached_property
    def bars(self) -> dict[Body, tuple[int, int]]:
        block, drawn = self.block, self.multibody.drawn
        holders = Counter(node for body in block.bodies for node in body.places)
        touched = {node for row in block.rows for node in row.nodes}
        bars: dict[Body, tuple[int, int]] = {}
        for body in sorted(block.bodies, key=lambda body: len(body.places)):
            pins = [node for node in body.places if node in block.known or holders[node] > 1]
            inner = [node for node in pins if node not in block.known]
            if (
                len(pins) == 2
                and inner
                and touched.isdisjoint({body.angle_node, *body.places} - set(pins))
                and abs(drawn[pins[0]] - drawn[pins[1]]) > SHORTEST_BAR * body.radius
            ):
                bars[body] = (pins[0], pins[1])
                holders.subtract(inner)
                touched.update(inner)
        return bars

    @cached_property
    def equations(self) -> Equations:
        block = self.block
        bodies = [body for body in block.bodies if body not in self.bars]
        return Equations(self.multibody, bodies, block.rows, block.known, self.bars)

    @cached_property
    def after_equations(self) -> list[ClosedForm]:
        """The steps that place the bars."""
        return finishing(self.multibody, self.bars)

    @cached_property
    def least_gain(self) -> float:
        """The least singular value of its Jacobian as drawn, or the like for a closed form."""
        if self.turned:
            return 1.0
        if type(self.dyad) is PinnedDyad:
            drawn = self.multibody.drawn
            one, two = (drawn[self.dyad.joint] - drawn[base] for base in self.dyad.bases)
            return abs((one / two).imag / abs(one / two))
        drawing, zero = self.multibody.drawing, np.zeros(1)
        if self.dyad:
            with np.errstate(divide="ignore", invalid="ignore"):
                margin = float(self.dyad.margin(drawing, zero)[0])
            return 0.0 if math.isnan(margin) else math.sqrt(abs(margin))
        pose = self.equations.at(self.equations.drawn(), self.equations.given(drawing, zero))
        return float(np.linalg.svd(pose.jacobian[0], compute_uv=False)[-1])


def _turned(multibody: Multibody, block: Block) -> Turned | None:
    """A body on one known pin, with one equation that is linear in its angle."""
    if not len(block.bodies) == len(block.known) == len(block.rows) == 1:
        return None
    (body,), (row,), (pin,), drawn = block.bodies, block.rows, block.known, multibody.drawn
    if not row.weights or row.nodes.count(body.angle_node) != 1:
        return None
    linear = row.is_linear(row.nodes.index(body.angle_node))
    centred = all(drawn[node] == drawn[pin] for node in row.nodes if node in body.places)
    return Turned(multibody, body, pin, row) if linear and centred else None


def _closed_form(multibody: Multibody, block: Block) -> tuple[Dyad | None, list[ClosedForm]]:
    """The block as a dyad, if it is one, and the steps that then finish its bodies."""
    if block.surplus:
        return None, []
    return pinned_dyad(multibody, block) or sliding_dyad(multibody, block) or (None, [])
