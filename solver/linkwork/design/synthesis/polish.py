"""Levenberg and Marquardt's method on all candidates at once, each with its own damping."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.cancellation import checkpoint
from linkwork.design.synthesis import penalties
from linkwork.design.synthesis.candidates import Candidates, fitted, squared, traced
from linkwork.design.synthesis.wanted_path import WantedPath

NUDGE = 1e-7  # for finite differences
EXACT = 3e-6**2  # a cost that needs no improving
STALLED = 4e-3  # a gain, as a share of the cost, in `PATIENCE` steps
PATIENCE = 6
LEAST_COST = 1e-3**2  # that the limits' weight is reckoned from


class Stage(NamedTuple):
    """So many `candidates` take `steps`, on so many `places`, with the limits checked in `poses`.

    Overstepping a limit by 1 costs `stiffness` times the miss with which the stage began.
    """

    candidates: int
    steps: int
    places: int
    poses: int
    stiffness: float


def polished(batch: Candidates, path: WantedPath, stage: Stage) -> Candidates:
    """With lower costs. The batch has an angle for each of the path's places."""
    fit = _Fit(batch, path, stage)
    batch, excess, worst = fit.judged(batch)
    damping, history = np.sqrt(batch.costs).clip(1e-4, 0.1) / 10, [batch.costs]
    for _ in range(stage.steps):
        checkpoint()
        tried, new_excess, new_worst = fit.judged(fit.stepped(batch, excess, worst, damping))
        better = tried.costs < batch.costs
        batch = batch.where(better, tried)
        excess[better], worst[better] = new_excess[better], new_worst[better]
        damping = (damping * np.where(better, 0.25, 6)).clip(1e-12, 1e4)
        history.append(batch.costs)
        if len(history) > PATIENCE:
            gaining = batch.costs < (1 - STALLED) * history[-1 - PATIENCE]
            if not (gaining & (batch.costs > EXACT)).any():
                break
    return batch


def carried(batch: Candidates, old: WantedPath, new: WantedPath) -> Candidates:
    """With an angle for each place of the same path, thinned less."""
    if new.crank is not None and old.crank is not None:
        return replace(batch, angles=batch.angles[:, :1] + new.crank - old.crank[0])
    if len(new.places) == len(old.places):
        return batch
    known = np.hstack([batch.angles, batch.angles[:, :1] + 2 * np.pi])
    along = np.append(old.along, 1 if old.closed else 2)
    before, share = np.divmod(np.interp(new.along, along, np.arange(len(along))), 1)
    below, above = known[:, before.astype(int)], known[:, before.astype(int) + 1]
    return _slid(_slid(replace(batch, angles=below + share * (above - below)), new), new)


class _Fit:
    def __init__(self, batch: Candidates, path: WantedPath, stage: Stage) -> None:
        self.path, self.poses, self.free = path, stage.poses, batch.family.free
        self.low, self.high = np.array(batch.family.bounds(penalties.toggle(path) + 1e-6))
        misses = squared(_pen(batch, batch.angles) - path.places).mean(axis=1)
        self.firmness = np.sqrt(stage.stiffness * misses.clip(LEAST_COST))[:, None]

    def weights(self, count: int) -> Floats:
        return np.where(np.arange(count) < penalties.SECTORS, penalties.STRAYING, self.firmness)

    def judged(self, batch: Candidates) -> tuple[Candidates, Floats, Floats]:
        """With its costs; then its weighted excesses, and the angles at which they are found."""
        batch = replace(batch, shapes=self._bounded(batch.shapes))
        excess, worst = penalties.survey(batch, self.path, self.poses)
        excess = excess.clip(0) * self.weights(excess.shape[1])
        misses = squared(_pen(batch, batch.angles) - self.path.places).mean(axis=1)
        costs = np.nan_to_num(misses + (excess**2).sum(axis=1), nan=np.inf)
        return replace(batch, costs=costs), excess, worst

    def stepped(
        self, batch: Candidates, excess: Floats, worst: Floats, damping: Floats
    ) -> Candidates:
        path, free, count = self.path, self.free, len(self.path.places)
        pen, tangent, slopes = self._slopes(batch)
        miss, timed = pen - path.places, path.crank is not None
        if timed:  # the angles move as one
            slopes = np.concatenate([slopes, tangent[:, None]], axis=1)
        rows = np.concatenate([slopes, miss[:, None]], axis=1)
        speed = squared(tangent) + 1e-30
        if not timed:  # each angle is eliminated, so that a miss along the curve counts for little
            rows *= (tangent.conj() / np.sqrt(speed))[:, None]
            rows.real *= np.sqrt(damping[:, None] / (speed + damping[:, None]))[:, None]
        flat = np.ascontiguousarray(rows).view(float)
        normal = flat @ flat.transpose(0, 2, 1)
        if (active := excess.any(axis=1)).any():
            pressed = np.zeros((active.sum(), normal.shape[1], excess.shape[1]))
            weights = self.weights(excess.shape[1]) * (excess > 0)
            pressed[:, : free + 6] = self._pressing(batch[active], worst[active])
            pressed *= weights[active, None]
            pressed[:, -1] = excess[active]
            normal[active] += count * pressed @ pressed.transpose(0, 2, 1)
        step = self._solved(batch, normal[:, :-1, :-1], normal[:, :-1, -1], damping)
        predicted = pen + (step[:, None] @ slopes)[:, 0]
        shapes = batch.shapes.copy()
        shapes[:, :free] += step[:, :free]
        if timed:
            angles = batch.angles + step[:, -1:]
        else:
            slide = (tangent.conj() * (path.places - predicted)).real / (speed + damping[:, None])
            angles = _in_order(batch.angles + slide.clip(-0.6, 0.6))
            predicted += tangent * (angles - batch.angles)
        moved = replace(batch, shapes=shapes, angles=angles)
        moved = replace(moved, placings=fitted(*moved.basis(moved.turns(angles)), predicted))
        return moved if timed else _slid(moved, path)

    def _slopes(self, batch: Candidates) -> tuple[Complexes, Complexes, Complexes]:
        """The traced places, and their derivatives by the angle and by each unknown."""
        turns = np.repeat(batch.turns(batch.angles)[None], self.free + 2, axis=0)
        turns[1] *= batch.turns(np.array([NUDGE]))
        nudged = np.repeat(batch.shapes[None], self.free + 2, axis=0)
        nudged[2:, :, : self.free] += NUDGE * np.eye(self.free)[:, None]
        pin, arm = replace(batch, shapes=nudged).basis(turns)
        pens = traced(batch.placings, pin, arm)
        tangent, *slopes = (pens[1:] - pens[0]) * (1 / NUDGE)
        linear = [way * each for each in (np.ones_like(arm[0]), pin[0], arm[0]) for way in (1, 1j)]
        return pens[0], tangent, np.stack([*slopes, *linear], axis=1)

    def _pressing(self, batch: Candidates, worst: Floats) -> Floats:
        """The penalties' derivatives by each unknown: (rows, unknowns, penalties)."""
        nudges = NUDGE * np.eye(self.free + 7, self.free + 6, -1)[:, None]
        shapes = np.repeat(batch.shapes[None], len(nudges), axis=0)
        shapes[..., : self.free] += nudges[..., : self.free]
        placings = batch.placings + nudges[..., self.free :].copy().view(complex)
        nudged = replace(batch, shapes=shapes, placings=placings)
        values = penalties.excesses(nudged, self.path, worst)
        return np.swapaxes(values[1:] - values[:1], 0, 1) / NUDGE

    def _solved(self, batch: Candidates, normal: Floats, slope: Floats, damping: Floats) -> Floats:
        """The damped step. A number that it would take past its bound stops there."""
        free, identity = self.free, np.eye(normal.shape[1])
        normal = np.nan_to_num(normal) * (1 + 1e-13 * identity) + damping[:, None, None] * identity
        slope, numbers = np.nan_to_num(slope), batch.shapes[:, :free]
        step = np.asarray(np.linalg.solve(normal, -slope[..., None])[..., 0], float)
        stopped = np.zeros(step.shape, bool)
        for _ in range(2):
            wanted = numbers + step[:, :free]
            beyond = (wanted < self.low) | (wanted > self.high)
            if not beyond.any():
                break
            stopped[:, :free] |= beyond
            step[:, :free] = wanted.clip(self.low, self.high) - numbers
            held = np.where(stopped[..., None], identity, normal)
            step = np.linalg.solve(held, np.where(stopped, step, -slope)[..., None])[..., 0]
        step[:, :free] = (numbers + step[:, :free]).clip(self.low, self.high) - numbers
        return step

    def _bounded(self, shapes: Floats) -> Floats:
        return np.hstack([shapes[:, : self.free].clip(self.low, self.high), shapes[:, self.free :]])


def _pen(batch: Candidates, angles: Floats) -> Complexes:
    return traced(batch.placings, *batch.basis(batch.turns(angles)))


def _slid(batch: Candidates, path: WantedPath) -> Candidates:
    """With each angle a step nearer to its place's foot on the curve."""
    pen, ahead = np.split(_pen(batch, np.hstack([batch.angles, batch.angles + NUDGE])), 2, axis=1)
    tangent, miss = (ahead - pen) / NUDGE, path.places - pen
    slide = (tangent.conj() * miss).real / (squared(tangent) + np.abs(miss) * 0.3 + 1e-12)
    return replace(batch, angles=_in_order(batch.angles + slide.clip(-0.3, 0.3)))


def _in_order(angles: Floats) -> Floats:
    """Ascending, within one turn."""
    rising: Floats = np.maximum.accumulate(angles, axis=1)
    rising += np.minimum.accumulate(angles[:, ::-1], axis=1)[:, ::-1]
    middle = (rising[:, :1] + rising[:, -1:]) / 4
    return np.clip(rising / 2, middle - np.pi, middle + np.pi)
