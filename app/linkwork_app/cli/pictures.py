"""The pictures and animations of `linkwork export`, which needs no display."""

import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from tqdm import tqdm

from linkwork import LinkworkError, Mechanism
from linkwork.formats.disk import naming
from linkwork.kinematics.trajectory import Limit
from linkwork.model.document import Document
from linkwork.model.linkage import Linkage
from linkwork.vibration import Model
from linkwork_app.cli.interrupts import unwinding
from linkwork_app.cli.output import writing
from linkwork_app.export.order import Order
from linkwork_app.export.settings import PICTURES, Format, Size, usual_rate
from linkwork_app.kinds import final_scene
from linkwork_app.linkage.view.scene import LinkageScene
from linkwork_app.scene.look import THEMES, Look
from linkwork_app.scene.scene import Scene

# Elsewhere Qt's usual platform needs no display, and the offscreen one has no fonts.
PLATFORM = [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]


def export(arguments: Namespace, document: Document, form: Format, size: Size) -> Limit | None:
    """Write what the arguments ask for. If a lock cut that short, it is returned."""
    if not QGuiApplication.instance():
        QGuiApplication(["linkwork", *PLATFORM])
    with naming(arguments.file):
        scene = _scene(arguments, document, form)
        theme, shown = THEMES[arguments.theme or "light"], scene.charts if arguments.plots else ()
        look = Look(
            theme, not arguments.no_grid, not arguments.no_labels, bool(arguments.transparent)
        )
        rocks = form is Format.GIF and scene.timeline.rocks and arguments.end is None
        up_to_lock = arguments.start is None and scene.timeline.limits and not rocks
        start = 0.0 if up_to_lock else arguments.start
        fps, time = arguments.fps or usual_rate(form), arguments.time or 0.0
        order = Order(scene, shown, form, size, look, time, start, arguments.end, fps)
        order = replace(order, speed=arguments.speed, frames=arguments.frames, rocks=rocks)
        order, lock = _short_of_lock(order)
        count = len(order.times())
    # A log gets a line now and then, and nothing from a short export.
    pause = 0.2 if sys.stderr.isatty() else 2.0
    bar = tqdm(total=count, unit="frame", delay=pause, mininterval=pause, disable=count == 1)
    guard = unwinding() if form is Format.FRAMES else writing(arguments)
    with bar, guard, closing(order.write(Path(arguments.out))) as frames:
        for _ in frames:
            bar.update()
    return lock


def _scene(arguments: Namespace, document: Document, form: Format) -> Scene:
    """The document's scene, run on for longer if the export reaches past its end."""
    scene = final_scene(document, arguments.mode)
    timeline, last = scene.timeline, arguments.time or arguments.end or 0.0
    if not timeline.duration and (last or form not in PICTURES):
        model = Mechanism(document) if isinstance(document, Linkage) else Model(document)
        for finding in model.findings:
            if finding.blocks:
                raise LinkworkError(str(finding))
    if last > timeline.end and not (timeline.closes or timeline.limits):
        return final_scene(document, arguments.mode, last)
    return scene


def _short_of_lock(order: Order) -> tuple[Order, Limit | None]:
    """The part of an order that comes before any lock, and that lock."""
    scene, timeline = order.scene, order.scene.timeline
    locks = scene.run.limits if isinstance(scene, LinkageScene) else ()
    ahead = next((lock for lock in locks if lock.time >= timeline.end), None)
    if order.form in PICTURES:
        reached = timeline.clamp(order.time)
        met = next((lock for lock in locks if lock.time == reached != order.time), None)
        return (replace(order, time=reached), met) if met else (order, None)
    if not ahead or order.end is None:
        return order, ahead
    times = order.reel().times()
    kept = times[times <= ahead.time]
    if len(kept) in (0, len(times)):
        return order, None
    return replace(order, end=float(kept[-1]), frames=len(kept)), ahead
