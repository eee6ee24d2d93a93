from functools import partial

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.settings import Settings
from bot.store.database import connect, database_url, writing
from bot.store.migrations import migrate
from bot.store.schema import metadata
from bot.util.errors import Failure
from tests.factories import proposal, store


def test_the_migrations_build_the_tables_as_they_are_declared(database):
    with database.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_new_sqlite_file_is_what_the_migrations_would_have_built():
    def layout(engine):
        with engine.connect() as connection:
            ask = partial(asked, connection)
            tables = ask("SELECT name FROM sqlite_master WHERE type = 'table'")
            return ask("SELECT * FROM alembic_version"), {
                table: (
                    ask(f"SELECT name, type, `notnull`, dflt_value, pk FROM pragma_table_info('{table}')"),
                    ask(f"SELECT `table`, `from`, `to` FROM pragma_foreign_key_list('{table}')"),
                    ask(
                        "SELECT iif(origin = 'c', list.name, origin), `unique`, seqno, part.name, `desc` "
                        f"FROM pragma_index_list('{table}') AS list, pragma_index_xinfo(list.name) AS part"
                    ),
                )
                for (table,) in tables
            }

    def asked(connection, query):
        return set(map(tuple, connection.exec_driver_sql(query)))

    migrate(migrated := sa.create_engine("sqlite://"), "0001")
    migrate(migrated)
    assert layout(connect("sqlite://")) == layout(migrated)


def test_names_in_any_script_survive_and_ids_keep_their_case(database):
    names = ("Île-d’Or 北京 🇫🇷", "القاهرة")
    stored = [proposal(names=names, statement="q1$abc"), proposal(target="Q3", statement="Q1$ABC")]
    assert [record.proposal for record in store(database, stored)] == stored
    assert len(store(database, stored[:1], wiki="http://a/W")) + 1 == len(
        store(database, stored[:1], wiki="http://a/w")
    )


def test_a_database_from_a_newer_version_is_left_alone(database):
    with writing(database) as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Failure, match="newer borderbot"):
        connect(database.url)


def test_no_connection_to_mariadb_stays_open(mariadb, mariadb_url):
    engine = connect(mariadb_url)
    store(engine, [proposal()])
    with engine.connect() as connection:
        others = "SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE() AND command = 'Sleep'"
        assert connection.scalar(sa.text(others)) == 0


def test_toolsdb_is_picked_up_and_its_password_is_never_shown(monkeypatch):
    monkeypatch.setenv("TOOL_TOOLSDB_USER", "s123")
    monkeypatch.setenv("TOOL_TOOLSDB_PASSWORD", "hunter2")
    assert database_url(Settings()).database == "s123__borderbot"
    with pytest.raises(Failure, match="cannot open the database") as failure:
        connect(database_url(Settings(database="mysql://127.0.0.1:9/nothing")))
    assert "hunter2" not in str(failure.value)
