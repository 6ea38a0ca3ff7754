"""The sizes of symbols in logical pixels, before `shrink`."""

from statistics import median

from linkwork.model.linkage import Linkage

PIN = 5.5  # radius
BAR = 9.0  # half the width of a link
SLOT = 4.0  # half the width
STAND = 22.0  # from an anchor to its ground line
MOTOR = 21.0  # radius of its arrow
FORCE = 50.0  # length of its arrow
TORQUE = 17.0  # radius of its arrow
SPIRAL = 16.0  # radius of a torsion spring
STOP = 34.0  # from a pin to its stops
MARKER = 26.0  # length of an axis
WEIGHT = 12.0  # radius of a point mass
SIGN = -15 - 15j  # from a point to a warning about it, at any size

HATCH = 6.0  # between the strokes that stand for the ground
MOST_HATCHES = 2000

ROOMY = 100.0  # the length of a link beside which symbols have their full size
SMALLEST = 0.3


def shrink(document: Linkage, scale: float) -> float:
    """The factor, at most 1, that keeps symbols from burying links that are small on the screen.

    `scale` is in pixels to a unit of length.
    """
    at = document.places()
    spans = [
        max([abs(at[point] - at[link.points[0]]) for point in link.points[1:]])
        for link in document.links.values()
        if len(link.points) > 1
    ]
    # A sketch of one or two links has room for whole symbols, however short they are.
    if len(spans) < 3:
        return 1.0
    return float(min(1.0, max(SMALLEST, (median(spans) * scale / ROOMY) ** 0.8)))


def hatches(length: float, size: float) -> int:
    """How many strokes hatch `length` pixels of ground."""
    return min(MOST_HATCHES, max(2, round(length / (HATCH * max(size, 0.7)))))
