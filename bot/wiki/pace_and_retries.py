"""How the bot behaves towards every service: its name, its pace, and the one layer that repeats a request."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import ClassVar, TypeVar
from urllib.parse import urlsplit

import tenacity

from bot import __version__
from bot.settings.contact import for_gateway
from bot.settings.wikis import LOOPBACK, Wikis
from bot.util.errors import UsageError
from bot.util.stopping import Stop, Stopped
from bot.wiki.errors import ServiceError, Unreachable

T = TypeVar("T")
log = logging.getLogger(__name__)

GRACE = 5
"""Seconds that a request in flight is still awaited after a stop."""
SLOW = 1
"""Seconds. Wikimedia's Robot policy asks for a pause after a request that took longer to serve."""
CATCHING_UP = 1.5


def user_agent(wikis: Wikis) -> str:
    if not wikis.contact:
        raise UsageError(
            "Wikimedia asks every client how to reach its operator. Set BORDERBOT_WIKIS__CONTACT, or wikis.contact "
            "in config.yaml, to your email address or the URL of your user page"
        )
    return f"borderbot/{__version__} ({for_gateway(wikis.contact)})"


class Client:
    """Makes the requests of one service, one at a time."""

    _reads: ClassVar[deque[float]] = deque()
    """When the reads of the last minute were sent. Wikimedia counts a client's requests across all its wikis."""
    _slow_at = -math.inf

    def __init__(self, url: str, wikis: Wikis, stop: Stop) -> None:
        self._wikis, self._stop = wikis, stop
        self._limited = urlsplit(url).hostname not in LOOPBACK
        self._reached = False

    def served_in(self, seconds: float) -> None:
        """Note how long the service took to begin its reply."""
        if seconds > SLOW:
            Client._slow_at = time.monotonic()

    def read(self, request: Callable[[], T]) -> T:
        """Repeat a request until it succeeds. After a stop it is tried once more at most, then raises `Stopped`."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(self._worth_repeating),
            stop=tenacity.stop_after_attempt(self._wikis.attempts),
            wait=self._pause,
            before_sleep=_announce,
            sleep=self._sleep,
            reraise=True,
        )
        reply: T = retrying(self._attempt, request)
        return reply

    def _attempt(self, request: Callable[[], T]) -> T:
        self._stop.wait(Client._slow_at + self._wikis.pause_after_slow - time.monotonic())
        if self._limited:
            self._stop.wait(next_turn(self._reads, self._wikis.reads_per_minute) - time.monotonic())
            self._reads.append(time.monotonic())
        return self.send(request)

    def send(self, request: Callable[[], T]) -> T:
        """Make a request at once, and once. Raises `Stopped` if there is no reply soon after a stop."""
        reply = _in_background(request)
        while not wait([reply], 0.1).done:
            if self._stop and not wait([reply], GRACE).done:
                raise Stopped
        self._reached |= not isinstance(reply.exception(), Unreachable)
        return reply.result()

    def _worth_repeating(self, error: BaseException) -> bool:
        """A service that was never reached is more likely misspelt than briefly down."""
        if not isinstance(error, ServiceError) or not self._reached:
            return False
        return error.transient and (error.retry_after or 0) <= self._wikis.longest_wait

    def _pause(self, state: tenacity.RetryCallState) -> float:
        asked = getattr(state.outcome and state.outcome.exception(), "retry_after", None)
        backoff = tenacity.wait_exponential(self._wikis.retry_wait, self._wikis.longest_wait)(state)
        return asked if asked and state.attempt_number == 1 else max(asked or 0, backoff)

    def _sleep(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise Stopped


def next_turn(reads: deque[float], per_minute: float) -> float:
    """When the next read may be sent.

    After a delay reads go up to half as fast again, within the limit for a minute.
    """
    while len(reads) > max(1, per_minute):
        reads.popleft()
    if not reads:
        return -math.inf
    interval = 60 / per_minute
    full = len(reads) + 1 > per_minute
    return max(reads[-1] + interval / CATCHING_UP, reads[0] + max(60, interval) if full else -math.inf)


def _announce(state: tenacity.RetryCallState) -> None:
    log.warning("%s; trying again in %.0f s", state.outcome and state.outcome.exception(), state.upcoming_sleep)


def _in_background(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's, this thread does not keep the process from ending."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result


FEWEST = 10
AT_FULL_SIZE = 20
"""If even the smallest request was slow, size was not the cause, and this many requests are sent at full size."""


class RequestSize:
    """How many items or pages a request names. A slow reply costs a long pause, so two quick ones are better."""

    def __init__(self, most: int) -> None:
        self.size, self._most, self._at_full_size = most, most, 0

    def took(self, seconds: float) -> None:
        """Halves after a slow reply, and grows a little after one with time to spare."""
        if self._at_full_size:
            self._at_full_size -= 1
        elif seconds > SLOW and self.size == FEWEST:
            self.size, self._at_full_size = self._most, AT_FULL_SIZE
        elif seconds > SLOW:
            self.size = max(FEWEST, self.size // 2)
        elif seconds < SLOW / 2:
            self.size = min(self._most, self.size + 1)
