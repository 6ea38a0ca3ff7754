"""A response spectrum beside scipy.signal.lsim, and the window's answer to an edit of its damping.

The window is 1440 by 900. With no display it is drawn off the screen.
"""

import os
import sys
import tempfile
import time
import timeit
from pathlib import Path

import linkwork_app  # noqa: F401  (first, as in the program: it sets the number of BLAS threads)

# isort: split
import numpy as np
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication
from scipy.signal import lsim

from linkwork import load, response_spectrum
from linkwork.model.vibration import Ground
from linkwork_app.application import Program
from linkwork_resources import example
from tests.benchmarks.bench_vibration import opened, report, wait_for

SECONDS, DAMPINGS = 30.0, np.linspace(0.01, 0.1, 60)


def record(step):
    """Noise that swells and dies away, as rows."""
    times = np.linspace(0, SECONDS, round(SECONDS / step) + 1)
    noise = np.random.default_rng(0).normal(size=len(times))
    return np.column_stack([times, noise * times * np.exp(-times / 4)])


def against_lsim(rows):
    found = response_spectrum(rows)
    ours = timeit.repeat(lambda: response_spectrum(rows), number=1, repeat=20)
    start, peaks = time.perf_counter(), []
    for omega in 2 * np.pi / found.periods:
        _, drift, _ = lsim(([1], [1, 0.1 * omega, omega**2]), rows[:, 1], rows[:, 0])
        peaks.append(np.abs(drift).max())
    theirs, missed = time.perf_counter() - start, 1 - peaks / found.displacement
    print(f"200 periods of {len(rows):,} rows in {1e3 * np.median(ours):.1f} ms")
    print(
        f"  lsim: {1e3 * theirs:.0f} ms, and at the rows alone it is up to {missed.max():.1%} low"
    )


def edits_of_damping(program, rows):
    building = load(example("building-in-an-earthquake"))
    ground = Ground(tuple(map(tuple, rows.tolist())))
    view = opened(program, replace(building, ground=ground, measures={}, goal=None))
    solved, painted = [], []
    for damping in DAMPINGS:
        start = time.perf_counter()
        view.workspace.controller.watch(view="spectra", spectrum_damping=float(damping))
        wait_for(view.context.scene_changed)
        solved.append(time.perf_counter() - start)
        QApplication.processEvents()
        painted.append(time.perf_counter() - start)
        while view.context.worker.busy:
            QApplication.processEvents()
    report("from an edit of the damping to its spectra", solved[1:])
    report("and until all three are repainted", painted[1:])


def main():
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        program = Program(Path(folder))
        for step in (0.02, 0.01):
            against_lsim(record(step))
            edits_of_damping(program, record(step))
        for window in list(program.windows):
            window.document_file.may_close = lambda: True
            window.close()
    application.quit()


if __name__ == "__main__":
    main()
