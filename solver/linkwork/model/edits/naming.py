"""Renaming points, links and markers."""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from linkwork.errors import LinkworkError
from linkwork.model.base import Name, Part
from linkwork.model.edits.parts import assembled, names
from linkwork.model.guard import edit
from linkwork.model.linkage import Linkage
from linkwork.model.parameters import following


@edit()
def rename(document: Linkage, part: Part, name: str) -> Linkage:
    """Give a part a new name, wherever it is mentioned."""
    if not isinstance(part.key, str):
        raise LinkworkError(f"Only points, links and markers have names, and {part} is none.")
    name = name.strip() if isinstance(name, str) else ""
    if name == part.key:
        return document
    try:
        msgspec.convert(name, Name)
    except msgspec.ValidationError as error:
        raise LinkworkError("A name needs from 1 to 200 characters.") from error
    if name in names(document):
        raise LinkworkError(f"Another part is called {name}: choose a different name.")
    return relabelled(document, {part: name})


def relabelled(document: Linkage, new_names: Mapping[Part, str]) -> Linkage:
    """Rename several parts at once, with no check for clashes."""
    return assembled(
        replotted(document, new_names),
        (
            (Part(part.kind, new_names.get(part, part.key)), item.redirected(new_names))
            for part, item in document.parts()
        ),
    )


def replotted(document: Linkage, new_names: Mapping[Part, str]) -> Linkage:
    """A document whose plots and parameters mention the new names in place of the old."""
    handles = {part: Part(part.kind, name) for part, name in new_names.items()}
    plots = document.plots and tuple(plot.following(handles) for plot in document.plots)
    return following(replace(document, plots=plots), handles)
