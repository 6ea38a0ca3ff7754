"""A result as named series, and as a table of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from linkwork.arrays import Complexes, Floats

# Each header ends with its unit in brackets, as in "C.x [mm]". NaN is a value that does not exist.
Table = Mapping[str, Floats | Sequence[float] | Sequence[str]]


@dataclass(eq=False)
class Series:
    """One quantity at each time of a run, worked out when it is first asked for.

    `name` is its column's, as "C.vx", and `curve` what a plot of its measure calls it, as "x".
    """

    name: str
    unit: str
    read: Callable[[], Floats]
    curve: str = ""

    @cached_property
    def values(self) -> Floats:
        return self.read()

    @property
    def header(self) -> str:
        return header(self.name, self.unit)


def header(name: str, unit: str) -> str:
    return f"{name} [{unit}]" if unit else name


def components(stem: str, unit: str, read: Callable[[], Complexes], of: str = "") -> list[Series]:
    """A vector x + iy as two series: "C.v" gives "C.vx" and "C.vy". `of` ends each `curve`."""
    return [
        Series(f"{stem}x", unit, lambda: read().real, f"x {of}".strip()),
        Series(f"{stem}y", unit, lambda: read().imag, f"y {of}".strip()),
    ]


def tabulate(series: Iterable[Series]) -> dict[str, Floats]:
    return {each.header: each.values for each in series}
