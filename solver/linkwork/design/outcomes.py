"""What became of some designs: their numbers, or why they have none."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linkwork.arrays import Flags, Floats, Indices
from linkwork.kinematics.findings import binding
from linkwork.kinematics.trajectory import Limit

UNASSEMBLED = "does not assemble"
LOCKS = "locks"

Texts = NDArray[Any]


def locking(limit: Limit) -> str:
    return f"{LOCKS}, since {binding(limit)}"


@dataclass(frozen=True)
class Outcomes:
    """`values` has a last axis of formulas. A design that works has "" among the `failures`."""

    values: Floats
    failures: Texts
    done: Flags

    @classmethod
    def pending(cls, count: int, formulas: int) -> "Outcomes":
        blank = np.full(count, "", object)
        return cls(np.full((count, formulas), np.nan), blank, np.zeros(count, bool))

    def put(self, designs: Indices, found: "Outcomes") -> None:
        self.values[designs], self.done[designs] = found.values, found.done
        self.failures[designs] = [sys.intern(text) for text in found.failures]
