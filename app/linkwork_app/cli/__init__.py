"""The command line. Only the window and `export` import Qt."""

import atexit
import gc
import sys
from collections.abc import Sequence

from linkwork_app.cli.interrupts import exit_when_interrupted


def main(words: Sequence[str] | None = None) -> int:
    """Run `linkwork` with these arguments, or else as this process, and return its exit status."""
    if words is None:
        exit_when_interrupted()  # before any import that takes time
        atexit.register(gc.freeze)  # the last search for garbage takes longer than a small run
    from linkwork_app.cli.verbs import carry_out

    return carry_out(sys.argv[1:] if words is None else words)
