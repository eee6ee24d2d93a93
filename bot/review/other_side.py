"""The other side of a border, as it is offered along with a decision on one side."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from bot.domain.compass import Direction, opposites
from bot.domain.proposals import State
from bot.store.borders import Record, mirror_of
from bot.store.database import Connection
from bot.store.decisions import Seen, directions_beside, may_decide_anew
from bot.store.write_policy import GAINSAID


class OtherSide(Struct, frozen=True):
    seen: str
    claim: str
    """What would be approved there: the opposite."""
    stated: tuple[Direction, ...]
    """The directions that the neighbour's own article gives, if any."""
    is_expected: bool
    """Whether the offer is ticked. It is not where it would overrule that article, or has a warning."""
    warning: str = ""
    """What people have said of the other side, or its history shows, that approving it would pass over."""
    is_bound: bool = False
    """Whether the two sides are one decision, so that there is nothing to tick."""


def other_side(
    connection: Connection,
    record: Record,
    directions: Sequence[Direction],
    reviewer: str,
    points: Collection[Direction],
) -> OtherSide | None:
    """None unless the reviewer could approve the opposite of these directions on the neighbour's item."""
    about, opposite = record.proposal.task.about, opposites(directions)
    if not about.has_directions or about.replaces or not (about.is_paired or set(opposite) <= set(points)):
        return None
    mirror = mirror_of(connection, record)
    if not (mirror and may_decide_anew(mirror, reviewer)):
        return None
    proposal = mirror.proposal
    if about.is_paired:
        claim = proposal.claim(directions_beside(mirror, record, directions))
        return OtherSide(str(Seen.of(mirror)), claim, (), True, str(mirror.facts.hold), is_bound=True)
    stated = proposal.directions if any(quote.side == "subject" for quote in proposal.quotes) else ()
    claim = proposal.claim(opposite) if opposite else ""
    warning = _warning(mirror, record)
    is_expected = not warning and (not stated or set(stated) == set(opposite))
    return OtherSide(str(Seen.of(mirror)), claim, stated, is_expected, warning)


def are_opposite(ours: Collection[Direction], theirs: Collection[Direction]) -> bool:
    return set(opposites(ours)) == set(theirs)


def _warning(mirror: Record, record: Record) -> str:
    """The reviewer's own approval needs none while the two sides are opposite: they then change together."""
    if mirror.state is State.APPROVED:
        return "" if are_opposite(record.offered.directions, mirror.directions) else f"you approved “{mirror.claim}”"
    if mirror.state is State.REJECTED:
        return f"{mirror.reviewer} rejected “{mirror.claim}”"
    return str(mirror.facts.hold) or (GAINSAID if mirror.facts.gainsaid else "")
