"""How each block is solved: in closed form where there is one, and otherwise by its equations."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from linkwork.kinematics.closed_form.steps import BodyAngle, Carried, Dyad, Turned
from linkwork.kinematics.structure.blocks import Block
from linkwork.model.base import Part
from linkwork.multibody.bodies import Body
from linkwork.multibody.constraints import Constraint, Distance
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
        drawn = self.multibody.drawn
        spans = [
            Constraint(Distance, (a, b), body.parts[0], abs(drawn[a] - drawn[b]))
            for body, (a, b) in self.bars.items()
        ]
        bodies = [body for body in self.block.bodies if body not in self.bars]
        return Equations(self.multibody, bodies, self.block.rows + spans, self.block.known)

    @cached_property
    def turned(self) -> Turned | None:
        block = self.block
        if len(block.bodies) == len(block.known) == len(block.rows) == 1:
            body, row = block.bodies[0], block.rows[0]
            if body.angle_node in row.nodes:
                return Turned(self.multibody, body, min(block.known), row)
        return None

    @cached_property
    def dyad(self) -> Dyad | None:
        block, drawn = self.block, self.multibody.drawn
        if block.rows or block.surplus or len(block.bodies) != 2 or len(block.known) != 2:
            return None
        first, second = (set(body.places) for body in block.bodies)
        if any(len(pins) != 1 for pins in (first & second, first & block.known)):
            return None
        (joint,), (start,), (end,) = first & second, first & block.known, block.known - first
        one, two = drawn[joint] - drawn[start], drawn[joint] - drawn[end]
        if not one or not two:
            return None
        side = 1.0 if (one.conjugate() * two).imag > 0 else -1.0
        return Dyad((start, end), joint, (abs(one), abs(two)), side)

    @cached_property
    def after_dyad(self) -> list[Carried | BodyAngle]:
        """The steps that finish the dyad's two bodies."""
        assert self.dyad
        pins = ((base, self.dyad.joint) for base in self.dyad.bases)
        return self._finish(dict(zip(self.block.bodies, pins, strict=True)))

    @cached_property
    def after_equations(self) -> list[Carried | BodyAngle]:
        """The steps that place the bars."""
        return self._finish(self.bars)

    def _finish(self, pins: dict[Body, tuple[int, int]]) -> list[Carried | BodyAngle]:
        carried = [
            Carried(self.multibody, body, *pins[body]) for body in pins if len(body.places) > 2
        ]
        return [
            *carried,
            *(BodyAngle(self.multibody, body) for body in pins if body.angle_node is not None),
        ]
