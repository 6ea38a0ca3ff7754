"""Where the mouse means: on a joint, else a slot or link, else in line with a point or the grid."""

import cmath
import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from linkwork.geometry.curves import between
from linkwork.model.base import Part
from linkwork.model.edits.slots import slot_curve
from linkwork.model.linkage import Linkage
from linkwork_app.editing.tool import Pointer
from linkwork_app.linkage.picking import links_under, point_near
from linkwork_app.scene.viewport import Viewport, round_step

SLOT, ALIGNMENT, GRID = 7, 5, 4  # pixels within which each one pulls
ANGLE_STEP = math.radians(15)


@dataclass(frozen=True)
class Snap:
    """A place, the point, link or slot that it is `onto`, and the places that it lines up with."""

    at: complex
    onto: Part | None = None
    guides: tuple[complex, ...] = ()


def snap(
    document: Linkage,
    viewport: Viewport,
    pointer: Pointer,
    origin: complex | None = None,
    skip: frozenset[Part] = frozenset(),
    moving: Collection[str] = (),
    connect: bool = True,
) -> Snap:
    """Ctrl suspends snapping, and Shift keeps to 15° steps about `origin`.

    Nothing connects to the parts in `skip`, or to any without `connect`. The `moving` points give
    no guides.
    """
    if pointer.ctrl:
        return Snap(pointer.at)
    if connect and (near := point_near(document, viewport, pointer.at, skip)):
        return Snap(document.at(str(near.key)), near)
    if pointer.shift and origin is not None:
        return Snap(_stepped(viewport, origin, pointer.at), guides=(origin,))
    others = [document.at(name) for name in document.points if name not in moving]
    free = _aligned(viewport, pointer.at, others if origin is None else [origin, *others])
    if not connect:
        return free
    if free.at in others:  # a point that was skipped: landing on it would only look like a pin
        free = Snap(pointer.at)
    for index, slider in enumerate(document.sliders):
        track, slot = slot_curve(document, slider), Part("sliders", index)
        if (
            abs(track.nearest(pointer.at) - pointer.at) * viewport.scale <= SLOT
            and slot not in skip
        ):
            return Snap(track.nearest(free.at), slot)
    for link in links_under(document, viewport, pointer.at):
        if link not in skip:
            ends = document.links[str(link.key)].points
            if len(ends) == 2:
                return Snap(
                    between(document.at(ends[0]), document.at(ends[1])).nearest(free.at), link
                )
            return replace(free, onto=link)
    return free


def stepped_angle(angle: float) -> float:
    return ANGLE_STEP * round(angle / ANGLE_STEP)


def _stepped(viewport: Viewport, origin: complex, place: complex) -> complex:
    length, angle = cmath.polar(place - origin)
    return origin + cmath.rect(_on_grid(viewport, length), stepped_angle(angle))


def _aligned(viewport: Viewport, place: complex, others: list[complex]) -> Snap:
    def along(axis: Callable[[complex], float]) -> tuple[float, list[complex]]:
        reach = ALIGNMENT / viewport.scale
        near = [other for other in others if abs(axis(other - place)) <= reach]
        if not near:
            return _on_grid(viewport, axis(place)), []
        best = min(near, key=lambda other: (abs(axis(other - place)), abs(other - place)))
        return axis(best), [best]

    (x, above), (y, beside) = along(lambda at: at.real), along(lambda at: at.imag)
    return Snap(complex(x, y), guides=(*above, *beside))


def _on_grid(viewport: Viewport, value: float) -> float:
    """The nearest grid line if it is close, or else a value with no more digits than a pixel."""
    step = viewport.grid_step
    if abs(math.remainder(value, step)) * viewport.scale > GRID:
        step = round_step(0.5 / viewport.scale)
    return float(f"{round(value / step) * step:.12g}")
