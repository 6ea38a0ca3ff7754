"""Labels are checked against the parts with exact geometry, at times that were not planned."""

import json
import tracemalloc
from itertools import combinations

import numpy as np
import pytest
import shapely
from msgspec.structs import replace
from PySide6.QtGui import QFontMetricsF

from linkwork import Sketch
from linkwork.formats import native
from linkwork_app.linkage.view import sizes
from linkwork_app.linkage.view.label_placement import Obstacles, _near
from linkwork_app.scene.look import font
from tests.app.linkage.view.samples import fitted, scene_of
from tests.benchmarks.workloads import walker

FRAMES = 181
NAMES = ["four-bar", "jansen", "pinwheel-triad", "peaucellier", "klann", "double-butterfly"]


def frames(name):
    """For each frame: the box of each label's letters, and the edges of links and the pins."""
    scene = scene_of(name)
    viewport, document = fitted(scene), scene.document
    labels, size = scene.planned_labels(viewport.scale), sizes.shrink(document, viewport.scale)
    metrics = QFontMetricsF(font(12, bold=True))
    halves = np.array([complex(metrics.horizontalAdvance(n) / 2, 4.5) for n in labels.names])
    motion = scene.mechanism.at(np.linspace(0, scene.timeline.end, FRAMES))
    for time, pose in zip(motion.times, viewport.to_pixels(motion.paths).T, strict=True):
        at = {name: (z.real, z.imag) for name, z in zip(document.points, pose, strict=True)}
        hulls = [
            shapely.MultiPoint([at[point] for point in link.points]).convex_hull
            for link in document.links.values()
            if link.outline == "hull"
        ]
        edges = [hull.exterior if hull.area > 1 else hull for hull in hulls]
        parts = shapely.union_all(shapely.buffer(edges, sizes.BAR * size))
        low, high = pose + labels.at(time) - halves, pose + labels.at(time) + halves
        yield shapely.box(low.real, low.imag, high.real, high.imag), parts, labels.at(time)


@pytest.mark.parametrize("name", NAMES)
def test_labels_keep_off_the_links_and_each_other_and_never_hop(qapp, name):
    covered, clashes, offsets = [], [], []
    for boxes, parts, offset in frames(name):
        covered.append(shapely.area(shapely.intersection(boxes, parts)) > 0.1 * shapely.area(boxes))
        clashes += [one.intersects(other) for one, other in combinations(boxes, 2)]
        offsets.append(offset)
    moves = np.abs(np.diff(offsets, axis=0))
    assert not covered[0].any()
    # Links that turn right past each other leave no gap for a label to stay in.
    assert np.mean(covered) < 0.05 and np.mean(clashes) < 0.002
    assert moves.max() < 8 and np.abs(offsets[0] - offsets[-1]).max() < 1e-6


@pytest.mark.parametrize("zoom", [1, 1e3, 1e6])
def test_the_grid_finds_the_same_obstacles_as_trying_every_one(zoom):
    random = np.random.default_rng(3)
    starts, ends = zoom * (random.uniform(-400, 400, (2, 25, 4, 2)) @ [1, 1j])
    places = starts + random.random((25, 4)) * (ends - starts) + random.uniform(-60, 60, (25, 4))
    near = _near(places, np.full(25, 50.0), Obstacles(starts, ends, np.full(25, 9.0), np.ones(25)))
    lines = shapely.linestrings(np.stack([starts, ends], axis=-1)[..., None].view(float))
    gaps = shapely.distance(shapely.points(places.real, places.imag)[..., None], lines.T)
    assert sorted(near.T.tolist()) == np.argwhere(gaps < 59).tolist()


def test_a_crowd_of_labels_takes_little_memory_and_is_thinned_out(qapp):
    scene = scene_of(native.loads(json.dumps(walker(60)).encode()))
    tracemalloc.start()
    labels = scene.planned_labels(4.0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(labels.names), peak < 60e6) == (362, True)
    centres = scene.motion.paths[:, 0].conj() * 4 + labels.at(0)
    gaps = (shown := centres[np.isfinite(centres)])[:, None] - shown
    assert len(shown) > 30
    assert ((abs(gaps.real) < 10) & (abs(gaps.imag) < 8)).sum() == len(shown)


def test_labels_give_way_when_the_drawing_is_too_small_for_them(qapp):
    scene = scene_of("jansen")
    assert scene.planned_labels(4.0).names == list(scene.document.points)
    assert scene.planned_labels(0.3).names == []


def test_a_label_makes_room_for_a_note(qapp):
    plain = scene_of("four-bar")
    scale = fitted(plain).scale
    index = list(plain.document.points).index("D")
    before = plain.planned_labels(scale).at(0)[index]
    start = plain.document.at("D") + (before - 20 + 9j).conjugate() / scale
    note = Sketch(((start.real, start.imag),), label="a note")
    noted = scene_of(replace(plain.document, sketches=(note,)))
    assert abs(noted.planned_labels(scale).at(0)[index] - before) > 12
