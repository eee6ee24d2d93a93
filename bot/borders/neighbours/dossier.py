"""All that bears on a border that one of its two places has no statement for. It is the same from either end."""

from collections.abc import Callable, Collection

from msgspec import Struct

from bot.borders.bearings import MappedPlace
from bot.borders.dossier import Account
from bot.domain.places import Place, Statement
from bot.domain.proposals import Reason

StoredPairs = Callable[[Collection[str]], Collection[tuple[str, str]]]
"""Given some places, the subject and neighbour of each statement to or from them that an earlier run looked at."""


class End(Struct):
    position: MappedPlace
    regions: tuple[Place, ...] = ()
    statement: Statement | None = None
    """Its present statement that names the other end."""
    is_reported: bool = True
    """Whether it gets a proposal or a skip. One that has its statement does only if an earlier run said otherwise."""
    accounts: tuple[Account, ...] = ()
    """What its own articles say of the other end."""


class Pair(Struct):
    ends: tuple[End, End]
    """The subject first."""
    skipped: Reason | None = None
    doubts: tuple[Reason, ...] = ()
    unread: Reason | None = None
    """Why an article could not be read."""
