"""The measures of a mechanism, for the side panel."""

from collections.abc import Iterator
from math import degrees

from linkwork.model.notation import show
from linkwork_app.linkage.view.names import name_of
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.widgets.rows import Readout, Row


def measure_rows(scene: LinkageScene) -> Iterator[Row]:
    summary = scene.summary
    if summary.grashof:
        yield Readout("Grashof type", summary.grashof)
    for part, stroke in summary.strokes.items():
        name = name_of(scene.document, part)
        if part.kind == "links":
            yield Readout(f"Swing of {name}", f"{degrees(stroke.extent):.2f}°")
        else:
            yield Readout(f"Stroke of {name}", show(stroke.extent, scene.unit, 5))
        if stroke.time_ratio:
            yield Readout(f"Time ratio of {name}", f"{stroke.time_ratio:.3f}")
    for name, (least, most) in summary.transmission.items():
        yield Readout(f"Transmission at {name}", f"{least:.1f}° to {most:.1f}°")
