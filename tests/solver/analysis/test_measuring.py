"""The values of formulas, against closed forms."""

import math
import random
from contextlib import suppress

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.integrate import quad

import linkwork
from linkwork import (
    Actuator,
    Force,
    Link,
    Mass,
    Mechanism,
    Parameter,
    Pulse,
    Rotary,
    Rough,
    Spring,
    Step,
    Suspension,
    Torque,
    Vibration,
)
from linkwork.analysis.formulas.evaluator import Evaluator
from linkwork.analysis.formulas.measuring import evaluator_of
from linkwork.analysis.formulas.sampled import Sampled
from linkwork.analysis.run import draft_run, runs
from linkwork.model.formulas.functions import FUNCTIONS, PART_ARGUMENTS
from linkwork.model.formulas.syntax import FormulaError, parse
from linkwork.model.programs import Segment
from linkwork.model.scales import Scale
from linkwork.table import Series
from linkwork.vibration import Model
from linkwork_resources import example
from tests.solver.drawings import RPM, drawing, four_bar, slider_crank

INF, NONE = math.inf, math.nan
CRANK = drawing({"A": 0}, {"B": 10 * np.exp(0.3j)}, "AB", inputs=(Rotary("AB", "A", RPM),))


def value(document, formula):
    return linkwork.measure(document, formula)[formula]


def close(wanted, share=1e-8):
    return pytest.approx(wanted, rel=share, abs=share, nan_ok=True)


@pytest.mark.parametrize(
    ("formula", "wanted"),
    [
        ("max(B.y)", 10),
        ("range(B.x + B.y)", 20 * 2**0.5),
        ("rms(B.vx)", 10 / 2**0.5),
        ("mean(abs(B.x))", 20 / math.pi),
        ("min(abs(B.x - 3))", 0),
        ("max(min(B.x, B.y))", 10 / 2**0.5),
        ("mean(B.x > 5)", 1 / 3),
        ("max(B.y, B.x > 6)", 8),
        ("min(max(B.x, B.x > 99, -3))", 0),
        ("mean(B.y, B.y > 0)", 20 / math.pi),
        ("max(B.y, B.x > 11)", NONE),
        ("max(t, t > 1 and t < 1.001)", 1.001),
        ("1e4 * mean(abs(t - 1) < 1e-3)", 10 / math.pi),
        ("mean(t, 2 < AB.turn < 2.01)", math.radians(2.005)),
        ("max(B.y, B.y > 9.999999)", 10),
        ("rising(t, abs(t - 1) < 1e-4, 0.5)", 1 - 1e-4),
        ("max(AB.angle % 360)", 360),
        ("at(B.x, 1)", 10 * math.cos(1.3)),
        ("at(B.x, 7)", NONE),
        ("at(travel(B.x) - B.dx + B.travel, 1)", 20 * math.sin(0.5)),
        ("rising(t, B.x, 5)", 5 * math.pi / 3 - 0.3),
        ("falling(B.y, B.x, 6)", 8),
        ("rising(t, B.y, 9.999999)", math.asin(0.9999999) - 0.3),
        ("rising(t, B.y, 10.001)", NONE),
        ("rising(t, AB.turn, 0)", 0),
        ("rising(t, AB.turn, 360)", math.tau),
        ("rising(t, B.x > 5, 0.5)", 5 * math.pi / 3 - 0.3),
        ("at(d(B.y, B.x), 1)", -1 / math.tan(1.3)),
        ("max(d(B.x ** 2, t))", 100),
        ("max(d(d(B.x, t), t) + B.x)", 0),
        ("max(d(2 * B.x, B.x))", 2),
        ("max(d(B.y, B.x))", INF),
        ("min(1 / (t - 1))", -INF),
        ("max(-1 / abs(t - 1))", -1 / (math.tau - 1)),
        ("max(B.x + 1e-4 / (t - 1))", INF),
        ("max(1 / sqrt(abs(t - 1)))", INF),
        ("min(log(t))", -INF),
        ("max(1 / hypot(t - 1, 1e-5))", 1e5),
        ("rms(1 / (t - 1))", INF),
        ("mean(1 / (t - 1))", NONE),
        ("max(sin(t * 180 / pi) / t)", 1),
        ("max(sqrt(B.x))", NONE),
        ("max(B.x) + rising(t, B.x, 99) > 0", NONE),
        ("stride(B) + lift(B)", 40),
        ("flatness(B)", 10 - 51**0.5),
        ("time_ratio(B.x)", 1),
        ("time_ratio(B.x * B.y)", NONE),
        ("max(3) + mean(2)", 5),
    ],
)
def test_a_crank_pin_has_its_closed_forms(formula, wanted):
    assert value(CRANK, formula) == close(wanted, 1e-7)


def test_a_four_bars_swing_time_ratio_and_transmission_follow_from_the_cosine_rule():
    a, b, c, d = 20, 70, 60, 80

    def corner(opposite, one, two):
        return math.degrees(math.acos((one**2 + two**2 - opposite**2) / (2 * one * two)))

    lead = abs(corner(c, b - a, d) - corner(c, b + a, d))
    assert linkwork.measure(
        four_bar(a, b, c, d, 1.0),
        "range(DC.angle)",
        "time_ratio(DC.angle)",
        "min(transmission(C))",
    ) == close(
        {
            "range(DC.angle)": corner(b + a, c, d) - corner(b - a, c, d),
            "time_ratio(DC.angle)": (180 + lead) / (180 - lead),
            "min(transmission(C))": corner(d - a, b, c),
        },
        1e-10,
    )


@pytest.mark.parametrize("rpm", [20, -20])
def test_flatness_is_of_the_underside_even_if_the_top_turns_back(rpm):
    leg = linkwork.load(example("jansen"))
    leg = linkwork.set_parameters(leg, {"upper rod": 55})
    leg = replace(leg, inputs=(replace(leg.inputs[0], rpm=rpm),))
    path = Mechanism(leg).simulate(steps=100_000).path("F")
    x, y = path.real - (path.real.max() + path.real.min()) / 2, path.imag
    sole = y[(np.abs(x) < 0.35 * np.ptp(x)) & (y < y.min() + 6)]
    assert value(leg, "flatness(F)") == close(np.ptp(sole), 1e-4)


def test_a_place_or_an_angle_is_measured_in_any_frame():
    document = four_bar(20, 70, 60, 80, 1.0)
    assert value(document, "range(relative(AB, B.x)) + range(relative(AB, B.y))") == close(0)
    assert value(document, "min(hypot(relative(B, D.x), relative(B, D.y)))") == close(60)
    assert value(document, "mean(relative(AB, DC.omega))") == close(-1)


@pytest.mark.parametrize(("crank", "share"), [(20, 1e-8), (49.9, 1e-4)])  # which nearly locks
def test_a_draft_from_mid_cycle_tells_what_the_run_from_the_start_does(crank, share):
    document = four_bar(crank, 70, 60, 80, 1.0)
    later = Mechanism(Mechanism(document).at(4.0).document_at(0))
    evaluator = evaluator_of(draft_run(later, 4.0))
    for formula in ("max(AB.angle)", "rising(t, DC.angle, 120)", "at(C.vx, 1)", "max(C.ax)"):
        assert evaluator.number(formula).item() == close(value(document, formula), share)
    with pytest.raises(FormulaError):
        evaluator.number("max(C.dx)")


def test_a_rocker_is_measured_as_far_as_its_lock_where_its_rates_have_no_bound():
    document = four_bar(50, 40, 45, 80, 0.2)
    reach = math.degrees(math.acos((50**2 + 80**2 - 85**2) / (2 * 50 * 80)))
    assert value(document, "range(AB.angle)") == close(reach - math.degrees(0.2))
    (whole,) = runs(Mechanism(document))
    assert evaluator_of(whole).number("over_cycle(range(AB.angle))").item() == close(2 * reach)
    assert value(document, "max(transmission(C))") == close(180, 1e-5)
    for formula in ("max(abs(DC.omega))", "rms(C.vy)", "max(abs(d(DC.angle, AB.angle)))"):
        assert value(document, formula) == INF
    assert value(document, "max(hypot(B.vx, B.vy))") == close(50)
    assert value(document, "at(AB.turn, -0.1)") == close(NONE)


@pytest.mark.parametrize(
    ("scale", "mean"),
    [
        (Scale("t", ((1, 0), (1.001, 1), (1.002, 0))), 0.001 / math.tau),
        (Scale("AB.angle", ((40.2, 0), (40.3, 1), (40.4, 0)), 360), 0.1 / 360),
        (Scale("t", ((0, 1), (1, 1)), only_while="abs(AB.angle - 50) < 0.01"), 0.02 / 360),
    ],
)
def test_a_load_that_acts_only_between_two_samples_is_measured(scale, mean):
    document = replace(CRANK, loads=(Torque("AB", -5.0, scale=scale),))
    assert value(document, "max(AB.torque)") == close(5, 1e-5)
    assert value(document, "mean(AB.torque)") == pytest.approx(5 * mean, rel=1e-4)


def test_a_dwell_that_is_over_between_two_samples_is_measured():
    program = (Segment("linear", 0.7001, 252.036), Segment("dwell", 1e-5))
    program += (Segment("linear", 0.2999, 107.964),)
    document = replace(CRANK, inputs=(Rotary("AB", "A", program=program),))
    assert value(document, "range(AB.omega)") == close(math.tau)


def test_a_jolt_has_no_bound_in_its_own_direction_alone():
    swinging = replace(CRANK, inputs=(Rotary("AB", "A", RPM, swing=40.0),))
    assert value(swinging, "max(AB.omega)") == close(1)
    assert value(swinging, "max(1e-6 * AB.alpha)") == value(swinging, "rms(B.ax)") == INF
    assert value(swinging, "max(AB.alpha, t < 1 and t > 0.1)") == close(0)
    assert value(swinging, "min(AB.alpha, t < 1 and t > 0.1)") == -INF
    assert value(swinging, "max(d(AB.omega, t))") == INF


@pytest.mark.parametrize(("law", "phase"), [("harmonic", 0), ("linear", 0), ("linear", 0.123)])
def test_a_leverage_ratio_has_a_value_where_its_input_turns_back(law, phase):
    """An arm of 100 about A, with a ram and a spring from 80 below A."""
    ram, shock = (
        Actuator(("G", "B"), 30, 10, law, phase),
        Spring(("G", "B"), 1.0, 1.0, name="shock"),
    )
    document = drawing({"A": 0, "G": -80j}, {"B": 100}, "AB", inputs=(ram,), springs=(shock,))
    longest = value(document, "max(shock.length)")
    assert value(document, "max(d(B.y, shock.length))") == close(longest / 80, 1e-7)
    assert value(document, "max(d(B.y, shock.force))") == close(-1e3 * (longest - 30) / 80, 1e-5)


def test_the_force_at_a_handle_leaves_out_inertia_and_damping():
    arm = {"AB": Link(("A", "B"), mass=2.0, inertia=0.1)}
    document = replace(
        CRANK,
        links=arm,
        gravity=(0, -10),
        inputs=(Rotary("AB", "A", 900, swing=40.0, law="harmonic"),),
    )
    assert value(document, "range(handle(B, 90))") == close(0)
    assert value(document, "mean(handle(B, 90))") == close(10)
    assert value(document, "at(handle(B), 0)") == close(10 * math.cos(0.3))
    assert value(replace(document, inputs=CRANK.inputs), "max(handle(B, 0))") == INF


def test_shaft_torque_and_shaking_moment():
    pushed = slider_crank(30, 100, 0.0, loads=(Force("C", (-50.0, 0.0)), Torque("AB", 7.0)))
    assert value(pushed, "at(AB.shaft_torque, pi / 2)") == close(50 * 0.03)
    assert value(pushed, 'min("slider 1".travel)') == close(-60)
    # A mass in steady rotation pulls through its pivot, and so has a moment about any other place.
    arm = drawing(
        {"A": 40j}, {"B": 10 + 40j}, {"AB": Link(("A", "B"), mass=2.0)}, inputs=CRANK.inputs
    )
    assert value(arm, "max(abs(A.shaking_moment))") == close(0, 1e-12)
    assert value(arm, "at(shaking.moment, 0)") == close(-0.04 * 2 * 0.005)
    wheel = {"AB": Link(("A", "B"), inertia=3.0)}
    rocked = replace(arm, links=wheel, inputs=(Rotary("AB", "A", 9, swing=40.0, law="harmonic"),))
    assert value(rocked, "max(abs(shaking.moment + 3 * AB.alpha))") == close(0)


def test_a_pendulum_is_measured_between_the_samples_of_its_free_motion():
    bob = replace(CRANK.points["B"], at=(1000.0, 0.0), mass=1.0)
    pendulum = replace(
        CRANK, inputs=(), gravity=(0, -10), duration=1.0, points=CRANK.points | {"B": bob}
    )
    quarter = quad(lambda angle: (20 * math.sin(angle)) ** -0.5, 0, math.pi / 2)[0]
    assert value(pendulum, "min(AB.omega)") == close(-(20**0.5), 1e-7)
    assert value(pendulum, "falling(t, B.x, 0)") == close(quarter, 1e-7)


def oscillator(damping=0.0, on="ground", **keys):
    springs = (Suspension((on, "m"), 400.0, damping),)
    return Vibration(masses={"m": Mass(1.0)}, springs=springs, **keys)


def test_a_pulse_has_its_extremes_at_its_very_edges():
    document = oscillator(forces=(Pulse("m", 8.0, 0.0537, start=0.0123),))
    swing = 2 * 8 / 400 * math.sin(10 * 0.0537)
    assert value(document, "max(m.y)") == close(swing)
    assert value(document, "max(m.ay, t < 0.1)") == close(8)
    assert value(document, "max(m.vy)") == close(20 * swing)
    assert value(document, 'min("spring 1".force)') == close(-400 * swing)


def test_a_very_short_pulse_is_seen_in_the_acceleration():
    document = oscillator(forces=(Pulse("m", 8.0, 1e-7, start=0.1234),), duration=5.0)
    assert value(document, "max(m.ay)") == close(8)


@pytest.mark.parametrize("start", [0.0, 0.37])
def test_a_damper_passes_a_step_in_the_road_on_as_an_impulse(start):
    document = oscillator(4.0, "road", road=Step(0.01, start), speed=1.0)
    assert value(document, "max(m.ay)") == value(document, 'max("spring 1".force)') == INF
    assert -5 < value(document, "min(m.ay)") < 0
    assert value(document, 'min("spring 1".travel)') == close(-0.01)
    assert value(oscillator(0.0, "road", road=Step(0.01, start), speed=1.0), "max(m.ay)") == close(
        4
    )


def test_a_ride_on_a_random_road_is_that_of_a_very_fine_run():
    car = linkwork.load(example("quarter-car"))
    car = replace(car, road=Rough("C"), speed=20.0, duration=2.0)
    fine = Model(car).simulate(steps=400_000)
    for mass in car.masses:
        ay = fine.acceleration(mass)
        assert value(car, f"max({mass}.ay)") == close(ay.max(), 1e-4)
        assert value(car, f"rms({mass}.ay)") == close(
            (np.trapezoid(ay**2, fine.times) / 2) ** 0.5, 1e-5
        )


@pytest.mark.parametrize(
    ("damping", "wanted"), [(0.0, INF), (4.0, 1 / (400 * 0.2 * 0.99**0.5)), (90.0, 1 / 400)]
)
def test_a_gain_is_the_peak_at_any_frequency(damping, wanted):
    assert value(oscillator(damping), "gain(m, m)") == pytest.approx(wanted, rel=1e-8)


def test_a_mass_that_only_a_damper_holds_has_no_greatest_gain():
    assert (
        value(replace(oscillator(), springs=(Suspension(("ground", "m"), 0.0, 3.0),)), "gain(m, m)")
        == INF
    )


@pytest.mark.parametrize(
    ("formula", "unit"),
    [
        ("90 - max(abs(transmission(C) - 90))", "deg"),
        ("100 * (max(C.x) - 3) / stride(C)", "%"),
        ("100 * range(C.x)", "mm"),
        ("d(C.vx, t)", "mm/s²"),
        ("d(C.y, AB.angle)", "mm/deg"),
        ("sqrt(C.x ** 2 + reach * C.y)", "mm"),
        ("rising(t, C.x, 70)", "s"),
        ("1 / t", "1/s"),
        ("C.x + DC.angle", ""),
        ("C.x > 3", ""),
    ],
)
def test_a_result_has_its_unit(formula, unit):
    document = four_bar(
        20, 70, 60, 80, 1.0, parameters={"reach": Parameter((("length", "B", "C"),))}
    )
    assert evaluator_of(document).unit(formula) == unit


@pytest.mark.parametrize(
    ("formula", "place", "cause"),
    [
        ("max(AB.omga)", "AB.omga", "did you mean AB.omega"),
        ("2 * B.x", "2 * B.x", "changes with time"),
        ("max(AB.torque)", "AB.torque", "add a mass"),
        ("rising(t, B.x, B.y)", "B.y", "does not change"),
        ("max(distance(A, Z))", "Z", "nothing called Z"),
        ("1 + comfort(B)", "comfort(B)", "needs a ride"),
    ],
)
def test_what_cannot_be_worked_out_is_pointed_at(formula, place, cause):
    with pytest.raises(FormulaError, match=cause) as caught:
        value(CRANK, formula)
    assert caught.value.place.text == place


def test_what_has_no_unit_is_pointed_at():
    with pytest.raises(FormulaError, match="no modes") as caught:
        evaluator_of(CRANK).unit("B.x * gain(A, B)")
    assert caught.value.place.text == "gain(A, B)"


def test_a_condition_may_be_a_measure():
    evaluator = evaluator_of(replace(CRANK, measures={"right": "B.x > 6"}))
    assert evaluator.number("max(B.y, right)").item() == close(8)
    assert evaluator.unit("max(B.y, right)") == "mm"


def test_measures_that_each_name_the_next_twice_are_worked_out_once():
    measures = {f"m{k}": f"m{k + 1} + m{k + 1}" for k in range(28)} | {"m28": "B.x"}
    assert value(replace(CRANK, measures=measures), "max(d(m0, t))") == close(10 * 2**28)


@pytest.mark.parametrize(("last", "formula"), [("B.x", "max(m0)"), ("max(B.x)", "m0")])
def test_so_is_the_size_that_tells_them_from_rounding(last, formula):
    measures = {f"m{k}": f"m{k + 1} + m{k + 1}" for k in range(28)} | {"m28": last}
    assert value(replace(CRANK, measures=measures), formula) == close(10 * 2**28)


def test_a_batch_gives_each_design_its_own_number_and_doubts_the_rough():
    times, sizes = np.linspace(0, math.tau, 73), np.array([1.0, 2.0, np.nan, 4.0])
    x = sizes[:, None] * np.sin(times + sizes[:, None])
    x[3] = np.abs(x[3])
    sampled = Sampled(times, {"P.x": Series("P.x", "mm", lambda: x)}.get)
    evaluator = Evaluator(sampled, {"top": "max(P.x)"}, {"size": (sizes, "mm")})
    assert evaluator.number("top + rms(d(P.x, t))")[:3] == close(sizes[:3] * (1 + 0.5**0.5), 1e-7)
    assert evaluator.number("falling(t, P.x, size / 2)")[:3] == close(5 * math.pi / 6 - sizes[:3])
    assert sampled.doubtful.tolist() == [False, False, False, True]


def any_formula(draw, depth):
    if not depth or draw.random() < 0.2:
        return draw.choice(["t", "B.x", "B.vy", "AB.angle", "AB.alpha", "A.x", "0", "1", "1e15"])
    if draw.random() < 0.4:
        sign = draw.choice(["+", "-", "*", "/", "%", "//", "**", "<", "==", "and"])
        return f"({any_formula(draw, depth - 1)} {sign} {any_formula(draw, depth - 1)})"
    name = draw.choice([*FUNCTIONS])
    count = draw.choice([count for count in (1, 2, 3) if FUNCTIONS[name].takes(count)])
    parts = [draw.choice("AB") for _ in range(PART_ARGUMENTS.get(name, 0))]
    others = [any_formula(draw, depth - 1) for _ in range(count - len(parts))]
    return f"{name}({', '.join(parts + others)})"


@pytest.mark.parametrize("seed", range(2))
def test_any_formula_gives_a_number_or_an_error_and_no_sample_passes_its_extremes(seed):
    draw, times = random.Random(seed), np.linspace(0.01, 6.2, 50)
    for _ in range(60):
        formula, evaluator = any_formula(draw, 3), evaluator_of(CRANK)
        with suppress(FormulaError):
            low, high = (evaluator.number(f"{end}({formula})").item() for end in ("min", "max"))
            curve = evaluator.curve(formula, times)
            slack = 1e-5 * (1 + np.abs(curve))
            assert not ((curve > high + slack) | (curve < low - slack)).any(), formula
            assert isinstance(evaluator.unit(formula), str)


@pytest.mark.parametrize(
    "form", ["travel({})", "d({}, t)", "rising(t, t + {}, 1)", "rms({} + t)", "max(t, {} < t)"]
)
def test_the_deepest_formula_is_worked_out(form):
    formula = "B.x"
    with suppress(FormulaError):
        while parse(f"at({form.format(formula)}, 1)"):
            formula = form.format(formula)
    assert isinstance(value(CRANK, f"at({formula}, 1)"), float)
