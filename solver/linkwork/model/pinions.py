"""How a rack and its pinion are mounted, which the document gives only by its joints."""

from typing import NamedTuple

from linkwork.errors import LinkworkError
from linkwork.model.followers import rail_of, slot_link, straight_slots
from linkwork.model.linkage import Linkage
from linkwork.model.parts.racks import Rack
from linkwork.model.parts.sliders import Slider


class Pinion(NamedTuple):
    """The `slot` runs along the unit `way`, in the link `carrier` or the ground. The pinion turns
    about a `centre` on that, or `rolls` along it. `bar` is the link that slides as a rack.
    """

    slot: Slider
    way: complex
    carrier: str | None
    centre: str | None
    rolls: bool
    bar: str | None

    @property
    def is_toothed(self) -> bool:
        return bool(self.bar and self.centre and not self.rolls)


def pinion_of(document: Linkage, rack: Rack) -> Pinion:
    """Raises if the rack makes no sense. Of several slots, it means the fixed one."""
    name, point = f"The rack of {rack.link}", rack.point
    slots = {slider.along: slider for slider in straight_slots(document, point)}
    slots = {ends: each for ends, each in slots.items() if not slot_link(document, each)} or slots
    if not rack.radius:
        raise LinkworkError(f"{name} has no radius: give it one.")
    if len(slots) != 1:
        raise LinkworkError(f"{name} has no one way to go: put {point} in one straight slot.")
    (slot,) = slots.values()
    chord, carrier = (
        document.at(slot.along[1]) - document.at(slot.along[0]),
        slot_link(document, slot),
    )
    points = document.links[rack.link].points
    hinges = (each for each in sorted(points) if document.hinges(rack.link, carrier, each))
    centre = point if point in points else next(hinges, None)
    links = sorted(link for link in document.bodies_at(point) if link and link != rack.link)
    rails = ((link, rail_of(document, link)) for link in links)
    bar = next(
        (link for link, rail in rails if rail and slot_link(document, rail) == carrier), None
    )
    return Pinion(slot, chord / abs(chord), carrier, centre, point in points, bar)
