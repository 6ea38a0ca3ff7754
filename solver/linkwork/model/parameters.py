"""Named values of a design, and what it is to achieve. Neither changes any mechanics."""

from collections.abc import Callable, Container, Iterator, Mapping
from typing import Annotated, Any, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from linkwork.errors import LinkworkError
from linkwork.geometry.transforms import Transform
from linkwork.model.base import Finding, NonNegative, Part, Record, Whole
from linkwork.model.targets import (
    Target,
    described,
    is_length,
    parts_at,
    retargeted,
    unit_at,
    value_at,
)

W = TypeVar("W", bound=Whole)
Steps = Annotated[tuple[str | int, ...], Meta(min_length=1)]  # a target, as it is stored

# What only draws or describes a design cannot be one of its values.
NO_TARGETS = ("parameters", "plots", "background", "targets")


class Parameter(Record, frozen=True):
    """One value that several targets share. It is read from the first, in that one's unit.

    The optimiser moves it from `min` to `max`, unless it is `fixed`. It is made to ± `tolerance`.
    """

    sets: Annotated[tuple[Steps, ...], Meta(min_length=1)]
    min: float | None = None
    max: float | None = None
    tolerance: NonNegative = 0.0
    fixed: bool = False

    def carried(self, old: float, new: float, factor: float) -> "Parameter":
        """With bounds that go along with its value, and lie `factor` times as far from it."""
        ends = [
            None if end is None else float(f"{new + (end - old) * factor:.12g}")
            for end in (self.min, self.max)
        ]
        low, high = ends if factor > 0 else ends[::-1]
        tolerance = float(f"{self.tolerance * abs(factor):.12g}")
        return replace(self, min=low, max=high, tolerance=tolerance)


class Goal(Record, frozen=True):
    """A formula to make least or greatest, and comparisons that must hold. Either may be absent."""

    minimise: str | None = None
    maximise: str | None = None
    subject_to: tuple[str, ...] = ()

    @property
    def aim(self) -> str | None:
        """The formula to make least or greatest."""
        return self.minimise or self.maximise

    @property
    def formulas(self) -> tuple[str, ...]:
        return (self.aim, *self.subject_to) if self.aim else self.subject_to

    def rewritten(self, rewrite: Callable[[str], str | None]) -> "Goal | None":
        """With each formula as `rewrite` gives it, or dropped. None if that leaves nothing."""
        least, most = (each and rewrite(each) for each in (self.minimise, self.maximise))
        goal = Goal(least, most, tuple(filter(None, map(rewrite, self.subject_to))))
        return goal if goal.formulas else None


def parameters_of(document: Any) -> dict[str, Parameter]:
    return document.parameters  # type: ignore[no-any-return]


def parameter(document: Whole, name: str) -> Parameter:
    """The parameter of that name, which must exist."""
    known = parameters_of(document)
    if not isinstance(name, str) or name not in known:
        remedy = f"choose from {', '.join(known)}" if known else "this document has none"
        raise LinkworkError(f"There is no parameter called {name!r}: {remedy}.")
    return known[name]


def value_of(document: Whole, name: str) -> float:
    """A parameter's value."""
    return float(value_at(document, parameter(document, name).sets[0]))


def unit_of(document: Whole, name: str) -> str:
    """A parameter's unit, as columns write it."""
    return unit_at(document, parameter(document, name).sets[0])


def identity(target: Target) -> object:
    """Equal for two targets that stand for one value."""
    return frozenset(target[1:]) if target[0] == "length" else tuple(target)


def misfit(document: Whole, target: Target) -> str:
    """Why no parameter can set a target, if none can."""
    try:
        value = value_at(document, target)
    except LinkworkError as error:
        return str(error).partition(":")[0].removesuffix(".")
    if target[0] == "length" and target[1] == target[2]:
        return "A length needs two points"
    whole = target[-1] in ("branch", "seed", "geneva", "turned") or "teeth" in target[2:]
    drawing = target[0] in NO_TARGETS or (target[0] == "masses" and "at" in target[2:])
    if whole or drawing or type(value) not in (int, float):
        return f"There is no number to vary at {described(target)}"
    return ""


def design_faults(document: Any) -> Iterator[Finding]:
    """What is wrong with a document's parameters, or with the form of its goal."""
    owners: dict[object, str] = {}
    for name, each in parameters_of(document).items():
        for target in each.sets:
            if cause := misfit(document, target):
                problem = f"in parameter {name}, {cause[0].lower()}{cause[1:]}"
                yield Finding(problem, "correct what it sets")
            elif owners.setdefault(identity(target), name) != name:
                problem = f"{owners[identity(target)]} and {name} both set {described(target)}"
                yield Finding(problem, "keep it in one parameter")
        if each.min is not None and each.max is not None and each.min > each.max:
            yield Finding(f"the min of parameter {name} is above its max", "swap them")
    if document.goal and document.goal.minimise and document.goal.maximise:
        yield Finding("the goal has both minimise and maximise", "make one of them a condition")


def following(document: W, handles: Mapping[Part, Part], kept: Container[Part] | None = None) -> W:
    """A document whose parameters name parts by their new handles, and only the parts `kept`."""

    def followed(target: Target) -> tuple[str | int, ...] | None:
        stays = kept is None or all(part in kept for part in parts_at(target))
        return retargeted(target, handles) if stays else None

    return _with_targets(document, followed)


def bounds_carried(
    before: W, after: W, transform: Transform, moved: Container[Part] | None = None
) -> W:
    """`after`, with the bounds and tolerances on the parts that were `moved` transformed too."""

    def carried(name: str, each: Parameter) -> Parameter:
        target = each.sets[0]
        if moved is not None and not all(part in moved for part in parts_at(target)):
            return each
        old, new = value_of(before, name), value_of(after, name)
        sense: float = transform.sense if target[0] == "turn" else old * new
        if target[-2:-1] in (("at",), ("centre",)):
            axis = 1j ** int(target[-1])
            sense = ((transform(axis) - transform.shift) / axis).real
        size = transform.scale if is_length(target) else 1.0
        if old and not unit_at(after, target):  # such as a table's, which may be a length
            size = abs(new / old)
        factor = -size if sense < 0 else size
        return each if (new, factor) == (old, 1) else each.carried(old, new, factor)

    parameters = {name: carried(name, each) for name, each in parameters_of(after).items()}
    return replace(after, parameters=parameters) if parameters else after


def without_strays(document: W) -> W:
    """A document whose parameters set only what it still has."""
    return _with_targets(document, lambda at: None if misfit(document, at) else tuple(at))


def _with_targets(document: W, new: Callable[[Target], tuple[str | int, ...] | None]) -> W:
    """A parameter goes with its last target. One that two have come to share stays the first's."""
    parameters, taken = {}, set[object]()
    for name, each in parameters_of(document).items():
        found = {identity(target): target for target in filter(None, map(new, each.sets))}
        if sets := tuple(target for key, target in found.items() if key not in taken):
            parameters[name] = replace(each, sets=sets)
        taken |= found.keys()
    same = parameters == parameters_of(document)
    return document if same else replace(document, parameters=parameters)
