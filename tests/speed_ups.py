"""What a test process need not do again for each test. None of it changes a result.

The installed command has none of this, and some tests run that.
"""

import gc
import sqlite3
from copy import copy, deepcopy
from functools import cache

import flask
import jinja2
import sqlalchemy as sa

from bot.settings import OWN_MODEL
from bot.text import nli
from bot.text.nli.loading import inference_network


def turn_on():
    nli.inference_network = _network
    sa.event.listen(sa.Engine, "connect", _do_not_wait_for_the_disk)
    sa.event.listen(sa.Engine, "engine_connect", _share_compiled_queries)
    flask.Flask.jinja_options = {"bytecode_cache": _CompiledTemplates()}
    gc.set_threshold(10_000)  # as in the command


_loaded_once = cache(inference_network)


def _network(name, precision):
    """Our own model is loaded once. Its users share the weights, but not the scores that each remembers."""
    if name != OWN_MODEL:
        return inference_network(name, precision)
    network = copy(_loaded_once(name, precision))
    network._tables = deepcopy(network._tables)
    return network


def _do_not_wait_for_the_disk(connection, _record):
    """No test cuts the power."""
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA synchronous = OFF")


class _CompiledQueries:
    """SQLAlchemy's keys begin with the dialect, of which each engine has its own. Without it, all engines share."""

    _found = {}

    def get(self, key):
        return self._found.get(key[1:])

    def __setitem__(self, key, compiled):
        self._found[key[1:]] = compiled


def _share_compiled_queries(connection):
    if connection.engine.name == "sqlite":
        connection.execution_options(compiled_cache=_CompiledQueries())


class _CompiledTemplates(jinja2.BytecodeCache):
    _found = {}

    def load_bytecode(self, bucket):
        bucket.code = self._found.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self._found[bucket.key, bucket.checksum] = bucket.code
