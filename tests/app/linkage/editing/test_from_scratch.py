"""Whole mechanisms, drawn on an empty canvas with the mouse and the keyboard alone."""

from itertools import pairwise

import numpy as np
from pytest import approx

from linkwork import Mechanism, load
from tests.app.driver import wait_until


def test_a_newcomer_draws_drags_undoes_plays_and_saves(open_window, tmp_path):
    user = open_window("four-bar")
    user.key("Ctrl+N", "L")
    corners = [-50 - 20j, -50, 20 + 30j, 40 - 20j]
    for start, end in pairwise(corners):
        user.drag(start, end)
    user.key("G")
    user.click(corners[0])
    user.click(corners[3])
    user.key("M")
    user.click(corners[0])
    drawn = user.document
    assert [drawn.at(name) for name in "ABCD"] == corners
    assert Mechanism(drawn).cycle.closes

    user.key("V")
    user.drag(20 + 30j, 30 + 40j)
    assert user.document.at("C") == 30 + 40j
    user.key("Ctrl+Z")
    assert user.document == drawn

    user.key("Space")
    wait_until(lambda: user.context.playback.time > 0.05)
    assert user.context.tool.title == "Select"
    assert user.workspace.drawing.shown.at("B") != drawn.at("B")
    user.answer(tmp_path / "first.linkwork")
    user.key("Ctrl+S")
    assert load(tmp_path / "first.linkwork") == drawn


def test_a_slider_crank_to_typed_dimensions(blank, write):
    user = blank
    user.key("L")
    user.drag(-60, -50 + 20j)
    user.drag(-50 + 20j, 20)
    user.key("M")
    user.click(-60)
    user.key("S")
    user.drag(-20, 80)
    user.click(20)
    user.key("V")
    user.click(-55 + 10j)
    user.type_into("Length", "1 in")
    user.type_into("Angle", "90")
    user.click((user.document.at("B") + user.document.at("C")) / 2)
    write(user, "3 3/4 in")

    crank, rod = 25.4, 95.25
    motion = Mechanism(user.document).simulate(steps=72)
    angle = np.pi / 2 + np.pi * motion.times
    piston = -60 + crank * np.cos(angle) + np.sqrt(rod**2 - (crank * np.sin(angle)) ** 2)
    assert motion.times[-1] == approx(2)
    assert motion.path("C") == approx(piston)


def test_the_slider_crank_of_the_tutorial(blank, write):
    user = blank
    user.key("L")
    write(user, "0; 0", "25 < 90")
    user.click(25j)
    write(user, "60; 0")
    user.key("S")
    write(user, "30; 0", "70 < 0")
    user.click(60)
    user.key("M")
    user.click(0)
    user.key("V")
    user.click(30 + 12.5j)
    write(user, "2 3/4 in")
    piston = Mechanism(user.document).simulate().path("C").real
    assert (piston.min(), piston.max()) == approx((69.85 - 25, 69.85 + 25))


def test_a_triad_on_three_cranks(blank):
    user = blank
    corners = [-20 - 20j, -5 + 20j, 30 - 10j]
    cranks = [(-25 - 60j, -20 - 60j), (-75 + 10j, -75 + 15j), (70 + 30j, 65 + 30j)]
    user.key("B")
    user.click(corners[0])
    user.click(corners[1])
    user.double_click(corners[2])
    user.key("L")
    for corner, (pivot, pin) in zip(corners, cranks, strict=True):
        user.drag(pivot, pin)
        user.drag(pin, corner)
    user.key("M")
    for pivot, _ in cranks:
        user.click(pivot)
    user.type_into("Speed", "-60")

    mechanism = Mechanism(user.document)
    assert [motor.rpm for motor in user.document.inputs] == [30, 30, -60]
    assert [group.kind for group in mechanism.structure.groups] == ["triad"]
    assert mechanism.cycle.closes


def test_stephensons_valve_gear(blank, write, choose):
    user = blank
    choose(user, "Units", "in")
    user.key("B")
    write(user, "0; 0", "2.5 < 110", "-0.855; -2.349", "")
    write(user, "54; 6", "54; -6", "56.4; 0", "")
    write(user, "56.9; 14.5", "56.9; 3.5", "56.9; 25.5", "")
    user.key("F", "L")
    at = user.document.at
    user.drag(at("B"), at("D"))
    user.drag(at("C"), at("E"))
    user.click(at("F"))
    write(user, "14 < 90", "56.4; 14", "38.4; 14")
    user.click(at("I"))
    write(user, "40 < 0")
    user.key("S")
    write(user, "90; 25.5", "14 < 0", "96.9; 25.5")
    user.key("F", "V")
    user.click(54.5 - 3j)
    user.key("J")
    write(user, "56.44; -8", "56.44; 8")
    user.key("Shift+S")
    write(user, "56.44; -8", "56.44; 8", "56.9; 3.5")
    user.key("G")
    write(user, "56.9; 14.5")
    user.key("M")
    user.click(0)
    user.click(38.4 + 14j)
    user.type_into("Speed", "0")

    drawn = user.document
    mechanism = Mechanism(drawn)
    assert (mechanism.structure.mobility, mechanism.structure.free) == (2, 0)
    assert mechanism.cycle.closes

    def lead_of_valve():
        """The part of the valve's travel that is a quarter of a turn from the crank."""
        motion = user.context.scene.mechanism.simulate(steps=72)
        return np.mean(motion.path("L").real[:-1] * np.sin(np.pi * motion.times[:-1]))

    ahead = lead_of_valve()
    user.type_into(f"Turn {drawn.inputs[1].link}", "22")
    assert abs(ahead) > 0.3
    assert lead_of_valve() / ahead == approx(-1, abs=0.3)
    assert user.document == drawn
