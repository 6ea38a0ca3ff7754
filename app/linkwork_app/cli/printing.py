"""Results for a person to read, or for a program."""

import json
import math

from linkwork.table import Table


def print_json(result: object) -> None:
    """A number that is not finite is null."""
    plain = json.loads(json.dumps(result), parse_constant=lambda _: None)
    print(json.dumps(plain, ensure_ascii=False))


def print_table(table: Table) -> None:
    """Aligned columns under their headers."""
    columns = [[header, *map(_cell, column)] for header, column in table.items()]
    widths = [max(map(len, column)) for column in columns]
    for row in zip(*columns, strict=True):
        print("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)))


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return value
    return f"{value + 0.0:.7g}" if math.isfinite(value) else "-"
