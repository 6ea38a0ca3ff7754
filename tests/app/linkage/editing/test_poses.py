"""Poses, functions, pulling a curve and Fit, by mouse and keys."""

import numpy as np
import pytest
from msgspec.structs import replace

import linkwork
from linkwork.design.synthesis.pivots import GuidingFourBar
from linkwork_resources import example

LID = [(-45 - 25j, 40 - 25j), (-50 + 6j, 31 + 31j), (-67 - 3j, -64 + 35j)]


def cards(user):
    return user.workspace.cards.cards


def guide(user):
    return GuidingFourBar.of(user.document, user.document.targets[0])


def trace(user, point):
    return linkwork.Mechanism(user.document).simulate(steps=2000).path(point)


@pytest.fixture
def hinged(blank):
    """A lid in three poses, with the first card taken."""
    blank.key("Shift+E")
    for ends in LID:
        blank.drag(*ends, modifiers="Ctrl")
    blank.click_on(cards(blank)[0])
    blank.key("Space", "Home")
    return blank


def test_a_ringed_pivot_takes_its_partner_along_in_one_step(hinged):
    before = guide(hinged)
    assert not before.defect and before.drive.swing
    hinged.drag(before.pivots[1], before.pivots[1] + 6 + 4j)
    after = guide(hinged).pivots
    assert abs(after[1] - before.pivots[1] - 6 - 4j) < 1 and after[0] != before.pivots[0]
    assert (after[2:] == before.pivots[2:]).all()
    hinged.key("Ctrl+Z")
    assert hinged.document == before.document


def test_a_ghost_is_moved_turned_typed_and_removed_and_the_four_bar_follows(hinged):
    target = hinged.document.targets[0]
    middle, tip = target.outlines[1].mean(), target.outlines[2, 1:3].mean()
    hinged.drag(middle, middle + 8j, modifiers="Ctrl")
    hinged.drag(tip, target.places[2] + 40j, modifiers="Ctrl")
    hinged.type_into("Pose 1", "-44; -24 < 2")
    moved = hinged.document.targets[0]
    assert moved.places == pytest.approx(
        [-44 - 24j, target.places[1] + 8j, target.places[2]], abs=1
    )
    assert moved.angles == pytest.approx([2, target.angles[1], 90], abs=1) and guide(hinged)
    hinged.type_into("Pose 2", " ")
    assert hinged.document.targets[0].through == moved.through[::2] and guide(hinged)


def test_a_function_gives_a_four_bar_and_its_error_plot(blank, choose):
    blank.key("Shift+F")
    blank.drag(-30, 30)
    assert cards(blank)[0].offer.design.kind == "Crank-rocker"
    choose(blank, "Given by", "A formula")
    blank.type_into("Output, of x", "sqrt(x)")
    best = cards(blank)[0]
    blank.click_on(best)
    (error,) = blank.context.charts[-1].curves
    assert error.x.max() == pytest.approx(blank.document.targets[0].input_swing)
    assert np.abs(error.y).max() == pytest.approx(best.offer.design.miss, rel=1e-3)


@pytest.mark.parametrize("time", [0, 1.9])
def test_a_pulled_curve_is_one_step_and_selected_anchors_stay(open_window, time):
    user = open_window(leg := linkwork.load(example("jansen")))
    user.context.playback.seek(time)
    user.click(leg.at("Q"))
    top = max(trace(user, "F"), key=np.imag)
    user.drag(top, top + 10j)
    assert np.abs(trace(user, "F") - top - 10j).min() < 1
    assert user.document.at("Q") == leg.at("Q") and user.context.shown_time == time
    user.key("Ctrl+Z")
    assert user.document == leg


def test_a_curve_is_held_where_it_lies_over_a_bar_until_that_is_selected(open_window):
    drawn, bar = linkwork.load(example("four-bar")), linkwork.Link(("X", "Y"))
    top = complex(max(linkwork.Mechanism(drawn).simulate().path("P"), key=np.imag))
    ends = {"X": (top.real, top.imag - 20), "Y": (top.real, top.imag + 20)}
    points = {name: linkwork.Point(at, anchor=True) for name, at in ends.items()}
    user = open_window(
        replace(drawn, points=drawn.points | points, links=drawn.links | {"bar": bar})
    )
    user.drag(top, top + 6j)
    assert user.document.at("X") == top - 20j and np.abs(trace(user, "P") - top - 6j).min() < 1
    user.click(top + 6j)
    user.drag(top + 6j, top + 10 + 6j)
    assert user.document.at("X").real > top.real + 5


def test_a_click_on_a_curve_or_a_cancelled_pull_changes_nothing(open_window):
    user = open_window(drawn := linkwork.load(example("four-bar")))
    top = max(trace(user, "P"), key=np.imag)
    user.click(drawn.at("D"))
    user.click(top)
    assert not user.context.editor.selection
    user.press(top)
    user.hover(top + 9)
    assert user.document != drawn
    user.key("Esc")
    user.release(top + 9)
    assert user.document == drawn and not user.context.editor.undo_label


def test_fit_moves_the_drawn_mechanism_onto_a_path(open_window):
    drawn = linkwork.load(example("four-bar"))
    places = linkwork.Mechanism(drawn).simulate(steps=12).path("P")[:-1] * 1.05 + 2
    path = linkwork.PathTarget(tuple((z.real, z.imag) for z in places.tolist()))
    user = open_window(linkwork.set_value(drawn, ["targets"], (path,)))
    user.command("Fit the drawn mechanism")
    assert np.abs(trace(user, "P") - places[:, None]).min(axis=1).max() < 0.1
