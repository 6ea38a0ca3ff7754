"""The rows of motors, actuators, gears and slots."""

from collections.abc import Iterator

from linkwork.errors import LinkworkError
from linkwork.model.edits import joints, slots
from linkwork.model.edits.parts import links_at
from linkwork_app.editing.command import Command
from linkwork_app.linkage.context_menu import prismatic_commands
from linkwork_app.linkage.panels.bodies import length_row
from linkwork_app.linkage.panels.fields import Fields, bodies
from linkwork_app.widgets.rows import Buttons, Choice, Heading, Note, Number, Row

SWING = 90.0  # degrees, of a motor that has just been told to oscillate
LAWS = [("harmonic", "Smooth (harmonic)"), ("linear", "Constant speed")]


def motor_rows(fields: Fields) -> Iterator[Row]:
    motor = fields.item
    reverse = Command("Reverse", lambda: fields.set(rpm=0.0 - motor.rpm), icon="arrows-clockwise")
    yield Heading(f"Motor at {motor.about}")
    yield Number("Speed", motor.rpm, "rpm", lambda rpm: fields.set(rpm=rpm), commands=[reverse])
    yield from hinge_rows(fields, "Turns")
    yield Choice(
        "Motion",
        bool(motor.swing),
        [(False, "Round and round"), (True, "Out and back")],
        lambda swings: fields.set(swing=SWING * swings, phase=0.0),
    )
    if motor.swing:
        yield Number("Swing", motor.swing, "°", lambda to: fields.set(swing=to), above=0)
        yield fields.phase()
    yield Note("Anticlockwise is positive. At 0 rpm it holds the link, to be set by hand.")


def hinge_rows(fields: Fields, label: str) -> Iterator[Row]:
    """The two bodies that a motor or a torsion spring acts between."""
    item, part = fields.item, fields.part
    links = links_at(fields.shown, item.about)
    anchored = fields.shown.points[item.about].anchor

    def set_link(link: str) -> None:
        fields.drawing.amend(f"Change {part}", lambda pose: joints.set_hinge(pose, part, link))

    yield Choice(label, item.link, bodies(links, ground=False), set_link)
    others = [name for name in links if name != item.link]
    yield fields.choice("Against", "against", bodies(others, ground=anchored))


def actuator_rows(fields: Fields) -> Iterator[Row]:
    start, end = fields.item.between
    yield Heading(f"Actuator from {start} to {end}")
    yield length_row(fields, "Length", start, end, None)
    yield fields.number("Stroke", "stroke", fields.shown.units)
    yield fields.number("Rate", "cpm", "cpm")
    yield fields.choice("Motion", "law", LAWS)
    yield fields.phase()
    yield Note("A negative stroke draws in first. At 0 cpm it holds, to be set by hand.")


def gear_rows(fields: Fields) -> Iterator[Row]:
    gear = fields.item
    first, second = gear.links

    def set_ratio(ratio: float) -> None:
        if not ratio:
            raise LinkworkError("A ratio cannot be zero: delete the gear instead.")
        fields.set(ratio=ratio)

    yield Heading(f"Gear from {first} to {second}")
    yield Number("Ratio", gear.ratio, "", set_ratio)
    yield Choice(
        "Kind",
        gear.ratio < 0,
        [(True, "External mesh"), (False, "Belt or internal gear")],
        lambda _: fields.set(ratio=-gear.ratio),
    )
    others = [name for name in fields.shown.links if name not in gear.links]
    yield fields.choice("Carrier", "carrier", bodies(others))
    yield Note(f"Turns of {second} to one of {first}. Tooth counts will do, as in -20/45.")


def slider_rows(fields: Fields) -> Iterator[Row]:
    slider, index, shown = fields.item, int(fields.part.key), fields.shown
    link = slots.slot_link(shown, slider)

    def set_radius(radius: float) -> None:
        fields.reshape(lambda pose: slots.set_radius(pose, index, radius))

    yield Heading(f"{slider.point} slides in {link or 'the ground'}")
    yield length_row(fields, "End to end", slider.along[0], slider.along[1], None)
    yield Number("Radius", slider.radius or 0.0, shown.units, set_radius)
    yield Note("A radius of 0 is straight, and a negative one bends the other way.")
    if sum({*other.along} == {*slider.along} for other in shown.sliders) == 1:
        yield Buttons(prismatic_commands(fields.drawing, index))
