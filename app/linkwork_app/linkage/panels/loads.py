"""The rows of springs, forces and torques."""

import cmath
import math
from collections.abc import Iterator

from linkwork.model import notation
from linkwork.model.edits.parts import xy
from linkwork_app.editing.command import Command
from linkwork_app.linkage.panels.drives import hinge_rows
from linkwork_app.linkage.panels.fields import Fields, bodies, tidy
from linkwork_app.widgets.rows import Heading, Note, Number, Readout, Row


def spring_rows(fields: Fields) -> Iterator[Row]:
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
    )
    yield Readout("Length now", notation.show(length, shown.units))


def torsion_spring_rows(fields: Fields) -> Iterator[Row]:
    yield Heading(f"Torsion spring at {fields.item.about}")
    yield fields.number("Stiffness", "stiffness", "N·m/rad", at_least=0)
    yield fields.number("Damping", "damping", "N·m·s/rad", at_least=0)
    yield fields.number("Wound by", "wound", "°")
    yield from hinge_rows(fields, "Acts on")
    yield Note("It is wound that far anticlockwise in the start pose.")


def torque_rows(fields: Fields) -> Iterator[Row]:
    yield Heading(f"Torque on {fields.item.link}")
    yield fields.number("Torque", "value", "N·m")
    yield fields.choice("Acts on", "link", bodies(fields.shown.links, ground=False))
    yield Note("Anticlockwise is positive.")


def force_rows(fields: Fields) -> Iterator[Row]:
    x, y = fields.item.value
    size, angle = cmath.polar(complex(x, y))

    def put(size: float, angle: float) -> None:
        force = cmath.rect(size, angle)
        fields.set(value=xy(complex(tidy(force.real, size), tidy(force.imag, size))))

    yield Heading(f"Force on {fields.item.point}")
    yield Number("Force", size, "N", lambda to: put(to, angle), at_least=0)
    yield Number("Direction", math.degrees(angle), "°", lambda to: put(size, math.radians(to)))
    yield Number("Along x", x, "N", lambda to: fields.set(value=(to, y)))
    yield Number("Along y", y, "N", lambda to: fields.set(value=(x, to)))
