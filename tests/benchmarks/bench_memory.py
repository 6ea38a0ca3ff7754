"""The window's memory over ten minutes of a triad's playback, with its plots. Linux only."""

import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from linkwork import load
from linkwork_app.application import Program
from linkwork_app.window.recovery import Origin
from linkwork_resources import example
from tests.benchmarks.bench_linkage_window import pause

MINUTES = 10


def megabytes():
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def main():
    application = QApplication(["linkwork", "-platform", "offscreen"])
    with tempfile.TemporaryDirectory() as folder:
        program = Program(Path(folder))
        window = program.add_window(load(example("pinwheel-triad")), Origin())
        window.resize(1440, 900)
        window.view.context.playback.play()
        readings = []
        for _ in range(MINUTES):
            pause(60)
            readings.append(f"{megabytes():.1f}")
        assert window.view.context.playback.playing
        application.closeAllWindows()
    print("resident MB after each minute:", *readings)


if __name__ == "__main__" and Path("/proc/self/statm").exists():
    main()
