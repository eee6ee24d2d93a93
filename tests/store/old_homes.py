"""The databases that earlier releases left."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from bot.store.migrations import migrate

WIKIS = re.compile(r"http://127\.0\.0\.1:(45677|38481)/w/api\.php")


def home_of(form):
    return Path(__file__).parent / f"home_{form}"


def old_file(path, wiki=None, form="0003"):
    with closing(sqlite3.connect(path)) as connection:
        script = (home_of(form) / "borderbot.sql").read_text("utf-8")
        connection.executescript(WIKIS.sub(wiki, script) if wiki else script)
    return path


def old_mariadb(path, url, form="0003"):
    """The same rows in a MariaDB of that format."""
    engine, old, schema = sa.create_engine(url), sa.create_engine(f"sqlite:///{path}"), sa.MetaData()
    migrate(engine, form)
    schema.reflect(old)
    with old.connect() as source, engine.begin() as target:
        for table in schema.sorted_tables:
            if table.name != "alembic_version" and (rows := source.execute(table.select()).mappings().all()):
                target.execute(table.insert(), rows)
    engine.dispose()
    return url
