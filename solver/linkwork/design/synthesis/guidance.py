"""Four-bars that guide a body through poses."""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from linkwork.arrays import Complexes, Floats, Indices
from linkwork.cancellation import checkpoint
from linkwork.design.synthesis.best_fit import corrections, polished, reached
from linkwork.design.synthesis.cranks import WIDEST, cranked
from linkwork.design.synthesis.defects import Defect, FourBars
from linkwork.design.synthesis.designs import UNLIKE, Design, SolvedCycle
from linkwork.design.synthesis.dyads import EXACT, Poses
from linkwork.design.synthesis.four_bars import distinct, four_bar, kind_of
from linkwork.design.synthesis.ghosts import Ghosts
from linkwork.design.synthesis.paths import from_path
from linkwork.design.synthesis.wanted_path import FEWEST
from linkwork.model.edits.parts import xy
from linkwork.model.linkage import Linkage, Units
from linkwork.model.parts.links import Link
from linkwork.model.parts.points import Point
from linkwork.model.parts.poses import PoseTarget
from linkwork.model.parts.sketches import Sketch
from linkwork.model.parts.targets import PathTarget

DRAWN = 1500  # pivots at random, of each kind
PAIRED = 140  # links, each with every other
POLISHED = 24
FITTED = 16  # poses, to which more are thinned for the search
TRIED = 20  # with the full solver, to find the few that are shown
SHOWN = 3
CLOSE = 1.0  # per cent of the diagonal, within which five poses or fewer count as met
MET = 1e-4  # per cent of the diagonal: a miss that is only rounding


def from_poses(target: PoseTarget, units: Units, family: str | None = None) -> Iterator[Design]:
    """Four-bars that turn and that rock, and the "six-bar" of a rocking one with a crank added.

    Of those that miss by as much, one that turns is preferred, unless the limits let it off.
    """
    ghosts = Ghosts(target)
    with np.errstate(all="ignore"):
        turning, rocking = (_Search(ghosts, units, way).designs() for way in (True, False))
    both = rocking + turning if target.limits.full_turn is False else turning + rocking
    found = [design for design, _ in both if family != "six-bar"]
    for design, askew in rocking if family != "four-bar" else ():
        if design.document.motors()[0].swing <= WIDEST:
            ways = (_judged(ghosts, way, askew) for way in cranked(design.document, 0))
            found += sorted(filter(None, ways), key=lambda way: len(way.faults))[:1]
    if family != "six-bar" and not any(design.miss < UNLIKE for design in found):
        found += _through_the_places(ghosts, units)
    yield from (dataclasses.replace(design, rank=rank) for rank, design in enumerate(found))


def _through_the_places(ghosts: Ghosts, units: Units) -> Iterator[Design]:
    """For poses too scattered to start from: four-bars that heed their places, not their angles."""
    target = ghosts.target
    if len({*target.through}) < FEWEST:
        return
    limits = replace(target.limits, full_turn=bool(target.limits.full_turn))
    for design in from_path(PathTarget(target.through, False, limits=limits), units, "four-bar"):
        if run := SolvedCycle.of(design.document):
            askew = ghosts.askew(run.motion, "P", "coupler")
            document = _carrying(replace(design.document, measures={}), target, askew)
            if posed := _judged(ghosts, document, askew):
                yield posed


@dataclass(frozen=True)
class _Search:
    """For four-bars whose driving link makes a `full_turn`, or else rocks."""

    ghosts: Ghosts
    units: Units
    full_turn: bool

    def designs(self) -> list[tuple[Design, complex]]:
        """Each with how far its body starts turned from the first pose."""
        poses, random = self.ghosts.poses, np.random.default_rng(0)
        exact = self._checked(self._exact(random)) if len(poses) <= 5 else []
        if any(len(design.faults) <= self._excused for design, _ in exact):
            return exact
        return exact + self._checked(self._nearest(random))

    def _exact(self, random: np.random.Generator) -> Complexes:
        """The pivots of four-bars that meet the poses, best first."""
        poses = self.ghosts.poses
        if len(poses) == 5:
            return self._best_pairs(poses.burmester_points, poses.centres(poses.burmester_points))
        best = self._best_pairs(*self._links(poses, *self._scattered(random), exact=True))
        # Look again among the best and their neighbours.
        near = np.tile(np.concatenate((best[1::-1, :10], best[2:, :10]), axis=1), 8)
        jolts = random.normal(size=(*near.shape, 2)) @ [1, 1j] * 0.08 * poses.size
        jolts[:, : near.shape[1] // 8] = 0
        moving, fixed = near + jolts
        return np.hstack((self._best_pairs(*self._links(poses, moving, fixed, exact=True)), best))

    def _scattered(self, random: np.random.Generator) -> tuple[Complexes, Complexes]:
        """Moving pivots about the body, and fixed ones about the poses and in their regions."""
        poses, target = self.ghosts.poses, self.ghosts.target

        def about(places: Complexes, spreads: list[float]) -> Complexes:
            mixed = random.dirichlet(np.full(len(places), 1 / len(places)), DRAWN) @ places
            scatter = random.normal(size=(DRAWN, 2)) @ [1, 1j] * random.choice(spreads, DRAWN)
            return np.asarray(mixed + poses.size * scatter, complex)

        allowed = [each.corners for each in target.limits.regions if each.rule == "pivots"]
        fixed = [about(np.array(corners) @ [1, 1j], [0, 0.05]) for corners in allowed]
        return (
            about(target.outlines[0], [0.02, 0.1, 0.4, 1.5]),
            random.choice(np.concatenate(fixed or [about(poses.places, [0.3, 0.6, 1.5])]), DRAWN),
        )

    def _links(self, poses: Poses, moving: Complexes, fixed: Complexes, exact: bool) -> Complexes:
        """Moving and fixed pivots (2, links) that suit the poses, from guesses at either."""
        on_body, on_ground = moving, fixed
        if exact:
            on_body, on_ground = poses.seated(moving), poses.inverse.seated(fixed)
        from_body = on_body, poses.centres(on_body, fixed)
        from_ground = poses.inverse.centres(on_ground, moving), on_ground
        links = np.stack((from_body, from_ground, (moving, fixed)), axis=-1).reshape(2, -1)
        links = links[:, poses.play(*links) < (EXACT * poses.size if exact else np.inf)]
        reach = np.maximum(np.abs(links[0] - links[1]), np.abs(links[0] - poses.places[0]))
        unfit = self.ghosts.strayed(links[1]) / poses.size + self.ghosts.intrudes(*links)
        unfit += np.maximum(reach / poses.size - self.ghosts.target.limits.longest, 0)
        order = np.lexsort((poses.play(*links) * (not exact), unfit))
        best = order[: (1 if exact else 8) * PAIRED : 1 if exact else 8]
        # With some of all the rest, in case no two of the best work together.
        return np.asarray(
            links[:, np.union1d(best, order[:: 1 + 4 * len(order) // PAIRED])], complex
        )

    def _pairs(self, poses: Poses, moving: Complexes, fixed: Complexes) -> tuple[FourBars, Indices]:
        """The four-bars that move through the poses, and which two links each has."""
        checkpoint()
        one, other = pairs = np.array(np.nonzero(~np.eye(len(moving), dtype=bool)))
        pivots = np.array([fixed[one], moving[one], moving[other], fixed[other]])
        sound = FourBars(poses, pivots).defects(self.full_turn) == Defect.NONE
        return FourBars(poses, pivots[:, sound]), pairs[:, sound]

    def _best_pairs(self, moving: Complexes, fixed: Complexes) -> Complexes:
        """First those within the limits, compact, on the body, and with good angles."""
        ghosts, size = self.ghosts, self.ghosts.poses.size
        bars, pairs = self._pairs(ghosts.poses, moving, fixed)
        outside = (ghosts.strayed(fixed) / size + ghosts.intrudes(moving, fixed))[pairs].sum(axis=0)
        excess = self._excesses(bars, 0.01).sum(axis=0) + outside
        longest, shortest = bars.lengths.max(axis=0), bars.lengths.min(axis=0)
        cost = np.maximum(bars.cosine(self.full_turn), 0.7) * 3 + 0.4 * longest / size
        cost += 3 * ghosts.off_body(moving)[pairs].sum(axis=0) / size
        cost += 5 * np.maximum(0.25 - shortest / longest, 0)
        cost += 0 if self.full_turn else np.maximum(np.abs(bars.swing) - 2, 0)
        return distinct(bars.pivots[:, np.lexsort((cost, excess))], TRIED)

    def _nearest(self, random: np.random.Generator) -> Complexes:
        """The pivots of the best fits, best first."""
        every = self.ghosts.poses
        few = np.unique(np.linspace(0, len(every) - 1, FITTED).round().astype(int))
        poses = Poses(every.places[few], every.turns[few], every.size)
        links = self._links(poses, *self._scattered(random), exact=False)
        if len(poses) >= 5:
            links = np.c_[[poses.burmester_points, poses.centres(poses.burmester_points)], links]
        bars, lever = self._pairs(poses, *links)[0], self.ghosts.lever
        cost = (corrections(bars, lever) ** 2).sum(axis=0).mean(axis=-1) / poses.size**2
        cost += 0.01 * (self._excesses(bars) ** 2).sum(axis=0)

        def excesses(tried: FourBars) -> Floats:
            strayed = self.ghosts.strayed(tried.pivots[::3]) / poses.size
            return 10 * np.concatenate((self._excesses(tried), strayed))

        starts = FourBars(poses, distinct(bars.pivots[:, np.argsort(cost)], POLISHED))
        pivots, cost = polished(starts, lever, self.full_turn, excesses)
        return distinct(pivots[:, np.argsort(cost)], TRIED)

    def _excesses(self, bars: FourBars, spare: float = 0.5) -> Floats:
        """How far the transmission angle and the longest link are past their limits: (2, ...)."""
        limits, poses = self.ghosts.target.limits, bars.poses
        cosine = math.cos(math.radians(limits.transmission + spare))
        longest = bars.longest / (limits.longest * poses.size) + spare / 100
        return np.maximum([bars.cosine(self.full_turn) - cosine, longest - 1], 0)

    def _checked(self, pivots: Complexes) -> list[tuple[Design, complex]]:
        """The first few that the full solver passes, or else those with the fewest faults."""
        found: list[tuple[Design, complex]] = []
        for each in distinct(pivots, TRIED).T:
            checkpoint()
            bars, askew = reached(FourBars(self.ghosts.poses, each), self.ghosts.lever)
            if bars.defects(self.full_turn) != Defect.NONE:
                continue
            document = guiding(self.ghosts.target, self.units, bars, self.full_turn, askew)
            if design := _judged(self.ghosts, document, askew):
                found.append((design, askew))
            if sum(len(design.faults) <= self._excused for design, _ in found) == SHOWN:
                break
        return sorted(found, key=lambda each: len(each[0].faults))[:SHOWN]

    @property
    def _excused(self) -> bool:
        """Whether rocking is a fault, which a crank will mend."""
        return bool(self.ghosts.target.limits.full_turn and not self.full_turn)


def guiding(
    target: PoseTarget, units: Units, bars: FourBars, full_turn: bool, askew: complex = 1
) -> Linkage:
    """One four-bar as a document, whose coupler carries the body and its traced point P."""
    plain = four_bar(units, bars.pivots.tolist(), float(bars.swing), full_turn)
    points = plain.points | {"P": Point(xy(complex(bars.poses.places[0])), trace=True)}
    links = plain.links | {"coupler": Link(("B", "C", "P"))}
    return _carrying(replace(plain, points=points, links=links), target, askew)


def _carrying(document: Linkage, target: PoseTarget, askew: complex) -> Linkage:
    """With the target, and its body on the coupler at P."""
    body = document.at("P") + (target.outlines[0] - target.places[0]) * askew
    outline = Sketch(tuple(map(xy, body)), closed=len(body) > 2, link="coupler")
    return replace(document, sketches=(outline,) * (len(body) > 1), targets=(target,))


def _judged(ghosts: Ghosts, document: Linkage, askew: complex) -> Design | None:
    if not (run := SolvedCycle.of(document)):
        return None
    miss, in_order = ghosts.met_by(run, "P", "coupler", askew)
    kind, size = kind_of(run.mechanism), ghosts.poses.size
    faults = ["it meets the poses out of order"] * (not in_order)
    faults += ["it misses the poses"] * (miss > (CLOSE if len(ghosts.poses) <= 5 else UNLIKE))
    return run.design(kind, miss * (miss > MET), ghosts.target.limits, size, faults)
