"""The rows that edit the selected mass, spring or force."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from linkwork.model import vibration_edits as edits
from linkwork.model.base import Part
from linkwork.model.names import rename_listed
from linkwork.model.vibration import SUPPORTS, Force, Harmonic, Mass, Pulse, Suspension
from linkwork_app.editing.command import Command
from linkwork_app.vibration.controller import VibrationController
from linkwork_app.vibration.view.boxes import short
from linkwork_app.widgets.rows import Choice, Heading, Number, Row, Text, Toggle


def selection_rows(controller: VibrationController) -> Iterator[Row]:
    parts = [part for part in controller.editor.selection if part.kind != "road"]
    remove = [Command("Delete", controller.delete, icon="trash", keys=("Delete",))]
    if len(parts) > 1:
        yield Heading(f"{len(parts)} parts", remove)
    elif parts:
        part = parts[0]
        match record := getattr(controller.document, part.kind)[part.key]:
            case Mass():
                yield Heading("Mass" if record.mass else "Massless junction", remove)
                yield from _mass_rows(controller, part, record)
            case Suspension():
                yield Heading(f"{_noun(record)} {int(part.key) + 1}", remove)
                yield _name_row(controller, part)
                yield from _spring_rows(controller, part, record)
            case _:
                yield Heading(f"Force on {short(record.on)}", remove)
                yield from _force_rows(controller, part, record)


def _name_row(controller: VibrationController, part: Part) -> Text:
    def rename(name: str) -> None:
        controller.editor.commit("Rename", rename_listed(controller.document, part, name))

    return Text("Name", controller.document.name_of(part), rename)


def _noun(spring: Suspension) -> str:
    if spring.tyre:
        return "Tyre"
    return "Damper" if spring.damping and not spring.stiffness else "Spring"


def _setter(controller: VibrationController, part: Part, key: str) -> Callable[[Any], None]:
    return lambda value: controller.change_part(f"Set {key}", part, **{key: value})


def _mass_rows(controller: VibrationController, part: Part, mass: Mass) -> Iterator[Row]:
    setter = partial(_setter, controller, part)

    def rename(name: str) -> None:
        renamed = edits.rename(controller.document, str(part.key), name.strip())
        controller.editor.commit("Rename mass", renamed, select=[Part("masses", name.strip())])

    yield Text("Name", str(part.key), rename)
    yield Number("Mass", mass.mass, "kg", setter("mass"), at_least=0, target=(*part, "mass"))
    yield Number(
        "Starts at",
        mass.displacement,
        "m",
        setter("displacement"),
        "mm",
        target=(*part, "displacement"),
    )
    if mass.mass or mass.velocity:
        yield Number(
            "Start velocity", mass.velocity, "m/s", setter("velocity"), target=(*part, "velocity")
        )


def _spring_rows(controller: VibrationController, part: Part, spring: Suspension) -> Iterator[Row]:
    setter = partial(_setter, controller, part)
    ends = [(name, short(name)) for name in (*SUPPORTS, *controller.document.masses)]

    def rejoin(first: str, second: str) -> None:
        controller.editor.commit(
            "Join spring", edits.rejoin(controller.document, part, (first, second))
        )

    first, second = spring.between
    yield Number(
        "Stiffness",
        spring.stiffness,
        "N/m",
        setter("stiffness"),
        at_least=0,
        target=(*part, "stiffness"),
    )
    yield Number(
        "Damping", spring.damping, "N·s/m", setter("damping"), at_least=0, target=(*part, "damping")
    )
    yield Choice("From", first, ends, lambda end: rejoin(end, second))
    yield Choice("To", second, ends, lambda end: rejoin(first, end))
    if first in SUPPORTS or second in SUPPORTS:
        yield Toggle("Tyre: pushes, but cannot pull", spring.tyre, setter("tyre"))


def _force_rows(controller: VibrationController, part: Part, force: Force) -> Iterator[Row]:
    setter = partial(_setter, controller, part)

    def set_kind(kind: type) -> None:
        new = (
            Pulse(force.on, force.value, 0.1)
            if kind is Pulse
            else Harmonic(force.on, force.value, 1)
        )
        controller.editor.commit("Set force", edits.put(controller.document, part, new))

    yield Choice("Kind", type(force), [(Pulse, "Pulse"), (Harmonic, "Harmonic")], set_kind)
    yield Number("Force", force.value, "N", setter("value"), target=(*part, "value"))
    if isinstance(force, Pulse):
        yield Number(
            "Begins", force.start, "s", setter("start"), at_least=0, target=(*part, "start")
        )
        yield Number(
            "Lasts", force.duration, "s", setter("duration"), above=0, target=(*part, "duration")
        )
    else:
        yield Number("Frequency", force.hz, "Hz", setter("hz"), above=0, target=(*part, "hz"))
