"""Ending long work at a safe point."""

import threading
import time


class Stop:
    """True once someone has asked to stop or the time is up."""

    def __init__(self, max_seconds: float | None = None) -> None:
        self._asked = threading.Event()
        self._deadline = float("inf") if max_seconds is None else time.monotonic() + max_seconds

    def request(self) -> None:
        self._asked.set()

    @property
    def requested(self) -> bool:
        return self._asked.is_set()

    def __bool__(self) -> bool:
        return self.requested or time.monotonic() >= self._deadline

    def wait(self, seconds: float) -> bool:
        """Sleep, but no longer than until the stop. Returns whether it is time to stop."""
        self._asked.wait(max(0.0, min(seconds, self._deadline - time.monotonic())))
        return bool(self)


class Stopped(Exception):
    """A wait was cut short by a `Stop`; the work in hand stays pending."""
