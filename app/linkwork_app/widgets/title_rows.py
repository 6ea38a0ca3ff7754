"""The rows that every kind of document starts with."""

from collections.abc import Callable, Iterator

from linkwork.model.document import Document
from linkwork_app.editing.command import Command
from linkwork_app.widgets.dialogs import ask_for_text
from linkwork_app.widgets.rows import Heading, Note, Row, Text


def title_rows(heading: str, document: Document, change: Callable[..., object]) -> Iterator[Row]:
    """`change` takes a new `title` or `description` by name."""

    def describe() -> None:
        if (text := ask_for_text("Description", document.description)) is not None:
            change(description=text)

    yield Heading(heading, [Command("Edit the description…", describe, icon="pencil-simple")])
    yield Text("Title", document.title, lambda text: change(title=text))
    if document.description:
        yield Note(document.description)
