"""What a right click offers, for the part under the mouse or for the empty canvas."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from linkwork.errors import LinkworkError
from linkwork.model.base import Part
from linkwork.model.edits import drives, joints, slots
from linkwork.model.edits.connecting import point_at
from linkwork.model.edits.parts import add, change, fittings_at, links_at, record, xy
from linkwork.model.edits.removal import delete
from linkwork.model.linkage import Linkage
from linkwork.model.parts.links import Link
from linkwork.model.parts.markers import Marker
from linkwork.model.parts.sliders import Slider
from linkwork_app.editing.command import Command
from linkwork_app.editing.tool import Pointer
from linkwork_app.linkage import clipboard
from linkwork_app.linkage.actions import Actions
from linkwork_app.linkage.drawing import Addition, Drawing
from linkwork_app.linkage.snapping import snap

FITTINGS = {
    "inputs": "motor",
    "torsion_springs": "torsion spring",
    "sliders": "slot",
    "loads": "force",
}
SLOT_PIXELS = 140  # from a joint to either end of a new slot


def context_commands(actions: Actions, part: Part | None, pointer: Pointer) -> list[Command]:
    """`part` is what was clicked, and is selected already."""
    drawing = actions.drawing
    place = snap(drawing.shown, drawing.context.viewport, pointer, connect=False).at
    if part is None:
        paste = replace(actions.paste, run=lambda: clipboard.paste(drawing, place))
        own = list(_canvas(drawing, place))
        shared = [paste, actions.select_all, actions.picture, actions.use_as_start]
    else:
        own, shared = [], [actions.join, actions.combine, actions.lock, *actions.transforms]
        if len(drawing.editor.selection) == 1:
            own = list(_part(drawing, part, place))
            shared = {"points": [actions.split], "links": [actions.lock]}.get(part.kind, [])
            shared += [actions.rename] if isinstance(part.key, str) else []
        shared += [actions.cut, actions.copy, actions.duplicate, actions.delete]
    return own + [replace(command, menu="") for command in shared]


def prismatic_commands(drawing: Drawing, index: int) -> list[Command]:
    """The ways to make a slider's joint prismatic."""
    document = drawing.editor.document

    def command(title: str, link: str | None) -> Command:
        edit = partial(slots.make_prismatic, index=index, link=link)
        return Command(title, lambda: drawing.reshape(title, edit), icon="slot")

    links = links_at(document, document.sliders[index].point)
    return [
        command("Add a sliding block", None),
        *(command(f"Stop {link} turning", link) for link in links),
    ]


def removal_command(drawing: Drawing, fitting: Part, point: str) -> Command:
    """Take one of its fittings off a joint."""
    document = drawing.editor.document
    title = f"Remove the {FITTINGS[fitting.kind]}"
    alike = [part for part in fittings_at(document, point) if part.kind == fitting.kind]
    if alike[1:]:
        link = getattr(record(document, fitting), "link", None)
        title += f" on {link}" if link else f" ({alike.index(fitting) + 1} of {len(alike)})"
    edit = partial(delete, parts=[fitting])
    return Command(title, lambda: drawing.reshape(title, edit), icon="trash")


def _adding(drawing: Drawing, title: str, icon: str, addition: Addition, menu: str = "") -> Command:
    def obstacle() -> str:
        try:
            addition(drawing.shown)
        except LinkworkError as error:
            return str(error)
        return ""

    return Command(title, lambda: drawing.add(title, addition), menu, icon=icon, obstacle=obstacle)


def _canvas(drawing: Drawing, place: complex) -> Iterator[Command]:
    def anchor(document: Linkage) -> tuple[Linkage, Part]:
        document, name = point_at(document, place, None)
        return joints.set_anchor(document, name, True), Part("points", name)

    yield _link_from(drawing, place, "Draw a link from here")
    yield _adding(drawing, "Add an anchor", "anchor", anchor)
    yield _adding(drawing, "Add a marker", "marker", lambda d: add(d, "markers", Marker(xy(place))))


def _link_from(drawing: Drawing, place: complex, title: str) -> Command:
    def begin() -> None:
        context = drawing.context
        context.use_tool("Link")
        context.tool.press(Pointer(place, 1 / context.viewport.scale))

    return Command(title, begin, icon="link")


def _part(drawing: Drawing, part: Part, place: complex) -> Iterator[Command]:
    if part.kind == "points":
        yield from _point(drawing, str(part.key))
    elif part.kind == "links":
        yield from _link(drawing, part, place)
    elif part.kind == "sliders":
        yield from prismatic_commands(drawing, int(part.key))


def _point(drawing: Drawing, name: str) -> Iterator[Command]:
    document, part = drawing.shown, Part("points", name)
    point, links = document.points[name], links_at(document, name)

    def toggle_anchor() -> None:
        drawing.reshape("Anchor", lambda shown: joints.set_anchor(shown, name, not point.anchor))

    def toggle_trace() -> None:
        drawing.amend("Trace", lambda pose: change(pose, part, trace=not point.trace))

    def slide(shown: Linkage) -> tuple[Linkage, Part]:
        viewport = drawing.context.viewport
        reach = round(SLOT_PIXELS / viewport.scale / viewport.grid_step) * viewport.grid_step
        ends = []
        for side in (-reach, reach):
            shown, end = point_at(shown, shown.at(name) + side, None)
            shown = joints.set_anchor(shown, end, True)
            ends.append(end)
        shown = joints.set_anchor(shown, name, False)
        return slots.add_slider(shown, Slider(name, (ends[0], ends[1])))

    yield Command("Anchored", toggle_anchor, checked=lambda: point.anchor)
    yield Command("Traced", toggle_trace, checked=lambda: point.trace)
    yield _link_from(drawing, document.at(name), f"Draw a link from {name}")
    for link in links:
        motor = partial(drives.add_motor, point=name, link=link)
        title, menu = (f"Turn {link}", "Add a motor") if links[1:] else ("Add a motor", "")
        yield _adding(drawing, title, "motor", motor, menu)
    yield _adding(drawing, "Slide in a fixed slot", "slot", slide)
    yield _adding(drawing, "Add a wheel", "gear", lambda shown: add(shown, "links", Link((name,))))
    for link in links if point.anchor or links[1:] else ():
        detach = partial(joints.detach, point=name, link=link)
        yield _adding(drawing, f"Take {link} off", "", detach, "Unpin")
    for fitting in fittings_at(document, name):
        yield removal_command(drawing, fitting, name)


def _link(drawing: Drawing, link: Part, place: complex) -> Iterator[Command]:
    def point(shown: Linkage, trace: bool) -> tuple[Linkage, Part]:
        shown, name = point_at(shown, place, link)
        return change(shown, Part("points", name), trace=trace), Part("points", name)

    marker = Marker(xy(place), link=str(link.key))
    yield _link_from(drawing, place, "Draw a link from here")
    yield _adding(drawing, "Add a point here", "point", partial(point, trace=False))
    yield _adding(drawing, "Trace this place", "trace", partial(point, trace=True))
    yield _adding(drawing, "Add a marker here", "marker", lambda d: add(d, "markers", marker))
