"""Opening the database and bringing it up to date."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from bot.domain.errors import Failure, UsageError
from bot.settings import Settings

MIGRATIONS = Path(__file__).parent / "migrations"
TOOLSDB_HOST = "tools.db.svc.wikimedia.cloud"


def database_url(settings: Settings) -> sa.URL:
    """The `database` setting; else ToolsDB, where Toolforge supplies its login; else SQLite in the home."""
    user, password = os.environ.get("TOOL_TOOLSDB_USER"), os.environ.get("TOOL_TOOLSDB_PASSWORD")
    if settings.database:
        try:
            url = sa.make_url(settings.database.get_secret_value())
        except (sa.exc.ArgumentError, ValueError):
            raise UsageError("database: not a URL such as mysql://host/name or sqlite:///file") from None
    elif user:
        url = sa.URL.create("mysql", host=TOOLSDB_HOST, database=f"{user}__borderbot")
    else:
        return sa.URL.create("sqlite", database=str(settings.folder() / "borderbot.db"))
    if url.get_backend_name() == "sqlite":
        return url
    if url.get_backend_name() not in ("mysql", "mariadb"):
        raise UsageError(f"database: {url.drivername} is not supported; use sqlite or mysql")
    url = url.set(drivername="mysql+pymysql").update_query_dict({"charset": "utf8mb4"})
    return url if url.username else url.set(username=user, password=password)


def open_database(settings: Settings) -> sa.Engine:
    return connect(database_url(settings))


def connect(url: sa.URL | str) -> sa.Engine:
    """An engine on a migrated database. Read with `engine.connect()`; change with `writing(engine)`."""
    url = sa.make_url(url)
    if url.get_backend_name() == "sqlite":
        engine = sa.create_engine(url, connect_args={"timeout": 60, "isolation_level": None})
        sa.event.listen(engine, "connect", _prepare_sqlite)
        sa.event.listen(engine, "begin", _begin_sqlite)
    else:  # ToolsDB forbids idle connections, so each transaction has its own
        # Unasked, PyMySQL sets up TLS that verifies nothing, at 25 ms a connection. `?ssl_ca=FILE` asks for it.
        options = {"connect_timeout": 10, "ssl_disabled": not any(key.startswith("ssl") for key in url.query)}
        engine = sa.create_engine(url, poolclass=sa.NullPool, isolation_level="READ COMMITTED", connect_args=options)
    try:
        _migrate(engine)
    except sa.exc.DBAPIError as error:
        raise Failure(f"cannot open the database {url.set(query={})}: {error.orig}") from None
    return engine


def writing(engine: sa.Engine) -> AbstractContextManager[sa.Connection]:
    """A transaction that will write. On SQLite it takes the lock first, so that it waits rather than fails."""
    return engine.execution_options(writes=True).begin()


def _prepare_sqlite(connection: Any, _record: object) -> None:
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;")


def _begin_sqlite(connection: sa.Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")


def _migrate(engine: sa.Engine) -> None:
    newest = max(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
    with engine.connect() as connection:
        exists = sa.inspect(connection).has_table("alembic_version")
        current = connection.scalar(sa.text("SELECT version_num FROM alembic_version")) if exists else None
    if current == newest:
        return
    if current and current > newest:
        raise Failure(f"the database has format {current}, from a newer borderbot; this one reads up to {newest}")

    from alembic import command, config  # slow to import, and seldom needed

    with writing(engine) as connection:
        if engine.name == "mysql":  # jobs that start together migrate one after the other
            connection.execute(sa.text("SELECT GET_LOCK(CONCAT(DATABASE(), '.migration'), 600)"))
        alembic = config.Config(attributes={"connection": connection})
        alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(alembic, "head")
