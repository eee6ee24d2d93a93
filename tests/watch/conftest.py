import json

import pytest

from bot.exchange.watch_digest import as_json
from bot.settings import Settings
from bot.store.watch import end_round, mark_told
from bot.util.stopping import Stop
from bot.watch.digest import make_digest
from bot.watch.round import Round
from tests.edits.conftest import border, operator, site
from tests.edits.pairs import alone, mapped_pair, new_pair, pair
from tests.edits.site import open_wiki
from tests.operations.conftest import editable

__all__ = ["alone", "border", "editable", "mapped_pair", "new_pair", "operator", "pair", "site"]


@pytest.fixture
def wiki():
    """A new one for each test, since the bot's talk page is part of it."""
    with open_wiki() as opened:
        yield opened


@pytest.fixture
def watch(operator):
    """A round in this process. Gives its digest as JSON does."""

    def run():
        Round(operator.engine, settings := Settings(), Stop()).run()
        digest, shown = make_digest(operator.engine, settings)
        mark_told(operator.engine, shown)
        end_round(operator.engine, digest.wiki, digest.until)
        return json.loads("".join(as_json(digest, settings)))

    return run
