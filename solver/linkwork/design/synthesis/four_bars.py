"""Drawing a four-bar that has been found, and adding a crank to one that rocks."""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec.structs import replace

from linkwork.arrays import Complexes
from linkwork.design.synthesis.designs import ALIKE
from linkwork.errors import LinkworkError
from linkwork.kinematics.driven import Driven
from linkwork.kinematics.measures import grashof
from linkwork.model.base import Part
from linkwork.model.edits.drives import RATE
from linkwork.model.edits.parts import add, change, names, xy
from linkwork.model.guard import edit
from linkwork.model.linkage import Linkage, Units
from linkwork.model.parts.links import Link
from linkwork.model.parts.motors import Rotary
from linkwork.model.parts.points import Point

STROKE = 1.5  # seconds, from one end of a swing to the other
WIDEST = 170.0  # degrees that a crank can rock a link
ROD = 3.5  # of an added crank's length


def four_bar(units: Units, pivots: Sequence[complex], swing: float, full_turn: bool) -> Linkage:
    """With pivots A, B, C and D, driven at A the way of `swing`: round, or so many radians."""
    points = {
        name: Point(xy(at), anchor=name in "AD") for name, at in zip("ABCD", pivots, strict=True)
    }
    driver, degrees = "crank" if full_turn else "driver", math.degrees(swing)
    links = {driver: Link(("A", "B")), "coupler": Link(("B", "C")), "follower": Link(("D", "C"))}
    motor = Rotary(driver, "A", math.copysign(RATE, swing))
    if not full_turn:
        rpm = float(f"{degrees / 6 / STROKE:.2g}")
        motor = replace(motor, rpm=rpm, swing=abs(degrees), law="harmonic")
    return Linkage(units, points=points, links=links, inputs=(motor,))


def kind_of(mechanism: Driven) -> str:
    """What a card calls a four-bar, with or without a crank added."""
    if getattr(mechanism.document.inputs[0], "swing", 0):
        return "Rocking four-bar"
    return (grashof(mechanism) or "four-bar with a crank").capitalize()


def distinct(pivots: Complexes, count: int) -> Complexes:
    """The first so many four-bars (4, candidates) that are unlike all before them."""

    def unlike(rest: Complexes) -> Iterator[Complexes]:
        while rest.size:
            yield (first := rest[:, 0])
            apart = 2 * ALIKE * np.abs(first[:, None] - first).max()
            gaps = (np.abs(rest - way[:, None]).max(axis=0) for way in (first, first[::-1]))
            rest = rest[:, np.minimum(*gaps) > apart]

    return np.array([*islice(unlike(pivots), count)], complex).reshape(-1, 4).T


@edit(index="inputs")
def add_crank(document: Linkage, index: int) -> Linkage:
    """Replace a motor that swings a link by a crank and a rod, which rock it just as far."""
    return next(cranked(document, index))


def cranked(document: Linkage, index: int) -> Iterator[Linkage]:
    """Each way to `add_crank`, starting with those that put the crank furthest from the rest.

    The crank is on the line through both ends of its pin's arc, so both strokes take equally long.
    """
    old = document.inputs[index]
    if not isinstance(old, Rotary) or not old.swing or not old.rpm or old.against:
        raise LinkworkError("Only a motor that swings a link about an anchor can become a crank.")
    if old.swing > WIDEST:
        raise LinkworkError(f"A crank cannot rock a link more than {WIDEST:g}°.")
    pivot, link = document.at(old.about), document.links[old.link]
    arm = max((document.at(name) - pivot for name in link.points), key=abs)
    if not arm:
        raise LinkworkError(f"{old.link} needs a second point, for a rod to push it.")
    swing = math.copysign(math.radians(old.swing), old.rpm)
    done = (1 - math.cos(math.tau * old.phase)) / 2
    done = done if old.law == "harmonic" else 1 - abs(1 - 2 * old.phase)
    layouts = []
    for lever in (0.6 * arm, -0.5 * arm, 0.5j * arm, -0.5j * arm):
        first, last = (pivot + lever * cmath.rect(1, swing * (end - done)) for end in (0, 1))
        throw = (last - first) / 2
        layouts += [(pivot + lever, first + throw + way * ROD * throw, throw) for way in (1, -1)]
    others = document.places().values()
    for pin, centre, throw in sorted(
        layouts,
        key=lambda each: (each[0] != pivot + 0.6 * arm, -sum(abs(each[1] - z) for z in others)),
    ):
        span = abs(pin - centre) / abs(throw)
        cosine = max(-1.0, min(1.0, (span**2 + 1 - ROD**2) / (2 * span)))
        elbow = centre + (pin - centre) / span * cmath.rect(1, math.acos(cosine))
        yield _with_dyad(document, index, old.link, (centre, elbow, pin))


def _with_dyad(document: Linkage, index: int, link: str, places: Sequence[complex]) -> Linkage:
    points = []
    for number, place in enumerate(places):
        document, part = add(document, "points", Point(xy(place), anchor=not number))
        points.append(str(part.key))
    centre, elbow, pin = points
    document = change(document, Part("links", link), points=(*document.links[link].points, pin))
    crank, rod = (_unused(document, name) for name in ("crank", "rod"))
    links = {crank: Link((centre, elbow)), rod: Link((elbow, pin))}
    inputs = list(document.inputs)
    inputs[index] = Rotary(crank, centre, RATE)
    return replace(document, links=document.links | links, inputs=tuple(inputs))


def _unused(document: Linkage, name: str) -> str:
    taken = names(document)
    return next(n for n in (name, *(f"{name}{k + 2}" for k in range(len(taken)))) if n not in taken)
