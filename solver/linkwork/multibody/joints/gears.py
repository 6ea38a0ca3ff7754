"""Gears and belts: two links turn in a ratio, against their carrier."""

from linkwork.model.base import Part
from linkwork.multibody.draft import Draft


def constrain(draft: Draft) -> None:
    for index, gear in enumerate(draft.document.gears):
        first, second = gear.links
        turns = ((second, 1.0), (first, -gear.ratio), (gear.carrier, gear.ratio - 1))
        draft.tie_angles(Part("gears", index), turns)
