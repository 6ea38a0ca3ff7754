"""The vibration document: masses that move vertically, joined by springs and dampers. All SI."""

from collections.abc import Iterator

from linkwork import limits
from linkwork.model.base import XY, Finding, Name, Named, NonNegative, Part, Positive, Record, Whole
from linkwork.model.measures import formula_faults, name_faults
from linkwork.model.parameters import Goal, Parameter
from linkwork.model.road import Road

GROUND, ROAD = "ground", "road"
SUPPORTS = (GROUND, ROAD)


class Mass(Record, frozen=True):
    """A mass in kg, with its displacement and velocity at time zero. Zero is a massless junction.

    `at` is where it is drawn, and changes no result. Without it the drawing is laid out for you.
    """

    mass: NonNegative
    displacement: float = 0.0
    velocity: float = 0.0
    at: XY | None = None


class Suspension(Named, frozen=True):
    """A spring (N/m) and a damper (N·s/m) side by side, between masses, the ground or the road.

    A `tyre` stands on the road or the ground, carries its share of the weight, and cannot pull.
    """

    between: tuple[Name, Name]
    stiffness: NonNegative
    damping: NonNegative = 0.0
    tyre: bool = False


class Pulse(Named, frozen=True, tag_field="type", tag="pulse"):
    """An upward force of `value` N on a mass, for `duration` seconds from `start`."""

    on: Name
    value: float
    duration: Positive
    start: NonNegative = 0.0


class Harmonic(Named, frozen=True, tag_field="type", tag="harmonic"):
    """An upward force of `value` sin(2π `hz` t) N on a mass."""

    on: Name
    value: float
    hz: Positive


Force = Pulse | Harmonic


class Vibration(Whole, frozen=True, tag_field="kind", tag="vibration"):
    """A network of masses and springs that travels along a road at `speed` m/s.

    `wheel_diameter` gives the speeds at which unbalance excites the modes, and `duration` is how
    long a run lasts unless another length is asked for.
    """

    title: str = ""
    description: str = ""
    masses: dict[Name, Mass] = {}
    springs: tuple[Suspension, ...] = ()
    forces: tuple[Force, ...] = ()
    road: Road | None = None
    speed: NonNegative = 0.0
    wheel_diameter: Positive | None = None
    duration: Positive | None = None
    parameters: dict[Name, Parameter] = {}
    measures: dict[Name, str] = {}
    goal: Goal | None = None

    format_2_keys = ("parameters", "measures", "goal")

    @property
    def touches_road(self) -> bool:
        """Whether a spring stands on the road."""
        return any(ROAD in spring.between for spring in self.springs)

    @property
    def rides(self) -> bool:
        """Whether it travels along a road that it touches."""
        return bool(self.road and self.speed) and self.touches_road

    def faults(self) -> Iterator[Finding]:
        """What makes the document unreadable, such as a name that it does not define."""
        yield from name_faults(self)
        yield from formula_faults(self)
        most = {"masses": limits.MASSES, "springs": limits.SPRINGS}
        for kind, limit in most.items():
            if len(getattr(self, kind)) > limit:
                yield Finding(f"there are more {kind} than the limit of {limit:,}", "use fewer")
        for name in SUPPORTS:
            if name in self.masses:
                problem = f"a mass is named {name!r}, which stands for the {name}"
                yield Finding(problem, "rename it", (Part("masses", name),))
        for index, spring in enumerate(self.springs):
            yield from self._spring_faults(Part("springs", index), spring)
        for index, force in enumerate(self.forces):
            if force.on not in self.masses:
                yield _unknown(Part("forces", index), force.on)

    def _spring_faults(self, part: Part, spring: Suspension) -> Iterator[Finding]:
        masses = [end for end in spring.between if end not in SUPPORTS]
        yield from (_unknown(part, end) for end in masses if end not in self.masses)
        if not masses:
            yield Finding(f"{part} holds no mass", "put a mass at one end", (part,))
        elif spring.between[0] == spring.between[1]:
            yield Finding(f"{part} joins {masses[0]!r} to itself", "change one end", (part,))
        elif spring.tyre and len(masses) == 2:
            remedy = "join it to the road or the ground, or make it a plain spring"
            yield Finding(f"{part} is a tyre between two masses", remedy, (part,))
        elif spring.tyre and not spring.stiffness:
            remedy = "give it a stiffness, or make it a plain damper"
            yield Finding(f"{part} is a tyre that can carry no weight", remedy, (part,))


def _unknown(part: Part, name: str) -> Finding:
    return Finding(f"{part} names the unknown mass {name!r}", "correct the name", (part,))
