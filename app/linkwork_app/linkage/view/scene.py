"""A solved linkage, and the order in which it is painted."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Literal, Self, TypeVar

from PySide6.QtGui import QPainter

from linkwork.analysis.formulas.evaluator import Evaluator
from linkwork.analysis.run import Run
from linkwork.analysis.summary import Summary
from linkwork.arrays import Floats
from linkwork.kinematics.motion import Motion
from linkwork.mechanism import Mechanism
from linkwork.model.linkage import METRES, Linkage
from linkwork_app.linkage.view import annotations, arrows, artwork, dimensions, labels, road
from linkwork_app.linkage.view.figure import Figure, Outlines
from linkwork_app.linkage.view.options import ViewOptions
from linkwork_app.linkage.view.pose_painter import DASHED, PosePainter, frame
from linkwork_app.linkage.view.riding import STOPPED
from linkwork_app.linkage.view.symbols import Layer, paint_parts
from linkwork_app.linkage.view.triad import TriadView
from linkwork_app.linkage.view.vibrating import ModalAnalysis, Vibrating
from linkwork_app.scene.look import Look
from linkwork_app.scene.painting import draw_curve, pen
from linkwork_app.scene.scene import Scene
from linkwork_app.scene.value import Value
from linkwork_app.scene.viewport import Viewport

if TYPE_CHECKING:
    from linkwork.vibration.comfort import Comfort
    from linkwork_app.linkage.view.kit import KitView

KEPT_SCALES = 4  # the canvas, an export and its preview

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True, eq=False)
class LinkageScene(Scene):
    """`rates` and `forces` are arrows, and `efforts` the inputs' torques or forces if on show.

    `offered` has the classical figures. The `evaluator` is for the worker alone.
    `kept_labels` and `kept_tags` are an earlier scene's. They serve in a drag, so that none jumps.
    A scene that is not `solved` is the drawing alone. A `kit` is painted in place of the links.
    """

    document: Linkage
    run: Run
    options: ViewOptions
    figure: Figure
    triad: TriadView | None
    rates: list[arrows.Arrows]
    forces: list[arrows.Arrows] = field(default_factory=list)
    efforts: list[Floats] = field(default_factory=list)
    summary: Summary = field(default_factory=Summary)
    offered: dict[str, Value] = field(default_factory=dict)
    comfort: "Comfort | str" = ""  # or why there is none
    evaluator: Evaluator
    solved: bool = True
    modal_analysis: ModalAnalysis | None
    vibrating: Vibrating | None
    kept_labels: labels.Labels | None = None
    kept_tags: dimensions.Tags | None = None
    kit: "KitView | None" = None
    _outlines: dict[float, Outlines] = field(default_factory=dict)
    _labels: dict[float, labels.Labels] = field(default_factory=dict)
    _tags: dict[float, dimensions.Tags] = field(default_factory=dict)

    @property
    def mechanism(self) -> Mechanism:
        return self.run.mechanism

    @property
    def motion(self) -> Motion:
        return self.run.motion

    @property
    def editable(self) -> bool:
        """Whether the poses shown are the document's own, and not a vibration about its rest."""
        return self.vibrating is None

    @property
    def was_stopped(self) -> bool:
        """Whether the user ended a free motion here."""
        return self.progress is None and self.run.progress is not None

    def document_at(self, time: float) -> Linkage:
        """The document, redrawn in the pose that is shown at a time."""
        if self.editable and not (time and self.run.moves):
            return self.document
        motion, row = self.run.pose(time)
        return motion.document_at(row)

    @property
    def vectors(self) -> list[arrows.Arrows]:
        return self.rates + self.forces

    @property
    def solves_each_time(self) -> bool:
        return self.run.exact

    def solve_at(self, time: float) -> None:
        motion, _ = self.run.pose(time)
        if self.options.instant_centre:
            for each in (self.motion, motion):
                each.derivative(1)
        if self.triad:
            self.triad.solve_at(time, stepping=self.options.step is not None)

    def without_results(self) -> Self:
        return replace(
            super().without_results(),
            forces=[],
            efforts=[],
            summary=Summary(),
            offered={},
            comfort="",
        )

    def stopped(self) -> Self:
        return replace(super().stopped(), comfort=STOPPED if self.awaits_more else self.comfort)

    @property
    def exported_as(self) -> Literal["picture", "parts"] | None:
        if self.kit is None:
            return None
        return "picture" if self.kit.exploded else "parts"

    def looks_like(self, other: Scene) -> bool:
        return (
            isinstance(other, LinkageScene)
            and self.figure is other.figure
            and self.kit is other.kit
            and (self.forces is other.forces or not (self.forces or other.forces))
            and bool(self.efforts) == bool(other.efforts)
        )

    def paint(self, painter: QPainter, viewport: Viewport, look: Look, time: float) -> None:
        figure = self.figure
        outlines = _at_scale(self._outlines, viewport.scale, partial(Outlines, figure))
        dimmed = self.triad.dimmed(time, self.options) if self.triad else set()
        pose = PosePainter(painter, viewport, look, *self.run.pose(time), figure, outlines, dimmed)
        if self.kit:
            self._paint_kit(self.kit, pose, time)
            return
        if self.document.background:
            artwork.paint_background(pose, self.document.background)
        if self.editable:
            road.paint_road(pose, self.document.speed * time)
        else:
            road.paint_shakers(pose)
        if look.rest and self.vibrating:
            _paint_rest(
                PosePainter(
                    painter, viewport, look, self.vibrating.rest, 0, figure, outlines, set()
                )
            )
        paint_parts(pose, Layer.SKETCHES, Layer.DRIVES)
        self._paint_traces(pose, time)
        paint_parts(pose, Layer.BLOCKS, Layer.CENTRES)
        arrows.paint_arrows(pose, self.vectors, self.run.row(time))
        paint_parts(pose, Layer.LOADS, Layer.MARKS)
        if self.triad:
            self.triad.paint(pose, time, self.options)
        self._paint_annotations(pose, time)
        if look.labels and pose.detailed:
            labels.paint_labels(pose, figure, self.planned_labels(viewport.scale), time)

    def _paint_kit(self, kit: "KitView", pose: PosePainter, time: float) -> None:
        kit.paint(pose.painter, pose.viewport, pose.look, kit.pose(pose.motion, pose.row))
        if not self.inert:
            self._paint_traces(pose, time)
            if pose.look.labels and not kit.crowded:
                labels.paint_labels(
                    pose, self.figure, self.planned_labels(pose.viewport.scale), time
                )
            kit.paint_clashes(pose, time)

    def _paint_traces(self, pose: PosePainter, time: float) -> None:
        """A motion that never repeats shows only its path so far."""
        theme, to_pixels = pose.theme, pose.viewport.to_pixels
        for path in self.options.pinned:
            pixels = to_pixels(path / METRES[self.document.units])
            draw_curve(pose.painter, pixels, pen(theme.muted, 1, DASHED))
        for path, colour in self.figure.traces:
            pixels, ink = to_pixels(path), pose.colour(colour)
            if self.mechanism.is_free and self.editable:
                draw_curve(pose.painter, pixels, pen(theme.tint(ink, 0.16), 1))
                pixels = pixels[: self.run.row(time) + 1]
            draw_curve(pose.painter, pixels, pen(theme.tint(ink, 0.85), pose.line_width))

    def _paint_annotations(self, pose: PosePainter, time: float) -> None:
        options, run = self.options, self.run
        if options.dimensions and pose.look.labels and pose.detailed:
            tags = self.planned_tags(pose.viewport.scale)
            dimensions.paint_dimensions(pose, tags, time)
        if options.frames:
            annotations.paint_body_frames(pose)
        if options.groups:
            annotations.paint_group_numbers(pose, self.figure)
        if options.transmission:
            annotations.paint_transmission(pose, run)
        if run.moves and self.editable:
            if options.instant_centre:
                arrows.paint_instant_centres(pose, run, self.figure, options)
            if self.efforts:
                arrows.paint_efforts(pose, run, run.row(time), len(self.vectors))
        annotations.paint_faults(pose, self.figure, run, time)

    def planned_labels(self, scale: float) -> labels.Labels:
        kept, document = self.kept_labels, self.document
        if kept and kept.names == [*document.points, *document.markers]:
            return kept
        return _at_scale(self._labels, scale, partial(labels.plan_labels, self.figure))

    def planned_tags(self, scale: float) -> dimensions.Tags:
        if self.kept_tags and self.kept_tags.sides == dimensions.sides_of(self.document):
            return self.kept_tags
        plan = partial(dimensions.plan_tags, self.figure, self.planned_labels(scale), self.bounds)
        return _at_scale(self._tags, scale, plan)


def _paint_rest(pose: PosePainter) -> None:
    pose.use(pen(pose.theme.muted, 1, DASHED))
    for name, link in pose.document.links.items():
        placing = frame(pose.at[link.points[0]], pose.turn(name))
        pose.painter.drawPath(placing.map(pose.outlines.links[name]))
    for name, point in pose.document.points.items():
        if point.mass:
            pose.circle(pose.at[name], 7 * pose.size)


def _at_scale(kept: dict[float, T], scale: float, make: Callable[[float], T]) -> T:
    if (made := kept.get(scale)) is None:
        if len(kept) >= KEPT_SCALES:
            kept.clear()
        made = kept[scale] = make(scale)
    return made
