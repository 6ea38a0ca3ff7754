"""Imported mechanisms move by Linkage's laws, and still do after being written and read again."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace

import linkwork
import linkwork_resources
from linkwork import Background, Gear, Link, LinkworkError, Point, Rotary, Slider
from linkwork.formats import linkage2
from linkwork.model.linkage import METRES, Linkage
from linkwork.model.vibration import Vibration
from tests.solver.formats.linkage2_files import anchor, connector, gear, link, motor, ratios, read

TIMES = np.linspace(0, 6, 61)
EVERY_KEY = Path(__file__).parent / "frozen" / "linkage-1.linkwork"


def tri(u, amplitude):
    return amplitude - abs(u % (2 * amplitude) - amplitude)


def turned(degrees):
    return np.exp(1j * np.radians(degrees))


def again(document):
    return linkage2.loads(linkage2.dumps(document)[0])[0]


@pytest.fixture(params=["as read", "written and read again"])
def run(request):
    def motion(*elements):
        document = read(*elements)[0]
        document = document if request.param == "as read" else again(document)
        result = linkwork.Mechanism(document).simulate(TIMES[-1], len(TIMES) - 1)
        assert result.limit is None
        return result

    return motion


def near(expected):
    return pytest.approx(expected, abs=1e-7)


def test_positive_rpm_is_clockwise_and_turns_every_link_but_the_frame(run):
    points = motor(0, 0, 7), connector(1, 2), connector(2, 1j), anchor(3, 5), connector(4, 3j)
    motion = run(*points, link(0, [0, 3, 4]), link(1, [0, 1]), link(2, [0, 2]))
    assert motion.path("B") == near(2 * turned(-42 * TIMES))
    assert motion.path("C") == near(1j * turned(-42 * TIMES))
    assert motion.path("E") == near(3j + 0 * TIMES)


@pytest.mark.parametrize("rpm", [9, -9])
@pytest.mark.parametrize("offset", [0, 25, 70, 100])
def test_an_oscillating_motor(run, rpm, offset):
    swinging = motor(0, 0, rpm, f'limitangle="70" startoffset="{offset}"')
    angle = -np.sign(rpm) * (tri(54 * TIMES + offset, 70) - tri(offset, 70))
    assert run(swinging, connector(1, 2), link(0, [0, 1])).path("B") == near(2 * turned(angle))


@pytest.mark.parametrize("manual", [motor(0, 0, 9, 'alwaysmanual="true"'), motor(0, 0, "")])
def test_a_manual_motor_stands_still(run, manual):
    assert run(manual, connector(1, 2), link(0, [0, 1])).path("B") == near(2 + 0 * TIMES)


@pytest.mark.parametrize(
    ("settings", "stroke", "cpm", "offset"),
    [
        ("", 2, 15, 0),
        ('throw="96" cpm="-25"', -1, 25, 0),
        ('throw="96" cpm="25" startoffset="24"', 1, 25, 0.25),
        ('throw="96" cpm="-25" startoffset="144"', -1, 25, 1.5),
        ('alwaysmanual="true"', 2, 0, 0),
    ],
)
def test_an_actuator(run, settings, stroke, cpm, offset):
    points = anchor(0, 0), connector(1, 4), anchor(2, 4 + 3j)
    motion = run(*points, link(0, [0, 1], f'actuator="true" {settings}'), link(1, [1, 2]))
    throw = abs(stroke)
    extension = tri(throw * cpm * TIMES / 30 + offset, throw) - tri(offset, throw)
    assert abs(motion.path("B")) == near(4 + np.sign(stroke) * extension)


def test_an_actuator_on_a_motor_turns_as_it_extends(run):
    motion = run(motor(0, 0, 5), connector(1, 4), link(0, [1, 0], 'actuator="true"'))
    assert motion.path("B") == near((4 + tri(TIMES, 2)) * turned(-30 * TIMES))


def test_a_curved_slot(run):
    # The arc is the circle of radius 5 about (3, 4), and a ram from (3, −4) pushes along it.
    slider = connector(2, 3 + 4j + 5 * turned(-80), 'slideradius="480"', limits=(0, 1))
    ram = link(0, [3, 2], 'actuator="true" throw="48"')
    path = run(anchor(0, 0), anchor(1, 6), slider, anchor(3, 3 - 4j), ram).path("C")
    assert abs(path - 3 - 4j) == near(5 + 0 * TIMES)
    assert abs(path - 3 + 4j) == near(abs(path[0] - 3 + 4j) + tri(TIMES / 4, 0.5))


@pytest.mark.parametrize(("kind", "sense"), [('type="gears"', -1), ('type="chain"', 1), ("", 1)])
def test_gears_and_chains(run, kind, sense):
    motion = run(
        motor(0, 0, -10),
        anchor(1, 4),
        connector(2, 5),
        gear(0, 0),
        gear(1, 1, 'fastenlink="2"'),
        link(2, [1, 2]),
        ratios(('type="gears"', 1, 7, 0, 7), (kind, 0, 1, 1, 3)),
    )
    assert motion.path("C") == near(4 + turned(sense * 20 * TIMES))


@pytest.mark.parametrize("fixing", [0, 3], ids=["to its own centre", "to another anchor"])
def test_a_planet_rolls_round_a_fixed_sun(run, fixing):
    motion = run(
        motor(0, 0, -10),
        connector(1, 3),
        connector(2, 4),
        anchor(3, -1),
        link(0, [0, 1]),
        link(1, [1, 2]),
        gear(2, 0, f'fastenconnector="{fixing}"'),
        gear(3, 1, 'fastenlink="1"'),
        ratios(('type="gears"', 2, 2, 3, 1)),
    )
    assert motion.path("C") == near(3 * turned(60 * TIMES) + turned(180 * TIMES))


def test_a_gear_fastened_to_an_anchor_stays_upright_as_it_travels(run):
    arm = motor(0, 0, -10), connector(1, 3), link(0, [0, 1])
    motion = run(*arm, gear(1, 1, 'name="cabin" fastenconnector="0"'))
    assert motion.placement("cabin")[1] == near(1 + 0 * TIMES)
    assert motion.path("B") == near(3 * turned(60 * TIMES))


def assert_same_motion(document):
    before = linkwork.Mechanism(document).simulate(steps=24)
    back = again(document)
    after = linkwork.Mechanism(back).simulate(before.times[-1], 24)
    scale = METRES[back.units] / METRES[document.units]
    for name in document.points:
        assert scale * after.path(name) == pytest.approx(before.path(name), abs=1e-6)


@pytest.mark.parametrize(
    "name",
    [
        "four-bar",
        "jansen",
        "pinwheel-triad",
        "quick-return",
        "geared-five-bar",
        "stephenson-valve-gear",
    ],
)
def test_a_round_trip_keeps_the_motion(name):
    assert_same_motion(linkwork.load(linkwork_resources.example(name)))


def warnings(document):
    return [note for note in linkage2.dumps(document)[1] if note.startswith("Linkage")]


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("jansen", None),
        ("geared-five-bar", None),
        ("scotch-yoke", None),
        ("pinwheel-triad", "cannot move"),
        ("walschaerts-valve-gear", "cannot move"),
        ("double-butterfly", "cannot move"),
        ("double-pendulum", "no input moves"),
    ],
)
def test_what_linkage_cannot_move_is_said(name, warning):
    said = warnings(linkwork.load(linkwork_resources.example(name)))
    assert [warning in note for note in said] == [True] * bool(warning)


def test_a_bar_threaded_on_two_known_pins_is_no_trouble_to_linkage():
    anchors = {"O": (0, 0), "D": (50, 10), "F": (120, 50)}
    others = {"E": (0, 10), "A": (-40, 10), "C": (100, 10)}
    document = Linkage(
        "mm",
        points={n: Point(at, anchor=n in anchors) for n, at in (anchors | others).items()},
        links={"crank": Link(("O", "E")), "bar": Link(("A", "C")), "tie": Link(("C", "F"))},
        sliders=(Slider("D", ("A", "C")), Slider("E", ("A", "C"))),
        inputs=(Rotary("crank", "O", 10),),
    )
    assert [group.kind for group in linkwork.Mechanism(document).structure.groups] == ["triad"]
    assert warnings(document) == []


@pytest.mark.parametrize(("b", "doubts"), [((20, 0), 2), ((0, 20), 1)])
def test_the_change_points_of_a_parallelogram_are_said_to_be_in_doubt(b, doubts):
    places = {"A": (0, 0), "B": b, "C": (b[0] + 60, b[1]), "D": (60, 0)}
    drawn = Linkage(
        "mm",
        points={name: Point(at, anchor=name in "AD") for name, at in places.items()},
        links={name: Link(tuple(name)) for name in ("AB", "BC", "DC")},
        inputs=(Rotary("AB", "A", 10),),
    )
    assert ["branch" in note for note in warnings(drawn)] == [True] * doubts


def test_motors_that_share_an_anchor_stay_apart():
    places = {"A": (0, 0), "R": (0, 5), "B": (3, 0), "P": (4, 1)}
    links = {"ring": ("A", "R"), "crank": ("A", "B"), "planet": ("B", "P")}
    planetary = Linkage(
        "cm",
        points={name: Point(at, anchor=name == "A") for name, at in places.items()},
        links={name: Link(points) for name, points in links.items()},
        gears=(Gear(("ring", "planet"), 2.5, "crank"),),
        inputs=(Rotary("crank", "A", 30), Rotary("ring", "A", -10)),
    )
    assert_same_motion(planetary)


def test_the_text_obeys_linkages_parser():
    text = linkage2.dumps(linkwork.load(EVERY_KEY))[0].decode("ascii")
    assert text.startswith("<linkage2>")
    tags = re.findall("<[^>]*>", text)
    assert all(re.fullmatch(r'</?\w+( \w+="[^"<>]*")*/?>', tag) for tag in tags)
    for tag in tags:
        for key, value in re.findall(r' (\w+)="([^"]*)"', tag):
            assert re.search(f'{key}="([^"]*)"', tag)[1] == value  # as Linkage finds it
    root = ElementTree.fromstring(text.replace("&", "&amp;"))
    assert float(root.find("connector[@id='4']").get("x")) == pytest.approx(30 / 25.4 * 96)
    held = {each.get("id") for each in root.iterfind("Link/connector")}
    assert held == {each.get("id") for each in root.iterfind("connector")}


def test_what_the_format_cannot_hold_is_listed_by_name():
    notes = "\n".join(linkage2.dumps(linkwork.load(EVERY_KEY))[1])
    for lost in (
        "input 1", "marker tool", "spring 1", "torsion spring 1", "load 2", "start 1", "point A",
        "point B", "link crank", "link rocker", "gravity", "the road", "the title",
        "Д as D", "<b>& =1+1 as b& =1+1", "branch", "the background",
    ):  # fmt: skip
        assert lost in notes


def test_drawings_colours_and_the_background_go_there_and_back():
    picture = Background(b"any bytes", (0, 0), 1 / 96, 0.25)
    document = replace(linkwork.load(EVERY_KEY), units="in", background=picture)
    back = again(document)
    assert back.background == replace(picture, pixel=pytest.approx(1 / 96))
    assert (back.points["B"].colour, back.points["B"].trace) == ("#0072b2", True)
    assert back.links["coupler"] == document.links["coupler"]
    guide, dimension, circle = back.sketches
    assert (guide.through, guide.style, guide.link) == (
        document.sketches[0].through,
        "guide",
        "coupler",
    )
    assert (dimension, circle.radius, circle.trace) == (document.sketches[1], 0.5, True)


def test_a_vibration_model_is_refused(tmp_path):
    with pytest.raises(LinkworkError, match="no vibration model"):
        linkwork.save(Vibration(), tmp_path / "car.linkage2")
    assert not list(tmp_path.iterdir())
