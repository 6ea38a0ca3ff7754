"""Counting freedoms by rank, at a regular pose near the drawn one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.kinematics.continuation.branches import SINGULAR
from linkwork.kinematics.structure.blocks import Block
from linkwork.multibody.bodies import Body
from linkwork.multibody.clusters import ROUNDING
from linkwork.multibody.equations import Equations
from linkwork.multibody.newton import null_space, project
from linkwork.multibody.system import Multibody

NUDGE = 0.03  # radians: far enough for curvature to show above rounding
TRIES = 12


@dataclass(frozen=True)
class Freedoms:
    """The freedoms with the inputs off, those with them on, and the bodies that these move."""

    mobility: int = 0
    free: int = 0
    loose: tuple[Body, ...] = ()


def freedoms(multibody: Multibody, blocks: list[Block]) -> Freedoms:
    """The freedoms of some consecutive blocks, with everything else held still."""
    bodies = [body for block in blocks for body in block.bodies]
    rows = [row for block in blocks for row in block.rows]
    inner: set[int] = set()
    for block in blocks:
        inner |= {node for body in block.bodies for node in body.places} - block.known
    known = {node for block in blocks for node in block.known} - inner
    driven = Equations(multibody, bodies, rows, known)
    undriven = Equations(multibody, bodies, [row for row in rows if not row.is_input], known)
    drawn, zero = np.array(multibody.drawn)[:, None], np.zeros(1)
    given = undriven.given(drawn, zero)

    def motions(equations: Equations, q: Floats) -> Floats:
        return null_space(equations.at(q, equations.given(drawn, zero)).jacobian[0])

    def count(q: Floats) -> Freedoms:
        free = motions(driven, q)
        moves = np.abs(free).reshape(len(bodies), -1).max(axis=1, initial=0.0) > 1e-4
        loose = tuple(body for body, moving in zip(bodies, moves, strict=True) if moving)
        return Freedoms(motions(undriven, q).shape[1], free.shape[1], loose)

    q = undriven.drawn()
    here = count(q)
    if not here.mobility or here.free == len(q) - len(driven.rows):
        return here
    # Equations that depend on each other here may not do so nearby, and what seems free to first
    # order may not move at all.
    found = []
    for near in poses_near(undriven, q, given):
        found.append(count(near))
        if not found[-1].free:
            break
    return min(found, key=lambda each: (each.free, each.mobility), default=Freedoms())


def poses_near(equations: Equations, q: Floats, given: Complexes) -> Iterator[Floats]:
    """Poses that fit, a little way from q in random directions, so on any of its branches."""
    directions = null_space(equations.at(q, given).jacobian[0], SINGULAR)
    for weights in np.random.default_rng(0).normal(size=(TRIES, directions.shape[1], 1)):
        nudge = directions @ weights
        nudge *= NUDGE / np.abs(nudge * equations.measure).max()
        near, miss = project(equations, q + nudge, given)
        if miss < ROUNDING and np.abs((near - q) * equations.measure).max() > NUDGE / 5:
            yield near
