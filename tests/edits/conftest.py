import pytest

from bot.settings import Settings
from bot.store.database import open_database
from tests.edits.operator import Operator
from tests.edits.pairs import alone, mapped_pair, new_pair, pair
from tests.edits.site import open_site, open_wiki

__all__ = ["alone", "mapped_pair", "new_pair", "pair"]


@pytest.fixture(scope="package")
def wiki():
    with open_wiki() as opened:
        yield opened


@pytest.fixture
def site(wiki, monkeypatch):
    """Points the settings, of this process and of its children, at the wiki."""
    with open_site(wiki) as opened:
        for name, value in opened.environment().items():
            monkeypatch.setenv(name, value)
        yield opened


@pytest.fixture
def operator(site):
    engine = open_database(Settings())
    yield Operator(engine, site.front.api_url)
    engine.dispose()


@pytest.fixture
def border(site, operator):
    """A stored proposal that passes the gate: a neighbour to the north."""
    return operator.store(*site.borders("north"))[0]
