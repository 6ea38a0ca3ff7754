"""What an unfinished or overdone drawing still needs, in words."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from linkwork.kinematics.structure.analysis import Structure
from linkwork.kinematics.trajectory import Limit
from linkwork.model.base import Finding, Part
from linkwork.model.edits.parts import record
from linkwork.model.edits.slots import slot_curve
from linkwork.model.linkage import Linkage
from linkwork.model.parts.motors import Rotary
from linkwork.multibody.newton import DEFICIENT
from linkwork.multibody.system import Multibody

LOOKS_ON = 0.015  # of the drawing's extent: about two pins' radii, when it fills the window
WIDEST_VIEW = 4  # longest links; a larger drawing is looked at in parts
MOST_SUSPECTS = 200


def counted(number: int, noun: str) -> str:
    """ "1 freedom", "2 freedoms"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(parts: Sequence[Part]) -> str:
    """ "a, b and c", cut short if there are many."""
    return _joined([str(part if str(part.key).isdigit() else part.key) for part in parts])


def _joined(names: list[str]) -> str:
    if len(names) > 5:
        names = [*names[:4], f"{len(names) - 4} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def looseness(structure: Structure) -> Finding:
    """For a drawing with freedoms that nothing drives."""
    document, loose = structure.multibody.document, structure.loose
    if not any(point.anchor for point in document.points.values()):
        return Finding("Nothing is anchored", "anchor the points that stay still", loose)
    if structure.free == structure.mobility == 1 and not (document.inputs or structure.laws):
        return Finding("Nothing drives the mechanism", "add a motor or an actuator", loose)
    problem = f"{listed(loose)} can move freely ({counted(structure.free, 'freedom')} to spare)"
    return Finding(problem, "add an anchor, a link or a motor", loose)


def stall(structure: Structure) -> Finding | None:
    """For a drawing whose only freedoms are elsewhere than its inputs, so that they are held."""
    multibody = structure.multibody
    if multibody.jammed:
        return conflict(structure, Limit(0.0, tuple(multibody.jammed), conflict=True))
    if structure.free < structure.mobility or not any(
        row.is_input and row.law for row in multibody.constraints
    ):
        return None
    blocks = structure.with_sources(structure.doubtful(DEFICIENT))
    blocks = [block for block in blocks if not block.loose] or blocks
    parts = [row.part for block in blocks for row in block.rows]
    parts += [part for block in blocks for body in block.bodies for part in body.parts]
    return conflict(structure, Limit(0.0, tuple(parts), conflict=True))


def conflict(structure: Structure, limit: Limit) -> Finding:
    """For inputs that cannot move at all."""
    multibody, parts = structure.multibody, tuple(dict.fromkeys(limit.parts))
    document = multibody.document
    inputs, gears, sliders, links = (
        [part for part in parts if part.kind == kind]
        for kind in ("inputs", "gears", "sliders", "links")
    )

    def named(some: list[Part]) -> str:
        return _joined([_name(document, part) for part in some])

    if multibody.jammed:
        rigid = _rigid_links(multibody, multibody.jammed[0])
        problem = f"Both ends of {named(inputs)} are on one rigid body"
        problem += f", made of {listed(rigid)}" if rigid else ""
        return Finding(problem, "remove it, or free the link that it should move", (*parts, *rigid))
    # A link that a motor or a gear turns goes without saying.
    said = {each for part in (*inputs, *gears) for each in record(document, part).references()}
    others = [link for link in links if link not in said or link in structure.loose]
    if len(inputs) > 1 and structure.mobility > structure.free:
        problem = f"{named(inputs)} fight each other"
        problem += f", through {named([*gears, *others])}" if gears or others else ""
        remedy = "remove one, or make their speeds and ratios agree"
    elif gears:
        culprits = [*gears, *others, *sliders]
        alone = len(culprits) == 1
        problem = (
            f"{named(culprits)} {f'hold {named(inputs)} still' if alone else 'lock each other'}"
        )
        remedy = "remove one, or make the ratio agree with how the links turn"
    else:
        culprits = [*links, *sliders]
        problem = f"{named(culprits)} {'lock each other' if culprits[1:] else 'cannot move'}"
        remedy = "remove a link, a slot or an anchor" if sliders else "remove a link or an anchor"
    return Finding(re.sub("^the ", "The ", problem), remedy, parts)


def _rigid_links(multibody: Multibody, part: Part) -> tuple[Part, ...]:
    """The links of the body that an input lies within."""
    drive = multibody.document.inputs[int(part.key)]
    if isinstance(drive, Rotary):
        return multibody.body_of[drive.link].parts
    first, second = (multibody.holders[multibody.node_of[name]] for name in drive.between)
    return next(body.parts for body in first if body in second)


def _name(document: Linkage, part: Part) -> str:
    if part.kind == "links":
        return listed([part])
    if part.kind == "sliders":
        return f"the slot of {document.sliders[int(part.key)].point}"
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


def lookalikes(structure: Structure, unfinished: bool) -> Iterator[Finding]:
    """Points that lie on another point, a link or a slot without being joined to it.

    Parts of a working mechanism pass over each other all the time. So only a loose end is suspect
    or, in an `unfinished` drawing, any point that is free to move.
    """
    multibody, document = structure.multibody, structure.multibody.document
    for node in structure.stray:
        problem = f"{multibody.names[node]} is on no link"
        yield Finding(problem, "attach it or delete it", (multibody.point(node),), blocks=False)
    sliding, loose = {slider.point for slider in document.sliders}, set(structure.loose)
    moving = {body for body in multibody.bodies if Part("links", body.links[0]) in loose}
    suspects = {}  # and whether each is an end
    for node, name in enumerate(multibody.names):
        holders = multibody.holders[node]
        if not holders or not moving.isdisjoint(holders):
            end = len(holders) <= 1 and name not in sliding
            if (end or unfinished) and not document.points[name].anchor:
                suspects[node] = end
    if not suspects:
        return
    targets, places = list(_targets(document)), structure.drawn[: len(multibody.names), 0]
    extent = max(np.ptp(places.real), np.ptp(places.imag), multibody.size)
    near = LOOKS_ON * min(extent, WIDEST_VIEW * multibody.size)
    starts, stops = np.array([(document.at(a), document.at(b)) for _, a, b in targets]).T
    squares = np.abs(stops - starts) ** 2
    arcs = {
        len(places) + index: slot_curve(document, slider)
        for index, slider in enumerate(document.sliders)
        if slider.radius
    }
    told = {
        each.between for each in (*document.springs, *document.inputs) if hasattr(each, "between")
    }
    for node in sorted(suspects, key=lambda node: not suspects[node])[:MOST_SUSPECTS]:
        name, place = multibody.names[node], multibody.drawn[node]
        along = ((place - starts) * (stops - starts).conj()).real / np.where(squares, squares, 1)
        gaps = np.abs(starts + np.clip(along, 0, 1) * (stops - starts) - place)
        for index, arc in arcs.items():
            gaps[index] = abs(arc.nearest(place) - place)
        own = {name}.union(
            multibody.names[other]
            for body in multibody.holders[node]
            for other in body.places
            if other < len(places)
        )
        own.update(n for slider in document.sliders if slider.point in own for n in slider.along)
        shortest = min((body.radius for body in multibody.holders[node]), default=np.inf)
        close = np.flatnonzero(
            gaps[: None if suspects[node] else len(places)] < min(near, shortest / 4)
        )
        for index in sorted(close.tolist(), key=lambda index: (index >= len(places), gaps[index])):
            part, *span = targets[index]
            if part.kind == "points" and not told.isdisjoint([(name, span[0]), (span[0], name)]):
                break
            if not own.issuperset(span):
                told.add((name, span[0]))
                problem = f"{name} only looks connected to {listed([part])}"
                parts = (multibody.point(node), part)
                yield Finding(problem, "drag it there until it snaps", parts, blocks=False)
                break


def _targets(document: Linkage) -> Iterator[tuple[Part, str, str]]:
    """What a point could be meant to join, each with the ends of a line that it covers."""
    for name in document.points:
        yield Part("points", name), name, name
    for index, slider in enumerate(document.sliders):
        yield Part("sliders", index), *slider.along
    for name, link in document.links.items():
        for start, end in zip(link.points, link.points[1:] + link.points[:1], strict=True):
            yield Part("links", name), start, end
