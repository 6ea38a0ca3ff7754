import csv
import math
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication
from pytest import approx

from linkwork.model.base import Part
from linkwork.model.road import Measured, Rough
from linkwork.model.vibration import Harmonic, Mass, Recorded, Suspension, Unbalance, Vibration
from linkwork_app.modal.table import ModeTable
from linkwork_app.vibration.panels.matrices import MatricesDialog
from linkwork_app.vibration.panels.switch import ViewSwitch
from linkwork_app.widgets.form import Form


def place(user, kind, key):
    """Where a part is drawn just now."""
    scene = user.context.scene
    return scene.layout.outlines(scene.rises(user.context.playback.time))[Part(kind, key)].centre


def watch(user, title):
    buttons = user.view.findChild(ViewSwitch).buttons
    user.click_on(next(button for button in buttons if button.text() == title))
    user.context.playback.pause()


def chart(user, title):
    return next(chart for chart in user.context.charts if chart.title == title)


def test_building_a_quarter_car_from_nothing_and_undoing_it(open_window):
    user = open_window(Vibration())
    user.key("M")
    user.click(2j)
    user.type_into("Mass", "37,5")
    user.type_into("Name", "wheel")
    user.click(0.03 + 4j)
    user.type_into("Mass", "0.25 t")
    user.key("S")
    user.drag(place(user, "masses", "m1"), place(user, "masses", "wheel"))
    user.type_into("Stiffness", "15.825 kN/m")
    user.key("D")
    user.click(place(user, "masses", "m1"))
    user.click(place(user, "masses", "wheel"))
    user.type_into("Damping", "1500 Ns/m")
    user.key("T")
    user.click(place(user, "masses", "wheel"))
    user.type_into("Stiffness", "163.25 N/mm")
    user.type_into("Speed", "72 km/h")
    assert user.document.springs == (
        Suspension(("wheel", "m1"), 15825, 1500),
        Suspension(("road", "wheel"), 163250, tyre=True),
    )
    assert (user.document.speed, user.document.masses["m1"].at[0]) == (20, 0)
    assert [mode.omega for mode in user.context.scene.modes] == approx([7.767923, 67.578398])
    assert chart(user, "Displacement").curves[1].y.max() > 5
    user.key(*["Ctrl+Z"] * 12)
    assert user.document == Vibration()


def test_a_spring_let_go_in_the_open_goes_to_the_ground_and_escape_abandons_one(open_window):
    user = open_window("tuned-mass-damper")
    user.key("S")
    user.click(place(user, "masses", "absorber"))
    user.key("Esc")
    user.drag(place(user, "masses", "absorber"), -3 + 1j)
    assert [spring.between for spring in user.document.springs[2:]] == [("ground", "absorber")]


@pytest.mark.parametrize(
    ("direction", "values", "force", "labels"),
    [
        ("torsional", {"stiffness": 50}, Harmonic("a", 3, 1), ("Inertia", "Stiffness", "Torque")),
        ("vertical", {"damping": 5}, Unbalance("a", 0.1, 60), ("Mass", "Damping", "Unbalance")),
        (
            "vertical",
            {"force_table": ((-1, -50), (0, 0), (1, 70), (2, 200), (3, 400))},
            Recorded("a", ((0, 0), (1, 1))),
            ("Mass", "Damping", "Kind"),
        ),
    ],
)
def test_a_double_click_goes_to_a_parts_chief_value(open_window, direction, values, force, labels):
    springs = (Suspension(("ground", "a"), **values),)
    user = open_window(
        Vibration(masses={"a": Mass(2)}, springs=springs, forces=(force,), direction=direction)
    )
    for part, label in zip((("masses", "a"), ("springs", 0), ("forces", 0)), labels, strict=True):
        user.double_click(place(user, *part) - 0.3 * (part[0] == "masses"))  # clear of the arrow
        assert user.context.editor.selection == (Part(*part),)
        assert user.view.focusWidget() is user.field(label)


def test_a_damper_is_not_named_as_a_spring_but_says_what_formulas_call_it(open_window):
    springs = Suspension(("ground", "a"), 0, 5), Suspension(("a", "b"), 50)
    user = open_window(Vibration(masses={"a": Mass(2), "b": Mass(1)}, springs=springs))
    user.click(place(user, "springs", 0))
    name = user.field("Name")
    assert (name.text(), name.placeholderText()) == ("", "spring 1 in formulas")
    user.type_into("Name", "dashpot")
    assert user.document.springs[0].name == user.field("Name").text() == "dashpot"


def test_the_subway_cars_modes_name_what_moves_and_plot_no_angle_among_lengths(open_window):
    user = open_window("whole-subway-car")
    watch(user, "All modes")
    natures = [cell.facts[0] for cell in user.context.scene.sheet.cells]
    assert natures[2] == "front and rear bogie bounce opposed"
    assert natures[7] == "axle 1, 2, 3 and 4 bounce in step"
    named = [mark.label for mark in chart(user, "Amplitude").marks]
    assert named == [*user.document.masses, *user.document.points]
    plotted = [curve.name for curve in chart(user, "Amplitude").curves]
    assert plotted == [f"mode {number}" for number in range(1, 11)]
    assert "without pitch" in chart(user, "Amplitude").note


def test_a_long_chain_s_plot_says_which_of_its_modes_it_shows(open_window):
    springs = tuple(Suspension(ends, 100) for ends in pairwise(["ground", *"abcdefgh"]))
    user = open_window(Vibration(masses=dict.fromkeys("abcdefgh", Mass(1)), springs=springs))
    watch(user, "All modes")
    shapes = chart(user, "Shape")
    assert (len(shapes.curves), shapes.note) == (6, "the lowest 6 of 8 modes")


def test_an_edit_shows_in_the_mode_table_and_a_pinned_curve_stays(open_window):
    user = open_window("subway-car")
    user.tab("Measures")
    table = user.view.findChild(ModeTable)
    assert [table.item(0, column).text() for column in (1, 3)] == ["1.447 Hz", "15.7 km/h"]
    before = chart(user, "Acceleration of body")
    user.context.plots.pin([before])
    user.click(place(user, "springs", 2))
    user.type_into("Stiffness", "4.9 MN/m")
    user.tab("Measures")
    assert table.item(0, 1).text() != "1.447 Hz"
    pinned, live = chart(user, "Acceleration of body").curves
    assert pinned.pinned and pinned.y is before.curves[0].y
    assert live.y.max() > 1.5 * pinned.y.max()


def test_a_bad_value_is_refused_in_words_and_changes_nothing(open_window):
    user = open_window("quarter-car")
    before = user.document
    user.click(place(user, "masses", "body"))
    for label, text, cause in (("Mass", "-3", "at least"), ("Name", "wheel", "taken")):
        user.type_into(label, text)
        assert cause in user.view.findChild(Form).refusal.text()
    assert user.document == before


def test_dragging_a_mass_is_one_step_and_tidying_gives_the_layout_back(open_window):
    user = open_window("subway-car")
    before, start = user.document, place(user, "masses", "body")
    user.drag(start, start + 1, start + 2)
    assert user.document.masses["body"].at == approx((2, start.imag), abs=0.03)
    assert user.context.editor.undo_label == "Move mass"
    user.key("Ctrl+T")
    assert user.document == before


def test_dragging_a_springs_end_joins_it_elsewhere(open_window):
    user = open_window("subway-car")
    user.drag(place(user, "springs", 2) - 0.2j, place(user, "masses", "axles"))
    assert user.document.springs[2] == Suspension(("axles", "body"), 1674000)


def test_deleting_what_a_band_selects(open_window):
    user = open_window("subway-car")
    body = place(user, "masses", "body")
    user.drag(body - 3 + 0.3j, body)
    user.key("Delete")
    assert (list(user.document.masses), len(user.document.springs)) == (["axles", "chassis"], 2)


def test_pulling_a_mass_aside_and_letting_go(open_window):
    user = open_window("quarter-car")
    before, body = user.document, place(user, "masses", "body")
    user.key("P")
    user.drag(body, body + 0.4j)
    assert user.context.playback.playing and user.document == before
    wheel, held = (curve.y[0] for curve in chart(user, "Displacement").curves)
    assert held == approx(40, abs=1.5)
    assert wheel == approx(held * 15825 / (15825 + 163250))
    user.context.playback.pause()
    user.context.editor.select([Part("masses", "body")])
    user.key("Delete")
    assert user.workspace.controller.options.view == "ride"


def test_a_force_from_the_context_menu_made_harmonic(open_window):
    user = open_window("subway-car")
    user.context_menu(place(user, "masses", "chassis"), "Add a force")
    user.pick("Kind", "Harmonic")
    user.type_into("Force", "2 kN")
    user.type_into("Frequency", "600 rpm")
    assert user.document.forces == (Harmonic("chassis", 2000, approx(10)),)


def test_a_row_goes_at_once_with_what_it_sets(open_window):
    user = open_window("subway-car")
    user.context_menu(place(user, "masses", "chassis"), "Add a force")
    begins, kind = user.field("Begins"), user.field("Kind")
    kind.activated.emit(kind.findText("Harmonic"))
    assert not begins.isVisible()


def test_the_modes_by_table_by_key_and_side_by_side(open_window):
    user = open_window("subway-car")
    user.tab("Measures")
    table = user.view.findChild(ModeTable)
    user.click_on(table.viewport(), table.visualItemRect(table.item(1, 1)).center())
    assert user.context.scene.subject == "mode 2" and user.context.playback.playing
    user.key("]")
    assert user.context.scene.subject == "mode 3"
    user.pick("Shape", "Mass-normalised")
    shape = [float(user.field(name).text().replace("−", "-")) for name in user.document.masses]
    assert np.square(shape) @ [3256, 1971, 15780] == approx(1, rel=1e-3)
    watch(user, "All modes")
    user.click(user.context.viewport.centre)
    assert user.context.scene.subject == "mode 2"


def test_many_modes_come_in_pages(open_window):
    ends = ["ground", *(f"m{k}" for k in range(14))]
    springs = tuple(Suspension(pair, 1e4) for pair in pairwise(ends))
    user = open_window(Vibration(masses=dict.fromkeys(ends[1:], Mass(1.0)), springs=springs))
    user.key("A", "[")
    assert user.context.scene.sheet.heading == "Modes 13 to 14 of 14"
    user.click(user.context.viewport.to_world(60 + 150j))
    assert user.context.scene.subject == "mode 13"


def test_clicking_a_frequency_shows_the_steady_motion_there(open_window):
    user = open_window("quarter-car")
    watch(user, "Frequency")
    magnitude = user.context.charts[0]
    assert [mark.at for mark in magnitude.marks] == approx([1.2363, 10.7554], abs=1e-4)
    user.click_on(user.view.plots.plots[0])
    hz, animation = user.context.charts[0].cursor, user.context.scene.figure.animation
    assert 1.5 < hz < 5 and user.context.scene.timeline.end == approx(1 / hz)
    expected = np.interp(hz, magnitude.curves[1].x, magnitude.curves[1].y)
    assert animation.heights[:, 1].max() == approx(0.01 * expected, rel=0.01)


def test_clicking_a_speed_sets_it(open_window):
    user = open_window("subway-car")
    watch(user, "Speed")
    user.click_on(user.view.plots.plots[1])
    assert user.context.editor.undo_label == "Set speed" and 60 < 3.6 * user.document.speed < 90
    assert user.context.charts[1].cursor == approx(3.6 * user.document.speed)


def test_tuning_the_damping_for_comfort(open_window):
    user = open_window("subway-car-damped")
    user.pick("Profile", "Random (ISO 8608)")
    user.pick("Class", "A, very good")
    assert (user.document.road, user.document.duration) == (Rough("A"), None)
    user.click(place(user, "springs", 2))
    figures = []
    for damping in ("10", "60", "300"):
        user.type_into("Damping", f"{damping} kN s/m")
        figures.append(float(user.field("Steady r.m.s.").text().split()[0]))
    assert figures[0] > figures[1] < figures[2]
    assert "a little uncomfortable" in user.context.scene.figure.title


def test_a_measured_road_is_stored_and_a_bad_one_changes_nothing(open_window, tmp_path):
    user, path, said = open_window("quarter-car"), tmp_path / "lane.csv", []
    user.context.said.connect(lambda message, trouble: said.append(message))
    for text in ("x;z [mm]\n10;0\n10,5;4\n12;0\n", "x;z\n0;0\n1;oops\n2;0\n"):
        path.write_text(text)
        user.activate()
        user.answer(path)
        user.command("Load a measured road…")
        assert user.document.road == Measured((10, 10.5, 12), (0, 0.004, 0), "lane.csv")
    assert "line 3" in said[-1]


def test_plots_are_added_and_removed(open_window):
    user = open_window("subway-car")
    user.view.perform(next(c for c in user.workspace.add_chart_menu() if c.title == "Energy"))
    user.view.perform(user.workspace.chart_menu(0)[0])
    user.settle()
    assert [c.title for c in user.context.charts] == ["Acceleration of body", "Energy"]
    total = chart(user, "Energy").curves[2].y
    assert total[200:] == approx(total[-1])


def test_exporting_the_mode_table(open_window, tmp_path):
    user, path = open_window("subway-car"), tmp_path / "modes.csv"
    user.answer(path)
    user.command("Modes…")
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert float(rows[1]["frequency [Hz]"]) == approx(41.194824 / math.tau)


@pytest.mark.parametrize(
    ("notation", "row"),
    [
        (0, "60052000\t-52920000\t0\n"),
        (1, "K = [\n    [60052000, -52920000, 0],\n"),
        (2, "K = [\n    60052000 -52920000 0\n"),
    ],
)
def test_copying_the_matrices(open_window, notation, row):
    open_window("subway-car").key("K")
    dialog = QApplication.activeModalWidget()
    assert isinstance(dialog, MatricesDialog)
    dialog.notations.buttons[notation].click()
    dialog.copy.click()
    assert row in QGuiApplication.clipboard().text()
    QGuiApplication.clipboard().clear()


def test_the_badge_points_at_the_spring_that_pulls(open_window):
    user = open_window("subway-car")
    assert "would lift" in user.workspace.badge().text
    user.workspace.badge_clicked()
    user.settle()
    user.click_on(user.field("Tyre: pushes, but cannot pull"))
    assert user.document.springs[0].tyre
    assert user.workspace.badge().level == "good"
