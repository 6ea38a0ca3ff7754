"""From a polished candidate to a document, and its cognates, each run by the full solver."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from linkwork.analysis.misses import per_cent, target_miss
from linkwork.arrays import Floats
from linkwork.design.synthesis import penalties
from linkwork.design.synthesis.candidates import Candidates, traced
from linkwork.design.synthesis.designs import TOO_LOW, UNLIKE, Design, SolvedCycle
from linkwork.design.synthesis.families import Connections, FourBar
from linkwork.design.synthesis.wanted_path import WantedPath
from linkwork.model.edits.parts import xy
from linkwork.model.linkage import Linkage, Units
from linkwork.model.parts.links import Link
from linkwork.model.parts.motors import Rotary
from linkwork.model.parts.points import Point
from linkwork.model.parts.targets import PathTarget

RPM = 20.0
SLACK = 0.5  # per cent of the diagonal, within which neither order nor straying can be seen


@dataclass(frozen=True)
class LinkageDraft:
    """A mechanism as it stands at the path's first place. Its crank turns in the `sense` given,
    and has gone through `turns` radians at each place. `stray` is in per cent of the diagonal."""

    layout: Connections
    places: dict[str, complex]
    anchors: str
    sense: float
    turns: Floats
    rocks: bool
    stray: float


def built(one: Candidates, path: WantedPath, target: PathTarget, units: Units) -> Iterator[Design]:
    """The design of a batch of one, and of those of its cognates that have a crank."""
    draft = _draft(one, path)
    if not (run := SolvedCycle.of(_document(draft, units))):
        return
    yield _design(run, draft, path, target)
    for cognate in _cognates(draft, run, path) if isinstance(one.family, FourBar) else ():
        if its_run := SolvedCycle.of(_document(cognate, units)):
            yield _design(its_run, cognate, path, target)


def _draft(one: Candidates, path: WantedPath) -> LinkageDraft:
    start = one.angles[:, :1] - (0 if path.crank is None else path.crank[0])
    turns = one.turns(start)
    joints = {name: one.placed(at) for name, at in one.pose(turns).joints.items()}
    joints["P"] = traced(one.placings, *one.basis(turns))
    places = {name: path.centre + path.size * at.item() for name, at in joints.items()}
    layout, family = one.family.layout(one.shapes[0]), one.family
    anchors = family.anchors + "G" * (sum("G" in link for link in layout.links.values()) == 1)
    stray = 100 * penalties.survey(one, path, 360)[0][0, : penalties.SECTORS].max()
    sense = (one.flips * one.senses).item()
    return LinkageDraft(
        layout, places, anchors, sense, (one.angles - start)[0], family.rocks, stray
    )


def _cognates(draft: LinkageDraft, run: SolvedCycle, path: WantedPath) -> Iterator[LinkageDraft]:
    """Roberts's two other four-bars with the same curve, which share a third fixed pivot.

    One has a link that turns with the crank. The other's turns with the rocker.
    """
    a, b, c, d, p = (draft.places[name] for name in "ABCDP")
    share = (p - b) / (c - b)
    if min(abs(share), abs(1 - share)) < 1e-3:
        return
    third = a + share * (d - a)

    def four_bar(*joints: complex) -> dict[str, complex]:
        return dict(zip("ABCDP", (third, *joints, p), strict=True))

    yield replace(draft, places=four_bar(third + (1 - share) * (b - a), d + p - c, d))
    if path.crank is None and np.ptp(run.motion.angle("rocker")) > 2 * np.pi - 1e-6:
        angles = run.mechanism.at(_times(draft)).angle("rocker")
        places = four_bar(third + share * (c - d), a + p - b, a)
        yield replace(draft, places=places, turns=np.abs(angles - angles[0]))


def _document(draft: LinkageDraft, units: Units) -> Linkage:
    swing = float(np.degrees(draft.turns[-1])) * draft.rocks
    return Linkage(
        units,
        points={
            name: Point(xy(at), anchor=name in draft.anchors, trace=name == "P")
            for name, at in sorted(draft.places.items())
        },
        links={name: Link(tuple(points)) for name, points in draft.layout.links.items()},
        sliders=draft.layout.sliders,
        gears=draft.layout.gears,
        inputs=(Rotary(link="crank", about="A", rpm=RPM * draft.sense, swing=swing),),
        measures={"miss": "miss(P)"},
    )


def _times(draft: LinkageDraft) -> Floats:
    return np.interp(draft.turns, (0, 2 * np.pi), (0, 60 / RPM))


def _design(run: SolvedCycle, draft: LinkageDraft, path: WantedPath, target: PathTarget) -> Design:
    missed = target_miss(run.motion, "P", [target])
    wanted = path.centre + path.size * path.places
    in_order = per_cent(run.mechanism.at(_times(draft)).path("P") - wanted, wanted)
    faults = ["it meets the points out of order"] * (in_order > 1.5 * missed + SLACK)
    faults += ["it strays between the points"] * bool(draft.stray > 2 * missed + SLACK)
    faults += ["it hardly follows the path"] * (missed > UNLIKE)
    faults += [TOO_LOW] * (run.lowest("P") < target.floor)
    design = run.design(draft.layout.kind, missed, target.limits, path.size, faults)
    # Only now, since a long path would take as long to check as the mechanism takes to run.
    return replace(design, document=structs.replace(design.document, targets=(target,)))
