"""The Make tab, worked with the mouse and the keys."""

import re
import threading
from itertools import combinations

from PySide6.QtWidgets import QLabel

import linkwork
from linkwork.formats.making.bill import bill
from linkwork_app.export.framing import Framing
from linkwork_app.export.settings import Format, Size
from linkwork_app.export.stills import save_still
from linkwork_app.linkage.make import stacker
from linkwork_app.linkage.view import kit
from linkwork_app.scene.look import Look
from linkwork_resources import example
from tests.app.driver import offered, wait_until

FOUR_BAR = linkwork.load(example("four-bar"))


def making(open_window, document=FOUR_BAR):
    driver = open_window(document)
    assert "Make" not in offered(driver.view.panel)
    driver.command("Make a kit")
    return driver


def words(driver):
    return " ".join(x.text() for x in driver.view.panel.findChildren(QLabel) if x.isVisible())


def layers(driver):
    return {plate.name: plate.layer for plate in driver.context.scene.kit.stack.plates}


def test_the_kit_is_shown_only_while_its_tab_is_open(open_window):
    driver = making(open_window)
    assert "Nothing collides in 2 layers" in words(driver)
    side = driver.workspace.shelf()
    assert side.isVisible()
    side.repaint()
    bars = {plate.name: box for plate, box in side.bars}
    assert bars["coupler"].bottom() < bars["crank"].top() < bars["base"].top()
    driver.click_on(side, bars["coupler"].center().toPoint())
    assert driver.context.editor.selection == (("links", "coupler"),)
    driver.tab("Part")
    driver.settle()
    assert (driver.context.scene.kit, driver.workspace.shelf()) == (None, None)


def test_the_layers_numbers_keep_off_each_other_as_plates_cross(open_window, monkeypatch):
    driver, drawn, counts = making(open_window, "peaucellier"), [], set()
    monkeypatch.setattr(kit, "draw_text", lambda _, at, *__, **___: drawn.append(at))
    for step in range(24):
        driver.context.playback.seek(driver.context.playback.timeline.end * step / 24)
        driver.settle()
        drawn.clear()
        driver.canvas.grab()
        assert min(abs(one - other) for one, other in combinations(drawn, 2)) > 11
        counts.add(len(drawn))
    assert min(counts) < max(counts) == 7  # one to each link, while none is hidden


def test_a_layer_and_a_size_are_edits_that_solve_no_motion(open_window):
    driver = making(open_window)
    mechanism = driver.context.scene.mechanism
    driver.type_into("rocker", "3")
    driver.type_into("Thickness", "0.25 in")
    assert layers(driver)["rocker"] == 3
    assert driver.context.scene.kit.stack.sizes.thickness == 6.35
    assert driver.context.scene.mechanism is mechanism
    driver.context.editor.undo()
    driver.context.editor.undo()
    driver.settle()
    assert (driver.document, layers(driver)["rocker"]) == (FOUR_BAR, 1)


def test_a_drag_shows_no_stale_kit_and_stacks_when_it_ends(open_window):
    driver = making(open_window)
    start = driver.document.at("P")
    driver.press(start)
    driver.hover(start + 9)
    assert driver.context.editor.previewing
    assert driver.context.scene.kit is None
    driver.release(start + 9)
    assert (
        driver.context.scene.kit.stack.motion.document.at("P") == driver.document.at("P") != start
    )


def test_a_clash_is_on_the_timeline_and_a_click_goes_there(open_window):
    driver = making(open_window)
    driver.type_into("crank", "2")
    driver.type_into("coupler", "1")
    (clash,), (mark,) = (
        driver.context.scene.kit.stack.clashes,
        driver.context.playback.timeline.limits,
    )
    assert (mark.at, mark.label) == (clash.time, clash.problem)
    assert str(clash) in words(driver)
    (note,) = (
        row for row in driver.workspace.maker.stacker.rows() if getattr(row, "level", "") == "bad"
    )
    driver.view.perform(note.commands[0])
    assert driver.context.playback.time == clash.time > 0


def test_the_exploded_view_exports_with_the_numbers_of_the_parts_list(open_window, tmp_path):
    driver = making(open_window)
    driver.workspace.maker.stacker.explode(True)
    driver.settle()
    driver.drag(FOUR_BAR.at("B"), FOUR_BAR.at("B") + 20)
    assert driver.document == FOUR_BAR
    path = tmp_path / "assembly.svg"
    save_still(Framing(driver.context.scene, (), Look(), Size(1280, 720)), 0, Format.SVG, path)
    texts = re.findall(r">([^<>\n]+)</text>", path.read_text(encoding="utf-8"))
    for line in bill(linkwork.stack(FOUR_BAR)):
        assert texts.count(str(line.number)) >= 2  # on a part, and in the key
        if "coupler" in line.names:
            assert texts[texts.index("coupler, layer 2") - 1] == str(line.number)
    driver.key("L")
    assert not driver.context.scene.inert


def test_a_kit_that_is_finished_after_an_edit_is_not_taken_for_the_new_one(
    open_window, monkeypatch
):
    driver = making(open_window)
    begun, go, view_of = threading.Event(), threading.Event(), stacker._view_of

    def slowly(stack):
        view = view_of(stack)
        begun.set()
        go.wait(30)
        return view

    monkeypatch.setattr(stacker, "_view_of", slowly)
    driver.field("Thickness").entered.emit(4.0)
    wait_until(begun.is_set)
    driver.field("Thickness").entered.emit(5.0)
    go.set()
    driver.settle()
    assert driver.context.scene.kit.stack.sizes.thickness == 5.0
