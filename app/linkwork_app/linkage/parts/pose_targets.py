"""Wanted poses: ghosts of a body, for a new mechanism to guide it through."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainterPath

from linkwork.arrays import Complexes
from linkwork.errors import LinkworkError
from linkwork.model import notation
from linkwork.model.parts.poses import PoseTarget
from linkwork_app.editing.command import Command
from linkwork_app.linkage.parts.base.fields import Fields
from linkwork_app.linkage.parts.base.kind import PartKind, register
from linkwork_app.linkage.synthesis.poses_tool import PosesTool
from linkwork_app.linkage.tools.pose_grips import (
    MOST_HANDLED,
    guide_rows,
    pose_text,
    reposed,
    tips,
)
from linkwork_app.linkage.view.areas import OnScreen, band, path_through
from linkwork_app.linkage.view.figure import Figure
from linkwork_app.linkage.view.pose_painter import PosePainter, direction
from linkwork_app.linkage.view.symbols import Layer
from linkwork_app.scene.look import faded
from linkwork_app.scene.painting import pen
from linkwork_app.widgets.rows import Heading, Row, Text

MOST_LISTED = 12
TYPED = "Type a pose as x; y < angle, such as 40; 25 < 30, or clear it to remove it."


def _rows(fields: Fields) -> Iterator[Row]:
    target: PoseTarget = fields.item
    count = len(target.through)
    more = partial(fields.drawing.context.use_tool, PosesTool.title)
    fewer = partial(_retype, fields, count - 1, "")
    commands = [
        Command("Add a pose", more, icon="plus"),
        Command("Remove the last pose", fewer, icon="minus", obstacle=lambda: _last(target)),
    ]
    yield Heading(f"{count:,} pose{'s' * (count > 1)}", commands)
    for index in range(count) if count <= MOST_LISTED else ():
        yield Text(f"Pose {index + 1}", pose_text(target, index), partial(_retype, fields, index))
    yield from guide_rows(fields.drawing.editor.document, fields.part)


def _last(target: PoseTarget) -> str:
    return "" if target.through[1:] else "This is the only pose: press Delete to remove it."


def _retype(fields: Fields, index: int, text: str) -> None:
    """A number that is left as it was shown keeps all of its digits."""
    target: PoseTarget = fields.item
    poses = [(*at, angle) for at, angle in zip(target.through, target.angles, strict=True)]
    typed, shown = (re.split("[;<]", each) for each in (text, pose_text(target, index)))
    if not text.strip():
        if obstacle := _last(target):
            raise LinkworkError(obstacle)
        del poses[index]
    elif len(typed) != 3:
        raise LinkworkError(TYPED)
    else:
        units = fields.shown.units, fields.shown.units, "°"
        x, y, angle = (
            value if new.strip() == old.strip() else notation.parse(new, unit)
            for value, new, old, unit in zip(poses[index], typed, shown, units, strict=True)
        )
        poses[index] = x, y, angle
    changed = replace(
        target, through=tuple(p[:2] for p in poses), angles=tuple(p[2] for p in poses)
    )
    reposed(fields.drawing, "Change a pose", fields.part, changed)


def _area(on: OnScreen) -> QPainterPath:
    target, area = on.item, QPainterPath()
    area.setFillRule(Qt.FillRule.WindingFill)
    lines = (
        target.outlines if target.body else np.c_[target.places, tips(target, on.viewport.scale)]
    )
    for line in on.viewport.to_pixels(lines[:: 1 + len(lines) // MOST_HANDLED]):
        outline = path_through([*line, line[0]])
        area.addPath(band(outline, 3).united(outline))
    return area


def _extent(figure: Figure) -> Iterator[Complexes]:
    targets = figure.motion.document.targets
    return (each.outlines.ravel() for each in targets if isinstance(each, PoseTarget))


def _paint(pose: PosePainter) -> None:
    colour, viewport = pose.theme.accent, pose.viewport
    for target in (each for each in pose.document.targets if isinstance(each, PoseTarget)):
        places = viewport.to_pixels(target.places).tolist()
        ends = viewport.to_pixels(np.array(tips(target, viewport.scale))).tolist()
        outlines = viewport.to_pixels(target.outlines).tolist()
        for index in range(0, len(places), 1 + len(places) // (2 * MOST_HANDLED)):
            place, way = places[index], ends[index] - places[index]
            if target.body:
                pose.use(pen(pose.theme.tint(colour, 0.55), 1), faded(colour, 0.1))
                pose.shape(*outlines[index])
            else:
                pose.arrow(place, way, pose.theme.tint(colour, 0.7), 1.5)
            pose.use(None, pose.theme.tint(colour, 0.8))
            pose.circle(place, 2.5)
            if len(places) <= MOST_HANDLED:
                pose.tag(place + way + 14 * direction(way), str(index + 1), colour)


register(
    PartKind(
        record=PoseTarget,
        noun="poses",
        painters={Layer.SKETCHES: _paint},
        layer=Layer.SKETCHES,
        area=_area,
        extent=_extent,
        corners=lambda target: target.through,
        rows=_rows,
        tools=[PosesTool],
    )
)
