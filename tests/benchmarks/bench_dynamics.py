"""Free motion: whole commands, and published benchmarks beside Exudyn at the same accuracy."""

import json
import math
import tempfile
import time
from pathlib import Path

import numpy as np

import linkwork
from linkwork.dynamics import Forces
from linkwork_resources import example
from tests.benchmarks import exudyn_peer, workloads
from tests.benchmarks.commands import report
from tests.solver.dynamics.published import ANDREWS, ANDREWS_END, double_four_bar, four_bars_end

FIRST_STEPS = 2000
TRIES = 6


def loaded(document):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.linkwork")
        path.write_text(json.dumps(document))
        return linkwork.load(path)


def compare(title, document, duration, expected, solver, accuracy):
    """Linkwork as it comes, and Exudyn with about the fewest steps that reach the accuracy."""

    def error(ends):
        return max(abs(ends[name] - at) for name, at in expected.items())

    start = time.process_time()
    motion = linkwork.Mechanism(document).simulate(duration)
    ours = time.process_time() - start
    off = error({name: motion.path(name)[-1] for name in expected})
    drift = np.ptp(Forces(motion).energy.total)
    print(f"{title}: {duration} s in {ours:.3f} s, {off:.1e} m off, energy drift {drift:.1e} J")

    steps = FIRST_STEPS
    for attempt in range(TRIES):
        ends, theirs = exudyn_peer.simulate(motion, steps, solver)
        missed, taken = error(ends), steps
        if attempt and missed <= accuracy:
            break
        steps = math.ceil(1.03 * steps * math.sqrt(missed / accuracy))  # it is of second order
    both = max(off, missed) <= accuracy
    verdict = f"Linkwork is {theirs / ours:.1f}× as fast" if both else "not reached"
    print(f"  Exudyn, {solver}: {taken:,} steps in {theirs:.3f} s, {missed:.1e} m off")
    print(f"  within {accuracy:.0e} m: {verdict}", flush=True)


if __name__ == "__main__":
    andrews, out = json.loads(example("andrews-squeezer").read_text()), ("--out", "run.csv")
    report("four-bars 20", "run", workloads.four_bars(20), *out)
    report("Andrews' squeezer, 0.15 s", "run", andrews, "--duration", 0.15, *out)
    report("rough ride, 1 s", "run", workloads.rough_ride(1), *out)
    report("rough ride, 10 s", "run", workloads.rough_ride(10), *out, baseline=False)
    brief = "--duration", 0.01, "--steps", 100
    report("chain 200, 0.01 s", "run", workloads.chain(200), *brief, *out, baseline=False)

    # Exudyn's trapezoidal rule is quicker on the squeezer, but leaves the four-bars' branch.
    compare("Andrews' squeezer", ANDREWS, 0.03, ANDREWS_END, "TrapezoidalIndex2", 1e-7)
    end = {"P": four_bars_end(2, 10)}
    compare("double four-bar", double_four_bar(), 10, end, "GeneralizedAlpha", 1e-4)
    end = {"B0": four_bars_end(20, 10)}
    compare("four-bars 20", loaded(workloads.four_bars(20)), 10, end, "GeneralizedAlpha", 1e-4)
