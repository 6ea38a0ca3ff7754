"""The layers of plates and the ends of pins as numbers, and the rules that those must keep."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from linkwork.arrays import Indices
from linkwork.kit.ordering import Above, Rule, Search
from linkwork.kit.pins import holds
from linkwork.kit.stack import Pin, Plate

FIRST_STEPS, FEWER_STEPS = 4000, 6000  # of the search: for any stack, and for each thinner one
SHORTER_STEPS, ALL_SHORTER_STEPS = 300, 6000  # for one shorter pin, and for them all

Solid = Plate | Pin


class Apart(NamedTuple):
    """Two parts that would meet, so that they share no layer."""

    first: Solid
    second: Solid


class Together(NamedTuple):
    first: Plate
    second: Plate


class Kept(NamedTuple):
    """The user's choice."""

    plate: Plate
    layer: int


Need = Apart | Together | Kept


class Layers:
    """The first plate is the base. Each plate has a number, and each pin one for either end."""

    def __init__(self, plates: Sequence[Plate], pins: Sequence[Pin], head: int) -> None:
        self.plates, self.pins, self._head = plates, pins, head
        self._named: Mapping[str, Plate] = {plate.name: plate for plate in plates}
        self.ends: dict[Solid, tuple[int, int]] = {p: (n, n) for n, p in enumerate(plates)}
        self.ends |= {p: (len(plates) + 2 * n, len(plates) + 2 * n + 1) for n, p in enumerate(pins)}
        self._top = len(plates) + 2 * len(pins)

    def search(self, needs: Iterable[Need]) -> Search:
        bounds, rules = list[Above](), list[Rule]()
        room = (1 + 2 * self._head) * len(self.plates)
        for need in needs:
            if isinstance(need, Kept):
                index, room = self.ends[need.plate][0], room + need.layer
                bounds += Above(index, 0, need.layer), Above(0, index, -need.layer)
                continue
            (back, front), (other_back, other_front) = (self.ends[each] for each in need)
            if isinstance(need, Together):
                bounds += Above(back, other_back, 0), Above(other_back, back, 0)
            else:
                rules.append((Above(other_back, front), Above(back, other_front)))
        bounds += Above(0, self._top, -room), Above(self._top, 0, 0)
        for index in range(1, len(self.plates)):
            bounds += Above(index, 0), Above(self._top, index, 0)
        for pin in self.pins:
            bounds += self._bounds(pin)
            rules += self._rules(pin)
        return Search(self._top + 1, bounds, rules)

    def thinnest(
        self, search: Search, found: Indices, least: int
    ) -> Iterator[tuple[Indices, bool]]:
        """Ever fewer layers, down to the `least`. With each, whether there can be none fewer."""
        while found[self._top] > least:
            yield found, False
            fewer = search.solve(FEWER_STEPS, Above(0, self._top, 1 - found[self._top]))
            if fewer is None:
                yield found, not search.gave_up
                return
            found = fewer
        yield found, True

    def shortened(self, search: Search, found: Indices) -> Iterator[Indices]:
        """Ever shorter pins, one after another, with none that grows and no more layers."""
        last = search.steps + ALL_SHORTER_STEPS
        search.require(Above(0, self._top, -found[self._top]))
        found = self.trimmed(found)
        spans = [self.ends[pin] for pin in self.pins]
        for pin, (back, front) in zip(self.pins, spans, strict=True):
            while True:
                search.require(*(Above(a, b, found[a] - found[b]) for a, b in spans))
                length = found[front] - found[back]
                if length <= len(pin.fits) - 1 + ("keyed" not in pin.fits.values()):
                    break
                steps = min(SHORTER_STEPS, last - search.steps)
                shorter = search.solve(steps, Above(back, front, 1 - length), like=found)
                if shorter is None:
                    break
                found = self.trimmed(shorter)
            yield found

    def trimmed(self, found: Indices) -> Indices:
        """With each pin no longer than its plates and caps need."""
        found = found.copy()
        for pin in self.pins:
            (back, front), bounds = self.ends[pin], list(self._bounds(pin))
            low = min(found[high] - by for high, low, by in bounds if low == back)
            high = max(found[low] + by for high, low, by in bounds if high == front)
            layers = [found[self.ends[self._named[name]][0]] for name in pin.fits]
            if any(self._rules(pin)) and (low, high) == (min(layers), max(layers)):
                low, high = (low, high + 1) if found[front] > high else (low - 1, high)
            found[[back, front]] = low, high
        return found

    def least(self, search: Search, needs: Sequence[Need]) -> int:
        """The most plates that it finds of which no two can share a layer."""

        def parted(first: int, second: int) -> bool:
            level = Above(first, second, 0), Above(second, first, 0)
            return meet[first, second] or (search.solve(1, *level) is None and not search.gave_up)

        meet = np.zeros((len(self.plates),) * 2, bool)
        for need in needs:
            if isinstance(need, Apart) and all(isinstance(each, Plate) for each in need):
                first, second = (self.ends[each][0] for each in need)
                meet[first, second] = meet[second, first] = bool(first and second)
        cliques = [[start] for start in range(1, len(meet))]
        for clique in cliques:
            while (others := meet[clique].all(axis=0)).any():
                clique.append(int(np.where(others, meet[:, others].sum(axis=1), -1).argmax()))
        largest = max(cliques, key=len, default=[])
        for plate in range(1, len(meet)):
            if plate not in largest and all(parted(plate, other) for other in largest):
                largest.append(plate)
        return len(largest)

    def _bounds(self, pin: Pin) -> Iterator[Above]:
        back, front = self.ends[pin]
        cap = self._head if pin.screw else 1
        yield from (Above(back, 0, -cap), Above(self._top, front, -cap))
        for plate in (self._named[name] for name in pin.fits):
            index, beyond = self.ends[plate][0], 0 if holds(pin, plate) else cap
            yield from (Above(index, back, beyond), Above(front, index, beyond))

    def _rules(self, pin: Pin) -> Iterator[Rule]:
        """A pin that was pressed in at both ends would lock its joint."""
        back, front = self.ends[pin]
        plates = (self._named[name] for name in pin.fits if pin.fits[name] != "keyed")
        holders = [self.ends[plate][0] for plate in plates if holds(pin, plate)]
        return ((Above(a, back), Above(front, b)) for a, b in permutations(holders, 2))


def candidates(
    plates: Sequence[Plate], pins: Sequence[Pin], meshes: Iterable[tuple[str, str]]
) -> Iterator[Apart]:
    """Every two parts that must not meet: all but a pin in its hole, and plates that mesh."""
    meshing = {frozenset(pair) for pair in meshes}
    rollers = {plate.name for plate in plates if plate.role == "roller"}
    solids: list[Solid] = [*plates, *pins]
    for first, second in combinations(solids, 2):
        if isinstance(first, Pin):
            yield Apart(first, second)
        elif isinstance(second, Plate):
            if {first.name, second.name} not in meshing:
                yield Apart(first, second)
        elif first.name not in second.fits and not any(
            {first.name, name} in meshing for name in rollers.intersection(second.fits)
        ):
            yield Apart(first, second)
