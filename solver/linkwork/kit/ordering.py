"""Whole numbers that keep rules of the form "this is above that, or else that is above this".

It is the job shop's problem, and is solved as that is: by branch and bound on the rules, with the
least difference between every two numbers kept up to date. Effort is counted in steps, never in
seconds, so the answer is the same on every machine.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkwork.arrays import Floats, Indices
from linkwork.cancellation import checkpoint

FIRST_FAILURES, GROWTH = 20, 1.3  # before the search starts afresh, with what it has learnt
PENDING_BYTES = 600_000_000  # in the branches that are still to try, before it gives up


class Above(NamedTuple):
    """x[high] ≥ x[low] + by. x[0] is zero."""

    high: int
    low: int
    by: int = 1


Rule = tuple[Above, Above]  # at least one holds


class Search:
    """`bounds` always hold, and tie every number to x[0] from above and from below."""

    def __init__(self, count: int, bounds: Sequence[Above], rules: Sequence[Rule]) -> None:
        self._high, self._low, self._by = np.array(rules, int).reshape(-1, 2, 3).transpose(2, 0, 1)
        self._failures = np.ones(len(rules))
        self._least = np.where(np.eye(count), 0, -np.inf)
        self._possible = all(_impose(self._least, *each) for each in bounds)
        self.steps = 0
        self.gave_up = False

    def require(self, *bounds: Above) -> None:
        self._possible = self._possible and all(_impose(self._least, *each) for each in bounds)

    def solve(self, steps: int, *trial: Above, like: Indices | None = None) -> Indices | None:
        """The lowest numbers for some choice of the rules. None if there are none, or it `gave_up`.

        It first tries the choices that some earlier numbers are `like`.
        """
        start, self.gave_up = self._least.copy(), False
        if not (self._possible and all(_impose(start, *each) for each in trial)):
            return None
        last, patience = self.steps + steps, float(FIRST_FAILURES)
        while self.steps < last:
            pending: list[tuple[Floats, Indices, tuple[int, int] | None]] = []
            pending.append((start, np.arange(len(self._failures)), None))
            failed = 0
            while pending and failed < patience and self.steps < last:
                checkpoint()
                self.steps += 1
                least, rules, choice = pending.pop()
                least = least.copy()
                if choice:
                    self._choose(least, *choice)
                if (left := self._propagated(least, rules)) is None:
                    failed += 1
                elif branch := self._branch(least, left, like):
                    rule, side = branch
                    pending += (least, left, (rule, 1 - side)), (least, left, (rule, side))
                    if len(pending) * (least.nbytes + left.nbytes) > PENDING_BYTES:
                        last = self.steps
                else:
                    return np.asarray(least[0], int)
            if not pending:
                return None
            patience *= GROWTH
        self.gave_up = True
        return None

    def _choose(self, least: Floats, rule: int, side: int) -> bool:
        return _impose(least, self._high[rule, side], self._low[rule, side], self._by[rule, side])

    def _propagated(self, least: Floats, rules: Indices) -> Indices | None:
        """Take every choice that is forced. The rules that stay open, or None if one is broken."""
        while True:
            high, low, by = self._high[rules], self._low[rules], self._by[rules]
            unmet = (least[low, high] < by).all(axis=1)
            rules, barred = rules[unmet], (least[high, low] + by > 0)[unmet]
            if (broken := barred.all(axis=1)).any():
                self._failures[rules[broken]] += 1
                return None
            if not len(forced := np.flatnonzero(barred.any(axis=1))):
                return np.asarray(rules)
            for index in forced.tolist():
                if not self._choose(least, rules[index], int(barred[index, 0])):
                    self._failures[rules[index]] += 1
                    return None

    def _branch(
        self, least: Floats, rules: Indices, like: Indices | None
    ) -> tuple[int, int] | None:
        """Of the rules that the lowest numbers break, the tightest and most troublesome."""
        high, low, by = self._high[rules], self._low[rules], self._by[rules]
        short = least[0, low] + by - least[0, high]
        if not (broken := (short > 0).all(axis=1)).any():
            return None
        slack = -least[high, low] - by
        score = np.where(broken, (slack.sum(axis=1) + 1) / self._failures[rules], np.inf)
        best = int(score.argmin())
        if like is not None and (kept := like[high[best]] - like[low[best]] >= by[best]).any():
            return int(rules[best]), int(kept.argmax())
        return int(rules[best]), int(slack[best].argmax())


def _impose(least: Floats, high: int, low: int, by: int) -> bool:
    """least[i, j] is the least that x[j] - x[i] can be. False if the bound cannot hold."""
    if least[high, low] + by > 0:
        return False
    if least[low, high] < by:
        np.maximum(least, least[:, low, None] + (least[high] + by), out=least)
    return True
