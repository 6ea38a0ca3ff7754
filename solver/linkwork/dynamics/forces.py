"""What it takes to make a motion happen: efforts, joint reactions and energy. All SI."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.dynamics.elements import AppliedForces
from linkwork.dynamics.loading import compile_loaded
from linkwork.dynamics.masses import Masses
from linkwork.kinematics.motion import Motion
from linkwork.model.base import Part
from linkwork.model.linkage import METRES
from linkwork.model.parts.motors import Rotary
from linkwork.multibody.draft import Merge
from linkwork.multibody.equations import Equations
from linkwork.multibody.newton import DEFICIENT, batch_size, solve
from linkwork.signals.laws import law_of
from linkwork.table import Table


@dataclass(frozen=True)
class Energy:
    """Joules in each pose. Gravity and constant loads count as potential, from the drawn pose."""

    kinetic: Floats
    potential: Floats

    @property
    def total(self) -> Floats:
        return self.kinetic + self.potential

    def table(self) -> Table:
        return {
            f"{name} energy [J]": getattr(self, name) for name in ("kinetic", "potential", "total")
        }


class Forces:
    """The forces in each pose of a motion. Forces in the plane are fx + i fy.

    Where redundant constraints leave one undetermined, it is NaN.
    """

    def __init__(self, motion: Motion) -> None:
        self._motion, self._metres = motion, METRES[motion.document.units]
        # Every link is a body here, and every pin a particle, so that each pair has its reaction.
        self._multibody = multibody = compile_loaded(motion.document, Merge.NONE)

        self._masses = Masses(multibody)
        self._applied = AppliedForces(multibody, self._masses)

    @cached_property
    def efforts(self) -> list[Floats]:
        """For each input: a motor's torque on its link, or an actuator's push."""
        document, times = self._motion.document, self._motion.times
        efforts = [np.full(len(times), np.nan) for _ in document.inputs]
        for row, multiplier in zip(self._equations.rows, self._multipliers, strict=True):
            if row.is_input:
                efforts[int(row.part.key)] = multiplier * row.gain / self._lever(int(row.part.key))
        # At a singular pose the joints' forces have no value, but the power still has.
        moving = [index for index, drive in enumerate(document.inputs) if law_of(drive)]
        if len(moving) == 1 and not any(point.road for point in document.points.values()):
            speed = self._speed(moving[0])
            by_power = (self._needed.conj() * self._nodes[1]).real.sum(axis=0)
            by_power /= np.where(speed, speed, np.nan)
            efforts[moving[0]] = np.where(
                np.isnan(efforts[moving[0]]), by_power, efforts[moving[0]]
            )
        return efforts

    @cached_property
    def power(self) -> list[Floats]:
        """The watts that each input puts in."""
        return [effort * self._speed(index) for index, effort in enumerate(self.efforts)]

    @cached_property
    def reactions(self) -> dict[tuple[str, str], Complexes]:
        """The force of each pin on each of its links, by (point, link)."""
        equations, found = self._equations, dict[tuple[str, str], Complexes]()
        for row, sites, force in zip(
            equations.rows, equations.row_sites, self._multipliers, strict=True
        ):
            if len(sites) == 2 and row.part.kind == "points":
                key = str(row.part.key), equations.bodies[sites[0][1]].links[0]
                found[key] = found.get(key, 0j) + force * row.weights[0] / self._metres
        return found

    @cached_property
    def slot_reactions(self) -> dict[int, Complexes]:
        """The force of each slot on its pin, by the slider's index."""
        found = {}
        for row, force in zip(self._equations.rows, self._multipliers, strict=True):
            if row.part.kind == "sliders":
                weights = np.array(row.weights, complex)[:, None]
                normal = row.kind.gradient(self._nodes[0][list(row.nodes)], weights)[0]
                found[int(row.part.key)] = force * normal / self._metres
        return found

    @cached_property
    def shaking(self) -> Complexes:
        """−Σ m a: the force on the ground that is due to the parts' acceleration."""
        return np.asarray(
            -(self._masses.kilograms * self._nodes[2]).sum(axis=0) * self._metres, complex
        )

    @cached_property
    def energy(self) -> Energy:
        return Energy(self._masses.kinetic(self._nodes[1]), self._applied.potential(self._nodes[0]))

    def table(self) -> Table:
        document, columns = self._motion.document, {}
        for index, drive in enumerate(document.inputs):
            name, effort = (
                (drive.link, "torque [N·m]")
                if isinstance(drive, Rotary)
                else ("-".join(drive.between), "force [N]")
            )
            name += f" (input {index + 1})" * (f"{name}.{effort}" in columns)
            columns[f"{name}.{effort}"] = self.efforts[index]
            columns[f"{name}.power [W]"] = self.power[index]
        vectors = {f"{point} on {link}": force for (point, link), force in self.reactions.items()}
        vectors |= {
            str(Part("sliders", index)): force for index, force in self.slot_reactions.items()
        }
        for name, force in {**vectors, "shaking": self.shaking}.items():
            columns |= {f"{name}.fx [N]": force.real, f"{name}.fy [N]": force.imag}
        return columns

    def _lever(self, index: int) -> float:
        """SI units in one of an input's own."""
        return 1.0 if isinstance(self._motion.document.inputs[index], Rotary) else self._metres

    def _speed(self, index: int) -> Floats:
        law, times = law_of(self._motion.document.inputs[index]), self._motion.times
        return law.at(times, 1) * self._lever(index) if law else 0 * times

    @cached_property
    def _nodes(self) -> Complexes:
        """The values, velocities and accelerations of this multibody's nodes."""
        multibody, motion = self._multibody, self._motion
        nodes = np.empty((3, len(multibody.drawn), len(motion.times)), complex)
        for order, each in enumerate(nodes):
            each[: len(multibody.names)] = motion.derivative(order)[: len(multibody.names)]
            for node in range(len(multibody.names), len(multibody.drawn)):
                body = motion.multibody.carrier(next(iter(multibody.holders[node][0].links), None))
                each[node] = (
                    motion.turned(body, order)
                    if node in multibody.angle_nodes
                    else motion.carried(body, multibody.drawn[node], order)
                )
        return nodes

    @cached_property
    def _needed(self) -> Complexes:
        """The force on each node that the joints and inputs must supply."""
        values, v, a = self._nodes
        return np.asarray(
            self._masses.inertias * a - self._applied.forces(self._motion.times, values, v), complex
        )

    @cached_property
    def _equations(self) -> Equations:
        multibody, fixed = self._multibody, set(self._multibody.ground.places)
        used = {node for row in self._multibody.constraints for node in row.nodes}
        pins = [
            s for s in range(len(multibody.names)) if len(multibody.holders[s]) > 1 or s in used
        ]
        pins = [node for node in pins if node not in fixed]
        return Equations(
            multibody,
            [*map(multibody.particle, pins), *multibody.bodies],
            self._multibody.constraints,
            fixed,
        )

    @cached_property
    def _multipliers(self) -> Floats:
        """λ, where Jᵀ λ = M q̈ − Q: shape (rows, poses)."""
        equations, times = self._equations, self._motion.times
        multipliers, batch = np.empty((len(equations.rows), len(times))), batch_size(equations)
        owned = len(equations.nodes)
        for start in range(0, len(times) if equations.rows else 0, batch):
            part = slice(start, start + batch)
            values = self._nodes[0][:, part]
            pose = equations.at(equations.coordinates(values), equations.given(values, times[part]))
            needed, shifts = self._needed[equations.nodes, part], equations.shifts[:owned]
            terms = (
                needed.real * shifts,
                needed.imag * shifts,
                (pose.levers[:owned].conj() * needed).real,
            )
            totals = np.zeros((len(equations.bodies), 3, values.shape[1]))
            np.add.at(totals, equations.body[:owned], np.stack(terms, axis=1))
            multipliers[:, part] = _balance(pose.jacobian, totals.reshape(len(pose.q), -1).T).T
        return multipliers


def _balance(jacobians: Floats, needed: Floats) -> Floats:
    """Solve Jᵀ λ = needed in each pose, with NaN for each λ that this does not decide."""
    poses, rows, coordinates = jacobians.shape
    multipliers, doubtful = np.empty((poses, rows)), np.ones(poses, bool)
    if rows == coordinates:
        inverse = solve(jacobians, np.eye(rows)[None])
        multipliers = (needed[:, None] @ inverse)[:, 0]
        doubtful = np.abs(inverse @ jacobians - np.eye(rows)).max(axis=(1, 2)) > 1e-9
        doubtful |= np.abs(inverse).max(axis=(1, 2)) > 0.1 / DEFICIENT
    if doubtful.any():
        u, sigma, vt = np.linalg.svd(jacobians[doubtful], full_matrices=False)
        kept, load = sigma > DEFICIENT, needed[doubtful][:, :, None]
        along = (vt @ load) * kept[:, :, None]
        found = (u @ (along / np.maximum(sigma, DEFICIENT)[:, :, None]))[:, :, 0]
        found[(u**2 * kept[:, None]).sum(axis=2) < 1 - 1e-9] = np.nan
        unmet = np.abs(vt.transpose(0, 2, 1) @ along - load).max(axis=(1, 2))
        found[unmet > 1e-5 * np.abs(needed[np.isfinite(needed)]).max(initial=0.0) + 1e-12] = np.nan
        multipliers[doubtful] = found
    return multipliers
