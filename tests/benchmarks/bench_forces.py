"""Whole commands that find the reactions of many groups, and the modes of one large group."""

from tests.benchmarks.commands import report
from tests.benchmarks.workloads import chain, heavy_walker

if __name__ == "__main__":
    report("heavy walker of 12 legs", "run", heavy_walker(12))
    report("heavy walker of 120 legs", "run", heavy_walker(120), baseline=False)
    report("chain of 40 links", "modes", chain(40))
    report("chain of 200 links", "modes", chain(200), baseline=False)
    report("chain of 40 links, for 0.05 s", "run", chain(40), "--duration", 0.05)
