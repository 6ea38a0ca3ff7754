"""The picture behind a linkage."""

from linkwork.model.base import XY, Fraction, Positive, Record


class Background(Record, frozen=True):
    """A picture to trace over: an image file's bytes, its centre, and the length of one pixel."""

    image: bytes
    centre: XY
    pixel: Positive
    opacity: Fraction = 0.5
