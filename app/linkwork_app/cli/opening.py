"""What the verbs share: their file, `--set`, and the report of a lock."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from linkwork import set_value
from linkwork.formats import files
from linkwork.formats.disk import naming
from linkwork.kinematics.findings import binding
from linkwork.kinematics.trajectory import Limit
from linkwork.model.document import Document

LOCKED = 3


def add_file(parser: argparse.ArgumentParser, settable: bool = False) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a .linkwork or .linkage2 file")
    parser.set_defaults(set=[])
    if settable:
        parser.add_argument(
            "--set",
            action="append",
            type=_setting,
            metavar="LINK=DEG",
            help="first turn this link's motor by DEG from the drawing, with the others still",
        )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def opened(arguments: argparse.Namespace) -> Document:
    """The document that the arguments name, with each `--set` applied in turn."""
    document, notes = files.read(arguments.file)
    tell(arguments.file, notes)
    with naming(arguments.file):
        for link, degrees in arguments.set:
            document = set_value(document, ["turn", link], degrees)
    return document


def tell(path: Path, notes: Iterable[str]) -> None:
    """Print remarks on a file, apart from the result."""
    for note in notes:
        print(f"linkwork: {path}: {note}", file=sys.stderr)


def lock_text(limit: Limit) -> str:
    return f"locks at {limit.time:.9g} s, since {binding(limit)}"


def _setting(text: str) -> tuple[str, float]:
    link, _, degrees = text.rpartition("=")
    try:
        return link, float(degrees)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not like reverser=22") from None
