"""Drawing a parallelogram exactly, and mending one that is not."""

import pytest
from pytest import approx

from linkwork import Mechanism
from tests.solver.drawings import hinged


def is_parallelogram(document):
    a, b, c, d = map(document.at, "ABCD")
    return b - a == approx(c - d, abs=1e-9)


@pytest.fixture
def bent(blank):
    """Two bars, at no round angles, with the Link tool in hand."""
    blank.key("L")
    blank.drag(-43.3 - 21.7j, -27.6 + 16.4j, modifiers="Ctrl")
    blank.drag(blank.document.at("B"), 46.2 + 27.3j)
    return blank


def test_a_third_bar_snaps_to_close_a_parallelogram(bent):
    a, b, c = map(bent.document.at, "ABC")
    end = c + a - b + (3 - 4j) / bent.context.viewport.scale
    bent.press(c)
    bent.hover(end)
    assert str(bent.context.tool.aim.like) == "Equal and parallel to link1"
    bent.release(end)
    assert is_parallelogram(bent.document)


@pytest.mark.parametrize(("factor", "words"), [(0.62, "Parallel"), (0.8 + 0.6j, "Equal")])
def test_a_bar_snaps_to_be_only_parallel_or_only_equal(bent, factor, words):
    a, b, c = map(bent.document.at, "ABC")
    bent.press(c)
    bent.hover(c + (a - b) * factor + 1 / bent.context.viewport.scale)
    aim = bent.context.tool.aim
    ratio = (aim.at - c) / (a - b)
    assert str(aim.like) == f"{words} to link1"
    assert (ratio.imag if words == "Parallel" else abs(ratio) - 1) == approx(0, abs=1e-12)


def test_a_dragged_joint_snaps_to_complete_a_parallelogram(open_window):
    user = open_window(hinged(13.7 + 38.1j, 90 + 60j, 98.3 + 11.9j))
    user.key("-", "-")
    user.drag(90 + 60j, 112 + 50j + 4 / user.context.viewport.scale)
    assert is_parallelogram(user.document)


def test_make_exact_is_one_undo_step(open_window):
    rough = hinged(16.5 + 38.9j, 114.5 + 39j, 98.3)
    user = open_window(rough)
    assert "nearly a parallelogram" in user.view.workspace.badge().text
    user.command("Make exact")
    assert is_parallelogram(user.document) and not Mechanism(user.document).findings
    assert user.view.workspace.badge().level == "good"
    user.key("Ctrl+Z")
    assert user.document == rough
