"""Planar linkages and vibration. This package never imports Qt."""

from linkwork.analysis.catalogue import peaks, quantities
from linkwork.errors import LinkworkError
from linkwork.formats.files import load, save
from linkwork.kinematics.figures.exact import make_exact
from linkwork.kinematics.topology import Topology
from linkwork.mechanism import Mechanism
from linkwork.model.background import Background
from linkwork.model.base import Part
from linkwork.model.linkage import Linkage
from linkwork.model.parts.actuators import Actuator
from linkwork.model.parts.gears import Gear
from linkwork.model.parts.links import Link, Stock
from linkwork.model.parts.loads import Force, Torque
from linkwork.model.parts.markers import Marker
from linkwork.model.parts.motors import Rotary
from linkwork.model.parts.points import Point
from linkwork.model.parts.sketches import Sketch
from linkwork.model.parts.sliders import Slider
from linkwork.model.parts.spins import Spin
from linkwork.model.parts.springs import Spring
from linkwork.model.parts.torsion_springs import TorsionSpring

__all__ = [
    "Actuator",
    "Background",
    "Force",
    "Gear",
    "Link",
    "Linkage",
    "LinkworkError",
    "Marker",
    "Mechanism",
    "Part",
    "Point",
    "Rotary",
    "Sketch",
    "Slider",
    "Spin",
    "Spring",
    "Stock",
    "Topology",
    "Torque",
    "TorsionSpring",
    "load",
    "make_exact",
    "peaks",
    "quantities",
    "save",
]
