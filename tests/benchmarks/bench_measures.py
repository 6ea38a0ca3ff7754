"""What measures cost: alone, beside a fine run, and in a drag with their tab open."""

import gc
import os
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

import linkwork
from linkwork_app.application import Program
from linkwork_app.window.recovery import Origin
from linkwork_resources import example
from tests.benchmarks.bench_linkage_window import Frames, drag_times, settle

STROKE = "100 * ({}) / range(piston.x)"
CASES = {
    ("four-bar", "C"): {"swing": "range(rocker.angle)", "least": "min(transmission(C))"},
    ("jansen", "E"): {"stride": "stride(F)", "lift": "lift(F)", "flatness": "flatness(F)"},
    ("walschaerts-valve-gear", "F"): {
        "front": STROKE.format("max(piston.x) - falling(piston.x, valve.x, 2530)"),
        "back": STROKE.format("rising(piston.x, valve.x, 2470) - min(piston.x)"),
        "difference": "front - back",
    },
}


def beside_sampling():
    document, formula = linkwork.load(example("four-bar")), "range(rocker.angle)"

    def sampled(steps):
        return np.degrees(
            np.ptp(linkwork.Mechanism(document).simulate(steps=steps).angle("rocker"))
        )

    exact = sampled(2_000_000)
    for title, find in (
        ("measure", lambda: linkwork.measure(document, formula)[formula]),
        ("360 steps", lambda: sampled(360)),
        ("100,000 steps", lambda: sampled(100_000)),
    ):
        seconds = min(timeit.repeat(find, timer=time.process_time, number=1, repeat=15))
        error = abs(find() - exact)
        print(f"A rocker's swing by {title}: {1000 * seconds:.1f} ms, off by {error:.0e}°")


def in_a_drag(program, document, point, phase):
    """The median ms to a repaint by the processor, and on to the panel's showing the values; and
    the share of moves whose values it showed.
    """
    window = program.add_window(document, Origin())
    window.resize(1440, 900)
    context, pictured, shown = window.view.context, {}, {}
    settle(context)
    window.view.panel.open("Measures" if document.measures else "Part", keep=True)

    def note_picture():
        if context.editor.previewing:
            pictured.setdefault(id(context.scene.document), (context.scene, time.process_time()))

    def note_values():
        scene, key = context.scene, id(context.scene.document)
        fresh = scene.measured and not any(each.lags for each in scene.measured.values())
        if fresh and context.editor.previewing and key in pictured:
            shown.setdefault(key, time.process_time() - pictured[key][1])

    context.scene_changed.connect(note_picture)
    window.view.panel.showing.connect(note_values)
    gc.freeze()
    times = drag_times(window, Frames(window.view), point, phase)
    window.document_file.may_close = lambda: True
    window.close()
    later = 1000 * np.median([*shown.values()] or np.nan)
    return 1000 * np.median(times, axis=0)[1], later, len(shown) / len(pictured)


def main():
    beside_sampling()
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        program = Program(Path(folder))
        for (name, point), measures in CASES.items():
            plain = replace(linkwork.load(example(name)), measures={}, goal=None, plots=None)
            for where, phase in (("at the start", 0), ("in mid-cycle", 0.37)):
                without, *_ = in_a_drag(program, plain, point, phase)
                measured = replace(plain, measures=measures)
                cost, later, share = in_a_drag(program, measured, point, phase)
                print(
                    f"{name}, {where}: {without:.1f} ms to a repaint without measures, and"
                    f" {cost:.1f} ms with {len(measures)}, which are shown {later:.1f} ms after the"
                    f" scene of {share:.0%} of the moves"
                )
    application.quit()


if __name__ == "__main__":
    main()
