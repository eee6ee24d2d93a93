"""The proposals that are to be written: those that a person approved, and those that need no review."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from bot.domain.decisions import Word
from bot.domain.proposals import State, TaskName
from bot.store.borders import RECORDS, Record, fetch
from bot.store.queue import AT_ONCE, Filter, column
from bot.store.schema import decisions, proposals
from bot.store.write_policy import WRITABLE, Policy

DUE = Filter(WRITABLE)


def pending(engine: sa.Engine, policy: Policy, wanted: Filter = DUE, *, here: bool | None = None) -> Iterator[Record]:
    """What a person approved, then what the policy lets through unreviewed. `here` is whether it is of this wiki."""
    query = RECORDS if here is None else RECORDS.where(_of_wiki(policy, here))
    for status in (each for each in WRITABLE if each in wanted.statuses):
        yield from _in_pages(engine, query.where(*replace(wanted, statuses=(status,)).conditions(policy)))


def any_pending(engine: sa.Engine, policy: Policy, wanted: Filter, *, reviewed: bool | None = None) -> bool:
    """Whether `pending` would give a proposal of this wiki, or one whose `is_reviewed` is so. None is decoded."""
    if not (statuses := tuple(each for each in WRITABLE if each in wanted.statuses)):
        return False
    conditions = replace(wanted, statuses=statuses).conditions(policy)
    query = sa.select(proposals.c.id).where(_of_wiki(policy, True), *conditions)
    if reviewed is not None:
        query = query.where(_is_reviewed() if reviewed else ~_is_reviewed())
    with engine.connect() as connection:
        return connection.scalar(query.limit(1)) is not None


def pending_edits(engine: sa.Engine, policy: Policy, wanted: Filter) -> list[tuple[TaskName, str]]:
    """The task and the item of each edit that is pending on this wiki."""
    if not wanted.statuses:
        return []
    query = sa.select(proposals.c.task, proposals.c.subject).where(_of_wiki(policy, True), *wanted.conditions(policy))
    with engine.connect() as connection:
        return [(TaskName(task), item) for task, item in connection.execute(query.distinct())]


def _is_reviewed() -> sa.ColumnElement[bool]:
    """`Record.is_reviewed` for a pending proposal. The approval that stands is its reviewer's latest."""
    own, other = decisions.c, decisions.alias().c
    taken_back = sa.exists().where(other.concerns == own.id, other.word == Word.TAKE_BACK)
    latest = sa.select(own.by_sample).where(own.proposal_id == column.id, own.reviewer == column.reviewer)
    latest = latest.where(own.word == Word.APPROVE, ~taken_back).order_by(own.id.desc()).limit(1)
    return (column.state == State.APPROVED) & latest.scalar_subquery().is_not(True)


def _of_wiki(policy: Policy, here: bool) -> sa.ColumnElement[bool]:
    return proposals.c.wiki == policy.wiki if here else proposals.c.wiki != policy.wiki


def _in_pages(engine: sa.Engine, query: sa.Select[Any]) -> Iterator[Record]:
    """No connection stays open while the caller works."""
    last = 0
    while True:
        with engine.connect() as connection:
            page = fetch(connection, query.where(proposals.c.id > last).order_by(proposals.c.id).limit(AT_ONCE))
        yield from page
        if len(page) < AT_ONCE:
            return
        last = page[-1].id
