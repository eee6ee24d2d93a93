"""What a failed request means, and what is then tried again.

Nothing else retries, and whole attempts are repeated, so that each starts from a fresh read.
"""

import logging
import re
from collections.abc import Callable

import tenacity

from bot.domain import edit_outcomes
from bot.edits.saving.wikibase_requests import Repository
from bot.settings import Settings
from bot.util.stopping import Stop, Stopped
from bot.wiki import errors

log = logging.getLogger(__name__)

LONGEST_BACKOFF = 60

CAUSES: dict[str, type[edit_outcomes.Outcome]] = {
    r"(auto|system)?blocked|globalblocking|wikimedia-globalblocking": edit_outcomes.Blocked,
    r"assert(bot|user|nameduser)failed|badtoken|notloggedin|mwoauth": edit_outcomes.LoggedOut,
    r"protected|cascadeprotected": edit_outcomes.Protected,
    r"abusefilter|spam": edit_outcomes.Filtered,
    r"maxlag": edit_outcomes.Lagged,
    r"actionthrottled|ratelimited": edit_outcomes.Throttled,
    r"readonly|internal_api_error_DBReadOnly": edit_outcomes.ReadOnly,
    # The item changed after it was read. The next attempt's fresh read tells how: merged, deleted or edited.
    r"edit-?conflict|nosuchrevid|(wikibase-save-)?unresolved-redirect": edit_outcomes.Conflict,
    r"no-such-(entity|claim|qualifier|reference)": edit_outcomes.Conflict,
    r"modification-failed|invalid-": edit_outcomes.Refused,
}
"""By the start of an error's code or of any message name; gravest first."""


def outcome_of(error: errors.ServiceError) -> edit_outcomes.Outcome:
    kind: type[edit_outcomes.Outcome] = edit_outcomes.Unanswered if error.transient else edit_outcomes.Failed
    if isinstance(error, errors.TooManyRequests):
        kind = edit_outcomes.Throttled
    elif isinstance(error, errors.ApiError):
        names = error.code, *error.messages
        kind = next((to for cause, to in CAUSES.items() if any(re.match(cause, name) for name in names)), kind)
        named = _filter_in(error) if kind is edit_outcomes.Filtered else ""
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


def may_be_saved(outcome: edit_outcomes.Outcome) -> bool:
    """Whether a write with this outcome may have been saved after all.

    One that a proxy sent twice ends as a conflict.
    """
    return isinstance(outcome, edit_outcomes.Unanswered | edit_outcomes.Failed | edit_outcomes.Conflict)


def with_retries(work: Callable[[], None], repository: Repository, settings: Settings, stop: Stop) -> None:
    """Do the work, logged in. Raises the last `Setback` if it may not be repeated, or attempts or patience run out."""
    setbacks: list[edit_outcomes.Outcome] = []

    def attempt() -> None:
        try:
            repository.log_in()
            return work()
        except edit_outcomes.Setback as setback:
            setbacks.append(setback.outcome)
        except errors.ServiceError as error:
            if isinstance(error, errors.LoginFailed) or (
                isinstance(error, errors.Unreachable) and not repository.account
            ):
                raise
            setbacks.append(outcome_of(error))
        if isinstance(setbacks[-1], edit_outcomes.LoggedOut):
            repository.forget_session()
        raise edit_outcomes.Setback(setbacks[-1])

    def pause(state: tenacity.RetryCallState) -> float:
        if isinstance(setbacks[-1], edit_outcomes.Conflict | edit_outcomes.LoggedOut) and state.attempt_number == 1:
            return 0
        backoff = tenacity.wait_exponential(settings.wikis.retry_wait, LONGEST_BACKOFF, min=0.01)(state)
        return max(setbacks[-1].retry_after or 0, backoff)

    def too_many(_: tenacity.RetryCallState) -> bool:
        return sum(not isinstance(each, edit_outcomes.Busy) for each in setbacks) >= settings.wikis.attempts

    def too_long(state: tenacity.RetryCallState) -> bool:
        return state.idle_for + state.upcoming_sleep > settings.editing.patience

    def sleep(seconds: float) -> None:
        log.warning("%s; trying again in %.0f s", setbacks[-1], seconds)
        if seconds and stop.wait(seconds):
            raise Stopped

    tenacity.Retrying(
        retry=tenacity.retry_if_exception(
            lambda error: isinstance(error, edit_outcomes.Setback) and error.outcome.retry is edit_outcomes.Retry.NOW
        ),
        stop=lambda state: too_many(state) or too_long(state),
        wait=pause,
        sleep=sleep,
        reraise=True,
    )(attempt)
