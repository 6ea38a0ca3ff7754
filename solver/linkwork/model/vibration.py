"""The vibration document: masses that move one way, joined by springs and dampers. All SI."""

from collections.abc import Iterator
from typing import ClassVar, Literal, NamedTuple

from linkwork import limits
from linkwork.model.base import (
    XY,
    Finding,
    Name,
    Named,
    NonNegative,
    Part,
    Positive,
    Record,
    Whole,
)
from linkwork.model.formulas.measures import formula_faults
from linkwork.model.intent import Goal, Parameter
from linkwork.model.road import Road
from linkwork.model.tables import Rows, table_faults

GROUND, ROAD = "ground", "road"
SUPPORTS = (GROUND, ROAD)

Direction = Literal["vertical", "horizontal", "torsional"]


class Terms(NamedTuple):
    """What a model's columns are called, and its units."""

    motion: tuple[str, str, str]
    travel: str
    force: str
    length_unit: str
    force_unit: str
    mass_unit: str
    stiffness_unit: str
    damping_unit: str

    @property
    def motion_units(self) -> tuple[str, str, str]:
        return self.length_unit, f"{self.length_unit}/s", f"{self.length_unit}/s²"


SLIDING = Terms(("y", "vy", "ay"), "travel", "force", "m", "N", "kg", "N/m", "N·s/m")
TURNING = Terms(
    ("angle", "omega", "alpha"), "twist", "torque", "rad", "N·m", "kg·m²", "N·m/rad", "N·m·s/rad"
)


class Mass(Record, frozen=True):
    """A mass in kg, with its displacement and velocity at time zero. Zero is a massless junction.

    With an `inertia` in kg·m² it also pitches. `at` is where it is drawn, and changes no result.
    Without it the drawing is laid out for you.
    """

    mass: NonNegative
    displacement: float = 0.0
    velocity: float = 0.0
    at: XY | None = None
    inertia: Positive | None = None

    format_2_keys = ("inertia",)


class Spot(Record, frozen=True):
    """A named point, such as a seat, `offset` metres ahead of a mass's centre."""

    on: Name
    offset: float = 0.0


class Suspension(Named, frozen=True):
    """A spring (N/m) and a damper (N·s/m) side by side, between masses, the ground or the road.

    A `tyre` stands on the road or the ground, carries its share of the weight, and cannot pull.
    Each end acts at its one of the `offsets` ahead of the centre; on the road, that is the wheel's
    place. The tables replace the two rates: they give the push against the squeeze from rest, and
    against the closing speed. `friction` is a Coulomb force.
    """

    between: tuple[Name, Name]
    stiffness: NonNegative = 0.0
    damping: NonNegative = 0.0
    tyre: bool = False
    offsets: XY = (0.0, 0.0)
    force_table: Rows | None = None
    damping_table: Rows | None = None
    friction: NonNegative = 0.0

    format_2_keys = ("offsets", "force_table", "damping_table", "friction")
    always_saved: ClassVar[tuple[str, ...]] = ("stiffness",)  # which format 1 requires

    @property
    def is_linear(self) -> bool:
        """Whether it has no table and no friction."""
        return not (self.force_table or self.damping_table or self.friction)

    @property
    def has_spring(self) -> bool:
        return bool(self.stiffness or self.force_table)

    @property
    def has_damper(self) -> bool:
        return bool(self.damping or self.damping_table)

    def offset_at(self, end: str) -> float:
        return self.offsets[self.between.index(end)]


class Pulse(Named, frozen=True, tag_field="type", tag="pulse"):
    """An upward force of `value` N on a mass or a point, for `duration` seconds from `start`."""

    on: Name
    value: float
    duration: Positive
    start: NonNegative = 0.0


class Harmonic(Named, frozen=True, tag_field="type", tag="harmonic"):
    """An upward force of `value` sin(2π `hz` t) N on a mass or a point."""

    on: Name
    value: float
    hz: Positive


class Unbalance(Named, frozen=True, tag_field="type", tag="unbalance"):
    """A rotor with an `unbalance` in kg·m, whose speed rises evenly to `rpm` in `ramp` seconds."""

    on: Name
    unbalance: NonNegative
    rpm: Positive
    ramp: NonNegative = 0.0

    format_2_keys = ("unbalance",)

    @property
    def hz(self) -> float:
        return self.rpm / 60


class Recorded(Named, frozen=True, tag_field="type", tag="recorded"):
    """A force that follows a table of seconds to N, and is zero outside it."""

    on: Name
    values: Rows

    format_2_keys = ("values",)


Force = Pulse | Harmonic | Unbalance | Recorded


class Ground(Record, frozen=True):
    """From rest, the ground follows a table of seconds to m/s², which is zero outside it."""

    accelerations: Rows
    name: str = ""


class Vibration(Whole, frozen=True, tag_field="kind", tag="vibration"):
    """A network of masses and springs that travels along a road at `speed` m/s.

    `wheel_diameter` gives the speeds at which unbalance excites the modes, and `duration` is how
    long a run lasts unless another length is asked for. `modal_damping` is a ratio that is added
    to every mode. In a torsional `direction`, masses are inertias, lengths radians and forces
    torques.
    """

    title: str = ""
    description: str = ""
    direction: Direction | None = None
    masses: dict[Name, Mass] = {}
    points: dict[Name, Spot] = {}
    springs: tuple[Suspension, ...] = ()
    forces: tuple[Force, ...] = ()
    road: Road | None = None
    speed: NonNegative = 0.0
    ground: Ground | None = None
    modal_damping: NonNegative = 0.0
    wheel_diameter: Positive | None = None
    duration: Positive | None = None
    parameters: dict[Name, Parameter] = {}
    measures: dict[Name, str] = {}
    goal: Goal | None = None

    format_2_keys = (
        *("parameters", "measures", "goal"),
        *("direction", "points", "ground", "modal_damping"),
    )

    @property
    def touches_road(self) -> bool:
        """Whether a spring stands on the road."""
        return any(ROAD in spring.between for spring in self.springs)

    @property
    def rides(self) -> bool:
        """Whether it travels along a road that it touches."""
        return bool(self.road and self.speed) and self.touches_road

    @property
    def moves(self) -> Direction:
        """Its `direction`. With none, it sways if the ground shakes and it can be a building."""
        sways = self.ground and not any(self._vertical_parts())
        return self.direction or ("horizontal" if sways else "vertical")

    @property
    def terms(self) -> Terms:
        return TURNING if self.direction == "torsional" else SLIDING

    @property
    def lags(self) -> list[float]:
        """How far each wheel is behind the foremost, in ascending metres. There is at least one."""
        places = {spring.offset_at(ROAD) for spring in self.springs if ROAD in spring.between}
        return [max(places) - place for place in sorted(places, reverse=True)] or [0.0]

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of all that moves: the masses, the pitches and the points."""
        pitches = (pitch_of(name) for name, mass in self.masses.items() if mass.inertia)
        return *self.masses, *pitches, *self.points

    def carrier(self, name: str) -> str:
        """The mass that a point is on, or the mass itself."""
        return self.points[name].on if name in self.points else name

    def faults(self) -> Iterator[Finding]:
        """What makes the document unreadable, such as a name that it does not define."""
        yield from self.name_faults()
        yield from formula_faults(self)
        pitches = sum(mass.inertia is not None for mass in self.masses.values())
        for kind, count, limit in (
            (
                "masses and pitches" if pitches else "masses",
                len(self.masses) + pitches,
                limits.MASSES,
            ),
            ("points", len(self.points), limits.MASSES),
            ("springs", len(self.springs), limits.SPRINGS),
        ):
            if count > limit:
                yield Finding(f"there are more {kind} than the limit of {limit:,}", "use fewer")
        yield from self._naming_faults()
        for index, spring in enumerate(self.springs):
            yield from self._spring_faults(Part("springs", index), spring)
        for index, force in enumerate(self.forces):
            part = Part("forces", index)
            if force.on not in self.masses and force.on not in self.points:
                yield _unknown(part, force.on)
            elif isinstance(force, Recorded):
                yield from _record_faults(force.values, f"{part}'s table", part)
            elif isinstance(force, Unbalance) and self.direction == "torsional":
                yield Finding(f"{part} is an unbalance, which twists nothing", "delete it", (part,))
        if self.ground:
            yield from _record_faults(self.ground.accelerations, "the ground's record")
        for part, what in self._vertical_parts() if self.moves != "vertical" else ():
            remedy = f"change that, or make the model vertical instead of {self.moves}"
            yield Finding(f"{part} {what}", remedy, (part,))

    def _vertical_parts(self) -> Iterator[tuple[Part, str]]:
        for name, mass in self.masses.items():
            if mass.inertia:
                yield Part("masses", name), "pitches"
        for name in self.points:
            yield Part("points", name), "is a place along a body"
        for index, spring in enumerate(self.springs):
            if spring.tyre or ROAD in spring.between:
                yield Part("springs", index), "is a tyre" if spring.tyre else "is on the road"

    def _naming_faults(self) -> Iterator[Finding]:
        taken = {name: f"the {name}" for name in SUPPORTS}
        taken |= {pitch_of(n): f"the pitch of {n}" for n, m in self.masses.items() if m.inertia}
        for kind, noun in (("masses", "mass"), ("points", "point")):
            for name in getattr(self, kind):
                if name in taken:
                    problem = f"a {noun} is named {name!r}, which stands for {taken[name]}"
                    yield Finding(problem, "rename it", (Part(kind, name),))
                taken[name] = f"a {noun}"
        for name, spot in self.points.items():
            if spot.on not in self.masses:
                yield _unknown(Part("points", name), spot.on)
        for name, mass in self.masses.items():
            if mass.inertia and not mass.mass:
                problem = f"{name} pitches, but has no mass"
                yield Finding(problem, "give it one, or no inertia", (Part("masses", name),))

    def _spring_faults(self, part: Part, spring: Suspension) -> Iterator[Finding]:
        masses = [end for end in spring.between if end not in SUPPORTS]
        yield from (_unknown(part, end) for end in masses if end not in self.masses)
        for key, rate in (("force_table", "stiffness"), ("damping_table", "damping")):
            yield from table_faults(getattr(spring, key), f"{part}'s {key}", part)
            if getattr(spring, key) and getattr(spring, rate):
                yield Finding(f"{part} has both a {rate} and a {key}", "keep one", (part,))
        if not masses:
            yield Finding(f"{part} holds no mass", "put a mass at one end", (part,))
        elif spring.between[0] == spring.between[1]:
            yield Finding(f"{part} joins {masses[0]!r} to itself", "change one end", (part,))
        elif spring.tyre and len(masses) == 2:
            remedy = "join it to the road or the ground, or make it a plain spring"
            yield Finding(f"{part} is a tyre between two masses", remedy, (part,))
        elif spring.tyre and not spring.has_spring:
            remedy = "give it a stiffness, or make it a plain damper"
            yield Finding(f"{part} is a tyre that can carry no weight", remedy, (part,))
        elif spring.tyre and spring.friction:
            remedy = "remove the friction, or make it a plain spring"
            yield Finding(f"{part} is a tyre with friction", remedy, (part,))


def pitch_of(mass: str) -> str:
    """The name of a body's angle, as a column and as a part of a mode's shape."""
    return f"{mass}.pitch"


def _record_faults(rows: Rows, name: str, *parts: Part) -> Iterator[Finding]:
    yield from table_faults(rows, name, *parts)
    if rows and rows[0][0] < 0:
        yield Finding(f"{name} begins before time zero", "start it at zero or later", parts)


def _unknown(part: Part, name: str) -> Finding:
    return Finding(f"{part} names the unknown mass {name!r}", "correct the name", (part,))
