"""How poses change with dimensions p: dq/dp = −J⁻¹ ∂Φ/∂p, one block after another."""

from collections.abc import Sequence

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.cancellation import checkpoint
from linkwork.multibody.blocks import Block
from linkwork.multibody.equations import Equations
from linkwork.multibody.newton import solve
from linkwork.multibody.system import Multibody


def node_derivatives(
    multibody: Multibody,
    units: Multibody,
    blocks: Sequence[Block],
    values: Complexes,
    times: Floats,
) -> Complexes:
    """The derivatives of poses (nodes, poses) by each dimension: shape (dimensions, nodes, poses).

    The candidates of `units` have each dimension in turn at one and the rest at zero, and last
    all at zero. Places are linear in the dimensions, so their differences are exact derivatives.
    """
    ground = multibody.ground
    count = len(next(iter(units.dimensions.places.values()))) - 1

    def slopes(sizes: Complexes | Floats) -> Complexes:
        """From (sizes, candidates) to (dimensions, sizes, 1)."""
        every = np.broadcast_to(sizes, (len(sizes), count + 1))
        return np.asarray((every[:, :-1] - every[:, -1:]).T[:, :, None], complex)

    found = np.zeros((count, *values.shape), complex)
    found[:, ground.places] = slopes(
        np.array([units.dimensions.at(ground, n) for n in ground.places])
    )
    for block in blocks:
        checkpoint()
        equations, unit = (
            Equations(m, block.bodies, block.rows, block.known) for m in (multibody, units)
        )
        pose = equations.at(equations.coordinates(values), equations.given(values, times))
        turns = np.exp(1j * pose.q[2::3] / equations.radius)[equations.body]
        arms, constants = turns * slopes(unit.arm), slopes(unit.constants) + 0 * times
        given = np.concatenate((found[:, equations.fixed], constants), axis=1)
        nu = np.array([pose.nu(*each) for each in zip(given, arms, strict=True)])
        changes = solve(pose.jacobian, nu.T).T
        found[:, equations.nodes] = (pose.site_rates(changes) + arms)[:, : len(equations.nodes)]
    return found
