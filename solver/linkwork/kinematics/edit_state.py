"""A pose on the screen, and the way from an edit of it back to the document's start pose."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass

import numpy as np

from linkwork.kinematics.driven import Driven
from linkwork.kinematics.rebase import rebase_to_start
from linkwork.model.linkage import Linkage

Edit = Callable[[Linkage], Linkage]
SAME_PLACE = 1e-6  # of the mechanism's size


@dataclass(frozen=True)
class EditState:
    """`running` is the pose that the run starts from, and `shown` is where that is at `time`.

    It is the document itself, unless a pose that was set by hand is held in its place.
    """

    document: Linkage
    running: Linkage
    time: float
    shown: Linkage

    @classmethod
    def of(cls, document: Linkage, held: Linkage | None = None) -> "EditState":
        """The state at time zero."""
        return cls(document, held or document, 0.0, held or document)

    @property
    def held(self) -> bool:
        return self.running is not self.document

    @property
    def at_start(self) -> bool:
        return not (self.time or self.held)

    def posed(self, pose: Linkage | None) -> "EditState":
        """With another pose held, or none. The copy of the document makes that a step to undo."""
        # A wheel can have turned with every point in its place.
        if pose and all(link.points[1:] for link in pose.links.values()):
            pose = None if _alike(pose, self.document) else pose
        return EditState.of(copy(self.document), pose)

    def amended(self, edit: Edit) -> "EditState":
        """After an edit that means the same in every pose, such as of a name or a speed."""
        document = edit(self.document)
        running = edit(self.running) if self.held else document
        return EditState(document, running, self.time, edit(self.shown) if self.time else running)

    def showing(self, edited: Linkage) -> "EditState":
        """After an edit of the pose shown. If no run leads to `edited` any more, it is held."""
        if edited == self.shown:
            return self
        if self.at_start:
            return EditState.of(edited)
        document = rebase_to_start(
            self.document, self.shown, edited, None if self.held else self.time
        )
        if self.time:
            running = document
            if self.held:
                running = rebase_to_start(self.running, self.shown, edited, self.time)
            if _passes_through(running, self.time, edited):
                return EditState(document, running, self.time, edited)
        return EditState.of(document).posed(edited)


def _passes_through(start: Linkage, time: float, pose: Linkage) -> bool:
    mechanism = Driven(start)
    if mechanism.structure.free or not mechanism.runs:
        return False
    if not mechanism.cycle.start <= time <= mechanism.cycle.end:
        return False
    return _alike(mechanism.at([time]).document_at(0), pose)


def _alike(pose: Linkage, other: Linkage) -> bool:
    places, others = (np.array([each.at(name) for name in pose.points]) for each in (pose, other))
    size = np.hypot(np.ptp(places.real), np.ptp(places.imag)) if places.size else 0.0
    return bool((np.abs(places - others) <= SAME_PLACE * size).all())
