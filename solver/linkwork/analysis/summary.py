"""The few numbers that say what kind of mechanism it is."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from linkwork.analysis.run import Run
from linkwork.kinematics.measures import Stroke, grashof, transmission_angles
from linkwork.model.base import Finding, Part

MOST_ANGLES = 4
MOST_STROKES = 3


@dataclass(frozen=True)
class Summary:
    """`strokes` are by a rocker or a slider's point. `transmission` has the least and greatest
    angle, in degrees, at the pins where it is worst.
    """

    grashof: str | None = None
    strokes: dict[Part, Stroke] = field(default_factory=dict)
    transmission: dict[str, tuple[float, float]] = field(default_factory=dict)
    findings: Sequence[Finding] = ()  # in the motion itself


def summarise(run: Run, selection: Collection[Part] = ()) -> Summary:
    if not run.moves:
        return Summary(grashof(run.mechanism))
    angles = transmission_angles(run.mechanism, run.motion)
    worst = sorted(angles, key=lambda name: np.sin(angles[name]).min())[:MOST_ANGLES]
    degrees = {name: np.degrees(angles[name]) for name in sorted(worst)}
    ranges = {name: (float(each.min()), float(each.max())) for name, each in degrees.items()}
    return Summary(grashof(run.mechanism), _strokes(run, selection), ranges, run.findings)


def _strokes(run: Run, selection: Collection[Part]) -> dict[Part, Stroke]:
    """Those of the sliders and rockers at the selection, and then of those that were drawn last."""
    document = run.document
    slots = {slider.slot: index for index, slider in enumerate(document.sliders)}
    points = {
        Part("links", name): link.points
        for name, link in document.links.items()
        if sum(document.points[point].anchor for point in link.points) == 1
    } | {Part("sliders", index): (document.sliders[index].point,) for index in slots.values()}

    def unselected(part: Part) -> bool:
        return {part, *(Part("points", name) for name in points[part])}.isdisjoint(selection)

    last_first = [*points][::-1]
    found = ((part, run.stroke(part)) for part in sorted(last_first, key=unselected))
    moving = islice(((part, stroke) for part, stroke in found if stroke), MOST_STROKES)
    return {
        part if part.kind == "links" else Part("points", points[part][0]): stroke
        for part, stroke in moving
    }
