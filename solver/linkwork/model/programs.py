"""Programs of moves and dwells, for inputs and cams."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from linkwork import limits
from linkwork.model.base import XY, Finding, MotionLaw, Part, Positive, Record

SegmentLaw = Literal[MotionLaw, "dwell", "ramp", "measured"]
MOVELESS = ("dwell", "ramp", "measured")  # the laws that take no `move`
LAW_NAMES: dict[SegmentLaw, str] = {
    "dwell": "Dwell",
    "cycloidal": "Cycloidal",
    "harmonic": "Harmonic",
    "polynomial-345": "3-4-5 polynomial",
    "modified-sine": "Modified sine",
    "modified-trapezoid": "Modified trapezoid",
    "linear": "Constant speed",
    "ramp": "Speed ramp",
    "measured": "Measured table",
}
BRIEFEST = 1e-6  # of a program: a shorter segment would be lost in rounding


class Segment(Record, frozen=True):
    """A `move` by some law, which takes `span` seconds, or degrees of a cam's turn.

    A ramp changes speed evenly, from that of the segment before it to that of the one after, or
    from or to rest if there is none. A measured segment follows a smooth curve through the rows of
    its `table`, whose x is stretched over the span and whose y counts from the first row.
    """

    law: SegmentLaw
    span: Positive
    move: float = 0.0
    table: Annotated[tuple[XY, ...], Meta(max_length=limits.PROGRAM_ROWS)] = ()


Program = Annotated[tuple[Segment, ...], Meta(max_length=limits.SEGMENTS)]


def out_and_back(law: MotionLaw, period: float, stroke: float) -> Program:
    return Segment(law, period / 2, stroke), Segment(law, period / 2, -stroke)


def scaled(program: Program, factor: float) -> Program:
    """With every move so many times as long."""
    return tuple(
        replace(each, move=each.move * factor, table=tuple((x, y * factor) for x, y in each.table))
        for each in program
    )


def backwards(program: Program) -> Program:
    """The same motion, from its end to its start."""

    def turned(table: tuple[XY, ...]) -> tuple[XY, ...]:
        return tuple((table[0][0] + table[-1][0] - x, y) for x, y in reversed(table))

    return tuple(replace(s, move=-s.move, table=turned(s.table)) for s in reversed(program))


def program_faults(program: Program, part: Part) -> Iterator[Finding]:
    """What makes a part's program unreadable."""
    whole = sum(segment.span for segment in program)
    if sum(len(segment.table) for segment in program) > limits.TABLE_ROWS:
        problem = f"the program of {part} has more rows than the limit of {limits.TABLE_ROWS:,}"
        yield Finding(problem, "use fewer", (part,))
    for number, segment in enumerate(program, start=1):
        name, law, table = f"segment {number} of {part}", segment.law, segment.table
        if segment.move and law in MOVELESS:
            yield Finding(f"{name} has a move, which the law {law} does not", "remove it", (part,))
        if segment.span < BRIEFEST * max(whole, 1e-3):
            yield Finding(f"{name} is too brief to follow", "lengthen it", (part,))
        if table and law != "measured":
            yield Finding(f"{name} has a table", 'remove it, or use the law "measured"', (part,))
        elif law == "measured" and len(table) < 2:
            yield Finding(f"{name} is measured", "give it a table of two rows or more", (part,))
        for row, (before, after) in enumerate(pairwise(x for x, _ in table), start=2):
            if after - before <= BRIEFEST**2 * abs(table[-1][0] - table[0][0]):
                problem = f"the table in {name} is out of order at row {row}"
                yield Finding(problem, "make each x larger than the one before", (part,))
                break
