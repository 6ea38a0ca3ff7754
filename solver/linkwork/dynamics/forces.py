"""What it takes to make a motion happen: efforts, joint reactions and energy. All SI."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from linkwork import limits
from linkwork.arrays import Complexes, Floats, Indices
from linkwork.dynamics.contacts.contact import Contact, Contacts
from linkwork.dynamics.contacts.loads import ContactLoads
from linkwork.dynamics.elements import AppliedForces
from linkwork.dynamics.elements.springs import spanned
from linkwork.dynamics.loading import rubs, torque_motors
from linkwork.dynamics.masses import Masses, compile_loaded
from linkwork.dynamics.reactions.statics import DOUBT, Reactions, Statics
from linkwork.dynamics.restating import restated
from linkwork.kinematics.motion import Motion, Regimes
from linkwork.model.base import Part
from linkwork.model.linkage import METRES, Linkage
from linkwork.model.parts.motors import Rotary
from linkwork.multibody.constraints import Constraint, PointOnLine
from linkwork.multibody.draft import Merge
from linkwork.multibody.system import Multibody
from linkwork.signals.laws import law_of

VALUES_PER_NODE = 24  # held for each pose, with the reactions
STANDSTILL = 1e-4  # of an input's top speed, below which its power says little of its effort


@dataclass(frozen=True)
class Energy:
    """Joules in each pose. Gravity and constant loads count as potential, from the drawn pose."""

    kinetic: Floats
    potential: Floats

    @property
    def total(self) -> Floats:
        return self.kinetic + self.potential


class Forces:
    """The forces in each pose of a `motion`. Forces in the plane are fx + i fy.

    One that the document does not decide, as in redundant bars or along a belt, is NaN. Each is
    worked out when first asked for.
    """

    def __init__(self, motion: Motion) -> None:
        self.motion, self._metres = motion, METRES[motion.document.units]

    @cached_property
    def efforts(self) -> list[Floats]:
        """For each input: a motor's torque on its link, or an actuator's push."""
        document, times = self.motion.document, self.motion.times
        efforts = [np.full(len(times), np.nan) for _ in document.inputs]
        for part in torque_motors(document):
            efforts[int(part.key)] = self._by_part[part].real
        # All the power comes from a lone moving input. That is quick, and holds at singular poses.
        moving = [(n, law) for n, drive in enumerate(document.inputs) if (law := law_of(drive))]
        if len(moving) == 1 and not document.touches_road:
            index, law = moving[0]
            brisk = np.abs(law.at(times, 1)) > STANDSTILL * law.top_speed
            power = (self._needed.conj() * self._nodes[1]).real.sum(axis=0)
            efforts[index] = power / np.where(brisk, self._speed(index), np.nan)
            if len(efforts) == 1 and brisk.all():
                return efforts
        for number, row in self._rows("inputs"):
            index = int(row.part.key)
            found = self._reactions.multipliers[number] * row.gain / self._lever(index)
            efforts[index] = np.where(np.isnan(efforts[index]), found, efforts[index])
        return efforts

    @cached_property
    def power(self) -> list[Floats]:
        """The watts that each input puts in."""
        speeds = map(self._speed, range(len(self.efforts)))
        return [np.where(v, v * each, 0.0) for v, each in zip(speeds, self.efforts, strict=True)]

    @cached_property
    def reactions(self) -> dict[tuple[str, str], Complexes]:
        """The force of each pin on each of its links, by (point, link)."""
        multibody, equations = self._multibody, self._statics.equations
        steered = {node for row in multibody.constraints for node in row.nodes}
        sites = {(node, equations.bodies[k]): n for n, (node, k) in enumerate(equations.moving)}
        return {
            (multibody.names[node], body.links[0]): self._newtons(
                self._reactions.on_sites[sites[node, body]]
            )
            for body in multibody.bodies
            for node in body.places
            if node < len(multibody.names) and (len(multibody.holders[node]) > 1 or node in steered)
        }

    @cached_property
    def slot_reactions(self) -> dict[int, Complexes]:
        """The force of each slot on its pin, by the slider's index. Straight slots come first."""
        rows = sorted(self._rows("sliders"), key=lambda each: each[1].kind is not PointOnLine)
        forces = {int(row.part.key): self._reactions.on_first_nodes[n] for n, row in rows}
        for number, each in enumerate(self.contacts):
            if self.contact_loads and each.part.kind == "sliders":
                index = int(each.part.key)
                forces[index] = forces[index] + self.contact_loads.on_first_node(number)
        return {index: self._newtons(force) for index, force in forces.items()}

    def passed(self, kind: str) -> dict[int, Complexes]:
        """The force of each coupling of a kind on what it moves, by its index.

        With no mesh, that is its equation's on its first node, unless this is an angle.
        """
        found = dict[int, Complexes]()
        for number, row in self._rows(kind) if getattr(self.motion.document, kind) else ():
            teeth = self._reactions.teeth
            if row.part in teeth or row.nodes[0] not in self._multibody.angle_nodes:
                force = teeth.get(row.part, self._reactions.on_first_nodes[number])
                found[int(row.part.key)] = self._newtons(force)
        return found

    def pushes(self, kind: str) -> dict[int, Floats]:
        """The push of each coupling of a kind along its equation's unit normal, by its index."""
        rows = self._rows(kind) if getattr(self.motion.document, kind) else ()
        return {int(row.part.key): self._reactions.multipliers[n] / self._metres for n, row in rows}

    @cached_property
    def tooth_forces(self) -> dict[int, Complexes]:
        """The force of each mesh or belt on its second link, by the gear's index."""
        return self.passed("gears")

    @cached_property
    def road_reactions(self) -> dict[str, Complexes]:
        """The force of the road on each anchor that follows it. A negative fy is a pull."""
        found = dict[str, Complexes]()
        for number, row in self._rows("points"):
            if len(row.nodes) == 1 and isinstance(name := row.part.key, str):
                force = self._newtons(self._reactions.on_first_nodes[number])
                found[name] = found.get(name, 0j) + force
        return found

    @cached_property
    def spring_pushes(self) -> list[Floats]:
        """For each spring, with its damper."""
        pushes, (values, v, _) = [], self._nodes
        for index, spring in enumerate(self.motion.document.springs):
            ends = [self._multibody.node_of[name] for name in spring.between]
            force = self._by_part[Part("springs", index)] / self._metres
            pushes.append((spanned(values[ends], v[ends])[1].conj() * force).real + 0.0)
        return pushes

    def load(self, index: int) -> Floats:
        """A load that varies: a torque, or a force in the direction of its `value`."""
        value = self.motion.document.loads[index].value
        way = np.sign(complex(*value)) / self._metres if isinstance(value, tuple) else 1.0
        return np.asarray((self._by_part[Part("loads", index)] * np.conj(way)).real + 0.0, float)

    @cached_property
    def contacts(self) -> list[Contact]:
        """The joints that rub and, in a free motion, whatever else can hold it."""
        return self._contacts.each if self.motion.find_regimes or rubs(self.motion.document) else []

    def resistance(self, index: int) -> Floats:
        """From the friction and the stops of one of the `contacts`: the force on a pin towards the
        second end of its slot, or the torque on a link."""
        assert self.contact_loads
        each = self.contacts[index]
        return self.contact_loads.decided(index) * (each.lever if each.link else 1 / self._metres)

    @cached_property
    def contact_loads(self) -> ContactLoads | None:
        if not self.contacts:
            return None
        return ContactLoads(
            self._contacts, self.motion.times, self._nodes, self._without_contacts, self._regimes
        )

    @cached_property
    def flows(self) -> Floats:
        """The watts that are put in, and that loads, friction and dampers take: (4, poses)."""
        values, v, _ = self._nodes
        supplied, delivered, damped = self._applied.flows(self.motion.times, values, v)
        if any(row.law for row in self._multibody.constraints):
            supplied += (self._needed.conj() * v).real.sum(axis=0)
        lost = self.contact_loads.lost if self.contact_loads else 0 * damped
        return np.array((supplied, delivered, lost, damped))

    @cached_property
    def shaking(self) -> Complexes:
        """−Σ m a: the force on the ground that is due to the parts' acceleration."""
        heavy = np.flatnonzero(self._masses.kilograms)
        momenta = self._masses.kilograms[heavy] * self._nodes[2, heavy]
        return np.asarray(-momenta.sum(axis=0) * self._metres, complex)

    def shaking_moment(self, about: complex = 0j) -> Floats:
        """−Σ (r × m a + I α) about a fixed place: the moment that goes with `shaking`."""
        every = np.arange(len(self._multibody.drawn))
        return -self._moment(self._masses.inertias * self._nodes[2], every, about)

    def shaft_torque(self, link: str, pivot: str) -> Floats:
        """What the other parts deliver to a link about its anchor, by pins, slots and teeth."""
        multibody, document = self._multibody, self.motion.document
        body = multibody.body_of[link]
        own = [node for node in body.places if len(multibody.holders[node]) == 1]
        nodes = np.array([*own, multibody.angle_node(body)])
        torque = self._moment(self._needed, nodes, self.motion.path(pivot))
        for index, drive in enumerate(document.inputs):
            if isinstance(drive, Rotary) and not drive.torque_table:
                sense = (drive.link == link) - (drive.against == link)
                torque = torque - sense * self.efforts[index] if sense else torque
        return torque

    def static_power(self, velocities: Complexes) -> Floats:
        """That of the weights, springs and loads of each pose, were its nodes to move thus."""
        virtual = replace(self.motion, find_rates=lambda: (velocities, 0 * velocities))
        values, v, _ = restated(virtual, self._multibody)
        applied = self._applied.forces(self.motion.times, values, 0 * values)
        return np.asarray((applied.conj() * v).real.sum(axis=0), float)

    def _moment(self, forces: Complexes, nodes: Indices, about: complex | Complexes) -> Floats:
        """Of the forces on some nodes, which at an angle's node is a torque already."""
        turning = np.isin(nodes, list(self._multibody.angle_nodes))[:, None]
        levered = ((self._nodes[0, nodes] - about).conj() * forces[nodes]).imag
        return np.asarray(np.where(turning, forces[nodes].real, levered).sum(axis=0), float)

    @cached_property
    def energy(self) -> Energy:
        return Energy(self._masses.kinetic(self._nodes[1]), self._applied.potential(self._nodes[0]))

    @cached_property
    def largest(self) -> Floats:
        """The largest load or inertia force on any part, as a scale for the others."""
        sizes = np.abs(self._needed)
        sizes[list(self._multibody.angle_nodes)] /= self._multibody.size
        return np.asarray(sizes.max(axis=0) / self._metres, float)

    def _lever(self, index: int) -> float:
        """SI units in one of an input's own."""
        return 1.0 if isinstance(self.motion.document.inputs[index], Rotary) else self._metres

    def _speed(self, index: int) -> Floats:
        if motor := torque_motors(self.motion.document).get(Part("inputs", index)):
            link, base = map(self.motion.multibody.carrier, (motor.link, motor.against))
            return self.motion.turned(link, 1) - self.motion.turned(base, 1)
        law, times = law_of(self.motion.document.inputs[index]), self.motion.times
        return law.at(times, 1) * self._lever(index) if law else 0 * times

    def _newtons(self, force: Complexes) -> Complexes:
        """Scaled in x and y apart, since a complex product would spread one's NaN to the other."""
        scaled: Complexes = (force.view(float) / self._metres).view(complex)
        return scaled

    def _rows(self, kind: str) -> list[tuple[int, Constraint]]:
        rows = enumerate(self._statics.equations.rows)
        return [(number, row) for number, row in rows if row.part.kind == kind]

    @cached_property
    def _multibody(self) -> Multibody:
        """Every link is a body here, so that each has its own reactions."""
        return compile_loaded(self.motion.multibody, Merge.NONE)

    @cached_property
    def _masses(self) -> Masses:
        return Masses(self._multibody)

    @cached_property
    def _applied(self) -> AppliedForces:
        applied = AppliedForces(self._multibody, self._masses)
        return applied.on(self._regimes.pieces) if applied.switches and self._regimes else applied

    @cached_property
    def _by_part(self) -> dict[Part, Complexes]:
        found = self._applied.by_part(self.motion.times, self._nodes[0], self._nodes[1])
        for number, each in enumerate(self.contacts):
            if each.part in found and self._regimes and self.contact_loads:  # held at a jump
                found[each.part] = found[each.part] + self.contact_loads.on_first_node(number)
        return found

    @cached_property
    def _regimes(self) -> Regimes | None:
        return self.motion.find_regimes(self.motion.times) if self.motion.find_regimes else None

    @cached_property
    def _contacts(self) -> Contacts:
        return Contacts(self._multibody)

    @cached_property
    def _nodes(self) -> Complexes:
        steps, most = len(self.motion.times) - 1, most_steps(self.motion.document)
        limits.require_at_most(steps, most, "steps with this linkage's forces")
        return restated(self.motion, self._multibody)

    @cached_property
    def _needed(self) -> Complexes:
        """The force on each node that the joints and inputs must supply."""
        loads = self.contact_loads
        return self._without_contacts - loads.forces if loads else self._without_contacts

    @cached_property
    def _without_contacts(self) -> Complexes:
        values, v, a = self._nodes
        applied = self._applied.forces(self.motion.times, values, v)
        return np.asarray(self._masses.inertias * a - applied, complex)

    @cached_property
    def _statics(self) -> Statics:
        return self._contacts.statics

    @cached_property
    def _reactions(self) -> Reactions:
        solve = partial(self._statics.solve, self.motion.times, self._nodes)
        if not ((held := self.contact_loads) and np.nan_to_num(held.doubts).any()):
            return solve(self._needed)
        other = solve(self._needed - held.on_nodes(held.doubts))
        return solve(self._needed).agreed(other, DOUBT * np.abs(held.doubts).max(axis=0))


def most_steps(document: Linkage) -> int:
    """The longest run whose forces fit within the limit on values."""
    guided = sum(item.output.kind == "points" for _, item in document.couplings())
    nodes = len(document.points) + 2 * (len(document.links) + len(document.sliders) + guided) + 1
    return limits.VALUES // (VALUES_PER_NODE * nodes)
