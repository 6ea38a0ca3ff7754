"""The command line. Only the window and `export` import Qt."""

import atexit
import gc
import sys

INTERRUPTED = 130


def main(words: list[str] | None = None) -> int:
    """Run `linkwork` with these arguments, or else as this process, and return its exit status."""
    try:  # every import that takes time is in here, so that Ctrl+C shows no traceback
        from linkwork_app.cli.interrupts import exit_when_interrupted

        if words is None:
            exit_when_interrupted()
            atexit.register(gc.freeze)  # the last search for garbage takes longer than a small run
        from linkwork_app.cli.verbs import carry_out

        return carry_out(sys.argv[1:] if words is None else words)
    except KeyboardInterrupt:
        return INTERRUPTED
