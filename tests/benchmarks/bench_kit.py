"""Stacking, beside HiGHS on the same rules. Times are processor time, in seconds."""

import time

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

import linkwork
from linkwork.cancellation import cancel_when
from linkwork.kit import layers
from linkwork.kit.stacking import stacking
from linkwork_resources import example

PATIENCE = 20  # seconds for the peer
TALL = 24  # layers that the peer may use


def ours(document):
    """The stack, its time, and the longest wait for a sign of progress or a chance to cancel."""
    signs, checks = [time.process_time()], []
    with cancel_when(lambda: checks.append(time.process_time())):
        for found in stacking(document):  # noqa: B007
            signs.append(time.process_time())
    return found, signs[-1] - signs[0], np.diff(signs).max(), np.diff(sorted(signs + checks)).max()


def last_problem(document):
    """The bounds and rules that the stack was found from."""
    problems, search = [], layers.Search
    layers.Search = lambda *problem: problems.append(problem) or search(*problem)
    linkwork.stack(document)
    layers.Search = search
    return problems[-1]


def theirs(count, bounds, rules):
    """The fewest layers alone, with no sweeps and no shortening of pins."""
    unit = np.eye(count + len(rules))
    rows = [(unit[high] - unit[low], by) for high, low, by in bounds]
    for choice, sides in enumerate(rules, start=count):
        for (high, low, by), sign in zip(sides, (1, -1), strict=True):
            row = unit[high] - unit[low] + sign * (TALL + 2) * unit[choice]
            rows.append((row, by - (TALL + 2) * (sign < 0)))
    room = Bounds(
        [0, *[-1] * (count - 1), *[0] * len(rules)], [0, *[TALL] * (count - 1), *[1] * len(rules)]
    )
    start = time.process_time()
    found = milp(
        unit[count - 1],
        constraints=LinearConstraint(*map(np.array, zip(*rows, strict=True))),
        integrality=1,
        bounds=room,
        options={"time_limit": PATIENCE},
    )
    answer = "no stack" if found.x is None else f"{found.fun:.0f} layers"
    return f"{answer}{', proved' * found.success}, in {time.process_time() - start:.2f} s"


if __name__ == "__main__":
    for name in ("jansen", "cam-automaton", "six-legged-walker"):
        document = linkwork.load(example(name))
        kit, seconds, silence, deafness = ours(document)
        print(
            f"{name}: {kit.layers} layers{', proved' * kit.fewest}, in {seconds:.2f} s, with "
            f"progress every {silence:.2f} s and a chance to cancel every {deafness:.3f} s"
        )
        print(f"  HiGHS: {theirs(*last_problem(document))}", flush=True)
