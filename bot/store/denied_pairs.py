"""A "no border today" on any card also holds back the new statements that another task proposes for the two places."""

from collections.abc import Collection

import sqlalchemy as sa

from bot.domain.decisions import SENT, Word
from bot.domain.proposals import TaskName
from bot.store.borders import ROWS, Change, Ends, Record, among, ends_of, fetch, lock, restate_all
from bot.store.schema import proposals

DENIED = "a reviewer has said, in another task, that the two are no neighbours today"

_IS_PAIRED = proposals.c.kind.in_([task for task in TaskName if task.about.is_paired])


def denied_among(connection: sa.Connection, wiki: str, pairs: Collection[Ends]) -> set[Ends]:
    """Those with a denial on either side. One that is disputed, or came after the edit, counts too."""
    query = ROWS.where(_between(wiki, pairs), ~_IS_PAIRED, proposals.c.decided.is_not(None))
    denied = {
        frozenset(ends_of(record.proposal))
        for record in fetch(connection, query, outlines=False)
        if any(each.word is Word.NO_BORDER for each in record.standing.rejections)
    }
    return {ends for ends in pairs if frozenset(ends) in denied}


def hold_denied(connection: sa.Connection, wiki: str, pairs: Collection[Ends], actor: str) -> list[Record]:
    """Ask a person again about both sides of these pairs. An earlier hold stays, and `apply` then asks once more."""
    sides = {frozenset(ends) for ends in pairs}
    unsent = lock(connection, _between(wiki, pairs), _IS_PAIRED, proposals.c.state.not_in(SENT)) if pairs else []
    changes = [
        Change(record, DENIED, record.lapses(), {"hold": record.facts.hold or DENIED})
        for record in unsent
        if frozenset(ends_of(record.proposal)) in sides
    ]
    return restate_all(connection, actor, changes)


def _between(wiki: str, pairs: Collection[Ends]) -> sa.ColumnElement[bool]:
    places = {end for ends in pairs for end in ends}
    return among(proposals.c.subject, places) & among(proposals.c.target, places) & (proposals.c.wiki == wiki)
