"""From a linkage to its stack."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from linkwork import limits
from linkwork.arrays import Indices
from linkwork.cancellation import checkpoint
from linkwork.errors import LinkworkError
from linkwork.kinematics.motion import Motion
from linkwork.kit.brackets import add_brackets
from linkwork.kit.clashes import at_odds, blamed, in_the_way
from linkwork.kit.draft import KitDraft
from linkwork.kit.layers import FIRST_STEPS, Apart, Kept, Layers, Need, Together, candidates
from linkwork.kit.links import Web, add_links, add_slots, base_name, built_up
from linkwork.kit.pins import check_walls, fitted, pins_of
from linkwork.kit.sizes import Sizes, sizes_to_try
from linkwork.kit.stack import Stack
from linkwork.kit.sweeps import Meeting, Swept, close_poses
from linkwork.kit.wheels import add_wheels
from linkwork.mechanism import Mechanism
from linkwork.model.edits.transforming import converted
from linkwork.model.linkage import Linkage
from linkwork.model.validation import validated

MOST_CLASHES = 4  # that are explained
SWEPT, ORDERED = 0.4, 0.7  # the progress by then


def stack(document: Linkage) -> Stack:
    """The layers in which a linkage can be built. See its `clashes` for whether it can."""
    result = deque(stacking(document), 1)[0]
    assert isinstance(result, Stack)
    return result


def stacking(document: Linkage) -> Iterator[float | Stack]:
    """Its progress from 0 to 1, and last the stack. Stop iterating to cancel."""
    known, reached = dict[object, bool](), 0.0
    for kit in _kits(document):
        for progress in kit.sweep(known):
            yield (reached := max(reached, progress))
        if kit.arrange() and not kit.draft.clashes:
            break
        if not kit.bracketed:
            plain = kit
    else:
        kit = plain  # whose clashes are those of the drawing
    while kit.found is None:
        if kit.search.gave_up:
            raise LinkworkError("No stack was found, though one may exist: choose some layers.")
        kit.give_way()
        yield SWEPT
        kit.arrange()
    search, best = kit.search, (kit.found, False)
    for thinner in kit.layers.thinnest(search, kit.found, kit.layers.least(search, kit.needs)):
        best = thinner
        yield (SWEPT + ORDERED) / 2
    found, fewest = best
    for done, shorter in enumerate(kit.layers.shortened(search, found)):
        found = shorter
        yield ORDERED + (1 - ORDERED) * done / len(kit.layers.pins)
    yield kit.stacked(found, fewest)


def can_be_built(document: Linkage) -> bool:
    """Whether its stack has no clash. This is quicker, since it explains and improves nothing."""
    known: dict[object, bool] = {}
    for kit in _kits(document):
        deque(kit.sweep(known), 0)
        if not kit.draft.clashes and kit.arrange():
            return True
    return False


def _kits(document: Linkage) -> Iterator["_Kit"]:
    """Ever less plain ways to build it. Each must be swept before the next is asked for."""
    mechanism = Mechanism(validated(document, Linkage))
    if not mechanism.document.links:
        raise LinkworkError("There is no link to make: draw one first.")
    limits.require_at_most(len(document.links), limits.KIT_LINKS, "links to stack")
    holes = Counter(point for link in document.links.values() for point in link.points)
    pinned = sum(n for point, n in holes.items() if n > 1 or document.points[point].anchor)
    limits.require_at_most(pinned + len(document.sliders), limits.KIT_HOLES, "holes with pins")
    motion, document = close_poses(mechanism), converted(mechanism.document, "mm")
    notes = [*_unchecked(mechanism, motion)]
    shafts: list[Mapping[str, Web]] = [{}, *filter(None, [built_up(document, motion)])]
    crossed = []
    for sizes, webs in product(sizes_to_try(document), shafts):
        yield (kit := _Kit(document, sizes, webs, motion, notes))
        crossed.append((sizes, webs, kit.crossed_anchors()))
    for (sizes, webs, anchors), bracket_first in product(crossed, (False, True)):
        if anchors:
            yield _Kit(document, sizes, webs, motion, notes, anchors, bracket_first)


class _Kit:
    """One set of parts, and what their layers must keep to."""

    def __init__(
        self,
        document: Linkage,
        sizes: Sizes,
        webs: Mapping[str, Web],
        motion: Motion,
        notes: Sequence[str],
        bracketed: Sequence[str] = (),
        bracket_first: bool = False,
    ) -> None:
        self.draft = draft = KitDraft(document, sizes, motion, base_name(document))
        add_links(draft, webs)
        add_wheels(draft)
        add_slots(draft)
        add_brackets(draft, bracketed, bracket_first)
        draft.notes += _left_out(document, webs)
        plates, pins = list(draft.plates.values()), list(pins_of(draft))
        check_walls(draft, pins)
        draft.notes += notes
        self.layers = Layers(plates, pins, draft.sizes.head_layers)
        self.swept = {part: Swept(motion, part, draft.sizes.collar) for part in self.layers.ends}
        self.needs: list[Need] = [Together(*(draft.plates[n] for n in x)) for x in draft.meshes]
        self.needs += [
            Kept(draft.plates[name], link.layer)
            for name, link in document.links.items()
            if link.layer and name != draft.base
        ]
        self.bracketed, self._explained = bracketed, 0

    def sweep(self, known: dict[object, bool]) -> Iterator[float]:
        draft, gap = self.draft, self.draft.sizes.gap
        pairs = list(candidates(self.layers.plates, self.layers.pins, draft.meshes))
        for done, pair in enumerate(pairs):
            checkpoint()
            first, second = (self.swept[part] for part in pair)
            if (key := (first.key, second.key)) not in known:
                known[key] = first.meets(second, gap)
                if not done % 100:
                    yield SWEPT * done / len(pairs)
            if known[key]:
                self.needs.append(pair)
        for bar, wheel in draft.bars:
            if Swept(draft.motion, bar, 0).meets(self.swept[draft.plates[wheel]], 0):
                problem = f"{bar.name} is so wide that it covers its own teeth"
                at = complex(*bar.core.centroid.coords[0])
                draft.fault(problem, "make it narrower", at, bar.name, wheel)

    def arrange(self) -> bool:
        """Start a `search` for layers that meet its needs, and say whether any were `found`."""
        self.search = self.layers.search(self.needs)
        self.found = self.search.solve(FIRST_STEPS)
        return self.found is not None

    def crossed_anchors(self) -> list[str]:
        """Those with a pin that a plate sweeps across, but for the driven shafts."""
        met = {need.second for need in self.needs if isinstance(need, Apart)}
        fixed = (pin for pin in self.layers.pins if pin.fits.get(self.draft.base) == "running")
        return [pin.point for pin in fixed if pin in met and not pin.driven]

    def give_way(self) -> None:
        """Report a need that cannot be met, and drop it, so that there is a stack to show."""
        if self._explained >= MOST_CLASHES:
            pairs = (need for need in self.needs if isinstance(need, Apart))
            plates = set(self.layers.plates)
            self.needs = [pair for pair in pairs if plates.issuperset(pair)]
            self.draft.notes.append("There are more clashes than these.")
            return
        if found := in_the_way(self.draft, self.needs, self._meeting):
            dropped, clash = found
            self._explained = MOST_CLASHES  # the rest follow from it
        else:
            need, clash = blamed(at_odds(self.layers, self.needs), self._meeting)
            dropped = [need]
        self.needs = [need for need in self.needs if need not in dropped]
        self.draft.clashes.append(clash)
        self._explained += 1

    def stacked(self, found: Indices, fewest: bool) -> Stack:
        draft, ends = self.draft, self.layers.ends
        plates = {
            plate.name: replace(plate, layer=int(found[ends[plate][0]]))
            for plate in self.layers.plates
            if plate.name not in draft.belts
        }
        return Stack(
            draft.sizes,
            tuple(plates.values()),
            tuple(fitted(pin, plates, *found[[*ends[pin]]].tolist()) for pin in self.layers.pins),
            tuple(pair for pair in draft.meshes if draft.belts.isdisjoint(pair)),
            tuple(draft.clashes),
            tuple(dict.fromkeys(draft.notes)),
            fewest and not draft.clashes,
            motion=draft.motion,
        )

    def _meeting(self, pair: Apart) -> Meeting:
        return self.swept[pair.first].nearest(self.swept[pair.second])


def _left_out(document: Linkage, webs: Mapping[str, Web]) -> Iterator[str]:
    if webs:
        yield "The crankshaft is built up from webs and keyed crank pins, so that rods can pass."
    if document.springs or document.torsion_springs or document.stops:
        yield "Springs and stops are not in the kit, and no room is kept for them."
    if document.touches_road:
        yield "Points that ride on the road are left free."


def _unchecked(mechanism: Mechanism, motion: Motion) -> Iterator[str]:
    cycle = mechanism.cycle
    if not (cycle.closes or (cycle.forward and cycle.backward)):
        yield f"Only the {np.ptp(motion.times):.3g} s of motion that are shown were checked."
    if len(mechanism.document.inputs) > 1:
        yield "Keep its inputs in step: no other poses were checked."
