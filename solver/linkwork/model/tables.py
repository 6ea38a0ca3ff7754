"""Tables of (x, y), ascending in x and straight between rows. A repeated x is a jump."""

from collections.abc import Iterator
from itertools import pairwise

from linkwork import limits
from linkwork.model.base import XY, Finding, Part

Rows = tuple[XY, ...]


def table_faults(rows: Rows | None, name: str, *parts: Part) -> Iterator[Finding]:
    """The first thing wrong with a table, if any. `name` is as "spring 1's force_table"."""
    if rows is None:
        return
    if not 2 <= len(rows) <= limits.TABLE_ROWS:
        problem = f"{name} has {len(rows):,} {'row' if len(rows) == 1 else 'rows'}"
        yield Finding(problem, f"give it from 2 to {limits.TABLE_ROWS:,}", parts)
        return
    for index in range(1, len(rows)):
        before, x = rows[index - 1][0], rows[index][0]
        if x < before:
            problem = f"{name} is out of order, since row {index + 1} has {x:g} after {before:g}"
            yield Finding(problem, "sort its rows by their first number", parts)
            return
        if index > 1 and x == rows[index - 2][0]:
            problem = f"{name} has three rows at {x:g}"
            yield Finding(problem, "keep the two that make the jump", parts)
            return


def rescaled(rows: Rows, x: float = 1.0, y: float = 1.0, shift: float = 0.0) -> Rows:
    """With each column multiplied, and `shift` added to the first. It still ascends."""
    return tuple((a * x + shift, b * y + 0.0) for a, b in (rows if x > 0 else reversed(rows)))


def lap_start(rows: Rows, period: float) -> float:
    """Where a table that repeats begins: at zero, or as near to it as takes in all the rows."""
    return min(rows[0][0], max(0.0, rows[-1][0] - period))


def has_jump(rows: Rows | None) -> bool:
    return any(before[0] == after[0] for before, after in pairwise(rows or ()))
