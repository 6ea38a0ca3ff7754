"""Choosing a four-bar's pivots by hand, so that it still guides its body through the poses."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import structs

from linkwork.arrays import Complexes, Indices
from linkwork.design.synthesis.defects import Defect, FourBars
from linkwork.design.synthesis.dyads import EXACT, Poses
from linkwork.design.synthesis.four_bars import motor
from linkwork.design.synthesis.ghosts import Ghosts
from linkwork.errors import LinkworkError
from linkwork.geometry.transforms import Transform
from linkwork.model.edits.parts import links_at
from linkwork.model.edits.placing import moved
from linkwork.model.linkage import Linkage
from linkwork.model.parts.motors import Rotary
from linkwork.model.parts.poses import PoseTarget

PARTNER = 1, 0, 3, 2  # the pivot at the other end of each one's link
FAR = 1000  # times the size: a pivot that has gone off to infinity


@dataclass(frozen=True)
class Guide:
    """A four-bar that is drawn in the first of its target's poses, which are five at most.

    Its pivots' `names` run from the motor's to the other anchor, and `body` is the link between.
    """

    document: Linkage
    ghosts: Ghosts
    names: tuple[str, ...]
    body: str
    drive: Rotary

    @classmethod
    def of(cls, document: Linkage, target: PoseTarget) -> "Guide | None":
        """None if the document is no such four-bar."""
        match document.inputs, [*document.links]:
            case (Rotary(against=None) as drive,), [_, _, _] if not document.sliders:
                names, link = [drive.about], drive.link
            case _:
                return None
        links = [link]
        for _ in range(2):
            for name in document.links[links[-1]].points:
                if onward := [each for each in links_at(document, name) if each not in links]:
                    names, links = [*names, name], [*links, *onward]
                    break
        names += [name for name in document.links[links[-1]].points if document.points[name].anchor]
        if [document.points[name].anchor for name in names] != [True, False, False, True]:
            return None
        guide = cls(document, Ghosts(target), tuple(names), links[1], drive)
        try:
            poses = guide.ghosts.poses
        except LinkworkError:
            return None
        play = poses.play(guide.pivots[1:3], guide.pivots[::3]).max()
        return guide if len(poses) <= 5 and play < 10 * EXACT * poses.size else None

    @cached_property
    def pivots(self) -> Complexes:
        return np.array([self.document.at(name) for name in self.names])

    @property
    def defect(self) -> Defect:
        return Defect(int(self._defects(self.pivots)))

    def defects(self, index: int, places: Complexes) -> Indices:
        """The `Defect` that one pivot would give at each of some places."""
        return self._defects(self._with(index, places))

    def choices(self, index: int, grid: Complexes) -> Complexes:
        """Where a pivot can be: any place of a grid, those on Burmester's curve, or his points."""
        poses = self._seen_from(index)
        if len(poses) == 5:
            return poses.burmester_points
        return poses.curve(grid) if len(poses) == 4 else grid

    def moved(self, index: int, place: complex) -> "Guide":
        """With one pivot as near to a place as the poses allow, and its partner following."""
        return self._drawn(self._with(index, self._seated(index, place)))

    def following(self, target: PoseTarget) -> "Guide":
        """For other poses. The moving pivots stay on the body, as nearly as they can."""
        old, new = self.ghosts.target, Ghosts(target)
        turn = np.exp(1j * np.radians(target.angles[0] - old.angles[0]))
        carry = Transform(complex(new.poses.places[0] - turn * self.ghosts.poses.places[0]), turn)
        points = self.document.links[self.body].points
        places = {name: complex(carry(self.document.at(name))) for name in points}
        guide = replace(self, document=moved(self.document, places), ghosts=new)
        for index in (1, 2):
            guide = guide.moved(index, guide.pivots[index])
        return guide

    def _seen_from(self, index: int) -> Poses:
        return self.ghosts.poses if index in (1, 2) else self.ghosts.poses.inverse

    def _seated(self, index: int, place: complex) -> Complexes:
        poses = self._seen_from(index)
        if len(poses) < 5:
            return poses.seated(np.array(place))
        others = poses.burmester_points[: 4 * (len(poses) == 5)]
        others = others[np.abs(others - self.pivots[3 - index]) > 1000 * EXACT * poses.size]
        if not len(others):
            raise LinkworkError("No four-bar meets all of these poses exactly.")
        return np.array(others[np.abs(others - place).argmin()])

    def _with(self, index: int, places: Complexes) -> Complexes:
        """All four pivots (4, ...), with one at some places."""
        pivots, partner = np.add.outer(self.pivots, 0 * places), PARTNER[index]
        pivots[index] = places
        pivots[partner] = self._seen_from(index).centres(places, self.pivots[partner])
        return np.asarray(pivots, complex)

    def _defects(self, pivots: Complexes) -> Indices:
        ghosts, limits = self.ghosts, self.ghosts.target.limits
        bars = FourBars(ghosts.poses, pivots)
        found = bars.defects(not self.drive.swing, limits.transmission)
        with np.errstate(all="ignore"):
            broken = {
                Defect.REGION: ~ghosts.allows(pivots[::3]).all(axis=0),
                Defect.LENGTH: bars.longest > limits.longest * ghosts.poses.size,
            }
        return np.where(found, found, np.select(list(broken.values()), list(broken)))

    def _drawn(self, pivots: Complexes) -> "Guide":
        poses, old = self.ghosts.poses, self.drive
        sound = np.abs(pivots - poses.places[0]).max() < FAR * poses.size
        if not (sound and poses.play(pivots[1:3], pivots[::3]).max() < 10 * EXACT * poses.size):
            raise LinkworkError(
                "From there the body moves in a straight line, which no link gives."
            )
        with np.errstate(all="ignore"):
            swing = float(FourBars(poses, pivots).swing) or np.pi
        new = motor(old.link, old.about, swing, not old.swing)
        drive = structs.replace(old, rpm=float(np.copysign(old.rpm or 1, swing)), swing=new.swing)
        document = moved(self.document, dict(zip(self.names, pivots.tolist(), strict=True)))
        # The body has not moved, so neither does what is drawn on it.
        document = structs.replace(document, inputs=(drive,), sketches=self.document.sketches)
        return replace(self, document=document, drive=drive)
