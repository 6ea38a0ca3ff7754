"""In a window of 1280 by 720, nothing that the user has asked for is covered or out of sight."""

from itertools import combinations

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QLabel, QLineEdit

from linkwork import Part, Spring, load
from linkwork.model.edits.vibration_edits import rename
from linkwork.model.plots import Plot, Quantity
from linkwork_resources import example
from tests.app.driver import wait_until

FOOT = Part("points", "F")


@pytest.fixture
def small(open_window):
    def small(document):
        user = open_window(document)
        user.window.resize(1280, 720)
        user.settle()
        return user

    return small


def select(user, *parts):
    user.context.editor.select([Part(*part) for part in parts])
    user.settle()
    user.view.panel.refresh()


def titles(user):
    return [plot.chart.title for plot in user.view.plots.plots]


def in_sight(plot):
    view = plot.parent().parent()
    return plot.isVisible() and view.rect().contains(QRect(plot.mapTo(view, QPoint()), plot.size()))


def adds(command):
    is_on = command.checked and command.checked()
    return not (is_on or "…" in command.title or "follow" in command.title)


def words(user):
    form = user.view.panel.form
    kinds = QLabel, QLineEdit
    return [each.text() for kind in kinds for each in form.findChildren(kind) if each.isVisible()]


@pytest.mark.parametrize("name", ["four-bar", "gas-strut-lid"])
@pytest.mark.parametrize("width", [1280, 800])
def test_notices_keep_off_each_other_and_the_foot_of_the_canvas(small, name, width):
    user = small(name)
    user.window.resize(width, 720)
    user.key("P")
    point = next(each for each in user.document.points.values() if not each.anchor)
    user.drag(complex(*point.at), complex(*point.at) + (9 - 20j) / user.context.viewport.scale)
    user.context.say("Exported a picture with a long name. " * 3)
    badges = user.view.badges
    assert "start pose" in badges.caption.badge.text
    notices = badges.badge, badges.caption, badges.message, badges.controls
    boxes = [each.geometry() for each in notices if each.isVisible()]
    assert len(boxes) >= 3 and not any(a.intersects(b) for a, b in combinations(boxes, 2))
    assert all(user.canvas.rect().adjusted(0, 0, 0, -60).contains(box) for box in boxes)
    user.key("Shift+Home")
    assert not badges.caption.isVisible()


def test_a_fit_leaves_the_names_clear_of_the_badge(small):
    user = small("walschaerts-valve-gear")
    user.window.resize(900, 720)
    user.key("F")
    scene, view = user.context.scene, user.context.viewport
    labels = scene.planned_labels(view.scale)
    for name, offset in zip(labels.names, labels.at(0), strict=True):
        centre = view.to_pixels(user.document.at(name)) + offset
        box = QRect(round(centre.real) - 6, round(centre.imag) - 6, 12, 12)
        assert not user.view.badges.badge.geometry().intersects(box), name


def test_a_pinned_plot_stays_until_it_is_unpinned_or_its_part_goes(small):
    user = small("jansen")
    first, second = titles(user)
    for plot in user.view.plots.plots:
        user.click_on(plot.pin)
    select(user, ("links", "hip"))
    assert titles(user) == [first, second, "Angle of hip", "Angular velocity of hip"]
    wait_until(lambda: all(map(in_sight, user.view.plots.plots)), 5)
    user.click_on(user.view.plots.plots[0].pin)
    assert titles(user) == [second, "Angle of hip", "Angular velocity of hip"]
    select(user, ("points", "F"))
    user.key("Del")
    assert second not in titles(user)


@pytest.mark.parametrize(
    ("plots", "renamed"),
    [
        (None, "Position of toe"),
        ((Plot(Quantity("formula", formula="2 * F.y")),), "2 * toe.y"),
        (
            (Plot(*(Quantity("position", FOOT, curve=c) for c in "yx")),),
            "y of toe against x of toe",
        ),
    ],
)
def test_a_pinned_plot_follows_its_part_through_a_renaming(small, plots, renamed):
    user = small(replace(load(example("jansen")), plots=plots))
    first = titles(user)[0]
    user.click_on(user.view.plots.plots[0].pin)
    select(user, FOOT)
    user.type_into("Name", "toe")
    for key, title in ((None, renamed), ("Ctrl+Z", first), ("Ctrl+Shift+Z", renamed)):
        if key:
            user.key(key)
        select(user, ("links", "hip"))
        chart = user.context.charts[0]
        assert chart.title == title and chart.curves[0].pinned


@pytest.mark.parametrize(
    ("options", "title"),
    [
        ({}, "Acceleration of {}"),
        ({"view": "release", "pull": ("chassis", 0.01)}, "Acceleration of {}"),
        ({"view": "frequency", "source": "unbalance on chassis"}, "Response to unbalance on {}"),
    ],
)
def test_a_pinned_plot_follows_a_mass_through_a_renaming(small, options, title):
    user = small("subway-car")
    user.workspace.controller.watch(seat="chassis", **options)
    user.context.plots.switch_spectrum(("Acceleration of chassis", "psd"))
    select(user, ("masses", "chassis"))
    user.context.plots.pin(user.context.charts)
    first = titles(user)
    assert title.format("chassis") in first
    user.type_into("Name", "frame")
    for name, key in (("frame", "Ctrl+Z"), ("chassis", "Ctrl+Shift+Z"), ("frame", "Esc")):
        assert titles(user) == [each.replace("chassis", name) for each in first]
        for chart in user.context.charts:
            assert chart.curves[0].pinned
            assert chart.curves[0].y == pytest.approx(chart.live[0].y, nan_ok=True)
        user.key(key)


def test_a_pin_stays_with_a_mass_whose_name_ends_in_that_of_a_renamed_one(small):
    user = small(rename(load(example("subway-car")), "body", "top of chassis"))
    user.workspace.controller.watch(seat="top of chassis")
    select(user, ("masses", "chassis"))
    user.context.plots.pin(user.context.charts)
    user.type_into("Name", "frame")
    assert "frame" in user.document.masses
    assert "Acceleration of top of chassis" in user.context.plots.pins


def test_a_pinned_curve_never_passes_to_the_spring_that_takes_its_number(small):
    springs = tuple(Spring((anchor, "P"), 100, 50) for anchor in "AD")
    user = small(replace(load(example("four-bar")), springs=springs))
    for index in (0, 1):
        select(user, ("springs", index))
        user.click_on(user.view.plots.plots[-1].pin)
    select(user, ("springs", 0))
    user.key("Del")
    for number in (1, 2):
        select(user)
        chart = user.context.charts[0]
        assert [*user.context.plots.pins] == [chart.title] == [f"Length of spring {number}"]
        pinned, live = chart.curves
        assert pinned.y == pytest.approx(live.y)
        user.key("Ctrl+Z")


@pytest.mark.parametrize("name", ["four-bar", "subway-car"])
def test_each_plot_that_is_added_is_in_sight(small, name):
    user = small(name)
    plots, height = user.view.plots, user.canvas.height()
    select(user, *[("points", "C")] * (name == "four-bar"))
    for command in user.workspace.add_chart_menu():
        before = titles(user)
        if len(before) < 8 and adds(command):
            user.view.perform(command)
            user.settle()
            new = [plot for plot in plots.plots if plot.chart.title not in before]
            wanted = plots.plots if len(plots.plots) <= 4 else new
            wait_until(lambda wanted=wanted: all(map(in_sight, wanted)), 5)
    assert len(plots.plots) > 4
    wait_until(lambda: user.canvas.height() < height, 5)
    while len(plots.plots) > 2:
        user.view.perform(user.workspace.chart_menu(0)[-1])
        user.settle()
    wait_until(lambda: user.canvas.height() == height, 5)


def test_a_plot_that_is_asked_for_brings_back_hidden_plots(small, program):
    user = small("four-bar")
    program.preferences.show("plots", False)
    select(user, ("points", "B"))
    assert not user.view.plots.isVisible()
    user.context_menu(user.document.at("B"), "Acceleration of B")
    assert user.view.plots.isVisible()


@pytest.mark.parametrize("name", ["jansen", "subway-car"])
def test_the_description_is_given_once(small, name):
    user = small(name)
    description = user.document.description
    assert [text for text in words(user) if description[:20] in text] == [description]


def test_a_selection_has_only_its_own_rows(small):
    user = small("jansen")
    user.type_into("Turn crank", "40")
    select(user)
    whole = {*words(user)}
    assert "Start pose" in whole
    select(user, ("points", "E"))
    joint = {*words(user)}
    select(user, ("links", "hip"))
    assert not (whole & joint) - {""}
    assert (joint & {*words(user)}) - {"", "0 kg"} == {"Name", "Colour"}


def test_an_opened_triads_curves_go_with_it(small):
    triad = load(example("six-assembly-triad"))
    user = small(triad)
    assert user.context.scene.triad
    user.context.editor.commit("Retitle", replace(triad, title="Mine"))
    user.settle()
    assert user.context.scene.triad
    user.context.editor.commit("Draw", load(example("four-bar")))
    user.settle()
    assert not user.context.scene.triad
