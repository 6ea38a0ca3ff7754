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
    """`turned` gives the cam's turn from the drawing, or its first or second derivative."""

    follower: str
    units: str
    shape: CamShape
    turned: Callable[[int], Floats]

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
                return slope * self.turned(2) + bend * self.turned(1) ** 2
            return slope * self.turned(1) if order else lift

        unit = "deg" if isinstance(self.shape.guide, Swing) else self.units
        return self._series(LIFTS[order][0], unit + LIFTS[order][1], read)

    def pressure_angle(self) -> Series:
        angle = self.shape.pressure_angle
        return self._series("pressure_angle", "deg", lambda: np.degrees(angle(self.turned(0))))

    def curvature(self) -> Series:
        curvature = self.shape.curvature
        return self._series("curvature", f"1/{self.units}", lambda: curvature(self.turned(0)))

    def _series(self, name: str, unit: str, read: Callable[[], Floats]) -> Series:
        return Series(f"{self.follower}.{name}", unit, read, self.follower)


def cam_series(multibody: Multibody, nodes: Callable[[int], Complexes]) -> dict[int, CamSeries]:
    """For each cam that makes sense, by its index. `nodes` gives their values or derivatives."""

    def turned(node: int) -> Callable[[int], Floats]:
        return lambda order: nodes(order)[node].real

    units, rows = multibody.document.units, multibody.constraints if multibody.document.cams else ()
    return {
        int(row.part.key): CamSeries(
            multibody.names[row.nodes[0]], units, row.kind.shape, turned(row.nodes[2])
        )
        for row in rows
        if isinstance(row.kind, OnCam)
    }
