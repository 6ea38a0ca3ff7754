"""What is measured of a cam in a motion. Its columns are named after its follower."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.geometry.cams import CamShape, Swing
from linkwork.multibody.joints.cams import OnCam
from linkwork.multibody.system import Multibody
from linkwork.table import Series

LIFTS = (("lift", ""), ("lift_velocity", "/s"), ("lift_acceleration", "/s²"))


@dataclass(frozen=True)
class CamSeries:
    """`turned` gives the cam's turn from the drawing, or its first or second derivative, and
    `moved` those of its follower's place."""

    follower: str
    units: str
    shape: CamShape
    turned: Callable[[int], Floats]
    moved: Callable[[int], Complexes]

    def columns(self) -> Iterator[Series]:
        yield from (self.angle(), self.lift(0), self.pressure_angle(), self.curvature())

    def angle(self) -> Series:
        """How far the cam is into its program, with its whole turns."""
        return self._series(
            "cam_angle", "deg", lambda: self.shape.phase + np.degrees(self.turned(0))
        )

    def lift(self, order: int) -> Series:
        def read() -> Floats:
            lift, slope, bend = self.shape.lifts(self.turned(0), 2)
            if order == 2:
                return slope * self.turned(2) + (bend + self._jolt()) * self.turned(1) ** 2
            return slope * self.turned(1) if order else lift.copy()

        unit = "deg" if isinstance(self.shape.guide, Swing) else self.units
        return self._series(LIFTS[order][0], unit + LIFTS[order][1], read)

    def pressure_angle(self) -> Series:
        angle = self.shape.pressure_angle
        return self._series("pressure_angle", "deg", lambda: np.degrees(angle(self.turned(0))))

    def curvature(self) -> Series:
        def read() -> Floats:
            turns = self.turned(0)
            contact = self.shape.contact(turns, 1)
            outwards = (self._lifting() * contact.normal.conj()).real * self._jolt()
            flattening: Floats = outwards / np.abs(contact.tangent) ** 2
            return self.shape.curvature(turns) - flattening

        return self._series("curvature", f"1/{self.units}", read)

    def _lifting(self) -> Complexes:
        """The follower's way, for a lift of one."""
        lift = self.shape.lifts(self.turned(0))[0] - self.shape.drawn_lift
        return self.shape.guide.lifted([lift, np.ones(lift.shape)])[1]

    def _jolt(self) -> Floats:
        """What a corner adds to the lift's second derivative by the turn. Only a pose that spreads
        a jump in speed over a moment has any: see `analysis.unbounded`."""
        jolt = np.zeros(len(self.turned(0)))
        if len(self.shape.corners[0]):
            turns, omega, alpha = map(self.turned, range(3))
            place, slope, bend = self.shape.contact(turns, 1).centre
            excess = self.moved(2) - slope * alpha - bend * omega**2
            sudden = np.abs(excess) > np.abs(place) * (omega**2 + np.abs(alpha))
            np.divide((excess / self._lifting()).real, omega**2, jolt, where=sudden & (omega != 0))
        return jolt

    def _series(self, name: str, unit: str, read: Callable[[], Floats]) -> Series:
        return Series(f"{self.follower}.{name}", unit, read, self.follower)


def cam_series(multibody: Multibody, nodes: Callable[[int], Complexes]) -> dict[int, CamSeries]:
    """For each cam that makes sense, by its index. `nodes` gives their values or derivatives."""

    def series(shape: CamShape, follower: int, angle: int) -> CamSeries:
        return CamSeries(
            multibody.names[follower],
            multibody.document.units,
            shape,
            lambda order: nodes(order)[angle].real,
            lambda order: nodes(order)[follower],
        )

    rows = multibody.constraints if multibody.document.cams else ()
    return {
        int(row.part.key): series(row.kind.shape, row.nodes[0], row.nodes[2])
        for row in rows
        if isinstance(row.kind, OnCam)
    }
