"""Whole exports: how memory grows with the frames, and time and memory with the mechanism."""

import io
import json
import time

import numpy as np

from linkwork.formats.csv import write_csv
from linkwork_resources import example
from tests.benchmarks.commands import cost, report
from tests.benchmarks.workloads import walker


def animations():
    leg = json.loads(example("jansen").read_text(encoding="utf-8"))
    for out in ("frames/", "a.mp4", "a.gif"):
        short, long = (
            cost("export", leg, out, "--frames", count, "--size", "1280x720") for count in (40, 400)
        )
        growth = long.megabytes / short.megabytes
        print(f"export, Jansen to {out}: 40 frames {short}; 400 {long}; {growth:.2f}× the memory")


def pictures():
    for legs in (120, 240, 480):
        report(f"walker {legs} to PNG", "export", walker(legs), "a.png", baseline=legs == 120)


def wide_table():
    values = np.random.default_rng(0).normal(size=(4000, 361))
    table = {f"column {number}": column for number, column in enumerate(values)}
    seconds = []
    for write in (write_csv, lambda _, stream: np.savetxt(stream, values.T, "%.17g", ",")):
        began = time.process_time()
        write(table, io.StringIO())
        seconds.append(time.process_time() - began)
    print("CSV, 4,000 columns of 361 rows: {:.3f} s; numpy.savetxt {:.3f} s".format(*seconds))


if __name__ == "__main__":
    pictures()
    wide_table()
    animations()
