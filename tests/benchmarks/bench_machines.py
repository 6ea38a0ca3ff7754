"""Free motions with friction, stops and tables: against real time, and beside SciPy's DOP853."""

import math
import time
from pathlib import Path

import numpy as np
from scipy.integrate import solve_ivp

import linkwork
from linkwork_resources import example

MACHINES = Path(__file__).with_name("machines")
SECONDS = {
    "bead-bounces-to-rest": 2.4,
    "block-sticks": 2.4,
    "press-with-flywheel": 1.2,
    "rotor-runs-down": 3.6,
    "tyre-leaves-the-road": 0.9,
}


def timed(work):
    """The least processor time of three runs, and the result."""
    times = []
    for _ in range(3):
        start, result = time.process_time(), work()
        times.append(time.process_time() - start)
    return min(times), result


def report(path, duration):
    document = linkwork.load(path)
    seconds, motion = timed(lambda: linkwork.Mechanism(document).simulate(duration))
    pace = motion.times[-1] / seconds
    print(f"{path.stem}: {motion.times[-1]:.3g} s in {seconds:.3f} s, {pace:.1f}× real time")
    return motion, pace


def press_by_hand(duration):
    """The press as one equation in its crank's angle, with no events. Gives the last speed."""

    def rates(_, state):
        angle, omega = state
        sine, cosine = 0.05 * math.sin(angle), 0.05 * math.cos(angle)
        reach = math.sqrt(0.2**2 - sine**2)
        slope = -sine * (1 + cosine / reach)
        bend = -cosine - (cosine**2 - sine**2) / reach - (sine * cosine) ** 2 / reach**3
        load = 20_000 * min(max((cosine + reach - 0.235) / 0.005, 0), 1) * (slope * omega > 0)
        torque = 600 - 2 * omega * 60 / math.tau
        return omega, (torque - load * slope - 8 * slope * bend * omega**2) / (3 + 8 * slope**2)

    start = np.radians([100, 250 * 6])
    return solve_ivp(rates, (0, duration), start, "DOP853", rtol=1e-11, atol=1e-11).y[1, -1]


if __name__ == "__main__":
    runs = {name: report(MACHINES / f"{name}.linkwork", s) for name, s in SECONDS.items()}
    slow = [name for name, (_, pace) in runs.items() if pace < 1]
    print(f"slower than real time: {', '.join(slow) or 'none'}")
    seconds, omega = timed(lambda: press_by_hand(SECONDS["press-with-flywheel"]))
    apart = abs(runs["press-with-flywheel"][0].omega("crank")[-1] - omega)
    print(f"the press reduced by hand, with DOP853: {seconds:.3f} s, {apart:.1e} rad/s apart")
    for name in ("crank-press", "bounce-and-pitch-car", "toggle-latch"):
        report(example(name), None)
