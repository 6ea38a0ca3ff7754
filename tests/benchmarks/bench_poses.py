"""Five exact poses, beside pylinkage, and the frames of a drag on a traced curve."""

import gc
import os
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from pylinkage.synthesis import Pose, motion_generation
from PySide6.QtWidgets import QApplication

from linkwork import Mechanism, load, synthesise
from linkwork.design.synthesis.pulling import Pull
from linkwork_app.application import Program
from linkwork_app.linkage.picking import part_at
from linkwork_app.window.recovery import Origin
from linkwork_resources import example
from tests.benchmarks.bench_linkage_window import MOVES, Frames, drag_times, settle
from tests.solver.design.curves import diagonal
from tests.solver.design.posed import coupler_poses, pivots_of

CASES = 100
EXACT = 1e-6  # of the diagonal: how much a link may have to stretch between the poses


def ours(target):
    best = synthesise(target, family="four-bar")[0]
    return [] if best.faults else [pivots_of(best.document)]


def theirs(target):
    """Every four-bar that it offers, whether or not that has a defect."""
    poses = [Pose(*at, np.radians(a)) for at, a in zip(target.through, target.angles, strict=True)]
    found = motion_generation(poses, max_solutions=None, require_grashof=False).raw_solutions
    pivots = (
        (s.ground_pivot_a, s.crank_pivot_b, s.coupler_pivot_c, s.ground_pivot_d) for s in found
    )
    return [np.array(each) @ [1, 1j] for each in pivots]


def is_exact(pivots, target):
    turns = np.exp(1j * np.radians(np.subtract(target.angles, target.angles[0])))
    moving = target.places + (pivots[1:3, None] - target.places[0]) * turns
    return np.ptp(np.abs(moving - pivots[::3, None]), axis=1).max() < EXACT * diagonal(
        target.places
    )


def five_poses():
    targets = [coupler_poses(seed, 5)[0] for seed in range(CASES)]
    for name, solve in (("Five exact poses", ours), ("  pylinkage", theirs)):
        start = time.process_time()
        met = sum(any(is_exact(each, target) for each in solve(target)) for target in targets)
        each = 1000 * (time.process_time() - start) / CASES
        print(f"{name}: {met} of {CASES}, in {each:.0f} ms each", flush=True)


def curve_drags(program):
    """The highest bare place on each curve is taken round a small circle."""
    for name, pen in (("four-bar", "P"), ("jansen", "F"), ("pinwheel-triad", "I")):
        window = program.add_window(document := load(example(name)), Origin())
        window.resize(1440, 900)
        settle(context := window.view.context)
        curve, frames = Mechanism(document).simulate().path(pen), Frames(window.view)
        gc.freeze()
        for where, phase in (("at the start", 0), ("in mid-cycle", 0.37)):
            shown = context.scene.document_at(phase * context.playback.timeline.end)
            view = context.viewport
            around = [2 * 1j**side / view.scale for side in range(4)]
            bare = (z for z in curve if not any(part_at(shown, view, z + way) for way in around))
            if (top := max(bare, key=np.imag, default=None)) is None:
                continue  # links cover all of it
            wall, used = np.transpose(drag_times(window, frames, top, phase))
            assert context.editor.redo_label.startswith("Pull the curve")
            print(
                f"Pulling {name}, {where}: move to repaint {spread(wall)}, processor {spread(used)}"
            )
        top = curve[curve.imag.argmax()]
        pull, solves = Pull(document, pen, top), []
        for move in range(MOVES):
            start = time.process_time()
            pull.to(top + 0.05 * diagonal(curve) * np.exp(0.5j * move))
            solves.append(time.process_time() - start)
        print(f"  the solver alone: {spread(solves)}", flush=True)


def spread(seconds):
    return "{:.1f} ms (95th percentile {:.1f})".format(*1000 * np.percentile(seconds, [50, 95]))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    five_poses()
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        curve_drags(Program(Path(folder)))
