"""A measured road from a CSV file, as people and spreadsheets save it."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from linkwork import limits
from linkwork.errors import LinkworkError
from linkwork.formats import road_headings as headings
from linkwork.formats.disk import AnyPath, naming, read_bytes
from linkwork.model.road import Measured

# A comma comes last, as it may be the decimal mark.
DELIMITERS = ";\t| ,"
SAMPLE = 500  # rows from which the delimiter is told
NUMBER = re.compile(
    r"(?P<digits>[-+]?(?:\d+(?:[.,' ]\d+)*|\d+\.|[.,]\d+))(?P<exponent>[eE][-+]?\d+)?"
    r" ?(?P<unit>[kcmμµ]?m|ft|in)?"
)
UNIT_WORDS = "|".join(headings.UNITS)
EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234
STEEP = 0.5  # a typical slope above this is no road in metres


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    def numbers(self) -> list[int]:
        """The columns that hold a number."""
        return [column for column, cell in enumerate(self.cells) if NUMBER.fullmatch(cell)]


def load_road(path: AnyPath) -> Measured:
    """The road in a file with a column of distances and one of heights.

    Both are in metres unless the header gives a unit, as in `height [mm]`.
    """
    with naming(path):
        content = read_bytes(path)
        text = content.decode(json.detect_encoding(content), errors="replace")
        return Measured(*_samples(text), name=Path(path).name.encode(errors="replace").decode())


def _samples(text: str) -> tuple[tuple[float, ...], tuple[float, ...]]:
    limits.require_at_most(text.count("\n") // 2, limits.ROAD_SAMPLES, "road samples")
    delimiter = max(DELIMITERS, key=partial(_fit, text))
    above, data = _table(list(_rows(text, delimiter)))
    line, headers = _headers(above, data[0], delimiter)
    columns = _columns(headers, line)
    data = [row for row in data if _is_sample(row, data[0], columns, above)]
    mark = _decimal_mark(data, columns, delimiter)
    units = [_unit(headers[column], line, above, data[0].cell(column)) for column in columns]
    distances, heights = (
        list(map(_reader(column, unit or 1.0, mark), data))
        for column, unit in zip(columns, units, strict=True)
    )
    samples = _in_order(data, distances, heights)
    if (
        not units[1]
        and median(abs((b[1] - a[1]) / (b[0] - a[0])) for a, b in pairwise(samples)) > STEEP
    ):
        raise LinkworkError(
            f"line {data[0].line}: the heights have no unit, and are too steep to be metres: "
            "give the unit in a header, as in 'height [mm]'."
        )
    return tuple(sample[0] for sample in samples), tuple(sample[1] for sample in samples)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """The rows that are not empty."""
    plain = text.translate(str.maketrans("−–\xa0\u202f\x1a", "--   "))
    reader = csv.reader(io.StringIO(plain, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cells := [cell.strip().lstrip("'") for cell in cells]):
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise LinkworkError(f"line {reader.line_num}: this is not CSV ({error}).") from error


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How well a delimiter splits a file: into many rows of numbers, with little else in them."""
    rows = [row for row in islice(_rows(text, delimiter), SAMPLE) if len(row.numbers()) > 1]
    return len(rows), sum(len(row.numbers()) - row.filled for row in rows)


def _table(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows above the numbers, and those from the first numbers on, less any totals below."""
    samples = [index for index, row in enumerate(rows) if len(row.numbers()) > 1]
    if not samples:
        raise LinkworkError("no line holds two numbers: give a distance and a height on each line.")
    while len(rows) > samples[0] + 1 and _is_footer(rows[-1]):
        rows.pop()
    return rows[: samples[0]], rows[samples[0] :]


def _is_footer(row: Row) -> bool:
    words = re.fullmatch(r"[^\W\d]{2}\D*", row.cells[0]) and not re.match(
        "(?i)nan|inf", row.cells[0]
    )
    return bool(words) and len(row.numbers()) < 2


def _headers(above: list[Row], first: Row, delimiter: str) -> tuple[int, dict[int, str]]:
    """The header's line, and the heading of each column of numbers, with any unit under it."""
    if delimiter == " ":  # "height [mm]" is one heading
        heading = re.compile(rf"(?i)[^\s#]+(?:(?: in| /)? (?:[\[(]\S+|(?:{UNIT_WORDS})\b))?")
        above = [
            row if _all_units(row.cells) else Row(row.line, heading.findall(" ".join(row.cells)))
            for row in above
        ]
    numeric = first.numbers()
    heads = [row for row in above if row.filled > 1 or row.numbers()][-2:]
    if heads and set(heads[-1].numbers()) & set(numeric):
        raise LinkworkError(f"line {heads[-1].line} has only one number: complete or remove it.")
    if len(heads) == 2:
        upper, lower = ([row.cell(column) for column in numeric[-2:]] for row in heads)
        if not (
            _all_units(lower)
            or (all(map(_names_quantity, upper)) and not any(map(_names_quantity, lower)))
        ):
            del heads[0]  # the last row is not one of units, so the one before it is a title
    headers = {column: " ".join(row.cell(column) for row in heads).strip() for column in numeric}
    return (heads[0] if heads else first).line, headers


def _all_units(cells: list[str]) -> bool:
    return all(re.fullmatch(rf"(?i)(in )?({UNIT_WORDS})|[\[(].*", cell) for cell in cells)


def _names_quantity(cell: str) -> bool:
    said = " ".join(headings.words(cell))
    return bool(headings.DISTANCE.search(said) or headings.HEIGHT.search(said))


def _columns(headers: dict[int, str], line: int) -> tuple[int, int]:
    """Which columns are the distance and the height."""
    numeric = list(headers)
    words = {column: " ".join(headings.words(header)) for column, header in headers.items()}
    heights = [column for column in numeric if headings.HEIGHT.search(words[column])]
    distances = [c for c in numeric if headings.DISTANCE.search(words[c]) and c not in heights]
    if len(numeric) == 2:
        near, far = numeric[::-1] if numeric[:1] == heights or numeric[1:] == distances else numeric
        if re.match(r"t(ime)?\b", words[near]):
            raise LinkworkError(
                f"line {line}: {headers[near]!r} is a time: give distances instead."
            )
        return near, far
    if len(distances) != 1 or len(heights) != 1 or not all(list(headers.values())[1:]):
        raise LinkworkError(
            f"line {line}: there are {len(numeric)} columns of numbers: keep two, or head just one "
            "'distance' and one 'height'. With decimal commas, put semicolons between the columns."
        )
    return distances[0], heights[0]


def _is_sample(row: Row, first: Row, columns: tuple[int, int], above: list[Row]) -> bool:
    """False for a comment, a subtitle or a repeated header. A broken sample is an error."""
    subtitle = row.filled == 1 and re.match(r"[^-+.\d]", row.cells[0])
    if subtitle or row.cells[0].startswith("#") or any(row.cells == other.cells for other in above):
        return False
    for column, what in zip(columns, ("distance", "height"), strict=True):
        if not NUMBER.fullmatch(row.cell(column)):
            fault = f"{row.cell(column)!r} is not a number" if row.cell(column) else "is missing"
            raise LinkworkError(f"line {row.line}: the {what} {fault}: correct or remove the line.")
    if any(NUMBER.fullmatch(cell) for cell in row.cells[len(first.cells) :]):
        raise LinkworkError(
            f"line {row.line} has more columns than line {first.line}: "
            "with decimal commas, put semicolons between the columns."
        )
    return True


def _decimal_mark(data: list[Row], columns: tuple[int, int], delimiter: str) -> str:
    """Point or comma, as the numbers that can be read only one way show."""
    unsure = None
    for row in data:
        for column in columns:
            digits = re.sub(r"[^-+.,\d].*", "", re.sub("[ ']", "", row.cell(column)))
            marks = re.sub(r"[^.,]", "", digits)
            if EITHER_WAY.fullmatch(digits):
                if marks == "," or delimiter == ";":
                    unsure = unsure or (row.line, digits)
            elif marks:
                return marks[-1] if marks.count(marks[-1]) == 1 else ".,".replace(marks[-1], "")
    if unsure:
        line, digits = unsure
        raise LinkworkError(
            f"line {line}: {digits} could be {digits.replace(',', '.')} or "
            f"{re.sub('[.,]', '', digits)}: save with no thousands mark, and four or more decimals."
        )
    return "."


def _unit(header: str, line: int, above: list[Row], first: str) -> float | None:
    """The metres in a column's unit, if its heading or its `first` cell gives one."""
    try:
        size = headings.unit_size(header) or headings.unit_size(re.sub(r".*[\d.] ?", "", first))
    except LinkworkError as error:
        raise LinkworkError(f"line {line}: {error}") from error
    for row in above if not size else ():
        others = " ".join(row.cells) if row.line < line or not header else ""
        if word := headings.unit_in_note(others):
            raise LinkworkError(
                f"line {row.line} speaks of {word!r}, but a column has no unit: "
                "give each its unit in the header, as in 'height [mm]'."
            )
    return size


def _reader(column: int, size: float, mark: str) -> Callable[[Row], float]:
    """What turns a row into the metres in one column, whose unit has this `size`."""
    group = ".,".replace(mark, "") + "' "
    digits = re.compile(rf"[-+]?(\d*|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{mark}]\d*)?")
    plain = str.maketrans(mark, ".", group)
    metres = {"": size}

    def read(row: Row) -> float:
        cell = row.cell(column)
        number = NUMBER.fullmatch(cell)
        if not (number and digits.fullmatch(number["digits"])):
            raise LinkworkError(
                f"line {row.line}: {cell!r} does not fit the decimal mark {mark!r} of the other "
                "numbers: use one mark throughout."
            )
        if (unit := number["unit"] or "") not in metres:
            metres[unit] = headings.unit_size(unit) or 1.0
        value = float(number["digits"].translate(plain) + (number["exponent"] or "")) * metres[unit]
        if abs(value) > limits.MAGNITUDE:
            raise LinkworkError(
                f"line {row.line}: {cell} is above the limit of {limits.MAGNITUDE:g}."
            )
        return float(f"{value:.15g}")

    return read


def _in_order(
    data: list[Row], distances: list[float], heights: list[float]
) -> list[tuple[float, float]]:
    """The samples by rising distance. A line that is given twice counts once."""
    way = 1 if distances[-1] >= distances[0] else -1
    samples = [(distances[0], heights[0])]
    for row, sample in zip(data, zip(distances, heights, strict=True), strict=True):
        if way * sample[0] > way * samples[-1][0]:
            samples.append(sample)
        elif sample != samples[-1]:
            fault = "has two heights" if sample[0] == samples[-1][0] else "is out of order"
            raise LinkworkError(
                f"line {row.line}: the distance {sample[0]:g} m {fault}: "
                "sort the lines, and keep one to a distance."
            )
    if len(samples) < 2:
        raise LinkworkError(f"line {data[0].line} is the only sample: a road needs two or more.")
    return samples[::way]
