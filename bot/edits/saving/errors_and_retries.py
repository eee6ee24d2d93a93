"""What a failed request means, and what is then tried again.

Nothing else retries, and whole attempts are repeated, so that each starts from a fresh read.
"""

import logging
import re
from collections.abc import Callable

import tenacity

from bot.domain import outcomes
from bot.domain.stopping import Stop, Stopped
from bot.edits.saving.wikibase_requests import Repository
from bot.settings import Settings
from bot.wiki import errors

log = logging.getLogger(__name__)

LONGEST_BACKOFF = 60

CAUSES: dict[str, type[outcomes.Outcome]] = {  # by the start of an error's code or of any message name; gravest first
    r"(auto|system)?blocked|globalblocking|wikimedia-globalblocking": outcomes.Blocked,
    r"assert(bot|user|nameduser)failed|badtoken|notloggedin|mwoauth": outcomes.LoggedOut,
    r"protected|cascadeprotected": outcomes.Protected,
    r"abusefilter|spam": outcomes.Filtered,
    r"maxlag": outcomes.Lagged,
    r"actionthrottled|ratelimited": outcomes.Throttled,
    r"readonly|internal_api_error_DBReadOnly": outcomes.ReadOnly,
    # The item changed after it was read. The next attempt's fresh read tells how: merged, deleted or edited.
    r"edit-?conflict|nosuchrevid|(wikibase-save-)?unresolved-redirect": outcomes.Conflict,
    r"no-such-(entity|claim|qualifier|reference)": outcomes.Conflict,
    r"modification-failed|invalid-": outcomes.Refused,
}


def outcome_of(error: errors.ServiceError) -> outcomes.Outcome:
    kind: type[outcomes.Outcome] = outcomes.Unanswered if error.transient else outcomes.Failed
    if isinstance(error, errors.TooManyRequests):
        kind = outcomes.Throttled
    elif isinstance(error, errors.ApiError):
        names = error.code, *error.messages
        kind = next((to for cause, to in CAUSES.items() if any(re.match(cause, name) for name in names)), kind)
        named = _filter_in(error) if kind is outcomes.Filtered else ""
        return kind(f"{named}{error.info} ({', '.join(names)})", error.retry_after)
    return kind(str(error), error.retry_after)


def _filter_in(error: errors.ApiError) -> str:
    """An abuse filter gives its description and number in a member of its own or, through Wikibase, as parameters."""
    own = error.error.get("abusefilter", {})
    messages = (each for each in error.error.get("messages", ()) if each["name"].startswith("abusefilter"))
    for parameters in ([own.get("description"), own.get("id")], *(each.get("parameters", ()) for each in messages)):
        match parameters:
            case [str(description), int() | str() as number, *_]:
                return f"abuse filter {number}, “{description}”: "
    return ""


def may_be_saved(outcome: outcomes.Outcome) -> bool:
    """Whether a write with this outcome may have been saved after all.

    One that a proxy sent twice ends as a conflict.
    """
    return isinstance(outcome, outcomes.Unanswered | outcomes.Failed | outcomes.Conflict)


def with_retries(work: Callable[[], None], repository: Repository, settings: Settings, stop: Stop) -> None:
    """Do the work, logged in. Raises the last `Setback` if it may not be repeated, or attempts or patience run out."""
    setbacks: list[outcomes.Outcome] = []

    def attempt() -> None:
        try:
            repository.log_in()
            return work()
        except outcomes.Setback as setback:
            setbacks.append(setback.outcome)
        except errors.ServiceError as error:
            if isinstance(error, errors.LoginFailed) or (
                isinstance(error, errors.Unreachable) and not repository.account
            ):
                raise
            setbacks.append(outcome_of(error))
        if isinstance(setbacks[-1], outcomes.LoggedOut):
            repository.forget_session()
        raise outcomes.Setback(setbacks[-1])

    def pause(state: tenacity.RetryCallState) -> float:
        if isinstance(setbacks[-1], outcomes.Conflict | outcomes.LoggedOut) and state.attempt_number == 1:
            return 0
        backoff = tenacity.wait_exponential(settings.wikis.retry_wait, LONGEST_BACKOFF, min=0.01)(state)
        return max(setbacks[-1].retry_after or 0, backoff)

    def too_many(_: tenacity.RetryCallState) -> bool:
        return sum(not isinstance(each, outcomes.Busy) for each in setbacks) >= settings.wikis.attempts

    def too_long(state: tenacity.RetryCallState) -> bool:
        return state.idle_for + state.upcoming_sleep > settings.editing.patience

    def sleep(seconds: float) -> None:
        log.warning("%s; trying again in %.0f s", setbacks[-1], seconds)
        if seconds and stop.wait(seconds):
            raise Stopped

    tenacity.Retrying(
        retry=tenacity.retry_if_exception(
            lambda error: isinstance(error, outcomes.Setback) and error.outcome.retry is outcomes.Retry.NOW
        ),
        stop=lambda state: too_many(state) or too_long(state),
        wait=pause,
        sleep=sleep,
        reraise=True,
    )(attempt)
