"""Quantities as people type and read them: `2.5 in`, `1 3/16`, `4,9 MN/m`, `72 km/h`."""

import math
import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from linkwork import limits
from linkwork.errors import LinkworkError

# Powers of metre, kilogram, second and radian.
Dimension = tuple[int, ...]
Size = tuple[Fraction, Dimension]

_PI, _POUND, _GRAVITY = Fraction(math.pi), Fraction("0.45359237"), Fraction("9.80665")
_UNITS: dict[Dimension, dict[str, Fraction | int | str]] = {
    (0, 0, 0, 0): {"%": "0.01"},
    (1, 0, 0, 0): {"m": 1, 'in inch inches " ′′ ”': "0.0254", "ft ' ′": "0.3048"},
    (0, 1, 0, 0): {"g": "0.001", "t": 1000, "lb lbs": _POUND, "oz": _POUND / 16},
    (0, 0, 1, 0): {"s sec": 1, "min": 60, "h": 3600},
    (0, 0, 0, 1): {"rad": 1, "° deg degrees": _PI / 180, "rev turn turns": 2 * _PI},
    (0, 0, -1, 0): {"Hz": 1, "cpm": Fraction(1, 60)},
    (0, 0, -1, 1): {"rpm": _PI / 30},
    (1, 0, -1, 0): {"mph": "0.44704", "kph kmh": Fraction(5, 18)},
    (1, 1, -2, 0): {"N": 1, "lbf": _POUND * _GRAVITY, "kgf": _GRAVITY},
    (2, 1, -2, 0): {"Nm": 1, "J": 1},
    (2, 1, -3, 0): {"W": 1},
    (1, 1, -1, 0): {"Ns": 1},
    (2, 1, -1, 0): {"Nms": 1},
    (2, 1, 0, 0): {"kgm2": 1},
}
_PREFIXES = {"G": 9, "M": 6, "k": 3, "c": -2, "m": -3, "μ": -6, "u": -6}
# Only prefixes in use, so that a slip such as "Mm" is not taken for a thousand kilometres.
_PREFIXED = {"m": "kcmμu", "g": "km", "s": "mμu", "rad": "m", "Hz": "k"}
_PREFIXED |= dict.fromkeys(("N", "Nm", "Ns", "Nms", "J", "W"), "GMkm")
_SIZES: dict[str, Size] = {
    name: (Fraction(size), dimension)
    for dimension, units in _UNITS.items()
    for names, size in units.items()
    for name in names.split()
}
_SIZES |= {
    prefix + name: (_SIZES[name][0] * Fraction(10) ** _PREFIXES[prefix], _SIZES[name][1])
    for name, prefixes in _PREFIXED.items()
    for prefix in prefixes
}

_DECIMAL = r"(?:\d[\d.,]*(?: \d{3}(?![\d/])[\d.,]*)*|[.,]\d+)(?:[eE][-+]?\d{1,3})?"
_QUANTITY = re.compile(
    r"(?P<sign>[-+]?) ?"
    rf"(?:(?:(?P<whole>\d+)[ -])?(?P<above>{_DECIMAL}) ?/ ?(?P<below>{_DECIMAL})"
    rf"|(?P<decimal>{_DECIMAL})) ?(?P<unit>(?:[^\d.,/ ]|1/[a-z]).*)?"
)


def parse(text: str, unit: str) -> float:
    """What was typed, in `unit`, which is also what a bare number is taken to be in."""
    limits.require_at_most(len(text), 100, "characters")
    match = _QUANTITY.fullmatch(_plain(text))
    if not match:
        example = f"2.5 {unit}".strip()
        raise LinkworkError(f"{text.strip()!r} is not a number: type one such as {example} or 3/4.")
    if match["decimal"]:
        number = _decimal(match["decimal"])
    elif below := _decimal(match["below"]):
        number = int(match["whole"] or 0) + _decimal(match["above"]) / below
    else:
        raise LinkworkError(f"{text.strip()!r} divides by zero.")
    number *= _ratio(match["unit"] or unit, unit)
    if number > limits.MAGNITUDE:
        raise LinkworkError(f"{text.strip()!r} is above the limit of {limits.MAGNITUDE:g}.")
    return float(-number if match["sign"] == "-" else number)


def convert(value: float, unit: str, to: str) -> float:
    """The same quantity in another unit."""
    return value * float(_ratio(unit, to))


def show(value: float, unit: str = "", digits: int = 6) -> str:
    """A quantity to at most `digits` significant digits, in a form that `parse` reads."""
    number = f"{value + 0.0:.{digits}g}"
    if "e+" in number and abs(value) < 1e9:
        number = f"{float(number):.0f}"
    return number + (unit if unit in ("", "°") else f" {unit}")


def fitting_unit(value: float, unit: str) -> str:
    """A unit that starts with N, W or J, with the k, M or G that keeps the number short."""
    if unit.startswith(("N", "W", "J")):
        for prefix in "GMk":
            if abs(value) >= 10 ** _PREFIXES[prefix]:
                return prefix + unit
    return unit


@lru_cache(maxsize=4096)
def show_short(value: float, unit: str, digits: int = 4) -> str:
    """A quantity in its `fitting_unit`, as "1.674 MN/m"."""
    fitting = fitting_unit(value, unit)
    return show(convert(value, unit, fitting), fitting, digits)


def _plain(text: str) -> str:
    """Text as it would be typed on a plain keyboard: "1½ m²" becomes "1 1/2 m^2"."""
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", re.sub("([⁻⁰¹²³⁴-⁹]+)", r"^\1", text))
    plain = unicodedata.normalize("NFKC", spaced.replace("º", "°"))
    return " ".join(plain.translate(str.maketrans("−–⁄", "--/")).split())


def _decimal(text: str) -> Fraction:
    """A number with either mark for its decimals, and perhaps the other between its thousands."""
    digits, _, exponent = text.replace(" ", "").lower().partition("e")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits) and not exponent and " " not in text:
        either = f"{digits.replace(',', '.')} or {digits.replace(',', '')}"
        raise LinkworkError(f"{digits} could be {either}: type the one that you mean.")
    for mark, group in (".,", ",."):
        whole = rf"(\d*|[1-9]\d{{0,2}}([{group}]\d{{3}}){{2,}})"
        grouped = rf"[1-9]\d{{0,2}}([{group}]\d{{3}})+[{mark}]\d*"
        if re.fullmatch(rf"{whole}([{mark}]\d*)?|{grouped}", digits):
            return Fraction(f"{digits.replace(group, '').replace(mark, '.')}e{exponent or 0}")
    raise LinkworkError(f"{text!r} is not a number: check its points and commas.")


@lru_cache
def _ratio(unit: str, to: str) -> Fraction:
    if unit == to:
        return Fraction(1)
    (size, dimension), (to_size, to_dimension) = _size(_plain(unit)), _size(_plain(to))
    # A rate of turning and a frequency meet at one turn to a cycle.
    turns = to_dimension[3] - dimension[3]
    if dimension[:3] == to_dimension[:3] == (0, 0, -1) and abs(turns) == 1:
        return size / to_size * (2 * _PI) ** turns
    if dimension != to_dimension:
        remedy = f"use a unit such as {to}" if to else "type a plain number"
        raise LinkworkError(f"{unit} is the wrong kind of unit here: {remedy}.")
    return size / to_size


def _size(unit: str) -> Size:
    """The size in SI units of a product such as "kN·s/m". All that follows a stroke divides."""
    size, dimension = Fraction(1), [0, 0, 0, 0]
    if unit and not re.search(r"[^-·⋅*.()/ ]", unit):
        raise LinkworkError(f"{unit!r} is not a unit that Linkwork knows.")
    for index, side in enumerate(re.sub(r"/ ?\((.+)/(.+)\)", r" \2/\1", unit).split("/")):
        for factor in re.findall(r"(?:\^-|[^-·⋅*.() ])+", side):
            name, power = re.sub(r"\^2$", "2", factor), 1
            if name not in _SIZES and (raised := re.fullmatch(r"(.+?)\^?(-?[1-4])", factor)):
                name, power = raised[1], int(raised[2])
            if name == "1":
                continue
            factor_size, factor_dimension = _named(name)
            power *= -1 if index else 1
            size *= factor_size**power
            dimension = [a + power * b for a, b in zip(dimension, factor_dimension, strict=True)]
    return size, tuple(dimension)


def _named(name: str) -> Size:
    """Capitals matter only where they tell two units apart, as in mN and MN."""
    alike = [name] if name in _SIZES else [key for key in _SIZES if key.lower() == name.lower()]
    if not alike:
        raise LinkworkError(f"{name!r} is not a unit that Linkwork knows.")
    if len(alike) > 1:
        raise LinkworkError(f"{name!r} could be {' or '.join(alike)}: type the one that you mean.")
    return _SIZES[alike[0]]
