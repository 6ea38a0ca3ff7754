"""Studies in the window show the closed forms' numbers, and change nothing until one is taken."""

import threading

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from linkwork import (
    Goal,
    Mass,
    Parameter,
    Suspension,
    Vibration,
    parameter_values,
    set_parameters,
    sweep,
)
from linkwork.cancellation import checkpoint
from linkwork.design import designs, optimising
from linkwork.design.parameters import change_parameter
from linkwork_app.design.sweep import _tiles
from tests.app.design.designing import ENGINE, button, choose, point_at, tiles, words
from tests.app.driver import wait_until
from tests.solver.design.designs import at, oscillator

pytestmark = pytest.mark.usefixtures("quick_studies")

LOOSE = change_parameter(
    change_parameter(ENGINE, "throw", tolerance=0.3), "reach of rod", tolerance=0.4
)


def test_a_sweep_previews_a_design_and_a_click_takes_it(open_window):
    user = open_window(ENGINE)
    user.command("Sweep")
    user.type_into("To", "90")
    user.type_into("Designs", "9")
    stroke, preview = tiles(user)["stroke"], user.workspace.designer.studies.preview
    assert stroke.tile.chart.curves[0].y[:6] == pytest.approx([20, 40, 60, 80, 100, 120])
    assert list(stroke.tile.failures) == [""] * 6 + ["locks"] * 2 + ["does not assemble"]
    point_at(user, stroke, 90, click=True)
    assert not preview.picture and user.document is ENGINE
    point_at(user, stroke, 40)
    assert "throw = 40 mm" in preview.caption and user.document is ENGINE
    assert np.abs(preview.picture.traces[0]) == pytest.approx(40)
    point_at(user, stroke, 40, click=True)
    assert parameter_values(user.document)["throw"] == pytest.approx(40)
    assert tiles(user)["stroke"].tile is stroke.tile
    user.key("Ctrl+Z")
    assert user.document is ENGINE and not user.context.editor.undo_label
    for trace in user.workspace.designer.studies.pages["Sweep"].runner.findings.traces:
        assert np.abs(trace.paths[0]) == pytest.approx(float(trace.label.split()[2]))


def test_a_heat_map_has_each_design_where_its_axes_say(open_window):
    user = open_window(ENGINE)
    user.command("Sweep")
    user.pick("And", "reach of rod")
    reach = tiles(user)["reach"]
    assert reach.tile.values[[0, -1, 0], [0, 0, -1]] == pytest.approx([60, 80, 90])
    point_at(user, reach, 30, 50, click=True)
    assert parameter_values(user.document) == pytest.approx({"throw": 30, "reach of rod": 50})


def test_results_go_as_soon_as_the_document_changes(open_window):
    user = open_window(ENGINE)
    user.command("Sweep")
    user.tab("Design")
    user.press(75)
    user.hover(85)
    assert not tiles(user) and "designs work" not in words(user)
    user.release(85)
    (curve,) = tiles(user)["reach"].tile.chart.curves
    assert curve.y == pytest.approx(curve.x + parameter_values(user.document)["reach of rod"])
    user.tab("Part")
    assert not tiles(user)


def test_results_outlast_a_title_and_a_colour_which_a_taken_design_keeps(open_window):
    user = open_window(ENGINE)
    user.command("Sweep")
    tile, rod = tiles(user)["stroke"].tile, replace(ENGINE.links["rod"], colour="#123456")
    dressed = replace(ENGINE, title="New", links=ENGINE.links | {"rod": rod})
    user.context.editor.commit("Restyle", dressed)
    user.settle()
    assert tiles(user)["stroke"].tile is tile
    point_at(user, tiles(user)["stroke"], 30, click=True)
    assert parameter_values(user.document)["throw"] == pytest.approx(30)
    assert (user.document.title, user.document.links["rod"].colour) == ("New", "#123456")
    assert tiles(user)["stroke"].tile is tile


def test_a_goal_is_set_met_and_taken_with_the_mouse(open_window):
    user = open_window(ENGINE)
    choose(user, "reach", "Maximise")
    user.tab("Measures")
    choose(user, "stroke", "Keep below")
    user.type_into("below", "5 cm")
    assert user.document.goal == Goal(maximise="reach", subject_to=("stroke <= 50",))
    start = user.document
    user.click_on(button(user, "Optimise"))
    said = words(user)
    assert user.document is start and "85 → 105 mm" in said
    assert "stroke below 50 mm holds it back" in said and "reach of rod is at its greatest" in said
    user.click_on(button(user, "Take the best"))
    assert parameter_values(user.document) == pytest.approx({"throw": 25, "reach of rod": 80})
    user.key("Ctrl+Z")
    assert user.document is start
    user.type_into("below", "10")
    assert "→" not in words(user) and "has changed" in words(user)
    user.click_on(button(user, "Optimise"))
    assert "Nothing within the bounds keeps stroke below 10 mm" in words(user)


def test_a_parameter_can_be_the_aim(open_window):
    user = open_window(ENGINE)
    user.tab("Measures")
    choose(user, "reach", "Keep above")
    user.click_on(button(user, "Add to the goal"))
    (menu := QApplication.activePopupWidget()).hide()
    (throw,) = (each for each in menu.findChildren(QMenu) if each.title() == "throw")
    throw.actions()[0].trigger()
    assert user.document.goal == Goal(minimise="throw", subject_to=("reach >= 85",))


def test_a_search_pauses_playback_and_is_as_wide_as_was_chosen(open_window, monkeypatch):
    user, efforts = open_window(replace(ENGINE, goal=Goal(maximise="reach"))), []
    monkeypatch.setattr(optimising, "optimising", lambda _, __, e: iter(efforts.append(e) or ()))
    user.command("Optimise")
    user.pick("Search", "4 times as wide")
    user.context.playback.play()
    user.click_on(button(user, "Optimise"))
    assert efforts == [4] and not user.context.playback.playing


def test_the_trade_off_is_the_best_at_each_limit(open_window):
    user = open_window(replace(ENGINE, goal=Goal(maximise="reach", subject_to=("50 >= stroke",))))
    user.command("Optimise")
    user.click_on(button(user, "See what other limits would gain or cost"))
    (curve,) = tiles(user)["reach"].tile.chart.curves
    assert curve.y == pytest.approx(80 + np.minimum(curve.x, 60) / 2, abs=1e-4)
    point_at(user, tiles(user)["reach"], 30, click=True)
    assert user.document.goal.subject_to == ("30 >= stroke",)


def test_tolerances_add_up_and_band_the_trace(open_window):
    user = open_window(LOOSE)
    user.command("Tolerances")
    bars = tiles(user)["reach: 85 mm"].tile
    assert bars.chart.note == "± 0.7 mm at worst,  ± 0.5 mm r.s.s." and not bars.warning
    assert [*bars.amounts] == ["reach of rod", "throw"] and "random designs, all work" in words(
        user
    )
    user.pick("Bands", "10 times as wide")
    (trace,) = user.workspace.designer.studies.pages["Tolerances"].runner.findings.traces
    radii = sorted(np.abs(side).mean() for side in (trace.ribbons[0].low, trace.ribbons[0].high))
    assert radii == pytest.approx([17, 23], abs=0.01) and "± 0.3 mm" in trace.label


def test_a_measure_that_nothing_changes_has_no_tile(open_window):
    user = open_window(replace(LOOSE, measures=LOOSE.measures | {"lap": "34"}))
    user.command("Sweep")
    assert {*tiles(user)} == {"stroke", "reach"} and "The same in all: lap 34." in words(user)
    user.command("Tolerances")
    assert len(tiles(user)) == 2 and "No tolerance affects lap." in words(user)


def test_near_a_lock_first_order_is_doubted(open_window):
    user = open_window(set_parameters(LOOSE, {"reach of rod": 21.05}))  # P stops just short of G
    user.command("Tolerances")
    assert "lock or do not assemble" in words(user)
    assert all(view.tile.warning for view in tiles(user).values())


def test_a_ride_has_the_band_of_its_closed_form(open_window):
    """y = cos ωt, so a stiffness out by δ shifts it by δ ωt sin ωt / 2k."""
    user = open_window(
        Vibration(
            masses={"m": Mass(1.0, displacement=0.001)},
            springs=(Suspension(("ground", "m"), 100.0),),
            parameters={"k": Parameter((("springs", 0, "stiffness"),), tolerance=0.01)},
        )
    )
    user.command("Tolerances")
    ribbon = tiles(user)["Displacement"].tile.ribbon
    turn = 10 * ribbon.low.real
    expected = np.abs(0.01 * turn * np.sin(turn) / 200)
    assert (ribbon.high - ribbon.low).imag / 2 == pytest.approx(expected, abs=0.01 * expected.max())


@pytest.mark.parametrize("ending", ["Stop", "edit", "close"])
def test_a_running_study_gives_way(open_window, monkeypatch, ending):
    user = open_window(replace(ENGINE, goal=Goal(maximise="reach")))
    begun, ended = threading.Event(), threading.Event()

    def endless(*_, **__):
        begun.set()
        try:
            while not ended.wait(0.002):
                checkpoint()
        finally:
            ended.set()

    monkeypatch.setattr(designs.Designs, "outcomes", endless)
    user.command("Optimise")
    button(user, "Optimise").click()
    wait_until(begun.is_set)
    if ending == "Stop":
        user.click_on(button(user, "Stop"))
        assert "Stopped" in words(user)
    elif ending == "edit":
        user.mouse(QTest.mousePress, user.pixel(75))
        user.hover(85)
        user.release(85)
        assert user.context.editor.undo_label
    else:
        user.window.close()
    wait_until(ended.is_set, 5)


def test_a_heat_map_names_the_designs_that_are_unbounded():
    model = oscillator(k=at("springs", 0, "stiffness"), c=at("springs", 0, "damping"))
    peak, _ = _tiles(sweep(model, {"k": [100, 400], "c": [0, 2]}))
    assert peak.failures.tolist() == [["unbounded", ""], ["unbounded", ""]]
