"""The processor time and peak memory of a whole `linkwork` command, start-up included."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

LINKWORK = str(Path(sys.executable).with_name("linkwork"))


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
        with subprocess.Popen(command, cwd=folder, env=settings, stdout=subprocess.DEVNULL) as job:
            _, status, used = os.wait4(job.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    per_megabyte = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Cost(used.ru_utime + used.ru_stime, used.ru_maxrss / per_megabyte)


def report(title, verb, document, *options, baseline=True):
    """Print a command's cost, beside that of the program that $BASELINE names, if it is set."""
    now = cost(verb, document, *options)
    line = f"{verb}, {title}: {now}"
    if baseline and (program := os.environ.get("BASELINE")):
        before = cost(verb, document, *options, program=program)
        line += f"; baseline {before}; {before.seconds / now.seconds:.1f}×"
    print(line, flush=True)
    return now
