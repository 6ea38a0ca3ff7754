"""The loops of four joints among some bodies."""

from collections import defaultdict
from functools import lru_cache

PARTNERS = 3  # Of many ways between the same two places, each is paired with only so many.

Ring = tuple[tuple[int, ...], tuple[int, ...]]  # joints, and the body that follows each


@lru_cache(maxsize=16)
def four_joint_loops(joints: tuple[tuple[int, ...], ...]) -> list[Ring]:
    """The loops, given the bodies that each joint connects.

    In the graph of joints and bodies, a loop is two paths of four edges with the same ends. Taking
    the busiest vertex first and then removing it keeps the work in proportion to the size.
    """
    count, edges = len(joints), defaultdict[int, dict[int, None]](dict)
    for joint, bodies in enumerate(joints):
        for body in bodies:
            edges[joint][count + body] = edges[count + body][joint] = None
    loops = []
    for start in sorted(edges, key=lambda vertex: -len(edges[vertex])):
        paths: list[tuple[int, ...]] = [(first,) for first in edges[start]]
        for (first,) in paths:
            del edges[first][start]
        for _ in range(3 if len(paths) > 1 else 0):
            paths = _extended(paths, edges)
        arrived = defaultdict[int, list[tuple[int, ...]]](list)
        for path in paths:
            others = arrived[path[-1]]
            for other in others[:PARTNERS]:
                if len(set(ring := (start, *path, *other[-2::-1]))) == 8:
                    ring = ring if start < count else (*ring[1:], start)
                    loops.append((ring[::2], tuple(body - count for body in ring[1::2])))
            others.append(path)
    return loops


def _extended(
    paths: list[tuple[int, ...]], edges: dict[int, dict[int, None]]
) -> list[tuple[int, ...]]:
    """The paths one edge longer. Only a few go on through any one vertex."""
    through, longer = defaultdict[int, int](int), []
    for path in paths:
        through[path[-1]] += 1
        if through[path[-1]] <= 2 * PARTNERS:
            longer += [(*path, step) for step in edges[path[-1]] if step not in path]
    return longer
