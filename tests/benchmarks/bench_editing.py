"""What an edit takes of a frame, as a walker gains legs. In milliseconds of processor time."""

import cmath
import json
import statistics
import time

from msgspec.structs import replace

import linkwork
from linkwork import Part
from linkwork.formats import native
from linkwork.kinematics.posing import Hand
from linkwork.kinematics.rebase import rebase_to_start
from linkwork.model.validation import validated
from tests.benchmarks import workloads

MOVES = 30


def milliseconds(work, count=MOVES):
    """The median and the longest, after a first call to warm up."""
    spans = []
    for move in range(count + 1):
        start = time.process_time()
        work(move)
        spans.append(1000 * (time.process_time() - start))
    return f"{statistics.median(spans[1:]):.1f} ({max(spans[1:]):.1f})"


def measure(legs):
    walker = native.loads(json.dumps(workloads.heavy_walker(legs)).encode())
    motor = walker.inputs[0]
    pin, foot = walker.links[motor.link].points[-1], list(walker.points)[-1]
    centre, arm = walker.at(motor.about), walker.at(pin) - walker.at(motor.about)
    hand = Hand(walker, Part("points", pin), walker.at(pin))
    locked = replace(walker, links={n: replace(k, locked=True) for n, k in walker.links.items()})
    posed = linkwork.Mechanism(walker).at(0.7).document_at(0)

    def dragged(document, move):
        return linkwork.move_points(document, {foot: document.at(foot) + 1 + move / 9})

    return {
        "check": milliseconds(lambda _: validated(replace(walker))),
        "drag a joint": milliseconds(lambda move: dragged(walker, move)),
        "drag in mid-cycle": milliseconds(
            lambda move: rebase_to_start(walker, posed, dragged(posed, move), 0.7), 5
        ),
        "pose": milliseconds(lambda move: hand.pull(centre + arm * cmath.rect(1, move / 20))),
        "drag, all locked": milliseconds(
            lambda move: linkwork.move_points(
                locked, {pin: centre + arm * cmath.rect(1, move / 20)}
            ),
            5,
        ),
        "type a length": milliseconds(lambda _: linkwork.set_length(walker, "A0", "B0", 50.5), 2),
    }


if __name__ == "__main__":
    for legs in (1, 12, 120):
        print(f"{legs} legs:", ", ".join(f"{k} {v}" for k, v in measure(legs).items()))
