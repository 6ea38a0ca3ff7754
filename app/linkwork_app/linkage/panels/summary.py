"""The measures of a mechanism, for the side panel."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from linkwork.kinematics import measures
from linkwork.model.base import Part
from linkwork.model.notation import show
from linkwork_app.linkage.view.quantities import name_of
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.widgets.rows import Readout, Row

MOST_ANGLES = 4
MOST_STROKES = 3


def measure_rows(scene: LinkageScene) -> Iterator[Row]:
    if kind := measures.grashof(scene.mechanism):
        yield Readout("Grashof type", kind)
    if scene.run.moves and scene.editable:
        yield from _strokes(scene)
        angles = measures.transmission_angles(scene.mechanism, scene.motion)
        worst_first = sorted(angles, key=lambda name: np.sin(angles[name]).min())
        for name in sorted(worst_first[:MOST_ANGLES]):
            degrees = np.degrees(angles[name])
            yield Readout(
                f"Transmission at {name}", f"{degrees.min():.1f}° to {degrees.max():.1f}°"
            )


def _strokes(scene: LinkageScene) -> Iterator[Row]:
    """Those of the sliders and rockers at the selection, and then of those that were drawn last."""
    document, selection = scene.document, scene.options.selection
    slots = {slider.along: index for index, slider in enumerate(document.sliders)}
    points = {
        Part("links", name): link.points
        for name, link in document.links.items()
        if sum(document.points[point].anchor for point in link.points) == 1
    } | {Part("sliders", index): (document.sliders[index].point,) for index in slots.values()}

    def unselected(part: Part) -> bool:
        return {part, *(Part("points", name) for name in points[part])}.isdisjoint(selection)

    last_first = [*points][::-1]
    found = ((part, scene.run.stroke(part)) for part in sorted(last_first, key=unselected))
    for part, stroke in islice(((part, each) for part, each in found if each), MOST_STROKES):
        if part.kind == "links":
            name = name_of(document, part)
            yield Readout(f"Swing of {name}", f"{np.degrees(stroke.extent):.2f}°")
        else:
            name = points[part][0]
            yield Readout(f"Stroke of {name}", show(stroke.extent, document.units, 5))
        if stroke.time_ratio:
            yield Readout(f"Time ratio of {name}", f"{stroke.time_ratio:.3f}")
