"""Exact places, typed on the canvas in place of a click."""

import cmath
import math

from linkwork.errors import LinkworkError
from linkwork.model import notation

OPENERS = frozenset("0123456789.,-")
LONGEST = 60


class Entry:
    """A number opens it. From then on it takes every key, so that units can be typed too."""

    def __init__(self) -> None:
        self.text = ""

    def take(self, key: str) -> bool:
        """Add a key to the text, and say whether it belonged there. Return is the caller's."""
        name = key.replace("Num+", "").removeprefix("Shift+")
        if not self.text:
            self.text = name if name in OPENERS else ""
            return bool(self.text)
        if name == "Backspace":
            self.text = self.text[:-1]
        elif name == "Space" or len(name) == 1:
            self.text = (self.text + name.replace("Space", " ").lower())[:LONGEST]
        else:
            return name == "Delete"
        return True

    def clear(self) -> bool:
        """Forget the text, and say whether there was any."""
        typed, self.text = self.text, ""
        return bool(typed)

    def place(self, unit: str, origin: complex | None, towards: complex) -> complex:
        """The place that the text means.

        "x; y" is absolute, "length < degrees" is from `origin`, and a bare length runs from there
        `towards` the mouse.
        """
        if ";" in self.text:
            x, _, y = self.text.partition(";")
            return complex(notation.parse(x, unit), notation.parse(y, unit))
        length, polar, angle = self.text.partition("<")
        if polar:
            turn = cmath.rect(1, math.radians(notation.parse(angle, "°")))
            # Rounding makes a right angle exact.
            turn = complex(round(turn.real, 15), round(turn.imag, 15))
            return (origin or 0) + notation.parse(length, unit) * turn
        if origin is None:
            raise LinkworkError("Type a place as x; y, with a semicolon, such as 40; 25.")
        heading = towards - origin or 1
        return origin + notation.parse(length, unit) * heading / abs(heading)


def is_return(key: str) -> bool:
    return key.removeprefix("Num+") in ("Return", "Enter")
