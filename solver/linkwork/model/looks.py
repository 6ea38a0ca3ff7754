"""The looks of a linkage: all that can change without changing its motion or its forces."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from linkwork.model.base import Record
from linkwork.model.document import Document
from linkwork.model.linkage import Linkage

R = TypeVar("R", bound=Record)

# Whatever is not listed counts as mechanics. The values are the plain looks.
DOCUMENT_LOOKS = (
    "title",
    "description",
    "markers",
    "sketches",
    "targets",
    "background",
    "plots",
    "parameters",
    "measures",
    "goal",
    "making",
)
POINT_LOOKS = {"trace": False, "colour": None}
LINK_LOOKS = {"locked": False, "colour": None, "layer": None}


def with_looks(document: Linkage, source: Linkage) -> Linkage:
    """The mechanics of one document, with the looks of another in the same pose."""
    return replace(
        document,
        points=_restyled(document.points, source.points, POINT_LOOKS),
        links=_restyled(document.links, source.links, LINK_LOOKS),
        **{key: getattr(source, key) for key in DOCUMENT_LOOKS},
    )


def dressed_as(document: Document, source: Document) -> Document:
    """With only the title, description and colours of another, on which no study depends."""
    if isinstance(document, Linkage) and isinstance(source, Linkage):
        points = _restyled(document.points, source.points, {"colour": None})
        links = _restyled(document.links, source.links, {"colour": None})
        document = replace(document, points=points, links=links)
    return replace(document, title=source.title, description=source.description)


def mechanics(document: Linkage) -> object:
    """Equal for two documents that differ only in their looks."""
    # Dictionaries are equal in any order, but a motion lists its points in the document's.
    return with_looks(document, Linkage(document.units)), [*document.points], [*document.links]


def _restyled(
    parts: Mapping[str, R], sources: Mapping[str, R], plain: Mapping[str, object]
) -> dict[str, R]:
    return {
        name: replace(part, **{key: getattr(source, key) for key in plain})
        if (source := sources.get(name))
        else replace(part, **plain)
        for name, part in parts.items()
    }
