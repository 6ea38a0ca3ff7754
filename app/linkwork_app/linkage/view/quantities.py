"""Everything that can be plotted, each as named curves over a run's samples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from linkwork.arrays import Complexes, Floats
from linkwork.errors import LinkworkError
from linkwork.kinematics import measures
from linkwork.model.base import Part
from linkwork.model.linkage import METRES, Linkage
from linkwork.model.parts.motors import Rotary
from linkwork.model.plots import Measure, Quantity
from linkwork_app.linkage.view.run import Run

DIRECTION = "direction"
STEADY = 1e-6  # of the change in the other component

Curves = dict[str, Floats]


@dataclass(frozen=True)
class Reading:
    """All the curves of a quantity. The `usual` ones, or else all, are plotted unless told."""

    unit: str
    curves: Curves
    usual: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Gauge:
    """How a measure is read.

    A `bounded` one stays finite at a lock, and a `loaded` one needs masses, springs or loads.
    """

    title: str
    read: Callable[[Run, Quantity], Reading]
    bounded: bool = False
    loaded: bool = False


def name_of(document: Linkage, part: Part) -> str:
    """A part's name. An input takes that of its link or of its ends."""
    if part.kind != "inputs":
        return link_name(str(part.key)) if part.kind == "links" else str(part.key)
    drive = document.inputs[int(part.key)]
    if isinstance(drive, Rotary):
        return f"motor on {link_name(drive.link)}"
    return "actuator {}–{}".format(*drive.between)


def link_name(link: str) -> str:
    """A link's name in a label, where a bare number would read as an amount."""
    return f"link {link}" if link.isdigit() else link


def parts_of(document: Linkage, kinds: tuple[str, ...]) -> list[Part]:
    return [part for part, _ in document.parts() if part.kind in kinds]


def whole(run: Run, quantity: Quantity) -> Reading:
    """Every curve of a quantity."""
    if not run.moves:
        raise LinkworkError("Nothing moves yet." if run.progress is None else "Solving…")
    return MEASURES[quantity.measure].read(run, quantity)


def read(run: Run, quantity: Quantity) -> Reading:
    """The curves that a quantity asks for."""
    every = whole(run, quantity)
    names = [quantity.curve] if quantity.curve in every.curves else every.usual or every.curves
    hidden = run.near_limits & (not MEASURES[quantity.measure].bounded)
    curves = {name: np.where(hidden, np.nan, every.curves[name]) for name in names}
    return Reading("°" if quantity.curve == DIRECTION else every.unit, curves, note=every.note)


def _vector(unit: str, vectors: Complexes) -> Reading:
    """A component that stays the same, as across a slot, would only flatten the other's curve."""
    known = np.isfinite(vectors)
    change = vectors[known] - vectors[known][:1]
    x, y = (np.abs(part).max(initial=0.0) for part in (change.real, change.imag))
    usual = ("x",) if y < STEADY * x else ("y",) if x < STEADY * y else ("x", "y")
    bearing = np.full(len(vectors), np.nan)
    bearing[known] = np.degrees(np.unwrap(np.angle(vectors[known])))
    curves = {"x": vectors.real, "y": vectors.imag, "magnitude": np.abs(vectors)}
    return Reading(unit, {**curves, DIRECTION: bearing}, usual)


def _part(quantity: Quantity) -> Part:
    assert quantity.part is not None
    return quantity.part


def _linear(order: int, run: Run, quantity: Quantity) -> Reading:
    motion = run.motion
    measured = (motion.position, motion.velocity, motion.acceleration)[order]
    x, y = measured(_part(quantity), quantity.frame).T
    return _vector(motion.document.units + ("", "/s", "/s²")[order], x + 1j * y)


def _angular(order: int, run: Run, quantity: Quantity) -> Reading:
    motion = run.motion
    values = (motion.angle, motion.omega, motion.alpha)[order](_part(quantity), quantity.frame)
    name, unit = (("θ", "°"), ("ω", "rad/s"), ("α", "rad/s²"))[order]
    return Reading(unit, {name: values if order else np.degrees(values)})


def _turns(run: Run, quantity: Quantity) -> tuple[int, bool]:
    """An input's index, and whether it is a motor."""
    index = int(_part(quantity).key)
    return index, isinstance(run.motion.document.inputs[index], Rotary)


def _travel(run: Run, quantity: Quantity) -> Reading:
    index, turns = _turns(run, quantity)
    unit = "°" if turns else run.motion.document.units
    return Reading(unit, {"travel": run.motion.input_values(index)})


def _effort(run: Run, quantity: Quantity) -> Reading:
    index, turns = _turns(run, quantity)
    name, unit = ("torque", "N·m") if turns else ("force", "N")
    return _determined(Reading(unit, {name: run.forces.efforts[index]}))


def _power(run: Run, quantity: Quantity) -> Reading:
    return _determined(Reading("W", {"power": run.forces.power[_turns(run, quantity)[0]]}))


def _reaction(run: Run, quantity: Quantity) -> Reading:
    on = {link: f for (at, link), f in run.forces.reactions.items() if at == _part(quantity).key}
    for index, force in run.forces.slot_reactions.items():
        slider = run.motion.document.sliders[index]
        if slider.point == _part(quantity).key:
            on["the pin, from slot {}–{}".format(*slider.along)] = force
    if not on:
        raise LinkworkError(f"No link is joined at {_part(quantity).key}.")
    curves = {f"on {link}": np.abs(force) for link, force in on.items()}
    usual = tuple(curves)
    for link, force in on.items():
        curves |= {f"x on {link}": force.real, f"y on {link}": force.imag}
    return _determined(Reading("N", curves, usual))


def _determined(reading: Reading) -> Reading:
    if any(np.isnan(values).all() for values in reading.curves.values()):
        note = "Undetermined: redundant parts can share this load in any proportion."
        return Reading(reading.unit, reading.curves, reading.usual, note)
    return reading


def _shaking(run: Run, _: Quantity) -> Reading:
    return _vector("N", run.forces.shaking)


def _energy(run: Run, _: Quantity) -> Reading:
    stored = run.forces.energy
    curves = {"kinetic": stored.kinetic, "potential": stored.potential, "total": stored.total}
    return Reading("J", curves)


def _transmission(run: Run, _: Quantity) -> Reading:
    angles = measures.transmission_angles(run.mechanism, run.motion)
    if not angles:
        raise LinkworkError("Only a dyad has a transmission angle.")
    return Reading("°", {f"at {name}": np.degrees(angle) for name, angle in angles.items()})


def _advantage(run: Run, quantity: Quantity) -> Reading:
    document, output = run.motion.document, _part(quantity)
    if not document.inputs:
        raise LinkworkError("Add a motor or an actuator first.")
    index = int(quantity.frame.key) if quantity.frame else 0
    ratio = measures.mechanical_advantage(run.motion, index, output)
    gives = "N·m" if output.kind == "links" else "N"
    takes = "N·m" if isinstance(document.inputs[index], Rotary) else "N"
    metres = METRES[document.units]
    ratio = ratio * (metres if takes == "N" else 1) / (metres if gives == "N" else 1)
    # It has a pole wherever the output turns back, which would flatten the rest of the curve.
    finite = np.abs(ratio[np.isfinite(ratio)])
    ratio = np.where(np.abs(ratio) <= 8 * np.median(finite if finite.size else 0), ratio, np.nan)
    note = "Unbounded where the output stops." if np.isnan(ratio).any() else ""
    return Reading("" if gives == takes else f"{gives} per {takes}", {"ratio": ratio}, note=note)


MEASURES: dict[Measure, Gauge] = {
    "time": Gauge("Time", lambda run, _: Reading("s", {"time": run.motion.times}), bounded=True),
    "position": Gauge("Position", partial(_linear, 0), bounded=True),
    "velocity": Gauge("Velocity", partial(_linear, 1)),
    "acceleration": Gauge("Acceleration", partial(_linear, 2)),
    "angle": Gauge("Angle", partial(_angular, 0), bounded=True),
    "omega": Gauge("Angular velocity", partial(_angular, 1)),
    "alpha": Gauge("Angular acceleration", partial(_angular, 2)),
    "travel": Gauge("Travel", _travel, bounded=True),
    "advantage": Gauge("Mechanical advantage", _advantage),
    "transmission": Gauge("Transmission angle", _transmission, bounded=True),
    "effort": Gauge("Effort", _effort, loaded=True),
    "power": Gauge("Power", _power, loaded=True),
    "reaction": Gauge("Joint reaction", _reaction, loaded=True),
    "shaking": Gauge("Shaking force", _shaking, loaded=True),
    "energy": Gauge("Energy", _energy, loaded=True),
}
