"""A wanted path as the search sees it: checked, thinned, centred, and of diagonal 1."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from linkwork import limits
from linkwork.analysis.misses import miss, timing
from linkwork.arrays import Complexes, Floats
from linkwork.design.synthesis.designs import area
from linkwork.errors import LinkworkError
from linkwork.geometry.strokes import (
    diagonal,
    first_lap,
    lengths,
    line_through,
    smoothed,
    without_repeats,
)
from linkwork.model.parts.targets import Limits, PathTarget

FEWEST = 3
MOST = 400  # places that are fitted as they are
SMOOTHED = 36  # places that stand for more than those
CORRIDOR = 0.02  # of the diagonal, that the curve may always be from the line between two places


@dataclass(frozen=True, eq=False)
class WantedPath:
    """A place z of the path is at `centre` + `size` × z in the document.

    `along` ascends with the places, from 0 to 1 where the path ends or closes. `crank` is their
    timing in radians, if that is prescribed. `shake` is the miss that smoothing has left, in per
    cent, which no mechanism can do much better than. The joints must keep above `floor`.
    """

    places: Complexes
    along: Floats
    crank: Floats | None
    closed: bool
    limits: Limits
    centre: complex
    size: float
    shake: float
    floor: float

    @classmethod
    def of(cls, target: PathTarget) -> "WantedPath":
        """Raises if there is too little of a path to follow."""
        places = target.places
        limits.require_at_most(len(places), limits.TARGET_PLACES, "points")
        _require_a_path(places)
        centre, size, closed, crank = complex(places.mean()), diagonal(places), target.closed, None
        if target.crank:
            places, crank = _timed(places, timing(target))
            closed &= 2 * np.pi - crank[-1] <= 1.5 * np.diff(crank).max()
        else:
            places = without_repeats(first_lap(places), closed)
            places = smoothed(places, closed, SMOOTHED) if len(places) > MOST else places
        along = lengths(places, closed)
        along = along[: len(places)] / along[-1]
        many = len(target.through) > MOST >= len(places) > 2
        shake = miss(target.places, line_through(tuple(places), closed, True)) if many else 0.0
        local, floor = (places - centre) / size, (target.floor - centre.imag) / size
        return cls(local, along, crank, closed, target.limits, centre, size, shake, floor)

    def thinned(self, count: int) -> "WantedPath":
        """With at most so many of its places, evenly by their order."""
        if count >= len(self.places):
            return self
        last = len(self.places) - (not self.closed)
        kept = np.linspace(0, last, count, endpoint=not self.closed).round().astype(int)
        crank = None if self.crank is None else self.crank[kept]
        return replace(self, places=self.places[kept], along=self.along[kept], crank=crank)

    def at(self, along: Floats) -> Complexes:
        """The places so far along its straight stretches."""
        return np.interp(along, self.along, self.places, period=1 if self.closed else None)

    @cached_property
    def stretches(self) -> Complexes:
        """From each place to the next."""
        return np.roll(self.places, -1) - self.places + 1e-12

    @cached_property
    def corridor(self) -> Floats:
        """How far the curve may be from each stretch. Nothing holds it beyond an open end."""
        spans = np.abs(self.stretches)
        usual = spans[: None if self.closed else -1].mean()
        corridor: Floats = np.maximum(
            (0.5 if self.crank is None else 1) * np.maximum(spans, usual), CORRIDOR
        )
        corridor[-1] += 0 if self.closed else 1e6
        return corridor

    @cached_property
    def regions(self) -> dict[str, list[Complexes]]:
        """By rule, the closed outlines of all of its regions together."""
        outlines = {}
        for rule in {region.rule for region in self.limits.regions}:
            whole = area(self.limits, rule).simplify(1e-3 * self.size)
            rings = shapely.get_rings(shapely.get_parts(whole))
            corners = (shapely.get_coordinates(ring) @ [1, 1j] for ring in rings)
            outlines[rule] = [(each - self.centre) / self.size for each in corners]
        return {rule: rings for rule, rings in outlines.items() if rings}


def _require_a_path(places: Complexes) -> None:
    size, different = diagonal(places), len(np.unique(places))
    if len(places) > 1 and size <= max(1e-9 * np.abs(places).max(), 1e-12):
        raise LinkworkError(
            f"All {len(places)} points of the path are on one spot: spread them out."
        )
    if different < FEWEST:
        has = f"only {different} point{'s' * (different != 1)}"
        has += ", since the others repeat them" * (different < len(places))
        raise LinkworkError(f"The path has {has}: give it {FEWEST} or more.")


def _timed(places: Complexes, degrees: Floats) -> tuple[Complexes, Floats]:
    """In the order of their crank angles, which become radians from the first, within one turn."""
    turned, firsts, groups = np.unique(degrees.round(9) % 360, True, True)
    for clash in np.flatnonzero(
        np.abs(places - places[firsts][groups]) > CORRIDOR * diagonal(places)
    ):
        raise LinkworkError(
            f"Points {firsts[groups[clash]] + 1} and {clash + 1} are in different places with the "
            f"crank in the same position: change one of their angles."
        )
    if len(turned) < FEWEST:
        raise LinkworkError(f"The path needs {FEWEST} or more different crank angles.")
    runs = np.array_split(firsts, SMOOTHED) if len(firsts) > MOST else firsts[:, None]
    angles = np.array_split(np.radians(turned), len(runs))
    return np.array([places[run].mean() for run in runs]), np.array([a.mean() for a in angles])
