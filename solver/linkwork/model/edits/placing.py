"""Moving, turning, scaling and flipping parts, and changing the unit of length."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from linkwork.geometry.transforms import Transform
from linkwork.model.base import Part
from linkwork.model.edits.parts import assembled, record, xy
from linkwork.model.linkage import METRES, Linkage, Units
from linkwork.model.parts.component import Component
from linkwork.model.parts.links import Link
from linkwork.model.parts.markers import Marker
from linkwork.model.parts.points import Point
from linkwork.model.parts.sketches import Sketch


def moved(document: Linkage, places: Mapping[str, complex]) -> Linkage:
    """Put points in new places.

    What is fixed to a link (markers, sketches, its centre) follows the rigid motion that best fits
    its points, and a sketch on a point follows that point.
    """
    carriers = {
        Part("links", name): _best_fit(document, link, places)
        for name, link in document.links.items()
        if not places.keys().isdisjoint(link.points)
    } | {Part("points", name): Transform(to - document.at(name)) for name, to in places.items()}

    def follow(part: Part, item: Component) -> Component:
        if isinstance(item, Point):
            return replace(item, at=xy(places[str(part.key)])) if part in carriers else item
        carrier = next(item.references(), None) if isinstance(item, Marker | Sketch) else part
        return item.transformed(carriers[carrier]) if carrier in carriers else item

    return assembled(document, ((part, follow(part, item)) for part, item in document.parts()))


def transformed(document: Linkage, parts: Collection[Part], transform: Transform) -> Linkage:
    """Apply a transform to parts and their points.

    A part that lies wholly among those points goes with them: a flipped motor turns the other way,
    and a scaled ram has a longer stroke. Links with other points too are reshaped.
    """
    points = points_of(document, parts)
    whole = within(document, points) | {p for p in parts if p.kind in ("markers", "sketches")}
    reshaped = moved(document, {name: transform(document.at(name)) for name in points})
    return assembled(
        document,
        (
            (part, record(document, part).transformed(transform) if part in whole else item)
            for part, item in reshaped.parts()
        ),
    )


def converted(document: Linkage, units: Units) -> Linkage:
    """The same mechanism, measured in another unit."""
    if units == document.units:
        return document
    scale = METRES[document.units] / METRES[units]
    transform = Transform(0, scale)

    result = assembled(document, ((part, item.converted(scale)) for part, item in document.parts()))
    if picture := document.background:
        picture = replace(picture, centre=transform.of(picture.centre), pixel=picture.pixel * scale)
    return replace(result, units=units, background=picture)


def points_of(document: Linkage, parts: Collection[Part]) -> list[str]:
    """The points that move when these parts do."""
    found: dict[str, None] = {}
    for part in parts:
        item = record(document, part)
        if isinstance(item, Point):
            found[str(part.key)] = None
        elif not isinstance(item, Marker | Sketch):
            found |= {str(key): None for kind, key in item.references() if kind == "points"}
    return list(found)


def within(document: Linkage, points: Collection[str]) -> set[Part]:
    """These points, the links made of them alone, and the parts that mention nothing else."""
    inside = {Part("points", name) for name in points}
    for part, item in document.parts():  # links come before the parts that mention them
        mentioned = set(item.references())
        if mentioned and mentioned <= inside:
            inside.add(part)
    return inside


def _best_fit(document: Linkage, link: Link, places: Mapping[str, complex]) -> Transform:
    old = [document.at(name) for name in link.points]
    new = [places.get(name, at) for name, at in zip(link.points, old, strict=True)]
    old_mean, new_mean = sum(old) / len(old), sum(new) / len(new)
    turn = sum((a - old_mean).conjugate() * (b - new_mean) for a, b in zip(old, new, strict=True))
    turn = turn / abs(turn) if turn else 1
    return Transform(new_mean - turn * old_mean, turn)
