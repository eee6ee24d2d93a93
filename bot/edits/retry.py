"""Retrying while editing.

Nothing else retries, and whole attempts are repeated, so that each starts from a fresh read.
"""

import logging
from collections.abc import Callable

import tenacity

from bot.domain.outcomes import Busy, Conflict, LoggedOut, Outcome, Retry, Setback
from bot.domain.stopping import Stop, Stopped
from bot.edits.refusals import outcome_of
from bot.edits.repository import Repository
from bot.settings import Settings
from bot.wiki.errors import LoginFailed, ServiceError, Unreachable

log = logging.getLogger(__name__)

LONGEST_BACKOFF = 60


def patiently(work: Callable[[], None], repository: Repository, settings: Settings, stop: Stop) -> None:
    """Do the work, logged in. Raises the last `Setback` if it may not be repeated, or attempts or patience run out."""
    setbacks: list[Outcome] = []

    def attempt() -> None:
        try:
            repository.log_in()
            return work()
        except Setback as setback:
            setbacks.append(setback.outcome)
        except ServiceError as error:
            if isinstance(error, LoginFailed) or (isinstance(error, Unreachable) and not repository.account):
                raise
            setbacks.append(outcome_of(error))
        if isinstance(setbacks[-1], LoggedOut):
            repository.forget_session()
        raise Setback(setbacks[-1])

    def pause(state: tenacity.RetryCallState) -> float:
        if isinstance(setbacks[-1], Conflict | LoggedOut) and state.attempt_number == 1:
            return 0
        backoff = tenacity.wait_exponential(settings.wikis.retry_wait, LONGEST_BACKOFF, min=0.01)(state)
        return max(setbacks[-1].retry_after or 0, backoff)

    def too_many(_: tenacity.RetryCallState) -> bool:
        return sum(not isinstance(each, Busy) for each in setbacks) >= settings.wikis.attempts

    def too_long(state: tenacity.RetryCallState) -> bool:
        return state.idle_for + state.upcoming_sleep > settings.editing.patience

    def sleep(seconds: float) -> None:
        log.warning("%s; trying again in %.0f s", setbacks[-1], seconds)
        if seconds and stop.wait(seconds):
            raise Stopped

    tenacity.Retrying(
        retry=tenacity.retry_if_exception(
            lambda error: isinstance(error, Setback) and error.outcome.retry is Retry.NOW
        ),
        stop=lambda state: too_many(state) or too_long(state),
        wait=pause,
        sleep=sleep,
        reraise=True,
    )(attempt)
