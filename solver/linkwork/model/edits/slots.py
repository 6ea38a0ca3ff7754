"""The shape of a slot, and putting points into slots."""

import cmath
import math
from dataclasses import dataclass

from msgspec.structs import replace

from linkwork.errors import LinkworkError
from linkwork.model.base import Part
from linkwork.model.edits.joints import attach
from linkwork.model.edits.parts import add, links_at, xy
from linkwork.model.edits.placing import moved
from linkwork.model.linkage import Link, Linkage, Point, Slider

FLAT = 1e-6  # an arc that rises less than this part of its chord is a straight line
BLOCK = 0.08  # the length of a new sliding block, as a part of its slot


@dataclass(frozen=True)
class SlotCurve:
    """A straight line between two places, or the shorter arc of a signed radius, as in `Slider`."""

    start: complex
    end: complex
    radius: float | None = None

    @classmethod
    def of(cls, document: Linkage, slider: Slider) -> "SlotCurve":
        return cls(document.at(slider.along[0]), document.at(slider.along[1]), slider.radius)

    @classmethod
    def through(cls, start: complex, middle: complex, end: complex) -> "SlotCurve":
        """The arc through three places."""
        if ((start - middle) * (end - middle).conjugate()).real > 0 or middle in (start, end):
            raise LinkworkError("A curved slot is at most half a circle: aim between its ends.")
        bend = math.sin(cmath.phase((end - middle) / (middle - start)))
        return cls(start, end, abs(end - start) / (2 * bend) if abs(bend) > FLAT else None)

    @property
    def sweep(self) -> float:
        """The angle that the track turns through, in radians."""
        if not self.radius:
            return 0.0
        return 2 * math.asin(max(-1, min(1, abs(self.end - self.start) / (2 * self.radius))))

    def at(self, fraction: float) -> complex:
        """The place that lies this part of the way along."""
        if not self.sweep:
            return self.start + fraction * (self.end - self.start)
        return self.centre + (self.start - self.centre) * cmath.rect(1, fraction * self.sweep)

    def fraction(self, place: complex) -> float:
        """How far along, from 0 to 1, the track is nearest to a place."""
        if self.start == self.end:
            return 0.0
        if self.sweep:
            turned = cmath.phase((place - self.centre) / (self.at(0.5) - self.centre))
            along = 0.5 + turned / self.sweep
        else:
            along = ((place - self.start) / (self.end - self.start)).real
        return max(0.0, min(1.0, along))

    def nearest(self, place: complex) -> complex:
        return self.at(self.fraction(place))

    @property
    def centre(self) -> complex:
        """Of a curved track's circle."""
        return (self.start + self.end + 1j * (self.end - self.start) / math.tan(self.sweep / 2)) / 2


def slot_link(document: Linkage, slider: Slider) -> str | None:
    """The link that a slot is cut in, or None for the ground."""
    if all(document.points[end].anchor for end in slider.along):
        return None
    ends = set(slider.along)
    return next((name for name, link in document.links.items() if ends <= set(link.points)), None)


def add_slider(document: Linkage, slider: Slider) -> tuple[Linkage, Part]:
    """Put a point in a slot, moving it to the nearest place there."""
    point, link = slider.point, slot_link(document, slider)
    if link in links_at(document, point) or (link is None and document.points[point].anchor):
        raise LinkworkError(f"{point} is fixed to what the slot is cut in, so it cannot slide.")
    if any(old.point == point and {*old.along} == {*slider.along} for old in document.sliders):
        raise LinkworkError(f"{point} is in that slot already.")
    seated = moved(document, {point: SlotCurve.of(document, slider).nearest(document.at(point))})
    return add(seated, "sliders", slider)


def make_prismatic(document: Linkage, index: int, link: str | None) -> Linkage:
    """Stop a link turning in a slot, with a second slider. With no link, add a sliding block."""
    slider = document.sliders[index]
    track = SlotCurve.of(document, slider)
    along = track.fraction(document.at(slider.point))
    beside = track.at(along + math.copysign(BLOCK, 0.5 - along))
    document, second = add(document, "points", Point(xy(beside)))
    name = str(second.key)
    if link is None:
        document, _ = add(document, "links", Link((slider.point, name)))
    else:
        document = attach(document, name, link)
    return add(document, "sliders", Slider(name, slider.along, slider.radius))[0]


def set_radius(document: Linkage, index: int, radius: float | None) -> Linkage:
    """Bend a slot, or straighten it, for all of its sliders. They move with it."""
    slot = document.sliders[index]
    old = SlotCurve.of(document, slot)
    least = abs(old.end - old.start) / 2
    if radius and abs(radius) < least:
        raise LinkworkError(
            f"The radius must be at least half the slot's length: {least:.6g} {document.units}."
        )
    new = SlotCurve(old.start, old.end, radius or None)
    sliders, places = list(document.sliders), {}
    for number, slider in enumerate(sliders):
        if {*slider.along} == {*slot.along}:
            sliders[number] = Slider(slider.point, slot.along, new.radius)
            places[slider.point] = new.at(old.fraction(document.at(slider.point)))
    return replace(moved(document, places), sliders=tuple(sliders))
