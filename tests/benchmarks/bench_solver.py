"""Positions from Linkwork beside pylinkage and SolveSpace, and how the cost grows with size.

Set-up is left out for all. Linkwork's time includes finding limits and checking every pose, and
nothing is kept from one call to the next.
"""

import math
import time
import timeit
import tracemalloc

import numpy as np
import pylinkage
import slvs

import linkwork
from linkwork import Link, Mechanism, Rotary, Topology
from linkwork.multibody.blocks import _components
from linkwork_resources import example
from tests.benchmarks import workloads
from tests.benchmarks.commands import report
from tests.solver.drawings import drawing

SECONDS = 2.0  # of one turn


def best(*works, repeat):
    """The least processor time of each, taking turns so that they meet the same machine."""
    rounds = [
        [timeit.timeit(work, number=1, timer=time.thread_time) for work in works]
        for _ in range(repeat + 1)
    ]
    return np.min(rounds[1:], axis=0)


def chain(count):
    """A crank, then dyads that each hang from the one before, on a slightly longer arm."""
    anchors = {f"G{k}": 4 * k for k in range(count + 1)}
    points = {f"P{k}": 4 * k + (3j + 0.002j * k if k else 0.5j) for k in range(count + 1)}
    links = {f"arm{k}": Link((f"G{k}", f"P{k}")) for k in range(count + 1)}
    links |= {f"rod{k}": Link((f"P{k - 1}", f"P{k}")) for k in range(1, count + 1)}
    return drawing(anchors, points, links, inputs=(Rotary("arm0", "G0", 30),))


def three_crank_triad():
    anchors = {"A": -50 + 50j, "C": -20j, "E": 80 + 10j}
    points = {"B": -47 + 50j, "D": -17j, "F": 82 + 10j, "G": 10 + 30j, "H": 25 + 60j, "I": 50 + 45j}
    motors = (Rotary("AB", "A", 30), Rotary("CD", "C", -30), Rotary("EF", "E", 60))
    return drawing(anchors, points, "AB CD EF BH DG FI GHI", inputs=motors)


def with_pylinkage(document, steps):
    """A function that gives every pose of a linkage of one crank and dyads, and its last point."""
    (motor,), at = document.inputs, document.at
    parts = {n: pylinkage.Ground(*p.at) for n, p in document.points.items() if p.anchor}
    tip = next(name for name in document.links[motor.link].points if name != motor.about)
    arm, rate = at(tip) - at(motor.about), math.copysign(math.tau / steps, motor.rpm)
    crank = pylinkage.Crank(parts[motor.about], abs(arm), rate, float(np.angle(arm)))
    order, parts[tip] = [*parts.values(), crank], crank.output
    neighbours = {name: [] for name in document.points}
    for link in document.links.values():
        for name in link.points:
            neighbours[name] += [other for other in link.points if other != name]
    while len(parts) < len(document.points):
        for name in document.points:
            known = [other for other in neighbours[name] if other in parts][:2]
            if name not in parts and len(known) == 2:
                lengths = [abs(at(name) - at(other)) for other in known]
                bases = [parts[other] for other in known]
                parts[name] = pylinkage.RRRDyad(*bases, *lengths, *document.points[name].at)
                order.append(parts[last := name])
    linkage = pylinkage.Linkage(order)
    linkage.compile()
    return lambda: linkage.step_fast(steps)[:, -1], last


def with_solvespace(document, steps):
    """The same for the triad: one sketch, whose crank pins are moved and the rest solved again."""
    slvs.clear_sketch()
    plane, at = slvs.add_base_2d(1), document.at
    points = {
        n: slvs.add_point_2d(1 + (n in "GHI"), *document.points[n].at, plane) for n in "BDFGHI"
    }
    for a, b in ("BH", "DG", "FI", "GH", "HI", "IG"):
        slvs.distance(2, points[a], points[b], abs(at(a) - at(b)), plane)
    times, pins = np.linspace(0, SECONDS, steps + 1)[1:], []
    for motor in document.inputs:
        tip, centre = motor.link[1], at(motor.about)
        path = centre + (at(tip) - centre) * np.exp(1j * motor.rpm * math.tau / 60 * times)
        pins += zip(points[tip]["param"], (path.real.tolist(), path.imag.tolist()), strict=False)
    wanted = [points[name]["param"][axis] for name in "GHI" for axis in (0, 1)]

    def run():
        rows = []
        for step in range(steps):
            for handle, values in pins:
                slvs.set_param_value(handle, values[step])
            slvs.solve_sketch(2, False)
            rows.append([slvs.get_param_value(handle) for handle in wanted])
        return np.array(rows)[:, -2:]

    return run, "I"


def compare(name, document, steps, peer_name, peer, repeat):
    theirs, point = peer(document, steps)
    mechanism, turn = Mechanism(document), 60 / abs(document.inputs[0].rpm)
    apart = np.abs(mechanism.simulate(turn, steps).position(point)[1:] - theirs()).max()
    ours, other = best(lambda: mechanism.simulate(turn, steps), theirs, repeat=repeat)
    times = f"Linkwork {1e3 * ours:7.3f} ms  {peer_name:10} {1e3 * other:7.3f} ms"
    print(f"{name:18}{steps:5} poses  {times}  {other / ours:5.1f}×  (they differ by {apart:.0e})")


def growth(count):
    document = chain(count)

    def work():
        _components.cache_clear()
        Mechanism(document).simulate(SECONDS, 360)

    (seconds,) = best(work, repeat=7)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{count:5} dyads, with analysis: {1e3 * seconds:6.1f} ms, {peak / 1e6:5.1f} MB")


def designs(name, count=5000, poses=72):
    """Many designs through one topology, beside a mechanism compiled for each."""
    document = linkwork.load(example(name))
    topology, turn = Topology(document), Mechanism(document).cycle.end
    times = np.linspace(0, turn, poses + 1)
    rows = topology.drawn * np.random.default_rng(0).normal(1, 0.002, (count, len(topology.drawn)))
    together, alone = best(
        lambda: topology.evaluate(rows, times),
        lambda: Mechanism(document).simulate(turn, poses),
        repeat=3,
    )
    rates = f"{count / together:8,.0f} designs a second together, {1 / alone:6,.0f} one by one"
    print(f"{name:24}{poses} poses {rates}")


if __name__ == "__main__":
    for each in ("four-bar", "jansen"):
        compare(each, linkwork.load(example(each)), 3600, "pylinkage", with_pylinkage, 300)
    compare("1000 dyads", chain(1000), 360, "pylinkage", with_pylinkage, 20)
    compare("three-crank triad", three_crank_triad(), 3600, "SolveSpace", with_solvespace, 10)
    growth(100)
    growth(1000)
    for each in ("four-bar", "slider-crank", "pinwheel-triad", "walschaerts-valve-gear"):
        designs(each)
    report("radial 200", "run", workloads.radial(200))
