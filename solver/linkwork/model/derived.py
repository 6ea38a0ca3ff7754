"""Numbers that a file holds only in another form, such as a gas strut's force in its table."""

import cmath
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from linkwork.errors import LinkworkError
from linkwork.model.base import XY
from linkwork.model.parts.springs import bump_stop, bump_stop_of, strut_of, strut_table, two_rates
from linkwork.model.tables import Rows, rescaled

G = 9.80665  # m/s²


class Form(NamedTuple):
    """Some `keys` of a part or a place, which stand for what it holds at a `path`.

    `read` gives their numbers, or None if what is held has not this form. `write` is given what is
    held and new numbers. Those that are `positive` must stay so, or the others would be lost.
    """

    keys: tuple[str, ...]
    path: tuple[str, ...]
    read: Callable[[Any], tuple[float, ...] | None]
    write: Callable[..., Any]
    positive: tuple[str, ...] = ()

    def changed(self, held: Any, key: str, value: float) -> Any:
        """What is to be held, for another value of one key."""
        if value <= 0 and key in self.positive:
            raise LinkworkError(f"The {key.replace('_', ' ')} is {value:g}: it must be above zero.")
        numbers = dict(zip(self.keys, self.read(held) or (), strict=True)) | {key: value}
        new = self.write(held, *numbers.values())
        if not self.read(new):
            raise LinkworkError(f"The {key.replace('_', ' ')} cannot be {value:g}.")
        return new


def _polar(pair: XY | float) -> tuple[float, float] | None:
    if not isinstance(pair, tuple):
        return None
    return math.hypot(*pair), math.degrees(math.atan2(pair[1], pair[0]))


def _cartesian(_: XY, size: float, degrees: float) -> tuple[float, ...]:
    new = cmath.rect(size, math.radians(degrees))
    return tuple(0.0 if abs(each) < 1e-15 * size else each for each in (new.real, new.imag))


def _rates(table: Rows) -> tuple[float, float] | None:
    rates = table[-1][1], 0.0 - table[0][1]
    return rates if table == two_rates(*rates) else None


def _onset(table: Rows) -> tuple[float] | None:
    return (table[0][0],) if len(table) == 2 and table[0][0] == table[1][0] else None


def _peak(record: Rows) -> tuple[float] | None:
    peak = max(abs(value) for _, value in record)
    return (peak / G,) if peak else None


POLAR = Form(("r", "theta"), (), _polar, _cartesian, ("r",))
FORCE = Form(("size", "direction"), ("value",), _polar, _cartesian, ("size",))
RATES = Form(("bump", "rebound"), ("damping_table",), _rates, lambda _, *to: two_rates(*to))
STRUT = Form(
    ("force", "stroke"),
    ("force_table",),
    strut_of,
    lambda _, *to: strut_table(*to),
    ("force", "stroke"),
)
STOP = Form(
    ("rate", "gap", "stop_rate"),
    ("force_table",),
    bump_stop_of,
    lambda _, *to: bump_stop(*to),
    ("gap",),
)
ONSET = Form(
    ("onset",), ("scale", "table"), _onset, lambda rows, to: tuple((to, y) for _, y in rows)
)
PEAK = Form(
    ("peak_g",),
    ("accelerations",),
    _peak,
    lambda rows, to: rescaled(rows, y=to * G / max(abs(value) for _, value in rows)),
    ("peak_g",),
)
FORMS = {key: form for form in (POLAR, FORCE, RATES, STRUT, STOP, ONSET, PEAK) for key in form.keys}
