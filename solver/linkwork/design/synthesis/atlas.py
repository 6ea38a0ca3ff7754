"""First guesses at a path, from the curves of many random mechanisms.

An atlas needs no target, so each is drawn once, from its seed, when it is first asked for.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.cancellation import checkpoint
from linkwork.design.synthesis.candidates import Candidates, squared
from linkwork.design.synthesis.families import DRAWN_TOGGLE, Family
from linkwork.design.synthesis.wanted_path import WantedPath

PAGE = 2_000  # entries, at most
PENS = 4  # tracing points on each mechanism
POSES = 40
HARMONICS = np.array([*range(-7, 0), *range(1, 8)])
CLOSED_PLACES, OPEN_PLACES, SHIFTS = 32, 14, 48
SINGLE: Any = np.complex64  # which halves an atlas
WAYS = np.array([[1.0, 1, -1, -1], [1, -1, 1, -1]])  # flips and senses


class Page(NamedTuple):
    """Each entry's shape, tracing point on its link, first and last crank angle, and signature.

    A signature has length 1. A closed curve's is its harmonics by arc length, and an open one's is
    places evenly along it.
    """

    shapes: Floats
    pens: Complexes
    windows: Floats
    signatures: Complexes


def seeds(family: Family, path: WantedPath, pages: range, count: int) -> Candidates:
    """The `count` entries on some pages that are most like a path, placed on it."""
    if path.crank is not None:
        return _timed(family, path, pages, count)
    shapes, pens, windows, signatures = map(
        np.concatenate, zip(*(page(family, path.closed, each) for each in pages), strict=True)
    )
    wanted = _wanted(path)
    if path.closed:  # no shift can match better than the harmonics' sizes do
        bounds = (np.abs(signatures) @ np.abs(wanted[:, ::SHIFTS])).max(axis=1)
        rows = np.argsort(-bounds, kind="stable")[: 12 * count]
    else:
        rows = np.arange(len(shapes))
    checkpoint()
    likeness = np.abs(signatures[rows] @ wanted.conj())
    chosen = np.argsort(-likeness.max(axis=1), kind="stable")[:count]
    rows = rows[chosen]
    way, shift = np.divmod(likeness[chosen].argmax(axis=1), wanted.shape[1] // 4)
    senses = WAYS[1, way, None]
    if path.closed:
        along = shift[:, None] / SHIFTS + senses * path.along
    else:
        along = np.where(senses > 0, path.along, 1 - path.along)
    grid = _across(windows[rows])
    pin, far, *_ = family.pose(shapes[rows].T[..., None], np.exp(1j * grid))
    laps = np.floor(along) * path.closed
    angles = _read(_progress(pin + pens[rows, None] * (far - pin)), grid, along - laps)
    angles = senses * (angles + 2 * np.pi * laps)
    return Candidates.seeded(family, shapes[rows], WAYS[:, way], angles, path.places)


@cache
def page(family: Family, closed: bool, number: int) -> Page:
    checkpoint()
    rng = np.random.default_rng(number)
    shapes = family.random(rng, PAGE // PENS * (4 if family.rocks else 1)).T
    start, span = rng.uniform(0, 2 * np.pi, len(shapes)), rng.uniform(0.8, 6, len(shapes))
    windows = np.tile([0, 2 * np.pi], (len(shapes), 1)) if closed else np.c_[start, start + span]
    grid = _across(windows[: 1 if closed else None])
    pin, far, _, cosine = family.pose(shapes.T[..., None], np.exp(1j * grid))
    rows = np.arange(len(shapes))
    if family.rocks and cosine is not None:
        rows = rows[np.abs(cosine).max(axis=1) < np.cos(DRAWN_TOGGLE)]
    rows = np.repeat(rows, PENS)[:PAGE]
    pens = 0.5 + rng.normal(0, 0.9, 2 * len(rows)).view(complex)
    curves = pin[rows] + pens[:, None] * (far - pin)[rows]
    signatures = _signatures(_read(_progress(curves), curves, _even(closed)), closed)
    return Page(shapes[rows], pens, windows[rows], signatures)


def _wanted(path: WantedPath) -> Complexes:
    """A path's signature in each of the `WAYS`, and at each shift: (terms, ways × shifts)."""
    even = _even(path.closed)
    places = path.at(np.array([even, 1 - even]))
    signatures = _signatures(np.vstack([places, places.conj()]), path.closed).T
    if not path.closed:
        return signatures
    shifts = np.exp(-2j * np.pi * np.outer(HARMONICS, np.arange(SHIFTS)) / SHIFTS)
    return (signatures[:, :, None] * shifts[:, None]).reshape(len(shifts), -1).astype(SINGLE)


def _timed(family: Family, path: WantedPath, pages: range, count: int) -> Candidates:
    """With the timing given, any shape can be tried on the path itself."""
    assert path.crank is not None
    rng, best = np.random.default_rng(pages.start), []
    for number in pages:
        checkpoint()
        shapes = page(family, not family.rocks, number).shapes
        ways = WAYS[:, rng.integers(4, size=len(shapes))]
        angles = rng.uniform(0, 2 * np.pi, (len(shapes), 1)) + path.crank
        tried = Candidates.seeded(family, shapes, ways, angles, path.places)
        too_long = np.abs(tried.placings[:, 1:]).max(axis=1) / path.limits.longest
        best.append(
            tried[np.argsort(tried.costs * too_long.clip(1) ** 2)[: -(-count // len(pages))]]
        )
    shapes, flips, senses, angles = (
        np.concatenate([getattr(each, key) for each in best])
        for key in ("shapes", "flips", "senses", "angles")
    )
    return Candidates.seeded(family, shapes, np.array([flips, senses]), angles, path.places)


def _across(windows: Floats) -> Floats:
    return np.linspace(windows[:, 0], windows[:, 1], POSES + 1, axis=1)


def _even(closed: bool) -> Floats:
    return np.linspace(0, 1, CLOSED_PLACES if closed else OPEN_PLACES, endpoint=not closed)


def _signatures(places: Complexes, closed: bool) -> Complexes:
    terms = np.fft.fft(places)[:, HARMONICS] if closed else places - places.mean(1, keepdims=True)
    sizes = np.sqrt(squared(terms).sum(axis=1, keepdims=True))
    return np.asarray(terms * (1 / (sizes + 1e-30)), SINGLE)


def _progress(curves: Complexes) -> Floats:
    """The share of each curve's length that is done at each of its samples."""
    lengths = np.zeros(curves.shape)
    np.cumsum(np.abs(np.diff(curves)) + 1e-12, axis=1, out=lengths[:, 1:])
    return lengths / lengths[:, -1:]


def _read(progress: Floats, values: Floats | Complexes, along: Floats) -> Any:
    """Each row of `values` at shares `along` its curve. Set end to end, they are one table."""
    starts = 2 * np.arange(len(values))[:, None]
    return np.interp(along + starts, (progress + starts).ravel(), values.ravel())
