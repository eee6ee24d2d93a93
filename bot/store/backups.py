"""Backing up and restoring a database."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import sqlalchemy as sa

from bot.settings import Settings
from bot.store.database import connect, count_rows, insert_rows, without_secrets, writing
from bot.store.schema import metadata, proposals, runs
from bot.util.errors import Failure, UsageError

ROWS_AT_ONCE = 500
BACKUPS = "backups"
"""A folder in the home."""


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
        return rows | {"proposals": count_rows(connection, sa.select(proposals.c.id).where(proposals.c.proposes))}


def _copy_table(table: sa.Table, source: sa.Connection, target: sa.Connection) -> int:
    count = 0
    with source.execute(table.select().execution_options(yield_per=ROWS_AT_ONCE)) as result:
        names = table.c.keys()
        for rows in result.partitions():
            try:
                insert_rows(target, table, [dict(zip(names, row, strict=True)) for row in rows])
            except (sa.exc.DataError, sa.exc.IntegrityError) as error:
                raise Failure(f"nothing was copied: a row of {table.name} was refused ({error.orig})") from None
            count += len(rows)
    return count


def _has_rows(connection: sa.Connection, table: sa.Table) -> bool:
    return connection.execute(table.select().limit(1)).first() is not None
