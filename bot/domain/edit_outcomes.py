"""What can become of an attempt to edit."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

from bot.domain.proposals import State
from bot.util.errors import Failure


class Retry(Enum):
    NOW = auto()
    """In this run, from a fresh read, after any wait that the wiki asks for."""
    LATER = auto()
    """The proposal stays pending for the next run."""
    NEVER = auto()


@dataclass(frozen=True)
class Outcome:
    detail: str = ""
    retry_after: float | None = None

    name: ClassVar[str]
    retry: ClassVar[Retry]
    state: ClassVar[State | None] = None
    """The state that the proposal moves to. None leaves it as it is."""
    wiki_wide: ClassVar[bool] = False
    """The next item would fare no better, so the run ends if this lasts."""
    failure: ClassVar[bool] = False
    """The operator should hear of it through the exit status."""

    def __str__(self) -> str:
        return f"{self.name}: {self.detail}" if self.detail else self.name


class Saved(Outcome):
    name, retry, state = "saved", Retry.NEVER, State.WRITTEN


class Undone(Outcome):
    name, retry, state = "undone", Retry.NEVER, State.UNDONE


class Gone(Undone):
    """There is nothing left to take back."""

    name = "already gone"


class UndoneEarlier(Undone):
    """The item's history shows that this account wrote it and took it back."""

    name = "undone earlier"


class AlreadyDone(Outcome):
    name, retry, state = "already done", Retry.NEVER, State.DONE


class Differs(Outcome):
    """Somebody else has given the statement another direction."""

    name, retry, state = "differs from the wiki", Retry.NEVER, State.DIFFERS


class Doubted(Outcome):
    """Only a person can say whether it may be written. The detail is the reason that reviewers see."""

    name, retry, state = "sent to review", Retry.LATER, State.OPEN


class ReviewerBlocked(Outcome):
    name, retry, state = "approval withdrawn", Retry.LATER, State.OPEN


class Stale(Outcome):
    name, retry, state = "stale", Retry.NEVER, State.STALE


class ReasonGone(Stale):
    """What made the bot propose to take back its edit no longer holds."""


class Merged(Outcome):
    name, retry, state = "merged", Retry.NEVER, State.STALE


class Deleted(Outcome):
    name, retry, state = "deleted", Retry.NEVER, State.STALE


class Reverted(Outcome):
    name, retry, state = "reverted", Retry.NEVER, State.REVERTED


class Filtered(Outcome):
    name, retry, state = "refused by a filter", Retry.NEVER, State.REFUSED


class Protected(Outcome):
    name, retry = "protected", Retry.LATER


class SemiProtected(Protected):
    """Protected against new accounts only, so the operator can get the right to edit it."""


class Excluded(Outcome):
    name, retry = "excluded", Retry.LATER


class TooNew(Outcome):
    """Its passage has not stood for long enough to be written unreviewed."""

    name, retry = "too new", Retry.LATER


class Awaiting(Outcome):
    """It rests on another edit, which is still to be made."""

    name, retry = "waits for the other side", Retry.LATER


class Paused(Outcome):
    """Edits that nobody has reviewed are stopped."""

    name, retry = "paused", Retry.LATER


class Forbidden(Outcome):
    name, retry = "forbidden by a constraint", Retry.LATER


class Invalid(Outcome):
    """The wiki would not accept the statement as it stands, or the settings lack an id for it."""

    name, retry = "invalid", Retry.LATER


class Refused(Invalid):
    """The wiki was sent the statement, and did not accept it."""


class Failed(Outcome):
    name, retry, failure = "failed", Retry.LATER, True


class Blocked(Outcome):
    name, retry, wiki_wide, failure = "blocked", Retry.LATER, True, True


class Halted(Outcome):
    """The bot was stopped by its stop page, or by too many reverts or failures."""

    name, retry, wiki_wide, failure = "halted", Retry.LATER, True, True


class Conflict(Outcome):
    name, retry = "edit conflict", Retry.NOW


class Unanswered(Outcome):
    name, retry, failure = "no reply", Retry.NOW, True


class LoggedOut(Outcome):
    name, retry, wiki_wide, failure = "logged out", Retry.NOW, True, True


class Busy(Outcome):
    """The wiki asks for patience."""

    retry, wiki_wide = Retry.NOW, True


class Throttled(Busy):
    name = "throttled"


class Lagged(Busy):
    name = "lagged"


class ReadOnly(Busy):
    name = "read-only"


class Setback(Failure):
    """Ends an attempt to edit. Its outcome holds for every proposal that the attempt was to write."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(str(outcome))
        self.outcome = outcome
