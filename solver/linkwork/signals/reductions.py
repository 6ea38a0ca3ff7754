"""Numbers from a signal, found between its samples: extremes, means and crossings.

Each gives one for every design. It is NaN where the signal has no value for a while.
"""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import polynomial

from linkwork.arrays import Flags, Floats, Indices
from linkwork.signals import panels
from linkwork.signals.panels import NEAR, PLACES, SPLIT, STEPS, Level, Signal

MOST = 2_000  # panels of one design that are split at a time
SUSPECTS = 40  # more that are split for being rough, in case they hide a spike
VOID = 1e-5  # of the duration: a shorter gap in the values is a singular pose

_CLOSE = np.linspace(-1, 1, 4 * STEPS + 1)
_ON_CURVE = polynomial.polyvander(_CLOSE, STEPS) @ panels.series(np.eye(STEPS + 1))
_MEAN = (np.arange(1, STEPS + 2) % 2 / np.arange(1, STEPS + 2)) @ panels.series(np.eye(STEPS + 1))

quietly = np.errstate(all="ignore")


class Crossings(NamedTuple):
    """In order of design, and then of time."""

    rows: Indices
    times: Floats
    rising: Flags


@quietly
def greatest(signal: Signal, condition: Signal | None = None) -> Floats:
    """While a condition is not zero, if one is given. Infinite where it grows without bound."""
    level, designs = signal.first, signal.designs
    best, seen = np.full((2, designs), -np.inf)
    void, (wild, cut) = np.zeros(designs), np.zeros((2, designs), bool)
    history = []  # of the highest sample, or in a rough panel the second: one may hit a pole
    while True:
        rows, values = level.spans.rows, level.values
        whole, hidden = np.ones(len(rows), bool), np.zeros(len(rows), bool)
        reach = np.fmax.reduce(values) + level.slack + 2 * level.rough * ~level.smooth
        if condition:
            holds, hidden = condition.read(level.spans)
            values = np.where(holds == 0, -np.inf, values + 0 * holds)
            whole = (holds != 0).all(axis=0) & ~hidden
        settled, top = level.settled & whole, np.fmax.reduce(values)
        second, doubtful = np.fmax(top, -np.inf), np.flatnonzero(~level.smooth)
        if len(doubtful):
            own = values[:, doubtful]
            second[doubtful] = np.sort(np.where(np.isfinite(own), own, -np.inf), axis=0)[-2]
        np.maximum.at(seen, rows, second)
        history.append(seen.copy())
        matters = reach >= seen[rows]
        if len(peaks := np.flatnonzero(level.smooth & whole & matters & ~np.isnan(top))):
            np.maximum.at(best, rows[peaks], _peaks(level.values[:, peaks]))
        np.add.at(void, rows[np.isnan(top)], level.spans.width)
        wild[rows[settled & matters & (level.rough > 1e-3 * level.sizes)]] = True
        unsure = ~settled & ((top > -np.inf) | hidden) & (void[rows] <= VOID * signal.duration)
        chosen = _foremost(unsure & matters, reach, MOST * designs)
        if designs == 1 and signal.tolerance < 1e-7:
            chosen = np.r_[
                chosen, _foremost(unsure & ~matters & ~level.smooth, level.rough, SUSPECTS)
            ]
        if not len(chosen):
            break
        if level.spans.depth == signal.deepest:
            highest = chosen[top[chosen] >= seen[rows[chosen]] - 1e-2 * np.abs(seen[rows[chosen]])]
            wild[rows[highest]] = True
            cut[rows[highest[np.isnan(level.values[:, highest]).any(axis=0)]]] = True
            ends = chosen[top[chosen] - second[chosen] <= 1e-3 * level.sizes[chosen]]
            np.maximum.at(best, rows[ends], top[ends])
            break
        level = signal.finer(level, chosen)
    best = np.maximum(best, seen)
    if wild.any():
        best[wild & _still_growing(np.array(history), signal.usual, cut)] = np.inf
    return np.where((void > VOID * signal.duration) | (best == -np.inf), np.nan, best)


def _foremost(among: Flags, merit: Floats, most: int) -> Indices:
    found = np.flatnonzero(among)
    return found if len(found) <= most else np.sort(found[np.argsort(-merit[found])[:most]])


def _peaks(values: Floats) -> Floats:
    """The greatest value of each panel's polynomial."""
    coefficients = panels.series(values)
    rates = panels.with_derived(panels.derived(coefficients))
    start = place = _CLOSE[(_ON_CURVE @ (values - values[4])).argmax(axis=0)]
    reach = _CLOSE[1] - _CLOSE[0]
    low, high = np.maximum(start - reach, -1), np.minimum(start + reach, 1)
    for _ in range(2):
        slope, bend = panels.value(rates, place)
        place = (place + slope / np.maximum(-bend, 1e-300)).clip(low, high)
    found: Floats = panels.value(coefficients, np.array([start, place])).max(axis=0)
    # What is only rounding above a sample must not spoil a round number.
    top = values.max(axis=0)
    return np.asarray(np.where(found - top > 1e-11 * np.ptp(values, axis=0), found, top))


def _still_growing(history: Floats, usual: Floats, cut: Flags) -> Flags:
    """Whether the highest values (depths, designs) gained no less at the end than before.

    The values may have been `cut` off near the top, as a lock's rates are. Then any depth tells.
    """
    far, middle, near = history[:-4], history[2:-2], history[4:]
    grows = near - middle > np.maximum((middle - far) / 2, 1e-3 * (usual + 1e-3 * np.abs(near)))
    return np.asarray(grows[-1:].any(axis=0) | (cut & grows.any(axis=0)))


@quietly
def mean(signal: Signal) -> tuple[Floats, Flags]:
    """Over time; and which designs were so rough somewhere that they might have a pole."""
    level, (total, void) = signal.first, np.zeros((2, signal.designs))
    steep = np.zeros(signal.designs, bool)
    while True:
        rows, share = level.spans.rows, level.spans.width / signal.duration
        np.add.at(void, rows[level.void], share)
        error = level.rough * share / level.sizes
        unsure = ~level.settled & ~level.void & (void[rows] <= VOID)
        unsure &= ~(error <= signal.tolerance * min(10, 1e3 * share * len(rows) / signal.designs))
        steep[rows[unsure]] |= level.spans.depth >= 2
        last = level.spans.depth == signal.deepest
        chosen = _foremost(unsure & (not last), error, MOST * signal.designs)
        means = _MEAN @ level.values
        means[chosen] = 0.0
        total += share * np.bincount(rows, np.where(np.isfinite(means), means, 0), signal.designs)
        if not len(chosen):
            return np.where(void > VOID, np.nan, total), steep
        level = signal.finer(level, chosen)


@quietly
def values_at(signal: Signal, rows: Indices, times: Floats, deepest: int | None = None) -> Floats:
    """Of each of these designs at its own time. NaN outside the signal's times."""
    found, level = np.full(len(rows), np.nan), signal.first
    count, slack = len(signal.times) // STEPS, 1e-12 * signal.duration
    asked = np.flatnonzero((times >= signal.times[0] - slack) & (times <= signal.times[-1] + slack))
    firsts = rows[asked] * count  # of the panels that each time lies among
    while len(asked):
        spans = level.spans
        steps = (times[asked] - spans.starts[firsts]) / spans.width
        own = firsts + (steps + 1e-9).astype(int).clip(0, count - 1)
        places = (2 * (times[asked] - spans.starts[own]) / spans.width - 1).clip(-1, 1)
        nearest = np.rint((places + 1) * STEPS / 2).astype(int)
        on_sample = np.abs(places - PLACES[nearest]) < 1e-11
        between = panels.value(panels.series(level.values[:, own]), places)
        found[asked] = np.where(level.smooth[own] & ~on_sample, between, level.values[nearest, own])
        unsure = ~(level.settled[own] | level.void[own])
        if not unsure.any() or spans.depth == (signal.deepest if deepest is None else deepest):
            break
        chosen, order = np.unique(own[unsure], return_inverse=True)
        level, asked, firsts, count = (
            signal.finer(level, chosen),
            asked[unsure],
            order * SPLIT,
            SPLIT,
        )
    return found


@quietly
def crossings(signal: Signal, levels: Floats) -> Crossings:
    """Where each design passes from one side of its level to the other."""
    level, pieces = signal.first, []
    while True:
        rows, values = level.spans.rows, level.values
        slack, wanted = level.slack + 2 * level.rough * ~level.smooth, levels[rows]
        slack += NEAR * level.sizes
        near = (np.fmin.reduce(values) - slack <= wanted) & (
            wanted <= np.fmax.reduce(values) + slack
        )
        unsure = near & ~level.settled
        unsure[near] |= panels.grazes(values[:, near] - wanted[near], level.sizes[near])
        unsure &= level.spans.depth < signal.deepest
        chosen = _foremost(unsure, -level.spans.starts, MOST * signal.designs)
        near[chosen] = False
        if near.any() or not len(chosen):
            pieces.append(_sides(level, np.flatnonzero(near), wanted))
        if not len(chosen):
            break
        level = signal.finer(level, chosen)
    rows, starts, sides, roots = (np.concatenate(e, axis=-1) for e in zip(*pieces, strict=True))
    order = np.lexsort((starts, rows))
    flat = rows[order].repeat(len(_CLOSE)), sides[:, order].T.ravel(), roots[:, order].T.ravel()
    return _passes(signal, levels, *flat)


def _sides(level: Level, chosen: Indices, wanted: Floats) -> tuple[Indices, Floats, Floats, Floats]:
    """Some panels' rows and starts; which side of the level they are on at close places; and when
    they meet it, if they do so before the next of those places.
    """
    values, smooth, spans = (
        level.values[:, chosen] - wanted[chosen],
        level.smooth[chosen],
        level.spans,
    )
    steps = values[np.rint((_CLOSE + 1) * STEPS / 2).astype(int)]
    close = np.where(smooth, _ON_CURVE @ values, steps)
    sides = np.sign(close) * (np.abs(close) > NEAR * level.sizes[chosen])
    places = np.broadcast_to(_CLOSE[:, None], close.shape).copy()
    at, own = np.nonzero((sides[:-1] != 0) & (sides[:-1] != sides[1:]) & smooth)
    low, high, coefficients = _CLOSE[at], _CLOSE[at + 1], panels.series(values[:, own])
    place = low + (high - low) * close[at, own] / (close[at, own] - close[at + 1, own])
    both, high = panels.with_derived(coefficients), high + (high - low) * 1e-3
    for _ in range(3):
        step = np.divide(*panels.value(both, place))
        place = (place - np.where(np.isnan(step), 0.0, step)).clip(low, high)
    places[at, own] = place
    starts = spans.starts[chosen]
    return spans.rows[chosen], starts, sides, starts + (places + 1) * (spans.width / 2)


def _passes(
    signal: Signal, levels: Floats, rows: Indices, sides: Floats, roots: Floats
) -> Crossings:
    """From each design's sides in the order of time, which are 0 on the level."""
    rows, roots, sides = (each[sides != 0] for each in (rows, roots, sides))
    passes = np.flatnonzero((rows[:-1] == rows[1:]) & (sides[:-1] * sides[1:] < 0))
    found = [(rows[passes], roots[passes], sides[passes] < 0)]
    if signal.closes and len(rows):  # it may pass the level just as it comes round
        first, count = signal.first, len(signal.times) // STEPS
        own, firsts = np.unique(rows, return_index=True)
        leaves, arrives = sides[firsts], sides[np.r_[firsts[1:], len(rows)] - 1]
        starts, ends = (
            np.abs(first.values[end, panel] - levels[own]) <= NEAR * first.sizes[panel]
            for end, panel in ((0, own * count), (-1, (own + 1) * count - 1))
        )
        for there, time, side in (
            (starts & ~(ends & (leaves == arrives)), signal.times[0], leaves),
            (ends & ~starts, signal.times[-1], -arrives),
        ):
            found.append((own[there], np.full(there.sum(), time), side[there] > 0))
    rows, times, rising = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((times, rows))
    return Crossings(
        rows[order], times[order].clip(signal.times[0], signal.times[-1]), rising[order]
    )
