"""A pose on the screen, and the way from an edit of it back to the document's start pose."""

from cmath import phase
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from dataclasses import replace as changed

import numpy as np
from msgspec.structs import replace

from linkwork.arrays import Complexes
from linkwork.kinematics.cycle import durations
from linkwork.kinematics.posing import Turns
from linkwork.kinematics.rebase import rebase_to_start
from linkwork.kinematics.redraw import redraw
from linkwork.kinematics.trajectory import STEP
from linkwork.mechanism import Mechanism
from linkwork.model.edits.placing import displaced
from linkwork.model.linkage import Linkage
from linkwork.model.looks import mechanics, with_looks

Edit = Callable[[Linkage], Linkage]
SAME_PLACE = 1e-6  # of the mechanism's size


@dataclass(frozen=True)
class EditState:
    """`running` is the pose that the run starts from, and `shown` is where that is at `time`.

    It is the document itself, unless a pose that was set by hand is held in its place.
    `solved` is its mechanism, if that is known already, and `onward` the same for `shown`.
    The links have made `turns` from the document to `running`, and `run_turns` on to `shown`.
    """

    document: Linkage
    running: Linkage
    time: float
    shown: Linkage
    solved: Mechanism | None = field(default=None, compare=False)
    onward: Mechanism | None = field(default=None, compare=False)
    turns: Turns = field(default_factory=dict, compare=False)
    run_turns: Callable[[], Turns] = field(default=dict, compare=False)

    @classmethod
    def of(cls, document: Linkage) -> "EditState":
        """The state in the start pose."""
        return cls(document, document, 0.0, document)

    def rewound(self) -> "EditState":
        """The same at time zero."""
        return EditState(self.document, self.running, 0.0, self.running, turns=self.turns)

    @property
    def held(self) -> bool:
        return self.running is not self.document

    @property
    def at_start(self) -> bool:
        return not (self.time or self.held)

    def posed(self, pose: Linkage | None, turns: Turns | None = None) -> "EditState":
        """With no pose held, or with one that the links have reached by `turns` from that shown."""
        # A wheel can have turned with every point in its place.
        if pose and all(link.points[1:] for link in pose.links.values()):
            pose = None if _alike(pose, _places(self.document)) else pose
        document = copy(self.document)  # which makes it a step to undo
        if not pose:
            return EditState.of(document)
        legs = self.turns, self.run_turns(), turns or {}
        total = {link: sum(leg.get(link, 0.0) for leg in legs) for leg in legs for link in leg}
        return EditState(document, pose, 0.0, pose, turns=total)

    def amended(self, edit: Edit, sense: int = 1) -> "EditState":
        """After an edit that means the same in every pose, such as of a name or a speed.

        One that mirrors the whole has the `sense` −1.
        """
        document = running = edit(self.document)
        # Restated in another pose, a formula's angles could be a whole turn out.
        formulas = {key: getattr(document, key) for key in ("measures", "goal", "plots")}
        turns = {
            new: sense * self.turns[name]
            for old, new in zip(self.document.links, document.links, strict=False)
            if (name := new if new in self.document.links else old) in self.turns
        }
        if self.held:
            running = replace(edit(self.running), **formulas)
            if document.loads != self.document.loads:
                running = _with_scales_of(document, running, turns)
        shown = replace(edit(self.shown), **formulas) if self.time else running
        return EditState(document, running, self.time, shown, turns=turns)

    def showing(self, edited: Linkage) -> "EditState":
        """After an edit of the pose shown. If no run leads to `edited` any more, it is held."""
        if edited == self.shown:
            return self
        if self.at_start:
            return EditState.of(edited)
        if _only_restyles(self.shown, edited):
            document = _carry_looks(self.shown, edited, self.document)
            running = _carry_looks(self.shown, edited, self.running) if self.held else document
            shown = edited if self.time else running
            return EditState(document, running, self.time, shown, turns=self.turns)

        onward = self._onward(edited)
        document = rebase_to_start(
            self.document, self.shown, edited, None if self.held else self.time, onward
        )
        if onward and _is_clear_of_locks(onward, -self.time):
            return EditState(document, document, self.time, edited, onward=onward)
        if self.time:
            running = document
            if self.held:
                running = rebase_to_start(self.running, self.shown, edited, self.time)
            if _passes_through(solved := Mechanism(running), self.time, edited):
                return EditState(document, running, self.time, edited, solved, turns=self.turns)
        return changed(self, document=document).posed(edited)

    def _onward(self, edited: Linkage) -> Mechanism | None:
        """The edited mechanism, if it is sure to come back to this pose from any other."""
        solved = None if self.held or edited.inputs != self.shown.inputs else self.solved
        if not (solved and _has_one_way(solved)):
            return None
        starts = -self.time, solved.cycle.duration - self.time  # behind, and ahead
        if not _has_one_way(onward := Mechanism(edited, expected=starts)):
            return None
        return onward if not onward.repeats or 0 < self.time < onward.cycle.end else None


def with_loads_going_on(start: Linkage, mechanism: Mechanism, time: float) -> Linkage:
    """A pose from a `time` of a mechanism's motion, with its loads going on from there too.

    Those that vary with time keep step with the inputs. With no input, they begin again.
    """
    lapse = time * bool(mechanism.structure.laws)
    return replace(start, loads=tuple(load.recounted(lapse) for load in start.loads))


def _with_scales_of(document: Linkage, pose: Linkage, turns: Turns) -> Linkage:
    """A pose whose loads vary as the document's do, though its angles start within ±180° anew."""
    carried = displaced(document, pose.places(), turns).loads
    pairs = zip(pose.loads, carried, strict=True)
    return replace(pose, loads=tuple(replace(load, scale=each.scale) for load, each in pairs))


def _has_one_way(mechanism: Mechanism) -> bool:
    """Whether its whole motion is the same from any pose, but for the time: it repeats, or turns
    steadily from lock to lock, far from any pose at which it could take another way."""
    if not mechanism.runs or mechanism.is_free or mechanism.figures.assumed:
        return False
    if mechanism.document.touches_road or mechanism.crossings:
        return False
    cycle, structure = mechanism.cycle, mechanism.structure
    if cycle.backward and cycle.forward and structure.is_steady:
        return cycle.end - cycle.start < durations(structure)[0] and not structure.is_singular
    return mechanism.repeats


def _is_clear_of_locks(mechanism: Mechanism, time: float) -> bool:
    """Whether a run could start from its pose at a time, with no doubt which way it goes."""
    cycle, gap = mechanism.cycle, STEP * mechanism.structure.time_scale
    return mechanism.repeats or cycle.start + gap < time < cycle.end - gap


def _only_restyles(shown: Linkage, edited: Linkage) -> bool:
    """Whether only looks have changed, and the points alone tell how to carry those to any pose."""
    if [p.at for p in edited.points.values()] != [p.at for p in shown.points.values()]:
        return False
    links = [each.link for each in edited.sketches if each not in shown.sketches]
    links += [each.link for name, each in edited.markers.items() if each != shown.markers.get(name)]
    carriers = [edited.links[link] for link in links if link]
    arms = all(link.points[1:] for link in carriers)
    return arms and mechanics(edited) == mechanics(shown)


def _carry_looks(shown: Linkage, edited: Linkage, pose: Linkage) -> Linkage:
    """Another pose with the looks of `edited`. What the edit left alone keeps every digit."""

    def turn(first: str, *others: str) -> float:
        far = max(others, key=lambda name: abs(pose.at(name) - pose.at(first)), default=first)
        return phase(
            (pose.at(far) - pose.at(first)) * (shown.at(far) - shown.at(first)).conjugate()
        )

    turns = {name: turn(*link.points) for name, link in pose.links.items()}
    looks = redraw(edited, _places(pose), turns)
    same = dict(zip(shown.sketches, pose.sketches, strict=True))
    markers = {
        name: pose.markers[name] if shown.markers.get(name) == marker else looks.markers[name]
        for name, marker in edited.markers.items()
    }
    sketches = tuple(map(same.get, edited.sketches, looks.sketches))
    return with_looks(pose, replace(looks, markers=markers, sketches=sketches))


def _passes_through(mechanism: Mechanism, time: float, pose: Linkage) -> bool:
    if mechanism.is_free or not mechanism.runs:
        return False
    if not mechanism.cycle.start <= time <= mechanism.cycle.end:
        return False
    return _alike(pose, mechanism.at([time]).paths[:, 0])


def _places(pose: Linkage) -> Complexes:
    return np.array([pose.at(name) for name in pose.points], complex)


def _alike(pose: Linkage, others: Complexes) -> bool:
    places = _places(pose)
    size = np.hypot(np.ptp(places.real), np.ptp(places.imag)) if places.size else 0.0
    return bool((np.abs(places - others) <= SAME_PLACE * size).all())
