"""The time that is shown, and its advance by the wall clock."""

from PySide6.QtCore import QObject, Qt, Signal

from linkwork_app.editing.delay import Delay, now
from linkwork_app.scene.scene import Timeline

FRAME_MS = 16
STEPS = 120  # of the step keys, over the whole timeline


class Playback(QObject):
    """`time` is in simulated seconds, and `rate` in those to a second of the clock."""

    moved = Signal()  # of `time`
    changed = Signal()  # of anything else

    def __init__(self) -> None:
        super().__init__()
        self.timeline = Timeline()
        self.time = 0.0
        self.playing = False
        self.looping = True
        self._chosen_rate: float | None = None
        self._growing = False
        self._direction = 1
        self._last_tick = now()
        self._timer = Delay(self, FRAME_MS, self.tick)
        self._timer.setSingleShot(False)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)

    @property
    def rate(self) -> float:
        return self._chosen_rate or self.timeline.rate

    def follow(self, timeline: Timeline, growing: bool = False, afresh: bool = False) -> None:
        """Take a new scene's timeline. At the end of one still `growing`, playback waits."""
        if not afresh and (timeline, growing) == (self.timeline, self._growing):
            return
        self.timeline, self._growing = timeline, growing
        if afresh:
            self._chosen_rate = None
        if afresh or not timeline.rocks:
            self._direction = 1
        self.seek(0.0 if afresh else self.time)
        self._announce()

    def play(self) -> None:
        if not (self.looping or self._growing) and self.time >= self.timeline.end:
            self._direction = 1
            self.seek(self.timeline.start)
        self.playing = True
        self._announce()

    def pause(self) -> None:
        self.playing = False
        self._announce()

    def toggle(self) -> None:
        (self.pause if self.playing else self.play)()

    def seek(self, time: float) -> None:
        time = self.timeline.clamp(time)
        if time != self.time:
            self.time = time
            self.moved.emit()

    def step(self, count: int) -> None:
        """Pause, and go some steps forward or back, passing from one end of a loop to the other."""
        self.pause()
        line = self.timeline
        if not line.duration:
            return
        time = self.time
        if self.looping and not line.rocks and time == (line.end if count > 0 else line.start):
            time = line.start if count > 0 else line.end
        step = line.duration / STEPS
        self.seek((round(time / step) + count) * step)

    def set_rate(self, rate: float | None) -> None:
        """Choose a rate, or with None leave it to each timeline."""
        self._chosen_rate = rate
        self._announce()

    def set_looping(self, looping: bool) -> None:
        self.looping = looping
        if not looping:
            self._direction = 1
        self._announce()

    def tick(self) -> None:
        """Advance by however long has passed, so that a slow frame does not slow the motion."""
        moment, line = now(), self.timeline
        advance, self._last_tick = (moment - self._last_tick) * self.rate, moment
        elapsed = self.time - line.start
        if self._growing or not self.looping:
            self.seek(self.time + advance)
            if self.time >= line.end and not self._growing:
                self.pause()
        elif line.rocks:
            phase = (self._direction * elapsed + advance) % (2 * line.duration)
            self._direction = 1 if phase < line.duration else -1
            self.seek(line.end - abs(phase - line.duration))
        else:
            self.seek(line.start + (elapsed + advance) % line.duration)

    def _announce(self) -> None:
        if not (self.playing and self.timeline.duration):
            self._timer.stop()
        elif not self._timer.isActive():
            self._last_tick = now()
            self._timer.start()
        self.changed.emit()
