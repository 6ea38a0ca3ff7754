"""Changing a cam, with its follower kept on it and every input where it is."""

from contextlib import suppress

from linkwork.errors import LinkworkError
from linkwork.kinematics.refit import set_length
from linkwork.model.base import Part
from linkwork.model.edits.parts import change
from linkwork.model.guard import edit
from linkwork.model.linkage import Linkage
from linkwork.model.notation import show
from linkwork.model.validation import validated
from linkwork.signals.cams import cam_shape


@edit(index="cams")
def set_base_radius(document: Linkage, index: int, radius: float) -> Linkage:
    """Give a cam another base circle, and move its follower to suit."""
    cam = document.cams[index]
    shape = cam_shape(document, cam)
    wanted = shape.rebased(shape.guide, radius) if radius > 0 else None
    if wanted is None:
        size = show(radius, document.units)
        raise LinkworkError(f"{cam.follower} cannot reach a base circle of {size}: move its guide.")
    distance = abs(wanted.guide.place)
    if abs(distance - abs(shape.guide.place)) < 1e-12 * distance:
        return document
    return set_length(document, cam.about, cam.follower, distance)


@edit(index="cams")
def recut(document: Linkage, index: int, **fields: object) -> Linkage:
    """Set a cam's `program`, `roller` or `phase`. It keeps its base circle if it can, and
    otherwise its follower stays where it is."""
    changed = change(document, Part("cams", index), **fields)
    with suppress(LinkworkError):
        radius = cam_shape(document, document.cams[index]).base_radius
        return set_base_radius(validated(changed), index, radius)
    return changed
