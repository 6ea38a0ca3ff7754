"""A clock, timers and workers that move only when a test says so, so that its gestures replay."""

from concurrent.futures import Future, ThreadPoolExecutor

import shiboken6
from PySide6.QtWidgets import QApplication

from linkwork_app.editing import delay, worker


class Stepper:
    """Make it before any window. Each step of a worker is done at once, on a thread of its own,
    and its result is held back until `deliver`."""

    def __init__(self, monkeypatch):
        self.time, self._due, self._held = 0.0, {}, []
        stepper = self

        class HeldFuture(Future):
            def add_done_callback(self, call):
                stepper._held.append(lambda: call(self))

        class Executor(ThreadPoolExecutor):
            def submit(self, *call):
                future = HeldFuture()
                future.set_result(super().submit(*call).result())
                return future

        def start(timer, milliseconds=None):
            timer.setInterval(timer.interval() if milliseconds is None else milliseconds)
            self._due.pop(timer, None)
            self._due[timer] = self.time + timer.interval() / 1000

        monkeypatch.setattr(delay, "perf_counter", lambda: self.time)
        monkeypatch.setattr(worker, "ThreadPoolExecutor", Executor)
        monkeypatch.setattr(delay.Delay, "start", start)
        monkeypatch.setattr(delay.Delay, "stop", lambda timer: self._due.pop(timer, None))
        monkeypatch.setattr(delay.Delay, "isActive", lambda timer: timer in self._due)

    @property
    def ready(self):
        """Whether `deliver` has anything to do."""
        return bool(self._held) or any(due <= self.time for due in self._due.values())

    def deliver(self):
        """Hand the window each result that is ready, and let the workers take their next steps."""
        held, self._held = self._held, []
        for announce in held:
            announce()
        QApplication.processEvents()
        self.advance(0)

    def advance(self, seconds):
        """Move the clock on, and run the timers that fall due, in order."""
        end = self.time + seconds
        while self._due and min(self._due.values()) <= end:
            timer = min(self._due, key=self._due.get)
            self.time = max(self.time, self._due.pop(timer))
            if shiboken6.isValid(timer):
                if not timer.isSingleShot():
                    timer.start()
                timer.metaObject().invokeMethod(timer, "timeout")
        self.time = max(self.time, end)

    def settle(self):
        """Deliver until no worker has anything left, with the clock stopped."""
        self.deliver()
        while self._held:
            self.deliver()
