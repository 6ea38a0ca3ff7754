"""Moving a drawn mechanism onto a target, with the least change of its dimensions."""

from collections.abc import Callable, Collection
from itertools import combinations

import numpy as np
import shapely

from linkwork.analysis.misses import miss, timed_miss, timing
from linkwork.arrays import Complexes, Floats
from linkwork.design.search import search
from linkwork.design.synthesis.designs import STEPS, TOO_LOW, Design, SolvedCycle, area
from linkwork.design.synthesis.function_error import ends, errors, timed, wanted
from linkwork.design.synthesis.ghosts import Ghosts
from linkwork.design.synthesis.leeway import Leeway
from linkwork.design.synthesis.wanted_path import WantedPath
from linkwork.errors import LinkworkError
from linkwork.geometry.strokes import diagonal, feet
from linkwork.geometry.transforms import Transform
from linkwork.mechanism import Mechanism
from linkwork.model.edits.transforming import transformed
from linkwork.model.linkage import Linkage, Wanted
from linkwork.model.parts.function_targets import FunctionTarget
from linkwork.model.parts.motors import Rotary
from linkwork.model.parts.poses import PoseTarget
from linkwork.model.parts.targets import PathTarget
from linkwork.model.validation import validated

CHANGE = 0.003  # the weight of a change in a dimension, against one for the r.m.s. miss
FINE = 192  # stretches that stand for a curve
PLACES = 40  # of a target, at most
SPARE, SPARE_ANGLE = 0.002, 0.05  # of the diagonal, and degrees, within each limit
TRIES = 3

Cost = Callable[[Complexes], Floats]  # from paths (points, poses, changes) to mean squared misses


def fit(document: Linkage, target: Wanted | None = None, kept: Collection[str] = ()) -> Design:
    """Resize a linkage so that it meets a target, by default its own, as nearly as it can.

    The traced point nearest to the target is the one that follows it. Locked links and the anchors
    or links `kept` stay as they are, and it neither locks nor changes branch.
    """
    document = validated(document, Linkage)
    if not (target := target or next(iter(document.targets), None)):
        raise LinkworkError("There is nothing to fit it to: draw a path, poses or a function.")
    if isinstance(target, PathTarget):
        WantedPath.of(target)  # which refuses too little of a path
    leeway = Leeway(document, kept, target.limits.transmission)
    drawn = _judged(_run(leeway.mechanism), target)
    held = kept or any(link.locked for link in document.links.values())
    if not held and (laid := _laid_on(leeway, target)):
        leeway = Leeway(laid, (), target.limits.transmission)
    found = [drawn]
    for _ in range(TRIES):
        found.append(fitted := _judged(_fitted(leeway, target), target))
        if not fitted.transmission < target.limits.transmission <= drawn.transmission:
            break
        # The least angle has slipped between two of the poses that were sampled.
        leeway.tighten(target.limits.transmission - fitted.transmission + SPARE_ANGLE)
    return min(found, key=lambda design: (len(design.faults), design.miss))


def _laid_on(leeway: Leeway, target: Wanted) -> Linkage | None:
    """Moved and scaled, so that its curve lies over a target that is elsewhere."""
    if isinstance(target, FunctionTarget):
        return None
    mechanism, places = leeway.mechanism, target.places
    path = mechanism.at(leeway.times).path(_pen(mechanism, places))
    middles = [
        complex(z.real.min(), z.imag.min()) + complex(np.ptp(z.real), np.ptp(z.imag)) / 2
        for z in (path, places)
    ]
    scale = diagonal(places) / diagonal(path) if getattr(target, "closed", False) else 1.0
    if np.abs(places[:, None] - path).min(axis=1).max() < 0.2 * diagonal(path) and scale > 0.7:
        return None
    parts = [part for part, _ in mechanism.document.parts() if part.kind == "points"]
    return transformed(mechanism.document, parts, Transform(middles[1] - scale * middles[0], scale))


def _fitted(leeway: Leeway, target: Wanted) -> SolvedCycle:
    cost, size = _cost(leeway, target), target.size
    reach = max(size, leeway.mechanism.size)
    foot = isinstance(target, PathTarget) and target.foot and _pen(leeway.mechanism, target.places)
    raised = [name for name in leeway.mechanism.document.points if foot and name != foot]

    def evaluate(changes: Floats) -> tuple[Floats, Floats]:
        paths, slacks = leeway.sampled(changes)
        runs = (slacks > -1).all(axis=(0, 1)) & np.isfinite(paths).all(axis=(0, 1))
        paths = np.where(runs, paths, drawn)
        costs = cost(paths) + ((CHANGE * changes / reach) ** 2).sum(axis=1)
        room = _room(leeway, target, paths, raised) / size - SPARE
        slacks = np.concatenate((slacks.min(axis=1), room))
        return np.where(runs, 10 * np.sqrt(costs), np.nan), slacks.T

    change = np.zeros(leeway.count)
    drawn, mechanism = leeway.sampled(change[None]).paths, leeway.mechanism
    for share in (0.05, 0.2, 1.0):  # short steps first, lest it leap to another shape
        *_, best = search(
            evaluate, change, change - share * reach, change + share * reach, explore=False
        )
        if not (resized := leeway.resized(leeway.sampled(best.row[None]).paths[..., 0])):
            break
        settled = best.met and np.abs(best.row - change).max() < 0.9 * share * reach
        change, mechanism = best.row, resized
        if settled:
            break
    return _run(mechanism)


def _room(leeway: Leeway, target: Wanted, paths: Complexes, raised: list[str]) -> Floats:
    """How far within the target's limits on lengths and regions: shape (limits, changes).

    The `raised` points must keep above a foot's path.
    """
    document, limits = leeway.mechanism.document, target.limits
    at = {name: leeway.path(paths, name) for name in document.points}
    pairs = [pair for link in document.links.values() for pair in combinations(link.points, 2)]
    room = [limits.longest * target.size - np.abs(at[a][0] - at[b][0]) for a, b in pairs]
    if isinstance(target, PathTarget):
        room += [at[name].imag.min(axis=0) - target.floor for name in raised]
    for rule, sign in (("pivots", 1), ("clear", -1)):
        if whole := area(limits, rule):
            if rule == "pivots":
                places = np.array([at[n][:1] for n, p in document.points.items() if p.anchor])
            else:
                shares = np.linspace(0, 1, 5)[:, None, None]
                places = np.array(
                    [np.concatenate(at[a] + shares * (at[b] - at[a])) for a, b in pairs]
                )
            points = shapely.points(places.real, places.imag)
            inside = np.where(shapely.intersects(whole, points), sign, -sign)
            room += [*(inside * shapely.distance(whole.boundary, points)).min(axis=1)]
    return np.array(room).reshape(-1, paths.shape[2])


def _cost(leeway: Leeway, target: Wanted) -> Cost:
    from scipy.interpolate import CubicSpline  # slow to import

    mechanism, times = leeway.mechanism, leeway.times
    document, fine = mechanism.document, np.linspace(times[0], times[-1], FINE + 1)
    between = CubicSpline(times, np.eye(len(times)))  # from the samples to any times

    def heading(paths: Complexes, link: str) -> Floats:
        first, second = (leeway.path(paths, name) for name in document.links[link].points[:2])
        return np.unwrap(np.angle(second - first), axis=0)

    if isinstance(target, FunctionTarget):
        if not target.is_curve:
            raise LinkworkError("Fit needs a table or a formula to follow.")
        (moments, sense), output = timed(target, mechanism), ends(target, document)[1]
        pick, angles = sense * between(moments), np.radians(wanted(target).outputs)[:, None]
        return lambda paths: (pick @ heading(paths, output) - angles).var(axis=0)

    pen, smooth = _pen(mechanism, target.places), between(fine)
    if isinstance(target, PoseTarget):
        ghosts, link = Ghosts(target), _carrier(document, pen)
        few = slice(None, None, len(ghosts.poses) // PLACES + 1)
        places, turns, size = ghosts.poses.places[few], ghosts.poses.turns[few], ghosts.poses.size

        def of_poses(paths: Complexes) -> Floats:
            gaps, rows = feet(places, smooth @ leeway.path(paths, pen))
            angles = (smooth @ heading(paths, link)).T
            met = [
                np.interp(*each)
                for each in zip(rows.T, [range(FINE + 1)] * len(angles), angles, strict=True)
            ]
            askew = np.exp(1j * np.array(met)) / turns
            return np.asarray(
                ((gaps**2).mean(axis=0) + ghosts.lever**2 * askew.var(axis=1)) / size**2
            )

        return of_poses

    path = WantedPath.of(target).thinned(PLACES)
    if path.crank is not None:
        later = path.crank / _rate(mechanism)
        starts = fine if mechanism.cycle.closes else np.zeros(2)
        picks = between((starts[:, None] + later) % times[-1])

    def of_path(paths: Complexes) -> Floats:
        curves = (leeway.path(paths, pen) - path.centre) / path.size
        if path.crank is not None:
            gaps = picks @ curves - path.places[:, None]
            return _least(gaps[:-1], np.diff(gaps, axis=0)) / len(path.places)
        cost = (feet(path.places, smooth @ curves)[0] ** 2).mean(axis=0)
        if path.closed:  # all of the curve must keep near the path, and not just pass its places
            strays = feet(curves.ravel(), np.append(path.places, path.places[0])[:, None])[0]
            beyond = np.maximum(strays.reshape(curves.shape) - path.corridor.mean() / 2, 0)
            cost += (beyond**2).mean(axis=0)
        return np.asarray(cost, float)

    return of_path


def _least(gaps: Complexes, steps: Complexes) -> Floats:
    """The least sum of squares of gaps (starts, places, changes), as all go a share of a step."""
    shares = -(gaps * steps.conj()).real.sum(axis=1) / ((np.abs(steps) ** 2).sum(axis=1) + 1e-30)
    return np.asarray(
        (np.abs(gaps + shares.clip(0, 1)[:, None] * steps) ** 2).sum(axis=1).min(axis=0)
    )


def _rate(mechanism: Mechanism) -> float:
    """The radians a second of the motor that times a path."""
    for drive in mechanism.document.inputs:
        if isinstance(drive, Rotary) and drive.rpm and not drive.swing and mechanism.cycle.closes:
            return abs(drive.rpm) * np.pi / 30
    raise LinkworkError("A timed path needs a motor that turns steadily, and right round.")


def _pen(mechanism: Mechanism, places: Complexes) -> str:
    """The traced point that comes nearest to some places."""
    motion = _run(mechanism).motion
    traced = [
        n for n, p in mechanism.document.points.items() if p.trace and diagonal(motion.path(n))
    ]
    if not traced:
        raise LinkworkError("Trace the point that is to follow the target: select it and press T.")
    return min(traced, key=lambda name: miss(places, motion.path(name)))


def _carrier(document: Linkage, point: str) -> str:
    """The link that a point's poses are of: the last of those that it is on."""
    for name in reversed(document.links_at(point)):
        return name
    raise LinkworkError(f"{point} is on no link, so it has no angle.")


def _run(mechanism: Mechanism) -> SolvedCycle:
    cycle = mechanism.cycle
    return SolvedCycle(mechanism, mechanism.at(np.linspace(cycle.start, cycle.end, STEPS + 1)))


def _judged(run: SolvedCycle, target: Wanted) -> Design:
    """By the full solver."""
    mechanism, motion, faults, unit = run.mechanism, run.motion, list[str](), "%"
    if isinstance(target, FunctionTarget):
        found, unit = float(errors(target, mechanism).max()), "°"
    elif isinstance(target, PathTarget):
        places = target.places
        path = motion.path(pen := _pen(mechanism, places))
        faults += [TOO_LOW] * (run.lowest(pen) < target.floor)
        found = miss(places, path)
        if target.crank:
            turned = np.degrees(_rate(mechanism) * motion.times)
            found = timed_miss(places, timing(target), path, turned)
    else:
        ghosts = Ghosts(target)
        pen = _pen(mechanism, ghosts.poses.places)
        link = _carrier(mechanism.document, pen)
        found, in_order = ghosts.met_by(run, pen, link, ghosts.askew(motion, pen, link))
        faults += ["it meets the poses out of order"] * (not in_order)
    return run.design("Fitted", found, target.limits, target.size, faults, unit)
