"""What kind of mechanism it is, for the side panel."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from linkwork.kinematics import measures
from linkwork.kinematics.findings import listed
from linkwork.model.base import Part
from linkwork.model.notation import show
from linkwork_app.linkage.view.quantities import name_of
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.widgets.rows import Heading, Note, Readout, Row

MOST_ANGLES = 4
MOST_STROKES = 3
MOST_GROUPS = 12
MOST_FINDINGS = 4


def summary_rows(scene: LinkageScene) -> Iterator[Row]:
    if rows := [*_findings(scene), *_measures(scene), *_groups(scene)]:
        yield Heading("Analysis")
        yield from rows


def _findings(scene: LinkageScene) -> Iterator[Row]:
    if scene.run.trouble:
        yield Note(scene.run.trouble, "bad")
    for finding in scene.mechanism.findings[:MOST_FINDINGS]:
        yield Note(str(finding), "warning")


def _measures(scene: LinkageScene) -> Iterator[Row]:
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
            yield Readout(
                f"Swing of {name_of(document, part)}", f"{np.degrees(stroke.extent):.2f}°"
            )
        else:
            yield Readout(f"Stroke of {points[part][0]}", show(stroke.extent, document.units, 5))
        if stroke.time_ratio:
            yield Readout("Time ratio", f"{stroke.time_ratio:.3f}")


def _groups(scene: LinkageScene) -> Iterator[Row]:
    groups = scene.mechanism.structure.groups if scene.options.groups else ()
    for number, group in enumerate(groups[:MOST_GROUPS], start=1):
        links = listed([Part("links", link) for link in group.links])
        yield Note(f"Group {number}, {group.kind}: {links}", "ink")
