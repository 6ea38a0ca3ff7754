"""What the verbs share: their file, `--set`, and the report of a lock."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from linkwork import LinkworkError
from linkwork.formats import files
from linkwork.formats.disk import naming
from linkwork.kinematics.findings import binding
from linkwork.kinematics.trajectory import Limit
from linkwork.model.document import Document
from linkwork.model.linkage import Linkage
from linkwork.model.parts.motors import Rotary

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
            document = _turned(document, link, degrees)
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


def _turned(document: Document, link: str, degrees: float) -> Linkage:
    drives = document.inputs if isinstance(document, Linkage) else ()
    motors = {drive.link: index for index, drive in enumerate(drives) if isinstance(drive, Rotary)}
    if not isinstance(document, Linkage) or link not in motors:
        remedy = f"choose from {', '.join(motors)}" if motors else "this file has none"
        raise LinkworkError(f"--set needs a link with a motor, and {link!r} is not one: {remedy}.")
    from linkwork.kinematics.posing import set_input  # which most commands do without

    return set_input(document, motors[link], degrees)
