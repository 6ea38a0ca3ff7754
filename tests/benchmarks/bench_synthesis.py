"""Recovering the curves of random mechanisms, beside pylinkage. Times are processor time."""

import time
import warnings
from collections import deque
from itertools import count, islice

import numpy as np
from pylinkage.synthesis import path_generation

from linkwork import Mechanism, PathTarget, synthesise
from linkwork.design.synthesis.paths import prepare
from tests.solver.design.curves import four_bar_curve, pairs, rms_miss, six_bar_curve

PEER_POINTS = 4, 5  # it fits no more exactly, so its best is then scored on the whole curve


def ours(places, family):
    """The best design's miss, measured here, and the seconds of the whole search."""
    start = time.process_time()
    best = synthesise(PathTarget(pairs(places)), family=family)[0]
    seconds, path = (
        time.process_time() - start,
        Mechanism(best.document).simulate(steps=3600).path("P"),
    )
    return np.inf if best.faults else rms_miss(places, path), seconds


def is_hard(places):
    """Whether four-bars miss it by 1 %. The first one found settles most curves."""
    target = PathTarget(pairs(places))
    return all(synthesise(target, "mm", "four-bar", limit)[0].miss > 1 for limit in (1e-9, np.inf))


def theirs(places):
    start, solutions = time.process_time(), []
    for points in PEER_POINTS:
        solutions += path_generation(list(pairs(places[:: len(places) // points]))).solutions
    seconds, misses = time.process_time() - start, [np.inf]
    for linkage in solutions:
        try:
            misses.append(rms_miss(places, [complex(*pose[-1]) for pose in linkage.step(361)]))
        except Exception:  # one that does not turn fully
            continue
    return min(misses), seconds


def report(title, results, within):
    misses, seconds = np.array(results).T
    print(
        f"{title}: {(misses <= within).sum()} of {len(misses)} within {within} %, "
        f"median miss {np.median(misses):.2g} %, in {np.median(seconds):.2f} s each "
        f"(the slowest in {seconds.max():.2f} s)",
        flush=True,
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    start = time.process_time()
    deque(prepare(), 0)
    print(f"The atlases, drawn once: {time.process_time() - start:.2f} s")
    curves = (six_bar_curve(seed) for seed in count())
    hard = list(islice(filter(is_hard, curves), 20))
    for family, targets, within in (
        ("four-bar", [four_bar_curve(seed) for seed in range(30)], 0.01),
        ("six-bar", hard, 0.1),
    ):
        report(f"{family} curves", [ours(places, family) for places in targets], within)
        report("  pylinkage", [theirs(places) for places in targets], within)
