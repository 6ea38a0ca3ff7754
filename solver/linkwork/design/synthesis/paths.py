"""Mechanisms that trace a path: guessed from an atlas, polished, and run by the full solver.

The work is counted in steps and never in seconds, so a target always has the same answer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

import msgspec
import numpy as np

from linkwork.design.synthesis import atlas
from linkwork.design.synthesis.building import built
from linkwork.design.synthesis.candidates import Candidates
from linkwork.design.synthesis.designs import Design
from linkwork.design.synthesis.families import (
    FOUR_BAR,
    GEARED,
    ROCKING,
    SLIDER_CRANK,
    STEPHENSON,
    WATT,
    Family,
)
from linkwork.design.synthesis.polish import Stage, carried, polished
from linkwork.design.synthesis.wanted_path import MOST, WantedPath
from linkwork.model.linkage import Units
from linkwork.model.parts.targets import Limits, PathTarget

FAMILIES = {
    "four-bar": (FOUR_BAR, ROCKING),
    "slider-crank": (SLIDER_CRANK,),
    "geared-five-bar": (GEARED,),
    "six-bar": (STEPHENSON, WATT),
}
GRAIN = 0.15  # of the diagonal: candidates whose joints are all this near are one
EXACT = 0.005  # per cent: a miss that no further round tries to better
UNSEEN = 0.05  # per cent: one that the costliest rounds do not
SHAKY = 1.05  # times a hand's shake: a miss that is nothing but that
CHOOSY = 6  # times as many seeds under the user's own limits, which the atlas knows nothing of
GLANCE = 16  # poses in which a seed is held against the limits
COMPACT = 1.5  # diagonals: the longest link in a round that looks for small mechanisms


class Round(NamedTuple):
    """One search of a family: from some `pages` of its atlas, `seeds` entries enter the `stages`.

    It keeps its links within `longest` diagonals, even if the limits allow more. It is skipped
    once a design with no fault misses by less than `enough` per cent.
    """

    family: Family
    pages: range
    seeds: int
    stages: Sequence[Stage]
    longest: float = Limits().longest
    enough: float = 0.0


SMALL = (Stage(48, 8, 20, 32, 3), Stage(14, 16, 40, 48, 300), Stage(4, 50, MOST, 192, 3e4))
MEDIUM = (
    Stage(160, 6, 16, 24, 3),
    Stage(40, 12, 32, 32, 30),
    Stage(10, 24, 40, 64, 1e3),
    Stage(3, 60, MOST, 192, 3e4),
)
LARGE = (
    Stage(240, 7, 20, 32, 3),
    Stage(60, 14, 40, 48, 30),
    Stage(14, 30, 40, 96, 1e3),
    Stage(4, 80, MOST, 192, 3e4),
)
FIRST = (
    Round(FOUR_BAR, range(5), 300, SMALL),
    Round(ROCKING, range(5), 300, SMALL),
    Round(SLIDER_CRANK, range(2), 100, SMALL[1:]),
    Round(GEARED, range(10), 400, SMALL),
    Round(STEPHENSON, range(25), 600, MEDIUM),
    Round(WATT, range(25), 600, MEDIUM),
)
FURTHER = (
    *(each._replace(stages=SMALL, longest=COMPACT, enough=EXACT) for each in FIRST),
    Round(FOUR_BAR, range(5, 10), 1000, MEDIUM, np.inf, EXACT),
    Round(ROCKING, range(5, 10), 1000, MEDIUM, np.inf, EXACT),
    Round(SLIDER_CRANK, range(2, 4), 300, SMALL, np.inf, EXACT),
    Round(GEARED, range(10, 25), 800, MEDIUM, np.inf, UNSEEN),
    Round(STEPHENSON, range(25, 50), 800, LARGE, np.inf, UNSEEN),
    Round(WATT, range(25, 50), 800, LARGE, np.inf, UNSEEN),
)
LENIENT = [stage._replace(stiffness=0.3) for stage in SMALL]  # which hardly feel the limits
NEAREST = tuple(each._replace(stages=LENIENT, enough=np.inf) for each in FIRST)


def from_path(target: PathTarget, units: Units, family: str | None = None) -> Iterator[Design]:
    """Designs as they are found, of one of the `FAMILIES` or of all."""
    path, least = WantedPath.of(target), np.inf
    may_rock = target.limits.full_turn is False and not path.closed
    for plan in (*FIRST, *FURTHER, *NEAREST):
        wanted = not family or plan.family in FAMILIES[family]
        wanted &= may_rock or not plan.family.rocks
        wanted &= plan.longest > COMPACT or not target.limits.regions  # which are tight enough
        if wanted and least >= plan.enough + SHAKY * path.shake * bool(plan.enough):
            best = _best_of(plan, path)
            for row in range(len(best)):
                for design in built(best[row : row + 1], path, target, units):
                    least = least if design.faults else min(least, design.miss)
                    yield design


def prepare() -> Iterator[None]:
    """Do, in short steps, what the first search for a closed path would wait for."""
    import_module("scipy.spatial")
    for plan in FIRST:
        for number in () if plan.family.rocks else plan.pages:
            atlas.page(plan.family, True, number)
            yield


def _best_of(plan: Round, path: WantedPath) -> Candidates:
    seeds = plan.seeds * (1 if path.limits == Limits() and np.isinf(path.floor) else CHOOSY)
    longest = min(path.limits.longest, plan.longest)
    path = replace(path, limits=msgspec.structs.replace(path.limits, longest=longest))
    coarse = path.thinned(plan.stages[0].places)
    with np.errstate(all="ignore"):  # a wild candidate costs infinity, and is dropped
        batch = atlas.seeds(plan.family, coarse, plan.pages, seeds)
        batch = polished(batch, coarse, plan.stages[0]._replace(steps=0, poses=GLANCE))
        for stage in plan.stages:
            finer = path.thinned(stage.places)
            batch = carried(batch.distinct(stage.candidates, GRAIN), coarse, finer)
            batch, coarse = polished(batch, finer, stage), finer
        return batch[np.isfinite(batch.costs)].distinct(len(batch), GRAIN)
