"""The greatest size of each quantity in a run, found between the samples."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from linkwork.arrays import Floats
from linkwork.cancellation import checkpoint
from linkwork.errors import LinkworkError
from linkwork.table import Table
from linkwork.vibration.history import History
from linkwork.vibration.network import Network

RIVALS, NEARLY = 6, 0.97  # the most crests of one quantity that are searched, and the lowest
PARTS, ZOOMS = 4, 7  # to either side of the best time so far, and how many times over
TOGETHER = 32  # quantities


class Peak(NamedTuple):
    """A `size`, in its `unit`, and the `time` in seconds at which it is reached."""

    size: float
    unit: str
    time: float


class Peaks(dict[str, Peak]):
    """By the name of the column."""

    def table(self) -> Table:
        """One row to a quantity."""
        return {
            "quantity": list(self),
            "peak": [peak.size for peak in self.values()],
            "unit": [peak.unit for peak in self.values()],
            "at [s]": [peak.time for peak in self.values()],
        }


def peaks(history: History, columns: Iterable[str] | None = None) -> Peaks:
    """Of some columns, or else of the usual ones."""
    response, found = history.response, Peaks()
    names = list(_usual(response.network) if columns is None else columns)
    units = {each.name: each.unit for each in response.series()}
    if unknown := [name for name in names if name not in units]:
        raise LinkworkError(f"there is no column named {unknown[0]!r}.")
    for first in range(0, len(names), TOGETHER):
        some = names[first : first + TOGETHER]
        for name, (size, time) in zip(some, _searched(history, some), strict=True):
            found[name] = Peak(size, units[name], time)
    return found


def _usual(network: Network) -> Iterable[str]:
    terms = network.terms
    for name in network.names:
        if name in network.pitches:
            yield name
        else:
            yield f"{name}.{'sway' if network.shaken else terms.motion[0]}"
            yield f"{name}.{terms.motion[2]}"
    for name in network.spring_names:
        yield from (f"{name}.{terms.travel}", f"{name}.{terms.force}")
    if network.shaken:
        yield f"ground.{terms.motion[2]}"
    if network.on_support[:, -1].any():
        yield f"ground.{terms.force}"


def _searched(history: History, names: list[str]) -> list[tuple[float, float]]:
    whole = history.response
    series = {each.name: each for each in reversed([*whole.series()])}
    crests = [whole.times[_crests(np.abs(series[name].values))] for name in names]
    owners = np.repeat(np.arange(len(names)), [len(each) for each in crests])
    best, reach, rows = np.concatenate(crests), whole.times[1], np.arange(len(owners))
    for _ in range(ZOOMS):
        checkpoint()
        tried = (best[:, None] + np.linspace(-reach, reach, 2 * PARTS + 1)).clip(0, whole.times[-1])
        times, order = np.unique(tried, return_inverse=True)
        series = {each.name: each for each in reversed([*history.at(times).series()])}
        sizes = np.abs([series[name].values for name in names])[owners[:, None], order]
        best, reach = tried[rows, sizes.argmax(axis=1)], reach / PARTS
    tops = sizes.max(axis=1)
    winners = (np.where(owners == owner, tops, -1).argmax() for owner in range(len(names)))
    return [(float(tops[row]), float(best[row])) for row in winners]


def _crests(sizes: Floats) -> list[int]:
    around = np.pad(sizes, 1)
    high = (sizes >= around[:-2]) & (sizes >= around[2:]) & (sizes >= NEARLY * sizes.max())
    return sorted(np.flatnonzero(high).tolist(), key=lambda row: -sizes[row])[:RIVALS]
