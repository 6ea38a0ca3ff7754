"""Convert between .linkwork and .linkage2, by the endings of the names."""

import argparse
from pathlib import Path

from linkwork import LinkworkError, save
from linkwork.formats.files import ENDINGS
from linkwork_app.cli.opening import add_file, opened, tell
from linkwork_app.cli.output import add_force, writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file(parser)
    parser.add_argument("out", type=Path, metavar="OUT", help="the file to write")
    add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    document, out = opened(arguments), arguments.out
    if out.suffix.lower() not in ENDINGS:
        raise LinkworkError(f"{out}: end the name with .linkwork or .linkage2.")
    with writing(arguments):
        tell(out, save(document, out))
    return 0
