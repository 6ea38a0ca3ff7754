"""What the verbs of long studies share."""

import argparse
import sys
from collections.abc import Iterator
from typing import Protocol, TypeVar


class Growing(Protocol):
    @property
    def progress(self) -> float: ...


G = TypeVar("G", bound=Growing)


def add_seed(parser: argparse.ArgumentParser) -> None:
    about = "the same seed gives the same answer (default: 0)"
    parser.add_argument("--seed", type=int, default=0, metavar="N", help=about)


def finished(results: Iterator[G]) -> G:
    """The last result. A terminal shows the progress meanwhile."""
    watched = sys.stderr.isatty()
    try:
        for result in results:
            if watched:
                print(f"{result.progress:4.0%}", end="\r", file=sys.stderr, flush=True)
    finally:
        print("    \r" * watched, end="", file=sys.stderr)
    return result
