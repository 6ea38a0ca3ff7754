"""A mirrored copy of a leg, brought onto the first."""

import pytest

from linkwork import Mechanism, Part, load
from linkwork.kinematics.refit import set_angle
from linkwork.model.edits.joints import combine
from linkwork_resources import example

LEG = load(example("jansen"))


def counts(document):
    anchors = sum(point.anchor for point in document.points.values())
    return len(document.points), anchors, len(document.links), len(document.inputs)


@pytest.fixture
def mirrored(open_window):
    """A user with a flipped copy selected, and how far that is from the original's crank."""

    def mirrored(crank):
        user = open_window(set_angle(LEG, "crank", crank))
        user.key("-", "-", "Ctrl+A", "Ctrl+D", "H")
        return user, -user.document.at(user.document.inputs[1].about)

    return mirrored


def foot(user):
    return user.document.at(list(user.document.points)[-1])


def test_a_copy_dragged_onto_the_original_shares_its_crank(mirrored):
    user, shift = mirrored(90)
    user.drag(foot(user), foot(user) + shift + 3 / user.context.viewport.scale)
    assert counts(user.document) == (14, 3, 13, 1)
    assert foot(user) == pytest.approx(-user.document.at("F").conjugate())
    assert Mechanism(user.document).cycle.closes
    user.key("Ctrl+Z")
    assert counts(user.document) == (16, 4, 14, 2)


def test_cranks_that_differ_share_their_anchor_and_weld_into_one(mirrored):
    user, shift = mirrored(60)
    user.drag(foot(user), foot(user) + shift)
    assert counts(user.document) == (15, 3, 14, 2)
    welded = combine(user.document, [motor.link for motor in user.document.inputs])
    assert counts(welded) == (15, 3, 13, 1)
    assert Mechanism(welded).runs


@pytest.mark.parametrize("keys", [["Ctrl+J"], ["Ctrl+A", "Ctrl+J"]])
def test_join_takes_coincident_joints_in_pairs(mirrored, keys):
    user, shift = mirrored(90)
    user.drag(foot(user), foot(user) + shift, modifiers="Ctrl")
    assert counts(user.document) == (16, 4, 14, 2)
    user.key(*keys)
    assert counts(user.document) == (14, 3, 13, 1)


def test_a_part_that_is_cut_and_pasted_back_is_joined_again(user, four_bar):
    user.context.editor.select([Part("links", "coupler")])
    user.key("Ctrl+X", "Ctrl+V")
    assert (user.document.points, user.document.links) == (four_bar.points, four_bar.links)


def test_a_copy_that_would_only_double_the_original_is_pasted_beside_it(user):
    user.key("Ctrl+A", "Ctrl+C", "Ctrl+V")
    assert counts(user.document) == (8, 4, 6, 2)
