"""The road under a linkage."""

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.model.linkage import METRES
from linkwork.signals.roads import profile
from linkwork_app.linkage.view.pose_painter import PosePainter
from linkwork_app.scene.look import faded
from linkwork_app.scene.painting import draw_curve, draw_segments, pen


def paint_road(pose: PosePainter, distance: float) -> None:
    """The road under the anchors that follow it, the foremost of which has gone `distance` m."""
    document, viewport = pose.document, pose.viewport
    riding = [document.at(name) for name, point in document.points.items() if point.road]
    if not riding:
        return
    metres, seen = METRES[document.units], viewport.bounds
    origin = max(place.real for place in riding) - distance / metres
    road = profile(document.road)
    level = min(place.imag for place in riding)

    def surface(x: Floats) -> Complexes:
        heights = road.height((x - origin) * metres) / metres
        return viewport.to_pixels(x + 1j * (level + heights))

    line = surface(np.linspace(seen.low.real, seen.high.real, int(viewport.width / 2) + 2))
    draw_curve(pose.painter, line, pen(pose.theme.ink, 1.5))
    step = 9 / viewport.scale
    first = seen.low.real + (origin - seen.low.real) % step
    roots = surface(np.arange(first, seen.high.real + step, step))
    pose.use(pen(faded(pose.theme.muted, 0.8), 1))
    draw_segments(pose.painter, roots, roots - 6 + 8j)


def paint_shakers(pose: PosePainter) -> None:
    """In place of the road, a piece of ground under each anchor that would follow it."""
    for name, anchor in pose.document.points.items():
        if anchor.road:
            roots = pose.at[name] + np.arange(-32, 41, 8) + 0j
            pose.use(pen(pose.theme.ink, 1.5))
            pose.line(pose.at[name] - 40, pose.at[name] + 40)
            pose.use(pen(faded(pose.theme.muted, 0.8), 1))
            draw_segments(pose.painter, roots, roots - 6 + 8j)
