from msgspec.structs import replace

from linkwork import Point
from linkwork.model.base import Part
from linkwork.model.linkage import Linkage
from linkwork_app.editing.editor import Editor

EMPTY, A = Linkage("mm"), Part("points", "A")


def with_point(x):
    return replace(EMPTY, points={"A": Point((x, 0))})


def test_a_gesture_is_one_step():
    editor = Editor(EMPTY)
    for x in range(5):
        editor.preview(with_point(x))
    assert editor.committed == EMPTY
    editor.commit("Add point", select=[A])
    editor.undo()
    assert (editor.document, editor.selection, editor.undo_label) == (EMPTY, (), None)
    editor.redo()
    assert (editor.document, editor.selection) == (with_point(4), (A,))


def test_a_cancelled_or_empty_gesture_is_no_step():
    editor = Editor(with_point(0))
    editor.preview(with_point(1))
    editor.cancel()
    editor.commit("Move", with_point(0))
    assert (editor.document, editor.undo_label, editor.previewing) == (with_point(0), None, False)


def test_nudges_merge_until_something_else_happens():
    editor = Editor(with_point(0))
    for x in (1, 2):
        editor.commit("Nudge", with_point(x), merge=True)
    editor.select([A])
    editor.commit("Nudge", with_point(3), merge=True)
    editor.undo()
    assert editor.document == with_point(2)
    editor.undo()
    assert editor.document == with_point(0)


def test_an_edit_ends_redo_and_deselects_what_it_removed():
    editor = Editor(with_point(0))
    editor.commit("Move", with_point(1))
    editor.undo()
    editor.select([A, Part("inputs", 0)])
    assert editor.selection == (A,)
    editor.commit("Delete", EMPTY)
    assert (editor.selection, editor.redo_label) == ((), None)
