"""What only a motion shows of a cam: where it would have to pull, and when it jolts."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from linkwork.analysis.plot_quantities import CLOSE_SAMPLES, Solution
from linkwork.arrays import Floats
from linkwork.dynamics.forces import Forces, most_steps
from linkwork.model.base import Finding, Part
from linkwork.model.cam_checks import stretches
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
    for index, push in forces.pushes("cams").items():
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
    """The first time at which each cam passes each of a few corners, by samples of its own."""
    cornered = [index for index, cam in solution.motion.cams.items() if len(cam.shape.corners[0])]
    if not cornered:
        return
    mechanism, first = solution.mechanism, float(solution.motion.times[0])
    last = min(solution.end, max(first, 0) + mechanism.cycle.duration)
    times = np.linspace(first, last, min(CLOSE_SAMPLES, most_steps(solution.document)))
    cams = mechanism.continued(times).cams

    def short(index: int, corner: float, side: float, now: Floats) -> Floats:
        turned = mechanism.continued(now).cams[index].turned(0)
        return np.asarray(side * np.sin(corner - turned), float)

    for index in cornered:
        shape, turned, found = cams[index].shape, np.unwrap(cams[index].turned(0)), []
        for corner in shape.turn(shape.corners[0][:most]) - EARLY:
            laps = np.diff(np.floor((turned - corner) / (2 * np.pi)))
            for row in np.flatnonzero(laps)[:1]:
                before = partial(short, index, corner, laps[row])
                found.append(last_inside(before, times[row], times[row + 1], 0.0))
        if found:
            yield Part("cams", index), np.sort(found)
