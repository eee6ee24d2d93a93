"""Opening the database. Other packages take its types, errors and clock from here, and so can write no query."""

import atexit
import os
import re
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, closing, suppress
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection as Connection
from sqlalchemy import Engine as Engine
from sqlalchemy.exc import DBAPIError as DBAPIError
from sqlalchemy.exc import OperationalError as OperationalError
from sqlalchemy.exc import SQLAlchemyError as SQLAlchemyError

from bot.settings import Settings
from bot.store.migrations import migrate
from bot.store.schema import now as now
from bot.util.errors import Failure, UsageError

TOOLSDB_HOST = "tools.db.svc.wikimedia.cloud"

_PASSWORD = re.compile(r"^([\w+]+://[^:/]*:)(.*)(?=@)")
"""It runs to the last @. SQLAlchemy would stop at the first, and take the rest for the host."""


class Damaged(Failure):
    def __init__(self, cause: object) -> None:
        super().__init__(f"the database is damaged ({cause}); restore a backup, or try the sqlite3 command `.recover`")


def database_url(settings: Settings) -> sa.URL:
    """The `database` setting; else ToolsDB, where Toolforge supplies its login; else SQLite in the home."""
    if settings.database:
        return parse_url(settings.database.get_secret_value())
    if user := os.environ.get("TOOL_TOOLSDB_USER"):
        return parse_url(f"mysql://{TOOLSDB_HOST}/{user}__borderbot")
    return sa.URL.create("sqlite", database=str(settings.folder() / "borderbot.db"))


def parse_url(text: str) -> sa.URL:
    """A MariaDB address without a user gets the login that Toolforge supplies."""
    try:
        url = sa.make_url(_PASSWORD.sub(lambda found: found[1] + found[2].replace("@", "%40"), text))
    except (sa.exc.ArgumentError, ValueError):
        raise UsageError("database: not a URL such as mysql://host/name or sqlite:///file") from None
    if url.get_backend_name() == "sqlite":
        return url.set(drivername="sqlite")
    if url.get_backend_name() not in ("mysql", "mariadb"):
        raise UsageError(f"database: {url.drivername} is not supported; use sqlite or mysql")
    url = url.set(drivername="mysql+pymysql").update_query_dict({"charset": "utf8mb4"})
    user, password = os.environ.get("TOOL_TOOLSDB_USER"), os.environ.get("TOOL_TOOLSDB_PASSWORD")
    return url if url.username else url.set(username=user, password=password)


def without_secrets(url: sa.URL) -> str:
    """Without the password and the options, which may hold one."""
    return str(url.set(query={}))


def open_database(settings: Settings) -> Engine:
    return connect(database_url(settings))


def connect(url: sa.URL | str) -> Engine:
    """An engine on a migrated database. Read with `engine.connect()`; change with `writing(engine)`."""
    url = sa.make_url(url)
    try:
        engine = _engine(url)
        migrate(engine)
    except (DBAPIError, Damaged) as error:
        raise Failure(f"cannot open the database {without_secrets(url)}: {getattr(error, 'orig', error)}") from None
    if engine.name == "sqlite" and url.database:
        atexit.register(_close_sqlite, engine)
    return engine


def writing(engine: Engine) -> AbstractContextManager[Connection]:
    """A transaction that will write. On SQLite it takes the lock first, so that it waits rather than fails."""
    return engine.execution_options(writes=True).begin()


def insert_rows(
    connection: Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]], *, only_new: bool = False
) -> None:
    """The rows all have the same columns. With `only_new`, those whose key is there already are left out.

    They go straight to the driver, since SQLAlchemy takes longer over a row than the database does.
    """
    if not rows:
        return
    dialect, columns = connection.dialect, []
    for name in rows[0]:
        convert, values = table.c[name].type.dialect_impl(dialect).bind_processor(dialect), [row[name] for row in rows]
        columns.append([*map(convert, values)] if convert else values)
    mark, ignore = ("?", "OR IGNORE") if dialect.name == "sqlite" else ("%s", "IGNORE")
    names, marks = ", ".join(f"`{name}`" for name in rows[0]), ", ".join([mark] * len(columns))
    statement = f"INSERT {ignore * only_new} INTO `{table.name}` ({names}) VALUES ({marks})"
    connection.exec_driver_sql(statement, [*zip(*columns, strict=True)])


def count_rows(connection: Connection, query: sa.Select[int]) -> int:
    return connection.execute(sa.select(sa.func.count()).select_from(query.subquery())).scalar_one()


def check_pages(engine: Engine) -> None:
    """Read all of an SQLite file, and raise `Damaged` if it is. A server looks after its own files."""
    if engine.name == "sqlite":
        with engine.connect() as connection:
            if (result := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()) != "ok":
                raise Damaged(result.splitlines()[-1])


def _engine(url: sa.URL) -> Engine:
    try:
        engine = _sqlite(url) if url.get_backend_name() == "sqlite" else _mariadb(url)
        if url.query.keys() - {"charset"}:
            engine.connect().close()  # only the driver can tell which options it takes
    except (TypeError, ValueError) as error:
        advice = "For TLS to MariaDB, write ?ssl_ca=FILE"
        raise UsageError(f"database: an option after “?” in the URL is not understood ({error}). {advice}") from None
    return engine


def _mariadb(url: sa.URL) -> Engine:
    """ToolsDB forbids idle connections, so each transaction has its own."""
    # Unasked, PyMySQL sets up TLS that verifies nothing, at 25 ms a connection. `?ssl_ca=FILE` asks for it.
    options = {"connect_timeout": 10, "ssl_disabled": not any(key.startswith("ssl") for key in url.query)}
    return sa.create_engine(url, poolclass=sa.NullPool, isolation_level="READ COMMITTED", connect_args=options)


def _sqlite(url: sa.URL) -> Engine:
    engine = sa.create_engine(url, connect_args={"timeout": 60, "isolation_level": None})
    sa.event.listen(engine, "connect", _prepare_sqlite)
    sa.event.listen(engine, "begin", _begin_sqlite)
    sa.event.listen(engine, "handle_error", _name_damage)
    return engine


def _prepare_sqlite(connection: Any, _record: object) -> None:
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;")


def _begin_sqlite(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")


def _name_damage(context: sa.engine.ExceptionContext) -> None:
    error = context.original_exception
    if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        raise Damaged(error)


def _close_sqlite(engine: Engine) -> None:
    """Move the write-ahead log into the main file, so that a copy of that one file holds everything."""
    if engine.pool.checkedin():  # type: ignore[attr-defined]
        with suppress(sqlite3.Error), closing(engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint(PASSIVE)")
    engine.dispose()
