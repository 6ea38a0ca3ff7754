"""The triad view: the four-bar that is left, its corner's curve, the circle and the crossings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from linkwork.analysis.run import KEPT_POSES, Run
from linkwork.analysis.trials import SubSimulation, Trial, sub_simulation
from linkwork.kinematics.structure.groups import Group
from linkwork.model.base import Part
from linkwork.model.notation import show
from linkwork_app.linkage.view.options import ViewOptions
from linkwork_app.linkage.view.pose_painter import DASHED, PosePainter
from linkwork_app.scene.look import faded
from linkwork_app.scene.painting import draw_curve, pen

REACH = 10.0  # pixels from a crossing within which the mouse is on it
INKS = {"light": "#7c4dd6", "dark": "#b79cff"}  # kept apart from the colours of links
FAR = 1e5  # pixels


@dataclass(frozen=True, eq=False)
class TriadView:
    """The sub-simulation of one group of a run, which may also be a dyad."""

    run: Run
    group: Group

    @cached_property
    def at(self) -> Callable[[float], SubSimulation | None]:
        """At a time; None if the group is not one plate on legs. The last few are kept."""
        run, group = self.run, self.group
        return lru_cache(KEPT_POSES)(
            lambda time: sub_simulation(run.mechanism, group, *run.pose(time))
        )

    def solve_at(self, time: float, stepping: bool) -> None:
        """Work out all that is painted at a time."""
        if found := self.at(time):
            _ = found.crossings, stepping and found.steps

    def crossing_near(self, time: float, place: complex, pixel: float) -> Trial | None:
        """The other assembly whose crossing is at a place, unless a joint is nearer.

        `pixel` is the length of one pixel.
        """
        found, (motion, row) = self.at(time), self.run.pose(time)
        reach = min(REACH * pixel, np.abs(motion.paths[:, row] - place).min())
        others = [each for each in found.crossings if not each.current] if found else []
        nearest = min(others, key=lambda each: abs(each.corner - place), default=None)
        return nearest if nearest and abs(nearest.corner - place) < reach else None

    def dimmed(self, time: float, options: ViewOptions) -> set[Part]:
        """The leg that is let go or, while a trial pose is shown, the whole group."""
        found = self.at(time)
        if found and options.step is not None:
            return {Part("links", link) for link in self.group.links}
        return {found.released} if found and self.group.kind != "dyad" else set()

    def paint(self, pose: PosePainter, time: float, options: ViewOptions) -> None:
        if not (found := self.at(time)):
            return
        theme, viewport, ink = pose.theme, pose.viewport, INKS[pose.theme.name]
        for line in found.curves:
            pixels = viewport.to_pixels(line)
            pixels[~(np.abs(pixels) < FAR)] = np.nan
            draw_curve(pose.painter, pixels, pen(ink, 1.25))
        draw_curve(pose.painter, viewport.to_pixels(found.locus), pen(ink, 1, DASHED))
        hovered = None
        if options.pointed is not None:
            hovered = self.crossing_near(time, options.pointed, 1 / viewport.scale)
        for crossing in found.crossings:
            if crossing is hovered or (self.group.kind == "dyad" and not crossing.current):
                self._paint_ghost(pose, crossing, None)
        for crossing in found.crossings:
            pixel = viewport.to_pixels(crossing.corner)
            if crossing.current:
                pose.use(pen(ink, 2))
                pose.circle(pixel, 5 + 7 * pose.size)
            else:
                pose.use(pen(theme.paper, 1.5), ink)
                pose.circle(pixel, 7.5 if crossing is hovered else 5.5)
        if options.step is not None and found.steps:
            self._paint_step(pose, found, min(options.step, len(found.steps) - 1))

    def _paint_step(self, pose: PosePainter, found: SubSimulation, step: int) -> None:
        ink, to_pixels, trial = INKS[pose.theme.name], pose.viewport.to_pixels, found.steps[step]
        pose.use(None, ink)
        for earlier in found.steps[:step]:
            pose.circle(to_pixels(earlier.corner), 2)
        self._paint_ghost(pose, trial, found.released)
        corner = to_pixels(trial.corner)
        pose.use(pen(ink, 2), pose.theme.paper)
        pose.circle(corner, 6)
        miss = show(abs(trial.miss), pose.document.units, 2)
        pose.tag(corner + 12 + 12j, f"{found.corner} misses by {miss}", ink, -1 - 1j)

    def _paint_ghost(self, pose: PosePainter, trial: Trial, without: Part | None) -> None:
        ink = INKS[pose.theme.name]
        at = pose.at | {name: pose.viewport.to_pixels(z) for name, z in trial.points.items()}
        for name in self.group.links:
            if Part("links", name) != without:
                pose.use(pen(faded(ink, 0.55), 3), faded(ink, 0.12))
                pose.shape(*(at[point] for point in pose.document.links[name].points))
        pose.use(pen(ink, 1.5), pose.theme.paper)
        for name in trial.points:
            pose.circle(at[name], 3.5)


def group_at(run: Run, selection: tuple[Part, ...]) -> Group | None:
    """The group of the part selected last, of those that are in one."""
    groups = run.mechanism.structure.groups if run.mechanism.runs else ()
    for kind, key in reversed(selection):
        for group in groups:
            if key in {"links": group.links, "points": group.points}.get(kind, ()):
                return group
    return None


def chosen_group(run: Run, selection: tuple[Part, ...]) -> Group | None:
    """The selected group, or else the first triad, or else the first group."""
    groups = run.mechanism.structure.groups if run.mechanism.runs else ()
    first = min(groups, key=lambda group: (group.kind != "triad", not group.links), default=None)
    return group_at(run, selection) or first


def triad_view(run: Run, options: ViewOptions) -> TriadView | None:
    """A mechanism whose only group is a triad opens with it shown."""
    wanted = options.assemblies
    group = None if wanted is False else chosen_group(run, options.selection)
    if group is None or run.mechanism.is_free:
        return None
    if wanted is None:
        wanted = [each.kind for each in run.mechanism.structure.groups] == ["triad"]
    return TriadView(run, group) if wanted else None
