"""Sweeps against closed forms, and batches against the full solver."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import linkwork
from linkwork import LinkworkError, Mechanism, Parameter, sweep
from linkwork.analysis.formulas.sampled import EXACT
from linkwork.cancellation import Cancelled, cancel_when
from linkwork.design import cores
from linkwork.design.designs import Designs, outcome
from linkwork.design.sweeps import sweeping
from linkwork.model.formulas.syntax import quoted
from linkwork_resources import example
from tests.solver.design.designs import at, designed, oscillator, peak, swing, wiper, worst
from tests.solver.drawings import Grower, four_bar, slider_crank, triad

DAMPER = oscillator(c=at("springs", 0, "damping"))


def test_a_grid_of_four_bars_follows_the_law_of_cosines_and_grashofs_rule():
    found = sweep(wiper(), {"a": np.linspace(10, 45, 15), "b": np.linspace(4.1, 190.1, 32)})
    a, b = found.parameters.values()
    apart = np.abs(a * np.exp(1j) - 100)
    assert (
        (found.failures == "does not assemble") == (np.abs(b - apart) > 70) | (b + apart < 70)
    ).all()
    assert (found.works == (b - a > 30) & (a + b < 170)).all()
    assert {*found.failures.flat} == {
        "",
        "does not assemble",
        "locks, since BC and DC can go no further",
    }
    assert np.isnan(found.measures["swing"][~found.works]).all()
    a, b = a[found.works], b[found.works]
    assert found.measures["swing"][found.works] == pytest.approx(swing(a, b, 70), abs=1e-7)
    assert found.measures["worst"][found.works] == pytest.approx(worst(a, b, 70), abs=1e-6)
    assert [*found.table()] == ["a [mm]", "b [mm]", "swing [deg]", "worst [deg]", "failure"]


def test_no_lock_hides_between_samples():
    found = sweep(wiper(), {"b": 50 + np.array([-1e-2, -1e-4, 1e-4, 1e-2])})
    assert found.works.tolist() == [False, False, True, True]
    assert found.measures["swing"][2:] == pytest.approx(
        swing(20, found.axes["b"][2:], 70), abs=1e-6
    )


def test_a_slider_stops_at_the_end_of_its_slot():
    engine = designed(slider_crank(20, 70, 1, ends=(40, 100)), {"stroke": "range(C.x)"}, r="AB")
    found = sweep(engine, {"r": [29.999, 30.001]})
    assert found.measures["stroke"][0] == pytest.approx(59.998)
    assert found.failures.tolist() == ["", "locks, since slider 1 and C can go no further"]


def test_a_motor_cannot_be_turned_through_a_lock():
    gear = linkwork.load(example("stephenson-valve-gear"))
    found = sweep(designed(gear, turn=at("turn", "reverser")), {"turn": [10, 370]})
    assert found.failures.tolist() == ["", "does not assemble"]


def test_a_family_has_the_designs_behind_its_labels():
    found = sweep(wiper(), {"b": np.linspace(40, 160, 9)})
    family = found.family(3)
    assert [*family] == ["b = 55 mm", "b = 100 mm", "b = 145 mm"]
    assert linkwork.measure(family["b = 100 mm"])["swing"] == pytest.approx(swing(20, 100, 70))
    with pytest.raises(LinkworkError, match="no design at"):
        found.design(9)


def test_a_vibration_model_and_a_value_that_it_refuses():
    found = sweep(DAMPER, {"c": [-1, 0.5, 8]})
    assert found.measures["peak"][1:] == pytest.approx(peak(400, np.array([0.5, 8])))
    assert "damping" in found.failures[0]


def agrees(document, offsets):
    """How many designs a batch was sure of. The full solver must say the same of each."""
    designs = Designs(document, [*document.parameters])
    if not designs.batches:
        return 0
    rows = designs.start + offsets
    found = designs.batches.outcomes(rows, EXACT)
    for row, values, failure in zip(
        *(e[found.done] for e in (rows, found.values, found.failures)), strict=True
    ):
        try:
            design = linkwork.set_parameters(
                document, dict(zip(document.parameters, row, strict=True))
            )
        except LinkworkError:
            assert failure == "does not assemble"
            continue
        expected, cause = outcome(design, [*designs.formulas.values()])
        assert failure[:5] == cause[:5]
        assert values == pytest.approx(expected, rel=1e-6, abs=1e-6, nan_ok=True)
    return np.count_nonzero(found.done & (found.failures == ""))


def measures_of(point, link):
    point, link = quoted(point), quoted(link)
    formulas = (
        f"range({point}.x) + mean({point}.y)",
        f"max(hypot({point}.vx, {point}.vy)) + rms({point}.ay)",
        f"min({link}.angle) + at({link}.omega, 0.3) + max({link}.alpha)",
    )
    return {f"m{index}": formula for index, formula in enumerate(formulas)}


@pytest.mark.parametrize(
    ("name", "point", "link", "targets"),
    [
        ("four-bar", "P", "coupler", "points P at 0, points P at 1, length B C, turn crank"),
        ("jansen", "F", "foot", "length E F, length C E, length O Q, length Q D"),
        ("geared-five-bar", "C", "pinion", "length B C, turn crank"),
        ("slider-crank", "C", "rod", "length A B, points A at 1"),
        ("walschaerts-valve-gear", "valve", "radius rod", "turn reverser, length X E, length C U"),
        ("stephenson-valve-gear", "valve", "hanger", "turn reverser, length S R, points K at 0"),
    ],
)
def test_a_batch_gives_the_full_solver_s_numbers(name, point, link, targets):
    paths = [[int(w) if w.isdigit() else w for w in each.split()] for each in targets.split(",")]
    parameters = {f"p{index}": at(*path) for index, path in enumerate(paths)}
    document = designed(linkwork.load(example(name)), measures_of(point, link), **parameters)
    assert agrees(document, np.random.default_rng(0).uniform(-0.3, 0.3, (3, len(paths)))) == 3


def test_so_it_does_for_a_triad_up_to_its_lock():
    document = designed(triad(), measures_of("H", "GHI"), crank="AB")
    assert agrees(document, np.array([[-3], [2], [4]])) == 2
    assert sweep(document, {"crank": [8.6, 9.1]}).works.tolist() == [True, False]


@settings(max_examples=8)
@given(st.integers(0, 10**6))
def test_so_it_does_for_random_linkages(seed):
    document, random = Grower(seed).grown(2), np.random.default_rng(seed)
    assume(Mechanism(document).runs)
    links = random.permutation([n for n, each in document.links.items() if each.points[1:]])[:3]
    sides = {document.links[link].points[:2] for link in links}
    parameters = {f"p{n}": Parameter((("length", *ends),)) for n, ends in enumerate(sorted(sides))}
    measures = measures_of([*document.points][-1], str(links[0]))
    offsets = random.normal(0, 0.01 * Mechanism(document).size, (4, len(sides)))
    try:
        agrees(designed(document, measures, **parameters), offsets)
    except LinkworkError as error:
        assume("locked as drawn" not in str(error))
        raise


def test_a_parallelogram_goes_to_the_full_solver():
    document = designed(four_bar(20, 80, 20, 80, 1), {"rise": "range(C.y)"}, arm="AB DC")
    assert sweep(document, {"arm": [10, 35]}).measures["rise"] == pytest.approx([20, 70])


def test_memory_grows_only_by_the_results():
    def peak_bytes(count):
        tracemalloc.start()
        sweep(document, {"b": np.linspace(80, 100, count)})
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    document = replace(wiper(), measures={"top": "max(C.y)"})
    assert peak_bytes(6144)[0] - peak_bytes(1024)[0] < 100 * 5120


def test_it_reports_progress_and_can_be_cancelled():
    steps = sweeping(DAMPER, {"c": np.arange(1, 9)})
    first = next(steps)
    assert first.progress == 0.25 and first.done.tolist() == [True] * 2 + [False] * 6
    with pytest.raises(Cancelled), cancel_when(lambda: True):
        next(steps)


def test_helpers_give_the_same_numbers_to_a_script_with_no_guard(tmp_path):
    linkwork.save(DAMPER, tmp_path / "damper.linkwork")
    (tmp_path / "script.py").write_text(
        "import os, numpy, linkwork, linkwork.design.cores as cores\n"
        "os.environ['LINKWORK_CORES'], cores.ALONE, cores.LEAST_JOB = '2', 0, 0\n"
        "print('begun')\n"
        "from linkwork.design.sweeps import sweeping\n"
        "document, here = linkwork.load('damper.linkwork'), []\n"
        "start, asked = cores.Cores._start, cores.Cores._delegated\n"
        "cores.Cores._start = lambda self: (start(self), cores.wait(self._greetings))\n"
        "cores.Cores._delegated = lambda self, job: (here.append(1), asked(self, job))[1]\n"
        "print(len(linkwork.sweep(document, {'c': range(1, 13)}).done), len(here))\n"
        "print(linkwork.sweep(document, {'c': range(1, 13)}).measures['peak'].tolist())\n"
    )
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    alone = sweep(DAMPER, {"c": range(1, 13)}).measures["peak"].tolist()
    assert (done.stdout, done.stderr) == (f"begun\n12 5\n{alone}\n", "")


def test_helpers_end_with_their_study(monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setenv("LINKWORK_CORES", "2")
    monkeypatch.setattr(cores, "ALONE", 0)
    monkeypatch.setattr(cores, "LEAST_JOB", 0)
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1]
    )
    steps = sweeping(DAMPER, {"c": np.arange(1, 99)})
    next(steps)
    steps.close()
    assert [each.returncode is not None for each in started] == [True, True]


@pytest.mark.parametrize(
    ("document", "values", "words"),
    [
        (wiper(), {"z": [1]}, "no parameter called 'z'"),
        (wiper(), {"a": []}, "list of finite numbers"),
        (wiper(), {"a": [1, np.inf]}, "list of finite numbers"),
        (wiper(), {}, "by name"),
        (wiper(), {"a": range(1001), "b": range(1000)}, "limit of 1,000,000"),
        (replace(wiper(), measures={"m": "max(Z.x)"}), {"a": [20]}, "nothing called Z.x"),
    ],
)
def test_bad_input_is_named(document, values, words):
    with pytest.raises(LinkworkError, match=words):
        sweep(document, values)


def test_a_batch_lets_go_of_the_curves_that_it_has_measured(monkeypatch):
    monkeypatch.setattr("linkwork.analysis.formulas.evaluator.KEPT_SIGNALS", 4)

    def peak_bytes(count):
        document = replace(wiper(), measures={f"m{k}": f"max({k} + B.x)" for k in range(count)})
        tracemalloc.start()
        found = sweep(document, {"a": np.linspace(15, 25, 500)})
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert found.measures["m9"] == pytest.approx(9 + found.axes["a"])
        return most

    assert peak_bytes(60) < 1.5 * peak_bytes(10)


def test_a_curve_of_very_many_terms_is_left_to_the_full_solver(monkeypatch):
    monkeypatch.setattr("linkwork.analysis.formulas.evaluator.BATCH_TERMS", 1)
    document = replace(wiper(), measures={"top": "max(2 * B.x + 3 * B.x + 4 * B.x)"})
    assert not Designs(document, ["a"]).batches
    assert sweep(document, {"a": [15, 20]}).measures["top"] == pytest.approx([135, 180])
