"""A spring and a damper between two points."""

from collections.abc import Iterator

import numpy as np

from linkwork.model import notation
from linkwork.model.base import Part
from linkwork.model.edits import drives
from linkwork.model.linkage import Linkage
from linkwork.model.parts.springs import Spring
from linkwork_app.editing.command import Command
from linkwork_app.linkage.parts.base.fields import Fields
from linkwork_app.linkage.parts.base.kind import PartKind, register
from linkwork_app.linkage.tools.placing import SpanTool
from linkwork_app.linkage.view.areas import span_area
from linkwork_app.linkage.view.pose_painter import PosePainter, direction
from linkwork_app.linkage.view.symbols import Layer
from linkwork_app.scene.painting import pen
from linkwork_app.widgets.rows import Heading, Number, Readout, Row

PITCH = 18.0  # pixels between the coils of a spring as drawn, within reason
COILS = (5, 14)


class SpringTool(SpanTool):
    title, key, icon, group = "Spring", "Z", "spring", "loads"
    summary = "Put a spring and damper between two points."
    steps = ("Drag from one end of the spring to the other.", "Place the other end.")

    def span(self, document: Linkage, start: str, end: str) -> tuple[Linkage, Part]:
        return drives.add_spring(document, start, end)


def _rows(fields: Fields) -> Iterator[Row]:
    spring, shown = fields.item, fields.shown
    start, end = spring.between
    length = abs(shown.at(end) - shown.at(start))
    relax = Command("Relax it in this pose", lambda: fields.set(free_length=length), icon="ruler")
    yield Heading(f"Spring from {start} to {end}")
    yield fields.number("Stiffness", "stiffness", "N/m", at_least=0)
    yield fields.number("Damping", "damping", "N·s/m", at_least=0)
    yield Number(
        "Free length",
        spring.free_length,
        shown.units,
        lambda to: fields.set(free_length=to),
        at_least=0,
        commands=[relax],
        target=(*fields.part, "free_length"),
    )
    yield Readout("Length now", notation.show(length, shown.units))


def _paint(pose: PosePainter) -> None:
    for spring in pose.document.springs:
        _paint_spring(pose, spring)


def _paint_spring(pose: PosePainter, spring: Spring) -> None:
    """A coil, a dashpot, or the coil around the dashpot."""
    start, end = (pose.at[name] for name in spring.between)
    length, size, theme = abs(end - start), pose.size, pose.theme
    first, second = map(pose.document.at, spring.between)
    drawn = abs(second - first) * pose.viewport.scale
    lead = min(14 * size, length / 4)
    with pose.placed(start, direction(end - start)):
        if spring.damping:
            barrel = min(0.55 * drawn, length - lead)
            pose.use(pen(theme.muted, 2), theme.tint(theme.muted, 0.35))
            pose.line(0j, length)
            pose.painter.setPen(pen(theme.muted, 1))
            pose.box(lead - 5j * size, barrel + 5j * size)
        if spring.stiffness or not spring.damping:
            along = np.linspace(lead, length - lead, 4 * int(np.clip(drawn / PITCH, *COILS)) + 1)
            coil = along + 10j * size * np.sin(np.arange(len(along)) * np.pi / 2)
            pose.use(pen(theme.ink, pose.line_width))
            pose.line(0j, *coil.tolist(), length)


register(
    PartKind(
        record=Spring,
        noun="spring",
        painters={Layer.SPRINGS: _paint},
        layer=Layer.SPRINGS,
        area=span_area,
        rows=_rows,
        tools=[SpringTool],
    )
)
