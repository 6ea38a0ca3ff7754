"""One shape gives a link's mass and its part to make. References are closed forms and grids."""

import cmath
import math
from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import Link, Linkage, LinkworkError, Part, Point, Slider, Stock
from linkwork.formats import native
from linkwork.formats.making.blanks import Cut, usual_cut
from linkwork.formats.making.drawing import box
from linkwork.formats.making.layout import assembled
from linkwork.model.edits import joints
from linkwork.model.edits.naming import rename
from linkwork.model.edits.removal import delete
from linkwork.model.mass import mass_properties

STOCK = Stock(density=1e9, thickness=1, width=10)  # a kilogram to the square millimetre
DISC = 25 * math.pi
PLACES = {"O": 0, "A": 100, "B": 100j, "C": -100, "D": -100j, "E": 100 + 100j, "M": 50 + 20j}


def drawn(*links, outline="hull", **more):
    """Each link is named by its points."""
    return Linkage(
        "mm",
        points={name: Point((at.real + 7, at.imag - 3)) for name, at in PLACES.items()},
        links={name: Link(tuple(name), stock=STOCK, outline=outline) for name in links},
        **more,
    )


def combined(*links, **more):
    return joints.combine(drawn(*links, **more), links)


def cut_area(document):
    total = 0.0
    for shape in assembled(document, usual_cut(document)).shapes:
        if shape.layer == "OUTLINES":
            for a, b, turn in zip(
                shape.corners, np.roll(shape.corners, -1), shape.sweeps, strict=True
            ):
                total += (a.conjugate() * b).imag / 2
                if turn:
                    total += (
                        (abs(b - a) / 2 / math.sin(turn / 2)) ** 2 * (turn - math.sin(turn)) / 2
                    )
    return total


BELL_CRANK = 2000 - 25 + 1.25 * DISC
TRIANGLE = 5000 + 5 * (200 + 100 * 2**0.5) + DISC


@pytest.mark.parametrize(
    ("document", "area"),
    [
        (drawn("AOB"), TRIANGLE),
        (drawn("AOB", outline="polygon"), TRIANGLE),
        (drawn("AOB", outline="polyline"), BELL_CRANK),
        (drawn("OAC", outline="polygon"), 2000 + DISC),
        (drawn("OA", sliders=(Slider("M", ("O", "A"), -100),)), 1000 * math.pi / 3 + DISC),
        (combined("AO", "OB"), BELL_CRANK),
        (combined("OA", "OB"), BELL_CRANK),
        (combined("OA", "OB", "OC"), 3000 - 50 + 1.5 * DISC),
        (combined("OA", "AE", "EB", "BO"), 4000 - 100 + DISC),
        (combined("AOB", "OC"), TRIANGLE + 950 + DISC / 2 + 25 - DISC / 4),
        (combined("AOB", "AEB"), 10_000 + 2000 + DISC),
        (combined("AOB", "OA", "B"), TRIANGLE),
        (combined("OA", "C"), 2000 + DISC),
    ],
)
def test_a_link_weighs_what_is_cut(document, area):
    (name,) = document.links
    assert mass_properties(document, name).mass == pytest.approx(area, rel=2e-5)
    assert cut_area(document) == pytest.approx(mass_properties(document, name).mass, rel=1e-9)
    assert native.loads(native.dumps(document)) == document


@pytest.mark.parametrize("seed", range(5))
def test_a_bent_bar_that_may_cross_itself_has_the_moments_of_a_grid(seed):
    places = np.random.default_rng(seed).uniform(0, 60, (6, 2))
    points = {f"P{n}": Point(tuple(at)) for n, at in enumerate(places.tolist())}
    link = Link(tuple(points), stock=STOCK, outline="polyline")
    x, y = np.meshgrid(*[np.arange(-10, 70, 0.1)] * 2)
    cells, corners = (x + 1j * y).ravel() * cmath.rect(1, 0.01), places @ [1, 1j]
    gaps = [
        abs(cells - a - (b - a) * np.clip(((cells - a) / (b - a)).real, 0, 1))
        for a, b in pairwise(corners)
    ]
    cells = cells[np.min(gaps, axis=0) < 5]
    expected = len(cells) / 100, cells.mean(), len(cells) / 100 * np.var(cells) * 1e-6
    found = mass_properties(Linkage("mm", points=points, links={"a": link}), "a")
    assert found == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("degrees", [10, 77, 123.4, 170])
def test_a_bend_is_one_true_arc_however_the_link_lies(degrees):
    bend, lie = math.radians(degrees), cmath.rect(1, degrees)
    places = {"A": -100 * lie, "O": 0, "B": cmath.rect(100, bend) * lie}
    points = {name: Point((at.real, at.imag)) for name, at in places.items()}
    link = Link(tuple(points), stock=STOCK, outline="polyline")
    document = Linkage("mm", points=points, links={"a": link})
    area = 2000 + DISC + 25 * (bend / 2 - math.tan(bend / 2))
    assert mass_properties(document, "a").mass == pytest.approx(area, rel=1e-9)
    sweeps = assembled(document, usual_cut(document)).shapes[0].sweeps
    assert sorted(sweeps[sweeps != 0]) == pytest.approx([bend, math.pi, math.pi])


def test_each_link_is_cut_at_its_own_width_unless_one_is_given():
    document = drawn("OA", "BE")
    wide = replace(document.links["BE"], stock=replace(STOCK, width=30))
    document = replace(document, links={"BE": wide, "OA": document.links["OA"]})

    def widths(cut):
        outlines = (s for s in assembled(document, cut).shapes if s.layer == "OUTLINES")
        return [np.diff(box((outline,)))[0].imag for outline in outlines]

    assert (widths(usual_cut(document)), usual_cut(document).hole) == (pytest.approx([30, 10]), 4)
    assert widths(Cut(8, 3)) == pytest.approx([8, 8])
    with pytest.raises(LinkworkError, match="do not fit in OA"):
        widths(Cut(24, 12, by_stock=True))


def test_bars_end_to_end_stay_in_format_1_and_no_weld_turns_a_link():
    chain, star = combined("AO", "BE", "OB"), combined("OA", "OB", "OC")
    assert (chain.links["AO"].points, chain.links["AO"].pieces) == (tuple("AOBE"), ())
    assert star.links["OA"].points[:2] == ("O", "A")
    assert (b'"format": 1' in native.dumps(chain), b'"format": 2' in native.dumps(star)) == (1, 1)


def test_a_long_outline_is_refused_only_if_it_is_a_tangle():
    def polygon(step):
        places = {f"P{n}": cmath.rect(500, math.tau * n * step / 401) for n in range(401)}
        points = {name: Point((at.real, at.imag)) for name, at in places.items()}
        return Linkage("mm", points=points, links={"a": Link(tuple(points), outline="polygon")})

    native.validated(polygon(50))  # a star polygon crosses itself 401 × (step − 1) times
    with pytest.raises(LinkworkError, match="crosses itself over 20,000 times"):
        native.validated(polygon(52))


def test_pieces_follow_the_edits_of_their_points():
    star = rename(combined("OA", "OB", "OC"), Part("points", "O"), "hub")
    assert mass_properties(star, "OA").mass == pytest.approx(2950 + 1.5 * DISC)
    less = delete(star, [Part("points", "C")])
    assert mass_properties(less, "OA").mass == pytest.approx(BELL_CRANK)
    more = joints.attach(less, "D", "OA")
    assert mass_properties(more, "OA").mass == pytest.approx(2950 + 1.5 * DISC)
    with pytest.raises(LinkworkError, match="not one of its points"):
        native.loads(native.dumps(star).replace(b'["hub", "C"]', b'["hub", "E"]'))
