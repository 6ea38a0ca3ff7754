"""Whether a linkage has mass or is pushed, and the multibody that such forces act on."""

from linkwork.model.linkage import Linkage
from linkwork.model.mass import has_mass, mass_properties
from linkwork.multibody.compiler import compile_multibody
from linkwork.multibody.draft import Merge
from linkwork.multibody.system import Multibody


def is_loaded(document: Linkage) -> bool:
    """Whether anything has mass or is pushed."""
    pushed = document.springs or document.torsion_springs or document.loads
    return bool(pushed) or has_mass(document)


def compile_loaded(source: Multibody, merge: Merge = Merge.RIGID) -> Multibody:
    """Another multibody of the same linkage, with a node for every centre of mass and angle."""
    document = source.document
    centres = ((name, mass_properties(document, name).centre) for name in document.links)
    return compile_multibody(document, merge, angles=True, carry=centres, braces=source.braces)
