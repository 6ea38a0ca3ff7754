"""The split of a multibody into the smallest sets of bodies that can be solved one after another.

This is the Dulmage–Mendelsohn decomposition: match equations to unknowns, then take the strongly
connected components. A joint is an unknown of its own, so that a pin through three links
favours no pair of them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from linkwork.multibody.bodies import Body
from linkwork.multibody.constraints import Constraint
from linkwork.multibody.graphs import matching, strong_components
from linkwork.multibody.system import Multibody

# What an equation touches: for each body or joint, its vertex and which of its unknowns.
Touches = tuple[tuple[int, tuple[int, ...]], ...]
BODY, PLACE, ANGLE = (0, 1, 2), (0, 1), (2,)


@dataclass(eq=False)
class Block:
    """Bodies, and their equations other than pins. The `known` places are solved before it."""

    bodies: list[Body] = field(default_factory=list)
    rows: list[Constraint] = field(default_factory=list)
    known: set[int] = field(default_factory=set)
    surplus: int = 0  # equations less unknowns, by count alone
    loose: bool = False  # some unknown has no equation


def split(multibody: Multibody, particles: Iterable[int] = ()) -> list[Block]:
    """The blocks in solving order. Any with spare equations is first, and any loose one last.

    `particles` are points on no link that are to be solved for, even if no equation holds them.
    """
    fixed, rows = set(multibody.ground.places), multibody.constraints
    shared = {node for node, held in enumerate(multibody.holders) if len(held) > 1}
    steered = {node for row in rows for node in row.nodes if node < len(multibody.names)}
    joints = sorted({*shared, *steered, *particles} - fixed)
    number = {body: index for index, body in enumerate(multibody.bodies)}
    joint_number = {node: len(number) + index for index, node in enumerate(joints)}

    def touch(node: int) -> Touches:
        if node in fixed:
            return ()
        if node in joint_number:
            return ((joint_number[node], PLACE),)
        return (
            (number[multibody.holders[node][0]], ANGLE if node in multibody.angle_nodes else BODY),
        )

    equations = [sum(map(touch, row.nodes), ()) for row in rows]
    for body in multibody.bodies:
        for node in body.places:
            if node in fixed or node in joint_number:
                equations += 2 * [((number[body], BODY), *touch(node))]

    blocks, known = [], fixed.copy()
    components = _components(len(number), len(joints), tuple(equations))
    for vertices, members, surplus, loose in components:
        bodies = [multibody.bodies[each] for each in vertices if each < len(number)]
        held = {node for body in bodies for node in body.places}
        bare = [joints[each - len(number)] for each in vertices if each >= len(number)]
        bodies += [
            multibody.particle(node) for node in bare if node not in held and node not in known
        ]
        if bodies:
            own = [rows[index] for index in members if index < len(rows)]
            blocks.append(Block(bodies, own, held & known, surplus, loose))
            known.update(held, bare)
    return blocks


@lru_cache(maxsize=16)
def _components(
    bodies: int, joints: int, equations: tuple[Touches, ...]
) -> list[tuple[list[int], list[int], int, bool]]:
    """For each component in order: its vertices, its equations, its surplus, and if it is loose."""
    sizes = bodies * [3] + joints * [2]
    touched = [
        [3 * vertex + k for vertex, unknowns in each for k in unknowns] for each in equations
    ]
    # Two more vertices gather what is left over. The spare one needs every vertex that a spare
    # equation touches, and every vertex needs it; the loose one the other way about.
    spare, loose = len(sizes), len(sizes) + 1
    owners = [spare if unknown is None else unknown // 3 for unknown in matching(touched)]
    needs: list[list[int]] = [*([spare] for _ in sizes), [], [*range(len(sizes))]]
    rows: list[list[int]] = [[] for _ in needs]
    for row, owner in enumerate(owners):
        needs[owner] += [vertex for vertex, _ in equations[row]]
        rows[owner].append(row)
    for vertex, size in enumerate(sizes):
        needs[vertex] += [loose] * (len(rows[vertex]) < size)

    found = []
    for component in strong_components(needs):
        if held := sorted(vertex for vertex in component if vertex < spare):
            own = sorted(row for vertex in component for row in rows[vertex])
            found.append((held, own, len(own) - sum(sizes[v] for v in held), loose in component))
    return found
