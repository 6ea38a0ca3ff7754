"""What guides a slider, a cam's follower or a rack."""

from collections.abc import Callable

from linkwork.errors import LinkworkError
from linkwork.geometry.cams import Guide, Slide, Swing
from linkwork.model.linkage import Linkage
from linkwork.model.parts.cams import Cam
from linkwork.model.parts.sliders import Slider

PARALLEL = 1e-9

Held = Callable[[str | None, str], complex]  # where a link, or the ground, has one of its points


def slot_link(document: Linkage, slider: Slider) -> str | None:
    """The link that a slot is cut in, or None for the ground."""
    if slider.curve:
        return document.curves[slider.curve].link
    if all(document.points[end].anchor for end in slider.along):
        return None
    ends = set(slider.along)
    return next((name for name, link in document.links.items() if ends <= set(link.points)), None)


def straight_slots(document: Linkage, *points: str) -> list[Slider]:
    """The sliders of some points that run in straight lines."""
    return [
        slider
        for slider in document.sliders
        if slider.point in points and slider.along and not slider.radius
        if document.at(slider.along[0]) != document.at(slider.along[1])
    ]


def rail_of(document: Linkage, link: str) -> Slider | None:
    """A slider of a link that has two in one straight slot, or in parallel fixed ones."""
    sliders = straight_slots(document, *document.links[link].points)
    sliders.sort(key=lambda slider: (slider.along, slider.point))
    for index, one in enumerate(sliders):
        for other in sliders[:index]:
            turn = _way(document, one) / _way(document, other)
            fixed = _is_fixed(document, one) and _is_fixed(document, other)
            alike = {*one.along} == {*other.along} or (fixed and abs(turn.imag) < PARALLEL)
            if alike and document.at(one.point) != document.at(other.point):
                return other
    return None


def follower_slot(document: Linkage, point: str) -> Slider | None:
    """The fixed straight slot that a point runs in, or else that its link slides along."""
    links = sorted(filter(None, document.bodies_at(point)))
    own = sorted(straight_slots(document, point), key=lambda slider: slider.along)
    sliders = (*own, *filter(None, (rail_of(document, link) for link in links)))
    return next((slider for slider in sliders if _is_fixed(document, slider)), None)


def follower_link(document: Linkage, cam: Cam) -> str | None:
    """The arm or the sliding link that carries a cam's roller, unless that is a mere pin."""
    links = sorted(filter(None, document.bodies_at(cam.follower)))
    return cam.arm(document) or next((link for link in links if rail_of(document, link)), None)


def guide_of(document: Linkage, cam: Cam, held: Held | None = None) -> Guide:
    """The way that a cam's follower goes, as seen from the cam's axis."""
    at, follower = held or (lambda _, point: document.at(point)), cam.follower
    axis, arm = at(None, cam.about), cam.arm(document)
    if arm and (pivot := document.pivot(arm)):
        if reach := at(arm, follower) - at(arm, pivot):
            return Swing(at(None, pivot) + reach - axis, at(None, pivot) - axis)
    elif slot := follower_slot(document, follower):
        (start, end), was = (at(None, name) for name in slot.along), _way(document, slot)
        way = (end - start) / abs(end - start) if end != start else was
        if not held:
            return Slide(document.at(follower) - axis, way)
        link = follower_link(document, cam)
        shoe = slot.point if link and slot.point in document.links[link].points else follower
        # The pin keeps its place across its slot, and the link its angle to that.
        pin = document.at(shoe) - document.at(slot.along[0])
        arm_on_link = at(link, follower) - at(link, shoe)
        return Slide(start + (pin + arm_on_link) * way / was - axis, way)
    raise LinkworkError(
        f"Nothing keeps {follower} on its cam: put it in a fixed straight slot, or on an arm with"
        " an anchor."
    )


def _is_fixed(document: Linkage, slider: Slider) -> bool:
    ends = (document.points[name] for name in slider.along)
    return all(end.anchor and not end.road for end in ends)


def _way(document: Linkage, slider: Slider) -> complex:
    chord = document.at(slider.along[1]) - document.at(slider.along[0])
    return chord / abs(chord)
