"""Two slow steps always give the same result, so a test process takes each once and then reuses that result.

They are loading our own model (0.7 s) and migrating an empty SQLite database (0.1 s). The installed command takes both
in full. Other models, MariaDB and databases that hold anything are left to the real functions.
"""

from copy import copy, deepcopy
from functools import cache

import sqlalchemy as sa

from bot.settings import OWN_MODEL
from bot.store import database
from bot.store.migrations import migrate
from bot.text import nli
from bot.text.nli.loading import inference_network

_own_network = cache(inference_network)


def reuse_results():
    nli.inference_network = _network
    database.migrate = _migrate


def _network(name, precision):
    if name != OWN_MODEL:
        return inference_network(name, precision)
    network = copy(_own_network(name, precision))
    network._tables = deepcopy(network._tables)  # it shares the weights, but not the scores that it remembers
    return network


@cache
def new_database_statements():
    """The SQL that builds what the migrations build."""
    migrate(engine := sa.create_engine("sqlite://"))
    with engine.connect() as connection:
        tables = connection.scalars(sa.text("SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY rowid")).all()
        return [*tables, *(line for line in connection.connection.iterdump() if line.startswith("INSERT"))]


def _migrate(engine):
    if engine.name == "sqlite" and _is_empty(engine):
        with database.writing(engine) as connection:
            if _is_empty(connection):  # another process may have come first
                for statement in new_database_statements():
                    connection.exec_driver_sql(statement)
    migrate(engine)


def _is_empty(engine_or_connection):
    return not sa.inspect(engine_or_connection).get_table_names()
