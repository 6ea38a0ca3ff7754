"""The processor time and peak memory of a whole `linkwork` command, start-up included."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

LINKWORK = str(Path(sys.executable).with_name("linkwork"))
# A child starts with its parent's peak memory, so the parent must be a small one.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def cost(verb, document, *options, program=LINKWORK):
    """That of `linkwork VERB FILE OPTIONS…` in a scratch folder. `document` is the file's JSON."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.linkwork").write_text(json.dumps(document))
        command = [program, verb, "model.linkwork", *map(str, options)]
        # Idle BLAS threads spin, which would count as work.
        settings = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
        measured = [sys.executable, "-S", "-c", METER, *command]
        said = subprocess.check_output(measured, cwd=folder, env=settings, text=True)
    seconds, memory = map(float, said.split())
    return Cost(seconds, memory / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def report(title, verb, document, *options, baseline=True):
    """Print a command's cost, beside that of the program that $BASELINE names, if it is set."""
    now = cost(verb, document, *options)
    line = f"{verb}, {title}: {now}"
    if baseline and (program := os.environ.get("BASELINE")):
        before = cost(verb, document, *options, program=program)
        line += f"; baseline {before}; {before.seconds / now.seconds:.1f}×"
    print(line, flush=True)
    return now
