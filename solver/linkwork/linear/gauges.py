"""What a frequency response is of: the motion of each output, or the work of each spring."""

from typing import Literal, NamedTuple, get_args

import numpy as np

from linkwork.arrays import Floats
from linkwork.errors import LinkworkError
from linkwork.linear.system import LinearSystem

Gauged = Literal["displacement", "velocity", "acceleration", "travel", "force"]
GAUGED: tuple[Gauged, ...] = get_args(Gauged)
TOTAL = "all supports"


class Gauges(NamedTuple):
    """Each reading is the sum over the `terms` of s^power (rows x + direct r), where r is the
    motion of each contact and last of the ground. The `units` are by name.
    """

    units: dict[str, str]
    terms: dict[int, tuple[Floats, Floats]]


def gauges(system: LinearSystem, of: Gauged) -> Gauges:
    """A travel is how far a spring's ends part, and a force is its pull, damper included."""
    if of not in GAUGED:
        raise LinkworkError(f"there is no response of {of!r}: use one of {', '.join(GAUGED)}.")
    if (power := GAUGED.index(of)) < 3:
        per = ("", "/s", "/s²")[power]
        units = {name: ("rad" if name in system.angles else "m") + per for name in system.outputs}
        direct = np.column_stack([*(c.direct for c in system.contacts), np.zeros(len(units))])
        return Gauges(units, {power: (system.output_matrix, direct)})
    if not (springs := system.springs) or not springs.names:
        raise LinkworkError(f"there is no spring to give a {of}.")
    if of == "travel":
        units = dict.fromkeys(springs.names, "rad" if springs.twist else "m")
        return Gauges(units, {0: (springs.travel, springs.on_supports)})
    names, terms = springs.names, {}
    supports = [*system.contacts, system.ground]
    for power, rates in enumerate((springs.stiffness, springs.damping)):
        rows, direct = rates[:, None] * springs.travel, rates[:, None] * springs.on_supports
        if springs.lift is not None and any(supports):
            still = np.zeros(len(system.mass))
            pushes = np.array([(s.per_height, s.per_rate)[power] if s else still for s in supports])
            rows, direct = (
                np.vstack([rows, pushes.sum(0)]),
                np.vstack([direct, -pushes @ springs.lift]),
            )
            names = (*springs.names, TOTAL)
        terms[power] = rows, direct
    return Gauges(dict.fromkeys(names, "N·m" if springs.twist else "N"), terms)
