"""What a linkage's kit is made from. Stock is bought in millimetres, so every size is in those."""

from typing import Literal

from linkwork.model.base import NonNegative, Positive, Record


class Making(Record, frozen=True):
    """A `width` or a `pin` diameter of None is chosen to suit the links.

    A hole is wider than its pin by `running` where that turns, and narrower by `press` where it
    is held. `gap` parts one layer from the next, and any two parts that pass in one layer.
    """

    thickness: Positive = 3.0
    width: Positive | None = None
    pin: Positive | None = None
    fastener: Literal["pins", "screws"] = "pins"
    running: NonNegative = 0.2
    press: NonNegative = 0.05
    gap: Positive = 0.3
    backlash: NonNegative = 0.15  # between two gears, along their pitch circles
    kerf: NonNegative = 0.15
    sheet: tuple[Positive, Positive] = (300.0, 200.0)
