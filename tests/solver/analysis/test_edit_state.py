"""An edit in mid-cycle, whether its start is found by running on or by running back."""

from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import LinkworkError, Marker, Mechanism, load
from linkwork.analysis.edit_state import EditState
from linkwork.analysis.run import draft_run, runs
from linkwork.kinematics.refit import move_points
from linkwork_resources import example
from tests.solver.drawings import four_bar, places


def dragged(document, point, by, solved, share=0.37):
    mechanism = Mechanism(document)
    time = share * mechanism.cycle.end
    shown = mechanism.at(time).document_at(0)
    before = EditState(document, document, time, shown, mechanism if solved else None)
    return before.showing(move_points(shown, {point: shown.at(point) + by}))


@pytest.mark.parametrize(
    ("name", "point"),
    [("pinwheel-triad", "G"), ("walschaerts-valve-gear", "F"), ("geared-five-bar", "C")],
)
def test_running_on_finds_the_start_that_running_back_does(name, point):
    document = load(example(name))
    crank = document.inputs[0].link
    document = replace(document, markers={"tip": Marker((3.0, 4.0), 20.0, crank)})
    on, back = (dragged(document, point, 0.5 + 0.3j, solved) for solved in (True, False))
    assert on.onward and not back.onward
    assert places(on.document) == pytest.approx(places(back.document), abs=1e-6)
    assert on.document.markers["tip"].angle == pytest.approx(back.document.markers["tip"].angle)
    assert on.document.inputs == back.document.inputs
    early, (real,) = draft_run(on.onward, on.time), runs(back.solved)
    assert np.abs(early.motion.paths - back.solved.at(early.motion.times).paths).max() < 1e-6
    for time in (0.0, on.time, 0.77 * real.end):
        (one, row), (other, other_row) = early.pose(time), real.pose(time)
        assert one.paths[:, row] == pytest.approx(other.paths[:, other_row], abs=1e-6)


def test_an_edit_that_makes_it_lock_is_solved_once():
    document = four_bar(35, 70, 60, 80, -1.8)
    on, back = (dragged(document, "C", -20j, solved) for solved in (True, False))
    assert places(on.document) == pytest.approx(places(back.document), abs=1e-6)
    early, (real,) = draft_run(on.onward, on.time), runs(back.solved)
    assert len(real.limits) == 2 and not early.closes and not early.knows("velocity")
    assert [each.time for each in early.limits] == pytest.approx([real.start, real.end])
    assert (early.start, early.end) == pytest.approx((real.start, real.end))
    inside = back.solved.at(early.motion.times[1:-1])
    assert np.abs(early.motion.paths[:, 1:-1] - inside.paths).max() < 1e-6
    for time in (real.start - 1, 0.0, on.time, real.end + 1):
        (one, row), (other, other_row) = early.pose(time), real.pose(time)
        assert one.paths[:, row] == pytest.approx(other.paths[:, other_row], abs=1e-3)


def test_a_drag_in_and_out_of_locking_ends_alike_by_either_way():
    """The lengths are those of a crank-rocker and of a triple rocker."""

    def outcome(document, by, solved, share):
        try:
            state = dragged(document, "C", by, solved, share)
        except LinkworkError as error:
            return str(error), {}
        kind = "held" if state.held else Mechanism(state.running).repeats
        return kind, places(state.document)

    kinds, random = set(), np.random.default_rng(1)
    for lengths, share in product([(35, 70, 60, 80), (50, 55, 60, 80)], (0.37, 0.8, -0.2)):
        document = four_bar(*lengths, -1.8)
        if share * Mechanism(document).cycle.end < Mechanism(document).cycle.start:
            continue
        for by in random.normal(0, 20, (12, 2)) @ (1, 1j):
            (kind, on), (other, back) = (outcome(document, by, s, share) for s in (True, False))
            assert kind == other and on == pytest.approx(back, abs=1e-6)
            kinds.add(kind)
    assert {True, False} < kinds  # and some that lock on the way back


def test_a_draft_turns_its_crank_steadily_to_the_last_sample():
    motion = draft_run(Mechanism(load(example("four-bar")))).motion
    turned = motion.angle("crank") - motion.angle("crank")[0]
    assert np.abs(turned) == pytest.approx(np.linspace(0, 2 * np.pi, len(turned)))


@pytest.mark.parametrize(
    "name", ["pinwheel-triad", "walschaerts-valve-gear", "jansen", "peaucellier"]
)
@pytest.mark.parametrize("beside", [3e-9, 1e-7, 1e-4, 0.013])  # radians from another sample
def test_an_expected_time_is_surveyed_and_changes_no_pose(name, beside):
    plain = Mechanism(load(example(name)))
    time = plain.surveyed[-9 if plain.repeats else len(plain.surveyed) // 2]
    time += beside * plain.structure.time_scale
    expecting = Mechanism(plain.document, expected=[time, -1e3])
    assert time in expecting.surveyed
    assert time not in plain.surveyed
    ends = plain.cycle.start, plain.cycle.end
    assert (expecting.cycle.start, expecting.cycle.end) == pytest.approx(ends, abs=1e-9)
    times = time + np.linspace(-0.1, 0.1, 41) * plain.structure.time_scale
    assert expecting.at(times).paths == pytest.approx(plain.at(times).paths, abs=1e-10 * plain.size)
