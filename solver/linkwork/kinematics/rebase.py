"""Carrying an edit made in mid-cycle back to the start pose."""

import math

from msgspec.structs import replace

from linkwork.errors import LinkworkError
from linkwork.kinematics.driven import Driven
from linkwork.kinematics.posing import by_hand
from linkwork.kinematics.redraw import redraw
from linkwork.kinematics.refit import placed, places_of, tied_whole
from linkwork.kinematics.scaffold import Places
from linkwork.model.edits.drives import travel
from linkwork.model.edits.placing import moved
from linkwork.model.linkage import Input, Linkage
from linkwork.model.parts.actuators import Actuator


def rebase_to_start(
    document: Linkage, posed: Linkage, edited: Linkage, time: float | None = None
) -> Linkage:
    """`edited`, with its inputs back where `document` has them.

    `posed` is `document` in another pose, `time` seconds into its motion if that is known, and
    `edited` is an edit of `posed`.
    """
    if edited == posed:
        return document
    # Wheels are put back by hand, since the road is no input that can be run backwards.
    lifted = (name for name, point in posed.points.items() if point.road and name in edited.points)
    wheels = {name: edited.at(name) + document.at(name) - posed.at(name) for name in lifted}
    mechanism = Driven(edited)
    if mechanism.structure.free or not mechanism.runs or wheels:
        result = _reassembled(document, posed, edited, wheels)
    else:
        result = _run_back(document, posed, edited, time)
    result = placed(result, places_of(result), mechanism.size, places_of(document))

    phases = {
        (_key(now), now.phase): then.phase
        for then, now in zip(document.inputs, posed.inputs, strict=True)
    }
    winds = {
        (now.link, now.about, now.wound): then.wound
        for then, now in zip(document.torsion_springs, posed.torsion_springs, strict=True)
    }
    return replace(
        result,
        inputs=tuple(
            replace(d, phase=phases.get((_key(d), d.phase), d.phase)) for d in edited.inputs
        ),
        torsion_springs=tuple(
            replace(s, wound=winds.get((s.link, s.about, s.wound), s.wound))
            for s in edited.torsion_springs
        ),
        branch=document.branch,
    )


def _key(drive: Input) -> object:
    return drive.between if isinstance(drive, Actuator) else (drive.link, drive.against)


def _run_back(document: Linkage, posed: Linkage, edited: Linkage, time: float | None) -> Linkage:
    """Run the old inputs backwards, with any new ones held."""
    old = {_key(drive): drive for drive in posed.inputs}
    if time is None:
        travels = {_key(d): travel(document, posed, n) for n, d in enumerate(posed.inputs)}
        amounts = {n: -travels.get(_key(drive), 0.0) for n, drive in enumerate(edited.inputs)}
        longer = {
            index: amount
            if isinstance(edited.inputs[index], Actuator)
            else amount - math.copysign(360, amount) * (abs(amount) > 1e-9)
            for index, amount in amounts.items()
        }
        ways = [(by_hand(edited, each), 1.0) for each in (amounts, longer)]
    else:
        held = by_hand(edited, {}).inputs
        ways = [(replace(edited, inputs=tuple(old.get(_key(d), d) for d in held)), -time)]
    for runner, end in ways:
        motion = Driven(runner).towards(end)
        if abs(motion.times[0] - end) < 1e-7:
            return redraw(edited, motion.values[:, 0], motion.turns(0))
    raise LinkworkError(
        "With this change the mechanism locks on its way back to the start: use this pose as the"
        " start first."
    )


def _turn(before: Linkage, after: Linkage, link: str | None) -> complex:
    first, *others = before.links[link].points if link else [""]
    for other in others:
        if arm := before.at(other) - before.at(first):
            return (after.at(other) - after.at(first)) / arm
    return 1


def _reassembled(document: Linkage, posed: Linkage, edited: Linkage, wheels: Places) -> Linkage:
    """For a drawing that does not run: take each point back, and let the links settle."""
    places, untouched = {**places_of(edited), **wheels}, set()
    for name, point in edited.points.items():
        if point.anchor:
            continue
        links = [link for link in edited.links if name in edited.links[link].points]
        known = [n for link in links for n in edited.links[link].points if n in posed.points]
        if pivot := (name if name in posed.points else next(iter(known), None)):
            turn = next((_turn(posed, document, link) for link in links if link in posed.links), 1)
            places[name] = document.at(pivot) + turn * (edited.at(name) - posed.at(pivot))
            if places[name] == document.at(pivot):
                untouched.add(name)
    for held, hold_inputs in ((untouched, True), (set(), True), (set(), False)):
        scaffold = tied_whole(edited, places, hold_inputs, {}, set())
        scaffold.held |= {scaffold.multibody.node_of[name] for name in held}
        if scaffold.project() and not scaffold.overruns():
            return moved(edited, scaffold.places)
    raise LinkworkError(
        "With this change the links do not meet at the start: use this pose as the start first."
    )
