"""A torsion spring and damper at a pin."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtGui import QPainterPath

from linkwork.model.base import Part
from linkwork.model.edits import drives
from linkwork.model.linkage import Linkage
from linkwork.model.parts.torsion_springs import TorsionSpring
from linkwork_app.editing.tool import Pointer
from linkwork_app.linkage.parts.base.fields import Fields, hinge_rows
from linkwork_app.linkage.parts.base.kind import PartKind, register
from linkwork_app.linkage.tools.fittings import FittingTool, Offer, pins_meant
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.areas import OnScreen, circle
from linkwork_app.linkage.view.pose_painter import PosePainter
from linkwork_app.linkage.view.shapes import polygon
from linkwork_app.linkage.view.symbols import Layer
from linkwork_app.scene.painting import pen
from linkwork_app.widgets.rows import Heading, Note, Row

SPIRAL_TURNS = 2


class TorsionSpringTool(FittingTool):
    title, key, icon, group = "Torsion spring", "Shift+Z", "torsion-spring", "loads"
    shares = "Spring"
    summary = "Put a torsion spring and damper at a pin or anchor."
    step = "Click a pin or an anchor, on the side of the link that the spring acts on."

    def offer(self, document: Linkage, part: Part, pointer: Pointer) -> Offer | None:
        pins = pins_meant(document, part, pointer.at)
        if not pins:
            return None
        point, link = pins[0]
        return Offer(
            f"Spring on {link} at {point}",
            (Part("links", link), Part("points", point)),
            lambda shown: drives.add_torsion_spring(shown, point, link),
        )


def _rows(fields: Fields) -> Iterator[Row]:
    yield Heading(f"Torsion spring at {fields.item.about}")
    yield fields.number("Stiffness", "stiffness", "N·m/rad", at_least=0)
    yield fields.number("Damping", "damping", "N·m·s/rad", at_least=0)
    yield fields.number("Wound by", "wound", "°")
    yield from hinge_rows(fields, "Acts on")
    yield Note("It is wound that far anticlockwise in the start pose.")


def _area(on: OnScreen) -> QPainterPath:
    return circle(on.at(on.item.about), sizes.SPIRAL * on.size)


def _paint(pose: PosePainter) -> None:
    for spring in pose.document.torsion_springs:
        _paint_spiral(pose, spring)


def _paint_spiral(pose: PosePainter, spring: TorsionSpring) -> None:
    """Its inner end is fixed to what it acts against, and its outer end to its link."""
    centre, base = pose.at[spring.about], pose.turn(spring.against)
    twist = np.angle(pose.turn(spring.link) / base)
    part = np.linspace(0, 1, 60)
    radii = (sizes.PIN + (sizes.SPIRAL - sizes.PIN) * part) * pose.size
    coil = radii * np.exp(1j * part * (2 * np.pi * SPIRAL_TURNS + twist))
    pose.use(pen(pose.theme.ink, 1.2))
    pose.painter.drawPolyline(polygon(centre + base * coil))


register(
    PartKind(
        record=TorsionSpring,
        noun="torsion spring",
        painters={Layer.SPRINGS: _paint},
        layer=Layer.DRIVES,
        area=_area,
        rows=_rows,
        tools=[TorsionSpringTool],
    )
)
