"""A torque on a link."""

from collections.abc import Iterator

from PySide6.QtGui import QPainterPath

from linkwork.model.base import Part
from linkwork.model.edits.parts import add
from linkwork.model.linkage import Linkage
from linkwork.model.parts.loads import Torque
from linkwork_app.editing.tool import Pointer
from linkwork_app.linkage.parts.base.fields import Fields, bodies
from linkwork_app.linkage.parts.base.kind import PartKind, register
from linkwork_app.linkage.parts.base.variation import variation_rows
from linkwork_app.linkage.tools.fittings import FittingTool, Offer, pins_meant
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.areas import OnScreen, band, circle
from linkwork_app.linkage.view.pose_painter import PosePainter, amount
from linkwork_app.linkage.view.symbols import Layer
from linkwork_app.widgets.rows import Heading, Note, Row

TORQUE = 1.0  # N·m


class TorqueTool(FittingTool):
    title, key, icon, group = "Torque", "Q", "torque", "loads"
    shares = "Spring"
    summary = "Twist a link with a torque, which may vary."
    step = "Click the link that the torque acts on."

    def offer(self, document: Linkage, part: Part, pointer: Pointer) -> Offer | None:
        pins = pins_meant(document, part, pointer.at)
        if not pins:
            return None
        link = pins[0][1]
        torque = Torque(link, TORQUE)
        parts = (Part("links", link),)
        return Offer(f"Torque on {link}", parts, lambda pose: add(pose, "loads", torque), False)


def _rows(fields: Fields) -> Iterator[Row]:
    yield Heading(f"Torque on {fields.item.link}")
    yield fields.number("Torque", "value", "N·m")
    yield fields.choice("On", "link", bodies(fields.shown.links, ground=False))
    yield Note("Anticlockwise is positive.")
    yield from variation_rows(fields)


def _area(on: OnScreen) -> QPainterPath:
    points = on.document.links[on.item.link].points
    return band(circle(sum(map(on.at, points)) / len(points), sizes.TORQUE * on.size))


def _paint(pose: PosePainter) -> None:
    theme, radius = pose.theme, sizes.TORQUE * pose.size
    for index, load in enumerate(pose.document.loads):
        if isinstance(load, Torque):
            centre, now = pose.middle(load.link), load.value * pose.share(index)
            ink = theme.ink if now or not load.scale else theme.tint(theme.ink, 0.35)
            pose.turning_arrow(centre, radius, 230 if (now or load.value) >= 0 else -230, ink)
            pose.tag(
                centre - 1j * (radius + 3),
                amount(abs(now or load.value), "N·m") + ", off" * (now != load.value and not now),
                ink,
                1j,
            )


register(
    PartKind(
        record=Torque,
        noun="torque",
        painters={Layer.LOADS: _paint},
        layer=Layer.LOADS,
        area=_area,
        rows=_rows,
        tools=[TorqueTool],
    )
)
