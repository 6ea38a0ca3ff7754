"""Choosing a four-bar's pivots by hand, so that it still guides its body through the poses."""

import cmath
import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
from msgspec import structs

from linkwork.arrays import Complexes, Indices
from linkwork.design.synthesis.defects import Defect, FourBars
from linkwork.design.synthesis.dyads import EXACT, Poses
from linkwork.design.synthesis.ghosts import Ghosts
from linkwork.errors import LinkworkError
from linkwork.geometry.transforms import Transform
from linkwork.model.base import Part
from linkwork.model.edits.parts import change, record
from linkwork.model.edits.placing import moved
from linkwork.model.linkage import Linkage
from linkwork.model.parts.motors import Rotary
from linkwork.model.parts.poses import PoseTarget

PARTNER = 1, 0, 3, 2  # the pivot at the other end of each one's link
FAR = 1000  # times the size: a pivot that has gone off to infinity


@dataclass(frozen=True)
class GuidingFourBar:
    """A four-bar that is drawn in the first of its target's poses, which are five at most.

    Its pivots' `names` run from the motor's to the other anchor, with its three `links` between.
    """

    document: Linkage
    ghosts: Ghosts
    names: tuple[str, ...]
    links: tuple[str, ...]
    motor: int

    @classmethod
    def of(cls, document: Linkage, target: PoseTarget) -> "GuidingFourBar | None":
        """None if the document has no such four-bar."""
        ghosts = Ghosts(target)
        with suppress(LinkworkError):
            for index, drive in enumerate(document.inputs if len(target.through) <= 5 else ()):
                if isinstance(drive, Rotary) and drive.rpm and (loop := _loop(document, drive)):
                    guide = cls(document, ghosts, *loop, index)
                    if guide._fits(guide.pivots):
                        return guide
        return None

    @property
    def drive(self) -> Rotary:
        return cast(Rotary, self.document.inputs[self.motor])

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

    def moved(self, index: int, place: complex) -> "GuidingFourBar":
        """With one pivot as near to a place as the poses allow, and its partner following."""
        return self._with_pivots(self._with(index, self._seated(index, place)))._driven()

    def following(self, target: PoseTarget) -> "GuidingFourBar":
        """For other poses. The moving pivots stay on the body, as nearly as they can."""
        old, new, body = self.ghosts.target, Ghosts(target), self.links[1]
        turn = cmath.rect(1, math.radians(target.angles[0] - old.angles[0]))
        carry = Transform(complex(target.places[0] - turn * old.places[0]), turn)
        places = {name: carry(self.document.at(name)) for name in self.document.links[body].points}
        guide = replace(self, document=moved(self.document, places), ghosts=new)
        for index in (1, 2):
            guide = guide._with_pivots(
                guide._with(index, guide._seated(index, guide.pivots[index]))
            )
        return guide._driven()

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
            intrudes = ghosts.intrudes(pivots[1:3], pivots[::3])
            broken = {
                Defect.REGION: (intrudes | ~ghosts.allows(pivots[::3])).any(axis=0),
                Defect.LENGTH: bars.longest > limits.longest * ghosts.poses.size,
            }
        return np.where(found, found, np.select(list(broken.values()), list(broken)))

    def _fits(self, pivots: Complexes) -> bool:
        poses = self.ghosts.poses
        return bool(poses.play(pivots[1:3], pivots[::3]).max() < 10 * EXACT * poses.size)

    def _with_pivots(self, pivots: Complexes) -> "GuidingFourBar":
        """The body does not move, so neither does what is drawn on it."""
        poses = self.ghosts.poses
        if not np.abs(pivots - poses.places[0]).max() < FAR * poses.size:
            raise LinkworkError("There it would need a link of endless length.")
        document = moved(self.document, dict(zip(self.names, pivots.tolist(), strict=True)))
        return replace(self, document=structs.replace(document, sketches=self.document.sketches))

    def _driven(self) -> "GuidingFourBar":
        """With its motor going the way of the poses, and if it swings then just as far."""
        if not self._fits(self.pivots):
            raise LinkworkError("No pivot near there suits all of the poses.")
        with np.errstate(all="ignore"):
            swing = math.degrees(FourBars(self.ghosts.poses, self.pivots).swing) or 180.0
        fields = {"swing": abs(swing)} if self.drive.swing else {}
        rpm = math.copysign(self.drive.rpm or 1, swing)
        document = change(self.document, Part("inputs", self.motor), rpm=rpm, **fields)
        return replace(self, document=document)


def with_poses(document: Linkage, part: Part, target: PoseTarget) -> Linkage:
    """With other poses in a target's place. A four-bar that met the old ones follows, if it can."""
    if guide := GuidingFourBar.of(document, record(document, part)):
        with suppress(LinkworkError):
            document = guide.following(target).document
    return change(document, part, through=target.through, angles=target.angles, body=target.body)


def _loop(document: Linkage, drive: Rotary) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """The four pivots and three links from a motor to another anchor, if there are such."""

    def onward(link: str, pivot: str) -> list[tuple[str, str]]:
        points = (name for name in document.links[link].points if name != pivot)
        return [(name, each) for name in points for each in document.links_at(name) if each != link]

    for first, body in onward(drive.link, drive.about):
        for second, follower in onward(body, first):
            for last in document.links[follower].points:
                names = drive.about, first, second, last
                if [document.points[name].anchor for name in names] == [True, False, False, True]:
                    return names, (drive.link, body, follower)
    return None
