"""What a failed request means."""

import re

from bot.domain import outcomes
from bot.wiki import errors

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
