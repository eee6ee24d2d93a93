"""Backing up and restoring a database, and getting rid of runs. Decisions and what `undo` needs always stay."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec.structs import replace

from bot.domain.chunks import chunked
from bot.domain.errors import Failure, UsageError
from bot.domain.proposals import DISCARDED, State, TaskName
from bot.domain.tasks import COVERED_TASK
from bot.settings import Settings
from bot.settings.review import OPERATOR
from bot.store import coverage
from bot.store.borders import lock, put_findings, restate
from bot.store.database import connect, without_secrets, writing
from bot.store.decisions import UNDECIDED
from bot.store.policy import NOT_PROPOSALS
from bot.store.readings import read_again
from bot.store.reports import run_state
from bot.store.runs import Ending
from bot.store.schema import history, metadata, proposals, readings, runs, sightings

ROWS_AT_ONCE = 500
BACKUPS = "backups"
"""A folder in the home."""


class Discarded(NamedTuple):
    withdrawn: int
    shared: int
    """Undecided, but kept because another run proposed the same."""
    decided: int


def back_up(engine: sa.Engine, path: Path) -> dict[str, int]:
    """Write an SQLite file with the database as it is at one moment, while jobs go on. Returns the rows by table."""
    with engine.connect() as connection:
        if not _has_rows(connection, runs):
            raise UsageError(f"{without_secrets(engine.url)} holds no run, so there is nothing to back up")
    copy = connect(sa.URL.create("sqlite", database=str(path)))
    try:
        return _copy(engine, copy)
    finally:
        copy.dispose()


def backups_in(settings: Settings) -> list[Path]:
    """Those that `backup` made without being given a file, oldest first."""
    return sorted((settings.home.expanduser() / BACKUPS).glob("borderbot-????????-??????.db"))


def restore(path: Path, engine: sa.Engine) -> dict[str, int]:
    """Fill an empty database from an SQLite file of this or an earlier format, which is left as it is."""
    if not path.is_file():
        raise UsageError(f"{path}: no such file")
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "migrated.db")
        try:
            _duplicate(path, draft)
            source = connect(sa.URL.create("sqlite", database=str(draft)))
            try:
                with source.connect() as connection:
                    if not _has_rows(connection, runs):
                        raise UsageError(
                            f"{path} holds no run. If {path.name}-wal lay beside the original, copy it too"
                        )
                return _copy(source, engine)
            finally:
                source.dispose()
        except sqlite3.DatabaseError as error:
            advice = "Use an earlier backup, or try the sqlite3 command `.recover` on this one"
            raise UsageError(f"{path} cannot be restored ({error}). {advice}") from None


def discard(engine: sa.Engine, run_id: int) -> Discarded:
    """Withdraw the undecided proposals that rest on this run alone, and forget what it read where none is left."""
    seen = sa.select(proposals.c.id).join(sightings).where(sightings.c.run_id == run_id)
    undecided = seen.where(proposals.c.state == State.OPEN)
    with writing(engine) as connection:
        run = connection.execute(sa.select(runs).filter_by(id=run_id)).first()
        if not run:
            raise UsageError(f"there is no run {run_id}; `borderbot status` lists the runs")
        if run_state(run) == "running":
            raise UsageError(f"run {run_id} is still running; stop it first")
        connection.execute(runs.update().filter_by(id=run_id).values(ending=Ending.DISCARDED))
        own = undecided.where(proposals.c.task == run.task, ~_confirmed_by_another(run_id))
        withdrawn = _drop_findings(connection, run, connection.scalars(own).all())

        place = [proposals.c[name] == readings.c[name] for name in ("subject", "task", "wiki")]
        needed = sa.exists().where(*place, proposals.c.state.not_in([State.WITHDRAWN, *NOT_PROPOSALS]))
        unneeded = (readings.c.run_id == run_id) & ~needed.correlate(readings)
        subjects = connection.scalars(sa.select(readings.c.subject).where(unneeded)).all()
        for some in chunked(subjects, ROWS_AT_ONCE):
            silent = sa.select(proposals.c.id).filter_by(task=run.task, wiki=run.wiki, state=State.SILENT)
            _drop_findings(connection, run, connection.scalars(silent.where(proposals.c.subject.in_(some))).all())
            connection.execute(readings.delete().filter_by(run_id=run_id).where(readings.c.subject.in_(some)))
        if run.task == COVERED_TASK:
            coverage.forget(connection, subjects, run.wiki)
        decided = seen.where(proposals.c.state.not_in([State.OPEN, State.WITHDRAWN, *NOT_PROPOSALS]))
        return Discarded(withdrawn, _count(connection, undecided), _count(connection, decided))


def prune_runs(engine: sa.Engine, before: datetime) -> int:
    """Delete the runs that were last active before this time, except those that were the last to read some place."""
    newest = sa.select(sa.func.max(runs.c.id)).scalar_subquery()  # it stays, so that no number is used twice
    old = sa.select(runs.c.id).where(runs.c.seen < before, runs.c.id < newest)
    with engine.connect() as connection:
        ids = set(connection.scalars(old))
        ids -= set(connection.scalars(sa.select(readings.c.run_id).distinct()) if ids else ())
    for run_id in ids:  # one at a time, so that other jobs get their turn
        with writing(engine) as connection:
            connection.execute(sightings.delete().filter_by(run_id=run_id))
            connection.execute(runs.delete().filter_by(id=run_id))
    return len(ids)


def _duplicate(path: Path, draft: Path) -> None:
    """Raises `sqlite3.DatabaseError` if the file is damaged."""
    if not os.access(path.parent, os.W_OK):  # SQLite reads it only where it can make files beside it
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path}{suffix}", draft.with_name(f"original.db{suffix}"))
        path = draft.with_name("original.db")
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(draft)) as duplicate:
        source.backup(duplicate)
        if (result := duplicate.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(f"it is damaged: {result.splitlines()[-1]}")


def _copy(source: sa.Engine, target: sa.Engine) -> dict[str, int]:
    """All in one transaction on either side, so that the copy is whole or absent."""
    tables = metadata.sorted_tables
    one_moment = source.execution_options(isolation_level="REPEATABLE READ") if source.name == "mysql" else source
    with one_moment.connect() as reading, writing(target) as connection:
        if used := [table.name for table in tables if _has_rows(connection, table)]:
            raise UsageError(
                f"{without_secrets(target.url)} is not empty (it has {used[0]}), and two databases cannot be merged. "
                "Name a new one in the setting `database`"
            )
        rows = {table.name: _copy_table(table, reading, connection) for table in tables}
        return rows | {"proposals": _count(connection, sa.select(proposals.c.id).where(proposals.c.proposes))}


def _copy_table(table: sa.Table, source: sa.Connection, target: sa.Connection) -> int:
    count = 0
    with source.execute(table.select().execution_options(yield_per=ROWS_AT_ONCE)) as result:
        for rows in result.mappings().partitions():
            try:
                target.execute(table.insert(), [dict(row) for row in rows])
            except (sa.exc.DataError, sa.exc.IntegrityError) as error:
                raise Failure(f"nothing was copied: a row of {table.name} was refused ({error.orig})") from None
            count += len(rows)
    return count


def _has_rows(connection: sa.Connection, table: sa.Table) -> bool:
    return connection.execute(table.select().limit(1)).first() is not None


def _drop_findings(connection: sa.Connection, run: sa.Row[Any], ids: Sequence[int]) -> int:
    """Returns how many of these were still undecided. Their borders count as set aside until they are read again."""
    dropped = 0
    for some in chunked(ids, ROWS_AT_ONCE):
        for record in lock(connection, proposals.c.id.in_(some), proposals.c.state.in_(UNDECIDED)):
            unread = replace(record.proposal, skipped=DISCARDED, directions=(), evidence=(), doubts=())
            put_findings(connection, record.id, TaskName(run.task), [(0, unread)])
            read_again(connection, record)
            restate(connection, record, OPERATOR, f"run {run.id} was discarded")
            dropped += 1
    return dropped


def _confirmed_by_another(run_id: int) -> sa.ColumnElement[bool]:
    """Whether another run stands behind the proposal: a later one, or an earlier one if this run did not change it."""
    other = sightings.alias()
    changed = sa.exists().where(history.c.proposal_id == proposals.c.id, history.c.actor == f"run {run_id}")
    standing = sa.select(runs.c.id).where(runs.c.ending.is_distinct_from(Ending.DISCARDED))
    seen = sa.exists().where(other.c.proposal_id == proposals.c.id, other.c.run_id.in_(standing))
    return seen.where(other.c.run_id > run_id) | (seen & ~changed)


def _count(connection: sa.Connection, query: sa.Select[int]) -> int:
    return connection.execute(sa.select(sa.func.count()).select_from(query.subquery())).scalar_one()
