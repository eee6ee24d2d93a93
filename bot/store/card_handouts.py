"""Handing cards out to reviewers, so that two do not work on the same."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import sqlalchemy as sa

from bot.store.borders import Record, ends_of
from bot.store.database import insert_rows, writing
from bot.store.queue import Filter, Queue
from bot.store.schema import handouts, now
from bot.store.write_policy import Policy

HELD_FOR = timedelta(minutes=5)
"""How long a reviewer keeps the cards that were handed to them."""


def cards_in_turn(records: Sequence[Record], size: int) -> list[Record]:
    """The first of these, without the other side of the very first: deciding that one may decide both."""
    others = (each for each in records[1:] if ends_of(each.proposal)[::-1] != ends_of(records[0].proposal))
    return [*records[:1], *others][:size]


def hand_out(
    engine: sa.Engine, policy: Policy, wanted: Filter, holder: str, records: list[Record], size: int
) -> list[Record]:
    """The first of these records or, where others hold those, the next that fit. The holder has them for a while.

    That spares reviewers double work. It is the version of a card that guards the decision.
    """
    while (records := cards_in_turn(records, size)) and not _hold(engine, [each.id for each in records], holder):
        with engine.connect() as connection:
            records = Queue(connection, policy).page(replace(wanted, free_for=holder), records[0].id - 1, size + 1)
    return records


def release(engine: sa.Engine, holder: str) -> None:
    with writing(engine) as connection:
        connection.execute(handouts.delete().filter_by(holder=holder))


def _hold(engine: sa.Engine, ids: list[int], holder: str) -> bool:
    """False if someone else was quicker for one of them."""
    until, these = now() + HELD_FOR, handouts.c.proposal_id.in_(ids)
    with writing(engine) as connection:
        taken_over = (handouts.c.holder == holder) | (handouts.c.until <= now())
        for id_ in ids:  # row by row and in order, so that two holders cannot deadlock
            renewal = handouts.update().filter_by(proposal_id=id_).where(taken_over).values(holder=holder, until=until)
            if not connection.execute(renewal).rowcount:
                insert_rows(
                    connection, handouts, [{"proposal_id": id_, "holder": holder, "until": until}], only_new=True
                )
        return set(connection.scalars(sa.select(handouts.c.holder).where(these))) == {holder}
