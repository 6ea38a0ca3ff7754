import os
import shlex

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Several test processes share the cores, and BLAS threads would spin against each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("fresh", derandomize=False, deadline=None, print_blob=True)
SEEDS = 1000  # more than any one test has


def pytest_addoption(parser):
    parser.addoption(
        "--seed", type=int, default=0, help="run only the random tests, on other seeds"
    )


def pytest_configure(config):
    """On fresh examples, Hypothesis keeps those that fail and tries them first the next time."""
    settings.load_profile("fresh" if config.getoption("seed") else "seeded")


@pytest.hookimpl(trylast=True)  # after Hypothesis has marked its tests
def pytest_collection_modifyitems(config, items):
    """A random test is one of Hypothesis's, or one with a parameter named `seed`."""
    if offset := SEEDS * config.getoption("seed"):
        seeded = [item for item in items if "seed" in _parameters(item)]
        for item in seeded:
            _parameters(item)["seed"] += offset
        items[:] = [
            item for item in items if item in seeded or item.get_closest_marker("hypothesis")
        ]


def pytest_terminal_summary(terminalreporter, config):
    if seed := config.getoption("seed"):
        for outcome in ("failed", "error"):
            for report in terminalreporter.getreports(outcome):
                arguments = shlex.quote(f'"{report.nodeid}"')
                terminalreporter.line(f"To replay: make fuzz SEED={seed} ARGS={arguments}")


def _parameters(item):
    return item.callspec.params if hasattr(item, "callspec") else {}
