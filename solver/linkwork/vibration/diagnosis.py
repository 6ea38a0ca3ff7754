"""What keeps a vibration document from running, or from doing what its author probably meant."""

from collections.abc import Iterator

import numpy as np

from linkwork.model.base import Finding, Part
from linkwork.model.road import HalfSine, Step
from linkwork.model.vibration import GROUND, SUPPORTS, Vibration
from linkwork.vibration.network import Network, neighbours


def findings(document: Vibration) -> Iterator[Finding]:
    """For a document with no `faults`."""
    if not document.masses:
        yield Finding("there is no mass yet", "add one")
        return
    if loose := _loose_junctions(document):
        parts = tuple(Part("masses", name) for name in loose)
        pushed = any(document.carrier(force.on) in loose for force in document.forces)
        problem = f"nothing holds the massless junction {loose[0]}"
        yield Finding(problem, "join it to a mass or a support", parts, blocks=pushed)
    for index, spring in enumerate(document.springs):
        ends = [end for end in spring.between if end not in SUPPORTS]
        if not spring.is_linear and (light := [e for e in ends if not document.masses[e].mass]):
            problem = f"a table or friction acts on the massless junction {light[0]}"
            yield Finding(problem, "give it a small mass", (Part("springs", index),))
    for name, mass in document.masses.items():
        if mass.velocity and not mass.mass:
            problem = f"the massless junction {name} cannot keep a starting velocity"
            yield Finding(problem, "give it a mass", (Part("masses", name),), blocks=False)
    if document.ground and not any(GROUND in spring.between for spring in document.springs):
        yield Finding("nothing stands on the shaking ground", "join a mass to it", blocks=False)
    if document.road and not document.touches_road:
        yield Finding("nothing touches the road", "join a mass to it", blocks=False)
    elif document.road and not document.speed:
        yield Finding("the model stands still on its road", "give it a speed", blocks=False)
    elif isinstance(road := document.road, HalfSine | Step) and (
        document.duration and road.start >= document.speed * document.duration
    ):
        yield Finding("the run ends before the road rises", "make the run longer", blocks=False)


def tipping(network: Network) -> Iterator[Finding]:
    """Where bodies pitch, the tyres may be unable to hold them up, and there is then no rest."""
    loads, least = network.preloads, 1e-6 * network.weights.sum()
    for tyre in (tyre for tyre in network.tyres if loads[tyre] < -least):
        problem = f"at rest {network.spring_names[tyre]} would have to pull, and a tyre cannot"
        remedy = "put the centre of mass between the wheels"
        yield Finding(problem, remedy, (Part("springs", tyre),))
    moments = np.abs(loads @ network.incidence)[-len(network.pitches) :]
    if moments.max() > least:
        body = network.pitches[moments.argmax()].removesuffix(".pitch")
        remedy = "hold it up both ahead of its centre of mass and behind"
        yield Finding(f"nothing keeps {body} from tipping", remedy, (Part("masses", body),))


def _loose_junctions(document: Vibration) -> list[str]:
    joined = neighbours(s for s in document.springs if s.stiffness or s.damping or not s.is_linear)
    held = {*SUPPORTS, *(name for name, mass in document.masses.items() if mass.mass)}
    edge = set(held)
    while edge := {other for name in edge for other in joined[name]} - held:
        held |= edge
    return [name for name in document.masses if name not in held]
