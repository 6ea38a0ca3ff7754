"""What a motion's numbers would hide: a wheel that pulls on the road, and unbounded peaks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from linkwork.analysis.cam_findings import pulling_cams
from linkwork.analysis.plot_quantities import CLOSE_SAMPLES, Solution
from linkwork.analysis.unbounded import Cause, Probe, Read, Unbounded
from linkwork.arrays import Floats
from linkwork.dynamics.contacts.friction import undecided_friction
from linkwork.dynamics.forces import Forces, most_steps
from linkwork.dynamics.loading import is_loaded, keeps_account, rubs, torque_motors
from linkwork.kinematics.diagnosis.wording import input_in_words, listed
from linkwork.kinematics.trajectory import Limit
from linkwork.mechanism import Mechanism
from linkwork.model.base import Finding, Part
from linkwork.model.linkage import COUPLINGS, METRES, Linkage
from linkwork.model.notation import show, show_short
from linkwork.model.parts.motors import Rotary
from linkwork.model.road import HalfSine, Step
from linkwork.multibody.joints.road import wheel_offsets
from linkwork.signals.laws import Ride, kinks

FEW_SAMPLES = 300  # with fewer, a bounce could fall between them
LONG_STEP = 0.05  # seconds; likewise with longer ones
MOST_SAMPLES = 100_000
STILL = 1e-9  # degrees, or of the size
LIGHT = 0.25  # of a wheel's mean load, below which it might pull between samples


def examine(mechanism: Mechanism) -> tuple[Limit | None, list[Finding]]:
    """The first lock of its default run, and all of its findings, with those that the run shows."""
    lock, findings, structure = mechanism.cycle.forward, [*mechanism.findings], mechanism.structure
    # With no input, road or slot, nothing can lock a free motion or jolt it.
    eventful = structure.laws or structure.multibody.stops or keeps_account(mechanism.document)
    if mechanism.runs and is_loaded(mechanism.document) and eventful:
        motion = mechanism.simulate(steps=min(360, most_steps(mechanism.document)))
        lock = motion.limit if mechanism.is_free else lock
        findings += findings_in(Solution(mechanism, motion))
    return lock, findings


def findings_in(solution: Solution, every: bool = False) -> list[Finding]:
    """The wheels that would lift in a motion, and why its forces have no bound.

    With `every`, also why its accelerations have none, and what has none at a lock.
    """
    document = solution.document
    found = list(_unbounded_peaks(solution, every))
    if is_loaded(document) and document.touches_road:
        found[:0] = _pulling_wheels(_road_forces(solution))
    if is_loaded(document) and document.riders():
        found[:0] = pulling_cams(solution)
    if is_loaded(document) and rubs(document) and not solution.mechanism.is_free:
        found[:0] = _self_locking(solution)
    if solution.mechanism.is_free and keeps_account(document) and not solution.motion.limit:
        found[:0] = _standstills(solution)
    return found


def _standstills(solution: Solution) -> Iterator[Finding]:
    """A motor that has stalled by the end of a free motion, or friction that lets none begin."""
    mechanism, document = solution.mechanism, solution.document
    if not (torque_motors(document) or rubs(document)):
        return
    ends = mechanism.continued(solution.end * np.array([0, 0.999, 1]))
    forces = Forces(ends)
    for part, motor in torque_motors(document).items():
        index = int(part.key)
        if np.ptp(ends.input_values(index)[1:]) < STILL and forces.efforts[index][-1]:
            remedy = "give it more torque or a heavier flywheel"
            yield Finding(f"The {input_in_words(motor)} stalls", remedy, (part,), blocks=False)
            return
    if document.rides:  # the road moves it, whatever the friction
        road = document.road
        if isinstance(road, HalfSine | Step) and road.start >= document.speed * solution.end:
            yield Finding("The run ends before the road rises", "make it longer", blocks=False)
        return
    held = forces.contact_loads
    if held and np.ptp(np.abs(ends.paths - ends.paths[:, :1])) < STILL * mechanism.size:
        pushed = zip(held.contacts.each, held.pushes[:, -1], strict=True)
        parts = tuple(dict.fromkeys(each.part for each, push in pushed if each.grip and push))
        if parts and not ends.impacts and not ends.derivative(1)[:, 0].round(9).any():
            problem = f"It is self-locking as drawn, held by the friction at {listed(parts)}"
            yield Finding(problem, "lower that friction, or push harder", parts, blocks=False)


def _self_locking(solution: Solution) -> Iterator[Finding]:
    """Where friction leaves a driven motion with no forces."""
    first, last = solution.motion.times[0], solution.end
    count = min(CLOSE_SAMPLES, most_steps(solution.document))
    times = first + (last - first) * (np.arange(count) + 0.5) / count
    held = Forces(solution.mechanism.continued(times)).contact_loads
    if not held or not (jammed := np.isnan(held.pushes).any(axis=0)).any():
        return
    if finding := undecided_friction(held.contacts, held.values[:, jammed][:, ::20]):
        yield replace(finding, blocks=False)
        return
    parts = tuple(dict.fromkeys(each.part for each in held.contacts.each if each.grip))
    problem = (
        f"It is self-locking at {show(times[jammed.argmax()], 's', 3)}, where no effort overcomes"
        f" the friction at {listed(parts)}"
    )
    yield Finding(problem, "lower that friction, or push more squarely", parts, blocks=False)


def _road_forces(solution: Solution) -> Forces:
    """Its own forces, or else those at enough times to show any pull on the road."""
    mechanism, end, given = solution.mechanism, solution.end, solution.motion.times
    rides = [law for law in mechanism.structure.laws if isinstance(law, Ride)]
    close = _close_times(rides, end, min(most_steps(solution.document), MOST_SAMPLES))
    missed = any(
        np.abs(law.at(given, order)).max() < (1 - LIGHT) * np.abs(law.at(close, order)).max()
        for law, order in product(rides, range(3))
    )
    loads = [force.imag for force in solution.forces.road_reactions.values()]
    light = any(load.min() < LIGHT * load.mean() for load in loads)
    if missed or light or len(given) < max(FEW_SAMPLES, end / LONG_STEP):
        return Forces(mechanism.continued(close))
    return solution.forces


def _close_times(rides: list[Ride], end: float, most: int) -> Floats:
    """Even ones, and some in each piece of the road, since a bump can be shorter than any step."""
    count = max([CLOSE_SAMPLES, 4 * end / LONG_STEP, *(2 * end / law.time_scale for law in rides)])
    even = np.linspace(0, end, int(min(count, most // 2)), endpoint=False)
    joins = np.unique(kinks(rides, 0, end))
    between = joins[:-1, None] + np.diff(joins)[:, None] * (1e-3, 0.5, 1 - 1e-3)
    return np.union1d(even, between.ravel()[: most // 2])


def _pulling_wheels(forces: Forces) -> Iterator[Finding]:
    """The anchors that the road must hold down."""
    document, times = forces.motion.document, forces.motion.times
    for name, force in forces.road_reactions.items():
        pulls = force.imag < -1e-6 * np.nanmax(forces.largest)
        if pulls.any():
            most, first = -force.imag[pulls].min(), times[pulls.argmax()]
            pull = show_short(most, "N", 2)
            yield Finding(
                f"The wheel would lift at {show(first, 's', 3)}, but {name} pulls on the road"
                f" with up to {pull}",
                "slow down or smooth the road" if any(document.gravity) else "turn on gravity",
                (Part("points", name),),
                blocks=False,
            )


def _unbounded_peaks(solution: Solution, every: bool) -> Iterator[Finding]:
    document, unbounded = solution.document, Unbounded(solution)
    reads: list[tuple[str, Read, str]] = []
    if is_loaded(document):
        reads += [("forces", _joint_forces, "N"), ("forces", _efforts, "N·m")]
    if every:
        reads.append(("accelerations", _accelerations, f"{document.units}/s²"))
    found: dict[Probe, dict[str, float]] = {}
    for noun, read, unit in reads:
        for probe, times in unbounded.causes(read, unit, locks=every):
            if probe.cause is not Cause.IMPACT:  # which is no fault, and is listed anyway
                found.setdefault(probe, {}).setdefault(noun, times[0])
    for probe, nouns in found.items():
        if probe.cause is Cause.JOLT and probe.parts[0].kind in COUPLINGS:
            continue  # its own finding says where
        time, (event, remedy) = min(nouns.values()), _in_words(document, probe)
        problem = f"{event} at {show(time, 's', 3)}, where {' and '.join(nouns)} are unbounded"
        yield Finding(problem, remedy, probe.parts, blocks=False)


def _in_words(document: Linkage, probe: Probe) -> tuple[str, str]:
    if probe.cause is Cause.DEAD_CENTRE:
        return "It meets a dead centre", "stop short of it"
    if probe.cause is Cause.CHANGE_POINT:
        return "Loaded links fall in line", "guide them through with a gear or another bar"
    part = probe.parts[0]
    if part.kind == "points":
        return f"{part.key} meets a kink in the road", "let the rest ride on a spring"
    name = input_in_words(document.inputs[int(part.key)])
    return f"The {name} reverses in no time", "make its motion smooth"


def _efforts(solution: Solution) -> Floats:
    """As torques, with each actuator's force at the length of the longest link."""
    document = solution.document
    size = solution.motion.multibody.size * METRES[document.units]
    levers = [1.0 if isinstance(drive, Rotary) else size for drive in document.inputs]
    efforts = np.reshape(solution.forces.efforts, (-1, len(solution.motion.times)))
    return np.asarray(efforts * np.array(levers)[:, None], float)


def _joint_forces(solution: Solution) -> Floats:
    forces = solution.forces
    kinds = forces.reactions, forces.slot_reactions, forces.road_reactions
    vectors = np.array([forces.shaking, *(force for kind in kinds for force in kind.values())])
    return np.array((vectors.real, vectors.imag))


def _accelerations(solution: Solution) -> Floats:
    """But for the road's own."""
    multibody, nodes = solution.motion.multibody, solution.motion.derivative(2).copy()
    nodes[list(multibody.angle_nodes)] *= multibody.size
    nodes[[multibody.node_of[name] for name in wheel_offsets(multibody.document)]] = 0
    return np.array((nodes.real, nodes.imag))
