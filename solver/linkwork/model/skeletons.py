"""A link's one shape. Its mass, its picture and its part to make are all rounded out from this."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from linkwork.geometry.curves import between
from linkwork.geometry.outlines import Places, Skeleton, chords, convex_hull, shortest_bar, united
from linkwork.model.base import XY
from linkwork.model.linkage import Linkage
from linkwork.model.parts.links import Link, Piece
from linkwork.model.parts.points import Point
from linkwork.model.parts.sliders import Slider
from linkwork.model.parts.splines import Spline

Slots = list[tuple[set[str], Places]]  # the ends of each, and its middle line


def skeleton(document: Linkage, link: Link) -> Skeleton:
    """The shape as drawn, in one piece. It holds every point of the link, and every slot in it."""
    lines = [chords(curve) for spline in _splines(document, link) if (curve := spline.curve)]
    shape = _without_splines(document, link)
    if lines and link.outline == "hull" and not link.pieces:
        corners = convex_hull(
            tuple(z for each in (*shape.bars, *shape.plates, *lines) for z in each)
        )
        return Skeleton(plates=(corners,)) if len(corners) > 2 else Skeleton((corners,))
    for line in lines:
        shape = united([shape, shortest_bar(shape, Skeleton((line,))), Skeleton((line,))])
    return shape


def _splines(document: Linkage, link: Link) -> tuple[Spline, ...]:
    return tuple(s for s in document.curves.values() if s.link and document.links[s.link] is link)


def _without_splines(document: Linkage, link: Link) -> Skeleton:
    held, plain = set(link.points), link.outline == "hull" and not link.pieces
    cut = dict.fromkeys(
        (slider.along, slider.radius)
        for slider in document.sliders
        if slider.along and (slider.radius or not plain) and held.issuperset(slider.along)
    )
    slots = [({a, b}, chords(between(document.at(a), document.at(b), r))) for (a, b), r in cut]
    if plain:
        return _piece(document, Piece(link.points), slots)
    pending = list(link.all_pieces())
    shapes: list[Skeleton] = []
    reached = set(pending[0].points)
    while pending:
        touching = (n for n, piece in enumerate(pending) if not reached.isdisjoint(piece.points))
        piece = pending.pop(next(touching, 0))
        shape = _piece(document, piece, slots)
        if reached.isdisjoint(piece.points):
            shapes.append(shortest_bar(united(shapes), shape))
        shapes.append(shape)
        reached.update(piece.points)
    bars, plates = united([*shapes, Skeleton(tuple(line for _, line in slots))])
    return Skeleton(tuple(dict.fromkeys(bars)), plates)


def local_skeleton(document: Linkage, link: Link) -> Skeleton:
    """The same about the link's first point. It is kept, since a drag leaves most links alone."""
    if _splines(document, link):
        return skeleton(document, link).placed(document.at(link.points[0]))
    slots = tuple(s for s in document.sliders if s.along and s.along[0] in link.points)
    return _local(link, tuple(document.points[name].at for name in link.points), slots)


@lru_cache(maxsize=4096)
def _local(link: Link, places: tuple[XY, ...], slots: tuple[Slider, ...]) -> Skeleton:
    points = {name: Point(at) for name, at in zip(link.points, places, strict=True)}
    alone = Linkage("mm", points=points, sliders=slots)
    return skeleton(alone, link).placed(complex(*places[0]))


def _piece(document: Linkage, piece: Piece, slots: Slots) -> Skeleton:
    points = piece.points
    if len(points) < 3 or piece.outline == "polyline":
        return Skeleton(
            tuple(line for ends in _sides(points) for line in _bar(document, ends, slots))
        )
    places = tuple(map(document.at, points))
    if piece.outline == "polygon":
        return Skeleton(plates=(places,))
    bulges = (z for ends, line in slots if ends.issubset(points) for z in line)
    corners = convex_hull((*places, *bulges))
    return Skeleton(plates=(corners,)) if len(corners) > 2 else Skeleton((corners,))


def _sides(points: Sequence[str]) -> list[Sequence[str]]:
    return [*pairwise(points)] or [points]


def _bar(document: Linkage, ends: Sequence[str], slots: Slots) -> list[Places]:
    """A bar follows any slot between its ends."""
    followed = [line for slot_ends, line in slots if slot_ends == {*ends}]
    return followed or [tuple(map(document.at, ends))]
