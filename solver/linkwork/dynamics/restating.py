"""A motion, in the terms of a multibody that forces act on."""

import numpy as np

from linkwork.arrays import Complexes
from linkwork.kinematics.motion import Motion
from linkwork.multibody.system import Multibody


def restated(motion: Motion, multibody: Multibody) -> Complexes:
    """A motion as the nodes of another multibody of its document: shape (3, nodes, poses).

    Only the angles that torsion springs and loads act on count their whole turns.
    """
    source, document, points = motion.multibody, multibody.document, len(multibody.names)
    turning = (*document.torsion_springs, *document.loads)
    wound = {part.key for each in turning for part in each.references() if part.kind == "links"}
    nodes = np.zeros((3, len(multibody.drawn), len(motion.times)), complex)
    nodes[0, points:] = multibody.drawing[points:]
    given = [motion.derivative(order) for order in range(3)]
    for order in range(3):
        nodes[order, :points] = given[order][:points]

    for body in multibody.bodies:
        carrier, angle = source.body_of[body.links[0]], multibody.angle_node(body)
        if carrier is source.ground:
            continue
        first = carrier.places[0]
        if carrier.angle_node is None:  # exp(iθ) and its derivatives, from a chord
            second = carrier.places[1]
            turns = np.array([each[second] - each[first] for each in given])
            turns *= 1 / (source.drawn[second] - source.drawn[first])
            nodes[1:, angle] = (turns[1:] * turns[0].conj()).imag
            whole = body.links[0] in wound
            nodes[0, angle] = motion.turned(carrier) if whole else np.angle(turns[0])
        else:
            nodes[:, angle] = theta, omega, alpha = [each[carrier.angle_node] for each in given]
            turns = np.exp(1j * theta) * np.array(
                [1 + 0 * theta, 1j * omega, 1j * alpha - omega**2]
            )
        origin = np.array([each[first] for each in given])
        for node in body.places:
            if node >= points:
                nodes[:, node] = origin + turns * (multibody.drawn[node] - source.drawn[first])
    return nodes
