"""Stored proposals: reading them, and the one way to change their state."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
import sqlalchemy as sa

from bot.domain.compass import Direction
from bot.domain.gate import Decision
from bot.domain.proposals import Proposal, State
from bot.store.tables import bodies, history, now, proposals

RECORDS = sa.select(proposals, bodies.c.body).join(bodies)
"""Narrow this query and pass it to `fetch`."""

_decode = msgspec.json.Decoder(Proposal).decode


@dataclass(frozen=True)
class Record:
    id: int
    wiki: str
    proposal: Proposal
    state: State
    decision: Decision
    reason: str
    reviewer: str | None
    correction: tuple[Direction, ...]
    version: int
    updated: datetime

    @property
    def directions(self) -> tuple[Direction, ...]:
        """What would be written."""
        return self.correction or self.proposal.directions


def fetch(connection: sa.Connection, query: sa.Select[Any]) -> list[Record]:
    return [
        Record(
            id=row.id,
            wiki=row.wiki,
            proposal=_decode(row.body),
            state=State(row.state),
            decision=Decision(row.decision),
            reason=row.reason,
            reviewer=row.reviewer,
            correction=tuple(map(Direction, row.correction.split(","))) if row.correction else (),
            version=row.version,
            updated=row.updated,
        )
        for row in connection.execute(query)
    ]


def move(connection: sa.Connection, record: Record, state: State, actor: str, note: str = "", **columns: Any) -> bool:
    """Change the state and add to the history. False, and no change, if the record changed since it was read."""
    at = now()
    unchanged = proposals.update().where(proposals.c.id == record.id, proposals.c.version == record.version)
    if not connection.execute(
        unchanged.values(state=state, version=record.version + 1, updated=at, **columns)
    ).rowcount:
        return False
    connection.execute(history.insert().values(proposal_id=record.id, at=at, actor=actor, state=state, note=note))
    return True
