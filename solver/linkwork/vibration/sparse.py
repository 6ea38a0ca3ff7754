"""A network of many masses in its own coordinates, where its matrices stay sparse."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np
from scipy.sparse import block_array, csr_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import ArpackNoConvergence, eigs

from linkwork.arrays import Floats, Matrix
from linkwork.vibration.network import Network


class SparseSpace:
    """As a StateSpace, with z = (ω √m x, √m ẋ). Every mass must be above zero.

    `swing` is that ω, which no mode's frequency exceeds, and `decay` bounds the rates of decay.
    """

    def __init__(self, network: Network, airborne: Collection[int] = ()) -> None:
        self._network, count = network, len(network.names)
        attached, roots = network.attached(airborne), np.sqrt(network.masses)
        ends: Matrix = csr_array(network.incidence) @ diags_array(1 / roots)
        self._stiffness, damping = (
            ends.T @ diags_array(values * attached) @ ends
            for values in (network.stiffnesses, network.dampings)
        )
        self.swing = float(abs(self._stiffness).sum(axis=1).max()) ** 0.5 or 1.0
        self.decay = float(abs(damping).sum(axis=1).max())

        def upper(values: Floats) -> Matrix:
            return diags_array(values, shape=(2 * count, count), format="csr")

        def lower(values: Floats) -> Matrix:
            return diags_array(values, offsets=-count, shape=(2 * count, count), format="csr")

        spin: Matrix = diags_array(np.full(count, self.swing))
        blocks = [[None, spin], [-self._stiffness / self.swing, -damping]]
        self.dynamics: Matrix = block_array(blocks, format="csr")
        self.forcing, self.compliance = lower(1 / roots), diags_array(np.zeros(count))
        self.displacement = upper(1 / (self.swing * roots)).T
        self.from_displacement, self.from_velocity = upper(self.swing * roots), lower(roots)

    def is_anchored(self) -> bool:
        """Whether springs join every mass to a support."""
        ends = self._network.incidence[self._network.stiffnesses > 0]
        count, group = connected_components(self._stiffness != 0, directed=False)
        return len(set(group[ends[ends.sum(axis=1) > 0].argmax(axis=1)])) == count

    def poles_near(self, s: complex, count: int) -> list[complex]:
        """The poles nearest to an `s` that is none itself; or no poles, if they cannot be told."""
        start = np.random.default_rng(0).random(self.dynamics.shape[0])
        matrix = self.dynamics.tocsc().astype(np.result_type(s, float))
        try:
            return list(eigs(matrix, count, sigma=s, v0=start, maxiter=100)[0])
        except ArpackNoConvergence:
            return []


@lru_cache(maxsize=1)
def sparse_space(network: Network, airborne: frozenset[int]) -> SparseSpace:
    """The last one is kept, since a run's length, its method and its first phase all need it."""
    return SparseSpace(network, airborne)
