"""The split of a multibody into the smallest sets of bodies that can be solved one after another.

This is the Dulmage–Mendelsohn decomposition: match equations to unknowns, then take the strongly
connected components. A joint is an unknown of its own, so that a pin through three links
favours no pair of them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from graphlib import TopologicalSorter

import numpy as np

from linkwork.multibody.bodies import Body
from linkwork.multibody.constraints import Constraint
from linkwork.multibody.system import Multibody

# What an equation touches: for each node, its number and which of its unknowns.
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


def split(multibody: Multibody, particles: Iterable[int]) -> list[Block]:
    """The blocks in solving order. Any with spare equations is first, and any loose one last."""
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
    for nodes, members, surplus, loose in _components(len(number), len(joints), tuple(equations)):
        bodies = [multibody.bodies[node] for node in nodes if node < len(number)]
        held = {node for body in bodies for node in body.places}
        bare = [joints[node - len(number)] for node in nodes if node >= len(number)]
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
    """For each component in order: its nodes, its equations, its surplus, and if it is loose."""
    # Importing scipy.sparse takes longer than opening the window.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components, maximum_bipartite_matching

    nodes = bodies + joints
    if not nodes:
        return []
    cells = [
        (row, 3 * node + unknown)
        for row, touches in enumerate(equations)
        for node, unknowns in touches
        for unknown in unknowns
    ]
    row_of, column_of = np.array(cells, np.int32).reshape(-1, 2).T
    incidence = coo_array((np.ones(len(cells)), (row_of, column_of)), (len(equations), 3 * nodes))
    matched = maximum_bipartite_matching(incidence.tocsr(), perm_type="column")

    # Two more nodes gather what is left over. The spare one needs every node that a spare equation
    # touches, and every node needs it; the loose one the other way about.
    spare, loose = nodes, nodes + 1
    owner = np.where(matched < 0, spare, matched // 3)
    unknowns = np.where(np.arange(nodes) < bodies, 3, 2)
    wanting = np.flatnonzero(np.bincount(owner, minlength=nodes + 1)[:nodes] < unknowns)
    everyone = np.arange(nodes)
    needs = np.concatenate(
        [
            np.column_stack((owner[row_of], column_of // 3)),
            np.column_stack(np.broadcast_arrays(everyone, spare)),
            np.column_stack(np.broadcast_arrays(loose, everyone)),
            np.column_stack(np.broadcast_arrays(wanting, loose)),
        ]
    ).astype(np.int32)
    graph = coo_array((np.ones(len(needs)), (needs[:, 0], needs[:, 1])), (nodes + 2, nodes + 2))
    count, label = connected_components(graph, connection="strong")

    order: TopologicalSorter[int] = TopologicalSorter()
    for needing, needed in dict.fromkeys(map(tuple, label[needs].tolist())):
        order.add(needing, *({needed} - {needing}))
    members: list[tuple[list[int], list[int]]] = [([], []) for _ in range(count)]
    for node, component in enumerate(label[:nodes].tolist()):
        members[component][0].append(node)
    for row, component in enumerate(label[owner].tolist()):
        members[component][1].append(row)
    return [
        (held, rows, len(rows) - int(unknowns[held].sum()), component == label[loose])
        for component in order.static_order()
        for held, rows in [members[component]]
        if held
    ]
