"""What `watch` keeps: how far each addition has been checked, its notices, and the proposals that come of them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from bot.domain.decisions import SENT
from bot.domain.edits import Purpose
from bot.domain.proposals import Proposal, State, TaskName
from bot.domain.watch_notices import Happening, Notice
from bot.store.borders import ROWS, among, ends_of, fetch
from bot.store.database import insert_rows, writing
from bot.store.edits import UNSETTLED, Addition, additions_where, edit_from_row, mark_reverted
from bot.store.findings import findings_of
from bot.store.runs import Ending, Run, SubjectReading
from bot.store.schema import additions, batches, edits, marks, notices, now, proposals, rounds, runs
from bot.store.serialization import as_json, decoder
from bot.store.write_policy import Policy
from bot.util.chunks import chunked
from bot.util.fingerprints import fingerprint

AT_ONCE = 500
WATCH = "watch"
"""The scope of the runs that store removals and corrections, and the actor in a proposal's history."""

_decode = decoder(Notice)


class Mark(NamedTuple):
    """How far one addition has been checked."""

    proposal_id: int
    edit_id: int
    wiki: str
    item: str
    item_revision: int
    """0 while the item is deleted."""
    statement: str
    """A fingerprint of the statement at that revision."""
    is_own: bool
    """Whether it still says what the bot wrote. Only then does its source matter."""
    site: str
    """Empty if the edit cites no article."""
    title: str
    article_revision: int
    neighbour: str
    """Empty unless the edit rests on the neighbour's statement, or is one of a pair."""
    neighbour_revision: int


def additions_with(connection: sa.Connection, ids: Collection[int]) -> dict[int, Addition]:
    """What was written for these proposals and is not undone, by their ids."""
    return additions_where(connection, among(additions.c.proposal_id, ids))


class Marks:
    """The marks of one wiki."""

    def __init__(self, engine: sa.Engine, wiki: str) -> None:
        self._engine, self._wiki, self._own = engine, wiki, marks.c.wiki == wiki

    def unmarked(self) -> Iterator[Collection[Addition]]:
        """The additions since the last round, some at a time. The marks of what was undone are dropped."""
        same = (additions.c.proposal_id == marks.c.proposal_id) & (additions.c.edit_id == marks.c.edit_id)
        kept = additions.c.undone.is_(None)
        new = sa.select(additions.c.proposal_id).join(edits).where(edits.c.wiki == self._wiki, kept)
        with writing(self._engine) as connection:
            connection.execute(marks.delete().where(~sa.exists().where(same, kept)))
            ids = sorted(connection.scalars(new.where(~sa.exists().where(same))))
        for some in chunked(ids, AT_ONCE):
            with self._engine.connect() as connection:
                found = additions_with(connection, some)
            yield found.values()

    def add(self, new: Collection[Mark]) -> None:
        if new:
            with writing(self._engine) as connection:
                insert_rows(connection, marks, [mark._asdict() for mark in new], only_new=True)

    def count(self) -> int:
        with self._engine.connect() as connection:
            return connection.scalar(sa.select(sa.func.count()).where(self._own)) or 0

    def items(self) -> dict[str, int]:
        """The earliest revision up to which each item has been checked. One with an edit under way is left out."""
        busy = sa.select(edits.c.item).filter_by(wiki=self._wiki).where(UNSETTLED)
        query = sa.select(marks.c.item, sa.func.min(marks.c.item_revision)).where(self._own, marks.c.item.not_in(busy))
        with self._engine.connect() as connection:
            return dict(connection.execute(query.group_by(marks.c.item)).all())

    def articles(self, site: str) -> dict[str, int | None]:
        """The revision at which each cited article was checked; None if that differs among the edits that cite it."""
        least, most = sa.func.min(marks.c.article_revision), sa.func.max(marks.c.article_revision)
        query = sa.select(marks.c.title, sa.case((least == most, least))).where(self._own, self._citing(site))
        with self._engine.connect() as connection:
            return dict(connection.execute(query.group_by(marks.c.title)).all())

    def neighbours(self) -> dict[str, int]:
        """The earliest revision up to which each neighbour that matters has been checked."""
        query = sa.select(marks.c.neighbour, sa.func.min(marks.c.neighbour_revision))
        query = query.where(self._own, marks.c.is_own, marks.c.neighbour != "")
        with self._engine.connect() as connection:
            return dict(connection.execute(query.group_by(marks.c.neighbour)).all())

    def beside(self, neighbours: Collection[str]) -> list[tuple[Mark, Addition]]:
        return self._with_additions(marks.c.neighbour.in_(neighbours) & marks.c.is_own)

    def on_items(self, items: Collection[str]) -> list[tuple[Mark, Addition]]:
        return self._with_additions(marks.c.item.in_(items))

    def citing(self, site: str, titles: Collection[str]) -> list[tuple[Mark, Addition]]:
        return self._with_additions(self._citing(site) & marks.c.title.in_(titles))

    def advance(self, checked: Collection[Mark], found: Mapping[int, Notice]) -> None:
        """Store the new marks together with the notices on them, which are by the proposal's id."""
        with writing(self._engine) as connection:
            for mark in checked:
                same = marks.update().filter_by(proposal_id=mark.proposal_id, edit_id=mark.edit_id)
                connection.execute(same, mark._asdict())
                if notice := found.get(mark.proposal_id):
                    key = mark.statement if notice.what is not Happening.SOURCE else notice.detail
                    _add_notice(connection, self._wiki, notice, (mark.edit_id, mark.proposal_id, key))
                    if notice.what is Happening.REVERT:
                        mark_reverted(connection, mark.proposal_id, WATCH, mark.item_revision)

    def _citing(self, site: str) -> sa.ColumnElement[bool]:
        return (marks.c.site == site) & marks.c.is_own

    def _with_additions(self, condition: sa.ColumnElement[bool]) -> list[tuple[Mark, Addition]]:
        with self._engine.connect() as connection:
            rows = connection.execute(sa.select(*marks.c[Mark._fields]).where(self._own, condition))
            found = sorted(map(Mark._make, rows))
            made = additions_with(connection, [mark.proposal_id for mark in found])
        return [(mark, made[mark.proposal_id]) for mark in found if mark.proposal_id in made]


def can_propose(engine: sa.Engine, wiki: str, proposal: Proposal) -> bool:
    """False if a person has rejected its like for this border, or that has been written once."""
    subject, target = ends_of(proposal)
    query = sa.select(proposals.c.state).filter_by(subject=subject, target=target, kind=proposal.task.kind, wiki=wiki)
    with engine.connect() as connection:
        return connection.scalar(query) not in (State.REJECTED, *SENT)


def put_removals(engine: sa.Engine, policy: Policy, wanted: Mapping[tuple[str, int], Proposal | None]) -> None:
    """For each item and id of a written proposal, make this the one open removal. None withdraws what there is."""
    for task in (TaskName.REMOVALS, TaskName.CORRECTIONS):
        with engine.connect() as connection:
            before = findings_of(connection, task, policy.wiki, sorted({item for item, _ in wanted}))
        new: defaultdict[str, list[Proposal]] = defaultdict(list)
        for (item, _), proposal in wanted.items():
            new[item] += [proposal] if proposal and proposal.task is task else []
        changed = {}
        for item, found in before.items():
            targets = {ends_of(each) for each in new[item]}
            others = [each for each in found if not (each.retracts and (item, each.retracts.proposal) in wanted)]
            after = [*(each for each in others if ends_of(each) not in targets), *new[item]]
            if len(after) != len(found) or any(each not in found for each in after):
                changed[item] = SubjectReading(WATCH, after)
        if changed:
            run = Run(engine, task, policy.wiki, WATCH)
            run.record(changed, policy)
            run.end(Ending.FINISHED)


def open_removals(
    connection: sa.Connection, wiki: str, item: str | None = None, states: Collection[State] = (State.OPEN,)
) -> list[Proposal]:
    """Those on which nobody has decided, or those in other states: all, or those on one item."""
    tasks = proposals.c.task.in_([TaskName.REMOVALS, TaskName.CORRECTIONS])
    query = ROWS.where(proposals.c.state.in_(states), tasks, proposals.c.wiki == wiki)
    waiting = fetch(connection, query.where(proposals.c.subject == item) if item else query)
    return [record.proposal for record in waiting if record.proposal.retracts]


def add_messages(engine: sa.Engine, wiki: str, messages: Collection[Notice]) -> None:
    if messages:
        with writing(engine) as connection:
            for message in messages:
                _add_notice(connection, wiki, message, message.revision)


def last_message(connection: sa.Connection, wiki: str) -> int:
    """Its revision, or 0."""
    query = sa.select(sa.func.max(notices.c.revision)).filter_by(wiki=wiki, what=Happening.MESSAGE)
    return connection.scalar(query) or 0


def untold(connection: sa.Connection, wiki: str, *kinds: Happening) -> dict[int, Notice]:
    """By their ids, oldest first: the notices that no digest has shown, and messages that are not acknowledged."""
    query = sa.select(notices.c.id, notices.c.body).filter_by(wiki=wiki, told=None)
    rows = connection.execute(query.where(notices.c.what.in_(kinds or Happening)).order_by(notices.c.id))
    return {id_: _decode(body) for id_, body in rows}


def mark_told(engine: sa.Engine, ids: Collection[int]) -> None:
    with writing(engine) as connection:
        connection.execute(notices.update().where(among(notices.c.id, ids)).values(told=now()))


def end_round(engine: sa.Engine, wiki: str, at: datetime) -> None:
    with writing(engine) as connection:
        connection.execute(rounds.delete().filter_by(wiki=wiki))
        connection.execute(rounds.insert().values(wiki=wiki, at=at))


def last_round(connection: sa.Connection, wiki: str) -> datetime | None:
    return _latest(connection, rounds.c.at, rounds.c.wiki == wiki)


def last_run(connection: sa.Connection, wiki: str) -> datetime | None:
    """The last sign of life of a live run that did not fail."""
    is_live = (runs.c.wiki == wiki) & ~runs.c.snapshot & (runs.c.scope != WATCH)
    return _latest(connection, runs.c.seen, is_live & runs.c.ending.is_distinct_from(Ending.FAILED))


def last_apply(connection: sa.Connection, wiki: str) -> datetime | None:
    return _latest(connection, batches.c.started, (batches.c.wiki == wiki) & batches.c.undoes.is_(None))


def edits_since(connection: sa.Connection, wiki: str, since: datetime | None) -> int:
    query = sa.select(sa.func.count(edits.c.revision)).filter_by(wiki=wiki, purpose=Purpose.ADD)
    return connection.scalar(query.where(edits.c.sent > since) if since else query) or 0


def last_account(connection: sa.Connection, wiki: str) -> str | None:
    """The account that made the latest edit on this wiki."""
    latest = sa.select(edits).filter_by(wiki=wiki).order_by(edits.c.id.desc()).limit(1)
    return next((edit_from_row(row).account for row in connection.execute(latest)), None)


def _latest(
    connection: sa.Connection, times: sa.Column[datetime], condition: sa.ColumnElement[bool]
) -> datetime | None:
    return connection.scalar(sa.select(sa.func.max(times)).where(condition))


def _add_notice(connection: sa.Connection, wiki: str, notice: Notice, key: object) -> None:
    """Unless one with the same key is there, so that nothing is told twice."""
    row = {"wiki": wiki, "what": notice.what, "revision": notice.revision, "body": as_json(notice)}
    insert_rows(connection, notices, [row | {"fingerprint": fingerprint(wiki, notice.what, key)}], only_new=True)
