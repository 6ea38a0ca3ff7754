"""Road profiles. All SI; the wheel is at distance zero at time zero."""

from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta

from linkwork import limits
from linkwork.errors import LinkworkError
from linkwork.model.base import NonNegative, Positive, Record

Grade = Literal["A", "B", "C", "D", "E", "F", "G", "H"]


class HalfSine(Record, frozen=True, tag_field="type", tag="half-sine"):
    """One bump, or a dip if `height` is negative, after a flat run of `start` metres."""

    height: float
    length: Positive
    start: NonNegative = 0.0


class Step(Record, frozen=True, tag_field="type", tag="step"):
    """A sheer rise, or a drop if `height` is negative, after a flat run of `start` metres."""

    height: float
    start: NonNegative = 0.0


class Sine(Record, frozen=True, tag_field="type", tag="sine"):
    """Waves without end, which begin at distance zero."""

    amplitude: float
    wavelength: Positive


class Rough(Record, frozen=True, tag_field="type", tag="iso-8608"):
    """A random road at the centre of an ISO 8608 class. The same seed gives the same road."""

    grade: Grade
    seed: Annotated[int, Meta(ge=0)] = 0


class Measured(Record, frozen=True, tag_field="type", tag="measured"):
    """Straight lines between samples, and level beyond them. The wheel starts on the first."""

    distances: tuple[float, ...]
    heights: tuple[float, ...]
    name: str = ""

    def __post_init__(self) -> None:
        try:
            count, other = len(self.distances), len(self.heights)
            ascending = all(near < far for near, far in pairwise(self.distances))
        except TypeError:
            raise LinkworkError("a measured road needs two lists of numbers") from None
        limits.require_at_most(count, limits.ROAD_SAMPLES, "road samples")
        if not 2 <= count == other:
            raise LinkworkError("a measured road needs two or more distances, each with a height")
        if not ascending:
            raise LinkworkError("the distances of a measured road must increase")


Road = HalfSine | Step | Sine | Rough | Measured
