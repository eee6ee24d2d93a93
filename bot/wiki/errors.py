"""The ways a request to a wiki or the query service can fail. No message holds a request's parameters."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from bot.util.errors import Failure


class ServiceError(Failure):
    """A request failed. `transient` says whether asking again may help, `retry_after` how many seconds to wait."""

    transient = False

    def __init__(self, url: str, problem: str, retry_after: float | None = None) -> None:
        super().__init__(f"{url} {problem}")
        self.retry_after = retry_after


class NoReply(ServiceError):
    """A timeout, a lost connection, a server error or an unreadable reply: the request may have been carried out."""

    transient = True


class Unreachable(NoReply):
    """No connection could be made."""


class TooManyRequests(ServiceError):
    """HTTP 429: the request was turned away."""

    transient = True


class Rejected(ServiceError):
    """Any other HTTP status that is neither success nor a server error."""


class LoginFailed(ServiceError):
    """The wiki does not accept the credentials."""


class ApiError(ServiceError):
    """An error in the reply's JSON. Wikibase puts the real cause into `messages`, not into `code`."""

    def __init__(self, url: str, error: Mapping[str, Any], retry_after: float | None = None) -> None:
        self.error = error
        self.code: str = error.get("code", "unknown")
        self.info: str = error.get("info", "")
        self.messages: tuple[str, ...] = tuple(message["name"] for message in error.get("messages", ()))
        self.transient = self.code.startswith(("maxlag", "ratelimited", "readonly", "internal_api_error_DB"))
        super().__init__(url, f"answered {self.code}: {self.info}", retry_after)


def seconds_to_wait(retry_after: str | None) -> float | None:
    """A Retry-After header, which holds a number or a date, in seconds."""
    with suppress(InvalidHeader):
        return Retry().parse_retry_after(retry_after or "")
    return None


def http_error(url: str, status: int, retry_after: float | None) -> ServiceError:
    problem = f"answered with HTTP status {status}"
    if status == 429:
        return TooManyRequests(url, f"{problem} (too many requests)", retry_after)
    if status >= 500:
        return NoReply(url, problem, retry_after)
    if status == 403:
        return Rejected(url, f"{problem} (forbidden): check that the setting wikis.contact says how to reach you")
    return Rejected(url, f"{problem}: check the address in the settings")


def unreachable(url: str, cause: object) -> Unreachable:
    while isinstance(cause, BaseException) and cause.__cause__:
        cause = cause.__cause__
    return Unreachable(url, f"cannot be reached ({getattr(cause, 'strerror', None) or cause})")
