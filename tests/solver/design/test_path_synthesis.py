"""Mechanisms for a path. Each result is measured again here, from its document alone."""

import itertools

import numpy as np
import pytest
import shapely
from msgspec.structs import replace

import linkwork
from linkwork import Limits, LinkworkError, Mechanism, PathTarget, Region, synthesise
from linkwork.analysis.misses import target_miss
from linkwork.cancellation import Cancelled, cancel_when
from linkwork.design.synthesis.taking import take
from linkwork.design.synthesis.wanted_path import WantedPath
from linkwork.geometry.transforms import Transform
from linkwork.kinematics.posing import set_input
from linkwork.model.edits.transforming import converted, transformed
from linkwork_resources import example
from tests.solver.design.curves import diagonal, four_bar_curve, pairs, rms_miss, six_bar_curve

AROUND = np.linspace(0, 2 * np.pi, 30, endpoint=False)
FOOT = PathTarget(pairs(50 * np.cos(AROUND) + 25j * np.sin(AROUND).clip(-0.1)))


def motion_of(design):
    return Mechanism(design.document).simulate(steps=3600)


def least_transmission(design, motion):
    at = {name: motion.path(name) for name in design.document.points}
    if design.document.sliders:
        ratios = [1j * (at["C"] - at["B"]) / (at["E"] - at["D"])]
    else:
        dyads = ["BCE" if design.document.gears else "BCD", *["EFG"] * ("G" in at)]
        ratios = [(at[a] - at[pin]) / (at[b] - at[pin]) for a, pin, b in dyads]
    return np.degrees(np.arcsin(np.abs(np.sin(np.angle(ratios))).min()))


def box(left, bottom, right, top):
    return (left, bottom), (right, bottom), (right, top), (left, top)


@pytest.fixture(scope="module")
def for_the_foot():
    return synthesise(FOOT)


def test_every_family_is_offered_best_first_and_does_what_its_card_says(for_the_foot):
    kinds = {"Four-bar", "Slider-crank", "Geared five-bar", "Watt six-bar", "Stephenson six-bar"}
    assert {design.kind for design in for_the_foot} == kinds
    assert all(a.miss <= 1.01 * b.miss for a, b in itertools.pairwise(for_the_foot))
    for design in for_the_foot:
        motion, places = motion_of(design), design.document.places()
        path = motion.path("P")
        assert not design.faults
        assert np.ptp(motion.angle("crank")) == pytest.approx(2 * np.pi)
        assert rms_miss(FOOT.places, path) == pytest.approx(design.miss, abs=1e-3)
        assert linkwork.measure(design.document)["miss"] == pytest.approx(design.miss, abs=1e-4)
        assert (
            19.99
            < least_transmission(design, motion)
            == pytest.approx(design.transmission, abs=0.02)
        )
        sides = [itertools.combinations(k.points, 2) for k in design.document.links.values()]
        longest = max(abs(places[a] - places[b]) for a, b in itertools.chain(*sides))
        assert longest == pytest.approx(design.longest) and longest < 5 * diagonal(FOOT.places)
        rows = np.abs(FOOT.places[:, None] - path).argmin(axis=1)
        assert (np.diff(rows, append=rows[0]) % 3600).sum() == 3600  # once round, in order


@pytest.mark.parametrize("seed", range(3))
def test_a_four_bar_is_recovered_from_its_curve_with_a_cognate(seed):
    places = four_bar_curve(seed)
    first, second, *_ = synthesise(PathTarget(pairs(places)), family="four-bar")
    assert max(rms_miss(places, motion_of(each).path("P")) for each in (first, second)) < 0.005
    if abs(first.document.at("A") - first.document.at("D")) < 0.05 * diagonal(places):
        pytest.skip("the curve is all but a circle, which many four-bars trace as well")
    pivots = [{each.document.at(name) for name in "AD"} for each in (first, second)]
    gaps = sorted(abs(a - b) for a, b in itertools.product(*pivots))
    assert gaps[0] < 1e-3 < gaps[1]  # Roberts: any two share one fixed pivot


def test_a_six_bar_is_found_for_a_curve_that_no_four_bar_has():
    target = PathTarget(pairs(six_bar_curve(1018)))
    assert synthesise(target, family="four-bar")[0].miss > 1
    best = synthesise(target, family="six-bar")[0]
    assert rms_miss(target.places, motion_of(best).path("P")) < 0.1


def test_a_timed_path_is_met_at_its_crank_angles_from_any_start_pose():
    places, crank = four_bar_curve(3)[:24:2], 18.0 * np.arange(12)
    best = synthesise(PathTarget(pairs(places), False, tuple(crank)), family="four-bar")[0]
    assert motion_of(best).path("P")[: 12 * 180 : 180] == pytest.approx(places, abs=1e-3)
    turned = Mechanism(set_input(best.document, 0, 71.3)).simulate()
    assert target_miss(turned, "P") < 0.005


def test_an_open_path_may_have_a_crank_that_only_rocks():
    """A triple-rocker's: no link of it or of its cognates turns fully."""
    b = 3 * np.exp(1j * np.radians(np.linspace(30, 85, 25)))
    span = 4 - b
    c = b + 3.2 * span / abs(span) * np.exp(
        1j * np.arccos((1.24 + abs(span) ** 2) / 6.4 / abs(span))
    )
    target = PathTarget(pairs(b + (0.4 + 0.8j) * (c - b)), False, limits=Limits(full_turn=False))
    rocking = next(d for d in synthesise(target, family="four-bar") if d.document.inputs[0].swing)
    assert rms_miss(target.places, motion_of(rocking).path("P")) < 0.02
    turning = synthesise(replace(target, limits=Limits()), family="four-bar")
    assert not any(design.document.inputs[0].swing for design in turning)


def test_limits_and_regions_hold():
    pivots, ground = box(-150, 60, 150, 200), box(-400, -100, 400, -6)
    limits = Limits(None, 35, 2, (Region("pivots", pivots), Region("clear", ground)))
    designs = synthesise(replace(FOOT, limits=limits), family="four-bar")
    for design in designs:
        motion, document = motion_of(design), design.document
        assert not design.faults and design.longest <= 2 * diagonal(FOOT.places)
        assert least_transmission(design, motion) >= 35
        assert shapely.contains_xy(
            shapely.Polygon(pivots), [document.points[n].at for n in "AD"]
        ).all()
        assert motion.paths.imag.min() > -6
    assert designs[0].miss < 3


def test_limits_that_cannot_be_met_give_the_nearest_and_say_so():
    everywhere = Limits(regions=(Region("clear", box(-900, -900, 900, 900)),))
    designs = synthesise(replace(FOOT, limits=everywhere), family="slider-crank")
    assert designs[0].miss < 3
    assert all("it enters a region that is to be kept clear" in each.faults for each in designs)


def test_the_answer_is_always_the_same_unless_it_is_cut_short():
    first, second = (synthesise(FOOT, family="four-bar") for _ in range(2))
    assert [design.document for design in first] == [design.document for design in second]
    assert [design.kind for design in synthesise(FOOT, seconds=1e-9)] == ["Four-bar"]
    with pytest.raises(Cancelled), cancel_when(lambda: True):
        synthesise(FOOT)


def test_a_shaky_hand_is_smoothed_to_a_few_places_on_the_line_that_it_meant():
    rng, angles = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 2000)
    shaky = 100 * np.exp(1j * angles) + rng.normal(0, 1, (2000, 2)) @ [1, 1j]
    path = WantedPath.of(PathTarget(pairs(shaky)))
    assert len(path.places) <= 48
    assert np.abs(path.centre + path.size * path.places) == pytest.approx(100, abs=0.6)


@pytest.mark.parametrize("laps", [1.8, 2, 3.4])
def test_a_path_that_goes_round_again_is_followed_once(laps):
    angles = np.arange(0, laps * 2 * np.pi, 0.21)
    eight = 60 * np.sin(angles) + 25j * np.sin(2 * angles)  # which starts at its crossing
    assert len(WantedPath.of(PathTarget(pairs(eight))).places) == 30


def test_a_design_that_is_nearly_a_change_point_gives_way_to_one_as_good():
    there = 40 * np.cos(AROUND[:11]) + 18j * np.sin(AROUND[:11])
    designs = synthesise(PathTarget(pairs(np.r_[there, there[-2:0:-1]])), family="four-bar")
    clear = min(each.miss for each in designs if not Mechanism(each.document).findings)
    assert all(each.miss < clear for each in designs if Mechanism(each.document).findings)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (PathTarget(((0, 0), (1, 1))), "only 2 points: give it 3"),
        (PathTarget(((0, 0), (1, 1)) * 4), "only 2 points, since the others repeat"),
        (PathTarget(((3, 4),) * 9), "All 9 points of the path are on one spot"),
        (PathTarget(box(0, 0, 2, 1), crank=(0, 90, 90, 200)), "Points 2 and 3 are in different"),
        (PathTarget(box(0, 0, 2, 1), crank=(0, 90)), "4 places but 2 crank angles"),
        (PathTarget(((0, 0), (1, np.nan), (2, 0))), "finite"),
    ],
)
def test_a_bad_path_is_named(target, message):
    with pytest.raises(LinkworkError, match=message):
        synthesise(target)


def test_the_miss_survives_a_mirror_a_scale_and_other_units(for_the_foot):
    document = for_the_foot[-1].document
    moved = transformed(document, [part for part, _ in document.parts()], Transform(7j, 2j, True))
    assert linkwork.measure(converted(moved, "in"))["miss"] == pytest.approx(for_the_foot[-1].miss)


def test_taking_keeps_the_drawing_and_replaces_only_a_design_that_is_untouched(for_the_foot):
    drawn = replace(linkwork.load(example("four-bar")), targets=(FOOT,), measures={"miss": "1"})
    one, other = for_the_foot[0], for_the_foot[-1]
    first, taken = take(drawn, one.document, [])
    assert first.points.items() >= drawn.points.items() and first.targets == (FOOT,)
    assert linkwork.measure(first) == pytest.approx({"miss": 1, "miss 2": one.miss}, abs=1e-3)
    assert take(first, other.document, [taken])[0] == take(drawn, other.document, [])[0]
    varied = replace(first, parameters={"speed": linkwork.Parameter((("inputs", 1, "rpm"),))})
    assert take(varied, other.document, [taken])[0].parameters == varied.parameters
    worked_on = linkwork.set_value(first, ["inputs", 1, "rpm"], 40)
    assert len(take(worked_on, other.document, [taken])[0].inputs) == 3
