"""A linkage as bodies with mass: what its states mean for its nodes, and how it accelerates."""

from dataclasses import replace
from functools import partial

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.dynamics.elements import AppliedForces
from linkwork.dynamics.loading import compile_loaded
from linkwork.dynamics.masses import Masses
from linkwork.dynamics.tangent_coordinates import NEAR_SINGULAR, States, TangentCoordinates
from linkwork.kinematics.motion import Motion
from linkwork.kinematics.structure.analysis import Structure
from linkwork.kinematics.structure.mobility import NUDGE, poses_near
from linkwork.kinematics.trajectory import Limit
from linkwork.model.base import Part
from linkwork.multibody.constraints import Constraint
from linkwork.multibody.equations import Equations, Pose
from linkwork.multibody.newton import solve
from linkwork.multibody.verify import Verifier


class System:
    """All of a structure's bodies in one set of equations. With `held`, no input moves."""

    def __init__(self, structure: Structure, held: bool = False) -> None:
        self.structure, self.multibody = structure, compile_loaded(structure.multibody.document)

        self.masses = Masses(self.multibody)
        self.applied = AppliedForces(self.multibody, self.masses)
        self.rows = [replace(row, law=None) if held else row for row in self.multibody.constraints]
        self.equations = self.equations_of(self.rows)
        self.verify = Verifier(self.multibody, self.rows)

    def equations_of(self, rows: list[Constraint]) -> Equations:
        bodies = [*map(self.multibody.particle, self.structure.particles), *self.multibody.bodies]
        return Equations(self.multibody, bodies, rows, set(self.multibody.ground.places))

    def branches(self) -> list[TangentCoordinates]:
        """Coordinates at or near the drawn pose for each branch through it, least turning first."""
        equations, free = self.equations, self.structure.free
        q, drawn = equations.drawn(), self.multibody.drawing
        sigma = np.linalg.svd(self._pose(q).jacobian[0], compute_uv=False)
        if sigma[: len(q) - free].min(initial=1.0) > NEAR_SINGULAR / 10:
            return [self._coordinates(q, 0.0)]
        time = NUDGE * self.structure.time_scale * any(row.law for row in self.rows)
        given, found = equations.given(drawn, np.array([time])), list[TangentCoordinates]()
        for near in poses_near(equations, q, given):
            coordinates = self._coordinates(near, time)
            if all(_differ(coordinates, other) for other in found):
                found.append(coordinates)
        return sorted(found, key=lambda coordinates: _turning(coordinates, q)) or [
            self._coordinates(q, 0.0)
        ]

    def nodes(self, sites: Complexes, still: Complexes | float = 0.0) -> Complexes:
        """The values of all nodes, from those of the sites. The others are `still`."""
        values = np.empty((len(self.multibody.drawn), sites.shape[1]), complex)
        values[:] = still
        values[self.equations.nodes] = sites[: len(self.equations.nodes)]
        return values

    def values(self, q: Floats) -> Complexes:
        return self.nodes(self._pose(q).z, self.multibody.drawing)

    def motions(self, q: Floats, directions: Floats) -> Complexes:
        """How the nodes move in one pose, for each column of `directions`."""
        return self.nodes(self._pose(q).site_rates(directions))

    def kinematics(self, q: Floats, rates: Floats, accelerations: Floats) -> list[Complexes]:
        """The values, velocities and accelerations of all nodes."""
        return self._kinematics(self._pose(q), rates, accelerations)

    def accelerations(self, states: States, times: Floats) -> tuple[Floats, Floats]:
        """ÿ and q̈, by d'Alembert's principle along the free directions.

        Only the reduced mass matrix is solved, so massless links and point masses are fine.
        """
        pose, owned = self._pose(states.q), self.equations.nodes
        values, v, a = self._kinematics(pose, states.rates, states.bias_acceleration)
        unbalanced = (self.applied.forces(times, values, v) - self.masses.inertias * a)[owned]
        motions = pose.site_rates(states.tangent.swapaxes(0, 1))[:, : len(owned)].transpose(2, 0, 1)
        across = motions.conj()
        mass = ((across * self.masses.inertias[owned, 0]) @ motions.swapaxes(1, 2)).real
        gains = solve(mass, (across @ unbalanced.T[:, :, None]).real)[:, :, 0].T
        return gains, states.bias_acceleration + (states.tangent * gains).sum(axis=1)

    def fastest_decay(self, coordinates: TangentCoordinates) -> float:
        """The highest rate, in 1/s, at which the dampers alone would stop a free motion."""
        motions = self.motions(coordinates.q, coordinates.tangent)
        values = self.values(coordinates.q)
        damping = self.applied.linearised(
            np.array([coordinates.time]), values, 0 * values, motions[:, None]
        ).damping[0]
        return float(np.trace(solve(self.masses.matrix(motions)[None], damping[None])[0]))

    def massless(self, coordinates: TangentCoordinates, share: float = 1e-13) -> tuple[Part, ...]:
        """The parts that can move without moving more than a `share` of the heaviest mass."""
        masses, directions = np.linalg.eigh(
            self.masses.matrix(self.motions(coordinates.q, coordinates.tangent))
        )
        weightless = coordinates.tangent @ directions[:, masses <= share * self.masses.heaviest]
        return self.moved_by(weightless)

    def moved_by(self, directions: Floats) -> tuple[Part, ...]:
        bodies = self.equations.bodies
        moves = np.abs(directions).reshape(len(bodies), -1).max(axis=1, initial=0.0) > 1e-2
        moving = (body for body, moved in zip(bodies, moves, strict=True) if moved)
        return tuple(part for body in moving for part in self.multibody.parts(body))

    def motion(self, times: Floats, arrays: list[Complexes], limit: Limit | None = None) -> Motion:
        """`arrays` is what `kinematics` gives."""
        values, v, a = arrays
        return Motion(
            self.multibody,
            times,
            values,
            lambda: (v, a),
            partial(self.multibody.angle, values=values),
            limit,
        )

    def _kinematics(self, pose: Pose, rates: Floats, accelerations: Floats) -> list[Complexes]:
        v, a = pose.site_rates(np.array((rates, accelerations)))
        a += pose.centripetal(rates)
        return [self.nodes(pose.z, self.multibody.drawing), self.nodes(v), self.nodes(a)]

    def _pose(self, q: Floats) -> Pose:
        """Where the bodies are does not depend on what the rows are given."""
        given = np.zeros(
            (len(self.equations.fixed) + len(self.equations.rows), q.shape[1]), complex
        )
        given[: len(self.equations.fixed)] = self.multibody.drawing[self.equations.fixed]
        return self.equations.at(q, given)

    def _coordinates(self, q: Floats, time: float) -> TangentCoordinates:
        pose = self._pose(q)
        tangent = np.linalg.svd(pose.jacobian[0])[2][len(q) - self.structure.free :].T
        nu = pose.nu(self.equations.given(0 * self.multibody.drawing, np.array([time]), 1))
        rates = np.linalg.lstsq(pose.jacobian[0], nu, rcond=1e-6)[0]
        return TangentCoordinates(
            self.equations, self.structure.time_scale, time, q, rates, 0 * q, tangent
        )


def _differ(one: TangentCoordinates, other: TangentCoordinates) -> bool:
    """Whether two sets of coordinates near a singular pose are on different branches."""
    aside = other.tangent - one.tangent @ (one.basis @ other.tangent)
    apart = np.linalg.norm(one.rates - other.rates)
    return bool(np.abs(aside).max() > 0.1 or apart > 0.2 * np.linalg.norm(one.rates))


def _turning(coordinates: TangentCoordinates, drawn: Floats) -> float:
    """How far the links swing, for each radian of the one that turns most."""
    swings = np.abs(coordinates.q - drawn)[2::3]
    return float(swings.sum() / max((swings / coordinates.equations.radius).max(), 1e-12))
