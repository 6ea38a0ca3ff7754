"""What only a motion shows of a cam: where it would have to pull, and when it jolts."""

from collections.abc import Iterator

import numpy as np

from linkwork.analysis.measures import CLOSE_SAMPLES, Solution
from linkwork.arrays import Floats
from linkwork.dynamics.forces import Forces, most_steps
from linkwork.model.base import Finding, Part
from linkwork.model.cam_shapes import stretches
from linkwork.model.notation import show_short
from linkwork.signals.zeros import last_inside

DEGREES = np.arange(361.0)
SLIGHT = 1e-6  # of the largest force, below which a pull is rounding
EARLY = 1e-10  # radians: a corner that is drawn under the roller has been passed


def pulling_cams(solution: Solution) -> Iterator[Finding]:
    """The followers that would leave their cams, by samples of its own."""
    document, first = solution.document, float(solution.motion.times[0])
    count = min(CLOSE_SAMPLES, most_steps(document))
    times = np.linspace(first, solution.end, count, endpoint=False)
    forces = Forces(solution.mechanism.continued(times))
    for index, push in forces.contact_forces.items():
        cam, pulls = forces.motion.cams[index], -push - SLIGHT * np.nanmax(forces.largest)
        if (pulls > 0).any():
            worst, degrees = np.full(360, -np.inf), np.round(cam.angle().values).astype(int) % 360
            np.fmax.at(worst, degrees, pulls)
            met = np.flatnonzero(np.isfinite(worst))
            where = stretches(DEGREES, np.interp(DEGREES, met, worst[met], period=360))
            most = show_short(-float(np.nanmin(push)), "N", 3)
            yield Finding(
                f"{cam.follower} would leave its cam {where}, which would have to pull with up to"
                f" {most}",
                "press it on with a stronger spring, or slow down",
                (Part("cams", index),),
                blocks=False,
            )


def corner_times(solution: Solution, most: int) -> Iterator[tuple[Part, Floats]]:
    """The first few times at which each cam changes its follower's speed in no time."""
    times = solution.motion.times
    for index, cam in solution.motion.cams.items():
        found = []
        for corner in cam.shape.turn(cam.shape.corners[0][:most]):
            laps = np.floor((cam.turned(0) - corner + EARLY) / (2 * np.pi))
            for row in np.flatnonzero(np.diff(laps))[:1]:
                side = np.sign(cam.turned(0)[row + 1] - cam.turned(0)[row])

                def short(
                    now: Floats, index: int = index, at: float = corner - EARLY, side: float = side
                ) -> Floats:
                    return np.asarray(
                        side * np.sin(at - solution.mechanism.continued(now).cams[index].turned(0)),
                        float,
                    )

                found.append(last_inside(short, times[row], times[row + 1], 0.0))
        if found:
            yield Part("cams", index), np.sort(found)
