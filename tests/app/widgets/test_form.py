import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from linkwork import LinkworkError
from linkwork_app.widgets.form import Form
from linkwork_app.widgets.rows import Custom, Heading, Note, Number, Readout, Slide, Text


@pytest.fixture
def form(qtbot):
    form = Form()
    qtbot.addWidget(form)
    form.resize(320, 400)
    with qtbot.waitActive(form):
        form.show()
    return form


def enter(form, label, text, key=Qt.Key.Key_Return):
    form.focus(label)
    QTest.keyClicks(form.field(label), text)
    QTest.keyClick(form.field(label), key)


def test_a_field_that_was_only_visited_sets_nothing(form):
    values = []
    form.show_rows([Number("x", 1 / 3, "mm", values.append), Text("Name", "A", values.append)])
    enter(form, "x", "")
    enter(form, "Name", "", Qt.Key.Key_Tab)
    enter(form, "x", "7", Qt.Key.Key_Escape)
    form.focus("Name")
    assert (values, form.field("x").text()) == ([], "0.333333 mm")


def test_a_bare_number_is_in_the_unit_shown(form):
    values = []
    speed = Number("Speed", 20, "m/s", values.append, shown="km/h")
    form.show_rows([speed, Number("k", 1.674e6, "N/m", values.append)])
    assert [form.field(name).text() for name in ("Speed", "k")] == ["72 km/h", "1674000 N/m"]
    enter(form, "Speed", "36")
    enter(form, "k", "2,5")
    enter(form, "k", "30 N/mm", Qt.Key.Key_Tab)
    assert values == pytest.approx([10, 2.5, 30_000], rel=1e-15)


def test_no_value_changes_the_unit_of_a_field(form):
    values = []

    def show(value):
        values.append(value)
        form.show_rows([Number("Damping", value, "N·s/m", show)])

    show(50)
    for text in ("1000 N s/m", "900", "70 kN s/m", "900"):
        enter(form, "Damping", text)
        assert form.field("Damping").text().endswith(" N·s/m")
    assert values == [50, 1000, 900, 70_000, 900]


def test_a_number_half_typed_in_one_unit_is_not_taken_in_another(form):
    values = []
    form.show_rows([Number("x", 25.4, "mm", values.append)])
    form.focus("x")
    QTest.keyClicks(form.field("x"), "50")
    form.show_rows([Number("x", 1, "in", values.append)])
    assert (form.field("x").text(), values) == ("1 in", [])
    enter(form, "x", "2")
    assert values == [2]


def test_typing_survives_new_values_and_new_rows(form):
    values = []
    form.show_rows([Number("x", 1, "mm", values.append)])
    form.focus("x")
    QTest.keyClicks(form.field("x"), "2.5")
    form.show_rows([Heading("Joint"), Number("x", 9, "mm", values.append), Note("moved")])
    assert form.field("x").hasFocus()
    QTest.keyClicks(form.field("x"), " in\r")
    assert values == [63.5]


@pytest.mark.parametrize(
    ("text", "cause"), [("-1", "more than 0 mm"), ("3 kg", "wrong kind"), ("5", "cannot reach")]
)
def test_a_refusal_says_why_and_puts_the_value_back(form, text, cause):
    def refuse(value):
        raise LinkworkError("The links cannot reach.")

    form.show_rows([Number("Length", 40, "mm", refuse, above=0)])
    enter(form, "Length", text)
    assert form.refusal.isVisible() and cause in form.refusal.text()
    assert form.field("Length").text() == "40 mm"


def test_a_hand_control_moved_by_key_finishes_its_gesture(form):
    calls = []
    form.show_rows([Slide("Crank", 0, -90, 90, calls.append, lambda: calls.append("done"))])
    QTest.keyClick(form.field("Crank"), Qt.Key.Key_End)
    assert calls == [90, "done"]


def test_markup_stays_text_and_a_custom_widget_outlives_its_row(form, qtbot):
    table = QLabel("table")
    form.show_rows([Heading("<b>A"), Readout("<i>x", "<u>1"), Custom(table)])
    labels = [each for each in form.findChildren(QLabel) if "<" in each.text()]
    assert [each.textFormat() for each in labels] == [Qt.TextFormat.PlainText] * 3
    form.show_rows([])
    qtbot.wait(1)
    form.show_rows([Custom(table)])
    assert table.isVisible()
