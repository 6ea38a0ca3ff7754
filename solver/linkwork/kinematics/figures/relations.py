"""Equal lengths and sums, and parallel, square or straight lines; and places that satisfy them.

Places are x + iy, and are known by their index.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from linkwork.cancellation import checkpoint

EXACT = 1e-12  # of the size
ROUNDS = 40

Segment = tuple[int, int]


class Term(NamedTuple):
    """The component of `span` along `axis`, once that is turned by the angle of `turn`."""

    axis: Segment
    span: Segment
    turn: complex


Relation = tuple[Term, ...]  # lengths that add up to zero


def equal(some: Iterable[Segment], others: Iterable[Segment]) -> Relation:
    """The lengths of some segments add up to those of the others."""
    return (*(Term(each, each, 1) for each in some), *(Term(each, each, -1) for each in others))


def parallel(axis: Segment, span: Segment, sign: int = 1) -> Relation:
    return (Term(axis, span, sign * 1j),)


def square(axis: Segment, span: Segment) -> Relation:
    return (Term(axis, span, 1),)


def on_line(axis: Segment, point: int) -> Relation:
    return parallel(axis, (axis[0], point))


def same_vector(one: Segment, other: Segment) -> list[Relation]:
    return [(Term(one, one, 1), Term(one, other, -1)), parallel(one, other)]


def points_of(relations: Iterable[Relation]) -> set[int]:
    return {point for each in relations for term in each for point in (*term.axis, *term.span)}


def linearised(relation: Relation, places: Sequence[complex]) -> tuple[float, dict[int, complex]]:
    """How far it is from holding, and the gradient of that at each of its points."""
    miss, gradient = 0.0, defaultdict[int, complex](complex)
    for (start, end), (tail, head), turn in relation:
        axis, span = _axis(places[start], places[end]), places[head] - places[tail]
        way = turn * axis / abs(axis)
        component = span * way.conjugate()
        swing = 1j * component.imag / axis.conjugate()
        miss += component.real
        for point, slope in ((head, way), (tail, -way), (end, swing), (start, -swing)):
            gradient[point] += slope
    return miss, gradient


def miss(relation: Relation, places: Sequence[complex]) -> float:
    total = 0.0
    for (start, end), (tail, head), turn in relation:
        axis = _axis(places[start], places[end])
        total += ((places[head] - places[tail]) / (turn * axis)).real * abs(axis)
    return abs(total)


def satisfied(
    relations: Sequence[Relation], places: Sequence[complex], play: Mapping[int, float], size: float
) -> list[complex] | None:
    """The nearest places at which all relations hold, if there are any.

    Each point moves in proportion to its `play`. The damping follows the residual (Levenberg and
    Marquardt), so relations may repeat or imply each other.
    """
    # Importing scipy.sparse takes longer than opening the window.
    from scipy.sparse import coo_array, eye_array
    from scipy.sparse.linalg import spsolve

    places, column = list(places), {point: 2 * index for index, point in enumerate(play)}
    enough, last = exactly(size, (places[point] for point in play)), np.inf
    most = max(play.values())
    for _ in range(ROUNDS):
        checkpoint()
        misses, gradients = zip(*(linearised(each, places) for each in relations), strict=True)
        worst = max(map(abs, misses))
        if worst < enough / 50 or 0.9 * last < worst:
            break
        cells = [
            (row, column[point] + axis, part * play[point] / most)
            for row, gradient in enumerate(gradients)
            for point, slope in gradient.items()
            for axis, part in enumerate((slope.real, slope.imag))
        ]
        rows, columns, slopes = zip(*cells, strict=True)
        jacobian = coo_array((slopes, (rows, columns)), (len(misses), 2 * len(play))).tocsc()
        damping = max(0.1 * worst / size, 1e-11) * eye_array(2 * len(play))
        step = spsolve((jacobian.T @ jacobian + damping).tocsc(), jacobian.T @ np.array(misses))
        for point, move in zip(play, step.view(complex).tolist(), strict=True):
            places[point] -= move * play[point] / most
        last = worst
    return places if worst < enough else None


def exactly(size: float, places: Iterable[complex]) -> float:
    """The miss that floating point alone can leave, which grows far from the origin."""
    return EXACT * size + 4e-15 * max(map(abs, places))


def _axis(start: complex, end: complex) -> complex:
    """Any direction will do for a line that has shrunk to nothing on the way."""
    return end - start or 1
