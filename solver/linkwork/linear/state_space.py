"""A linear system as ż = A z + B f, whatever its massless or unanchored parts.

The state z is (e, v, s): strains e and velocities v, scaled so that the energy is half their
squared length, and rigid displacements s. In that scale A holds frequencies rather than their
squares, which keeps a slow mode accurate beside a fast one.
"""

from dataclasses import dataclass

import numpy as np

from linkwork.arrays import Floats
from linkwork.linear.system import LinearSystem, once_per_system

UNSEEN = 1e-9  # how little of a direction a unit row must see, to count as not acting on it


@dataclass(frozen=True)
class StateSpace:
    """x = `displacement` z + `compliance` f, and z = `from_displacement` x + `from_velocity` ẋ.

    e and s together measure x along the columns of `shapes` (n, e + s), whose stiffnesses are the
    squares of `frequencies`. Without `lagging` junctions those are the undamped modes.
    """

    dynamics: Floats  # A
    forcing: Floats  # B
    displacement: Floats
    compliance: Floats
    from_displacement: Floats
    from_velocity: Floats
    shapes: Floats
    frequencies: Floats
    rigid: int  # the size of s
    coasting: int  # rigid motions that no damper slows
    lagging: int  # massless directions on which a damper acts


@once_per_system
def state_space(system: LinearSystem) -> StateSpace:
    """Reduce a system. A direction on which nothing at all acts is left out, and stays at zero."""
    weights, dampers, springs = system.roots()
    everything = np.eye(len(system.mass))
    lagging, undamped = _split(dampers, _split(weights, everything)[1])
    sprung, floating = _split(springs, undamped)
    unsprung = _split(springs, everything)[1]
    rigid = unsprung.shape[1] - floating.shape[1]
    coasting = _split(dampers, unsprung)[1].shape[1] - floating.shape[1]

    # A basis in which M is the identity on the massive part, and C on the lagging part. Junctions
    # that only springs hold have no state: they sit where those springs balance.
    lagging, sprung = _normalised(dampers, lagging), _normalised(springs, sprung)
    massive = _relaxed(dampers, lagging, weights.T / (weights**2).sum(axis=1))
    basis = _relaxed(springs, sprung, np.hstack([massive, lagging]))
    count, size = len(weights), basis.shape[1]
    elastic = size - rigid

    stretches = np.vstack([springs @ basis, np.zeros((size, size))])
    _, frequencies, turn = np.linalg.svd(stretches, full_matrices=False)
    frequencies[elastic:] = 0.0
    scale = np.where(np.arange(size) < elastic, frequencies, 1.0)
    measure = scale[:, None] * turn  # from the basis to (e, s)
    strain = measure[:elastic]
    losses = dampers @ massive

    places = np.r_[:elastic, elastic + count : size + count]
    speeds = np.r_[elastic : elastic + count]
    dynamics = np.zeros((size + count, size + count))
    dynamics[np.ix_(places, speeds)] = measure[:, :count]
    dynamics[places, :elastic] = -measure[:, count:] @ strain[:, count:].T
    dynamics[speeds, :elastic] = -strain[:, :count].T
    dynamics[np.ix_(speeds, speeds)] = -losses.T @ losses

    def stacked(on_places: Floats | float, on_speeds: Floats | float) -> Floats:
        rows = np.zeros((size + count, len(everything)))
        rows[places], rows[speeds] = on_places, on_speeds
        return rows

    shapes = basis @ turn.T
    coordinates = np.vstack([weights, (dampers @ lagging).T @ dampers])
    return StateSpace(
        dynamics=dynamics,
        forcing=stacked(measure[:, count:] @ basis[:, count:].T, basis[:, :count].T),
        displacement=stacked((shapes / scale).T, 0.0).T,
        compliance=sprung @ sprung.T,
        from_displacement=stacked(measure @ coordinates, 0.0),
        from_velocity=stacked(0.0, weights),
        shapes=shapes,
        frequencies=frequencies,
        rigid=rigid,
        coasting=coasting,
        lagging=lagging.shape[1],
    )


def _split(root: Floats, space: Floats) -> tuple[Floats, Floats]:
    """Orthonormal bases of the part of a space on which the rows act, and of the rest.

    Rows are brought to unit length first, so that the answer depends only on what is connected.
    """
    seen = root / np.linalg.norm(root, axis=1, keepdims=True) @ space
    values, vectors = np.linalg.eigh(seen.T @ seen)
    acts = values > UNSEEN
    return space @ vectors[:, acts], space @ vectors[:, ~acts]


def _normalised(root: Floats, space: Floats) -> Floats:
    """A basis of the same space whose image under the root is orthonormal."""
    basis: Floats = space @ np.linalg.inv(np.linalg.qr(root @ space, mode="r"))
    return basis


def _relaxed(root: Floats, free: Floats, basis: Floats) -> Floats:
    """The basis, with the normalised `free` directions moved to where the root's forces balance."""
    return basis - free @ ((root @ free).T @ (root @ basis))
