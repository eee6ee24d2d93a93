"""Bringing a database up to the newest format.

SQLite runs all migrations in one transaction. MariaDB commits each change to the schema by itself, so a migration that
was killed is run again from its start, passing over the changes that are made already. A statement that changes rows
must therefore do no harm when it runs twice.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from bot.store.schema import metadata
from bot.util.errors import Failure

FOLDER = Path(__file__).parent

_FORMAT = sa.Table("alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True))
_MADE_ALREADY = {1050, 1051, 1060, 1061, 1091}
"""MariaDB's errors: the table, the column or the index exists; there is no such thing to drop."""


def migrate(engine: sa.Engine, target: str | None = None) -> None:
    """To the format `target`, by default the newest."""
    newest = max(path.name[:4] for path in FOLDER.glob("versions/[0-9]*.py"))
    with engine.connect() as connection:
        current = connection.scalar(sa.select(_FORMAT)) if sa.inspect(connection).has_table(_FORMAT.name) else None
    if not (current or target) and engine.name == "sqlite" and _create(engine, newest):
        return
    target = target or newest
    if current == target:
        return
    if current and current > target:
        raise Failure(f"the database has format {current}, from a newer borderbot; this one reads up to {target}")

    from alembic import command, config  # slow to import, and seldom needed

    with (
        engine.execution_options(writes=True).begin() as connection,
        _resuming(connection) if engine.name == "mysql" else nullcontext(),
    ):
        alembic = config.Config(attributes={"connection": connection})
        alembic.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
        command.upgrade(alembic, target)


def _create(engine: sa.Engine, newest: str) -> bool:
    """Make the tables as they are declared, which is quicker than migrating. False unless the database is empty."""
    with engine.execution_options(writes=True).begin() as connection:
        if sa.inspect(connection).get_table_names():
            return False
        metadata.create_all(connection, checkfirst=False)
        _FORMAT.create(connection)
        connection.execute(_FORMAT.insert().values(version_num=newest))
    return True


@contextmanager
def _resuming(connection: sa.Connection) -> Iterator[None]:
    """Wait until no other job migrates, and pass over what a killed one has done."""

    def execute(cursor: Any, statement: str, parameters: Any, _context: object) -> bool:
        try:
            cursor.execute(statement, parameters)
        except connection.dialect.loaded_dbapi.Error as error:
            if error.args[0] not in _MADE_ALREADY:
                raise
        return True

    connection.execute(sa.text("SELECT GET_LOCK(CONCAT(DATABASE(), '.migration'), 600)"))
    sa.event.listen(connection.dialect, "do_execute", execute)
    try:
        yield
    finally:
        sa.event.remove(connection.dialect, "do_execute", execute)
