"""An edit in mid-cycle, whether its start is found by running on or by running back."""

import numpy as np
import pytest
from msgspec.structs import replace

from linkwork import Marker, Mechanism, load
from linkwork.analysis.edit_state import EditState
from linkwork.analysis.run import draft_run, runs
from linkwork.kinematics.refit import move_points
from linkwork_resources import example
from tests.solver.drawings import four_bar, places


def dragged(document, point, by, solved):
    mechanism = Mechanism(document)
    time = 0.37 * mechanism.cycle.end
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


def test_an_edit_that_makes_it_lock_is_run_back():
    state = dragged(four_bar(35, 70, 60, 80, -1.8), "C", -20j, solved=True)
    assert not state.onward and Mechanism(state.running).cycle.forward
    assert Mechanism(state.running).at(state.time).path("C")[0] == pytest.approx(
        state.shown.at("C")
    )


def test_a_draft_turns_its_crank_steadily_to_the_last_sample():
    motion = draft_run(Mechanism(load(example("four-bar")))).motion
    turned = motion.angle("crank") - motion.angle("crank")[0]
    assert np.abs(turned) == pytest.approx(np.linspace(0, 2 * np.pi, len(turned)))
