"""The plainer picture of a drag still says the same."""

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtGui import QImage, QPainter

from linkwork import Link, Linkage, Point, Rotary, Slider, load
from linkwork_app.linkage.overlay import Overlay
from linkwork_app.linkage.view.pose_painter import CROWD
from linkwork_app.linkage.view.scenes import unsolved_scene
from linkwork_app.scene.look import Look
from linkwork_app.scene.viewport import Viewport
from linkwork_resources import example
from tests.app.linkage.view.samples import fitted, painted, scene_of

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.mark.parametrize("name", ["B", "<b>B</b>", "Żuraw 2", "关节 B", "مفصل"])
def test_a_name_is_written_as_at_rest(name):
    scene = unsolved_scene(Linkage("mm", points={name: Point((0.0, 0.0))}))

    def words(draft):
        plain = painted(scene, draft=draft, labels=False, grid=False)
        return painted(scene, draft=draft, grid=False) - plain

    assert words(False).any()
    assert np.array_equal(words(True), words(False))


def test_a_crowd_keeps_every_side_and_every_lone_point():
    document = load(example("jansen"))
    points, links = {"lone": Point((0.0, 60.0))}, {}
    for copy in range(CROWD // len(document.links) + 1):
        points |= {
            f"{name}{copy}": Point((point.at[0] + 130 * copy, point.at[1]))
            for name, point in document.points.items()
        }
        links |= {
            f"{name}{copy}": Link(tuple(f"{each}{copy}" for each in link.points))
            for name, link in document.links.items()
        }
    crowd = replace(Linkage("mm"), points=points, links=links)
    scene = scene_of(crowd)
    ink = (painted(scene, draft=True, grid=False) < 250).any(axis=2)

    def is_marked(place):
        pixel = fitted(scene).to_pixels(place)
        x, y = int(pixel.real), int(pixel.imag)
        return ink[y - 1 : y + 2, x - 1 : x + 2].any()

    for link in links.values():
        corners = np.array([crowd.at(name) for name in link.points])
        assert all(map(is_marked, (corners + np.roll(corners, 1)) / 2))
    assert is_marked(crowd.at("lone") + 4 / fitted(scene).scale)
    assert ink.sum() < 0.4 * (painted(scene, grid=False) < 250).any(axis=2).sum()


@pytest.mark.parametrize(
    ("outline", "marked", "clear"),
    [
        ("hull", [50, 50j, 100 + 50j, 50 + 100j], [25 + 25j, 75 + 25j]),
        ("polyline", [25 + 25j, 75 + 25j, 50 + 100j], [50, 50j, 10 + 15j]),
    ],
)
def test_a_crowd_keeps_the_shape_of_a_plate_and_of_its_slot(outline, marked, clear):
    """A square whose corners are listed crosswise, with a point inside, after a quarter turn."""
    places = {"A": 0j, "B": 100 + 100j, "C": 100j, "D": 100, "E": 20 + 30j}
    points = {name: Point((z.real, z.imag), name == "A") for name, z in places.items()}
    links = {"plate": Link(tuple(points), outline=outline)}
    points |= {"P": Point((80.0, 50.0)), "Q": Point((120.0, 0.0), True)}
    links |= {f"bar {n}": Link(("A", "Q")) for n in range(CROWD)} | {"arm": Link(("B", "P"))}
    crowd = Linkage("mm", points=points, links=links, inputs=(Rotary("plate", "A", 15),))
    crowd = replace(crowd, sliders=(Slider("P", ("D", "B"), -72.5),))
    scene = scene_of(crowd)
    assert scene.run.moves
    ink = (painted(scene, 1.0, draft=True, grid=False) < 250).any(axis=2)

    def is_marked(drawn):
        pixel = fitted(scene).to_pixels(1j * drawn)
        x, y = int(pixel.real), int(pixel.imag)
        return ink[y - 1 : y + 2, x - 1 : x + 2].any()

    assert all(map(is_marked, [*marked, places["E"], 83 + 30j]))
    assert not any(map(is_marked, clear))


def test_a_length_that_would_hide_another_is_left_out():
    def picture(*lines):
        image = QImage(300, 200, QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            Overlay(painter, Viewport(0j, 1, 300, 200), Look(), Linkage("mm")).dimensions(lines)
        return image

    first = 50 + 150j, 250 + 150j, 150 + 100j, "123.45"
    over, beside = ((50 + 150j, 50 + 20j, centre, "67.8") for centre in (165 + 100j, 190 + 100j))
    assert picture(first, over) == picture(first)
    assert picture(first, beside) != picture(first)
