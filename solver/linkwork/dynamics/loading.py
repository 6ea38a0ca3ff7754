"""Whether a linkage has mass or is pushed, and the multibody that such forces act on."""

from linkwork.dynamics.contacts import rubs
from linkwork.dynamics.elements.motors import torque_motors
from linkwork.model.linkage import Linkage
from linkwork.model.mass import has_mass, mass_properties
from linkwork.multibody.compiler import compile_multibody
from linkwork.multibody.draft import Merge
from linkwork.multibody.system import Multibody


def is_loaded(document: Linkage) -> bool:
    """Whether anything has mass or is pushed."""
    pushed = document.springs or document.torsion_springs or document.loads
    return bool(pushed or torque_motors(document)) or has_mass(document)


def keeps_account(document: Linkage) -> bool:
    """Whether it has friction, stops that bounce, or a load or motor that follows a table."""
    bounces = document.stops or any(each.restitution is not None for each in document.sliders)
    varies = torque_motors(document) or any(load.scale for load in document.loads)
    return bool(rubs(document) or bounces or varies)


def compile_loaded(source: Multibody, merge: Merge = Merge.RIGID) -> Multibody:
    """Another multibody of the same linkage, with a node for every centre of mass and angle."""
    document = source.document
    centres = ((name, mass_properties(document, name).centre) for name in document.links)
    return compile_multibody(document, merge, angles=True, carry=centres, braces=source.braces)
