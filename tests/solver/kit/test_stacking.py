"""Stacks, judged by placing every part afresh from its points, and by mixed-integer programming."""

from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy.optimize import Bounds, LinearConstraint, milp

import linkwork
from linkwork import Gear, Link, LinkworkError, Making, Mechanism, Part, Rotary, Stock, stack
from linkwork.cancellation import Cancelled, cancel_when
from linkwork.kit import sweeps
from linkwork.kit.ordering import Above, Search
from linkwork.kit.stacking import stacking
from linkwork.model.edits.naming import rename
from linkwork.model.edits.parts import change
from linkwork.model.edits.transforming import converted
from linkwork_resources import example
from tests.solver.drawings import RPM, Grower, drawing, four_bar, mapped

EXAMPLES = (
    *("four-bar", "slider-crank", "jansen", "pinwheel-triad", "six-assembly-triad"),
    *("geared-five-bar", "cam-automaton", "geneva-film-drive", "rack-and-pinion"),
    *("quick-return", "walschaerts-valve-gear"),
)
DRAG_LINK = four_bar(50, 55, 60, 20, 1.5)
KITE = four_bar(40, 70, 70, 40.1, 1.0)


def opened(name, **making):
    return replace(linkwork.load(example(name)), making=Making(**making))


def kept(document, **layers):
    for name, layer in layers.items():
        document = change(document, Part("links", name), layer=layer)
    return document


def layers(kit):
    return {plate.name: plate.layer for plate in kit.plates}


def carried(motion, on, shape):
    """A shape at each pose, from where a point has gone and how far its link has turned."""
    document = motion.document
    scale = 1000 * linkwork.model.linkage.METRES[document.units]
    places = shapely.get_coordinates(shape).view(complex).T + 0 * motion.times[:, None]
    if on:
        point, turn = on.key, 1
        if on.kind == "links":
            point = document.links[on.key].points[0]
            drawn = Mechanism(document).at(0).angle(on)
            turn = np.exp(1j * (motion.angle(on) - drawn))[:, None]
        places = scale * motion.path(point)[:, None] + turn * (places - scale * document.at(point))
    return shapely.set_coordinates(np.full(len(places), shape), places.reshape(-1, 1).view(float))


def assert_builds(document, kit, moments=97):
    assert not kit.clashes
    mechanism, plates = Mechanism(document), {plate.name: plate for plate in kit.plates}
    motion = mechanism.at(np.linspace(mechanism.cycle.start, mechanism.cycle.end, moments))
    solids = [(p.name, p.layer, carried(motion, p.on, p.shape)) for p in kit.plates]
    for pin in kit.pins:
        own = sorted(plates[name].layer for name in pin.fits)
        assert sorted([*own, *pin.caps, *pin.spacers]) == list(range(pin.back, pin.front + 1))
        held = {plates[n].layer for n, fit in pin.fits.items() if fit in ("pressed", "keyed")}
        assert {pin.back, pin.front} <= held | {*pin.caps}
        assert list(pin.fits.values()).count("pressed") + ("keyed" in pin.fits.values()) <= 1
        ring = shapely.Point(pin.at.real, pin.at.imag).buffer(kit.sizes.collar / 2, 6)
        rings = carried(motion, pin.on, ring)
        solids += [(pin.name, layer, rings) for layer in (*pin.caps, *pin.spacers)]
    meshing = [{*pair} for pair in kit.meshes]
    for first, second in meshing:
        assert plates[first].layer == plates[second].layer
    for (name, layer, shapes), (other, its_layer, others) in combinations(solids, 2):
        if layer == its_layer and {name, other} not in meshing:
            assert shapely.distance(shapes, others).min() >= kit.sizes.gap - 1e-6, (name, other)


@pytest.mark.parametrize("fastener", ["pins", "screws"])
@pytest.mark.parametrize("name", EXAMPLES)
def test_nothing_in_a_layer_meets_and_every_pin_is_held(name, fastener):
    document = opened(name, fastener=fastener)
    assert_builds(document, stack(document))


def test_a_walker_gets_a_built_up_crankshaft():
    document = opened("six-legged-walker")
    kit = stack(document)
    assert_builds(document, kit, 41)
    keyed = {p.point: {n for n, fit in p.fits.items() if fit == "keyed"} for p in kit.pins}
    assert {point: names for point, names in keyed.items() if names} == {
        "O": {"crank"},
        "A": {"crank", "crank 3"},
        "A3": {"crank 3", "crank 5"},
    }
    assert (kit.layers, kit.fewest) == (3 * (1 + 4), True)  # each crank has a web and four rods


def test_a_walker_that_is_synthesised_can_be_built():
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    step = tuple(zip(35 * np.cos(angles), np.maximum(14 * np.sin(angles), -2), strict=True))
    leg = linkwork.synthesise(linkwork.PathTarget(step), family="four-bar")[0].document
    walker = linkwork.repeat(leg, [Part("links", name) for name in leg.links], 3).document
    assert_builds(walker, stack(walker))


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.integers(1, 2))
def test_any_linkage_builds_or_names_its_clash(seed, count):
    document = Grower(seed).grown(count, Grower.EVERY)
    kit = stack(document)
    if not kit.clashes:
        assert_builds(document, kit, 41)
    for clash in kit.clashes:
        assert {*clash.names} <= {each.name for each in (*kit.plates, *kit.pins)}


def test_a_ring_gear_and_a_belt():
    wheels = {"a": Link(("A",)), "b": Link(("B",))}
    for gear in (Gear(("a", "b"), teeth=(18, -54)), Gear(("a", "b"), 0.5)):
        document = drawing(
            {"A": 0, "B": 40}, {}, wheels, gears=(gear,), inputs=(Rotary("a", "A", RPM),)
        )
        kit = stack(document)
        assert_builds(document, kit)
        assert layers(kit)["a"] == layers(kit)["b ring" if gear.teeth else "b"]


def test_the_fewest_layers_where_they_can_be_counted():
    """Three links share the pin C of Jansen's leg. A coupler must be in front of its crank."""
    jansen, plain = stack(opened("jansen")), stack(opened("four-bar"))
    assert (jansen.layers, jansen.fewest) == (3, True)
    assert layers(plain) == {"base": 0, "crank": 1, "coupler": 2, "rocker": 1}
    assert [pin.front - pin.back for pin in plain.pins] == [2] * 4  # two plates and one cap


@given(st.integers(0, 10**6))
@settings(max_examples=25)
def test_the_search_agrees_with_mixed_integer_programming(seed):
    random, count, tall = np.random.default_rng(seed), 7, 12

    def above():
        return Above(*random.choice(np.arange(1, count), 2, replace=False), random.integers(1, 3))

    rules = [(above(), above()) for _ in range(random.integers(4, 26))]
    bounds = [each for n in range(1, count) for each in (Above(n, 0), Above(count, n, 0))]
    search, best = Search(count + 1, bounds, rules), None
    while (found := search.solve(10**6, Above(0, count, 1 - (best or tall + 1)))) is not None:
        assert all(any(found[a] - found[b] >= by for a, b, by in rule) for rule in rules)
        best = found[count]
    unit, rows, least = np.eye(count + 1 + len(rules)), [], []
    for choice, (first, second) in enumerate(rules, start=count + 1):
        for (high, low, by), sign in ((first, 1), (second, -1)):
            rows.append(unit[high] - unit[low] + sign * 2 * tall * unit[choice])
            least.append(by - 2 * tall * (sign < 0))
    rows += [unit[high] - unit[low] for high, low, _ in bounds]
    least += [by for _, _, by in bounds]
    room = Bounds(0, [0, *[tall] * count, *[1] * len(rules)])
    peer = milp(unit[count], constraints=LinearConstraint(rows, least), integrality=1, bounds=room)
    assert best == (round(peer.fun) if peer.success else None)


def test_a_touch_between_poses_is_not_missed():
    """A crank of 100 passes a post in a few degrees, between poses that are 30° apart."""
    motor = (Rotary("AB", "A", RPM),)
    mechanism = Mechanism(drawing({"A": 0}, {"B": 100}, "AB", inputs=motor))
    crank = stack(mechanism.document).plates[1]

    def meets(radius, motion):
        post = linkwork.kit.stack.Plate(
            "", "link", None, shapely.Point(radius * 0.96, radius * 0.28), 1
        )
        return sweeps.Swept(motion, crank, 0).meets(sweeps.Swept(motion, post, 0), 0.3)

    clear, close = 100 + crank.radius + 1 + 0.3, sweeps.close_poses(mechanism)
    assert meets(clear - 0.001, mechanism.simulate(steps=12))
    assert meets(clear - 0.001, close)
    assert not meets(clear + 0.3, close)


def shaker():
    """An arm on a spring, which is back at its start at each of 20 even moments."""
    spring = linkwork.Spring(("B", "C"), stiffness=500, free_length=100.2)
    arm = drawing({"A": 0, "C": 100 + 100j}, {"B": 100}, "AB", springs=(spring,), gravity=(0, 0))
    arm = change(arm, Part("links", "AB"), stock=Stock(1000, 3, 10))
    return replace(arm, duration=20 / linkwork.measure(arm, "hz(1)")["hz(1)"])


@pytest.mark.parametrize(
    "document",
    [four_bar(40, 70.0001, 70, 100, 1.0), four_bar(40, 69.9999, 70, 100, 1.0), KITE, shaker()],
    ids=["nearly locks", "locks", "whips round", "shakes once a sample"],
)
def test_no_step_is_longer_than_its_bound(document, monkeypatch):
    monkeypatch.setattr(sweeps, "MOST_POSES", 20)
    mechanism, finer = Mechanism(document), 7
    motion = sweeps.close_poses(mechanism)
    steps = len(motion.times) - 1
    if mechanism.is_free:
        fine = mechanism.simulate(steps=finer * steps)
    else:
        fine = mechanism.at(
            np.interp(np.arange(finer * steps + 1) / finer, np.arange(steps + 1), motion.times)
        )
    covered = np.abs(np.diff(fine.paths)).reshape(-1, steps, finer).sum(axis=2)
    assert (covered <= sweeps.travels(motion.paths) + sweeps.ROUGH / 10).all()


def test_a_drag_link_has_its_second_pivot_in_a_bracket():
    kit = stack(DRAG_LINK)
    assert_builds(DRAG_LINK, kit)
    assert layers(kit) == {"base": 0, "AB": 1, "BC": 2, "DC": 3, "D bracket": 4}
    assert sum({*pin.fits} == {"base", "D bracket"} for pin in kit.pins) == 2


def tailed_walker(link, tail):
    """Three crank-rockers, of which one link reaches out to a place."""
    leg = four_bar(20, 70, 60, 80, 1.0)
    points = leg.points | {"T": linkwork.Point((tail.real, tail.imag))}
    leg = replace(leg, points=points, links=leg.links | {link: Link((*link, "T"))})
    return linkwork.repeat(leg, [part for part, _ in leg.parts()], 3).document


def test_legs_that_sweep_across_their_pivot_have_a_bracket_each():
    walker = tailed_walker("BC", 90 - 10j)
    assert_builds(walker, kit := stack(walker), 41)
    assert [plate.role for plate in kit.plates].count("bracket") == 2


def test_a_leg_that_no_crankshaft_can_pass_names_the_parts_and_the_moment():
    walker = tailed_walker("DC", -20 + 0j)
    (clash,) = stack(walker).clashes
    pose = Mechanism(walker).at(clash.time)
    rocker = shapely.Polygon([pose.position(Part("points", name))[0] for name in "DCT"])
    assert clash.names == ("DC", "pin B", "shaft A")
    assert rocker.distance(shapely.Point(pose.position("B")[0])) < 0.2
    assert f"DC meets pin B at {clash.time:.3g} s, and sweeps across shaft A" in str(clash)


def test_slimmer_parts_are_suggested_or_else_chosen():
    document = four_bar(10, 150, 140, 120, 1.0)
    (clash,) = stack(replace(document, making=Making(pin=5))).clashes
    assert "thinner pins" in clash.remedy
    assert_builds(document, slim := stack(document))
    assert slim.sizes.pin < 5


def test_a_link_stays_in_the_layer_that_is_chosen():
    document = kept(opened("jansen"), crank=3, foot=2)
    kit = stack(document)
    assert_builds(document, kit)
    assert (layers(kit)["crank"], layers(kit)["foot"]) == (3, 2)
    assert layers(stack(rename(document, Part("links", "crank"), "arm")))["arm"] == 3


@pytest.mark.parametrize(
    ("name", "choice", "words"),
    [
        ("four-bar", {"crank": 2, "coupler": 1}, "coupler meets shaft A"),
        ("geared-five-bar", {"crank": 1, "pinion": 2}, "must mesh with"),
    ],
)
def test_layers_that_cannot_be_kept_are_named(name, choice, words):
    (clash,) = stack(kept(opened(name), **choice)).clashes
    assert words in clash.problem
    assert "be found" in clash.remedy


def test_units_and_place_change_nothing():
    document = opened("jansen")
    kit, other = stack(document), stack(converted(mapped(document, 1, 500j), "in"))
    assert (layers(other), other.sizes) == (layers(kit), kit.sizes)
    assert other.plates[1].shape.area == pytest.approx(kit.plates[1].shape.area)


def test_a_link_with_stock_has_its_own_width():
    document = change(opened("four-bar"), Part("links", "rocker"), stock=Stock(1000, 3, 14))
    assert {p.name: 2 * p.radius for p in stack(document).plates}["rocker"] == 14


def test_it_reports_progress_and_can_be_cancelled():
    *progress, _ = stacking(opened("jansen"))
    assert progress == sorted(progress)
    assert 0 <= progress[0] < progress[-1] < 1
    steps = stacking(opened("jansen"))
    next(steps)
    with cancel_when(lambda: True), pytest.raises(Cancelled):
        next(steps)


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (linkwork.Linkage("mm"), "no link"),
        (drawing({"A": 0}, {"B": 9}, "AB"), "motor"),
        (linkwork.Vibration(), "linkage"),
    ],
)
def test_what_cannot_be_stacked_says_why(document, words):
    with pytest.raises(LinkworkError, match=f"(?i){words}"):
        stack(document)


def test_the_holes_that_count_towards_the_limit_are_those_with_pins(monkeypatch):
    document = opened("four-bar")  # two at anchors, two at each joint, and a coupler point
    monkeypatch.setattr("linkwork.limits.KIT_HOLES", 5)
    with pytest.raises(LinkworkError, match="6 holes with pins are more than the limit of 5"):
        stack(document)


def test_a_tangled_outline_is_refused():
    star = {f"P{k}": 100 * np.exp(2j * np.pi * k * 32 / 65) for k in range(65)}
    document = drawing({"P0": star["P0"]}, {n: z for n, z in star.items() if n != "P0"}, "")
    links = {"star": Link(tuple(star), outline="polygon")}
    with pytest.raises(LinkworkError, match="star crosses itself over 1,000 times"):
        stack(replace(document, links=links, inputs=(Rotary("star", "P0", RPM),)))


def test_a_search_gives_up_before_its_branches_fill_the_memory(monkeypatch):
    search = Search(
        3,
        [Above(1, 0), Above(2, 0), Above(0, 1, -5), Above(0, 2, -5)],
        [(Above(1, 2), Above(2, 1))],
    )
    assert search.solve(100) is not None
    monkeypatch.setattr("linkwork.kit.ordering.PENDING_BYTES", 0)
    assert search.solve(100) is None and search.gave_up
