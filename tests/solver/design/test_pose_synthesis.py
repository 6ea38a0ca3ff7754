"""Four-bars for poses, against those that the poses were taken from and the full solver."""

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import (
    Limits,
    LinkworkError,
    Mechanism,
    Part,
    PoseTarget,
    Region,
    add_crank,
    synthesise,
)
from linkwork.design.synthesis.defects import Defect, FourBars
from linkwork.design.synthesis.ghosts import Ghosts
from linkwork.design.synthesis.guidance import guiding
from linkwork.design.synthesis.pivots import GuidingFourBar, with_poses
from linkwork.design.synthesis.taking import take
from tests.solver.design.posed import coupler_poses, pivots_of

BOX = Region("pivots", ((0, 0), (100, 0), (100, -60), (0, -60)))
LID = PoseTarget(
    ((0, 5), (-5, 35), (-22, 27)),
    (0, 17, 85),
    ((0, 0), (100, 0), (100, 8), (0, 8)),
    Limits(full_turn=False, regions=(BOX,)),
)


def visits(document, target, steps=4000):
    """When the body is nearest to each pose, and how near, in lengths and 20 to the radian."""
    mechanism = Mechanism(document)
    motion = mechanism.at(np.linspace(mechanism.cycle.start, mechanism.cycle.end, steps))
    turns = np.exp(1j * np.radians(np.subtract(target.angles, target.angles[0])))
    gaps = np.abs(motion.path("P") - target.places[:, None])
    gaps += 20 * np.abs(motion.placement("coupler")[1] - turns[:, None])
    return motion.times[gaps.argmin(axis=1)], gaps.min(axis=1)


def stretch(document, target):
    """How much the two guiding links would have to change in length between the poses."""
    turns = np.exp(1j * np.radians(np.subtract(target.angles, target.angles[0])))
    a, b, c, d = pivots_of(document)
    links = ((target.places + (m - target.places[0]) * turns) - f for m, f in ((b, a), (c, d)))
    return max(np.ptp(np.abs(each)) for each in links)


@pytest.mark.parametrize("seed", range(8))
def test_five_poses_give_back_the_pivots_that_they_came_from(seed):
    target, pivots = coupler_poses(seed, 5)
    found = Ghosts(target).poses.burmester_points
    assert np.abs(found[:, None] - pivots[1:3]).min(axis=0).max() < 1e-6
    best = synthesise(target, family="four-bar")[0]
    assert (best.miss, best.faults) == (0, ()) and stretch(best.document, target) < 1e-7


@pytest.mark.parametrize("count", [2, 3, 4, 9])
def test_any_count_of_a_couplers_poses_is_met_in_order_by_a_crank(count):
    target, _ = coupler_poses(count, count)
    best = synthesise(target)[0]
    times, gaps = visits(best.document, target)
    assert not best.faults and not best.document.inputs[0].swing and best.transmission >= 20
    assert gaps.max() < 0.05 and (np.diff(times[1:]) > 0).all()


def test_rounded_poses_are_fitted_about_as_well_as_by_their_own_four_bar():
    target, _ = coupler_poses(1, 12)
    noise = np.random.default_rng(0).normal(0, 0.005, (12, 2))
    best = synthesise(
        replace(target, through=tuple(map(tuple, (target.through + noise).tolist())))
    )[0]
    assert 0 < best.miss < 100 * np.sqrt((noise**2).sum(axis=1).mean()) / Ghosts(target).poses.size


def test_each_defect_is_what_the_full_solver_runs_into():
    poses, rng, seen = Ghosts(LID).poses, np.random.default_rng(0), []
    b, c = rng.normal(0, 60, (2, 4000, 2)) @ [1, 1j]
    bars = FourBars(poses, np.array([poses.centres(b), b, c, poses.centres(c)]))
    tame = bars.lengths.max(axis=0) < 6 * bars.lengths.min(axis=0)
    for defect in (Defect.NONE, Defect.ORDER, Defect.BRANCH, Defect.CIRCUIT):
        for pivots in bars.pivots[:, tame & (bars.defects(False) == defect)].T[:6]:
            times, gaps = visits(guiding(LID, "mm", FourBars(poses, pivots), True), LID, 20_000)
            assert (gaps.max() < 1) == (defect in (Defect.NONE, Defect.ORDER))
            assert (
                defect != Defect.ORDER or times[1] * times[2] < 0 or abs(times[1]) > abs(times[2])
            )
            seen.append(defect)
    assert len(set(seen)) == 4


@pytest.mark.parametrize(
    "lengths, angles, elbows, defect",
    [
        ((1, 3, 3, 4), (0, 90, 200), (1, 1, 1), Defect.NONE),
        ((1, 3, 3, 4), (0, 90, 200), (1, 1, -1), Defect.CIRCUIT),
        ((1, 3, 3, 4), (0, 200, 90, 300), (1, 1, 1, 1), Defect.ORDER),
        ((3, 3, 3, 4), (0, 30, 60), (1, 1, -1), Defect.BRANCH),
        ((3, 1, 3, 4), (40, 50, -50), (1, 1, 1), Defect.CIRCUIT),
        ((3, 1, 3, 4), (40, 60, 50), (1, 1, -1), Defect.BRANCH),
        ((3, 3, 3, 4), (0, 60, 117), (1, 1, 1), Defect.TRANSMISSION),
    ],
)
def test_circuits_are_told_from_branches_as_in_grashofs_types(lengths, angles, elbows, defect):
    crank, coupler, rocker, ground = lengths
    b = crank * np.exp(1j * np.radians(angles))
    span = np.abs(ground - b)
    elbow = np.arccos((coupler**2 + span**2 - rocker**2) / (2 * coupler * span))
    c = b + coupler * (ground - b) / span * np.exp(1j * elbow * elbows)
    target = PoseTarget(tuple(zip(b.real, b.imag, strict=True)), tuple(np.degrees(np.angle(c - b))))
    bars = FourBars(Ghosts(target).poses, np.array([0, b[0], c[0], ground]))
    assert bars.defects(False, 20) == defect


@pytest.fixture(scope="module")
def hinges():
    return synthesise(LID)


def test_a_lids_hinge_rocks_on_pivots_inside_its_box(hinges):
    assert hinges[0].kind == "Rocking four-bar" and len(hinges) > 3
    for design in hinges:
        anchors = [point.at for point in design.document.points.values() if point.anchor]
        assert all(0 <= x <= 100 and -60 <= y <= 0 for x, y in anchors)
        assert visits(design.document, LID)[1].max() < 0.2


def test_a_crank_rocks_a_link_just_as_far_from_any_pose(hinges):
    rocking = Mechanism(hinges[0].document)
    swept = rocking.simulate().angle("driver")
    for share in (0, 0.3, 0.8):
        driven = Mechanism(add_crank(rocking.at(share * rocking.cycle.end).document_at(0), 0))
        turns = np.exp(1j * driven.simulate(steps=3600).angle("driver"))
        assert driven.repeats and not driven.document.inputs[0].swing
        assert np.ptp(np.unwrap(np.angle(turns))) == pytest.approx(np.ptp(swept), abs=1e-4)
        assert np.abs(turns - np.exp(1j * swept[0])).min() < 1e-4


def test_a_full_turn_can_be_asked_for_and_limits_that_nothing_meets_are_named():
    turning = synthesise(replace(LID, limits=Limits(full_turn=True)))
    assert turning and not any(each.document.inputs[0].swing for each in turning)
    far = Region("pivots", ((5000, 0), (5010, 0), (5000, 10)))
    assert all(each.faults for each in synthesise(replace(LID, limits=Limits(regions=(far,)))))


def test_scattered_poses_get_the_nearest_four_bar_which_says_that_it_misses():
    x, y, angles = (np.random.default_rng(2).random((3, 6)) * [[100], [100], [360]]).tolist()
    best = synthesise(PoseTarget(tuple(zip(x, y, strict=True)), tuple(angles)))[0]
    assert Mechanism(best.document).repeats and best.miss < 40 and best.faults


@pytest.mark.parametrize("count", [2, 3, 4, 5])
@pytest.mark.parametrize("index", range(4))
def test_a_dragged_pivot_takes_its_partner_along_and_still_meets_the_poses(count, index):
    target, pivots = coupler_poses(3, count)
    drawn = guiding(target, "mm", FourBars(Ghosts(target).poses, pivots), True)
    aim = pivots[index] + 0.2 + 0.1j
    moved = GuidingFourBar.of(drawn, target).moved(index, aim).document
    assert stretch(moved, target) < 1e-9 and moved.at("P") == drawn.at("P")
    assert abs(pivots_of(moved)[index] - aim) <= (1e-12 if count < 4 else abs(0.2 + 0.1j) + 1e-6)
    assert np.abs(pivots_of(moved) - pivots)[[3 - index, 3 - (index ^ 1)]].max() == 0


def test_a_pivot_whose_link_crosses_a_region_to_keep_out_of_has_that_defect(hinges):
    document = hinges[0].document
    x, y = np.mean([document.points[name].at for name in "AB"], axis=0).tolist()
    wall = Limits(regions=(Region("clear", ((x - 1, y - 1), (x + 1, y - 1), (x, y + 1))),))
    assert GuidingFourBar.of(document, LID).defect == Defect.NONE
    assert GuidingFourBar.of(document, replace(LID, limits=wall)).defect == Defect.REGION


def test_burmesters_curve_passes_through_the_pivots_that_four_poses_came_from():
    target, pivots = coupler_poses(2, 4)
    poses, side = Ghosts(target).poses, np.linspace(-10, 10, 400)
    for seen, own in ((poses, pivots[1:3]), (poses.inverse, pivots[::3])):
        assert np.abs(seen.curve(side + 1j * side[:, None])[:, None] - own).min(axis=0).max() < 0.05


def test_the_four_bar_follows_its_poses_and_makes_way_for_another_card(hinges):
    shifted = replace(LID, through=((2, 6), (-4, 38), (-22, 27)), angles=(3, 17, 80))
    followed = with_poses(hinges[0].document, Part("targets", 0), shifted)
    assert followed.targets == (shifted,) and stretch(followed, shifted) < 1e-9
    assert np.array(followed.sketches[0].through) @ [1, 1j] == pytest.approx(shifted.outlines[0])
    dragged = GuidingFourBar.of(hinges[0].document, LID).moved(0, 20 - 20j).document
    assert take(dragged, hinges[1].document, [])[0].places() == hinges[1].document.places()


@pytest.mark.parametrize(
    "through, angles, words",
    [
        (((0, 0),), (0,), "add a second"),
        (((0, 0), (1, 0), (0, 0)), (0, 5, 360), "Poses 1 and 3 are the same"),
        (((3, 4), (3, 4)), (0, 30), r"only turns about \(3, 4\)"),
        (((2, 1), (1, 2), (0, 1)), (0, 90, 180), r"only turns about \(1, 1\)"),
        (((0, 0), (1, 0)), (0,), "2 places but 1 angles"),
    ],
)
def test_poses_that_need_no_four_bar_are_explained(through, angles, words):
    with pytest.raises(LinkworkError, match=words):
        synthesise(PoseTarget(through, angles))
