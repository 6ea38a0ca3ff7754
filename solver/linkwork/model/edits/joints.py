"""Making and breaking connections: anchors, pins and rigid unions."""

from collections.abc import Sequence

from msgspec.structs import replace

from linkwork.errors import LinkworkError
from linkwork.model.base import Part
from linkwork.model.edits.naming import replotted
from linkwork.model.edits.parts import add, assembled, change, links_at, xy
from linkwork.model.edits.placing import moved
from linkwork.model.edits.removal import pruned
from linkwork.model.linkage import METRES, Linkage
from linkwork.model.mass import mass_properties
from linkwork.model.parts.component import Component
from linkwork.model.parts.motors import Rotary
from linkwork.model.parts.points import Point
from linkwork.model.parts.sliders import Slider
from linkwork.model.parts.torsion_springs import TorsionSpring


def set_anchor(document: Linkage, point: str, anchor: bool) -> Linkage:
    """Fix a point to the ground, or free it and drop the motors and slots that needed it."""
    road = anchor and document.points[point].road
    return pruned(document, change(document, Part("points", point), anchor=anchor, road=road))


def attach(document: Linkage, point: str, link: str) -> Linkage:
    """Make a point part of a link, where it stands. The link's centre of mass stays put."""
    body = document.links[link]
    if point in body.points:
        return document
    centre = (
        xy(mass_properties(document, link).centre) if body.mass and not body.stock else body.centre
    )
    return change(document, Part("links", link), points=(*body.points, point), centre=centre)


def join(document: Linkage, point: str, onto: str) -> Linkage:
    """Move a point onto another and make them one pin, with the name of the second."""
    for name, link in document.links.items():
        if set(link.points) == {point, onto}:
            raise LinkworkError(f"{point} and {onto} are the two ends of {name}: they cannot meet.")
    old, new = document.points[point], document.points[onto]
    merged = change(
        moved(document, {point: document.at(onto)}),
        Part("points", onto),
        anchor=old.anchor or new.anchor,
        trace=old.trace or new.trace,
        road=old.road or new.road,
        mass=old.mass + new.mass,
    )
    return pruned(document, _absorbed(merged, {Part("points", point): onto}))


def detach(document: Linkage, point: str, link: str) -> tuple[Linkage, Part]:
    """Take a link off a pin. It gets a point of its own there, whose handle is returned."""
    result, own = add(document, "points", Point(document.points[point].at))
    new_name = {Part("points", point): str(own.key)}

    def follows(part: Part, item: Component) -> bool:
        if isinstance(item, Slider):
            return point in item.along and set(item.along) <= set(document.links[link].points)
        return part == Part("links", link)

    parts = ((p, i.redirected(new_name) if follows(p, i) else i) for p, i in result.parts())
    return pruned(document, assembled(result, parts)), own


def split(document: Linkage, point: str) -> Linkage:
    """Undo a pin: each link but the first gets a point of its own in the same place."""
    links = links_at(document, point)
    if len(links) < 2:
        raise LinkworkError(f"{point} does not pin links together: there is nothing to split.")
    for link in links[1:]:
        document, _ = detach(document, point, link)
    return document


def combine(document: Linkage, links: Sequence[str]) -> Linkage:
    """Weld links into one rigid body, with the first one's name, and the shape and mass of all."""
    first, *rest = links
    bodies = [document.links[name] for name in links]
    if len({body.stock for body in bodies}) > 1:
        raise LinkworkError("These links are cut from different stock: give them the same first.")
    body = replace(bodies[0].welded(bodies[1:]), **_joint_mass(document, links))
    welded = replace(document, links={**document.links, first: body})
    welded = _absorbed(welded, {Part("links", name): first for name in rest})
    spins = {spin.link: spin for spin in reversed(welded.start)}
    return pruned(document, replace(welded, start=tuple(reversed(spins.values()))))


def hinge(document: Linkage, point: str, link: str) -> str | None:
    """What a link turns against at one of its points: the ground (None), or else another link."""
    if document.points[point].anchor:
        return None
    others = [name for name in links_at(document, point) if name != link]
    if not others:
        raise LinkworkError(f"{link} has nothing to turn against at {point}: anchor or pin it.")
    return others[0]


def set_hinge(document: Linkage, part: Part, link: str) -> Linkage:
    """Make a motor or torsion spring act on another of the links at its pin."""
    item: Rotary | TorsionSpring = getattr(document, part.kind)[part.key]
    against = item.link if item.against == link else item.against
    return change(document, part, link=link, against=against)


def _absorbed(document: Linkage, into: dict[Part, str]) -> Linkage:
    """Remove parts, and point whatever mentioned them at the parts that take their place."""

    kept = ((part, item.redirected(into)) for part, item in document.parts() if part not in into)
    return assembled(replotted(document, into), kept)


def _joint_mass(document: Linkage, links: Sequence[str]) -> dict[str, object]:
    bodies = [(document.links[name], mass_properties(document, name).centre) for name in links]
    mass = sum(body.mass for body, _ in bodies)
    inertia = sum(body.inertia for body, _ in bodies)
    if not mass:
        return {"inertia": inertia}
    centre = sum(body.mass * at for body, at in bodies) / mass
    spread = sum(body.mass * abs(at - centre) ** 2 for body, at in bodies)
    inertia += spread * METRES[document.units] ** 2
    return {"mass": mass, "centre": xy(centre), "inertia": inertia}
