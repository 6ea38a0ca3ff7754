"""A document with another pose as its drawn one."""

from collections.abc import Mapping

from msgspec.structs import replace

from linkwork.arrays import Complexes
from linkwork.model.edits.placing import displaced
from linkwork.model.linkage import Input, Linkage
from linkwork.model.parts.motors import Rotary
from linkwork.signals.laws import Programmed, law_of


def redraw(
    document: Linkage, places: Complexes, turns: Mapping[str, float], time: float | None = None
) -> Linkage:
    """A document with its points at `places`, in order, and its links turned by so many radians.

    Inputs that go out and back keep the ends of their strokes. They go on from `time`, if the pose
    is from that moment of their motion.
    """
    now = dict(zip(document.points, places.tolist(), strict=False))

    def turned(link: str | None) -> float:
        return float(turns.get(link or "", 0.0))

    def going_on(drive: Input) -> Input:
        if not isinstance(law := law_of(drive), Programmed):
            return drive
        if time is not None:
            return replace(drive, phase=(drive.phase + time / law.period) % 1)
        if drive.program:  # it keeps its timing, which other inputs may depend on
            return drive
        if isinstance(drive, Rotary):
            travel = turned(drive.link) - turned(drive.against)
        else:
            a, b = drive.between
            travel = abs(now[a] - now[b]) - abs(document.at(a) - document.at(b))
        return replace(drive, phase=law.phase_after(travel)) if abs(travel) > 1e-12 else drive

    posed = displaced(document, now, turns)
    return replace(
        posed,
        inputs=tuple(map(going_on, posed.inputs)),
        branch=document.branch if time == 0 else 0,
    )
