"""Rounded drawings run as the figures that they stand for, and near ones are named."""

import cmath
import math

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from linkwork import Gear, Link, Mechanism, Rotary, Slider, make_exact
from linkwork.cancellation import cancel_when
from linkwork.dynamics import Forces
from linkwork.geometry.rounding import last_decimal
from linkwork.kinematics import posing, refit
from linkwork.kinematics.assemblies import assemblies
from linkwork.model.edits.placing import moved
from tests.solver import figures
from tests.solver.drawings import RPM, drawing, four_bar, hinged, mapped, places, stretch

TYPINGS = (("mm", 1, 2), ("cm", 0.1, 3), ("in", 1 / 25.4, 5), ("m", 0.001, 6))
TILT, SHIFT = cmath.rect(1, 0.4), 12.3456 - 7.891j
MOTOR = (Rotary("AB", "A", RPM),)


def problems(document):
    return " ".join(finding.problem for finding in Mechanism(document).findings)


def typed(make, seed=0, decimals=3):
    """A tilted and rounded figure, and the paths of the exact one."""
    document, paths = make(np.random.default_rng(seed))
    return mapped(document, TILT, SHIFT, decimals), lambda name, t: paths(t)[name] * TILT + SHIFT


def weighted(document, **changes):
    links = {name: replace(link, mass=0.2, inertia=1e-4) for name, link in document.links.items()}
    return replace(document, links=links, **changes)


@pytest.mark.parametrize("seed", [0, 1, 201_000])  # the last: tongs that converge slowly
@pytest.mark.parametrize("make", figures.MAKERS)
def test_a_typed_figure_runs_as_the_exact_one(make, seed):
    random = np.random.default_rng([seed, len(make.__name__)])
    exact, paths = make(random)
    units, scale, decimals = TYPINGS[random.integers(len(TYPINGS))]
    factor, shift = cmath.rect(scale, random.uniform(0, 7)), scale * complex(*random.random(2)) * 99
    document = replace(mapped(exact, factor, shift, decimals), units=units)
    mechanism = Mechanism(document)
    motion = mechanism.simulate(13, 26)
    assert (mechanism.document, mechanism.structure.mobility, motion.limit) == (document, 1, None)
    for name, path in paths(motion.times).items():
        assert motion.path(name) == approx(path * factor + shift, abs=50 * 10.0**-decimals)
    assert (
        stretch(document, dict(zip(document.points, motion.paths, strict=True)))
        < 1.5 * 10.0**-decimals
    )


def test_a_finding_says_what_was_assumed():
    document = hinged(4.849 + 30.618j, 136.389 + 60.987j, 131.54 + 30.368j)
    (finding,) = Mechanism(document).findings
    assert "a parallelogram to 3 decimals" in finding.problem and not finding.blocks
    assert not Mechanism(make_exact(document)).findings


@pytest.mark.parametrize(
    ("b", "c", "d"),
    [
        (4.849 + 30.618j, 136.389 + 60.996j, 131.54 + 30.368j),  # nine units of the last decimal
        (4.8 + 30.6j, 136.3 + 61j, 131.5 + 30.3j),  # round numbers
        (0.48 + 3.06j, 5.63 + 3.1j, 5.15 + 0.03j),  # the rounding is too much of a link
        (3.001j, 4 + 3.003j, 4),  # it would take four ties
    ],
)
def test_what_rounding_does_not_explain_runs_as_drawn(b, c, d):
    mechanism = Mechanism(document := hinged(b, c, d))
    assert mechanism.structure.multibody.document is document
    assert "nearly a parallelogram" in mechanism.findings[0].problem


@pytest.mark.parametrize(
    ("values", "unit"), [([1, 2.5], 0), ([0.1 + 0.2, 7.25], 0.01), ([1e-6], 1e-6), ([1 / 3], 0)]
)
def test_the_last_decimal_is_that_of_the_longest_number(values, unit):
    assert last_decimal(map(complex, values)) == unit


@pytest.mark.parametrize("angle", [0, math.pi])
def test_a_parallelogram_typed_flat_has_both_branches(angle):
    b = cmath.rect(31.2345, angle)
    mechanism = Mechanism(mapped(hinged(b, b + 87.654, 87.654), TILT, SHIFT, 2))
    assert mechanism.branches == 2
    assert np.ptp(mechanism.simulate().angle("BC")) < 1e-6


@pytest.mark.parametrize(
    ("make", "point", "name"),
    [
        (figures.parallelogram, "C", "a parallelogram"),
        (figures.antiparallelogram, "C", "an antiparallelogram"),
        (figures.rhombus, "C", "a rhombus"),
        (figures.kite, "C", "a kite"),
        (figures.change_point, "C", "a change-point four-bar"),
        (figures.coupling_rod, "H", "a parallelogram"),
        (figures.coupling_plate, "H", "a parallelogram"),
        (figures.scott_russell, "B", "Scott Russell"),
        (figures.offset_slider, "B", "a change-point slider-crank"),
        (figures.trammel, "B", "Scott Russell"),
        (figures.lazy_tongs, "M2", "a rhombus"),
        (figures.rhombic_drive, "C", "a redundant constraint"),
    ],
)
def test_a_near_figure_is_named_and_can_be_made_exact(make, point, name):
    document, paths = make(np.random.default_rng(3))
    rough = moved(document, {point: document.at(point) + 0.13 - 0.11j})
    assert name in problems(rough) and "nearly" in problems(rough)
    mechanism = Mechanism(exact := make_exact(rough))
    motion = mechanism.simulate(13, 26)
    assert not mechanism.findings and not motion.limit
    for each, path in paths(motion.times).items():
        assert motion.path(each) == approx(path, abs=4)
    assert all(exact.at(n) == rough.at(n) for n, each in rough.points.items() if each.anchor)


def test_an_ordinary_linkage_is_left_alone():
    document = mapped(four_bar(20, 70, 50, 80, 1), TILT, SHIFT, 2)
    assert make_exact(document) is document and not problems(document)


@pytest.mark.parametrize("out", [2e-5, 1e-4, 1e-3])
def test_a_coupling_rod_that_is_a_little_out_is_solved_in_bounded_work(out):
    document, _ = figures.coupling_rod(np.random.default_rng(1))
    checkpoints = iter(range(20_000))
    with cancel_when(lambda: next(checkpoints, None) is None):
        assert "nearly" in problems(moved(document, {"C": document.at("C") + 4j * out}))


def test_a_typed_coupling_rod_swings_as_a_pendulum():
    """The rod only translates, so it is a mass on the tips of the three cranks."""
    b = cmath.rect(40, -math.pi / 2 - 0.4 + 0.05)
    exact = drawing(
        {"A": 0, "D": 80, "G": 170}, {"B": b, "C": b + 80, "H": b + 170}, "AB BCH DC GH"
    )
    links = {**exact.links, "BCH": replace(exact.links["BCH"], mass=1.0)}
    mechanism = Mechanism(replace(mapped(exact, TILT, SHIFT, 2), links=links, gravity=(0, -9.81)))
    (mode,) = mechanism.modes()
    assert mode.omega == approx(math.sqrt(9.81 / 0.04), rel=1e-3)
    motion = mechanism.simulate(math.pi / mode.omega, 2)
    assert motion.angle("GH")[-1] == approx(-math.pi / 2 - 0.05, abs=1e-3)


def test_a_typed_trammel_has_the_forces_of_the_exact_one():
    document, _ = typed(figures.trammel)
    exact = mapped(figures.trammel(np.random.default_rng(0))[0], TILT, SHIFT)
    efforts = [
        Forces(Mechanism(weighted(each, gravity=(0, -9.81))).simulate(6, 12)).efforts[0]
        for each in (document, exact)
    ]
    assert efforts[0] == approx(efforts[1], abs=1e-4) and np.ptp(efforts[1]) > 0.1


def test_a_typed_coupling_rod_is_assembled_and_posed_as_the_exact_one():
    document, path = typed(figures.coupling_rod, seed=2, decimals=2)
    assert len(assemblies(Mechanism(document)).poses) == 1
    assert posing.set_input(document, 0, 200).at("H") == approx(
        path("H", math.radians(200)), abs=0.05
    )


def test_a_typed_length_elsewhere_keeps_a_typed_parallelogram():
    document, _ = typed(figures.pantograph, seed=2, decimals=2)
    longer = refit.set_length(document, "A", "B", abs(document.at("A") - document.at("B")) + 1)
    at = places(longer)
    assert at["L"] - at["B"] == approx(at["T"] - at["K"], abs=1e-7)


# Shaky to first order


@pytest.mark.parametrize("ahead", [0, math.pi / 3000, math.pi / 300])
def test_a_yoke_with_pins_abreast_has_the_rates_of_any_yoke(ahead):
    document, _ = figures.yoke(np.random.default_rng(0), (60 + ahead + 20j, 60 - 20j))
    mechanism = Mechanism(document)
    motion = mechanism.simulate()
    assert (mechanism.structure.mobility, mechanism.findings) == (1, ())
    crank = motion.path("B")
    assert motion.velocity("U") == approx(np.c_[-crank.imag, 0 * crank.imag], abs=1e-8)
    assert motion.acceleration("U") == approx(np.c_[-crank.real, 0 * crank.imag], abs=1e-8)


def test_a_yoke_with_pins_abreast_stops_at_the_end_of_a_rail():
    document, _ = figures.yoke(np.random.default_rng(0))
    radius, start = cmath.polar(document.at("B"))
    limit = Mechanism(moved(document, {"E": 50 + 20j})).cycle.forward
    assert limit.time == approx(math.acos(-10 / radius) - start)


def test_a_yoke_with_pins_abreast_takes_the_torque_of_its_mass():
    document, _ = figures.yoke(np.random.default_rng(0))
    links = {**document.links, "UVPQ": replace(document.links["UVPQ"], mass=2.0)}
    motion = Mechanism(replace(document, links=links)).simulate(steps=12)
    crank = motion.path("B") / 1000
    assert Forces(motion).efforts[0] == approx(2.0 * crank.real * crank.imag, abs=1e-10)


def test_a_slide_with_pins_abreast_falls_freely():
    rails = {"E": 0, "F": -900j, "G": 30, "H": 30 - 900j}
    slots = (Slider("P", ("E", "F")), Slider("Q", ("G", "H")))
    document = drawing(rails, {"P": -5j, "Q": 30 - 5j}, "PQ", sliders=slots)
    mechanism = Mechanism(weighted(document, gravity=(0, -9.81)))
    assert mechanism.structure.mobility == 1
    assert mechanism.simulate(0.2, 1).path("Q")[-1] == approx(30 - 5j - 9810j * 0.02)


def test_a_gripper_s_jaws_on_pins_abreast_close_together():
    rails = {"E": -90 + 50j, "F": 90 + 50j, "G": -90 + 70j, "H": 90 + 70j}
    b = cmath.rect(15, 1.0)
    x, y = (
        b.real + math.sqrt(70**2 - (50 - b.imag) ** 2),
        b.real - math.sqrt(70**2 - (50 - b.imag) ** 2),
    )
    jaws = {"B": b, "P": x + 50j, "Q": x + 70j, "R": y + 50j, "S": y + 70j}
    slots = tuple(
        Slider(pin, tuple(rail)) for pin, rail in zip("PQRS", ["EF", "GH"] * 2, strict=True)
    )
    mechanism = Mechanism(
        drawing({"A": 0, **rails}, jaws, "AB BP BR PQ RS", sliders=slots, inputs=MOTOR)
    )
    motion = mechanism.simulate()
    assert (mechanism.structure.mobility, motion.limit) == (1, None)
    gap = 2 * np.sqrt(70**2 - (50 - motion.path("B").imag) ** 2)
    assert motion.path("Q") - motion.path("S") == approx(gap)


def test_a_plate_on_three_parallel_bars_of_unequal_length_is_carried_rigidly():
    points = {"B": 40, "C": 90, "P": 20j, "Q": 40 + 35j, "R": 90 + 30j}
    links = {"AB": Link(("A", "B", "C")), **{n: Link(tuple(n)) for n in ("AP", "BQ", "CR", "PQR")}}
    mechanism = Mechanism(drawing({"A": 0}, points, links, inputs=MOTOR))
    motion = mechanism.simulate()
    assert mechanism.structure.mobility == 1
    assert motion.path("Q") == approx((40 + 35j) * np.exp(1j * motion.times))


# Findings


def test_a_bar_that_fights_a_gear_is_named():
    gears = (Gear(("AB", "DC"), -2),)
    assert problems(hinged(10j, 40 + 10j, 40, gears=gears)).startswith(
        "The gears of AB–DC and BC lock each other"
    )


def test_a_slot_that_holds_a_crank_is_named():
    slot = (Slider("B", ("E", "F")),)
    document = drawing(
        {"A": 0, "E": -30, "F": 30 + 40j}, {"B": 20j}, "AB", inputs=MOTOR, sliders=slot
    )
    assert problems(document) == "AB and the slot of B lock each other"


def test_a_bar_that_braces_a_motor_is_named_beside_a_loose_link():
    document = drawing(
        {"A": 0, "D": 50, "E": 90}, {"B": 20j, "F": 90 + 30j}, "AB BD EF", inputs=MOTOR
    )
    assert problems(document).startswith("AB and BD lock each other EF can move freely")


@pytest.mark.parametrize("heavy", [False, True])
def test_a_gear_on_a_link_that_cannot_turn_holds_its_motor(heavy):
    document = drawing(
        {"A": 0, "E": -100 - 10j, "F": 100 - 10j},
        {"B": 10, "P": -10j, "Q": 20 - 10j},
        "AB PQ",
        inputs=MOTOR,
        sliders=tuple(Slider(pin, ("E", "F")) for pin in "PQ"),
        gears=(Gear(("AB", "PQ"), -1),),
    )
    said = problems(weighted(document) if heavy else document)
    assert said.startswith("The gears of AB–PQ, PQ") and "Nothing drives" not in said


def test_points_that_overlap_on_the_screen_are_flagged_once():
    points = {"B": 20j, "C": 60 + 50j, "K": 60.8 + 50j}
    said = problems(drawing({"A": 0, "D": 70}, points, "AB BC KD", inputs=MOTOR))
    assert said.count("looks connected") == 1 and "C only looks connected to K" in said


def test_a_pin_that_is_on_no_link_is_flagged_where_it_overlaps_one():
    points, slot = {"B": 20j, "K": 20.4j, "E": 60j}, (Slider("K", ("D", "E")),)
    document = drawing({"A": 0, "D": -50j}, points, "AB DE", inputs=MOTOR, sliders=slot)
    assert "K only looks connected to B" in problems(document)


@pytest.mark.parametrize("quarters", [0, 1, 2, 3])
@pytest.mark.parametrize("make", [figures.rhombus, figures.scott_russell, figures.scissor_lift])
def test_a_figure_drawn_folded_starts_by_opening(make, quarters):
    document, paths = make(np.random.default_rng(1))
    start = quarters * math.pi / 2 - cmath.phase(document.at(document.links["AB"].points[1]))
    document = moved(document, {name: complex(at) for name, at in paths(start).items()})
    motion = Mechanism(mapped(document, TILT, SHIFT, 3)).simulate(3, 6)
    for name, path in paths(start + motion.times).items():
        assert motion.path(name) == approx(path * TILT + SHIFT, abs=0.05)


def on_rails(heights):
    """A Scotch yoke with a pin on each of some rails, all abreast."""
    b, anchors, pins, slots = cmath.rect(20, math.radians(35)), {"A": 0}, {}, []
    for height, pin, ends in zip(heights, "UVW", ("EF", "GH", "IJ"), strict=False):
        anchors |= {ends[0]: -60 + 1j * height, ends[1]: 60 + 1j * height}
        pins[pin] = b.real + 1j * height
        slots.append(Slider(pin, tuple(ends)))
    parts = {"sliders": (Slider("B", ("U", "V")), *slots), "inputs": MOTOR}
    return drawing(anchors, {"B": b, **pins}, "AB " + "".join(pins), **parts)


def test_a_typed_yoke_with_three_pins_abreast_has_rates_from_the_start():
    tilt = cmath.rect(1, math.radians(27))
    motion = Mechanism(mapped(on_rails((50, -50, 70)), tilt, 0, 3)).simulate(steps=12)
    along = -(motion.path("B") / tilt).real * tilt
    assert motion.acceleration("W") @ [1, 1j] == approx(along, abs=0.01)


def test_rails_that_are_nearly_parallel_are_named():
    document = on_rails((50, -50))
    pin = document.at("U")
    turned = {end: pin + (document.at(end) - pin) * cmath.rect(1, 0.004) for end in "EF"}
    assert "nearly a slide on parallel rails" in problems(moved(document, turned))


def test_guided_tongs_drawn_at_full_stretch_close_evenly():
    document, paths = figures.lazy_tongs(np.random.default_rng([2, 3, 0]))
    start = 1.5 * math.pi - cmath.phase(document.at("M1"))
    document = moved(document, {name: complex(at) for name, at in paths(start).items()})
    motion = Mechanism(mapped(document, TILT)).simulate(1, 4)
    for name, path in paths(start + motion.times).items():
        assert motion.path(name) == approx(path * TILT, abs=1e-6)
