"""Finding where a smooth function crosses or touches zero, between its samples too."""

from collections.abc import Callable

import numpy as np

from linkwork.arrays import Flags, Floats

Function = Callable[[Floats], Floats]
PIECES = 64
AROUND = np.outer((-0.4, 0.4), 4.0 ** np.arange(12)).ravel()  # a guess, in tolerances


def dips(places: Floats, values: Floats, floor: Floats | float) -> Flags:
    """Which intervals might hide a value below `floor`.

    Near a minimum the function is convex, so it stays above the lines through the neighbouring
    intervals. If either line stays above the floor, so does the function.
    """
    widths, rises = np.diff(places), np.diff(values)
    slopes = rises / widths
    from_left, from_right = np.full((2, len(widths)), -np.inf)
    from_left[1:] = values[1:-1] + slopes[:-1] * widths[1:]
    from_right[:-1] = values[1:-1] - slopes[1:] * widths[:-1]
    suspect: Flags = np.maximum(from_left, from_right) < floor
    return suspect


def last_inside(function: Function, inside: float, outside: float, within: float) -> float:
    """The last place on the way from `inside` to `outside` where a function is not negative.

    Even places narrow it down whatever the function. More of them crowd round the secant's zero,
    which halves the number of calls to a smooth one.
    """
    even, guess = np.linspace(0, 1, PIECES + 1), 0.0  # as shares of the way
    while (width := abs(outside - inside)) > max(within, 4 * PIECES * np.spacing(abs(inside))):
        shares = np.union1d(even, (guess + AROUND * within / width).clip(0, 1)) if guess else even
        places = (1 - shares) * inside + shares * outside
        values = function(places)
        negative = values < 0
        negative[0], negative[-1] = False, True
        first = int(negative.argmax())
        inside, outside = float(places[first - 1]), float(places[first])
        above, below = values[first - 1 : first + 1].tolist()
        guess = above / (above - below) if np.inf > above > 0 > below else 0.0
    return inside


def lowest(function: Function, start: float, end: float) -> tuple[float, float]:
    """The place and value of a function's minimum in a short interval."""
    for _ in range(3):
        places = np.linspace(start, end, PIECES + 1)
        values = function(places)
        least = int(values.argmin())
        start, end = float(places[max(least - 1, 0)]), float(places[min(least + 1, PIECES)])
    return float(places[least]), float(values[least])
