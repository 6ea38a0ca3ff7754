"""A link is seen, and picked, in the shape that gives its mass."""

import numpy as np
import pytest
from PySide6.QtGui import QImage

from linkwork import Link, Linkage, Point, Slider, Stock
from linkwork.model.edits.joints import combine
from linkwork.model.mass import mass_properties
from linkwork_app.linkage.picking import links_under
from linkwork_app.scene.look import Look
from linkwork_app.scene.painting import picture
from linkwork_app.scene.viewport import Viewport
from tests.app.linkage.view.samples import scene_of

STOCK = Stock(density=1e9, thickness=1, width=30)  # a kilogram to the square millimetre
POINTS = {"A": Point((0, 0)), "B": Point((100, 0)), "C": Point((100, 100)), "D": Point((0, 100))}
BARS = {name: Link(tuple(name), stock=STOCK) for name in ("AB", "BC", "CD", "DA")}
FRAME = combine(Linkage("mm", points=POINTS, links=BARS), list(BARS))


def test_a_link_with_stock_covers_its_true_area_within_the_picture(qapp):
    scene = scene_of(FRAME)
    image = picture(scene, 1500, 1500, Look(grid=False, labels=False, transparent=True))
    alpha = np.array(image.convertToFormat(QImage.Format.Format_Alpha8).constBits())
    area = np.count_nonzero(alpha > 10) / Viewport.fitting(scene.bounds, 1500, 1500).scale ** 2
    assert area == pytest.approx(mass_properties(FRAME, "AB").mass, rel=0.015)


def test_a_click_finds_a_link_only_where_it_has_material(qapp):
    view = Viewport.fitting(scene_of(FRAME).bounds, 1000, 1000)
    hits = [bool(links_under(FRAME, view, at)) for at in (50 - 14j, 50 - 16j, 50 + 14j, 50 + 50j)]
    assert hits == [True, False, True, False]
    slot = Slider("C", ("A", "B"), 50)
    bent = Linkage("mm", points=POINTS, links={"a": Link(("A", "B"))}, sliders=(slot,))
    assert [bool(links_under(bent, view, at)) for at in (50 - 50j, 50 + 0j)] == [True, False]
