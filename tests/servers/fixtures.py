"""Fixtures for the loopback servers. The slow ones start once; every test gets empty wikis and databases."""

import pytest

from tests.servers.mariadb import MariaDB
from tests.servers.mediawiki import WikiFarm
from tests.servers.sparql import QueryService
from tests.servers.together import Servers
from tests.servers.wikibase import Wikibase


def serving(server):
    yield server
    server.stop()


@pytest.fixture(scope="session")
def wiki_farm(tmp_path_factory):
    yield from serving(WikiFarm(tmp_path_factory.mktemp("mediawiki")))


@pytest.fixture
def wikipedia(wiki_farm):
    return wiki_farm.new_wiki()


@pytest.fixture
def commons(wiki_farm):
    return wiki_farm.new_wiki()


@pytest.fixture
def query_service():
    yield from serving(QueryService())


@pytest.fixture(scope="session")
def mariadb(tmp_path_factory):
    yield from serving(MariaDB(tmp_path_factory.mktemp("mariadb")))


@pytest.fixture
def mariadb_url(mariadb):
    return mariadb.new_database()


@pytest.fixture
def wikidata():
    with Wikibase() as wiki:
        yield wiki


@pytest.fixture
def live(wikidata, wikipedia, commons, query_service, monkeypatch):
    """Points the settings, of this process and of its children, at the loopback servers."""
    return Servers(wikidata, wikipedia, commons, query_service).point_settings(monkeypatch)
