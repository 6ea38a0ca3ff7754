"""What is said of a linkage that travels along a road."""

from typing import TYPE_CHECKING

from linkwork.errors import LinkworkError
from linkwork.mechanism import Mechanism
from linkwork.model.base import Part
from linkwork.model.formulas.syntax import quoted
from linkwork.model.linkage import Linkage
from linkwork.model.mass import mass_properties
from linkwork.multibody.joints.road import road_springs
from linkwork_app.editing.waiting import promptly
from linkwork_app.linkage.view.options import ViewOptions

if TYPE_CHECKING:
    from linkwork.vibration.comfort import Comfort

PATIENCE = 0.2  # seconds for which the other results wait
PENDING = "Following the whole ride, which can take minutes on a random road…"
STOPPED = "Stopped before the end of the ride. Open this tab again to start afresh."


def prompt_comfort(mechanism: Mechanism, options: ViewOptions) -> "Comfort | str":
    """That of `comfort_of`, or PENDING if it is slow."""
    found = promptly(lambda: comfort_of(mechanism, options), PATIENCE)
    return PENDING if found is None else found


def comfort_of(mechanism: Mechanism, options: ViewOptions) -> "Comfort | str":
    """Or else the reason why there is none, which is empty if it does not ride."""
    try:
        riding = mechanism.is_free and mechanism.document.rides
        return mechanism.comfort(options.weighting) if riding else ""
    except LinkworkError as error:
        return str(error)


def seats(document: Linkage) -> list[str]:
    """The points that can move: first the nearest to the centre of the heaviest part."""
    loose = [name for name, point in document.points.items() if not point.anchor]
    parts = [mass_properties(document, name)[:2] for name in document.links]
    parts += [(document.points[name].mass, document.at(name)) for name in loose]
    _, centre = max(parts, key=lambda part: part[0], default=(0.0, 0j))
    return sorted(loose, key=lambda name: abs(document.at(name) - centre))


def tyre_measures(document: Linkage) -> dict[str, str]:
    """The formulas of each tyre's extreme loads, by name."""
    tyres = road_springs(document) if document.rides else []
    return {
        f"{word} load on {name}": f"{function}({quoted(name)}.force)"
        for name in (document.name_of(Part("springs", index)) for index in tyres)
        for word, function in (("Least", "min"), ("Greatest", "max"))
    }
