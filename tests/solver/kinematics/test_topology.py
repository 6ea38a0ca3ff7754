"""Many designs at once, against one design at a time."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import linkwork
from linkwork import LinkworkError, Mechanism, Topology
from linkwork_resources import example
from tests.solver.drawings import Grower, elbow, four_bar, slider_crank, triad

EXAMPLES = (
    "four-bar jansen geared-five-bar quick-return scotch-yoke excavator stephenson-valve-gear"
)
seeds = st.integers(0, 10**6)


def changed(topology, **values):
    candidate = topology.drawn.copy()
    for name, value in values.items():
        candidate[topology.names.index(name.replace("_", "."))] = value
    return candidate


def test_four_bars_follow_the_law_of_cosines_and_lock_by_grashofs_rule():
    topology, random = Topology(four_bar(20, 70, 50, 60, 1.0)), np.random.default_rng(0)
    crank, coupler, rocker = random.uniform(10, 90, (3, 2000, 1))
    rows = np.tile(topology.drawn, (2000, 1))
    rows[:, [topology.names.index(f"{name}.length") for name in ("AB", "BC", "DC")]] = np.hstack(
        (crank, coupler, rocker)
    )
    times = np.linspace(0, 2 * np.pi, 721)
    found = topology.evaluate(rows, times)

    reach = np.abs(crank + 60 * np.array([-1, 1]))
    cosines = (coupler**2 + rocker**2 - reach**2) / (2 * coupler * rocker)
    margin = (1 - cosines**2).min(axis=1)
    turns = margin > 1e-3
    assert 200 < turns.sum() < 1800
    assert found.margin[turns] == pytest.approx(margin[turns], abs=1e-3)
    assert (found.margin[margin < -1e-2] < 0).all()
    assert np.isnan(found.path("C")[margin < -1e-2, -1]).all()
    exact = elbow(crank * np.exp(1j * (times + 1)), 60, coupler, rocker)
    assert np.abs(found.path("C") - exact)[turns].max() < 1e-9


def test_a_slider_that_would_leave_its_slot_has_a_negative_margin():
    topology = Topology(slider_crank(20, 70, 1.0, ends=(40, 100)))
    rows = [changed(topology, AB_length=crank) for crank in (27, 33)]
    margin = topology.evaluate(rows, np.linspace(0, 2 * np.pi, 361)).margin
    assert margin == pytest.approx([3 / 60, -3 / 60], abs=1e-4)


def test_a_triads_margin_falls_to_zero_where_the_full_solver_finds_a_lock():
    topology = Topology(triad())
    rows = [changed(topology, AB_length=crank) for crank in (6, 8, 8.6, 9.1, 12)]
    margin = topology.evaluate(rows, np.linspace(0, 2, 181)).margin
    assert [Mechanism(topology.document(row)).cycle.closes for row in rows] == [*(margin > 0)]
    assert margin[0] > margin[1] > margin[2] > 0 > margin[3] > margin[4]


def agrees_with_the_full_solver(document, seed):
    mechanism = Mechanism(document)
    assume(all(each.least_gain > 2e-3 for each in mechanism.structure.subsystems))
    cycle, topology = mechanism.cycle, Topology(document)
    assume(topology.evaluate(topology.drawn, 0).margin[0] > 1e-3)
    times = np.array([0.5, 0.0, 0.2]) * min(cycle.end, 2)
    nudges = np.random.default_rng(seed).normal(size=(3, len(topology.names)))
    scales = [
        1e-4 if name.endswith("start") else 1e-5 * Mechanism(document).size
        for name in topology.names
    ]
    rows = topology.drawn + nudges * scales
    found, slopes = topology.evaluate(rows, times), topology.derivatives(rows, times)
    assume(not (found.margin < 0).any())  # a nudge can part what is drawn near its limit
    size = np.abs(found.paths).max()
    for row, paths, slope, nudge in zip(rows, found.paths, slopes, nudges * scales, strict=True):
        assert Mechanism(topology.document(row)).at(times).paths == pytest.approx(
            paths, abs=1e-6 * size
        )
        ahead, behind = topology.evaluate(row + np.outer([0.01, -0.01], nudge), times).paths
        change = (ahead - behind) / 0.02
        assert slope @ nudge == pytest.approx(change, abs=1e-4 * np.abs(change).max())


@pytest.mark.parametrize("name", EXAMPLES.split())
@settings(max_examples=1)
@given(seeds)
def test_examples_agree_with_the_full_solver_and_finite_differences(name, seed):
    agrees_with_the_full_solver(linkwork.load(example(name)), seed)


@pytest.mark.parametrize("kind", Grower.GROUPS)
@settings(max_examples=2)
@given(seeds)
def test_each_group_agrees_with_the_full_solver_and_finite_differences(kind, seed):
    grower = Grower(seed)
    grower.grown(1, ["dyad"])
    agrees_with_the_full_solver(grower.grown(1, [kind]), seed)


def test_a_pose_does_not_depend_on_the_other_times_or_candidates():
    topology = Topology(triad())
    rows = [changed(topology, AB_length=crank) for crank in (7, 30, 0, 5)]
    alone = topology.evaluate(rows[0], 1.7).paths[0, :, 0]
    assert topology.evaluate(rows, np.linspace(0, 1.7, 500)).paths[0, :, -1] == pytest.approx(alone)


def test_bad_input_is_named():
    topology = Topology(triad())
    with pytest.raises(LinkworkError, match="finite numbers"):
        topology.evaluate([1, 2], [0])
    with pytest.raises(LinkworkError, match="from zero on"):
        topology.evaluate(topology.drawn, [-1])
    with pytest.raises(LinkworkError, match="limit"):
        topology.evaluate(topology.drawn, [1e12])
    with pytest.raises(LinkworkError, match="do not meet"):
        topology.document(changed(topology, AB_length=500))
    with pytest.raises(LinkworkError, match="singular"):
        Topology(four_bar(20, 60, 20, 60, 0.0))
