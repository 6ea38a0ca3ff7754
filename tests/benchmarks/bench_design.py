"""Sweeps beside a loop over the full solver, the examples' optimisations, and the use of cores."""

import os
import time
import tracemalloc

import numpy as np
import scipy.optimize  # noqa: F401  (so that its import is not counted in the first search)
from msgspec.structs import replace

import linkwork
from linkwork import Mechanism, monte_carlo, optimise, set_length, sweep
from linkwork.design.cores import core_count
from linkwork_resources import example
from tests.solver.design.designs import swing, wiper

GOALS = """stephenson-valve-gear walschaerts-valve-gear bicycle-suspension jansen engine
subway-car-damped tuned-mass-damper"""


def timed(work, clock=time.process_time):
    start = clock()
    return work(), clock() - start


def four_bars():
    document = replace(wiper(), measures={"swing": "range(DC.angle)"})

    def one(a, b):
        motion = Mechanism(set_length(set_length(document, "A", "B", a), "B", "C", b)).simulate()
        return np.degrees(np.ptp(motion.angle("DC")))

    def grid(side):
        return sweep(document, {"a": np.linspace(10, 30, side), "b": np.linspace(75, 125, side)})

    few = grid(15)
    designs = np.column_stack([each.ravel() for each in few.parameters.values()])
    _, looped = timed(lambda: [one(a, b) for a, b in designs])
    found, seconds = timed(lambda: grid(100))
    miss = np.abs(found.measures["swing"] - swing(*found.parameters.values(), 70)).max()
    rate, slow = 10_000 / seconds, len(designs) / looped
    print(
        f"10,000 four-bars: {seconds:.2f} s, {rate:,.0f} a second, within {miss:.0e}°;"
        f" one at a time {slow:,.0f} a second; {rate / slow:.0f}×"
    )
    assert miss < 1e-7 and rate > 10 * slow
    for side in (100, 500):
        tracemalloc.start()
        grid(side)
        print(
            f"{side**2:,} four-bars: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB at the peak"
        )
        tracemalloc.stop()


def triads():
    gear = linkwork.load(example("stephenson-valve-gear"))
    toleranced = {name: replace(each, tolerance=0.2) for name, each in gear.parameters.items()}
    _, seconds = timed(lambda: monte_carlo(replace(gear, parameters=toleranced), 1000))
    print(f"Monte Carlo, 1,000 of Stephenson's valve gear: {seconds:.2f} s")


def optima():
    documents = {name: linkwork.load(example(name)) for name in GOALS.split()}
    for name, document in {"wiper": wiper("worst", "swing == 100"), **documents}.items():
        optimum, seconds = timed(lambda document=document: optimise(document))
        print(f"optimise {name}, {len(optimum.varied)} parameters: {seconds:.2f} s")
        assert optimum.met and seconds < 5


def cores(count):
    car, dampers = linkwork.load(example("subway-car-damped")), np.linspace(2e4, 2e5, 300)
    for each in (1, count):
        os.environ["LINKWORK_CORES"] = str(each)
        _, seconds = timed(lambda: sweep(car, {"damper": dampers}), time.perf_counter)
        print(f"300 rides of the subway car on {each} cores: {seconds:.1f} s by the clock")


if __name__ == "__main__":
    available, os.environ["LINKWORK_CORES"] = core_count(), "1"
    four_bars()
    triads()
    optima()
    cores(available)
