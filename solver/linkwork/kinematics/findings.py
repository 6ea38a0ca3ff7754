"""What an unfinished or overdone drawing still needs, in words."""

from collections.abc import Iterator, Sequence

import numpy as np

from linkwork.kinematics.structure.analysis import Structure
from linkwork.kinematics.trajectory import Limit
from linkwork.model.base import Finding, Part
from linkwork.model.linkage import Linkage
from linkwork.model.parts.motors import Rotary

LOOKS_ON = 2e-3  # of the longest link


def counted(number: int, noun: str) -> str:
    """ "1 freedom", "2 freedoms"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(parts: Sequence[Part]) -> str:
    """ "a, b and c", cut short if there are many."""
    names = [str(part if str(part.key).isdigit() else part.key) for part in parts]
    if len(names) > 5:
        names[4:] = [f"{len(names) - 4} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def looseness(structure: Structure) -> Finding:
    """For a drawing with freedoms that nothing drives."""
    document, loose = structure.multibody.document, structure.loose
    if not any(point.anchor for point in document.points.values()):
        return Finding("Nothing is anchored", "anchor the points that stay still", loose)
    if structure.free == structure.mobility == 1:
        return Finding("Nothing drives the mechanism", "add a motor or an actuator", loose)
    problem = f"{listed(loose)} can move freely ({counted(structure.free, 'freedom')} to spare)"
    return Finding(problem, "add an anchor, a link or a motor", loose)


def conflict(structure: Structure, limit: Limit) -> Finding:
    """For inputs that cannot move at all."""
    drives = [part for part in limit.parts if part.kind in ("inputs", "gears")]
    links = [part for part in limit.parts if part.kind == "links"]
    named = " and ".join(_drive_name(structure.multibody.document, part) for part in drives[:5])
    if structure.multibody.jammed:
        problem = f"Both ends of {named} are on one rigid body"
        return Finding(problem, "remove it, or free the link that it should move", limit.parts)
    if len(drives) > 1:
        problem = f"{named[0].upper()}{named[1:]} fight each other"
        return Finding(problem, "remove one, or make their speeds and ratios agree", limit.parts)
    return Finding(f"{listed(links)} lock each other", "remove a link or an anchor", limit.parts)


def _drive_name(document: Linkage, part: Part) -> str:
    if part.kind == "gears":
        return f"the gears of {'–'.join(document.gears[int(part.key)].links)}"
    drive = document.inputs[int(part.key)]
    if isinstance(drive, Rotary):
        return f"the motor at {drive.about}"
    return f"the actuator {'–'.join(drive.between)}"


def binding(limit: Limit) -> str:
    """Why a motion ends."""
    if limit.massless:
        return f"only {listed(limit.parts)} can move there, with no mass: give them some"
    return f"{listed(limit.parts)} can go no further"


def lookalikes(structure: Structure) -> Iterator[Finding]:
    """Points that lie on another point, a link or a slot without being joined to it."""
    multibody, document = structure.multibody, structure.multibody.document
    for node in structure.stray:
        problem = f"{multibody.names[node]} is on no link"
        yield Finding(problem, "attach it or delete it", (multibody.point(node),), blocks=False)
    # Parts of a working mechanism pass over each other all the time. Only a loose end is suspect.
    sliding = {slider.point for slider in document.sliders}
    loose = {part.key for part in structure.loose if part.kind == "links"}
    ends = [
        node
        for node, name in enumerate(multibody.names)
        if name not in sliding
        and not document.points[name].anchor
        and len(multibody.holders[node]) <= 1
        and all(loose.intersection(body.links) for body in multibody.holders[node])
    ]
    if not ends:
        return
    targets = list(_targets(document))
    starts, stops = np.array([(document.at(a), document.at(b)) for _, a, b in targets]).T
    squares = np.abs(stops - starts) ** 2
    for node in ends[:100]:
        name, place = multibody.names[node], multibody.drawn[node]
        along = ((place - starts) * (stops - starts).conj()).real / np.where(squares, squares, 1)
        gaps = np.abs(starts + np.clip(along, 0, 1) * (stops - starts) - place)
        own = {
            multibody.names[s]
            for b in multibody.holders[node]
            for s in b.places
            if s < len(multibody.names)
        }
        for index in np.flatnonzero(gaps < LOOKS_ON * multibody.size):
            part, *span = targets[index]
            if not own.union([name]).issuperset(span):
                problem = f"{name} only looks connected to {listed([part])}"
                parts = (multibody.point(node), part)
                yield Finding(problem, "drag it there until it snaps", parts, blocks=False)
                break


def _targets(document: Linkage) -> Iterator[tuple[Part, str, str]]:
    """What a point could be meant to join, each with the ends of a line that it covers."""
    for name in document.points:
        yield Part("points", name), name, name
    for index, slider in enumerate(document.sliders):
        if not slider.radius:
            yield Part("sliders", index), *slider.along
    for name, link in document.links.items():
        for start, end in zip(link.points, link.points[1:] + link.points[:1], strict=True):
            yield Part("links", name), start, end
