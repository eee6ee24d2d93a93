"""The journal that lets a listing be resumed."""

import time
from collections.abc import Callable
from typing import TypeVar

from bot.sources.key_value_file import KeyValueFile
from bot.util.fingerprints import fingerprint
from bot.util.stopping import Stop, Stopped

T = TypeVar("T")

RESUMABLE_FOR = 7 * 24 * 3600
"""Seconds. Even if no run ever reaches its end, a listing starts afresh once a week."""


class Journal:
    """The answers that one listing has had so far. A run that resumes it gets them without asking again."""

    def __init__(self, answers: KeyValueFile, name: str, stop: Stop, *, resume: bool) -> None:
        self._answers, self._name, self._stop = answers, f"listing {name}", stop
        started = answers.get(self._name, float)
        fresh = not (resume and isinstance(started, float) and time.time() - started < RESUMABLE_FOR)
        self._started = time.time() if fresh else started
        answers.put(self._name, self._started)

    def answer(self, question: object, kind: type[T], ask: Callable[[], T]) -> T:
        if self._stop:
            raise Stopped
        return self._answers.remembered(fingerprint(self._name, question), self._started, kind, ask)
