"""Putting a design into the document that holds its target."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from linkwork.model.base import Part
from linkwork.model.edits.copying import extract, paste
from linkwork.model.edits.names import free_name
from linkwork.model.edits.naming import relabelled
from linkwork.model.edits.parts import record
from linkwork.model.edits.removal import delete
from linkwork.model.linkage import Linkage
from linkwork.model.parts.poses import PoseTarget


@dataclass(frozen=True)
class Taken:
    """A design's parts and measures, under the names that they have been given in a document."""

    piece: Linkage

    @property
    def named(self) -> set[Part]:
        return {part for part, _ in self.piece.parts() if isinstance(part.key, str)}

    def is_untouched_in(self, document: Linkage) -> bool:
        """Whether a document has its points and links as they were, with nothing added to them."""
        named = self.named
        if not all(document.has(p) and record(document, p) == record(self.piece, p) for p in named):
            return False
        fitted = [
            [item for _, item in each.parts() if named.intersection(item.references())]
            for each in (document, self.piece)
        ]
        return fitted[0] == fitted[1]

    def has_parameters_in(self, document: Linkage) -> bool:
        return delete(document, self.named).parameters != document.parameters


def take(document: Linkage, design: Linkage, earlier: Iterable[Taken]) -> tuple[Linkage, Taken]:
    """The document with a design's mechanism beside all that it has.

    One that was taken `earlier` makes way for it, unless it has been worked on since. So does a
    bare four-bar that meets the same poses, wherever its pivots have been dragged.
    """
    for old in (*earlier, *_guides(document, design)):
        if old.is_untouched_in(document) and not old.has_parameters_in(document):
            kept = {n: f for n, f in document.measures.items() if old.piece.measures.get(n) != f}
            document = replace(delete(document, old.named), measures=kept)
    piece = replace(design, targets=())
    joined, added = paste(document, replace(piece, measures={}, plots=None))
    pairs = zip(piece.parts(), added, strict=True)
    piece = relabelled(piece, {old: new.key for (old, _), new in pairs if isinstance(new.key, str)})
    measures = {free_name(document, name): formula for name, formula in piece.measures.items()}
    plots = (*(document.plots or ()), *(piece.plots or ())) or None
    joined = replace(joined, measures=document.measures | measures, plots=plots)
    return joined, Taken(replace(piece, measures=measures))


def _guides(document: Linkage, design: Linkage) -> Iterator[Taken]:
    from linkwork.design.synthesis.pivots import GuidingFourBar  # slow to import

    for target in design.targets:
        if isinstance(target, PoseTarget) and (guide := GuidingFourBar.of(document, target)):
            yield Taken(extract(document, [Part("links", name) for name in guide.links]))
