"""Sharing a long study among the machine's cores.

The helpers are new interpreters that run this module. `multiprocessing` would either fork, which a
program with threads cannot do safely, or run the user's script again in each helper.
"""

import os
import pickle
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import Any, Generic, Self, TypeVar

from linkwork.cancellation import checkpoint
from linkwork.errors import LinkworkError

Job = TypeVar("Job")
Result = TypeVar("Result")

ALONE = 1.0  # seconds of work before helpers are worth the time that they take to start
LEAST_JOB = 0.004  # seconds, on average: a shorter one is done sooner than sent
MOST_HELPERS = 16
ONE_THREAD = ("LINKWORK_CORES", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def core_count() -> int:
    """Those that this process may use, or as many as LINKWORK_CORES says."""
    if (wanted := os.environ.get("LINKWORK_CORES", "")).isdecimal():
        return min(int(wanted), MOST_HELPERS)
    own = getattr(os, "sched_getaffinity", None)
    return min(len(own(0)) if own else os.cpu_count() or 1, MOST_HELPERS)


class Cores(Generic[Job, Result]):
    """Does jobs here at first, and in helpers once they prove long. `work` must pickle.

    Use it in a `with` block, which ends the helpers. They also end if this process does.
    """

    def __init__(self, work: Callable[[Job], Result]) -> None:
        self._work, self._count = work, core_count()
        self._spent, self._done = 0.0, 0
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._threads: ThreadPoolExecutor | None = None
        self._greetings: list[Future[None]] = []
        self._ending = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.close()

    def map(self, jobs: Iterable[Job], count: int) -> Iterator[Result]:
        """The results of so many jobs, in order. Only a few jobs are held at a time."""
        waiting: deque[Future[Result]] = deque()
        for index, job in enumerate(jobs):
            if self._threads and count > 1 and self._ready():
                waiting.append(self._threads.submit(self._delegated, job))
                if len(waiting) > 2 * self._count:
                    yield _awaited(waiting.popleft())
                continue
            began = time.perf_counter()
            result = self._work(job)
            self._spent, self._done = self._spent + time.perf_counter() - began, self._done + 1
            long = self._spent > max(ALONE, LEAST_JOB * self._done)
            if long and not self._threads and self._count > 1 and count - index > 2:
                self._start()
            yield result
        while waiting:
            yield _awaited(waiting.popleft())

    def _ready(self) -> bool:
        return all(each.done() and not each.exception() for each in self._greetings)

    def _start(self) -> None:
        settings = dict.fromkeys(ONE_THREAD, "1") | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._threads, greeting = ThreadPoolExecutor(self._count), pickle.dumps(self._work)
        helpers = [
            subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | settings,
                start_new_session=True,  # Ctrl+C is for this process to answer
            )
            for _ in range(self._count)
        ]
        self._ending.callback(self._end, helpers, self._threads)
        self._greetings = [self._threads.submit(self._asked, each, greeting) for each in helpers]

    def _delegated(self, job: Job) -> Result:
        return self._asked(self._idle.get(), pickle.dumps(job))  # type: ignore[no-any-return]

    def _asked(self, helper: "subprocess.Popen[bytes]", message: bytes) -> Any:
        assert helper.stdin and helper.stdout
        try:
            helper.stdin.write(message)
            helper.stdin.flush()
            answer = pickle.load(helper.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise LinkworkError("A process that shared the work has ended: try again.") from error
        finally:
            self._idle.put(helper)
        if isinstance(answer, Exception):
            raise answer
        return answer

    @staticmethod
    def _end(helpers: "list[subprocess.Popen[bytes]]", threads: ThreadPoolExecutor) -> None:
        for helper in helpers:
            helper.kill()
        threads.shutdown(cancel_futures=True)
        for helper in helpers:
            with suppress(OSError), helper:  # which closes its pipes and waits for it
                pass


def _awaited(future: "Future[Result]") -> Result:
    while not wait([future], timeout=0.02).done:
        checkpoint()
    return future.result()


def _serve() -> None:
    """Read the work, and then answer each job, until the input ends."""
    work, answer = pickle.load(sys.stdin.buffer), None
    while True:
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.flush()
        job = pickle.load(sys.stdin.buffer)
        try:
            answer = work(job)
        except Exception as error:  # raised again where it was asked for
            answer = error


if __name__ == "__main__":
    _serve()
