"""Every dyad has a closed form, and it moves as the general method does."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkwork import Mechanism
from linkwork.kinematics.assemblies import assemblies
from linkwork.kinematics.structure import subsystem
from linkwork.multibody.graphs import matching, strong_components
from tests.solver.drawings import Grower

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize("kind", Grower.DYADS)
@settings(max_examples=4)
@given(seeds)
def test_it_has_the_poses_rates_locks_and_assemblies_of_the_general_method(kind, seed):
    document = Grower(seed).grown(1, [kind])
    closed = Mechanism(document)
    assert all(each.turned or each.dyad for each in closed.structure.subsystems)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subsystem, "sliding_dyad", lambda *_: None)
        general = Mechanism(document)
        cycle, ways = general.cycle, assemblies(general).poses
    assert (closed.cycle.start, closed.cycle.end) == pytest.approx(
        (cycle.start, cycle.end), abs=1e-6
    )
    times = np.linspace(cycle.start, cycle.end, 50)[1:-1]
    one, other = closed.at(times), general.at(times)
    for order in range(3):
        assert one.derivative(order) == pytest.approx(other.derivative(order), rel=1e-5, abs=1e-6)
    found = np.array([[*way.values()] for way in assemblies(closed).poses])
    assert len(found) == len(ways)
    for way in ways:
        assert np.abs(found - [*way.values()]).max(axis=1).min() < 1e-6


@settings(max_examples=50)
@given(seeds)
def test_the_graph_searches_agree_with_scipys(seed):
    from scipy.sparse import csgraph, csr_array

    random = np.random.default_rng(seed)
    edges = random.random((30, 30)) < random.uniform(0.02, 0.15)
    lists, graph = [np.flatnonzero(row).tolist() for row in edges], csr_array(edges)

    chosen = {row: column for row, column in enumerate(matching(lists)) if column is not None}
    assert (
        len({*chosen.values()})
        == len(chosen)
        == (csgraph.maximum_bipartite_matching(graph) >= 0).sum()
    )
    assert all(edges[pair] for pair in chosen.items())

    labels, seen = csgraph.connected_components(graph, connection="strong")[1], set()
    for component in strong_components(lists):
        assert sorted(component) == np.flatnonzero(labels == labels[component[0]]).tolist()
        seen.update(component)
        assert all(seen.issuperset(lists[vertex]) for vertex in component)
    assert len(seen) == 30
